"""What each lesson claims."""

import re
import tomllib
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from core.analysis.analysis import analyse
from core.analysis.document import Scheme, View
from core.analysis.edits.settings import set_spec
from core.analysis.evaluation.learning_curves import learning_curves
from core.analysis.evaluation.truth import likelihood, true_error, true_model
from core.analysis.permutation import permutation_test
from core.content.formulas import checked_formula
from core.content.plain import plain_text
from core.exercises.lessons import is_done, keeps_notices_back, take_step
from core.exercises.quantities import QUANTITIES
from core.explanations.pages.probe import probe_content, probe_row
from core.explanations.pages.working import derivation
from core.files.lessons import lesson_titles, load_lesson
from core.fitting.em import em_steps
from core.fitting.suited import default_model
from core.language import language, set_language
from core.models.decision import DECLINED
from core.plane.build import build_scene
from core.plane.probing import probed
from core.plane.projection import fishers_ratio
from core.resources import RESOURCES
from tests.making import small

WINDOW_WORDS = re.compile(
    r"\b(click|drag|tick|slide|press|open|tab|canvas)\b|单击|拖|勾选|打开|”页|画布", re.IGNORECASE
)


def walk(name, done=True):
    """The scene after each step, or at its start."""
    return scenes_in(language(), name, done)


@cache
def scenes_in(_language, name, done):
    project, scenes = load_lesson(name), []
    for step in project.document.notes.steps:
        state = step if done and step.sets_up else step.start
        scenes.append(build_scene(analyse(take_step(project.document, state)), state.view))
    return scenes


def future_errors(name, done=True):
    return [true_error(one.analysis.model, true_model(one.analysis.document)) for one in walk(name, done)]


def models(name):
    return [scene.analysis.model for scene in walk(name)]


def errors(name):
    return [scene.analysis.predictions.errors for scene in walk(name)]


def answer(scene):
    model, row = probed(scene.analysis.model, scene.view)
    return model.answer_names[model.decide(model.scores(row[None]))[0]]


def test_every_lesson_is_in_both_languages_asks_something_and_leads_to_the_next():
    names = list(lesson_titles())
    for path, sequel in zip(sorted((RESOURCES / "lessons").iterdir()), [*names[1:], ""], strict=True):
        lesson = tomllib.loads(path.read_text("utf-8"))
        parts = [step[key] for step in lesson["steps"] for key in ("ask", "do", "then") if key in step]
        assert all(text["en"] and not text["zh"].isascii() for text in (lesson["title"], *lesson["steps"], *parts))
        notes = load_lesson(path.stem[3:]).document.notes
        assert any(step.prediction for step in notes.steps) and notes.steps[0].hides and not notes.steps[-1].hides
        assert notes.steps[-1].text.startswith("To recap") and notes.sequel == sequel


def written_steps(name):
    """Each step as its file has it, with its text, question and outcome: all that a handout prints."""
    (path,) = (RESOURCES / "lessons").glob(f"??-{name}.toml")
    for step in tomllib.loads(path.read_text("utf-8"))["steps"]:
        yield step, [text for text in (step, step.get("ask"), step.get("then")) if text]


@pytest.mark.parametrize("name", lesson_titles())
def test_both_languages_state_the_same_formulas_and_only_a_task_speaks_of_the_window(name):
    displayed = 0
    for step, texts in written_steps(name):
        assert set(step.get("watch", ())) <= set(QUANTITIES)
        for text in texts:
            english, chinese = (re.findall(r"\$+([^$]+)\$+", text[code]) for code in ("en", "zh"))
            assert all(checked_formula(latex) for latex in english + chinese)
            shown = re.findall(r"\$\$.+\$\$", text["en"])
            assert shown == re.findall(r"\$\$.+\$\$", text["zh"])
            assert not WINDOW_WORDS.search(text["en"] + text["zh"])
            displayed += len(shown)
    assert displayed


@pytest.mark.parametrize("name", lesson_titles())
def test_a_question_is_asked_away_from_the_tab_that_answers_it_and_with_the_notices_kept_back(name):
    document = load_lesson(name).document
    for at, step in enumerate(document.steps):
        if step.prediction:
            assert keeps_notices_back(take_step(document, step.start), View(step=at))
            assert step.start.panel not in ("compare", "learning", "chance", "em")


def test_a_task_whose_new_setting_has_the_old_value_is_already_done():
    """The classes are the same size, so equal priors are the counted ones."""
    counted = load_lesson("sharing").document
    assert len(set(counted.dataset.counts)) == 1
    equal = set_spec(counted, priors="equal")
    step = replace(equal.as_step(View(), "model", ""), start=counted.as_step(View(), "model", ""))
    assert is_done(step, counted, View(), [])


@pytest.mark.parametrize("name", lesson_titles())
def test_a_task_is_undone_at_its_start_and_done_once_it_is_taken(name):
    document = load_lesson(name).document
    for step in filter(lambda step: step.sets_up, document.notes.steps):
        for state, done in ((step.start, False), (step, True)):
            assert is_done(step, take_step(document, state), state.view, [(state.panel or "").split(":")[0]]) == done


