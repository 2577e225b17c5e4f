"""Whatever names a class, a feature or a value follows it, and what is saved opens again."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from core import Dataset, ModelSpec, Refusal
from core.analysis.analysis import analyse
from core.analysis.document import Document, Notes, Question, Scheme, View
from core.analysis.edits.data import add_class, move_class, remove_class, rename_class
from core.analysis.edits.names import NameChange
from core.analysis.edits.problem import (
    add_feature,
    add_value,
    new_problem,
    remove_feature,
    remove_value,
    rename_feature,
    rename_value,
    set_kind,
    with_samples,
)
from core.analysis.edits.settings import loss_table, set_loss, set_spec
from core.analysis.evaluation.cross_validation import evaluate_scheme
from core.data.dataset import Column
from core.exercises.answers import right_answer
from core.exercises.edits import set_questions
from core.exercises.lessons import take_step
from core.files.project import Project
from core.files.saved.project import load_project, save_project
from core.resources import RESOURCES
from tests.making import clouds, drawing

INCONSISTENT = RESOURCES.parent / "tests" / "saved" / "2" / "inconsistent"
ORIGIN = (("x1", 0.5), ("x2", 0.0))


@pytest.fixture
def reopened(tmp_path):
    def save_and_open(document):
        save_project(tmp_path / "work.genclf", Project(document, View()))
        return load_project(tmp_path / "work.genclf").document

    return save_and_open


def with_test_rows():
    document = drawing([(0, 0), (1, 2), (2, 1)], [(5, 5), (6, 7), (7, 5)])
    return replace(document, test=drawing([(0, 1)], [(6, 6)]).dataset)


def with_notes(document):
    return replace(document, notes=Notes("Notes", (document.as_step(View(), "model", "Look"),)))


def do_it(document):
    return take_step(document, document.notes.steps[0])


def classes_of_rows(dataset):
    return [dataset.class_names[k] if k >= 0 else None for k in dataset.labels]


def answers(document):
    model = analyse(document).model
    return [right_answer(question, model).tolist() for question in document.exercise.questions]


def test_test_rows_follow_their_class_when_it_takes_a_removed_ones_name():
    dataset, test = (Dataset.from_arrays(*clouds(seed=0)), Dataset.from_arrays(*clouds(200, seed=0)))
    removed = remove_class(Document(dataset, test=test), 0)
    before, after = (evaluate_scheme(d, Scheme("test")).predictions for d in (removed, rename_class(removed, 0, "0")))
    assert after.classes == ("0", "2") and after.confusion.tolist() == before.confusion.tolist()
    assert after.rows == (test.labels > 0).sum()


@pytest.mark.parametrize(
    "edit",
    [
        add_class,
        add_feature,
        lambda document: rename_class(document, 0, "cat"),
        lambda document: move_class(document, 0, 1),
        lambda document: rename_feature(document, 0, "height"),
        lambda document: remove_feature(document, 0),
        lambda document: set_kind(document, categories=True),
        lambda document: with_samples(document, with_test_rows().dataset),
    ],
)
def test_a_step_brings_back_its_problem_after_any_edit(edit, reopened):
    document = reopened(do_it(reopened(edit(with_notes(new_problem())))))
    assert [own.mean for own in document.problem.classes] == [(0, 0), (3, 2)]
    assert document.dataset.class_names == tuple(own.name for own in document.problem.classes)
    assert document.dataset.names == document.problem.features


def test_a_step_takes_a_new_name_and_its_test_rows_are_all_judged(reopened):
    document = reopened(do_it(rename_class(with_notes(with_test_rows()), 0, "cat")))
    assert document.dataset.class_names == ("cat", "2")
    assert classes_of_rows(document.test) == ["cat", "2"]


def test_a_step_brings_back_a_removed_class_with_its_test_rows():
    document = do_it(remove_class(with_notes(with_test_rows()), 0))
    assert classes_of_rows(document.test) == ["1", "2"]


def test_a_test_file_that_was_chosen_later_outlasts_a_step():
    tested = with_test_rows()
    document = replace(with_notes(replace(tested, test=None)), test=tested.test)
    assert classes_of_rows(do_it(document).test) == ["1", "2"]


def test_a_project_opens_after_every_class_of_its_test_rows_is_removed(reopened):
    document = reopened(remove_class(remove_class(add_class(with_test_rows()), 0), 0))
    assert classes_of_rows(document.test) == [None, None]


def test_test_rows_of_a_removed_class_do_not_join_one_that_takes_its_name():
    document = rename_class(remove_class(with_test_rows(), 0), 0, "1")
    assert classes_of_rows(document.test) == [None, "1"]


def test_the_settings_follow_a_class():
    document = set_spec(add_class(with_test_rows()), priors={"1": 0.5, "2": 0.3, "3": 0.2}, positive="1")
    renamed = rename_class(set_loss(document, "1", "2", 7), 0, "cat")
    assert renamed.spec.priors == {"cat": 0.5, "2": 0.3, "3": 0.2}
    assert renamed.spec.positive == "cat"
    assert loss_table(renamed)["cat"]["2"] == 7
    removed = remove_class(renamed, 0)
    assert "cat" not in repr(removed.spec)
    assert rename_class(set_spec(document, costs={"1": 4}), 0, "cat").spec.costs == {"cat": 4}


def test_a_sensitivity_stays_with_its_class_and_goes_with_it():
    document = set_spec(add_class(with_test_rows()), positive="1", sensitivity=0.9)
    assert rename_class(document, 0, "cat").spec.sensitivity == 0.9
    assert remove_class(document, 2).spec.sensitivity == 0.9
    assert remove_class(document, 0).spec.sensitivity is None


def test_the_column_of_subjects_follows_its_name():
    before = with_test_rows().dataset
    spec = ModelSpec(group="x2")
    renamed = replace(before, columns=(Column("x1"), Column("patient")))
    assert NameChange.between(before, renamed).spec(spec).group == "patient"
    assert NameChange.between(before, before.select([0])).spec(spec).group is None


def test_the_truth_follows_a_class():
    sampled = with_samples(new_problem(), with_test_rows().dataset)
    truth = rename_class(sampled, 1, "dog").truth
    assert (truth["dog"].name, truth["dog"].mean) == ("dog", (3, 2))
    assert list(remove_class(sampled, 0).truth) == ["2"]


def test_the_probe_and_the_axes_follow_a_feature():
    before = new_problem()
    change = NameChange.between(before.dataset, rename_feature(before, 0, "height").dataset)
    view = change.view(View(axes=("x2", "x1"), probe={"x1": 4.0, "x2": 5.0}))
    assert view.axes == ("x2", "height")
    assert view.probe == {"height": 4.0, "x2": 5.0}


@pytest.mark.parametrize(
    "edit",
    [
        add_feature,
        lambda document: rename_class(document, 0, "cat"),
        lambda document: move_class(document, 0, 1),
        lambda document: rename_feature(document, 0, "height"),
    ],
)
def test_questions_keep_their_answers(edit, reopened):
    document = set_questions(new_problem(), [Question("b", "1", "2"), Question("posterior", "1", at=ORIGIN)])
    # With means (0, 0) and (3, 2) and Σ = I, z = −3 x1 − 2 x2 + 6.5.
    expected = [6.5, 1 / (1 + np.exp(-5))]
    assert np.ravel(answers(reopened(edit(document)))) == pytest.approx(expected)


def test_a_question_stays_with_its_value_and_goes_with_it():
    document = add_value(set_kind(new_problem(), categories=True), 0)
    document = set_questions(document, [Question("posterior", "1", at=(("x", value),)) for value in (0.0, 1.0)])
    assert answers(rename_value(document, 0, 0, "red")) == answers(document)
    after = remove_value(document, 0, 0)
    (question,) = after.exercise.questions
    assert after.dataset.columns[0].levels[int(dict(question.at)["x"])] == "b"


def test_a_question_about_a_removed_class_goes_with_it():
    document = set_questions(with_test_rows(), [Question("mean", "1"), Question("mean", "2")])
    assert remove_class(document, 0).exercise.questions == (Question("mean", "2"),)


def test_a_project_that_would_not_open_does_not_replace_the_old_file(tmp_path):
    path = tmp_path / "work.genclf"
    save_project(path, Project(new_problem(), View()))
    old = path.read_bytes()
    mismatched = replace(new_problem(), dataset=add_class(new_problem()).dataset)
    with pytest.raises(Refusal, match="would not open again"):
        save_project(path, Project(mismatched, View()))
    assert path.read_bytes() == old
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "classes", "features"),
    [
        ("renamed-class", ("cat", "2"), ("x1", "x2")),
        ("added-class", ("1", "2", "3"), ("x1", "x2")),
        ("renamed-feature", ("1", "2"), ("height", "x2")),
    ],
)
def test_a_problem_that_release_2_saved_and_could_not_open_opens(name, classes, features, reopened):
    document = reopened(do_it(load_project(INCONSISTENT / f"{name}.genclf").document))
    assert analyse(document).model.classes == classes
    assert document.dataset.names == features
    assert document.problem.classes[1].mean == (Fraction(3), Fraction(2))
    assert document.notes.steps[0].text == "Look"


@pytest.mark.parametrize(
    ("name", "classes"), [("test-rows-without-classes", [None, None]), ("test-rows-of-a-renamed-class", ["1", "2"])]
)
def test_test_rows_that_release_2_parted_from_their_classes_open(name, classes):
    assert classes_of_rows(load_project(INCONSISTENT / f"{name}.genclf").document.test) == classes
