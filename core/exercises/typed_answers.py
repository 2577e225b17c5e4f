"""Reads a typed answer, such as -9/4 + ln 2 or 0.731. It is parsed by this grammar, and never run as code:

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | call}
signed  = {"+" | "-"} (atom ["^" signed])
atom    = number ["%"] | "e" | "pi" | "(" sum ")" | call
call    = ("ln" | "log" | "exp" | "sqrt") atom
"""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from operator import add, mul, sub, truediv

from ..language import N_
from ..notices import Refusal

LONGEST = 120  # characters
FUNCTIONS: dict[str, Callable[[float], float]] = {"ln": math.log, "log": math.log, "exp": math.exp, "sqrt": math.sqrt}
CONSTANTS = {"e": math.e, "pi": math.pi}

_NUMBER = re.compile(r"(?=\.?[0-9])[0-9]*(?:\.([0-9]*))?(?:e([-+]?[0-9]+))?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{'|'.join([*FUNCTIONS, *CONSTANTS])}|\S")
_SPELLINGS = {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "⁄": "/", "。": ".", "√": "sqrt", "π": "pi"}
_FRACTIONS = {"½": "(1/2)", "⅓": "(1/3)", "⅔": "(2/3)", "¼": "(1/4)", "¾": "(3/4)"}


@dataclass(frozen=True)
class Typed:
    value: float
    error: float = 0.0  # how far it may be from the number meant, if its decimals were rounded


def typed_answer(text: str) -> Typed:
    if len(text) > LONGEST:
        raise Refusal("not-a-number", N_("An answer can have at most {count} characters."), count=LONGEST)
    tokens = [match.group() for match in _TOKEN.finditer(_plain(text))]
    try:
        typed = _AnswerParser(tokens).parse()
    except Refusal:
        raise
    except (ArithmeticError, ValueError):
        wording = N_("“{text}” has no value. Look for a division by 0, or the logarithm of a negative number.")
        raise Refusal("not-a-number", wording, text=text) from None
    except SyntaxError:
        wording = N_("“{text}” cannot be read. Type a fraction, a decimal, or a sum such as -9/4 + ln(2).")
        raise Refusal("not-a-number", wording, text=text) from None
    if re.fullmatch("[-+]?[0-9]+", "".join(tokens)):  # alone, a whole number may be rounded too
        return Typed(typed.value, 0.5)
    return typed


def _plain(text: str) -> str:
    """In ASCII, from any keyboard. Raised digits are left, to be refused: normalising would turn 10² into 102."""
    text = text.translate(str.maketrans(_SPELLINGS | _FRACTIONS))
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


class _AnswerParser:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = [*tokens, ""]

    def parse(self) -> Typed:
        result = self._sum()
        if self._next:
            raise SyntaxError
        return result

    @property
    def _next(self) -> str:
        return self._tokens[0]

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop(0) if self._next in wanted else ""

    def _sum(self) -> Typed:
        result = self._product()
        while self._next in ("+", "-"):
            operation = add if self._take("+", "-") == "+" else sub
            result = _apply(operation, result, self._product())
        return result

    def _product(self) -> Typed:
        result = self._signed()
        while self._next in ("*", "/", *FUNCTIONS):
            if self._next == "sqrt":  # people read 1/2 sqrt(3) in two ways, but 1/2 ln 3 only in one
                raise SyntaxError
            operation = truediv if self._take("*", "/") == "/" else mul
            result = _apply(operation, result, self._signed())
        return result

    def _signed(self) -> Typed:
        if self._take("+"):
            return self._signed()
        if self._take("-"):
            operand = self._signed()
            return Typed(-operand.value, operand.error)
        base = self._atom()
        if self._take("^"):
            return _apply(math.pow, base, self._signed())
        return base

    def _atom(self) -> Typed:
        if self._take("("):
            result = self._sum()
            if not self._take(")"):
                raise SyntaxError
            return result
        name = self._take(*CONSTANTS)
        if name:
            return Typed(CONSTANTS[name])
        name = self._take(*FUNCTIONS)
        if name:
            bracketed = self._next == "("
            argument = self._atom()
            if not bracketed and self._next in ("/", "^"):
                wording = N_("Put brackets around what {name} applies to, as in {name}(2/3) or {name}(2)/3.")
                raise Refusal("ambiguous-number", wording, name=name)
            return _apply(FUNCTIONS[name], argument)
        return self._number()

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
        return Typed(value, 0.5 * scale * 10.0 ** (int(exponent or 0) - len(decimals or "")))
