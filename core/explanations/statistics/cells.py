"""What the tables of statistics have in common."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...arrays import Floats
from ...content.elements import Cell, Paragraph, Precise, ResultGrid
from ...content.numbers import aligned
from ...content.pages import Part
from ...content.plain import cell_text
from ...language import _
from ...notices import Notice

SIGNIFICANT = 0.05
STRICT = 0.001  # the level that is usual for Box's M, which is very sensitive
SMALLEST_P = 1e-300


def p_cell(p: float) -> Cell:
    """A p is never rounded on to a level that it is compared with, and one that is too small to compute is not 0."""
    if math.isnan(p):
        return None
    if p < SMALLEST_P:
        return "< 10⁻³⁰⁰"
    if p < STRICT:
        return Precise(p, STRICT - p)
    places = 3
    while round(p, places) in (SIGNIFICANT, STRICT) and round(p, places) != p:
        places += 1
    return aligned(p, places)


def p_text(p: float) -> str:
    """Such as "p = 0.079", with the digits of its cell."""
    return f"p {p_cell(p)}" if p < SMALLEST_P else f"p = {cell_text(p_cell(p), 3)}"


def by_function(name: str, rows: Sequence[str], values: Floats) -> ResultGrid:
    cells = [[row, *map(aligned, own)] for row, own in zip(rows, values.tolist(), strict=True)]
    return ResultGrid(function_header(values.shape[1]), cells, name, sortable=True)


def function_header(count: int) -> list[str]:
    return [_("Function:"), *(str(at + 1) for at in range(count))]


def with_remedies(notice: Notice) -> list[Part]:
    return [Paragraph(notice.message), *notice.remedies]
