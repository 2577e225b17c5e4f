"""Lays out content as words with positions.

Qt's rich text could show it too, but parsing and laying out its tables takes a third of every frame.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, zip_longest
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter

from core.content.elements import (
    Bar,
    Cell,
    Element,
    Equation,
    Fold,
    Formula,
    Grid,
    Heading,
    Matrix,
    Name,
    Ratio,
    Struck,
    Symbol,
    Term,
    is_tight,
)
from core.content.html import GLYPHS
from core.content.numbers import elided, entries, figure, fraction
from core.content.sums import rounded
from core.content.wrapping import unbroken
from core.data.classes import ClassLabel

from ..theme import Theme

PLAIN, BOLD, ITALIC, SMALL = range(4)
LONGEST_TABLE = 40
LONGEST_WORD = 44
_WORDS = re.compile(r"[\u3000-\u9fff\uff00-\uffef][，。：；、）”]* *|[^ \u3000-\u9fff\uff00-\uffef]+[，。：；、）]* *")


class Word(NamedTuple):
    x: float
    y: float  # of its middle
    width: float
    text: str
    font: int
    colour: str
    after: str = ""  # the separator before the next word, when they are copied


class Box(NamedTuple):
    """Within a line, places are measured from the box's left and its middle; in a whole element, from its top."""

    width: float
    height: float
    words: Sequence[Word]
    fills: Sequence[tuple[float, float, float, float, str]] = ()  # rules, brackets and bars


def _combined(placed: Iterable[tuple[float, float, Box]], width: float, height: float) -> Box:
    words = []
    fills = []
    for left, middle, box in placed:
        for x, y, length, text, font, colour, after in box.words:
            words.append(tuple.__new__(Word, (left + x, middle + y, length, text, font, colour, after)))  # 3× as quick
        for x, y, across, down, colour in box.fills:
            fills.append((left + x, middle + y, across, down, colour))
    return Box(width, height, words, fills)


def _with_separator(box: Box, after: str) -> Box:
    """The box with this separator after its last word."""
    if not box.words:
        return box
    return box._replace(words=[*box.words[:-1], box.words[-1]._replace(after=after)])


