"""Reads a typed answer, such as -9/4 + ln 2 or x2 = 3 - 2x1. It is parsed by this grammar, and never run as code:

equation = sum ["=" sum]
sum      = product {("+" | "-") product}
product  = signed {["*" | "/"] signed}
signed   = {"+" | "-"} (atom ["^" signed])
atom     = number ["%"] | "e" | "pi" | variable | "(" sum ")" | call
call     = ("ln" | "log" | "exp" | "sqrt" | "phi") atom

A product needs no sign before a call; nor, in an equation, before a variable or a bracket.
"""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import add, mul, truediv

from ..fitting.problems.overlap import normal_cdf
from ..language import N_
from ..notices import Refusal

LONGEST = 120  # characters
THREE_DIGITS = 0.005  # the most that rounding to three significant digits moves a number, relative to its size
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "ln": math.log,
    "log": math.log,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "phi": normal_cdf,
}
CONSTANTS = {"e": math.e, "pi": math.pi}

_NUMBER = re.compile(r"(?=\.?[0-9])[0-9]*(?:\.([0-9]*))?(?:e([-+]?[0-9]+))?")
_SIGNS = {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "⁄": "/", "。": "."}
_LETTERS = {"√": "sqrt", "π": "pi", "Φ": "phi"}
_FRACTIONS = {"½": "(1/2)", "⅓": "(1/3)", "⅔": "(2/3)", "¼": "(1/4)", "¾": "(3/4)"}
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_SEPARATORS = (",", ";", "、", "or", "and", "或", "和")  # between two thresholds


@dataclass(frozen=True)
class Typed:
    value: float
    error: float = 0.0  # how far it may be from the number meant, if its decimals were rounded


# The coefficient of each product of variables, by their positions in order: () is the constant, and (0, 0) is x₁².
Polynomial = dict[tuple[int, ...], Typed]


def typed_answer(text: str) -> Typed:
    with _refusing(text, N_("“{text}” cannot be read. Type a fraction, a decimal, or a sum such as -9/4 + ln(2).")):
        tokens = _tokens(_plain(text), {})
        typed = _number_in(_AnswerParser(tokens, {}).expression())
    if re.fullmatch("[-+]?[0-9]+", "".join(tokens)):  # alone, a whole number may be rounded too
        return Typed(typed.value, 0.5)
    return typed


def typed_equation(text: str, variables: Mapping[str, int], three_digits: bool = False) -> Polynomial:
    """What the equation says is 0. Several, such as x = 1 or x = 3, are multiplied.

    `variables` has each name's position. With `three_digits`, every decimal counts as having at least three.
    """
    with _refusing(text, N_("“{text}” cannot be read. Type an equation, such as 2x1 - x2 + ln 2 = 0 or x = 3/2.")):
        names = {_in_an_equation(name): j for name, j in variables.items()}
        plain = _in_an_equation(text)
        if "±" in plain:
            plain = plain.replace("±", "+") + ";" + plain.replace("±", "-")
        plain = re.sub(r"^\s*[zgd]\s*(\(x\))?\s*=(?=.*=)", "", plain)  # as in g(x) = 2x1 - x2 = 0
        equations = _AnswerParser(_tokens(plain, names), names, three_digits).equations()
        return reduce(_times, equations)


@contextmanager
def _refusing(text: str, if_unreadable: str) -> Iterator[None]:
    if len(text) > LONGEST:
        raise Refusal("not-a-number", N_("An answer can have at most {count} characters."), count=LONGEST)
    try:
        yield
    except Refusal:
        raise
    except (ArithmeticError, ValueError):
        wording = N_("“{text}” has no value. Look for a division by 0, or the logarithm of a negative number.")
        raise Refusal("not-a-number", wording, text=text) from None
    except SyntaxError:
        raise Refusal("not-a-number", if_unreadable, text=text) from None


def _tokens(text: str, variables: Mapping[str, int]) -> list[str]:
    words = sorted([*variables, *FUNCTIONS, *CONSTANTS, *_SEPARATORS], key=len, reverse=True)
    pattern = "|".join([_NUMBER.pattern, *map(re.escape, words), r"\S"])
    return [match.group() for match in re.finditer(pattern, text)]


def _in_an_equation(text: str) -> str:
    """x₁², x_1^2 and X1**2 are all x1^2."""
    text = _plain(text).translate(_SUBSCRIPTS)
    return text.replace("x_", "x").replace("²", "^2").replace("**", "^")


def _plain(text: str) -> str:
    """In ASCII, from any keyboard. Raised digits are left, to be refused: normalising would turn 10² into 102."""
    text = text.translate(str.maketrans(_SIGNS | _LETTERS | _FRACTIONS))
    text = "".join(map(_normalise, text)).lower()
    if re.search(r"(?<![0-9.])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])", text):
        wording = N_("“{text}” could have a decimal comma or a thousands separator. Type it without the comma.")
        raise Refusal("ambiguous-number", wording, text=text)
    return re.sub("(?<=[0-9]),(?=[0-9])", ".", text)


def _normalise(character: str) -> str:
    if unicodedata.category(character) == "No":  # such as ²
        return character
    return unicodedata.normalize("NFKC", character)


