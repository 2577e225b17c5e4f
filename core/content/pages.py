"""A page of results: content, with charts and with changes of settings that the reader may want to make."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from ..data.columns import natural_key
from ..notices import Remedy
from .charts import Chart
from .elements import Cell, Content, Element, FoldedHeading, Grid, Heading, Hint, Illustration, Paragraph, Rounded

Part = Element | Chart | Remedy
Results = Sequence[Part]


def section(title: str, table: Element | None, caption: str) -> list[Part]:
    """A table under its heading, with a sentence on what it shows; or nothing, if there is no table."""
    if table is None:
        return []
    return [Heading(title), table, Paragraph(caption)]


def folded_section(title: str, table: Element | Chart, caption: str) -> list[Part]:
    """The same, of which the window shows only the title at first. An export has all of it."""
    return [FoldedHeading(title), table, Paragraph(caption)]


def captioned(chart: Chart | None, caption: str) -> list[Part]:
    """A chart, which has a title of its own, with a sentence on what it shows."""
    if chart is None:
        return []
    return [chart, Paragraph(caption)]


def as_content(results: Results, picture: Callable[[Chart], Illustration] | None = None) -> Content:
    """For a document. Without `picture`, each chart is left out, with the sentence that follows it."""
    content: Content = []
    for before, part in zip([None, *results], results, strict=False):
        if isinstance(part, Remedy | Hint):
            continue
        if isinstance(part, Chart):
            if picture:
                content.append(picture(part))
            continue
        is_caption = isinstance(before, Chart) and isinstance(part, Paragraph)
        if picture or not is_caption:
            content.append(part)
    return content


def sorted_rows(grid: Grid, column: int, descending: bool) -> list[int]:
    """The order of a table's rows by one of its columns. Numbers that do not exist come last either way."""
    cells = [row[column] for row in grid.rows]
    rows = range(len(cells))
    if all(isinstance(cell, str) for cell in cells):
        return sorted(rows, key=lambda i: natural_key(str(cells[i])), reverse=descending)
    sign = -1 if descending else 1
    values = [sign * _value(cell) for cell in cells]
    return sorted(rows, key=lambda i: (math.isnan(values[i]), values[i]))


def _value(cell: Cell) -> float:
    if isinstance(cell, Rounded):
        return cell.value
    if isinstance(cell, str):  # among numbers, a bound such as "< 10⁻³⁰⁰"
        return 0.0
    return cell if isinstance(cell, int | float) else math.nan
