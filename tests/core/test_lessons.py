"""What each lesson claims."""

import tomllib

import numpy as np
import pytest

from core.analysis import analyse
from core.content.text import plain_text
from core.document import Scheme
from core.edits.data import take_step
from core.evaluation.learning import learning_curves
from core.evaluation.likelihood import likelihood
from core.evaluation.truth import true_error, true_model
from core.explanations.probe import probe_content, probe_row
from core.files.lessons import lesson_titles, load_lesson
from core.language import set_language
from core.plane.overlays import build_scene
from core.resources import RESOURCES


def walk(name):
    """The scene after each step."""
    project, scenes = load_lesson(name), []
    document, view = project.document, project.view
    for step in document.notes.steps:
        document, view = take_step(document, step), step.view or view
        scenes.append(build_scene(analyse(document), view))
    return scenes


def models(name):
    return [scene.analysis.model for scene in walk(name)]


def errors(name):
    return [scene.analysis.predictions.errors for scene in walk(name)]


def answer(scene):
    return scene.analysis.model.predict(probe_row(scene.analysis.model, scene.view.probe))[0]


def test_there_are_ten_lessons_in_both_languages():
    assert len(lesson_titles()) == 10
    for path in (RESOURCES / "lessons").iterdir():
        lesson = tomllib.loads(path.read_text("utf-8"))
        assert all(text["en"] and not text["zh"].isascii() for text in (lesson["title"], *lesson["steps"]))


def test_a_prior_turns_the_probe_and_changes_b_alone():
    scenes, fits = walk("bayes-rule"), models("bayes-rule")
    assert (answer(scenes[1]), answer(scenes[2])) == ("2", "1")
    assert np.array_equal(fits[1].contrast().w, fits[2].contrast().w)
    assert fits[2].contrast().b - fits[1].contrast().b == pytest.approx(np.log(9))


def test_the_estimate_is_likelier_than_what_is_set_by_hand():
    losses = [
        likelihood(scene.analysis.model, scene.analysis.document.dataset).loss for scene in walk("maximum-likelihood")
    ]
    assert losses[0] == losses[3] == 0 and min(losses[1:3]) > 20


def test_sharing_straightens_the_boundary_saves_parameters_and_errs_less_in_truth():
    curved, straight, _ = walk("sharing")
    truth, fits = true_model(curved.analysis.document), (curved.analysis.model, straight.analysis.model)
    assert [(fit.contrast().A is None, fit.parameter_count) for fit in fits] == [(False, 11), (True, 8)]
    assert curved.analysis.predictions.errors <= straight.analysis.predictions.errors
    assert true_error(fits[0], truth) > true_error(fits[1], truth) + 0.05


def test_sharing_leaves_w_and_b_which_logistic_regression_nearly_finds():
    scenes = walk("sigmoid")
    derived, learnt = scenes[3].analysis.model.contrast(), scenes[3].overlays[0].model.contrast()
    assert scenes[1].analysis.model.contrast().A is not None and derived.A is None
    assert 0.95 < derived.w @ learnt.w / np.hypot(*derived.w) / np.hypot(*learnt.w) < 1


def test_points_that_are_too_correct_make_least_squares_err_but_not_logistic_regression():
    scenes, counts = walk("too-correct"), errors("too-correct")
    before, after = (scene.overlays[0].model.contrast().w for scene in scenes[:2])
    assert counts[0] == counts[2] == 0 and counts[1] >= 5
    assert before @ after / np.hypot(*before) / np.hypot(*after) > 0.999


def test_renumbering_breaks_coded_regression_but_not_the_gaussians():
    counts = errors("numbering")
    assert counts[0] == counts[2] == 0 and counts[1] >= 15


def test_naive_bayes_is_near_guessing_on_the_turned_cross():
    upright, turned, full = np.array(errors("naive")) / 120
    assert max(upright, full) < 0.15 and turned > 0.4


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_zero_count_overrules_everything_until_it_is_smoothed(language):
    set_language(language)
    scenes = walk("counting")
    (cycles, walks), texts = (
        scenes[0].analysis.model.classes,
        [plain_text(probe_content(s.analysis.model, probe_row(s.analysis.model, s.view.probe))) for s in scenes[2:]],
    )
    assert [answer(scene) for scene in scenes[1:]] == [cycles, walks, cycles]
    assert "0/8" in texts[0] and "1/11" in texts[1]


def test_bernoulli_features_give_four_blocks_and_a_linear_z():
    fits, counts = models("bernoulli"), errors("bernoulli")
    assert len(np.unique(fits[1].posterior(np.random.default_rng(0).uniform(-10, 10, (500, 2))), axis=0)) == 4
    assert counts[2] < counts[1] and fits[3].contrast().A is None


def test_a_generative_model_samples_answers_gaps_and_wins_on_little_data_only():
    scenes = walk("generative")
    assert len(scenes[1].samples()) == 300 and (answer(scenes[2]), answer(scenes[3])) == ("1", None)
    curves = learning_curves(scenes[4].analysis.document, Scheme())
    lead, few = (
        curves.errors["Logistic regression"] - curves.errors["Diagonal LDA"],
        (curves.sizes > 12) & (curves.sizes < 70),
    )
    assert (lead[few] > 0.02).all() and (lead[curves.sizes > 200] < 0).all()


@pytest.mark.parametrize("name", lesson_titles())
def test_the_commands_list_and_plot_each_lesson(genclf, tmp_path, name):
    assert f"lesson:{name} " in genclf("list")[1]
    assert genclf("plot", f"lesson:{name}", "-o", tmp_path / "plot.png", "--dpi", 40)[0] == 0
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
