"""A sheet's merged cells, which hold for all their rows."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Merge(NamedTuple):
    """Counted from 0. The value is in the top row of this column, the first of those that are merged."""

    column: int
    top: int
    bottom: int


def filled_down(rows: Iterable[list[object]], merges: Iterable[Merge]) -> Iterator[list[object]]:
    """The rows, with each merged value repeated below. An empty row stays empty: a tall title is still one row."""
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.top].append(merge)
    active: dict[Merge, object] = {}
    for row, cells in enumerate(rows):
        active = {merge: value for merge, value in active.items() if merge.bottom >= row}
        if active and any(cell != "" for cell in cells):
            for merge, value in active.items():
                cells[merge.column] = value
        for merge in starting.get(row, ()):
            if 0 <= merge.column < len(cells):
                active[merge] = cells[merge.column]
        yield cells


def opendocument_merges(path: Path, sheet: str) -> list[Merge]:
    """python-calamine gives merged cells only for Excel's formats."""
    with zipfile.ZipFile(path) as archive:
        if "content.xml" not in archive.namelist() or b"number-rows-spanned" not in archive.read("content.xml"):
            return []
        with archive.open("content.xml") as content:
            return list(_spans(ElementTree.iterparse(content, ("start", "end")), sheet))


def _spans(events: Iterable[tuple[str, ElementTree.Element]], sheet: str) -> Iterator[Merge]:
    name, row = None, 0
    for event, element in events:
        if event == "start" and element.tag == _TABLE + "table":
            name, row = element.get(_TABLE + "name"), 0
        elif event == "end" and element.tag == _TABLE + "table-row":
            column = 0
            for cell in element:
                if name == sheet and (height := _count(cell, "number-rows-spanned")) > 1:
                    yield Merge(column, row, row + height - 1)
                column += _count(cell, "number-columns-repeated")
            row += _count(element, "number-rows-repeated")
            element.clear()


def _count(element: ElementTree.Element, attribute: str) -> int:
    return int(element.get(_TABLE + attribute, 1))
