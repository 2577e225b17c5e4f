"""Logistic regression's weights with their standard errors, tests and intervals."""

from __future__ import annotations

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.standard_errors import StandardErrors, has_standard_errors, standard_errors
from ...content.elements import Cell, Heading, Paragraph, Precise, ResultGrid
from ...content.numbers import aligned, with_same_places
from ...content.pages import Part
from ...language import _
from ...notices import Refusal
from .canonical import SIGNIFICANT, p_cell


def standard_errors_section(analysis: Analysis, pair: tuple[int, int]) -> list[Part]:
    """Nothing for a model of another kind."""
    if not has_standard_errors(analysis.model):
        return []
    try:
        found = standard_errors(analysis, pair)
    except Refusal as refusal:
        return [Paragraph(refusal.notice.message)]
    title = _("Tests of the weights: {first} against {second}").format(first=found.classes[0], second=found.classes[1])
    finding = _("Weights that differ from 0 with p under 0.05, given the other features: {count} of {tested}.")
    count = np.count_nonzero(found.p[:-1] < SIGNIFICANT)
    caption = _(
        "SE is how much an estimate would vary between samples, and z is the estimate over its SE. These are Wald's "
        "tests and 95% intervals, which are rough when a class has few rows."
    )
    return [
        Heading(title),
        Paragraph(finding.format(count=count, tested=len(found.features))),
        *_tables(found),
        Paragraph(caption),
    ]


def _tables(found: StandardErrors) -> list[ResultGrid]:
    """The tests, and the intervals. As one table they would be too wide for a tab."""
    tests: list[list[Cell]] = []
    intervals: list[list[Cell]] = []
    z = found.z.tolist()
    p = found.p.tolist()
    ends = found.intervals.tolist()
    for j, name in enumerate([*found.features, _("Bias")]):
        error = float(found.errors[j])
        tests.append([name, Precise(found.estimates[j], error), error, aligned(z[j], 2), p_cell(p[j])])
        intervals.append([name, *(Precise(end, error) for end in ends[j])])
    return [
        ResultGrid([_("Feature"), _("Weight"), _("SE"), "z", "p"], tests, "standard-errors", sortable=True),
        ResultGrid(
            [_("95% interval"), _("Lower end"), _("Upper end")], with_same_places(intervals), "weight-intervals"
        ),
    ]
