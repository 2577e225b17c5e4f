"""The log odds at the probe, and Bayes' rule there in fractions."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from ..arrays import Floats
from ..content.elements import Content, Equation, Heading, Paragraph, Term
from ..fitting.model import Model
from ..fitting.noise import Noise
from ..fitting.problems.exact import ExactModel, Fractions, WithLogs, fractions
from ..language import _
from .digits import Digits
from .fractions import fractions_of, is_short, log_terms, with_decimal
from .notation import NARROW, B, Notation, W, X, Z, sigmoid_line, signed


def exact_at(model: Model, x: Floats) -> ExactModel | None:
    """The model's fractions, unless the kept features x are too long to be shown as fractions."""
    exact, present = fractions_of(model), x[~np.isnan(x)]
    return exact if exact and np.isfinite(present).all() and is_short(fractions(present)) else None


def exact_joints(model: Model, row: Floats) -> tuple[Fractions, Fractions] | None:
    """Each class's likelihood and joint, if the model is shown in fractions and only counted features are present."""
    if (exact := fractions_of(model)) is None:
        return None
    x = model.pipeline.encode(row[None])[0]
    if not np.isnan(x[exact.measured]).all():
        return None
    likelihoods = exact.counted_likelihoods(x)
    return likelihoods, likelihoods * exact.priors


def log_odds_at(model: Model, row: Floats, scores: Floats, pair: tuple[int, int]) -> Content:
    first, second = pair
    if scores[first] == scores[second] == -np.inf:
        return []
    noise, notation = Noise.of(model), Notation(model)
    z = noise.score(float(scores[first] - scores[second]))
    title = _("Log odds of {first} against {second}").format(first=model.classes[first], second=model.classes[second])
    meaning: list[Term] = [Z, "=", "ln", "[", notation.posterior(first), "/", notation.posterior(second), "]", "="]
    function, x = noise.form(model.contrast(first, second)), model.pipeline.expand(row[None])[0]
    linear = function is not None and function.A is None and not np.isnan(x).any() and not model.bags
    summed: list[Term] = [Z, "=", W, "·", X, "+", B, "="]

    content: Content = [Heading(title)]
    if (exact := exact_at(model, x)) and np.isfinite(z):
        value = exact.log_odds_at(x, first, second)
        content.append(Equation([*meaning, *with_decimal(value)]))
        if linear and not exact.tables:
            form = exact.log_odds(first, second)
            products = list(zip(form.w, map(_times, fractions(x)), strict=True))
            content.append(Equation([*summed, *signed(products), *_added(form.b), "=", *log_terms(value)]))
        return [*content, sigmoid_line(z)]

    content.append(Equation([*meaning, z]))
    if function and linear:
        digits = Digits.of(model)
        parts: list[tuple[float, list[Term]]] = [(digits.constant(noise.score(float(function.w @ x))), [])]
        if len(x) <= NARROW:
            parts = list(zip(digits.weights(function.w), map(_times, digits.values(x, function.w)), strict=True))
        content.append(Equation([*summed, *signed([*parts, (digits.constant(function.b), [])]), "=", z]))
    content.append(sigmoid_line(z))
    if fractions_of(model) and not exact:
        content.append(Paragraph(_("The probe has too many digits for fractions. Type a simpler point above.")))
    return content


def _times(value: float | Fraction) -> list[Term]:
    return ["·", value] if value >= 0 else ["·", "(", value, ")"]


def _added(number: WithLogs) -> list[Term]:
    head, *rest = log_terms(number)
    if isinstance(head, Fraction) and head < 0:
        return ["−", -head, *rest]
    return [head, *rest] if head == "−" else ["+", head, *rest]
