"""A dataset's columns and classes, and how a Python caller's become those."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

import numpy as np

from .. import limits
from ..arrays import Floats, Integers
from ..caching import cached_property
from ..language import N_
from ..notices import Refusal
from .blocks import UNLABELLED
from .frames import CodedCells, as_array, cells_in, column_of, frame_names, is_category, numbers_in, plain_numbers
from .identifiers import is_identifier, names_people
from .notation import Notation
from .numbers import NUMERIC_SHARE, as_number, is_gap_mark
from .values import distinct, name_of, number_of
from .words import WordCounts, count_words, holds_sentences


@dataclass(frozen=True)
class Column:
    name: str
    levels: tuple[str, ...] | None = None  # a text column's values; its cells hold positions in this
    identifier: bool = False  # names the rows, so it is no feature unless it is asked for
    stray: tuple[int, str] | None = None  # the row and text of the first cell that should be a number
    sentences: bool = False  # whether its values are messages rather than categories
    notation: Notation | None = None  # how a table wrote its numbers; None if that is not known
    early_words: bool = False  # whether its texts are split into words as release 2 did, which saved it
    stray_file: str = ""  # the file of the stray cell, if the table was read from several
    # Texts that are nobody's, such as a lesson's. This is never saved, so no file can claim it.
    public_texts: frozenset[str] = field(default=frozenset(), compare=False)

    @property
    def numeric(self) -> bool:
        return self.levels is None

    @property
    def is_private(self) -> bool:
        """Whether any of its texts may be somebody's own."""
        return not self.public_texts.issuperset(self.levels or ())

    @cached_property
    def word_counts(self) -> WordCounts:
        """Of each level. Every fit to these texts shares it."""
        return count_words(self.levels or (), self.early_words)

    def with_texts(self, texts: Sequence[str], cells: Floats) -> tuple[Column, Floats]:
        """The column with any new texts after its own levels; and the cells, from positions among `texts` to those."""
        levels = tuple(dict.fromkeys((*(self.levels or ()), *texts)))
        places = {text: at for at, text in enumerate(levels)}
        lookup = np.array([*(places[text] for text in texts), np.nan])
        return replace(self, levels=levels), lookup[np.nan_to_num(cells, nan=-1).astype(int)]


def default_names(width: int) -> list[str]:
    return [f"x{j + 1}" for j in range(width)]


def typed_columns(table: Any, given_names: Sequence[str] | None) -> tuple[tuple[Column, ...], Floats]:
    """The columns of an array or a frame, and its cells (N, D) as numbers and level positions."""
    rows, width = table.shape
    limits.check_shape(rows, width)
    names = frame_names(table)
    if given_names is not None:
        names = [str(name) for name in given_names]
    elif names is None:
        names = default_names(width)
    if len(set(names)) != width or len(names) != width:
        raise Refusal("wrong-names", N_("Give {count} different feature names."), count=width)

    numbers = plain_numbers(table)
    if numbers is not None:
        return tuple(_numeric_column(name, numbers[:, j]) for j, name in enumerate(names)), numbers
    columns = []
    values = np.empty((rows, width))
    for j, name in enumerate(names):
        column, values[:, j] = _typed_column(column_of(table, j), name)
        columns.append(column)
    return tuple(columns), values


def _typed_column(given: Any, name: str) -> tuple[Column, Floats]:
    numbers = numbers_in(given)
    if numbers is not None:
        return _numeric_column(name, numbers), numbers
    cells = cells_in(given, name)
    if not is_category(given):
        sentences = _as_sentences(cells, name)
        if sentences:
            return sentences
        numbers, word_rows = as_numbers(cells)
        if not len(word_rows):
            return _numeric_column(name, numbers), numbers
        count = np.count_nonzero(~np.isnan(numbers))
        if count >= NUMERIC_SHARE * (count + len(word_rows)):
            row = int(word_rows[0])
            return Column(name, stray=(row + 1, str(cells.values[cells.codes[row]]))), numbers

    words = [name_of(value) for value in cells.values]
    levels = tuple(sorted({word for word in words if word is not None}, key=natural_key))
    position = {level: at for at, level in enumerate(levels)}
    lookup = np.array([np.nan if word is None else position[word] for word in words], float)
    positions = lookup[cells.codes]
    identifier = not is_category(given) and is_identifier(name, levels, positions)
    return Column(name, levels or None, identifier), positions


