"""What the tables of statistics have in common."""

from __future__ import annotations

from collections.abc import Sequence

from ...arrays import Floats
from ...content.elements import Cell, Paragraph, ResultGrid
from ...content.numbers import aligned
from ...content.pages import Part
from ...language import _
from ...notices import Notice

SIGNIFICANT = 0.05


def p_cell(p: float) -> Cell:
    """A p that is too small to compute is not shown as 0."""
    return "< 10⁻³⁰⁰" if p < 1e-300 else aligned(p) if p >= 0.001 else p


def by_function(name: str, rows: Sequence[str], values: Floats, raw: bool = False) -> ResultGrid:
    """Raw numbers may be of any size, so they keep their significant digits; and their order."""
    header = [_("Function:"), *(str(at + 1) for at in range(values.shape[1]))]
    cells = [[row, *(own if raw else map(aligned, own))] for row, own in zip(rows, values.tolist(), strict=True)]
    return ResultGrid(header, cells, name, sortable=not raw)


def with_remedies(notice: Notice) -> list[Part]:
    return [Paragraph(notice.message), *notice.remedies]
