"""Whether an answer is right, and if not, what may have gone wrong."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from operator import add, mul, sub, truediv
from typing import Literal

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Document, Question
from ..arrays import Flags, Floats
from ..language import N_, _
from ..notices import Refusal
from .edits import set_question
from .questions import decisions, right_answer, right_decisions
from .slips import slips

NOISE = 1e-9  # of floating-point arithmetic, relative to the largest entry
NEAR = 0.02  # a wrong answer this close, relative to its size, was probably rounded too early


@dataclass(frozen=True)
class Feedback:
    verdict: Literal["right", "coarse", "slip", "near", "wrong", "unread"]
    message: str
    entries: tuple[int, ...] = ()  # those at fault, row by row

    @property
    def right(self) -> bool:
        return self.verdict == "right"


@dataclass(frozen=True)
class _Answer:
    values: Floats
    errors: Floats  # of rounding

    def equals(self, target: Floats) -> Flags:
        return abs(self.values - target.ravel()) <= _noise(target)

    def rounds(self, target: Floats) -> Flags:
        """Whether each entry is the target's, as far as its decimals go."""
        return abs(self.values - target.ravel()) <= self.errors + _noise(target)

    @property
    def precise(self) -> Flags:
        """Three significant digits, two that reach the second decimal place, or four decimal places."""
        errors, sizes = self.errors * (1 - NOISE), abs(self.values)
        return (errors <= 0.005 * sizes) | ((errors <= 0.005) & (errors <= 0.05 * sizes)) | (errors <= 0.00005)


def _noise(target: Floats) -> float:
    return NOISE * min(float(abs(target).max()), 1.0) + 1e-13 * (1 + float(abs(target).max()))


def mark(question: Question, analysis: Analysis) -> Feedback:
    """Of the question's own `answer`. A `Refusal` says that the model has no answer to it."""
    right = right_answer(question, analysis.deciding())
    texts = [*question.answer, *[""] * right.size][: right.size]
    if blank := _where([not text.strip() for text in texts]):
        return Feedback("unread", _("Fill in every entry.") if right.size > 1 else _("Give an answer first."), blank)
    if question.kind == "decision":
        return _mark_decision(question, analysis)
    typed = []
    for at, text in enumerate(texts):
        try:
            typed.append(typed_answer(text))
        except Refusal as refusal:
            return Feedback("unread", str(refusal), (at,))
    answer = _Answer(np.array([entry.value for entry in typed]), np.array([entry.error for entry in typed]))
    if answer.equals(right).all():
        return Feedback("right", _("Right."))
    return _mark_inexact(answer, right, slips(question, analysis))


def _mark_inexact(answer: _Answer, right: Floats, known: list[tuple[str, Floats]]) -> Feedback:
    for words, value in known:
        if answer.equals(value).all() and not (answer.rounds(right) & answer.precise).all():
            return Feedback("slip", words)
    exact, rounded = answer.equals(right), answer.rounds(right)
    fitting = [(words, value) for words, value in known if answer.rounds(value).all()]
    if rounded.all():
        # A slip that rounds to the same digits counts only while one more place is a fair thing to ask.
        doubtful = bool(fitting) & (answer.errors > 0.0005 * np.maximum(abs(answer.values), 1) * (1 + NOISE))
        if coarse := _where(~exact & (~answer.precise | doubtful)):
            return Feedback("coarse", _("That is too coarse to tell. Give more decimal places, or a fraction."), coarse)
        return Feedback("right", _("Right, to the places given."))
    for words, value in fitting:
        if (answer.equals(value) | answer.precise).all():
            return Feedback("slip", words)
    wrong = _where(~rounded)
    if (rounded | (abs(answer.values - right.ravel()) <= NEAR * abs(right.ravel()))).all():
        return Feedback(
            "near", _("Close, but not right. Keep more places as you work, and round only at the end."), wrong
        )
    if len(wrong) < right.size:
        return Feedback("wrong", _("Not yet. Look again at the marked entries."), wrong)
    return Feedback("wrong", _("Not right. Try again, or open the working."), wrong)


