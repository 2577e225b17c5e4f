"""The notations that a user can choose from: ours, and that of Duda, Hart and Stork's Pattern Classification.

A model's `symbols` is its notation with its classes. Every page, caption and sheet takes its letters from there.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ..language import N_, _
from .elements import Content, Element, Equation, Fold, Formula, Grid, Name, Symbol, Term
from .numbers import LOWERED, class_symbol

T = TypeVar("T")

# In a general formula: the C of C_k, and the bias b or b_k, but not a letter of a command such as \bar, nor \mathrm{b}
_CLASS = re.compile(r"(?<![A-Za-z\\])C(?=_)")
_BIAS = re.compile(r"(?<![A-Za-z\\])(?<!mathrm\{)b(?![A-Za-z])(?:_(\w))?")
# An index that means a class of the pair, as in C_#1 and \mu_{#2j}; and whether another index follows it
_OF_PAIR = re.compile(r"#([12])(?=([#\w]?))")


@dataclass(frozen=True)
class Symbols:
    title: str  # not yet translated
    letter: str  # of a class
    latex_letter: str
    index: str  # of any class, as in gᵢ(x)
    before_z: tuple[Term, ...]  # another name of the log odds, with its =
    risk_formula: str
    bias_letter: str
    bias_index: str  # the 0 of w₀
    action_letter: str  # of a decision; without one, a decision goes by its class
    numbers_classes: bool  # whether classes always go by their positions, and never by their names
    rows_are_decisions: bool  # in a loss table; otherwise its rows are the true classes
    classes: tuple[str, ...] = ()
    pair_indices: tuple[str, str] = ("1", "2")  # what #1 and #2 become in a general formula

    def for_classes(self, classes: Iterable[str]) -> Symbols:
        return replace(self, classes=tuple(classes))

    # Classes and decisions, by their positions

    def indexed(self, index: int | str) -> str:
        """C₁ or ω₁. Any other name stays as it is."""
        index = str(index)
        return index if class_symbol(index) == index else self.letter + index.translate(LOWERED)

    def tag(self, k: int) -> str:
        """What stands below a letter that belongs to class k."""
        return str(k + 1) if self.numbers_classes else self.classes[k]

    def event(self, k: int) -> str:
        """Class k within a probability: ham, or ω₁."""
        return self.indexed(self.tag(k))

    def named(self, k: int, short: str = "") -> str:
        """Class k in a heading or a legend: ham, or ham (ω₁). `short` stands for a name that would not fit."""
        name = short or self.classes[k]
        return f"{name} ({self.event(k)})" if self._needs_key(k) else name

    def _needs_key(self, k: int) -> bool:
        """Not for a class that is called ω1 already."""
        return self.numbers_classes and self.classes[k].translate(LOWERED) != self.event(k)

    def prior(self, k: int) -> str:
        return f"P({self.event(k)})"

    def likelihood(self, k: int) -> str:
        return f"p(x | {self.event(k)})"

    def posterior(self, k: int) -> str:
        return f"P({self.event(k)} | x)"

    def posterior_title(self, k: int) -> str:
        """For an axis or a colour bar, which must say for itself what ω₁ is."""
        return self._with_key(self.posterior(k), k)

    def likelihood_title(self, k: int) -> str:
        return self._with_key(self.likelihood(k), k)

    def _with_key(self, title: str, k: int) -> str:
        if self._needs_key(k) and self.classes[k] != self.tag(k):
            return f"{title}, {self.event(k)} = {self.classes[k]}"
        return title

    @property
    def any_likelihood(self) -> str:
        return f"p(x | {self.letter})"

    @property
    def any_joint(self) -> str:
        return f"P({self.letter}) {self.any_likelihood}"

    @property
    def any_posterior(self) -> str:
        return f"P({self.letter} | x)"

    def action(self, j: int) -> str:
        """The decision for class j: ham, or α₁. The one after the last class is to decline."""
        if self.action_letter:
            return self.action_letter + str(j + 1).translate(LOWERED)
        return self.event(j) if j < len(self.classes) else _("decline")

    def named_action(self, j: int, name: str) -> str:
        """A decision in a heading: ham, or ham (α₁)."""
        return f"{name} ({self.action(j)})" if self.action_letter else name

    def risk(self, j: int) -> str:
        return f"R({self.action(j)} | x)"

    # The loss table

    def loss_order(self, true: T, decided: T) -> tuple[T, T]:
        """As row and column, which are also the two indices of λ."""
        return (decided, true) if self.rows_are_decisions else (true, decided)

    def loss_rows(self, rows: Sequence[Sequence[T]]) -> list[list[T]]:
        """From a row for each true class to the table as it is written. It also leads back."""
        return [list(row) for row in (zip(*rows, strict=True) if self.rows_are_decisions else rows)]

    def loss(self, true: str, decided: str) -> str:
        """λ with its indices, in LaTeX."""
        row, column = self.loss_order(true, decided)
        return rf"\lambda_{{{row}{column}}}"

    @property
    def pair_losses(self) -> tuple[str, str, str, str]:
        """For a general formula, the λ of a hit, a miss, a false alarm and a correct rejection of the class #1."""
        return self.loss("#1", "#1"), self.loss("#1", "#2"), self.loss("#2", "#1"), self.loss("#2", "#2")

    @property
    def loss_meaning(self) -> str:
        if self.rows_are_decisions:
            return _("λ has the decision first and the true class second.")
        return _("λ has the true class first and the decision second.")

    @property
    def loss_corner(self) -> str:
        """It says which axis of the table is which."""
        return _("decision ↓  true class →") if self.rows_are_decisions else _("true class ↓  decision →")

    # Mathematics is written once, with C_k and b, and with #1 and #2 as the indices of the two classes whose log odds
    # z is. None of this reads a `Name` or a text, which may be a user's.

    @property
    def bias(self) -> str:
        """b or w₀, for a sentence."""
        return self.bias_letter + self.bias_index.translate(LOWERED)

    def formula(self, latex: str) -> str:
        """One of our own general formulas, in this notation."""

        def bias(found: re.Match[str]) -> str:
            return f"{self.bias_letter}_{{{found[1] or ''}{self.bias_index}}}" if self.bias_index else found[0]

        def index(found: re.Match[str]) -> str:
            own = self.pair_indices[int(found[1]) - 1]
            if all(len(number) == 1 for number in self.pair_indices):
                return own
            return f"{own}," if found[2] else f"{{{own}}}"  # λ_{1,12} is not λ_{11,2}

        latex = _OF_PAIR.sub(index, latex)
        return _CLASS.sub(lambda _found: self.latex_letter, _BIAS.sub(bias, latex))

    def equation(self, equation: Equation) -> Equation:
        return equation if self._is_ours else Equation([self._term(term) for term in equation.terms])

    def written(self, content: Content) -> Content:
        """Our own content, with its formulas and symbols in this notation. A formula about a pair belongs in a step."""
        return content if self._is_ours else [self._element(element) for element in content]

    def fold(self, fold: Fold) -> Fold:
        return replace(fold, content=lambda: [self._element(element) for element in fold.elements])

    @property
    def _is_ours(self) -> bool:
        return self.letter == OURS.letter and self.bias == OURS.bias

    def _element(self, element: Element) -> Element:
        if isinstance(element, Formula):
            return Formula(self.formula(element.latex))
        if isinstance(element, Equation):
            return self.equation(element)
        if isinstance(element, Fold):
            return self.fold(element)
        if isinstance(element, Grid):
            header = [self.equation(cell) if isinstance(cell, Equation) else cell for cell in element.header]
            return replace(element, header=header)
        return element

    def _term(self, term: Term) -> Term:
        if isinstance(term, Symbol) and term.letter == "b":
            return replace(term, letter=self.bias_letter, below=term.below + self.bias_index)
        if isinstance(term, Symbol) and term.letter == "C":
            return replace(term, letter=self.letter)
        return term


OURS = Symbols(
    N_("genclf's notation (C₁, b)"),
    letter="C",
    latex_letter="C",
    index="k",
    before_z=(),
    risk_formula=r"R(j|x)=\sum_k\lambda_{kj}P(C_k|x)",
    bias_letter="b",
    bias_index="",
    action_letter="",
    numbers_classes=False,
    rows_are_decisions=False,
)
DUDA_HART_STORK = Symbols(
    N_("Duda et al.'s notation (ω₁, w₀)"),
    letter="ω",
    latex_letter=r"\omega",
    index="i",
    before_z=(Name("g(x)"), "="),
    risk_formula=r"R(\alpha_i|x)=\sum_j\lambda_{ij}P(\omega_j|x)",
    bias_letter="w",
    bias_index="0",
    action_letter="α",
    numbers_classes=True,
    rows_are_decisions=True,
)
USUAL_NOTATION = "genclf"
NOTATIONS = {USUAL_NOTATION: OURS, "dhs": DUDA_HART_STORK}
