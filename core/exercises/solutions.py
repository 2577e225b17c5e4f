"""Each answer written out, and as much of the working as gives no open question away."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

from ..analysis.analysis import Analysis
from ..analysis.document import Document, Question, View
from ..arrays import Floats
from ..content.elements import (
    Content,
    Equation,
    Name,
    Paragraph,
    Symbol,
    Term,
)
from ..content.numbers import figure, shows_exactly
from ..explanations.arithmetic import as_term
from ..explanations.digits import Digits
from ..explanations.fractions import fractions_of, shown_model, with_decimal
from ..explanations.notation import B, Notation, W, polynomial
from ..explanations.pages.working import derivation, derivation_content
from ..explanations.steps import STEP_KEYS
from ..fitting.model import Model
from ..fitting.problems.bayes_error import bayes_error
from ..fitting.problems.model import ProblemModel
from ..language import _
from .answers import decision_title, loss_table, pair_of, position, posteriors, right_answer, right_decisions
from .boundaries import boundary

LARGEST_DENOMINATOR = 10_000


def solution_content(question: Question, analysis: Analysis) -> Content:
    """In fractions, where the model is small enough to have them."""
    model = shown_model(analysis, View(exact=True)) or analysis.deciding()
    value = right_answer(question, model)
    if question.kind == "decision":
        names = _(" or ").join(map(decision_title, right_decisions(question, model)))
        return [Paragraph(_("Decision: {name}").format(name=names))]
    if question.kind == "boundary":
        return _boundary(question, analysis, model)
    if question.kind == "error":
        return [Equation(_error(model, float(value)))]
    if question.kind in ("posterior", "risk"):
        return [Equation(_at_a_point(question, model, float(value)))]
    return [model.symbols.equation(Equation(_parameter(question, model, value)))]


def _boundary(question: Question, analysis: Analysis, model: Model) -> Content:
    """As the working has it, if that has a step for it."""
    for step in derivation(analysis, view_for(question, model, View(exact=True)), "boundary"):
        if step.key == "boundary":
            return list(step.lines)
    function = boundary(model, *pair_of(question, model))
    return [Equation([*polynomial(function, model.inputs, Digits.of(model)), "=", 0])]


def _error(model: Model, value: float) -> list[Term]:
    assert isinstance(model, ProblemModel)
    fraction = bayes_error(model.problem).fraction
    if fraction is None:
        return [Name("P(error)"), "≈", value]
    return [Name("P(error)"), "=", fraction, "=" if shows_exactly(figure(value)) else "≈", value]


def _parameter(question: Question, model: Model, value: Floats) -> list[Term]:
    notation = Notation(model)
    exact = fractions_of(model)
    gaussians = exact.gaussians if exact and not (exact.tables or model.pipeline.dropped) else None
    k = position(question.of, model) if question.of else 0
    if question.kind == "mean":
        return [notation.mean(k), "=", as_term(gaussians.means[k] if gaussians else value)]
    if question.kind == "covariance":
        symbol = notation.sigma(k) if question.of else Symbol("Σ")
        return [symbol, "=", as_term(gaussians.covariances[k] if gaussians else value)]
    log_odds = gaussians.log_odds(k, position(question.against, model)) if gaussians else None
    if question.kind == "w":
        return [W, "=", as_term(log_odds.w if log_odds else value)]
    return [B, "=", *(with_decimal(log_odds.b) if log_odds else [float(value)])]


def _at_a_point(question: Question, model: Model, value: float) -> list[Term]:
    k = position(question.of, model)
    exact = fractions_of(model)
    rational = exact is not None and exact.gaussians is None  # counted columns alone give fractions

    def simplest(number: float) -> Fraction | float:
        simple = Fraction(number).limit_denominator(LARGEST_DENOMINATOR)
        if (rational or number.is_integer()) and math.isclose(simple, number, rel_tol=1e-13):
            return simple
        return number

    result: list[Term] = [simplest(value)]
    if isinstance(result[0], Fraction) and result[0].denominator > 1:
        result += ["=" if shows_exactly(figure(value)) else "≈", value]
    if question.kind == "posterior":
        exact_result = isinstance(result[0], Fraction)
        return [Name(model.symbols.posterior(k)), "=" if exact_result else "≈", *result]
    terms: list[Term] = []
    for loss, posterior in zip(loss_table(model)[:, k].tolist(), posteriors(question, model).tolist(), strict=True):
        terms += ["+", simplest(loss), "·", simplest(posterior)]
    return [Name(model.symbols.risk(k)), "=", *terms[1:], "=", *result]


# The working


def step_of(question: Question) -> int:
    """The position in STEP_KEYS of the step that answers it."""
    if question.kind == "covariance" and not question.of:
        return STEP_KEYS.index("shared")
    return STEP_KEYS.index("risk" if question.kind == "decision" else question.kind)


def given_away_by(document: Document, at: int) -> list[int]:
    """The questions that the working answers on its way to this one."""
    questions = document.exercise.questions if document.exercise else ()
    return [i for i, question in enumerate(questions) if step_of(question) <= step_of(questions[at])]


def step_number(question: Question, analysis: Analysis, view: View) -> int:
    """The number that the step which answers it has in the working."""
    return len(derivation(analysis, view, STEP_KEYS[step_of(question)]))


def view_for(question: Question, model: Model, view: View) -> View:
    """With the question's point as the probe, and its classes as the pair."""
    if question.at:
        return replace(view, probe=dict(question.at))
    if {question.of, question.against} <= set(model.classes):
        return replace(view, pair=pair_of(question, model))
    return view


def permitted_working(analysis: Analysis, view: View) -> Content:
    """All of it, unless questions are open. Then it goes as far as the closed ones, and stops before any open one."""
    document = analysis.document
    if not (document.exercise and document.unanswered):
        return derivation_content(analysis, view)
    questions = document.exercise.questions
    first_open = min(step_of(question) for question in questions if question.state == "open")
    reached = [step for step in map(step_of, questions) if step < first_open]
    rest = Paragraph(_("The rest of the working appears as the exercise's questions are answered or revealed."))
    if not reached:
        return [rest]
    if "posterior" in document.unanswered:  # the earlier steps would be worked out at the probe
        view = replace(view, probe=None)
    return [*derivation_content(analysis, view, STEP_KEYS[max(reached)]), rest]
