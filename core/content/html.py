"""Content as HTML. Its mathematics needs a browser; the rest is in the subset that Qt's rich text understands too."""

from __future__ import annotations

import io
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape, unescape

from ..arrays import Floats
from ..data.columns import GLYPHS, ClassLabel
from ..libraries import font_subset, font_tables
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
    Illustration,
    MarkdownText,
    ResultGrid,
    Rounded,
    Term,
)
from .formulas import FACE, face_file, formula_drawings, user_formula_svg
from .mathml import MathMl, with_linear_form
from .notes import notes_html
from .numbers import DIGITS, LONGEST_RESULT, elided
from .sums import round_terms
from .wrapping import AT_SIGN, BRACKETED, Break, formula_breaks, spans, term_breaks

SIZE = 17  # pixels
_FONT = f"font:{SIZE}px '{FACE}',math; math-style:normal"
_HANGING = "padding-left:1.2em; text-indent:-1.2em"


@dataclass(frozen=True)
class Html:
    classes: Mapping[str, ClassLabel] = field(default_factory=dict)
    digits: int = DIGITS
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

    def _inline(self, terms: Sequence[Term]) -> str:
        return _math_html(self._math.inline(terms))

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
            return _equation_html(element.terms, self._math)
        if isinstance(element, Fold):
            style = f"margin:8px 0; padding-left:1em; border-left:2px solid {self.rule}"
            return f'<div style="{style}"><i>{escape(element.title)}</i>{self(element.elements)}</div>'
        if isinstance(element, Grid):
            return self._grid(element)
        if isinstance(element, Illustration):
            return f'<p><img alt="{escape(element.title)}" src="{escape(element.source)}" width="560"></p>'
        if isinstance(element, MarkdownText):
            return notes_html(element.text, self._formula_image)
        return f'<p style="margin:3px 0; color:{self.muted}">{escape(element.text)}</p>'

    def _formula_image(self, latex: str) -> str | None:
        svg = user_formula_svg(latex, SIZE, self.ink)
        if svg is None:
            return None
        return f'<img alt="{escape(latex)}" style="vertical-align:middle" src="{data_url(svg, "svg+xml")}">'

    def _grid(self, grid: Grid) -> str:
        longest = LONGEST_RESULT if isinstance(grid, ResultGrid) else self.longest
        shades = grid.shades if isinstance(grid, ResultGrid) else None
        header = grid.header
        if grid.rows and isinstance(grid.rows[0][-1], Bar):
            header = header[:-1]
        rows = []
        if header:
            rows.append(self._row(header, longest, f"color:{self.muted}; border-bottom:1px solid {self.rule}"))
        for i in elided(range(len(grid.rows)), longest):
            if i is None:
                rows.append(self._row(["⋮"], longest))
            else:
                rows.append(self._row(grid.rows[i], longest, shades=None if shades is None else shades[i]))
        body = "".join(rows)
        return f'<table width="100%" cellspacing="0" style="margin:4px 0; border-collapse:collapse">{body}</table>'

    def _row(self, cells: Sequence[Cell], longest: int, style: str = "", shades: Floats | None = None) -> str:
        """`shades` has one for each cell but the first."""
        if cells and isinstance(cells[-1], Bar):  # it gets a thin row of its own, which costs no width
            bar = f'<tr><td colspan="{len(cells) - 1}">{self._bar(cells[-1])}</td></tr>'
            return self._row(cells[:-1], longest) + bar
        columns = []
        for j in elided(range(len(cells)), longest):
            align = "" if j == 0 else 'align="right" '
            padding = "2px 0" if j == 0 else "2px 0 2px 8px"
            css = f"padding:{padding}; {style}"
            if shades is not None and j:
                css += f"padding-right:8px; background:rgba(37,99,201,{0.55 * shades[j - 1]:.2f})"
            text = "⋯" if j is None else self._cell(cells[j])
            columns.append(f'<td {align}style="{css}">{text}</td>')
        return f"<tr>{''.join(columns)}</tr>"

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
            return self._inline(cell.terms)
        if isinstance(cell, tuple):
            return self._inline([cell[0], "→", cell[1]])
        return self._inline([cell if isinstance(cell, int | float | Exp | Fraction | Rounded) else float(cell)])


# Mathematics, in one typeface and in pieces between which a browser may break a line


def _math_html(mathml: str) -> str:
    return with_linear_form(mathml).replace("<math>", f'<math style="{_FONT}">', 1)


def _equation_html(terms: Sequence[Term], math: MathMl) -> str:
    terms = round_terms(terms, math.digits)
    breaks = [each for each in term_breaks(terms) if each.rank < BRACKETED]
    pieces = [
        _math_html(math.inline(terms[span], continued=start.rank > 0))
        for start, span in zip(breaks, spans(breaks, len(terms)), strict=True)
    ]
    return _paragraph(breaks, pieces)


def formula_html(latex: str, ink: str) -> str:
    """Pictures, through which a user's LaTeX can put no markup in the page; or its text, if it cannot be typeset."""
    drawings = formula_drawings(latex, SIZE, ink)
    if not drawings:
        return f"<p><code>{escape(latex)}</code></p>"
    breaks = formula_breaks(latex)
    pieces = [
        f'<img alt="{escape(latex[span])}" style="vertical-align:{drawing.ascent - drawing.height:.1f}px" '
        f'src="{data_url(drawing.svg, "svg+xml")}">'
        for drawing, span in zip(drawings, spans(breaks, len(latex)), strict=True)
    ]
    return _paragraph(breaks, pieces)


def _paragraph(breaks: Sequence[Break], pieces: Sequence[str]) -> str:
    """Each side of an equation is a block, which moves to the next line whole before it is broken itself."""
    sides: list[list[str]] = []
    for at, (start, piece) in enumerate(zip(breaks, pieces, strict=True)):
        if start.rank == 0 or (start.rank < AT_SIGN and breaks[at - 1].rank > 0):
            sides.append([piece])
        elif start.rank >= BRACKETED:
            sides[-1][-1] += piece
        else:
            sides[-1].append(piece)
    whole = '<span style="display:inline-block; white-space:nowrap; text-indent:0; margin:2px 0">{}</span>'
    blocks = (
        f'<span style="display:inline-block; {_HANGING}">{"".join(map(whole.format, side))}</span>' for side in sides
    )
    return f'<p class="math" style="margin:3px 0; overflow:auto hidden; {_HANGING}">{"".join(blocks)}</p>'


def data_url(content: bytes, image_type: str) -> str:
    return f"data:image/{image_type};base64,{b64encode(content).decode()}"


def face_style(html: str) -> str:
    """CSS that embeds as much of the typeface as the page's mathematics uses, so that the page fetches nothing."""
    used = "".join(re.findall(r"<math.*?</math>", html, re.DOTALL))
    if not used:
        return ""
    font = font_tables.TTFont(face_file(), recalcTimestamp=False)
    subsetter = font_subset.Subsetter(font_subset.Options(layout_features=["ssty", "mark"], hinting=False))
    subsetter.populate(text=unescape(used))
    subsetter.subset(font)
    font.flavor = "woff"
    file = io.BytesIO()
    font.save(file)
    return (
        f"@font-face {{ font-family: '{FACE}'; src: url(data:font/woff;base64,{b64encode(file.getvalue()).decode()}) }}"
    )
