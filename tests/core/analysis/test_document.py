"""A document holds rows or a problem, and changes its kind when its contents do."""

from fractions import Fraction

import pytest

from core.analysis.document import Document, ProblemDocument, View
from core.analysis.edits.data import add_class, move_class, remove_class, rename_class
from core.analysis.edits.problem import Entry, new_problem, set_numbers, with_samples
from core.exercises.lessons import take_step
from core.fitting.sampling import sample


def samples_of(document):
    return with_samples(document, sample(document.make_model(), document.dataset, 50, seed=0))


def test_samples_turn_a_problem_into_rows_whose_truth_it_is():
    problem = new_problem()
    rows = samples_of(problem)
    assert type(rows) is Document
    assert tuple(rows.truth.values()) == problem.problem.classes
    assert sum(rows.make_model().counts) == 50


def test_a_step_brings_back_the_kind_of_document_that_it_was_made_from():
    problem = new_problem()
    rows = samples_of(problem)
    back = take_step(rows, problem.as_step(View(), "model", ""))
    assert type(back) is ProblemDocument
    assert back.has_same_model(problem)
    assert type(take_step(problem, rows.as_step(View(), "model", ""))) is Document


def test_another_number_in_a_problem_is_another_model_of_the_same_dataset():
    before = new_problem()
    after = set_numbers(before, {Entry("mean", 0): Fraction(1)})
    assert after.dataset is before.dataset
    assert not after.has_same_model(before)


@pytest.mark.parametrize(
    ("edit", "places"),
    [
        (lambda document: rename_class(document, 1, "b"), {"1": 0, "b": 3, "3": 6}),
        (lambda document: move_class(document, 2, 0), {"3": 6, "1": 0, "2": 3}),
        (lambda document: remove_class(document, 1), {"1": 0, "3": 6}),
    ],
)
def test_each_class_of_a_problem_keeps_its_gaussian_through_an_edit(edit, places):
    problem = edit(add_class(new_problem())).problem
    assert [(given.name, given.mean[0]) for given in problem.classes] == list(places.items())
    assert sum(given.prior for given in problem.classes) == 1
