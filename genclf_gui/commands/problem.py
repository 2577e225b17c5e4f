"""Actions that change the shape of a problem."""

from __future__ import annotations

from collections.abc import Callable

from core.analysis.document import Document, ProblemDocument
from core.analysis.edits.problem import (
    add_feature,
    add_value,
    one_covariance,
    problem_of,
    remove_feature,
    remove_value,
    set_kind,
    share_covariance,
)
from core.fitting.problems.checks import MOST_CATEGORY_FEATURES, MOST_DIMENSIONS
from core.fitting.problems.problem import GivenProblem
from core.language import _

from ..context import WindowContext


def add_problem_actions(context: WindowContext) -> None:
    session = context.session

    def add(
        name: str, text: str, edit: Callable[[Document, int], Document], unless: Callable[[GivenProblem], str]
    ) -> None:
        """`edit` is given the position of the last feature."""

        def why_not() -> str:
            if isinstance(session.document, ProblemDocument):
                return unless(session.document.problem)
            return _("This needs a problem. File ▸ New problem starts one.")

        def run() -> None:
            if session.finish_typing():
                session.apply(text, lambda document: edit(document, len(problem_of(document).features) - 1))

        context.add(f"problem:{name}", text, run, unless=why_not)

    add(
        "categories",
        _("Categories"),
        lambda document, _j: set_kind(document, not problem_of(document).levels),
        lambda _problem: "",
    )
    add(
        "shared",
        _("One Σ for all classes"),
        lambda document, _j: share_covariance(document, not one_covariance(document)),
        _no_gaussians,
    )
    add("add-feature", _("Add feature"), lambda document, _j: add_feature(document), _most_features)
    add("remove-feature", _("Remove the last feature"), remove_feature, _one_feature)
    add("add-value", _("Add a value to the last feature"), add_value, _no_values)
    add(
        "remove-value",
        _("Remove its last value"),
        lambda document, j: remove_value(document, j, len(problem_of(document).levels[j]) - 1),
        lambda problem: _no_values(problem) or _two_values(problem),
    )
    categories = context.actions["problem:categories"]
    shared = context.actions["problem:shared"]
    for action in (categories, shared):
        action.setCheckable(True)

    def update_checks() -> None:
        problem = session.document.problem if isinstance(session.document, ProblemDocument) else None
        categories.setChecked(bool(problem and problem.levels))
        shared.setChecked(bool(problem and one_covariance(session.document)))

    context.watch(update_checks)


def _no_gaussians(problem: GivenProblem) -> str:
    return _("Categories have no Σ.") if problem.levels else ""


def _no_values(problem: GivenProblem) -> str:
    return "" if problem.levels else _("Only categories have values.")


def _two_values(problem: GivenProblem) -> str:
    return _("A category needs two values or more.") if len(problem.levels[-1]) <= 2 else ""


def _one_feature(problem: GivenProblem) -> str:
    return _("A problem needs at least one feature.") if len(problem.features) == 1 else ""


def _most_features(problem: GivenProblem) -> str:
    limit = MOST_CATEGORY_FEATURES if problem.levels else MOST_DIMENSIONS
    wording = _("A problem of this kind has at most {limit} features.")
    return wording.format(limit=limit) if len(problem.features) >= limit else ""
