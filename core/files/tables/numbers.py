"""A table's columns as numbers: with a decimal point or comma, with thousands set apart, and with a unit."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats
from ...data.notation import Notation
from ...data.numbers import (
    GROUP_MARKS,
    INFINITY,
    NO_NUMBER,
    NUMBER,
    NUMERIC_SHARE,
    SPACES,
    TO_ASCII,
    is_common_unit,
    is_number_cell,
    number_pattern,
    unit_of,
)
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import on_two_threads
from .matrix import NumberColumn
from .table import Table, gap_texts, numeric_gaps, present_cells

SAMPLE = 2000  # cells of a column, from which its unit and its decimal mark are found
STRIP = 2**16  # cells that are converted at a time
_PATTERNS = {decimal: f"^{number_pattern(decimal)}$" for decimal in ".,"}
_NO_TEXT = pa.scalar(None, pa.string())


@dataclass(frozen=True)
class Units:
    """The currency sign, % or unit that a column's numbers carry."""

    dropped: str = ""  # the one that most of the numbers carry
    stray: str = ""  # a common one that only some carry; those cells are mistakes in a column of numbers
    mixed: bool = False  # whether it has several common ones, and is otherwise numbers
    plainly_text: bool = False
    negative: str = ""  # a cell such as (2.5), on a column that is otherwise numbers


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats  # NaN where a cell is missing or is no number
    first_stray: tuple[int, str] | None  # the row in the file and the text of a cell that is no finite number
    numeric: bool
    units: Units = field(default_factory=Units)
    decimal: str | None = None  # None if no number shows it
    guessed: bool = False  # whether the decimal mark is only the usual one for the file's separator
    from_workbook: bool = False  # whether some are true numbers
    stray_file: str = ""  # the file of `first_stray`, among several

    @property
    def unit(self) -> str | None:
        """None for a workbook's true numbers, whose formats may show a unit that cannot be seen here."""
        if self.from_workbook and not self.units.dropped:
            return None
        return self.units.dropped


class _Votes(NamedTuple):
    """What a sample of a column says about its decimal mark."""

    points: int = 0  # the cells that need a decimal point
    commas: int = 0
    doubtful: str | None = None  # a cell that could have either, such as 1,234

    @property
    def mark(self) -> str | None:
        if self.commas > self.points:
            return ","
        return "." if self.points else None