def test_a_prior_turns_the_probe_and_changes_b_alone():
    before, after = walk("bayes-rule", done=False)[3], walk("bayes-rule")[3]
    first, second = before.analysis.model.contrast(), after.analysis.model.contrast()
    assert (answer(before), answer(after)) == ("2", "1")
    assert np.array_equal(first.w, second.w) and second.b - first.b == pytest.approx(np.log(9))


def test_the_estimate_is_likelier_than_what_is_set_by_hand():
    scenes = walk("maximum-likelihood")
    losses = [likelihood(scene.analysis.model, scene.analysis.document.dataset).loss for scene in scenes]
    assert losses[0] == losses[3] == 0 and min(losses[1:3]) > 20
    assert len({scene.analysis.model.log_likelihoods[1] for scene in scenes}) == 1


def test_do_it_moves_mu_alone_at_the_stated_cost_and_then_sigma_alone():
    fits = models("maximum-likelihood")[:3]
    estimate, moved, narrowed = (model.classifier.densities[0] for model in fits)
    assert moved.covariance.matrix == pytest.approx(estimate.covariance.matrix, abs=1e-5)
    assert narrowed.mean == pytest.approx(estimate.mean, abs=1e-5)
    d = moved.mean - estimate.mean
    fall = 30 / 2 * d @ np.linalg.solve(estimate.covariance.matrix, d)
    assert fits[0].log_likelihoods[0] - fits[1].log_likelihoods[0] == pytest.approx(fall, abs=1e-3)


def test_sharing_errs_less_in_truth_and_the_more_so_with_more_features():
    fits, errors_after, errors_before = models("sharing"), future_errors("sharing"), future_errors("sharing", False)
    assert [fit.contrast().A is None for fit in fits[:2]] == [False, True]
    assert errors_after[0] > errors_after[1] + 0.05
    two, twelve, shared = errors_before[2], errors_after[2], errors_after[3]
    few = walk("sharing", done=False)[2].analysis.document
    two_shared = true_error(analyse(set_spec(few, shared=True)).model, true_model(few))
    assert errors("sharing")[2] <= 1 and twelve > two + 0.08
    assert abs(two - two_shared) < 0.04 and twelve - shared > 0.15


def test_sharing_leaves_w_and_b_which_logistic_regression_nearly_finds():
    scenes = walk("sigmoid")
    derived, learnt = scenes[3].analysis.model.contrast(), scenes[3].overlays[0].model.contrast()
    assert scenes[0].analysis.model.contrast().A is not None and derived.A is None
    assert 0.95 < derived.w @ learnt.w / np.hypot(*derived.w) / np.hypot(*learnt.w) < 1


@pytest.mark.parametrize(("name", "at"), [("maximum-likelihood", 3), ("sigmoid", 2), ("bernoulli", 3)])
def test_the_working_has_the_step_that_a_lesson_opens(name, at):
    step, scene = load_lesson(name).document.notes.steps[at], walk(name)[at]
    key = (step.panel or step.start.panel).split(":")[1]
    assert key in [one.key for one in derivation(scene.analysis, scene.view)]


def test_the_sigmoid_lessons_formulas_give_the_models_a_w_and_b():
    own, shared = (model.classifier for model in models("sigmoid")[:2])
    first, second = (np.linalg.inv(density.covariance.matrix) for density in own.densities)
    assert pytest.approx((second - first) / 2) == models("sigmoid")[0].contrast().A
    w = np.linalg.solve(shared.densities[0].covariance.matrix, shared.means[0] - shared.means[1])
    b = -w @ (shared.means[0] + shared.means[1]) / 2 + np.log(shared.priors[0] / shared.priors[1])
    z = models("sigmoid")[1].contrast()
    assert [*z.w, z.b] == pytest.approx([*w, b])


def test_points_that_are_too_correct_make_least_squares_err_but_not_logistic_regression():
    counts = errors("too-correct")
    assert counts[0] == counts[2] == 0 and counts[1] >= 5


def test_renumbering_breaks_coded_regression_but_not_the_gaussians():
    counts = errors("numbering")
    assert counts[0] == counts[2] == 0 and counts[1] >= 15


def test_naive_bayes_is_near_guessing_on_the_turned_cross():
    upright, turned, full = np.array(errors("naive")[:3]) / 120
    assert max(upright, full) < 0.15 and turned > 0.4


@pytest.mark.parametrize("code", ["en", "zh"])
def test_a_zero_count_overrules_everything_until_it_is_smoothed(code):
    set_language(code)
    scenes = walk("counting")[1:4]
    cycles, walks = scenes[0].analysis.model.classes
    texts = [plain_text(probe_content(s.analysis.model, probe_row(s.analysis.model, s.view.probe))) for s in scenes]
    assert [answer(scene) for scene in scenes] == [cycles, walks, cycles]
    assert not any(scene.shows("map") for scene in walk("counting", done=False)[:3])  # it would show the zero
    assert "0/8" in texts[1] and "1/11" in texts[2]


