"""Equations and formulas for a web page, in one typeface and in pieces between which a browser may break a line."""

from __future__ import annotations

import io
import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape, unescape

from .elements import (
    CLOSING,
    FUNCTIONS,
    GAP,
    LARGE_OPERATORS,
    OPENING,
    Matrix,
    Name,
    Ratio,
    Struck,
    Symbol,
    Term,
    is_sign_of_number,
)
from .numbers import Figure, entries, figure, ratio_figure
from .sums import rounded
from .typesetting import FACE, face_file, formula_drawings, variable, with_variables
from .wrapping import AT_SIGN, BRACKETED, Break, formula_breaks, spans, term_breaks

SIZE = 17  # pixels
_FONT = f"font:{SIZE}px '{FACE}',math; math-style:normal"
_HANGING = "padding-left:1.2em; text-indent:-1.2em"
_STRIKE = "background:linear-gradient(to top left, #0000 calc(50% - 1px), #c0392b, #0000 calc(50% + 1px))"


@dataclass(frozen=True)
class MathMl:
    digits: int
    most: int  # rows and columns of a matrix

    def displayed(self, terms: Sequence[Term]) -> str:
        terms = rounded(terms, self.digits)
        breaks = [each for each in term_breaks(terms) if each.rank < BRACKETED]
        pieces = [
            self.inline(terms[span], continued=start.rank > 0)
            for start, span in zip(breaks, spans(breaks, len(terms)), strict=True)
        ]
        return _paragraph(breaks, pieces)

    def inline(self, terms: Sequence[Term], continued: bool = False) -> str:
        return f'<math style="{_FONT}">{self._row(terms, continued)}</math>'

    def _row(self, terms: Sequence[Term], continued: bool = False) -> str:
        """Each pair of brackets is a row of its own, so that it grows only with what it holds."""
        parts = []
        depth = 0
        for at, term in enumerate(terms):
            if not isinstance(term, str):
                parts.append(self._term(term))
            elif term in OPENING:
                parts.append(f"<mrow><mo>{term}</mo>")
                depth += 1
            elif term in CLOSING and depth:
                parts.append(f"<mo>{term}</mo></mrow>")
                depth -= 1
            elif term in ("+", "−"):
                form = "prefix" if is_sign_of_number(terms, at) and (at > 0 or not continued) else "infix"
                parts.append(f'<mo form="{form}">{term}</mo>')
            else:
                parts.append(self._operator(term))
        return f"<mrow>{''.join(parts)}{'</mrow>' * depth}</mrow>"

    def _operator(self, term: str) -> str:
        if term == GAP:
            return '<mspace width="1.5em"></mspace>'
        if term == "½":
            return '<mfrac displaystyle="false"><mn>1</mn><mn>2</mn></mfrac>'
        if term in FUNCTIONS:
            return f'<mo lspace="0.17em" rspace="0.17em">{term}</mo>'
        if len(term) > 1 or term.isalnum():
            return _words(with_variables(term))
        return f'<mo stretchy="false">{escape(term)}</mo>'

    def _term(self, term: Term) -> str:
        if isinstance(term, Symbol):
            return _symbol(term)
        if isinstance(term, Name):
            return f'<mspace width="0.17em"></mspace>{_words(with_variables(term.text))}'
        if isinstance(term, Struck):
            return f'<mrow class="struck" style="{_STRIKE}">{self._row(term.terms)}</mrow>'
        if isinstance(term, Matrix):
            cell = '<mtd style="text-align:right; text-align:-webkit-right; padding:.15em .35em">{}</mtd>'
            rows = (
                "".join(cell.format(_number(entry)) for entry in row) for row in entries(term, self.digits, self.most)
            )
            return f"<mrow><mo>[</mo><mtable>{''.join(f'<mtr>{row}</mtr>' for row in rows)}</mtable><mo>]</mo></mrow>"
        assert not isinstance(term, str)
        return _number(ratio_figure(term, self.digits) if isinstance(term, Ratio) else figure(term, self.digits))


def _words(words: str) -> str:
    return f"<mtext>{escape(words)}</mtext>"


def _symbol(symbol: Symbol) -> str:
    large = symbol.letter in LARGE_OPERATORS
    base = f"<mo>{symbol.letter}</mo>" if large else f"<mi>{escape(variable(symbol.letter))}</mi>"
    if len(symbol.letter) > 1:
        base = _words(symbol.letter + ("" if symbol.below or symbol.above else "\u00a0"))
    scripts = [_words(variable(script)) for script in (symbol.below, symbol.above) if script]
    if not scripts:
        return base
    below, above = ("under", "over") if large else ("sub", "sup")
    tag = "m" + (below if symbol.below else "") + (above if symbol.above else "")
    return f"<{tag}>{base}{''.join(scripts)}</{tag}>"


def _number(number: Figure) -> str:
    if "/" not in number.digits:
        digits = f"<mn>{number.digits.replace('-', '−')}</mn>"
        power = f"<mo>×</mo><msup><mn>10</mn><mn>{str(number.power).replace('-', '−')}</mn></msup>"
        return f"<mrow>{digits}{power}</mrow>" if number.power else digits
    above, below = number.digits.removeprefix("-").split("/")
    fraction = f"<mfrac><mn>{above}</mn><mn>{below}</mn></mfrac>"
    return f"<mrow><mo>−</mo>{fraction}</mrow>" if number.digits[0] == "-" else fraction


def formula_html(latex: str, ink: str) -> str:
    """Pictures, through which a user's LaTeX can put no markup in the page; or its text, if it cannot be typeset."""
    drawings = formula_drawings(latex, SIZE, ink)
    if not drawings:
        return f"<p><code>{escape(latex)}</code></p>"
    breaks = formula_breaks(latex)
    pieces = [
        f'<img alt="{escape(latex[span])}" style="vertical-align:{drawing.ascent - drawing.height:.1f}px" '
        f'src="data:image/svg+xml;base64,{b64encode(drawing.svg).decode()}">'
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


def face_style(html: str) -> str:
    """CSS that embeds as much of the typeface as the page's mathematics uses, so that the page fetches nothing."""
    used = "".join(re.findall(r"<math.*?</math>", html, re.DOTALL))
    if not used:
        return ""
    from fontTools import subset, ttLib

    font = ttLib.TTFont(face_file(), recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(layout_features=["ssty", "mark"], hinting=False))
    subsetter.populate(text=unescape(used))
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(file := io.BytesIO())
    return (
        f"@font-face {{ font-family: '{FACE}'; src: url(data:font/woff;base64,{b64encode(file.getvalue()).decode()}) }}"
    )
