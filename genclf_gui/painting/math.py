"""Sets the terms of an equation in the face for mathematics, at one size. A box's middle is the height of a minus."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

from core.content.elements import (
    CLOSING,
    FUNCTIONS,
    GAP,
    LARGE_OPERATORS,
    OPENING,
    RELATIONS,
    SIGNS,
    Matrix,
    Name,
    Ratio,
    Struck,
    Symbol,
    Term,
    is_sign_of_number,
    is_tight,
)
from core.content.formulas import FACE, face_file, variable, with_variables
from core.content.numbers import Numeral, entries, figure, ratio_figure
from core.language import CJK_FAMILIES

from ..theme import Theme
from .boxes import RULE, STRIKE, Box, Graphic, Word, combine, side_by_side, with_separator

LONGEST_NAME = 44
# The space on each side of an operator, in ems, as in TeX.
_SPACES = dict.fromkeys((*RELATIONS, "→", "←"), 0.28) | dict.fromkeys((*SIGNS, "·", "×"), 0.22) | {"/": 0.1, "|": 0.2}


@cache
def _load_face() -> None:
    QFontDatabase.addApplicationFont(str(face_file()))


@cache
def math_font(size: int) -> QFont:
    _load_face()
    font = QFont([FACE, *CJK_FAMILIES])
    font.setPixelSize(size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # to match the formulas, which are outlines
    return font


@cache
def _metrics(size: int) -> QFontMetricsF:
    return QFontMetricsF(math_font(size))


class MathSetter:
    def __init__(self, size: int, theme: Theme, digits: int, most_entries: int, links: bool) -> None:
        self._size = size
        self._script_size = round(0.72 * size)
        self._line = 2 * round(0.62 * size)
        self._theme = theme
        self._digits = digits
        self._most_entries = most_entries
        self._links = links
        self._word = lru_cache(maxsize=512)(self._measure)
        self._symbol = lru_cache(maxsize=256)(self._with_scripts)
        self._operator = lru_cache(maxsize=128)(self._with_spaces)

    def row(self, terms: Sequence[Term], flat: bool = False) -> Box:
        return side_by_side(self.boxes(terms, flat))

    def boxes(self, terms: Sequence[Term], flat: bool = False) -> list[Box]:
        """One for each term, with the space around it. If `flat`, fractions are written with a stroke."""
        boxes: list[Box] = []
        open_brackets: list[int] = []
        for at, term in enumerate(terms):
            following = terms[at + 1] if at + 1 < len(terms) else None
            after = "" if following is None or is_tight(term, following) else " "
            if not isinstance(term, str):
                box = self.term(term, after, flat)
                if following is not None and not (isinstance(following, str) and _brings_space(following)):
                    box = box._replace(width=box.width + (1 if isinstance(term, Symbol) else self._size // 5))
                boxes.append(box)
                continue
            box = self._operator(term, after, term in SIGNS and is_sign_of_number(terms, at))
            if term == "²" and boxes:  # it stands at the top of a tall bracket
                box = combine([(0, (self._line - boxes[-1].height) / 2, box)], box.width, boxes[-1].height)
            boxes.append(box)
            if term in OPENING:
                open_brackets.append(at)
            elif term in CLOSING and open_brackets:
                start = open_brackets.pop()
                height = max(box.height for box in boxes[start:])
                if height > 1.4 * self._line:
                    for bracket in (start, at):
                        boxes[bracket] = self._tall_bracket(boxes[bracket].words[0], height)
        return boxes

    def term(self, term: Term, after: str = "", flat: bool = False) -> Box:
        if isinstance(term, Symbol):
            return self._symbol(term, after)
        if isinstance(term, Matrix):
            return self._matrix(term)
        if isinstance(term, Name):
            text = term.text if len(term.text) <= LONGEST_NAME else term.text[:LONGEST_NAME] + "…"
            return self._word(text, with_variables(text), self._size, after)
        if isinstance(term, Struck):
            box = with_separator(self.row(term.terms, flat), after)
            strike = (0, 2 - box.height / 2, box.width, box.height - 4, self._theme.error, STRIKE)
            return box._replace(graphics=[*box.graphics, strike])
        if isinstance(term, str):
            return self._operator(term, after, False)
        shown = ratio_figure(term, self._digits) if isinstance(term, Ratio) else figure(term, self._digits)
        return self._number(shown, after, flat)

    def _measure(self, text: str, glyphs: str, size: int, after: str = "", mark: str = "") -> Box:
        width = math.ceil(_metrics(size).horizontalAdvance(glyphs))  # words stand on whole pixels
        colour = self._theme.accent if mark else self._theme.ink
        return Box(width, self._line, [Word(0, 0, width, text, glyphs, size, colour, after, mark)])

    def _with_spaces(self, operator: str, after: str, unary: bool) -> Box:
        if operator == GAP:
            return Box(self._size, self._line, ())
        if operator == "½":
            return self._fraction("½", "1", "2", after, self._script_size)
        if operator in LARGE_OPERATORS:
            return self._symbol(Symbol(operator), after)
        box = self._word(operator, with_variables(operator), self._size, after)
        left = right = 0 if unary else round(_SPACES.get(operator, 0) * self._size)
        if operator in FUNCTIONS:
            left = 1
            right = self._size // 5 if after else 0
        elif operator in (",", ":", ";") or (len(operator) > 1 and after):
            right = self._size // 5
        return combine([(left, 0, box)], left + box.width + right, box.height)

    def _number(self, number: Numeral, after: str, flat: bool = False) -> Box:
        text = str(number)
        if flat or "/" not in text:
            return self._word(text, text, self._size, after)
        above, below = text.removeprefix("−").split("/")
        fraction = self._fraction(text, above, below, after, round(0.9 * self._size))
        return side_by_side([self._word("", "−", self._size), fraction]) if text[0] == "−" else fraction

    def _fraction(self, text: str, above: str, below: str, after: str, size: int) -> Box:
        top = self._word("", above, size)
        bottom = self._word("", below, size)
        width = max(top.width, bottom.width) + 4
        ink = self._theme.ink
        rule = Box(width, 0, [Word(0, 0, width, text, "", self._size, ink, after)], [(1, -1, width - 2, 1, ink, RULE)])
        parts = [((width - top.width) / 2, -0.52 * size, top), ((width - bottom.width) / 2, 0.62 * size, bottom)]
        return combine([*parts, (0, 0, rule)], width, 2 * size + 4)

    def _with_scripts(self, symbol: Symbol, after: str) -> Box:
        size = self._size
        mark = symbol.mark if self._links else ""
        large = symbol.letter in LARGE_OPERATORS
        scripts = [(text, side) for text, side in ((symbol.below, 1), (symbol.above, -1)) if text]
        letter_size = round(1.4 * size) if large else size
        letter = self._word(symbol.letter, variable(symbol.letter), letter_size, "" if scripts else after, mark)
        boxes = [(self._word(text, variable(text), self._script_size, after, mark), side) for text, side in scripts]
        widest = max((box.width for box, _side in boxes), default=0)
        if large:
            width = max(letter.width, widest)
            limits = [((width - box.width) / 2, side * 1.15 * size, box) for box, side in boxes]
            height = round((3.1 if limits else 1.7) * size)
            return combine([((width - letter.width) / 2, 0, letter), *limits], width + 2, height)
        placed = [(letter.width, (0.32 if side > 0 else -0.34) * size, box) for box, side in boxes]
        space = size // 4 if len(symbol.letter) > 1 and not scripts else 0
        return combine([(0, 0, letter), *placed], letter.width + widest + space, self._line + (2 if scripts else 0))

    def _square_bracket(self, left: float, half: float, bracket: str) -> Graphic:
        return left, -half, 4, 2 * half, self._theme.ink, bracket

    def _tall_bracket(self, word: Word, height: float) -> Box:
        half = height // 2 - 1
        width = self._size // 2
        graphics: list[Graphic] = [(1, -half, width - 2, 2 * half, word.colour, word.text)]
        if word.text in "[]":
            graphics = [self._square_bracket(1, half, word.text)]
        return Box(width, height, [word._replace(glyphs="", width=width)], graphics)

    def _matrix(self, matrix: Matrix) -> Box:
        rows = [
            [self._number(entry, " ") for entry in row] for row in entries(matrix, self._digits, self._most_entries)
        ]
        gap = round(0.6 * self._size)
        rights = list(accumulate(max(box.width for box in column) + gap for column in zip(*rows, strict=True)))
        pitch = max(box.height for row in rows for box in row) - 1
        width = round(rights[-1]) + 3
        half = len(rows) * pitch // 2 + 1
        placed = [
            (right - 3 - box.width, (at + 0.5 - len(rows) / 2) * pitch, box)
            for at, row in enumerate(rows)
            for box, right in zip(row, rights, strict=True)
        ]
        brackets = [self._square_bracket(0, half, "["), self._square_bracket(width - 4, half, "]")]
        return combine([*placed, (0, 0, Box(0, 0, (), brackets))], width, 2 * half + 4)


def _brings_space(operator: str) -> bool:
    return operator in _SPACES or operator in (*OPENING, *CLOSING, GAP, ",")