class Typesetter:
    def __init__(self, font: QFont, theme: Theme, class_labels: Iterable[ClassLabel], digits: int, room: int) -> None:
        self.fonts = [QFont(font) for _ in range(4)]
        self.fonts[BOLD].setBold(True)
        self.fonts[ITALIC].setItalic(True)
        self.fonts[SMALL].setPixelSize(round(0.75 * QFontInfo(font).pixelSize()))
        self._metrics = [QFontMetricsF(each) for each in self.fonts]
        self._theme = theme
        self._digits = digits
        self._room = room
        self._class_labels = {label.name: label for label in class_labels}
        self.line = round(self._metrics[PLAIN].height()) + 2
        self._space = math.ceil(self._metrics[PLAIN].horizontalAdvance(" "))
        self._matrix_limit = max(4, min(12, int(room / self._metrics[PLAIN].horizontalAdvance("0") / (digits + 5))))
        # For each font, the distance from the middle of a line to its baseline.
        self._baselines = [(metrics.ascent() - metrics.descent()) / 2 for metrics in self._metrics]
        self._word = lru_cache(maxsize=512)(self._measured)

    def element(self, element: Element) -> Box:
        if isinstance(element, Fold):
            return self._flow(self._prose(element.title, BOLD, self._theme.muted))
        if isinstance(element, Grid):
            return self._grid(element)
        if isinstance(element, Equation):
            return self._flow(
                [self._terms(run, last=" ") for run in unbroken(rounded(element.terms, self._digits))], indent=14
            )
        if not isinstance(element, Heading):
            return self._flow(
                self._prose(element.latex if isinstance(element, Formula) else element.text, PLAIN, self._theme.muted)
            )
        label = self._class_labels.get(element.owner or "")
        badge = [self._word(f"{GLYPHS[label.marker]} ", PLAIN, self._theme.bright(label.colour))] if label else []
        title = self._prose(element.text + "  " if element.remark else element.text, BOLD, self._theme.ink)
        return self._flow([*badge, *title, *self._prose(element.remark, PLAIN, self._theme.muted)])

    def paint(self, painter: QPainter, box: Box, top: int) -> None:
        for x, y, width, height, colour in box.fills:
            painter.fillRect(round(x), top + round(y), round(width), round(height), QColor(colour))
        style = None
        for x, y, _width, text, font, colour, _after in box.words:
            if (font, colour) != style:
                style = (font, colour)
                baseline = self._baselines[font]
                painter.setFont(self.fonts[font])
                painter.setPen(QColor(colour))
            painter.drawText(round(x), top + round(y + baseline), text)

    def _measured(self, text: str, font: int = PLAIN, colour: str = "", after: str = "", rise: float = 0.0) -> Box:
        text = text if len(text) <= LONGEST_WORD else text[:LONGEST_WORD] + "…"
        width = round(self._metrics[font].horizontalAdvance(text))  # words stand on whole pixels
        word = Word(x=0, y=-rise, width=width, text=text, font=font, colour=colour or self._theme.ink, after=after)
        return Box(width + self._space if after else width, self.line, [word])

    def _prose(self, text: str, font: int, colour: str) -> list[Box]:
        return [self._word(word, font, colour) for word in _WORDS.findall(text)]

    def _flow(self, boxes: Sequence[Box], indent: float = 0, room: float | None = None) -> Box:
        """Wraps the boxes into lines."""
        lines: list[list[tuple[float, Box]]] = []
        x = widest = 0.0
        for box in boxes:
            if not lines or x + box.width - self._space > (room or self._room):
                x = indent if lines else 0
                lines.append([])
            lines[-1].append((x, box))
            x += box.width
            widest = max(widest, x - self._space)
        placed = []
        top = 0.0
        for line in lines:
            height = max(box.height for _x, box in line)
            placed += [(x, top + height / 2, box) for x, box in line]
            top += height
        return _combined(placed, widest, top)

    def _terms(self, terms: Sequence[Term], last: str = "") -> Box:
        placed = []
        x = 0.0
        for term, following in zip(terms, (*terms[1:], None), strict=True):
            if following is None:
                after = last
            elif is_tight(term, following):
                after = ""
            else:
                after = " "
            box = self._term(term, after)
            placed.append((x, 0.0, box))
            x += box.width
        return placed[0][2] if len(placed) == 1 else _combined(placed, x, max(box.height for _x, _y, box in placed))

    def _term(self, term: Term, after: str) -> Box:
        if isinstance(term, Struck):
            box = self._terms(term.terms, after)
            return box._replace(fills=[*box.fills, (0, 0, box.width, 1, self._theme.ink)])
        if isinstance(term, Matrix):
            return self._matrix(term)
        if isinstance(term, str | Name):
            return self._word(term.replace("\t", " ") if isinstance(term, str) else term.text, after=after)
        if not isinstance(term, Symbol):
            return self._word(
                fraction(term, self._digits) if isinstance(term, Ratio) else str(figure(term, self._digits)),
                after=after,
            )
        slanted = len(term.letter) == 1 and term.letter.isascii()
        letter = self._word(term.letter, ITALIC if slanted else PLAIN, after="" if term.below or term.above else after)
        scripts = [
            self._word(text, SMALL, after=after, rise=rise * self.line)
            for text, rise in ((term.below, -0.22), (term.above, 0.25))
            if text
        ]
        width = letter.width + max((script.width for script in scripts), default=0)
        return _combined([(0, 0, letter), *((letter.width, 0, script) for script in scripts)], width, self.line)

    def _matrix(self, matrix: Matrix) -> Box:
        rows = [
            [self._word(str(entry), after=" ").words[0] for entry in row]
            for row in entries(matrix, self._digits, self._matrix_limit)
        ]
        rights = list(accumulate(max(word.width for word in column) + 9 for column in zip(*rows, strict=True)))
        width = round(rights[-1]) + 3
        half = len(rows) * (self.line - 1) // 2 + 1
        ink = self._theme.ink
        words = [
            Word(right - 3 - word.width, (at + 0.5 - len(rows) / 2) * (self.line - 1), *word[2:])
            for at, row in enumerate(rows)
            for word, right in zip(row, rights, strict=True)
        ]
        uprights = [(x, -half, 1, 2 * half, ink) for x in (0, width - 1)]
        serifs = [(x, y, 4, 1, ink) for x in (0, width - 4) for y in (-half, half - 1)]
        return Box(width + self._space, 2 * half + 4, words, uprights + serifs)

    def _cell(self, cell: Cell, colour: str) -> Box:
        if isinstance(cell, Equation):
            return self._terms(cell.terms)
        if isinstance(cell, tuple):
            count = self._word(f"{cell[0]} →", colour=self._theme.muted, after=" ")
            probability_box = self._term(cell[1], "")
            return _combined(
                [(0, 0, count), (count.width, 0, probability_box)], count.width + probability_box.width, self.line
            )
        if isinstance(cell, str):
            return self._word(cell, colour=colour)
        if cell is None or isinstance(cell, Bar):
            return self._word("–")
        return self._term(cell, "")

    def _grid(self, grid: Grid) -> Box:
        theme = self._theme
        cell_rows: list[Sequence[Cell]] = [row or ["⋮"] for row in elided(grid.rows, LONGEST_TABLE)]
        if grid.header:
            cell_rows.insert(0, grid.header)
        # A bar is drawn under its row, and takes no column.
        bar_columns = 1 if grid.rows and isinstance(grid.rows[0][-1], Bar) else 0
        rows = [
            [
                self._cell("⋯" if j is None else cells[j], theme.muted if cells is grid.header else "")
                for j in elided(range(len(cells) - bar_columns), LONGEST_TABLE)
            ]
            for cells in cell_rows
        ]
        widths = [max(box.width for box in column if box) for column in zip_longest(*rows)]
        slack = self._room - sum(widths) - 8 * (len(widths) - 1)
        if slack < 0 and widths[0] + slack > 4 * self.line:  # long names are shortened so that the numbers fit
            widths[0] = widths[0] + slack
            slack = 0
            rows = [[self._shortened(row[0], widths[0]), *row[1:]] for row in rows]
        gap = 8 + max(slack, 0) / max(len(widths) - 1, 1)
        rights = [right - gap for right in accumulate(width + gap for width in widths)]
        placed = []
        fills = []
        top = 0.0
        for cells, row in zip(cell_rows, rows, strict=True):
            for j, box in enumerate(row):
                left = rights[j] - box.width if j else 0.0
                separator = "\t" if j + 1 < len(row) else "\n"
                placed.append((left, top + self.line / 2 + 1, _with_separator(box, separator)))
            top += self.line + 2
            bar = cells[-1]
            if cells is grid.header:
                fills.append((0.0, top - 1, rights[-1], 1.0, theme.rule))
            elif isinstance(bar, Bar):
                owner = self._class_labels.get(bar.owner)
                colour = theme.bright(owner.colour) if owner else theme.muted
                fills += [
                    (0, top, rights[-1], 5, theme.rule),
                    (0, top, rights[-1] * bar.share if bar.share > 0 else 0, 5, colour),
                ]
                top += 9
        return _combined([*placed, (0, 0, Box(0, 0, (), fills))], rights[-1], top + 4)

    def _shortened(self, box: Box, width: float) -> Box:
        if box.width <= width or len(box.words) != 1:
            return box
        word = box.words[0]
        return self._word(
            self._metrics[word.font].elidedText(word.text, Qt.TextElideMode.ElideMiddle, width), word.font, word.colour
        )
