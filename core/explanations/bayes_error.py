"""A given problem's Bayes error and risk, and its thresholds in one dimension."""

from __future__ import annotations

from collections.abc import Sequence
from math import isinf

from ..content.elements import Cell, Content, Equation, Grid, Heading, Name, Paragraph, Precise, Rounded, Symbol, Term
from ..fitting.model import Model
from ..fitting.noise import Noise
from ..fitting.problems.bayes_error import bayes_error, bayes_regions, bayes_risk, has_losses, model_regions
from ..fitting.problems.overlap import ACCURACY, Region
from ..language import _


def bayes_error_content(model: Model) -> Content:
    """Nothing for a model that was fitted to rows. In three or more dimensions it can take a second."""
    if model.given is None:
        return []
    error = bayes_error(model.given)
    line: list[Term] = ["P(error)", "=", error.value] if error.exact else ["P(error)", "≈", Rounded(error.value, 4)]
    if error.fraction is not None and 1 < error.fraction.denominator < 10**6:
        line[2:2] = [error.fraction, "="]
    note = _("No classifier makes fewer mistakes on these distributions.")
    if not error.exact:
        wording = _("No classifier makes fewer mistakes on these distributions. It is integrated to within {accuracy}.")
        note = wording.format(accuracy=ACCURACY)
    content: Content = [Heading(_("Bayes error")), Equation(line), Paragraph(note)]
    if regions := bayes_regions(model.given):
        content.append(_region_table(regions, model, _("Most probable class"), model.classes))
    return [*content, *_risk_content(model)] if has_losses(model) else content


def _risk_content(model: Model) -> Content:
    risk = bayes_risk(model)
    note = _("The expected loss of the decisions, and the least that any rule can have.")
    if risk.accuracy:
        wording = _("The expected loss of the decisions, and the least that any rule can have, to within {accuracy}.")
        note = wording.format(accuracy=f"{risk.accuracy:.2g}")
    line: list[Term] = [Symbol("R"), "≈" if risk.accuracy else "=", risk.value]
    content: Content = [Heading(_("Bayes risk")), Equation(line), Paragraph(note)]
    if regions := model_regions(model):
        content.append(_region_table(regions, model, _("Decision"), model.answer_names))
    if len(model.inputs) == 1:
        words = _("The plot shades the mistakes of these decisions, which can be more than the Bayes error.")
        content.append(Paragraph(words))
    return content


def _region_table(regions: Sequence[Region], model: Model, title: str, names: Sequence[str]) -> Grid:
    feature = model.inputs[0]
    resolution = float(Noise.of(model).spreads[0]) / 50  # of a standard deviation, however far from 0 the classes lie

    def interval(region: Region) -> Cell:
        low: list[Term] = [] if isinf(region.low) else [Precise(region.low, resolution), "<"]
        high: list[Term] = [] if isinf(region.high) else ["<", Precise(region.high, resolution)]
        if not high:
            return Equation([Name(feature), ">", low[0]]) if low else _("everywhere")
        return Equation([*low, Name(feature), *high])

    return Grid([title, _("Region")], [[names[region.choice], interval(region)] for region in regions])
