"""The page of cases: the rows that were used or left out, and the casewise table."""

from __future__ import annotations

import math

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.casewise import CaseCounts, Casewise, case_counts, casewise
from ...arrays import Integers
from ...content.elements import Cell, Paragraph, Percent, ResultGrid
from ...content.numbers import aligned, number
from ...content.pages import Part, section
from ...language import N_, _, join_sentences
from .canonical import MOST_LISTED, p_cell

MOST_SCORES = 10  # canonical functions in the casewise table
COUNT_TITLES = {
    "used": N_("Used"),
    "left_out_by_user": N_("Left out of the fit"),
    "no_class": N_("Without a class"),
    "class_left_out": N_("In a class that is left out"),
    "gaps": N_("With a gap"),
}


def cases_page(analysis: Analysis, with_rows: bool) -> list[Part]:
    """The casewise table gives the rows away, so it is there only `with_rows`."""
    counts = case_counts(analysis)
    page: list[Part] = [Paragraph(_about_counts(counts))]
    if counts.used < sum(counts):
        page.append(_counts_grid(counts))
    return [*page, *_casewise_section(analysis)] if with_rows else page


def _about_counts(counts: CaseCounts) -> str:
    total = sum(counts)
    if counts.used == total:
        return _("The statistics use all {total} rows.").format(total=number(total))
    words = _("The statistics use {used} of the {total} rows, and leave out {others}.")
    return words.format(used=number(counts.used), total=number(total), others=number(total - counts.used))


def _counts_grid(counts: CaseCounts) -> ResultGrid:
    total = sum(counts)
    rows: list[list[Cell]] = []
    for reason, count in counts._asdict().items():
        if count:
            rows.append([_(COUNT_TITLES[reason]), count, Percent(count / total)])
    return ResultGrid([_("Cases"), _("Rows"), _("Of all")], rows, "case-counts")


def _casewise_section(analysis: Analysis) -> list[Part]:
    cases = casewise(analysis, MOST_LISTED)
    columns: dict[str, list[Cell]] = {
        _("Row"): list(range(1, len(cases.classes) + 1)),
        _("Class"): [name or "–" for name in cases.classes],
        _("Predicted"): [name or "–" for name in cases.predicted],
    }
    numbers: dict[str, list[Cell]] = {
        _("Posterior"): [_cell(value, 3) for value in cases.posterior.tolist()],
        _("Distance²"): [_cell(value, 2) for value in cases.distance2.tolist()],
        _("Typicality"): [p_cell(value) for value in cases.typicality.tolist()],
    }
    for at, scores in enumerate(cases.scores.T[:MOST_SCORES].tolist(), 1):
        numbers[_("Function {number}").format(number=at)] = [_cell(value, 3) for value in scores]
    for title, cells in numbers.items():
        if any(cell is not None for cell in cells):
            columns[title] = cells

    def row_behind(i: int, _j: int) -> Integers:
        return np.array([i])

    rows = list(zip(*columns.values(), strict=True))
    grid = ResultGrid(list(columns), rows, "casewise", sortable=True, rows_behind=row_behind)
    return section(_("Casewise statistics"), grid, _about_cases(cases, len(analysis.document.dataset)))


def _cell(value: float, places: int) -> Cell:
    return None if math.isnan(value) else aligned(value, places)


def _about_cases(cases: Casewise, total: int) -> str:
    sentences = [_("The posterior and the distance are those of the predicted class. No row is held out.")]
    if not np.isnan(cases.posterior).all():
        doubtful = int(np.nanargmin(cases.posterior))
        words = _("The model is least sure of row {row}, with a posterior of {posterior:.3f}.")
        sentences.insert(0, words.format(row=doubtful + 1, posterior=cases.posterior[doubtful]))
    if total > MOST_LISTED or cases.scores.shape[1] > MOST_SCORES:
        words = _("This table stops at {rows} rows and {functions} functions. Export the casewise statistics for all.")
        sentences.append(words.format(rows=number(MOST_LISTED), functions=MOST_SCORES))
    return join_sentences(*sentences)
