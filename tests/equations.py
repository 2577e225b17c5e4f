"""Works out the sides of shown equations, as a reader with a calculator would."""

import math
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

import numpy as np
from scipy.stats import norm

from core.content.elements import GAP, Equation, Exp, Matrix, Name, Ratio, Rounded, Struck, Symbol, unfolded

FUNCTIONS = {
    "ln": np.log,
    "exp": np.exp,
    "√": np.sqrt,
    "Φ": norm.cdf,
    "det": np.linalg.det,
    "diag": lambda square: np.diag(np.diag(square)),
}
REUSED = ("d", "m", "p", "U", "V")  # letters that stand for something new in each class's working
CONSTANTS = {"½": 0.5, "π": math.pi, "∞": math.inf}


class Unknown(Exception):
    """A symbol that no earlier line has given a value."""


def as_matrix(value):
    array = np.asarray(value, float)
    return array.reshape(-1, 1) if array.ndim < 2 else array


def name_of(term):
    if isinstance(term, Name):
        return term.text
    return f"{term.letter}_{term.below}".rstrip("_") + "*" * (term.above == "*")


def multiplied(left, right):
    if 1 in (left.size, right.size):
        return left * right
    return left @ right if left.shape[1] == right.shape[0] else left.T @ right


class Side:
    """A recursive-descent reading of one side. Every value is a matrix."""

    def __init__(self, terms, known):
        self.known, self.terms = known, []
        for term in terms:
            self.terms += ["(", *term.terms, ")"] if isinstance(term, Struck) else [term]

    def value(self):
        result = self.sum()
        assert not self.terms, self.terms
        return result

    def next_is(self, *operators):
        return bool(self.terms) and isinstance(self.terms[0], str) and self.terms[0] in operators

    def sum(self):
        result = 0.0
        while self.terms and not self.next_is(")", "]"):
            sign = -1 if self.next_is("+", "−") and self.terms.pop(0) == "−" else 1
            result = result + sign * self.product()
        return result

    def product(self):
        result = self.factor()
        while self.terms and not self.next_is("+", "−", ")", "]"):
            operator = self.terms.pop(0) if self.next_is("·", "×", "/") else ""
            result = result / self.factor() if operator == "/" else multiplied(result, self.factor())
        return result

    def factor(self):
        term = self.terms.pop(0)
        word = term if isinstance(term, str) else term.letter if isinstance(term, Symbol) and not term.below else ""
        if word in ("(", "["):
            result = self.sum()
            self.terms.pop(0)
        elif word in FUNCTIONS:
            result = as_matrix(FUNCTIONS[word](self.factor()))
        else:
            result = as_matrix(CONSTANTS[word] if word in CONSTANTS else self.atom(term))
        return result**2 if self.next_is("²") and self.terms.pop(0) else result

    def atom(self, term):
        match term:
            case int() | float() | Fraction():
                return term
            case Rounded():
                return term.value
            case Ratio():
                return term.numerator / term.denominator
            case Exp():
                return math.exp(term.log)
            case Matrix():
                return np.diag(term.values.astype(float)) if term.diagonal else term.values
            case Symbol() | Name() if name_of(term) in self.known:
                value = as_matrix(self.known[name_of(term)])
                powers = {"": np.copy, "*": np.copy, "T": np.transpose, "−1": np.linalg.inv, "2": np.square}
                return powers[getattr(term, "above", "")](value)
        raise Unknown(term)


def chains(content):
    """Each run of sides that are said to be equal. A line that starts with =, + or − goes on from the one before."""
    sides = []
    for element in unfolded(content):
        if not isinstance(element, Equation):
            continue
        first = element.terms[0]
        goes_on = isinstance(first, str) and (first == "=" or (first in "+−" and "=" not in element.terms))
        for term in element.terms if goes_on else [GAP, *element.terms]:
            if term == GAP:
                yield sides
                sides = [[]]
            elif term in ("=", "≈"):
                sides.append([])
            elif term == "←":
                sides += [[term], []]
            else:
                sides[-1].append(term)
    yield sides


def compared(content, known):
    """Pairs of values that should be equal, each with its sides. A line may add a symbol to those that are `known`."""
    for sides in chains(content):
        subject = sides[0][0] if sides and len(sides[0]) == 1 else None
        name = name_of(subject) if isinstance(subject, Symbol | Name) and getattr(subject, "above", "") in "*" else None
        is_weight = name and name.startswith("w_")  # of a feature, or of a class
        if name and (name.partition("_")[0] in REUSED or is_weight or ["←"] in sides):
            known.pop(name, None)
        values = []
        for side in sides:
            with suppress(Unknown):
                values.append(Side(side, known).value())
        if name and values:
            known.setdefault(name, values[-1])
        yield from ((before, after, sides) for before, after in pairwise(values))
