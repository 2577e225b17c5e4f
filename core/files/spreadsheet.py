"""CSV that opens correctly in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from ..data.blocks import UNLABELLED
from ..data.conversion import cell_text
from ..data.dataset import Dataset
from ..data.numbers import as_number
from .disk import PathLike, replacing

CsvRows = Iterable[Sequence[object]]
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def write_csv(path: PathLike, rows: CsvRows) -> None:
    """With the byte order mark that Excel needs to see UTF-8, and with no text that it would run."""
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", newline="")
        try:
            csv.writer(text).writerows([_escape(cell) for cell in row] for row in rows)
        finally:
            text.detach()


def print_csv(stream: TextIO, rows: CsvRows) -> None:
    """For another program, so with every text exactly as it is."""
    csv.writer(stream, lineterminator="\n").writerows([_blank_if_nan(cell) for cell in row] for row in rows)


def point_rows(dataset: Dataset) -> Iterator[list[object]]:
    """The header, and then every row.

    One that is left out has its class in a column `left out` instead, so that no program takes it for a training row.
    """
    rows = _plain_rows(dataset)
    if not len(dataset.left_out.rows):
        yield from rows
        return
    names = (*dataset.class_names, "")
    left_out = dict(zip(dataset.left_out.rows.tolist(), dataset.left_out.labels.tolist(), strict=True))
    *columns, label = with_added(map(str, next(rows)), ["left out"])[:-1]
    yield [*columns, "left out", label]
    for row, (*cells, name) in enumerate(rows):
        note = f"{dataset.label}: {names[left_out[row]]}" if row in left_out else ""
        yield [*cells, note, name]


def _plain_rows(dataset: Dataset) -> Iterator[list[object]]:
    yield [*dataset.names, dataset.label]
    names = dataset.class_names
    for block in dataset.batches():
        for values, label in zip(block.values.tolist(), block.labels.tolist(), strict=True):
            yield [*map(cell_text, dataset.columns, values), "" if label == UNLABELLED else names[label]]


def with_added(names: Iterable[str], added: Sequence[str]) -> list[object]:
    """A header of the input's columns and some added ones. An input column with an added one's name is renamed."""
    return [*(f"{name} (input)" if name in added else name for name in names), *added]


def _blank_if_nan(cell: object) -> object:
    return "" if isinstance(cell, float) and math.isnan(cell) else cell


def _escape(cell: object) -> object:
    """With an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and as_number(cell.replace(",", ".")) is None:
        return f"'{cell}"
    return _blank_if_nan(cell)


def unescape(text: str) -> str:
    """Without the apostrophe that `_escape` put before it, for reading our own exports."""
    return text[1:] if re.match(r"'+[=+\-@]", text) else text


def pasteable(rows: CsvRows) -> str:
    """For the clipboard, with tabs between the cells."""
    text = io.StringIO()
    csv.writer(text, csv.excel_tab).writerows([_escape(cell) for cell in row] for row in rows)
    return text.getvalue()
