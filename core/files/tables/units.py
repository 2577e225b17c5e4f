"""The currency sign, % or unit that a column's numbers carry."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from ...data.numbers import NUMERIC_SHARE, SPACES, is_common_unit, is_number_cell, unit_of
from ...language import N_
from ...notices import Notice


@dataclass(frozen=True)
class Units:
    dropped: str = ""  # the one that most of the numbers carry
    stray: str = ""  # a common one that only some carry; those cells are mistakes in a column of numbers
    mixed: tuple[str, ...] = ()  # several common ones, on a column that is otherwise numbers
    plainly_text: bool = False
    negative: str = ""  # a cell such as (2.5), on a column that is otherwise numbers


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
    mixed = common if len(common) > 1 and numbers >= NUMERIC_SHARE * len(sample) else ()
    if (count - bare) / len(sample) * (1 - true_share) >= true_share:
        return Units(dropped=unit, mixed=mixed, negative=negative)
    return Units(stray=unit if unit in common else "", mixed=mixed, negative=negative)


def _accounting_negative(texts: Sequence[str]) -> str:
    """A cell such as (2.5) or 2.5-, if those are what keeps a column from being numbers; or else ""."""
    bare = [re.sub(r"^\((.*)\)$|^(.*)-$", r"\1\2", text) for text in texts]
    negatives = [text for text, number in zip(texts, bare, strict=True) if text != number and is_number_cell(number)]
    return negatives[0] if negatives and sum(map(is_number_cell, bare)) >= NUMERIC_SHARE * len(texts) else ""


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
            yield Notice(
                "percentages", N_("Percentages in {columns} are read as fractions: 12% is 0.12."), columns=names
            )
        else:
            wording = N_("“{unit}” is dropped from the cells of {columns}, which are read as numbers.")
            yield Notice("unit-dropped", wording, unit=unit, columns=names)


def why_text(column: str, units: Units) -> Notice | None:
    """For a column that is read as text, though it is nearly numbers."""
    if units.mixed:
        wording = N_("{column} is read as text, since it mixes the units {units}. Write it in one unit for numbers.")
        return Notice("mixed-units", wording, column=column, units=units.mixed)
    if units.negative:
        wording = N_("{column} is read as text, since it has cells like {text}. For a negative number, put - in front.")
        return Notice("accounting-negatives", wording, column=column, text=units.negative)
    return None