def _apply(function: Callable[..., float], *operands: Typed) -> Typed:
    """The error of the result is the furthest that the operands' errors can move it."""
    value = function(*(operand.value for operand in operands))
    if not math.isfinite(value):
        raise OverflowError
    ends = product(*((operand.value - operand.error, operand.value + operand.error) for operand in operands))
    return Typed(value, max(abs(function(*end) - value) for end in ends))


def _plus(first: Polynomial, second: Polynomial) -> Polynomial:
    total = dict(first)
    for term, coefficient in second.items():
        total[term] = _apply(add, total.get(term, Typed(0.0)), coefficient)
    return total


def _negated(polynomial: Polynomial) -> Polynomial:
    return {term: Typed(-coefficient.value, coefficient.error) for term, coefficient in polynomial.items()}


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for left, right in product(first, second):
        term = tuple(sorted(left + right))
        if len(term) > 2:
            raise _not_quadratic()
        total = _plus(total, {term: _apply(mul, first[left], second[right])})
    return total


def _divided(polynomial: Polynomial, divisor: Typed) -> Polynomial:
    return {term: _apply(truediv, coefficient, divisor) for term, coefficient in polynomial.items()}


def _power(base: Polynomial, exponent: Typed) -> Polynomial:
    if any(base) and exponent.value == 2:
        return _times(base, base)
    return {(): _apply(math.pow, _number_in(base), exponent)}


def _number_in(polynomial: Polynomial) -> Typed:
    """Where only a number can stand: under a fraction's line, in an exponent, or inside a function."""
    if any(polynomial):
        raise _not_quadratic()
    return polynomial[()]


def _not_quadratic() -> Refusal:
    return Refusal("not-a-number", N_("Simplify the equation until it is linear or quadratic in the features."))


class _AnswerParser:
    def __init__(self, tokens: list[str], variables: Mapping[str, int], three_digits: bool = False) -> None:
        self._tokens = [*tokens, ""]
        self._variables = variables
        self._three_digits = three_digits

    def expression(self) -> Polynomial:
        result = self._sum()
        self._check_end()
        return result

    def equations(self) -> list[Polynomial]:
        results = [self._equation()]
        while self._take(*_SEPARATORS):
            results.append(self._equation())
        self._check_end()
        return results

    def _check_end(self) -> None:
        if self._next:
            raise SyntaxError

    @property
    def _next(self) -> str:
        return self._tokens[0]

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop(0) if self._next in wanted else ""

    def _equation(self) -> Polynomial:
        """The left side less the right. With one feature, a number alone is a threshold."""
        left = self._sum()
        if self._take("="):
            return _plus(left, _negated(self._sum()))
        if not any(left) and set(self._variables.values()) == {0}:
            return _plus({(0,): Typed(1.0)}, _negated(left))
        return left

    def _sum(self) -> Polynomial:
        result = self._product()
        while self._next in ("+", "-"):
            result = _plus(result, self._product())  # the product takes the sign
        return result

    def _product(self) -> Polynomial:
        starts_a_factor = [*FUNCTIONS, *self._variables, "("] if self._variables else FUNCTIONS
        result = self._signed()
        while self._next in ("*", "/", *starts_a_factor):
            if self._next == "sqrt":  # people read 1/2 sqrt(3) in two ways, but 1/2 ln 3 only in one
                raise SyntaxError
            if self._take("*", "/") == "/":
                result = _divided(result, _number_in(self._signed()))
            else:
                result = _times(result, self._signed())
        return result

    def _signed(self) -> Polynomial:
        if self._take("+"):
            return self._signed()
        if self._take("-"):
            return _negated(self._signed())
        base = self._atom()
        if self._take("^"):
            return _power(base, _number_in(self._signed()))
        return base

    def _atom(self) -> Polynomial:
        if self._take("("):
            result = self._sum()
            if not self._take(")"):
                raise SyntaxError
            return result
        name = self._take(*self._variables)
        if name:
            return {(self._variables[name],): Typed(1.0)}
        name = self._take(*CONSTANTS)
        if name:
            return {(): Typed(CONSTANTS[name])}
        name = self._take(*FUNCTIONS)
        if name:
            bracketed = self._next == "("
            argument = _number_in(self._atom())
            if not bracketed and self._next in ("/", "^"):
                wording = N_("Put brackets around what {name} applies to, as in {name}(2/3) or {name}(2)/3.")
                raise Refusal("ambiguous-number", wording, name=name)
            return {(): _apply(FUNCTIONS[name], argument)}
        return {(): self._number()}

    def _number(self) -> Typed:
        match = _NUMBER.fullmatch(self._next)
        if not match:
            raise SyntaxError
        self._tokens.pop(0)
        decimals, exponent = match.groups()
        scale = 0.01 if self._take("%") else 1.0
        value = float(match.group()) * scale
        if not math.isfinite(value):
            raise OverflowError
        if decimals is None and exponent is None and scale == 1:
            return Typed(value)
        error = 0.5 * scale * 10.0 ** (int(exponent or 0) - len(decimals or ""))
        if self._three_digits:
            error = min(error, THREE_DIGITS * value)
        return Typed(value, error)