def _as_sentences(cells: CodedCells, name: str) -> tuple[Column, Floats] | None:
    texts = [value if type(value) is str and value.strip() else name_of(value) for value in cells.values]
    present = np.array([text is not None for text in texts], bool)
    if not holds_sentences(list(filter(None, texts)), int(present[cells.codes].sum())):
        return None
    levels = tuple(sorted(set(filter(None, texts))))
    position: dict[str | None, int] = dict(zip(levels, range(len(levels)), strict=True))
    positions = np.array([position.get(text, np.nan) for text in texts])[cells.codes]
    if names_people(name, levels, positions):
        return None
    return Column(name, levels, sentences=True), positions


def _numeric_column(name: str, values: Floats) -> Column:
    return Column(name, identifier=is_identifier(name, None, values))


def as_numbers(cells: CodedCells) -> tuple[Floats, Integers]:
    """The cells as floats, and the rows that hold a word instead, which are NaN."""
    numbers = [np.nan if type(value) is str and is_gap_mark(value) else number_of(value) for value in cells.values]
    is_word = np.array([number is None for number in numbers], bool)
    return np.array(numbers, float)[cells.codes], np.flatnonzero(is_word[cells.codes])


def as_labels(y: Any, rows: int) -> tuple[Integers, list[str], tuple[object, ...]]:
    """Each row's class position, then the classes in natural order: as names, and as they were given."""
    given = as_array(y)
    if given.shape not in ((rows,), (rows, 1)):
        wording = N_("y must give one class for each of the {rows} rows, not have shape {shape}.")
        raise Refusal("wrong-shape", wording, rows=rows, shape=str(given.shape))
    try:
        values, codes = distinct(given.reshape(rows))
    except TypeError as error:  # a list or a dictionary in a cell
        raise Refusal("wrong-shape", N_("Each class in y must be one number or one text.")) from error
    names = [name_of(value) for value in values]
    originals = {name: value for name, value in zip(names, values, strict=True) if name is not None}
    limits.check_classes(len(originals))
    ordered = sorted(originals, key=natural_key)
    lookup = np.array([UNLABELLED if name is None else ordered.index(name) for name in names], np.int16)
    return lookup[codes], ordered, tuple(originals[name] for name in ordered)


# A class's name, colour and marker, and the sort order of names.

Marker = Literal["circle", "triangle", "square", "diamond", "down", "plus", "star"]
MARKERS: tuple[Marker, ...] = get_args(Marker)

# Okabe and Ito's colour-blind safe set, then three of Paul Tol's. Each of the rest is as far as it can be from those
# before it; so many cannot all be told apart by a colour-blind eye, and the seven markers then do that.
COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#b5a900",
    "#6f52b8",
    "#882255",
    "#777777",
    *("#60d048", "#f83058", "#405000", "#f8a888", "#783818", "#f870f0", "#b0b878", "#e00088"),
    *("#007810", "#b8a8f8", "#980090", "#005848", "#80c8c0", "#a07828", "#584070", "#a00008"),
)
GLYPHS = {"circle": "●", "triangle": "▲", "square": "■", "diamond": "◆", "down": "▼", "plus": "✚", "star": "★"}


@dataclass(frozen=True)
class ClassLabel:
    name: str
    colour: str  # as #rrggbb
    marker: Marker


def styled(names: Iterable[str]) -> tuple[ClassLabel, ...]:
    return tuple(
        ClassLabel(name, COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)])
        for index, name in enumerate(names)
    )


def next_class(classes: Sequence[ClassLabel]) -> ClassLabel:
    """A new class with a free number, and the colour and marker that are least in use."""
    names = {label.name for label in classes}
    number = len(classes) + 1
    while str(number) in names:
        number += 1
    colours_in_use = [label.colour for label in classes]
    markers_in_use = [label.marker for label in classes]
    colour = min(COLOURS, key=colours_in_use.count)
    marker = min(MARKERS, key=markers_in_use.count)
    return ClassLabel(str(number), colour, marker)


def natural_key(name: str) -> tuple[float, list[str | float], str]:
    """Sorts numbers by value and ahead of words, and `day 2` before `day 10`."""
    number = as_number(name)
    if number is not None:
        return number, [], name
    parts = re.split(r"([0-9]+)", name.casefold())  # the digits are at the odd positions
    return float("inf"), [float(part) if index % 2 else part for index, part in enumerate(parts)], name
