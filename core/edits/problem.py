"""Edits to a problem whose distributions are given."""

import numpy as np

from ..document import Document, View
from ..fitting.problems.problem import GivenProblem, check_problem


def problem_document(problem: GivenProblem) -> Document:
    check_problem(problem)
    return Document(problem.dataset(), given=problem)


def problem_view(problem: GivenProblem) -> View:
    """With equal scales, so that Σ = I is a circle, unless the first two features differ too much in range."""
    if problem.levels or len(problem.features) < 2:
        return View()
    means = np.array([own.mean[:2] for own in problem.classes], float)
    reach = 3 * np.sqrt(np.array([[own.covariance[j][j] for j in (0, 1)] for own in problem.classes], float))
    ranges = (means + reach).max(axis=0) - (means - reach).min(axis=0)
    return View(equal_scales=bool(ranges.max() <= 4 * ranges.min()))
