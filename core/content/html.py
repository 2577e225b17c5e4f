"""Content as HTML, in the subset that Qt's rich text and browsers both understand."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from itertools import groupby

from ..data.classes import ClassLabel
from .elements import (
    Bar,
    Cell,
    Content,
    Element,
    Equation,
    Exp,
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
from .numbers import elided, entries, figure, fraction
from .sums import rounded
from .wrapping import wrapped

GLYPHS = {"circle": "●", "triangle": "▲", "square": "■", "diamond": "◆", "down": "▼", "plus": "✚", "star": "★"}


@dataclass(frozen=True)
class Html:
    classes: Mapping[str, ClassLabel] = field(default_factory=dict)
    digits: int = 3
    most: int = 4  # the most rows and columns shown of a matrix
    longest: int = 40  # the same for a table
    room: float = 44  # the width of a line, in digits
    ink: str = "#1f2430"
    muted: str = "#667085"
    rule: str = "#d5d9e0"
    formula: Callable[[str], str] = escape  # from LaTeX to an image
    links: str = ""  # a colour, if symbols are to link to their marks on the canvas

    def __call__(self, content: Content) -> str:
        html = "".join(self._element(element, first=index == 0) for index, element in enumerate(content))
        # Qt drops the top margin of a paragraph that follows a table.
        return html.replace(
            '</table><p style="margin:12px', '</table><p style="margin:0; font-size:6px">&nbsp;</p><p style="margin:0px'
        )

    def badge(self, name: str | None) -> str:
        label = self.classes.get(name) if name is not None else None
        return f'<span style="color:{label.colour}">{GLYPHS[label.marker]}</span>&nbsp;' if label else ""

    def _element(self, element: Element, first: bool) -> str:
        if isinstance(element, Heading):
            title = f"{self.badge(element.owner)}<b>{escape(element.text)}</b>"
            if element.remark:
                title += f'&nbsp;&nbsp; <span style="color:{self.muted}">{escape(element.remark)}</span>'
            return f'<p style="margin:{0 if first else 12}px 0px 2px 0px">{title}</p>'
        if isinstance(element, Formula):
            return f'<p style="margin:7px 0px">{self.formula(element.latex)}</p>'
        if isinstance(element, Equation):
            return self._equation(Equation(rounded(element.terms, self.digits)))
        if isinstance(element, Fold):
            return f"<p><i>{escape(element.title)}</i></p>{self(element.elements)}"
        if isinstance(element, Grid):
            return self._grid(element)
        return f'<p style="margin:3px 0; color:{self.muted}">{escape(element.text)}</p>'

    def _equation(self, equation: Equation) -> str:
        if not any(isinstance(term, Matrix) for term in equation.terms):
            return f'<p style="margin:3px 0">{self._inline(equation)}</p>'
        lines = wrapped(equation.terms, self.room, self.digits, self.most)
        return "".join(self._line(terms, indent=14 if at else 0) for at, terms in enumerate(lines))

    def _line(self, terms: Sequence[Term], indent: int) -> str:
        # Rich text has no inline tables, so a line with a matrix is a table with a cell for each part. A
        # bracket is a narrow cell with three borders.
        rule = f"1px solid {self.ink}"
        bracket = (
            f'<td width="3" style="font-size:1px; border-top:{rule}; border-bottom:{rule}; border-%s:{rule}"></td>'
        )
        cells: list[str] = []
        for is_matrix, run in groupby(terms, lambda term: isinstance(term, Matrix)):
            if not is_matrix:
                text = self._inline(Equation(list(run)))
                if cells:
                    text = " " + text
                cells.append(f'<td valign="middle" style="white-space:pre">{text} </td>')
                continue
            for at, matrix in enumerate(run):
                assert isinstance(matrix, Matrix)
                if at > 0:
                    cells.append('<td width="4"></td>')
                cells.append(bracket % "left")
                for column in zip(*entries(matrix, self.digits, self.most), strict=True):
                    text = "<br>".join(map(str, column))
                    cells.append(
                        f'<td align="right" valign="middle" style="white-space:pre; padding:1px 3px">{text}</td>'
                    )
                cells.append(bracket % "right")
        style = f"margin:3px 0 3px {indent}px; border-collapse:collapse"
        return f'<table cellspacing="0" style="{style}"><tr>{"".join(cells)}</tr></table>'

    def _inline(self, equation: Equation) -> str:
        html = ""
        for before, term in zip(("(", *equation.terms), equation.terms, strict=False):
            if not is_tight(before, term):
                html += " "
            html += self._term(term)
        return html

    def _term(self, term: Term) -> str:
        if isinstance(term, Symbol):
            text = f"<i>{escape(term.letter)}</i>" if term.letter.isascii() else escape(term.letter)
            if term.below:
                text += f"<sub>{escape(term.below)}</sub>"
            if term.above:
                text += f"<sup>{escape(term.above)}</sup>"
            if self.links and term.mark:
                return f'<a href="{term.mark}" style="color:{self.links}; text-decoration:none">{text}</a>'
            return text
        if isinstance(term, Struck):
            return f"<s>{self._inline(Equation(term.terms))}</s>"
        if isinstance(term, Name):
            return escape(term.text)
        if isinstance(term, Ratio):
            return fraction(term, self.digits)
        if isinstance(term, str):
            return escape(term).replace("\t", "&nbsp;&nbsp;")
        assert not isinstance(term, Matrix)
        return str(figure(term, self.digits))

    def _grid(self, grid: Grid) -> str:
        def row(cells: Sequence[Cell], style: str = "") -> str:
            if cells and isinstance(cells[-1], Bar):  # it gets a thin row of its own, which costs no width
                return row(cells[:-1]) + f'<tr><td colspan="{len(cells) - 1}">{self._bar(cells[-1])}</td></tr>'
            texts = ("⋯" if at is None else self._cell(cells[at]) for at in elided(range(len(cells)), self.longest))
            first, rest = f'style="padding:2px 0; {style}"', f'align="right" style="padding:2px 0 2px 8px; {style}"'
            columns = "".join(f"<td {rest if at else first}>{text}</td>" for at, text in enumerate(texts))
            return f"<tr>{columns}</tr>"

        header = grid.header[:-1] if grid.rows and isinstance(grid.rows[0][-1], Bar) else grid.header
        head = row(header, f"color:{self.muted}; border-bottom:1px solid {self.rule}") if header else ""
        body = head + "".join(row(cells or ["⋮"]) for cells in elided(grid.rows, self.longest))
        return f'<table width="100%" cellspacing="0" style="margin:4px 0; border-collapse:collapse">{body}</table>'

    def _bar(self, bar: Bar) -> str:
        colour = self.classes[bar.owner].colour if bar.owner in self.classes else self.muted
        filled = round(100 * bar.share) if bar.share > 0 else 0
        parts = ((colour, filled), (self.rule, 100 - filled))
        cells = "".join(f'<td width="{n}%" bgcolor="{c}" style="font-size:4px">&nbsp;</td>' for c, n in parts if n)
        return f'<table width="100%" cellspacing="0" style="margin-bottom:3px"><tr>{cells}</tr></table>'

    def _cell(self, cell: Cell) -> str:
        if cell is None or isinstance(cell, Bar):
            return "–"
        if isinstance(cell, str):
            return escape(cell)
        if isinstance(cell, Equation):
            return self._inline(cell)
        if isinstance(cell, tuple):
            return f'<span style="color:{self.muted}">{cell[0]}&nbsp;→</span>&nbsp;{self._term(cell[1])}'
        value = cell if isinstance(cell, int | Exp | Fraction) else float(cell)
        return f'<span style="white-space:pre">{self._term(value)}</span>'
