"""What a table's data look like, to tell them from the rows above and below."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from ...data.numbers import NUMERIC_SHARE, is_gap_mark, unit_of
from ...data.words import holds_sentences

CLASS_WORDS = ("class", "label", "target")


class Quoted(str):
    """A cell that stood inside quotes, so that its # starts no comment."""


def is_marked(cell: str) -> bool:
    """Whether a first cell starts as a comment does. A spreadsheet's errors, such as #N/A, are no comments."""
    text = cell.strip()
    return text.startswith("#") and not isinstance(cell, Quoted) and not is_gap_mark(text)


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def usual_width(rows: Iterable[Sequence[str]]) -> int:
    """The commonest number of cells, and of two as common the later, since titles come first."""
    widths = Counter(reversed([len(cells) for cells in rows]))
    return widths.most_common(1)[0][0] if widths else 0


def is_sentence(text: str) -> bool:
    return holds_sentences([text], 1)


def _inner_rows(rows: list[list[str]]) -> list[list[str]]:
    """The later half, which is clear of titles and headers, without last rows that are as sparse as notes."""
    counts = [filled(cells) for cells in rows]
    usual = Counter(counts).most_common(1)[0][0] if rows else 0
    end = len(rows)
    while end > 4 and counts[end - 1] < usual:
        end -= 1
    return rows[end // 2 : end]


class Body:
    """The columns of a sample of rows. Each set holds positions of columns."""

    def __init__(self, rows: Sequence[list[str]], width: int, missing: Sequence[str]) -> None:
        self.width, self._missing = width, {"", *missing}
        self._rows = [cells for cells in rows if len(cells) == width]
        self.values = [Counter(column) for column in zip(*self._rows, strict=True)]
        self.used, self.numeric, self.sentences = set[int](), set[int](), set[int]()
        self._units: dict[int, set[str]] = {}  # so that the name “3 months” is no number above bare numbers
        inner = _inner_rows(self._rows)[-max(20, 50_000 // width) :]  # fewer rows of a very wide table, for speed
        for j, column in enumerate(zip(*inner, strict=True)):
            if 2 * filled(column) >= len(column):
                self.used.add(j)
            if not (present := Counter(cell for cell in column if not self.is_gap(cell))):
                continue
            units = [unit for cell, n in present.items() if (unit := unit_of(cell)) is not None for _ in range(n)]
            if len(units) >= NUMERIC_SHARE * present.total():
                self.numeric.add(j)
                self._units[j] = {"", *units}
            elif holds_sentences(list(present), present.total()):
                self.sentences.add(j)

    def is_gap(self, cell: str) -> bool:
        return cell in self._missing or is_gap_mark(cell)

    def present(self, cells: list[str]) -> set[int]:
        return {j for j, cell in enumerate(cells[: self.width]) if not self.is_gap(cell)}

    def numbers(self, cells: list[str]) -> set[int]:
        """Where a row has a number in a numeric column."""
        return {j for j in self.present(cells) & self.numeric if unit_of(cells[j]) in self._units[j]}

    def strays(self, cells: list[str]) -> set[int]:
        """Where a row has a word in a numeric column."""
        return (self.present(cells) & self.numeric) - self.numbers(cells)

    def recurring(self, cells: list[str]) -> set[int]:
        """Where a row has a word that another row has in the same text column."""
        # A header that comes again, as in files that were joined, is no sign of data.
        own = self._rows.count(cells) if self.strays(cells) else int(len(cells) == self.width)
        words = self.present(cells) - self.numeric
        return {j for j in words if self.values[j][cells[j]] > own and cells[j].casefold() not in CLASS_WORDS}
