"""What one tab of the window shows, as a table or a document."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ...content.elements import Content, Equation, Grid, Heading, Paragraph
from ...content.pages import Results, as_content
from ...content.plain import cell_text, cell_value
from ...notices import Notice
from .. import spreadsheet
from ..disk import PathLike
from .documents import Manuscript


@dataclass(frozen=True, eq=False)
class Tab:
    title: str
    results: Results


def manuscript(tab: Tab, _self_contained: bool) -> Manuscript:
    return Manuscript(tab.title, {"": tab.results})


def write_csv(path: PathLike, tab: Tab) -> list[Notice]:
    spreadsheet.write_csv(path, _table_rows(as_content(tab.results)))
    return []


def _table_rows(content: Content) -> Iterator[list[object]]:
    """The content's tables one below another, each under its heading, at full precision."""
    for element in content:
        if isinstance(element, Heading):
            yield [element.text, element.remark]
        elif isinstance(element, Grid):
            for row in (element.header, *element.rows):
                if row:
                    yield [cell_value(cell) for cell in row]
            yield []
        elif isinstance(element, Equation):
            yield [cell_text(element)]
        elif isinstance(element, Paragraph):
            yield [element.text]