def test_bernoulli_features_give_four_blocks_and_a_linear_z():
    fits, counts = models("bernoulli"), errors("bernoulli")
    assert len(np.unique(fits[1].posterior(np.random.default_rng(0).uniform(-10, 10, (500, 2))), axis=0)) == 4
    assert counts[2] < counts[1] and fits[3].contrast().A is None


def test_a_generative_model_samples_answers_gaps_and_wins_on_little_data_only():
    scenes = walk("generative")
    assert len(scenes[1].samples()) == 300
    assert (answer(walk("generative", done=False)[2]), answer(scenes[2])) == ("1", "")
    curves = learning_curves(scenes[3].analysis.document, Scheme())
    lead = curves.errors["Logistic regression"] - curves.errors["Diagonal LDA"]
    assert (lead[(curves.sizes > 12) & (curves.sizes < 70)] > 0.02).all() and (lead[curves.sizes > 200] < 0).all()


@pytest.mark.parametrize("code", ["en", "zh"])
def test_least_risk_misses_fewer_errs_more_and_declines_near_the_boundary(code):
    set_language(code)
    even, costly, declining = (scene.analysis.predictions for scene in walk("least-risk")[:3])
    assert costly.confusion[0, 1] < even.confusion[0, 1] and costly.errors > even.errors
    ill = 1 / (1 + np.exp(declining.scores[:, 1] - declining.scores[:, 0]))[declining.chosen == DECLINED]
    assert len(ill) > 5 and 0.25 / 4 <= ill.min() < ill.max() <= 1 - 0.25


def test_shrinkage_parts_the_rows_less_and_errs_far_less_in_truth():
    plain, _, shrunk, _ = future_errors("shrinkage")
    assert errors("shrinkage")[0] == 0 and plain > 0.2 and shrunk < plain / 2
    before, after = (scene.markers for scene in walk("shrinkage")[1:3])
    assert fishers_ratio(before.places[:, 0], before.labels) > fishers_ratio(after.places[:, 0], after.labels)


def test_two_components_remove_the_errors_and_em_only_climbs():
    one, two = errors("mixtures")[:2]
    document = walk("mixtures")[2].analysis.document
    climb = [step.log_likelihood for step in em_steps(document.dataset, document.spec.effective)]
    assert one >= 20 and two <= 6 and len(climb) > 4 and climb == sorted(climb)


@pytest.mark.parametrize("code", ["en", "zh"])
def test_harmless_words_get_spam_through(code):
    set_language(code)
    scenes = walk("spam")
    assert (answer(scenes[1]), answer(scenes[2])) == scenes[0].analysis.model.classes


def test_a_lessons_rare_words_are_public_until_a_message_of_the_users_joins_them():
    document = load_lesson("spam").document
    assert not analyse(document).model.rare_terms.any()
    column, _cells = document.dataset.columns[0].with_texts(["ring zebedee"], np.zeros(1))
    joined = replace(document, dataset=replace(document.dataset, columns=(column,)))
    assert analyse(joined).model.rare_terms.any()


def test_repeated_measurements_look_perfect_until_whole_patients_are_held_out():
    by_row, by_patient = (scene.analysis.evaluation(Scheme()).predictions for scene in walk("fooled")[:2])
    assert (by_row.rows, by_row.errors) == (80, 0) and by_patient.errors == pytest.approx(40, abs=8)


def test_three_wrong_of_twelve_could_be_chance():
    test = permutation_test(walk("fooled")[2].analysis, Scheme())
    assert (test.error_rate, test.shuffles) == (3 / 12, 99) and test.as_good > 5 and test.p > 0.05


def test_a_far_point_has_a_confident_posterior_and_most_of_the_map_is_atypical():
    scene = walk("fooled")[4]
    model, row = probed(scene.analysis.model, scene.view)
    assert model.posterior([row]).max() > 0.99 and model.typicality([row])[0] < 0.001
    places = np.random.default_rng(0).uniform(-10, 10, (2000, 2))
    assert scene.fades and (model.typicality(places) > 0.001).mean() < 0.25


def test_the_digits_go_from_naive_bayes_by_lda_to_the_default_model_which_errs_far_less():
    document = load_lesson("digits").document
    steps = document.notes.steps
    names = [step.spec.common_name for step in steps if step.spec]
    assert names == ["Gaussian naive Bayes", "LDA", "QDA", "Gaussian mixture", "QDA"]
    assert steps[3].spec.effective == steps[5].spec.effective == default_model(document.dataset)[0].effective
    lda = analyse(take_step(document, steps[3].start))
    assert lda.predictions.errors / 5000 == pytest.approx(0.13, abs=0.005)


@pytest.mark.parametrize("name", small(lesson_titles()))
def test_the_commands_list_and_plot_each_lesson(genclf, tmp_path, name):
    assert f"lesson:{name} " in genclf("list")[1]
    assert genclf("plot", f"lesson:{name}", "-o", tmp_path / "plot.png", "--dpi", 40)[0] == 0
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
