"""Edits to a problem whose distributions are given."""

from dataclasses import replace

from ..document import Document
from ..fitting.problem import GivenProblem
from ..fitting.problem_checks import check_problem


def problem_document(problem: GivenProblem) -> Document:
    check_problem(problem)
    return Document(problem.dataset(), given=problem)


def set_problem(document: Document, problem: GivenProblem) -> Document:
    if problem == document.given:
        return document
    check_problem(problem)
    dataset, before = problem.dataset(), document.dataset
    unchanged = (dataset.columns, dataset.class_names) == (before.columns, before.class_names)
    return replace(document, given=problem, dataset=before if unchanged else dataset)