class NumberReader:
    """Reads a table's columns as numbers. 1,234 is read as the rest of its column, or file, writes them,
    and failing that as the training table did.

    A workbook's true numbers are taken as they are, and have no say in how its text is read.
    """

    def __init__(self, table: Table, training: Mapping[int, Notation] | None = None) -> None:
        """`training` has, by position, how a model's training table wrote the same columns."""
        self.table = table
        self.notices: list[Notice] = []
        self._training = training or {}
        self._step = max(1, len(table) // SAMPLE)
        self._gaps = numeric_gaps(table.reading.missing)
        self._votes: dict[int, _Votes] = {}

    def read(self, j: int, required: bool = False) -> Numbers:
        """Column j. Unless it is `required` to hold numbers, one that is plainly text is not parsed."""
        numbers = self._parse(j, required)
        if self._gaps:
            return replace(numbers, values=np.where(np.isin(numbers.values, self._gaps), np.nan, numbers.values))
        return numbers

    def _parse(self, j: int, required: bool) -> Numbers:
        table = self.table
        column = table.columns[j]
        if isinstance(column, NumberColumn):
            return self._true_numbers(column)
        true = table.true_numbers.get(table.names[j])
        if true is not None and np.isfinite(true).all():
            return Numbers(true, None, numeric=len(true) > 0, from_workbook=True)
        sample, units = self._sample(j)
        if units.plainly_text and not required:
            return Numbers(np.empty(0), None, numeric=False)
        if not units.dropped and j in self._training and self._training[j].unit not in (None, "%"):
            units = replace(units, dropped=self._training[j].unit or "")  # a few cells may have it
        shown, guessed = self._decimal(j, sample, units)
        decimal = shown or "."
        plain = decimal == "." and not units.dropped and true is None
        clean = _cast(column) if plain else None
        if clean is not None:
            return Numbers(clean, None, numeric=len(clean) > 0, decimal=shown, guessed=guessed)

        cells = present_cells(self._texts(j), gaps_among_numbers(table, j))
        present = len(cells) - cells.null_count
        clean = _cast(cells) if plain else None
        if clean is not None:
            return Numbers(clean, None, numeric=present > 0, decimal=shown, guessed=guessed)
        cells = _to_half_width(cells)
        values = _values(cells, decimal, units.dropped)
        strays = np.flatnonzero(cells.is_valid().to_numpy() & ~np.isfinite(values))
        if true is not None:
            present += int(np.isfinite(true).sum())
            values = np.where(np.isfinite(true), true, values)
        words = without_unit(cells.take(strays), units.dropped or units.stray)
        # A stray that is a number in another notation still shows that the column is one of numbers.
        near = pc.sum(pc.match_substring_regex(words, f"^(?:{NUMBER}|{INFINITY})$")).as_py() or 0
        first_stray = None
        stray_file = ""
        if len(strays):
            at = int(strays[0])
            first_stray = int(table.lines[at]), column[at].as_py().strip()
            stray_file = table.file_of(int(at))
        numeric = units.mixed or (present > 0 and present - len(strays) + near >= NUMERIC_SHARE * present)
        finite = np.where(np.isinf(values), np.nan, values)
        return Numbers(
            finite, first_stray, numeric, units, shown, guessed, from_workbook=true is not None, stray_file=stray_file
        )

    def _true_numbers(self, column: NumberColumn) -> Numbers:
        values = column.values.astype(float)
        infinite = np.flatnonzero(np.isinf(values))
        first_stray = None
        stray_file = ""
        if len(infinite):
            stray_file = self.table.file_of(int(infinite[0]))
            first_stray = int(self.table.lines[infinite[0]]), str(values[infinite[0]])
            values[infinite] = np.nan
        return Numbers(values, first_stray, numeric=True, from_workbook=True, stray_file=stray_file)

    def _texts(self, j: int) -> pa.ChunkedArray:
        """Column j, with its true numbers blanked."""
        true = self.table.true_numbers.get(self.table.names[j])
        return self.table.texts(j) if true is None else pc.if_else(np.isfinite(true), "", self.table.texts(j))

    def _sample(self, j: int) -> tuple[pa.ChunkedArray, Units]:
        """Present text cells from all through column j, and the units that they carry."""
        column = self._texts(j)
        gaps = gaps_among_numbers(self.table, j)
        spread = column
        if self._step > 1:  # runs of 100 cells, without touching the rest
            runs = [column[start : start + 100] for start in range(0, len(column), 100 * self._step)]
            spread = pa.chunked_array([chunk for run in runs for chunk in run.chunks])
        cells = present_cells(spread, gaps).drop_null()
        if self._step > 1 and not len(cells):
            cells = present_cells(column, gaps).drop_null()[:SAMPLE]
        if _cast(cells) is not None:
            return cells, Units()
        true = self.table.true_numbers.get(self.table.names[j])
        true_count = 0 if true is None else int(np.isfinite(true).sum())
        true_share = 0.0
        if true_count:
            text_count = len(present_cells(column, gaps).drop_null())
            true_share = true_count / (true_count + text_count)
        step = max(1, len(cells) // 200)
        return cells, find_units(cells[::step].to_pylist(), true_share)

    def _vote(self, j: int, cells: pa.ChunkedArray, units: Units) -> _Votes:
        cells = without_unit(_to_half_width(cells), units.dropped)
        if self._step > 1 and pc.all(pc.match_substring_regex(cells, r"^[-+]?\d+$"), min_count=0).as_py():
            column = self._texts(j)  # whole numbers so far: the rare ones with a mark must be found
            column = column.filter(pc.invert(pc.ascii_is_decimal(column)))
            column = column.filter(pc.match_substring_regex(column, r"\d[.,]\d"))
            cells = pc.utf8_trim_whitespace(column[:SAMPLE])
            cells = without_unit(_to_half_width(cells), units.dropped)
        point = pc.match_substring_regex(cells, _PATTERNS["."]).to_numpy()
        comma = pc.match_substring_regex(cells, _PATTERNS[","]).to_numpy()
        if not len(cells) or (point | comma).sum() < NUMERIC_SHARE * len(cells):
            return _Votes()
        marked = pc.match_substring_regex(cells, "[.,]").to_numpy()
        doubtful = np.flatnonzero(point & comma & marked)
        example = cells[int(doubtful[0])].as_py() if len(doubtful) else None
        return _Votes(int((point & ~comma).sum()), int((comma & ~point).sum()), example)

    def _decimal(self, j: int, sample: pa.ChunkedArray, units: Units) -> tuple[str | None, bool]:
        """Column j's decimal mark, or None if no number has one; and whether it is a guess."""
        if self.table.names[j] in self.table.declared:
            return ".", False
        if self.table.reading.decimal:
            return self.table.reading.decimal, False
        if j not in self._votes:
            self._votes[j] = self._vote(j, sample, units)
        votes = self._votes[j]
        if votes.mark or votes.doubtful is None:
            return votes.mark, False
        return self._decimal_from_elsewhere(j, votes.doubtful)

    def _decimal_from_elsewhere(self, j: int, example: str) -> tuple[str, bool]:
        """For a column whose own cells, such as `example`, could be read either way."""
        name = self.table.names[j]
        separator = self.table.reading.separator
        in_file = self._marks_in_file()
        in_training = self._marks_in_training(j)
        if len(in_file) == 1 and not (separator == "," and in_file == {","} and "." in example):
            decimal = in_file.pop()
            sure = decimal in example
            guessed = False
        elif len(in_training) == 1:
            decimal = in_training.pop()
            sure = decimal in example
            guessed = False
            if not sure and j in self._training and self._training[j].digits < 3:  # it had nothing near a thousand
                raise _ambiguity_refusal(example, name)
        else:
            usual = _usual_mark(separator, example)
            if in_file or usual is None:
                raise _ambiguity_refusal(example, name)
            decimal = usual
            sure = "." in example
            guessed = True
        if not sure:
            wording = N_(
                "{text} in {column} is read as {value}. If that is wrong, choose the decimal mark (--decimal)."
            )
            value = example.replace(",", ".") if decimal in example else re.sub("[.,]", "", example)
            self.notices.append(Notice("decimal-mark", wording, text=example, column=name, value=value))
        return decimal, guessed

    def _marks_in_file(self) -> set[str]:
        for j, column in enumerate(self.table.columns):
            if j not in self._votes and not isinstance(column, NumberColumn):
                self._votes[j] = self._vote(j, *self._sample(j))
        return {votes.mark for votes in self._votes.values() if votes.mark}

    def _marks_in_training(self, j: int) -> set[str]:
        """That of the same column if it showed one, or else those of the others."""
        own = self._training[j].decimal if j in self._training else None
        if own:
            return {own}
        return {other.decimal for other in self._training.values() if other.decimal}


def gaps_among_numbers(table: Table, j: int) -> tuple[str, ...]:
    """What means a gap in column j, if it holds numbers. Among words, a dash or “no data” is a value."""
    return (*gap_texts(table, j), *NO_NUMBER.difference(table.reading.not_missing))


def _usual_mark(separator: str | None, example: str) -> str | None:
    """A comma between the cells goes with a decimal point, and a semicolon with a decimal comma."""
    if separator == ",":
        return "."
    if separator == ";":
        return None if "." in example else ","
    return "." if "." in example else None


def _ambiguity_refusal(text: str, column: str) -> Refusal:
    wording = N_(
        "{text} in {column} could have a decimal mark or a thousands separator. "
        "Choose the decimal mark (--decimal point or --decimal comma)."
    )
    return Refusal("ambiguous-number", wording, text=text, column=column)


def _to_half_width(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        for wide, narrow in TO_ASCII.items():
            cells = pc.replace_substring(cells, chr(wide), chr(narrow))
    return cells


def _values(cells: pa.ChunkedArray, decimal: str, unit: str) -> Floats:
    """NaN where a cell is no number with that decimal mark, bare or with that unit."""
    digits = without_unit(cells, unit)
    valid = pc.match_substring_regex(digits, _PATTERNS[decimal])
    if unit == "%":  # among percentages a bare 12 could be 12 or 0.12, so only a zero may be bare
        valid = pc.and_(valid, pc.match_substring_regex(cells, "^[^eE]*%$|^[0.,]+$"))
    digits = pc.if_else(valid, digits, _NO_TEXT)
    thousands = "," if decimal == "." else "."
    digits = pc.replace_substring_regex(digits, f"[{GROUP_MARKS}{thousands}]", "")
    digits = pc.replace_substring(digits, ",", ".")
    if unit == "%":  # dividing by 100 would round twice, and make 1.1% 0.011000000000000001
        digits = pc.binary_join_element_wise(digits, "e-2", "")
    return pc.cast(digits, pa.float64()).to_numpy()


def _cast(cells: pa.ChunkedArray) -> Floats | None:
    """The quick way, for cells that are all plain finite numbers or null."""
    numbers = np.empty(len(cells))

    def cast(starts: Sequence[int]) -> bool:
        for at in starts:
            floats = pc.cast(cells[at : at + STRIP], pa.float64())
            if not pc.all(pc.is_finite(floats), min_count=0).as_py():
                return False
            numbers[at : at + STRIP] = floats.to_numpy()
        return True

    try:
        return numbers if all(on_two_threads(cast, range(0, len(cells), STRIP))) else None
    except pa.ArrowInvalid:
        return None


# Units


def find_units(sample: Sequence[str], true_share: float) -> Units:
    """From some of a column's text cells, and the share of its cells that are a workbook's true numbers."""
    counts = Counter(unit for unit in map(unit_of, sample) if unit is not None)
    numbers = counts.total()
    bare = counts.pop("", 0)
    negative = _accounting_negative(sample)
    if not counts:
        return Units(plainly_text=len(sample) >= 50 and not numbers and not true_share, negative=negative)
    unit, count = counts.most_common(1)[0]
    common = tuple(filter(is_common_unit, counts))
    mixed = len(common) > 1 and numbers >= NUMERIC_SHARE * len(sample)
    lead = (count - bare) / len(sample)  # of the commonest unit over bare numbers, among the text cells
    if lead * (1 - true_share) >= true_share:
        return Units(dropped=unit, mixed=mixed, negative=negative)
    return Units(stray=unit if unit in common else "", mixed=mixed, negative=negative)


def _accounting_negative(texts: Sequence[str]) -> str:
    """A cell such as (2.5) or 2.5-, if those are what keeps a column from being numbers; or else ""."""
    bare = [re.sub(r"^\((.*)\)$|^(.*)-$", r"\1\2", text) for text in texts]
    negatives = [text for text, number in zip(texts, bare, strict=True) if text != number and is_number_cell(number)]
    if negatives and sum(map(is_number_cell, bare)) >= NUMERIC_SHARE * len(texts):
        return negatives[0]
    return ""


def without_unit(cells: pa.ChunkedArray, unit: str) -> pa.ChunkedArray:
    if not unit:
        return cells
    mark = re.escape(unit)
    return pc.replace_substring_regex(cells, f"^([-+]?){mark}[{SPACES}]*|[{SPACES}]*{mark}$", r"\1", max_replacements=1)


def unit_notices(dropped: Iterable[tuple[str, str]]) -> Iterator[Notice]:
    """From each column's name and the unit that was dropped from it, if any."""
    columns = defaultdict(list)
    for name, unit in dropped:
        if unit:
            columns[unit].append(name)
    for unit, names in columns.items():
        if unit == "%":
            wording = N_("Percentages in {columns} are read as fractions: 12% is 0.12.")
            yield Notice("percentages", wording, columns=names)
        else:
            wording = N_("“{unit}” is dropped from the cells of {columns}, which are read as numbers.")
            yield Notice("unit-dropped", wording, unit=unit, columns=names)


def why_text(column: str, units: Units) -> Notice | None:
    """For a column that is read as text, though it is nearly numbers."""
    if units.negative:
        wording = N_("{column} is read as text, since it has cells like {text}. For a negative number, put - in front.")
        return Notice("accounting-negatives", wording, column=column, text=units.negative)
    return None
