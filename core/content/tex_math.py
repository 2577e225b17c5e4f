"""Equations in TeX's notation, which LaTeX and MathJax share. The two differ in how they take words."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .elements import Equation, Matrix, Name, Ratio, Struck, Symbol, Term
from .numbers import Figure, entries, exact, figure
from .sums import rounded
from .tex_characters import MATH
from .wrapping import wrapped

DIGITS = 4
MATRIX_LIMIT = 6  # rows and columns of a matrix
LINE_WIDTH = 68  # characters

_OPERATORS = {"ln": r"\ln", "det": r"\det", "exp": r"\exp", "\t": r"\qquad"}


@dataclass(frozen=True)
class TexMath:
    words: Callable[[str], str]  # from plain text to mathematics that shows it

    def displayed(self, equation: Equation) -> str:
        """What goes between the marks of a displayed equation."""
        lines = [
            self.inline(terms) for terms in wrapped(rounded(equation.terms, DIGITS), LINE_WIDTH, DIGITS, MATRIX_LIMIT)
        ]
        return lines[0] if len(lines) == 1 else r"\begin{aligned} &" + r" \\ &\quad ".join(lines) + r" \end{aligned}"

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
            rows = r" \\ ".join(" & ".join(map(self._figure, row)) for row in entries(term, DIGITS, MATRIX_LIMIT))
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
            return MATH[word]
        return word.replace("−", "-") if re.fullmatch("[A-Za-z]|k?[-−]?[0-9]+", word) else self.words(word)