def _mark_decision(question: Question, analysis: Analysis) -> Feedback:
    model, chosen = analysis.deciding(), question.answer[0]
    if chosen in right_decisions(question, model):
        return Feedback("right", _("Right."))
    if chosen not in decisions(model):
        return Feedback("unread", _("Choose from {names}.").format(names=_(", ").join(decisions(model))), (0,))
    for words, value in slips(question, analysis):
        if value == decisions(model).index(chosen):
            return Feedback("slip", words)
    return Feedback("wrong", _("Not right. Try again, or open the working."), (0,))


def _where(flags: Sequence[bool] | Flags) -> tuple[int, ...]:
    return tuple(np.flatnonzero(flags).tolist())


def answered(analysis: Analysis, at: int, answer: Sequence[str]) -> Document:
    """The document with this answer to one of its questions, which a right answer closes."""
    document = analysis.document
    assert document.exercise
    question = replace(document.exercise.questions[at], answer=tuple(answer))
    if question.state == "open" and mark(question, analysis).right:
        question = replace(question, state="right")
    return set_question(document, at, question)


# Reads a typed answer, such as -9/4 + ln 2 or 0.731. It is parsed by the grammar below, and never run as code.
#
# sum     = product {("+" | "-") product}
# product = signed {("*" | "/") signed | call}
# signed  = {"+" | "-"} (atom ["^" signed])
# atom    = number ["%"] | "e" | "pi" | "(" sum ")" | call
# call    = ("ln" | "log" | "exp" | "sqrt") atom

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
        typed = _Parser(tokens).whole()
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
    text = "".join(c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text).lower()
    if re.search(r"(?<![0-9.])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])", text):
        wording = N_("“{text}” could have a decimal comma or a thousands separator. Type it without the comma.")
        raise Refusal("ambiguous-number", wording, text=text)
    return re.sub("(?<=[0-9]),(?=[0-9])", ".", text)


def _apply(function: Callable[..., float], *operands: Typed) -> Typed:
    """The error of the result is the furthest that the operands' errors can move it."""
    value = function(*(operand.value for operand in operands))
    if not math.isfinite(value):
        raise OverflowError
    ends = product(*((operand.value - operand.error, operand.value + operand.error) for operand in operands))
    return Typed(value, max(abs(function(*end) - value) for end in ends))


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = [*tokens, ""]

    def whole(self) -> Typed:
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
        while sign := self._take("+", "-"):
            result = _apply(add if sign == "+" else sub, result, self._product())
        return result

    def _product(self) -> Typed:
        result = self._signed()
        while (sign := self._take("*", "/")) or self._next in FUNCTIONS:
            if not sign and self._next == "sqrt":  # 1/2 sqrt(3) is read both ways; 1/2 ln 3 only in one
                raise SyntaxError
            result = _apply(truediv if sign == "/" else mul, result, self._signed())
        return result

    def _signed(self) -> Typed:
        if sign := self._take("+", "-"):
            operand = self._signed()
            return operand if sign == "+" else Typed(-operand.value, operand.error)
        base = self._atom()
        return _apply(math.pow, base, self._signed()) if self._take("^") else base

    def _atom(self) -> Typed:
        if self._take("("):
            result = self._sum()
            if not self._take(")"):
                raise SyntaxError
            return result
        if name := self._take(*CONSTANTS):
            return Typed(CONSTANTS[name])
        if name := self._take(*FUNCTIONS):
            bracketed = self._next == "("
            argument = self._atom()
            if not bracketed and self._next in ("/", "^"):
                wording = N_("Put brackets around what {name} applies to, as in {name}(2/3) or {name}(2)/3.")
                raise Refusal("ambiguous-number", wording, name=name)
            return _apply(FUNCTIONS[name], argument)
        return self._number()

    def _number(self) -> Typed:
        if not (match := _NUMBER.fullmatch(self._next)):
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
