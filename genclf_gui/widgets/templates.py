"""Reusing an element's layout when only its digits have changed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QColor, QFont, QPainter

from core.caching import cached_property
from core.content.elements import Cell, Element, Equation, Grid, Heading, Matrix, Name, Rounded, Symbol, Term
from core.content.numbers import elided, entries, figure
from core.content.sums import rounded

from .boxes import Box
from .typesetter import LONGEST_TABLE, WORDS, Typesetter

MOST_TEMPLATES = 512
_ZEROS = str.maketrans("123456789", "000000000")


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

    def paint_fixed_part(self, painter: QPainter, top: int) -> None:
        slots = set(self.slots)
        words = [word for at, word in enumerate(self.box.words) if at not in slots]
        self.typesetter.paint(painter, self.box._replace(words=words), top)

    def paint_numbers(self, painter: QPainter, numbers: Sequence[str], top: int) -> None:
        for (style, x, y), text in zip(self._places, numbers, strict=True):
            if style:
                painter.setFont(style[0])
                painter.setPen(style[1])
            painter.drawText(x, top + y, text)

    @cached_property
    def _wording(self) -> str:
        slots = set(self.slots)
        return "".join(
            ("{}" if at in slots else word.text.replace("{", "{{").replace("}", "}}")) + word.after
            for at, word in enumerate(self.box.words)
        )

    @cached_property
    def _places(self) -> list[tuple[tuple[QFont, QColor] | None, int, int]]:
        """For each slot: its font and colour, unless they are the last one's, and the start of its baseline."""
        places, last = [], None
        for word in (self.box.words[at] for at in self.slots):
            font, baseline = self.typesetter.face(word.font)
            style = None if (word.font, word.colour) == last else (font, QColor(word.colour))
            places.append((style, round(word.x), round(word.y + baseline)))
            last = word.font, word.colour
        return places


class Templates:
    """Elements that differ only in their digits are laid out alike, where all digits are equally wide."""

    def __init__(self, typesetter: Typesetter) -> None:
        self.typesetter = typesetter
        self._known: dict[object, Template] = {}

    def of(self, element: Element, depth: int) -> tuple[Template, list[str]]:
        """The element's template, and the numbers for its slots."""
        numbers: list[str] = []
        key = self._pattern(element, numbers), depth
        if template := self._known.get(key):
            return template, numbers
        box, wanted = self.typesetter.element(element, depth), set(numbers)
        slots = [at for at, word in enumerate(box.words) if word.text in wanted]
        if key[0] is None or [box.words[at].text for at in slots] != numbers:  # another word reads like a number
            return Template(self.typesetter, box), []
        if len(self._known) >= MOST_TEMPLATES:
            self._known.clear()
        template = self._known[key] = Template(self.typesetter, box, slots)
        return template, numbers

    def _pattern(self, element: Element, numbers: list[str]) -> object:
        """What is equal for elements that are laid out alike, or None. It adds what may differ to `numbers`."""
        if isinstance(element, Equation):
            return self._of_terms(rounded(element.terms, self.typesetter.digits), numbers)
        if isinstance(element, Heading) and self.typesetter.has_even_digits:
            numbers += [word for word in WORDS.findall(element.remark) if "0" in word.translate(_ZEROS)]
            return Heading, element.text, element.owner, element.remark.translate(_ZEROS)
        if isinstance(element, Grid) and len(element.header) <= LONGEST_TABLE:
            rows = [element.header, *(row or () for row in elided(element.rows, LONGEST_TABLE))]
            patterns = [self._of_terms(row, numbers) if len(row) <= LONGEST_TABLE else None for row in rows]
            return None if None in patterns else (Grid, *patterns)
        return None

    def _of_terms(self, terms: Iterable[Term | Cell], numbers: list[str]) -> object:
        digits, pattern = self.typesetter.digits, list[object]()
        for term in terms:
            if isinstance(term, _FIXED):
                pattern.append(term)
            elif isinstance(term, _NUMBERS):
                pattern.append((_masked(str(figure(term, digits)), numbers),))
            elif isinstance(term, Matrix):
                rows = entries(term, digits, self.typesetter.most)
                pattern.append((len(rows), *[_masked(str(entry), numbers) for row in rows for entry in row]))
            elif isinstance(term, Equation) and (inner := self._of_terms(term.terms, numbers)):
                pattern.append((Equation, inner))
            else:
                return None
        return tuple(pattern)


_FIXED, _NUMBERS = (str, Symbol, Name, int), (float, Rounded)


def _masked(number: str, numbers: list[str]) -> str:
    if "." not in number:
        return number
    numbers.append(number)
    return number.translate(_ZEROS)
