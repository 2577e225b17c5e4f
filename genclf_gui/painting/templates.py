"""Reuses the layout of an element when only its digits have changed, and paints it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QPainter, QTextLayout

from core.caching import cached_property
from core.content.elements import (
    Cell,
    Element,
    Equation,
    Grid,
    Heading,
    Matrix,
    Name,
    Rounded,
    Symbol,
    Term,
)
from core.content.numbers import elided, entries, figure
from core.content.sums import round_terms

from .boxes import (
    Box,
    colour_of,
    paint_graphic,
)
from .typesetter import LONGEST_TABLE, WORDS, Typesetter

MOST_TEMPLATES = 512
_ZEROS = str.maketrans("123456789", "000000000")
_FIXED = (str, Symbol, Name, int)  # the terms that a template keeps as they are
_NUMBERS = (float, Rounded)


class _Run(NamedTuple):
    """The words of one font and colour, which are painted together, since each change of those takes time."""

    font: QFont
    colour: QColor
    fixed: list[QTextLayout]
    numbers: list[tuple[int, int, int]]  # the left end, the baseline and the slot of each


@dataclass(frozen=True, eq=False)
class Template:
    """A layout in which some words are slots for numbers."""

    typesetter: Typesetter
    box: Box
    slots: Sequence[int] = ()  # positions among the box's words

    def filled(self, numbers: Sequence[str]) -> Box:
        words = list(self.box.words)
        for at, text in zip(self.slots, numbers, strict=True):
            words[at] = words[at]._replace(text=text, glyphs=text)
        return self.box._replace(words=words)

    def text(self, numbers: Sequence[str]) -> str:
        return self._wording.format(*numbers).rstrip()

    def paint(self, painter: QPainter, numbers: Sequence[str], top: int) -> None:
        corner = QPointF(0, top)
        for run in self._runs:
            painter.setPen(run.colour)
            for word in run.fixed:
                word.draw(painter, corner)
            if run.numbers:
                painter.setFont(run.font)
            for x, y, slot in run.numbers:
                painter.drawText(x, top + y, numbers[slot])
        ratio = painter.device().devicePixelRatioF()
        for graphic in self.box.graphics:
            paint_graphic(painter, graphic, top, ratio)

    @cached_property
    def _runs(self) -> list[_Run]:
        slot_of = {at: slot for slot, at in enumerate(self.slots)}
        runs: dict[tuple[int, str], _Run] = {}
        for at, word in enumerate(self.box.words):
            font, baseline = self.typesetter.face(word.font)
            run = runs.setdefault((word.font, word.colour), _Run(font, colour_of(word.colour), [], []))
            x = round(word.x)
            y = round(word.y + baseline)
            if at in slot_of:
                run.numbers.append((x, y, slot_of[at]))
            elif word.glyphs:
                run.fixed.append(_laid_out(word.glyphs, font, x, y))
        return list(runs.values())

    @cached_property
    def _wording(self) -> str:
        slots = set(self.slots)
        parts = []
        for at, word in enumerate(self.box.words):
            escaped = word.text.replace("{", "{{").replace("}", "}}")
            parts += ["{}" if at in slots else escaped, word.after]
        return "".join(parts)


def _laid_out(text: str, font: QFont, x: int, baseline: int) -> QTextLayout:
    """Choosing a text's glyphs takes longer than painting them, so for a word that stays it is done once."""
    layout = QTextLayout(text, font)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    line.setPosition(QPointF(x, baseline - line.ascent()))
    return layout


class Templates:
    """Elements that differ only in their digits are laid out alike, where all digits are equally wide."""

    def __init__(self, typesetter: Typesetter) -> None:
        self.typesetter = typesetter
        self._known: dict[object, Template] = {}

    def of(self, element: Element, depth: int) -> tuple[Template, list[str]]:
        """The element's template, and the numbers for its slots."""
        numbers: list[str] = []
        pattern = self._pattern(element, numbers)
        key = (pattern, depth)
        if template := self._known.get(key):
            return template, numbers
        box = self.typesetter.element(element, depth)
        wanted = set(numbers)
        slots = [at for at, word in enumerate(box.words) if word.text in wanted]
        if pattern is None or [box.words[at].text for at in slots] != numbers:  # another word reads like a number
            return Template(self.typesetter, box), []
        if len(self._known) >= MOST_TEMPLATES:
            self._known.clear()
        self._known[key] = Template(self.typesetter, box, slots)
        return self._known[key], numbers

    def _pattern(self, element: Element, numbers: list[str]) -> object:
        """What is equal for elements that are laid out alike, or None. It adds what may differ to `numbers`."""
        if isinstance(element, Equation):
            return self._of_terms(round_terms(element.terms, self.typesetter.digits), numbers)
        if isinstance(element, Heading) and self.typesetter.has_even_digits:
            numbers += [word for word in WORDS.findall(element.remark) if "0" in word.translate(_ZEROS)]
            return Heading, element.text, element.owner, element.remark.translate(_ZEROS)
        if isinstance(element, Grid) and len(element.header) <= LONGEST_TABLE:
            rows = [element.header, *(row or () for row in elided(element.rows, LONGEST_TABLE))]
            patterns = [self._of_terms(row, numbers) if len(row) <= LONGEST_TABLE else None for row in rows]
            return None if None in patterns else (Grid, *patterns)
        return None

    def _of_terms(self, terms: Iterable[Term | Cell], numbers: list[str]) -> object:
        digits = self.typesetter.digits
        pattern: list[object] = []
        for term in terms:
            if isinstance(term, _FIXED):
                pattern.append(term)
            elif isinstance(term, _NUMBERS):
                pattern.append((_mask_digits(str(figure(term, digits)), numbers),))
            elif isinstance(term, Matrix):
                rows = entries(term, digits, self.typesetter.most_entries)
                pattern.append((len(rows), *[_mask_digits(str(entry), numbers) for row in rows for entry in row]))
            elif isinstance(term, Equation) and (inner := self._of_terms(term.terms, numbers)):
                pattern.append((Equation, inner))
            else:
                return None
        return tuple(pattern)


def _mask_digits(number: str, numbers: list[str]) -> str:
    """A decimal becomes zeros, and is added to `numbers`. A whole number stays a part of the pattern."""
    if "." not in number:
        return number
    numbers.append(number)
    return number.translate(_ZEROS)
