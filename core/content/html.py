"""Content as HTML. Its mathematics needs a browser; the rest is in the subset that Qt's rich text understands too."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape

from ..data.classes import GLYPHS, ClassLabel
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
    Picture,
    ResultGrid,
    Rounded,
)
from .mathml import MathMl, formula_html
from .numbers import LONGEST_RESULT, elided


@dataclass(frozen=True)
class Html:
    classes: Mapping[str, ClassLabel] = field(default_factory=dict)
    digits: int = 3
    most: int = 4  # the most rows and columns shown of a matrix
    longest: int = 40  # the same for a table
    ink: str = "#1f2430"
    muted: str = "#667085"
    rule: str = "#d5d9e0"

    def __call__(self, content: Content) -> str:
        html = "".join(self._element(element, first=index == 0) for index, element in enumerate(content))
        # Qt drops the top margin of a paragraph that follows a table.
        return html.replace(
            '</table><p style="margin:12px', '</table><p style="margin:0; font-size:6px">&nbsp;</p><p style="margin:0px'
        )

    @property
    def _math(self) -> MathMl:
        return MathMl(self.digits, self.most)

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
            return formula_html(element.latex, self.ink)
        if isinstance(element, Equation):
            return self._math.displayed(element.terms)
        if isinstance(element, Fold):
            style = f"margin:8px 0; padding-left:1em; border-left:2px solid {self.rule}"
            return f'<div style="{style}"><i>{escape(element.title)}</i>{self(element.elements)}</div>'
        if isinstance(element, Grid):
            return self._grid(element)
        if isinstance(element, Picture):
            return f'<p><img alt="{escape(element.title)}" src="{escape(element.source)}" width="560"></p>'
        return f'<p style="margin:3px 0; color:{self.muted}">{escape(element.text)}</p>'

    def _grid(self, grid: Grid) -> str:
        longest = LONGEST_RESULT if isinstance(grid, ResultGrid) else self.longest
        shades = grid.shades if isinstance(grid, ResultGrid) else None

        def row(cells: Sequence[Cell], style: str = "", i: int | None = None) -> str:
            if cells and isinstance(cells[-1], Bar):  # it gets a thin row of its own, which costs no width
                return row(cells[:-1]) + f'<tr><td colspan="{len(cells) - 1}">{self._bar(cells[-1])}</td></tr>'
            columns = []
            for j in elided(range(len(cells)), longest):
                own = (
                    f'style="padding:2px 0; {style}'
                    if j == 0
                    else f'align="right" style="padding:2px 0 2px 8px; {style}'
                )
                if shades is not None and i is not None and j:
                    own += f"padding-right:8px; background:rgba(37,99,201,{0.55 * shades[i, j - 1]:.2f})"
                columns.append(f'<td {own}">{"⋯" if j is None else self._cell(cells[j])}</td>')
            return f"<tr>{''.join(columns)}</tr>"

        header = grid.header[:-1] if grid.rows and isinstance(grid.rows[0][-1], Bar) else grid.header
        head = row(header, f"color:{self.muted}; border-bottom:1px solid {self.rule}") if header else ""
        shown = elided(range(len(grid.rows)), longest)
        body = head + "".join(row(["⋮"]) if i is None else row(grid.rows[i], i=i) for i in shown)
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
            return self._math.inline(cell.terms)
        if isinstance(cell, tuple):
            return self._math.inline([cell[0], "→", cell[1]])
        return self._math.inline([cell if isinstance(cell, int | float | Exp | Fraction | Rounded) else float(cell)])
