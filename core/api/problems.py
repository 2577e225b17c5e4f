"""Problems whose distributions are given, and parameters as fractions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..analysis.document import ProblemDocument
from ..arrays import Floats
from ..data.dataset import Dataset
from ..files.disk import PathLike, checked_suffix
from ..files.project import is_project
from ..files.saved.model import exact_entries
from ..files.saved.problem import PROBLEM_SUFFIX, load_problem, save_problem
from ..files.saved.project import load_project
from ..fitting.fit import fit
from ..fitting.model import Model
from ..fitting.problems import bayes_error as risks
from ..fitting.problems import ratio as ratios
from ..fitting.problems.entries import problem_from
from ..fitting.problems.errors import confusion, ratio_of
from ..fitting.problems.exact import exact_model
from ..fitting.problems.model import ProblemModel
from ..fitting.problems.problem import GivenProblem
from ..language import N_
from ..notices import Refusal, concerning, warn
from .arguments import check_type


def read_problem(path: PathLike) -> GivenProblem:
    """The problem in a TOML file or a project. Each notice is a `NoticeWarning`."""
    if not is_project(path):
        problem, notices = load_problem(path)
        warn(notices)
        return problem
    document = load_project(path).document
    if isinstance(document, ProblemDocument):
        return document.problem
    with concerning(path):
        raise Refusal("not-a-problem", N_("This project holds rows, not given distributions. Use read_table."))


def make_problem(classes: Mapping[str, Mapping[str, Any]], features: Sequence[str] | None = None) -> GivenProblem:
    """From each class's entries, with the keys of a problem file. A number may be a `Fraction`, or a text as "1/3".

    >>> make_problem({"a": {"prior": "1/3", "mean": 0, "variance": 1}, "b": {"prior": "2/3", "mean": 2, "variance": 1}})
    """
    problem, notices = problem_from({"classes": classes, "features": features})
    warn(notices)
    return problem


def write_problem(problem: GivenProblem, path: PathLike) -> None:
    """Writes the `.toml` file that `read_problem`, the commands and the window read."""
    check_type("problem", problem, GivenProblem)
    checked_suffix(path, (PROBLEM_SUFFIX,))
    save_problem(path, problem)


def bayes_error(problem: GivenProblem | Model) -> float:
    """The least share of mistakes that any classifier can make, whatever the losses.

    It is exact for categories, for one feature, and for two Gaussians; and otherwise within 0.0005.
    """
    given = _problem_model(problem).problem
    return risks.bayes_error(given).value


def bayes_risk(model: GivenProblem | Model) -> float:
    """The least expected loss that any rule can have. Without costs or losses it is the Bayes error."""
    return risks.bayes_risk(_problem_model(model)).value


def class_errors(model: GivenProblem | Model) -> dict[str, float]:
    """By class, the probability that another class is decided, under the model's rule. Declining is no error."""
    model = _problem_model(model)
    return dict(zip(model.classes, confusion(model).errors.tolist(), strict=True))


class RocCurve(NamedTuple):
    false_positive_rates: Floats
    true_positive_rates: Floats
    log_likelihood_ratios: Floats  # the threshold at each point
    area: float


def roc_curve(model: GivenProblem | Model) -> RocCurve:
    """Of the positive one of a problem's two classes, from the highest threshold down."""
    model = _problem_model(model)
    if len(model.classes) != 2:
        raise Refusal("bad-setting", N_("Only a problem of two classes has an ROC curve."))
    ratio = ratio_of(model)
    cuts = ratio.curve()[::-1]
    missed, false_alarms = np.transpose([cut.errors for cut in cuts])
    return RocCurve(false_alarms, 1 - missed, np.array([cut.level for cut in cuts]), ratio.area)


def bhattacharyya(problem: GivenProblem | Model) -> dict[str, float]:
    """For two Gaussians: their `distance` k, and the `bound` √(P(C₁) P(C₂)) e^(−k) on the Bayes error."""
    found = ratios.bhattacharyya(_problem_model(problem).problem)
    if found is None:
        raise Refusal("bad-setting", N_("The Bhattacharyya bound is for a problem of two Gaussians."))
    return {"distance": found.distance, "bound": found.bound}


def thresholds(model: GivenProblem | Model) -> list[float]:
    """The values of the one Gaussian feature at which the decision changes, under the model's rule."""
    model = _problem_model(model)
    if model.problem.levels or len(model.inputs) > 1:
        raise Refusal("bad-setting", N_("Only a problem with one Gaussian feature has thresholds."))
    return [region.low for region in risks.model_regions(model)[1:]]


def _problem_model(given: GivenProblem | Model) -> ProblemModel:
    model = fit(given) if isinstance(given, GivenProblem) else given
    if not isinstance(model, ProblemModel):
        raise Refusal("wrong-type", N_("This needs a problem whose distributions are given, or the model of one."))
    return model


def exact_parameters(model: Model, data: Dataset | None = None) -> dict[str, Any]:
    """The report's `exact`, with `Fraction`s for its numbers. `data` is what the model was fitted to.

    b keeps its logarithms: `str` writes them, and `float` works them out.
    """
    if isinstance(model, ProblemModel):
        data = model.problem.dataset()
    if not isinstance(data, Dataset):
        raise Refusal("wrong-arguments", N_("exact_parameters needs the Dataset that the model was fitted to."))
    return exact_entries(model, exact_model(model, data))
