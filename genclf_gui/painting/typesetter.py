"""Lays out content as words with positions.

Qt's rich text could show it too, but parsing and laying out its tables takes a third of every frame.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import accumulate, zip_longest

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF

from core.content.elements import (
    Bar,
    Cell,
    Element,
    Equation,
    Fold,
    Formula,
    Grid,
    Heading,
    Illustration,
    Matrix,
    Term,
)
from core.content.formulas import AXIS, formula_drawings
from core.content.numbers import elided
from core.content.sums import round_terms
from core.content.wrapping import AT_GAP, SMALLEST, Break, formula_breaks, lines, spans, term_breaks
from core.data.columns import GLYPHS, ClassLabel

from ..theme import Theme
from .boxes import BOLD, PLAIN, RULE, Box, Graphic, Word, combine, side_by_side, stack, with_separator
from .math import MathSetter, math_font

OVERHANG = 1  # pixels that an italic letter may lean out of its box
COLUMN_GAP = 8  # pixels
LEAST_COLUMN_GAP = 4
LONGEST_TABLE = 40
LONGEST_WORD = 44
FEWEST_ENTRIES = 4  # along a side of a matrix that is cut short
INDENT = 14  # pixels, of a continued line or a fold's content
WORDS = re.compile(r"[\u3000-\u9fff\uff00-\uffef][，。：；、）”]* *|[^ \u3000-\u9fff\uff00-\uffef]+[，。：；、）]* *")


def math_size(font: QFont) -> int:
    """The size in pixels at which mathematics looks as large as text in this font."""
    return round(1.15 * QFontInfo(font).pixelSize())


class Typesetter:
    def __init__(
        self, font: QFont, theme: Theme, class_labels: Iterable[ClassLabel], digits: int, room: int, links: bool = False
    ) -> None:
        self.fonts = [QFont(font), QFont(font)]
        self.fonts[BOLD].setBold(True)
        self._metrics = [QFontMetricsF(each) for each in self.fonts]
        self._theme = theme
        self.digits = digits
        self._room = room
        self._size = math_size(font)
        self._class_labels = {label.name: label for label in class_labels}
        self.line = round(self._metrics[PLAIN].height()) + 2
        self._space = math.ceil(self._metrics[PLAIN].horizontalAdvance(" "))
        entries_that_fit = int(room / self._metrics[PLAIN].horizontalAdvance("0") / (digits + 5))
        most_entries = max(FEWEST_ENTRIES, min(12, entries_that_fit))  # along a side of a matrix
        self.most_entries = most_entries
        # For each font, the distance from the middle of a line to its baseline.
        self._baselines = [(metrics.ascent() - metrics.descent()) / 2 for metrics in self._metrics]
        self._word = lru_cache(maxsize=512)(self._measure)
        self.has_even_digits = len({self._metrics[PLAIN].horizontalAdvance(digit) for digit in "0123456789"}) == 1
        self._math = lru_cache(lambda size, most: MathSetter(size, theme, digits, most, links))

    def element(self, element: Element, depth: int = 0) -> Box:
        """`depth` is the number of folds around it."""
        left = depth * self._theme.px(INDENT)
        box = self._element(element, self._room - left)
        return combine([(left, 0, box)], left + box.width, box.height) if left else box

    def _element(self, element: Element, room: int) -> Box:
        if isinstance(element, Grid):
            return self._grid(element, room)
        if isinstance(element, Equation):
            return self._equation(element, room)
        if isinstance(element, Formula):
            return self._formula(element.latex, room)
        if isinstance(element, Fold):
            left = self._theme.px(INDENT)
            title = self._flow(self._prose(element.title, PLAIN, self._theme.accent), room - left)
            return combine([(left, 2, title)], left + title.width, title.height + 4)
        if not isinstance(element, Heading):
            text = element.title if isinstance(element, Illustration) else element.text
            return self._flow(self._prose(text, PLAIN, self._theme.muted), room)
        label = self._class_labels.get(element.owner or "")
        badge = [self._word(f"{GLYPHS[label.marker]} ", PLAIN, self._theme.bright(label.colour))] if label else []
        words = self._prose(element.text + "  " if element.remark else element.text, BOLD, self._theme.ink)
        return self._flow([*badge, *words, *self._prose(element.remark, PLAIN, self._theme.muted)], room)

    def face(self, font: int) -> tuple[QFont, float]:
        """A word's font, and how far its baseline is below its middle."""
        if font <= BOLD:
            return self.fonts[font], self._baselines[font]
        return math_font(font), AXIS * font

    def _measure(self, text: str, font: int = PLAIN, colour: str = "") -> Box:
        text = text if len(text) <= LONGEST_WORD else text[:LONGEST_WORD] + "…"
        width = round(self._metrics[font].horizontalAdvance(text))  # words stand on whole pixels
        return Box(width, self.line, [Word(0, 0, width, text, text, font, colour or self._theme.ink)])

    def _prose(self, text: str, font: int, colour: str) -> list[Box]:
        return [self._word(word, font, colour) for word in WORDS.findall(text)]

    def _flow(self, boxes: Sequence[Box], room: float) -> Box:
        """Wraps words into lines."""
        rows: list[list[Box]] = []
        x = 0.0
        for box in boxes:
            trailing = self._space if box.words[0].text.endswith(" ") else 0
            if not rows or x + box.width - trailing > room - OVERHANG:
                x = 0
                rows.append([])
            rows[-1].append(box)
            x += box.width
        paragraph = stack((0, row) for row in rows)
        return paragraph._replace(width=max(0, paragraph.width - self._space))

    def _equation(self, equation: Equation, room: int) -> Box:
        """A matrix that is cut short anyway loses more entries, if it would be too wide."""
        terms = round_terms(equation.terms, self.digits)
        breaks = term_breaks(terms)

        def pieces(most: int, scale: float) -> list[list[Box]]:
            boxes = self._math(int(scale * self._size), most).boxes(terms)
            return [boxes[span] for span in spans(breaks, len(terms))]

        most = self.most_entries
        box = self._break_lines(breaks, partial(pieces, most), room, leading=2)
        while box.width > room + 1 and most > FEWEST_ENTRIES and any(map(self._is_cut_short, terms)):
            most -= 1
            box = self._break_lines(breaks, partial(pieces, most), room, leading=2)
        return box

    def _is_cut_short(self, term: Term) -> bool:
        return isinstance(term, Matrix) and len(term.values) > self.most_entries

    def _formula(self, latex: str, room: int) -> Box:
        """It is copied as LaTeX."""
        ink = self._theme.ink
        drawings = formula_drawings(latex, self._size, ink)
        if not drawings:
            return self._flow(self._prose(latex, PLAIN, ink), room)
        breaks = formula_breaks(latex)

        def pieces(scale: float) -> list[list[Box]]:
            boxes = []
            for drawing, span in zip(drawings, spans(breaks, len(latex)), strict=True):
                width = scale * drawing.width
                height = scale * drawing.height
                above = scale * (drawing.ascent - AXIS * self._size)
                word = Word(0, 0, width, latex[span], "", PLAIN, ink)
                graphic = (0, -above, width, height, ink, drawing.svg)
                boxes.append([Box(width, math.ceil(2 * max(above, height - above)), [word], [graphic])])
            return boxes

        return self._break_lines(breaks, pieces, room, leading=6)

    def _break_lines(
        self, breaks: Sequence[Break], pieces: Callable[[float], list[list[Box]]], room: int, leading: int
    ) -> Box:
        """Mathematics in lines. `pieces` sets it at a scale, so that a product too wide for a line can shrink."""
        full = pieces(1.0)
        room -= 2 * OVERHANG
        rows = lines(breaks, [sum(box.width for box in piece) for piece in full], room, INDENT)

        def arrange(parts: list[list[Box]]) -> Box:
            indented = []
            for row in rows:
                indent = OVERHANG if breaks[row[0]].rank == AT_GAP else INDENT
                indented.append((indent, [box for k in row for box in parts[k]]))
            return stack(indented, leading)

        box = arrange(full)
        if box.width > room + OVERHANG:
            # Widths are rounded up to whole pixels, so they shrink a little less than the type does.
            box = arrange(pieces(max(0.94 * SMALLEST, 0.96 * (room - INDENT) / (box.width - INDENT))))
        return box

    def _cell(self, cell: Cell, colour: str, scale: float) -> Box:
        if isinstance(cell, str):
            return self._word(cell, colour=colour)
        if cell is None or isinstance(cell, Bar):
            return self._word("–")
        setter = self._math(int(scale * self._size), self.most_entries)
        if isinstance(cell, tuple):
            count = setter.row([cell[0], "→"])
            words = [word._replace(colour=self._theme.muted, after=" ") for word in count.words]
            return side_by_side([count._replace(words=words), setter.term(cell[1])])
        return setter.row(cell.terms) if isinstance(cell, Equation) else setter.term(cell)

    def _grid(self, grid: Grid, room: int) -> Box:
        """A table that is too wide has smaller numbers."""
        room -= OVERHANG
        box = self._scaled_grid(grid, room, 1.0)
        return box if box.width <= room + 1 else self._scaled_grid(grid, room, SMALLEST)

    def _scaled_grid(self, grid: Grid, room: int, scale: float) -> Box:
        theme = self._theme
        cell_rows: list[Sequence[Cell]] = [row or ["⋮"] for row in elided(grid.rows, LONGEST_TABLE)]
        if grid.header:
            cell_rows.insert(0, grid.header)
        # A bar is drawn under its row, and takes no column.
        bar_columns = 1 if grid.rows and isinstance(grid.rows[0][-1], Bar) else 0
        rows = []
        for cells in cell_rows:
            colour = theme.muted if cells is grid.header else ""
            shown = elided(range(len(cells) - bar_columns), LONGEST_TABLE)
            rows.append([self._cell("⋯" if j is None else cells[j], colour, scale) for j in shown])
        widths = [max(box.width for box in column if box) for column in zip_longest(*rows)]
        slack = room - sum(widths) - COLUMN_GAP * (len(widths) - 1)
        if slack < 0 and widths[0] + slack > 4 * self.line:  # long names give way so that the numbers fit
            widths[0] = widths[0] + slack
            slack = 0
            rows = [[self._narrowed(row[0], widths[0]), *row[1:]] for row in rows]
        gap = max(COLUMN_GAP + slack / max(len(widths) - 1, 1), LEAST_COLUMN_GAP)
        rights = [right - gap for right in accumulate(width + gap for width in widths)]
        placed = []
        rules: list[Graphic] = []
        top = 0.0
        for cells, row in zip(cell_rows, rows, strict=True):
            height = max([self.line, *(box.height for box in row)])
            for j, box in enumerate(row):
                left = rights[j] - box.width if j else 0.0
                separator = "\t" if j + 1 < len(row) else "\n"
                placed.append((left, top + height // 2 + 1, with_separator(box, separator)))
            top += height + 2
            bar = cells[-1]
            if cells is grid.header:
                rules.append((0.0, top - 1, rights[-1], 1.0, theme.rule, RULE))
            elif isinstance(bar, Bar):
                owner = self._class_labels.get(bar.owner)
                colour = theme.bright(owner.colour) if owner else theme.muted
                rules += [
                    (0, top, rights[-1], 5, theme.rule, RULE),
                    (0, top, rights[-1] * bar.share if bar.share > 0 else 0, 5, colour, RULE),
                ]
                top += 9
        return combine([*placed, (0, 0, Box(0, 0, (), rules))], rights[-1], top + 4)

    def _narrowed(self, box: Box, width: float) -> Box:
        """A name on two lines, if its words allow that; or else without its middle."""
        if box.width <= width or len(box.words) != 1 or box.words[0].font > BOLD:
            return box
        word = box.words[0]
        wrapped = self._flow(self._prose(word.text, word.font, word.colour), width)
        if wrapped.width <= width and wrapped.height <= 2 * self.line:
            return combine([(0, -wrapped.height // 2, wrapped)], wrapped.width, wrapped.height)  # about its middle
        return self._word(
            self._metrics[word.font].elidedText(word.text, Qt.TextElideMode.ElideMiddle, width), word.font, word.colour
        )
