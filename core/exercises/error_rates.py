"""A problem's Bayes error as a student finds it: from a printed table of Φ, and so only to that table's accuracy."""

from __future__ import annotations

import math

from ..content.elements import Cell, Content, Equation, Grid, Paragraph, Rounded, Symbol
from ..fitting.model import Model
from ..fitting.problems.bayes_error import bayes_error, bayes_regions
from ..fitting.problems.model import ProblemModel
from ..fitting.problems.overlap import deviations, normal_cdf
from ..language import N_, _
from ..models.gaussian import Gaussian
from ..notices import Refusal

MOST_COMBINATIONS = 24  # of the values of categories, which are added up by hand
U_ERROR = 0.0075  # a table has u to two places, and Δ or σ was rounded on the way to it
PHI_ERROR = 0.0001  # it has Φ to four places


def error_rate(model: Model) -> float:
    """The Bayes error, where it can be found by hand."""
    if isinstance(model, ProblemModel):
        levels = model.problem.levels
        has_few_values = bool(levels) and math.prod(map(len, levels)) <= MOST_COMBINATIONS
        if has_few_values or _on_a_line(model) or two_with_one_sigma(model):
            return bayes_error(model.problem).value
    wording = N_(
        "The error rate can be asked for in a problem with given distributions: Gaussians of one feature, two "
        "Gaussians with one covariance, or small tables."
    )
    raise Refusal("no-answer", wording)


def _on_a_line(model: Model) -> Gaussian | None:
    gaussian = model.classifier
    return gaussian if isinstance(gaussian, Gaussian) and len(model.inputs) == 1 else None


def two_with_one_sigma(model: Model) -> Gaussian | None:
    """The classifier, if it is of two different Gaussians that share Σ, and neither is ruled out."""
    gaussian = model.classifier
    if isinstance(gaussian, Gaussian) and gaussian.separation and gaussian.priors.all():
        return gaussian
    return None


def standard_scores(delta: float, prior_odds: float) -> tuple[float, float]:
    """For each of two classes, the u whose Φ(u) is the share of it that is missed."""
    return -delta / 2 - prior_odds / delta, -delta / 2 + prior_odds / delta


def table_accuracy(model: Model) -> float:
    """How far a correct use of a table of Φ can be from the error rate. It is 0 if no table is needed."""
    accuracy = 0.0
    for prior, u in _looked_up(model):
        slope = math.exp(-u * u / 2) / math.sqrt(2 * math.pi)  # of Φ
        accuracy += prior * (slope * U_ERROR + PHI_ERROR)
    return accuracy


def _looked_up(model: Model) -> list[tuple[float, float]]:
    """Each u that is looked up, after the prior that weights its Φ."""
    pair = two_with_one_sigma(model)
    if pair:
        scores = standard_scores(pair.separation, float(pair.log_priors[0] - pair.log_priors[1]))
        return list(zip(pair.priors.tolist(), scores, strict=True))
    line = _on_a_line(model)
    if line is None or not isinstance(model, ProblemModel):
        return []
    sigmas = deviations(line)
    found = []
    for region in bayes_regions(model.problem):
        k = region.choice
        for end in filter(math.isfinite, (region.low, region.high)):
            found.append((float(line.priors[k]), float(end - line.means[k, 0]) / sigmas[k]))
    return found


def phi_table(model: Model) -> Content:
    """From 0 to 3.4, whatever the problem, so that it gives nothing away. Nothing if the problem needs none."""
    if not _looked_up(model):
        return []
    steps = [0.0, 0.1, 0.2, 0.3, 0.4]
    starts = [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0]
    rows: list[list[Cell]] = []
    for start in starts:
        rows.append([f"{start:.1f}", *(Rounded(normal_cdf(start + step), 4) for step in steps)])
    words = _("Φ(u) is the standard normal distribution function. Between two entries, interpolate linearly.")
    symmetry = Equation([Symbol("Φ"), "(", "−", Symbol("u"), ")", "=", 1, "−", Symbol("Φ"), "(", Symbol("u"), ")"])
    return [Paragraph(words), symmetry, Grid(["u", *(f"+{step:.1f}" for step in steps)], rows)]
