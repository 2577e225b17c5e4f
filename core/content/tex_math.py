"""Equations in TeX's notation, which LaTeX and MathJax share. The two differ in how they take words."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .elements import FUNCTIONS, RELATIONS, SIGNS, Equation, Formula, Matrix, Name, Ratio, Struck, Symbol, Term
from .numbers import Figure, entries, exact, figure, ratio_figure
from .sums import rounded
from .tex_characters import MATH
from .typesetting import with_bold_sigma
from .wrapping import AT_GAP, Break, formula_breaks, lines, spans, term_breaks

DIGITS = 4
MATRIX_LIMIT = 6  # rows and columns of a matrix
LINE_WIDTH = 84  # digits
INDENT = 2

_OPERATORS = {name: rf"\operatorname{{{name}}}" for name in FUNCTIONS}
_OPERATORS |= {"ln": r"\ln", "det": r"\det", "exp": r"\exp", "\t": r"\qquad"}


@dataclass(frozen=True)
class TexMath:
    words: Callable[[str], str]  # from plain text to mathematics that shows it
    fitted: Callable[[str], str] = str  # from a line that may be too wide to one that shrinks to fit

    def displayed(self, element: Equation | Formula) -> str:
        """What goes between the marks of a displayed equation."""
        if isinstance(element, Formula):
            breaks = formula_breaks(element.latex)
            sources = [element.latex[span] for span in spans(breaks, len(element.latex))]
            return self._broken(breaks, list(map(with_bold_sigma, sources)), list(map(_formula_width, sources)))
        terms = rounded(element.terms, DIGITS)
        breaks = term_breaks(terms)
        runs = [terms[span] for span in spans(breaks, len(terms))]
        return self._broken(breaks, [self.inline(run) + " " for run in runs], [sum(map(_width, run)) for run in runs])

    def _broken(self, breaks: Sequence[Break], pieces: Sequence[str], widths: Sequence[float]) -> str:
        shown = []
        rows = lines(breaks, widths, LINE_WIDTH, INDENT)
        for row in rows:
            indent = "" if breaks[row[0]].rank == AT_GAP else r"\quad {} "
            shown.append(indent + "".join(pieces[k] for k in row).strip())
        whole = shown[0] if len(shown) == 1 else r"\begin{aligned} &" + r" \\ &".join(shown) + r" \end{aligned}"
        # Widths are only estimated, so whatever comes near the limit is left for TeX to measure.
        return self.fitted(whole) if any(sum(widths[k] for k in row) > 0.8 * LINE_WIDTH for row in rows) else whole

    def inline(self, terms: Sequence[Term]) -> str:
        return " ".join(map(self._term, terms))

    def _term(self, term: Term) -> str:
        if isinstance(term, Symbol):
            scripts = (("_", term.below), ("^", term.above))
            return self._word(term.letter) + "".join(f"{mark}{{{self._word(word)}}}" for mark, word in scripts if word)
        if isinstance(term, Struck):
            return rf"\cancel{{{self.inline(term.terms)}}}"
        if isinstance(term, Name):
            return rf"\,{self.words(term.text)}"
        if isinstance(term, Matrix):
            cells = [" & ".join(map(self._figure, row)) for row in entries(term, DIGITS, MATRIX_LIMIT)]
            rows = (r" \\[4pt] " if any(r"\frac" in row for row in cells) else r" \\ ").join(cells)
            return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
        if isinstance(term, Ratio):
            above, below = (self._figure(exact(count, DIGITS)) for count in (term.numerator, term.denominator))
            return rf"\frac{{{above}}}{{{below}}}"
        if isinstance(term, str):
            return _OPERATORS.get(term) or (term if len(term) == 1 and term.isascii() else self._word(term))
        return self._figure(figure(term, DIGITS))

    def _figure(self, number: Figure) -> str:
        if number.digits == "–":
            return self.words("–")
        if "/" in number.digits:
            above, below = number.digits.removeprefix("-").split("/")
            return rf"{'-' if number.digits[0] == '-' else ''}\frac{{{above}}}{{{below}}}"
        digits = "".join(MATH.get(character, character) for character in number.digits).replace(",", "{,}")
        return rf"{digits} \times 10^{{{number.power}}}" if number.power else digits

    def _word(self, word: str) -> str:
        """A letter or number as mathematics, and anything else as text."""
        if word in MATH:
            return with_bold_sigma(MATH[word])
        return word.replace("−", "-") if re.fullmatch("[A-Za-z]|k?[-−]?[0-9]+", word) else self.words(word)


def _width(term: Term) -> float:
    """Roughly, in digits."""
    if isinstance(term, Matrix):
        columns = zip(*entries(term, DIGITS, MATRIX_LIMIT), strict=True)
        return 1 + sum(max(map(_figure_width, column)) + 2 for column in columns)
    if isinstance(term, Struck):
        return sum(map(_width, term.terms))
    if isinstance(term, Symbol):
        return 1.3 * len(term.letter) + 0.8 * max(len(term.below), len(term.above))
    if isinstance(term, Name):
        return len(term.text)
    if isinstance(term, str):
        return 4 if term == "\t" else len(term) + (1.5 if term in (*RELATIONS, *SIGNS) else 0)
    return _figure_width(ratio_figure(term, DIGITS) if isinstance(term, Ratio) else figure(term, DIGITS))


def _figure_width(number: Figure) -> float:
    return max(map(len, str(number).split("/")))


def _formula_width(latex: str) -> float:
    return len(re.sub(r"[{}^_\s]", "", re.sub(r"\\[A-Za-z]+", "x", latex)))
