"""The rules for rows among and below the data that are no data: notes, a total, comments, a repeated header."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Integers
from .body import Body, filled, is_marked, is_sentence

MOST_NOTES = 20
TOTAL_WORDS = ("total", "totals", "grand total", "sum", "合计", "总计")


def notes_below(columns: list[pa.ChunkedArray], rows: Integers, lines: Integers, body: Body) -> list[int]:
    """The last of the given rows, while they share no word with the data and do not fit the columns."""
    last = rows[1:][-MOST_NOTES:].tolist()
    notes: list[int] = []
    if len(columns) < 2 or not last:
        return notes
    # The rows from here on have an empty row above them, or one that has.
    after_gap = [at for at, before in zip(last, rows[-len(last) - 1 :], strict=False) if lines[at] > lines[before] + 1]
    for at in reversed(last):
        cells = [column[at].as_py().strip() for column in columns]
        if not _is_note(cells, body, apart=bool(after_gap) and at >= after_gap[0]):
            break
        words = body.present(cells) - body.numeric
        if any(pc.sum(pc.equal(columns[j], columns[j][at])).as_py() > 1 for j in words):
            break
        notes.append(at)
    return notes


def _is_note(cells: list[str], body: Body, apart: bool) -> bool:
    numbers = body.numbers(cells)
    if not (words := body.present(cells) - numbers - body.sentences):
        return False
    first = min(words)
    worded = cells[first].endswith((":", "：")) or is_sentence(cells[first])
    partial = filled(cells) < len(body.used)
    if body.strays(cells):
        return (worded or apart) and 0 not in numbers if numbers else worded or apart or partial
    alone = filled(cells) == 1 and first == min(body.used, default=0) and len(cells) > 2
    return not numbers and (alone or (partial and (worded or apart)))


def total_row(columns: list[pa.ChunkedArray], rows: Integers) -> list[int]:
    """The last of the given rows, if it is called a total and no other is."""
    if len(rows) <= 4:
        return []
    at = int(rows[-1])
    for column in columns:
        text = column[at].as_py()
        if text.strip(" :：").casefold() in TOTAL_WORDS and pc.sum(pc.equal(column, text)).as_py() == 1:
            return [at]
    return []


def comments(first: pa.ChunkedArray, lines: Integers, quoted: Collection[int]) -> list[int]:
    """Rows that start with # outside quotes, unless so many do that it is part of the data."""
    marked = np.flatnonzero(pc.starts_with(first, "#").to_numpy())
    if not 0 < len(marked) <= max(len(first) / 10, min(2, len(first) / 4)):
        return []
    cells = zip(marked.tolist(), first.take(marked).to_pylist(), strict=True)
    return [at for at, cell in cells if is_marked(cell) and lines[at] not in quoted]


def repeated_headers(columns: list[pa.ChunkedArray], header: list[str]) -> list[int]:
    """Files that were joined repeat their header."""
    again = np.flatnonzero(pc.equal(columns[0], header[0]).to_numpy())
    for column, name in zip(columns[1:], header[1:], strict=False):
        if not len(again):
            break
        again = again[pc.equal(pc.utf8_trim_whitespace(column.take(again)), name).to_numpy()]
    return again.tolist()
