"""Losses in words and sums: the table, the conditional risks at one x, and the rule for two classes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from ..content.elements import Cell, Content, Equation, Fold, Grid, Heading, Name, Paragraph, Symbol, Term
from ..content.numbers import elided, number
from ..content.symbols import Symbols
from ..data.numbers import as_fraction, typed_name
from ..fitting.late import exact_forms
from ..fitting.losses import decision_of, gives_losses
from ..fitting.model import Model
from ..fitting.spec import ModelSpec
from ..language import _
from ..models.decision import DECLINED

MOST_CLASSES = 6  # whose risks are written out, and whose terms a sum shows
MOST_IN_TABLE = 12

Posteriors = Sequence[float] | Sequence[Fraction]


def weighs_errors(model: Model) -> bool:
    """Whether the decision is that of the least risk, under losses that were given."""
    if model.spec.minimax:
        return False
    return len(model.classes) > 1 and (model.decision.by_risk or bool(model.spec.costs))


def loss_term(loss: float) -> int | float | Fraction:
    """A loss as it was typed: 6, 0.25 or 1/3."""
    exact = as_fraction(float(loss))
    if exact.denominator == 1 and abs(exact) < 10**6:
        return int(exact)
    return exact if "/" in typed_name(float(loss)) else float(loss)


def loss_content(model: Model) -> Content:
    """The loss table, if there is more to the decision than costs."""
    if not gives_losses(model.spec):
        return []
    content: Content = [Heading(_("Losses"))]
    if len(model.classes) <= MOST_IN_TABLE:
        content.append(loss_grid(model))
    return [*content, *map(Paragraph, rule_lines(model))] if weighs_errors(model) else content


def loss_grid(model: Model) -> Grid:
    """In the direction of the model's notation, with a corner that says which that is."""
    symbols = model.symbols
    losses = decision_of(model.spec, model.classes).losses
    true = [symbols.named(k) for k in range(len(model.classes))]
    names = [*model.classes, _("Decline")][: losses.shape[1]]
    decided = [symbols.named_action(j, name) for j, name in enumerate(names)]
    down, across = symbols.loss_order(true, decided)
    entries = symbols.loss_rows(losses.tolist())
    rows: list[list[Cell]] = [[title, *map(loss_term, row)] for title, row in zip(down, entries, strict=True)]
    return Grid([symbols.loss_corner, *across], rows)


def loss_folds(model: Model) -> list[Fold]:
    """The table behind a sum of risks, if it is small enough to show."""
    if len(model.classes) > MOST_IN_TABLE:
        return []
    return [Fold(_("The loss table"), lambda: [loss_grid(model)], "losses")]


def threshold_formula(symbols: Symbols) -> str:
    """The log odds at which two decisions have the same risk."""
    hit, miss, false_alarm, rejection = symbols.pair_losses
    return rf"\ln\frac{{{false_alarm}-{rejection}}}{{{miss}-{hit}}}"


def rule_in_brief(spec: ModelSpec) -> str:
    """For settings with a loss table, or declining."""
    if spec.reject is None:
        return _("The loss table decides.")
    return _("Declines if the least risk is above {loss}.").format(loss=typed_name(spec.reject))


def rule_lines(model: Model) -> list[str]:
    """How the decision is taken; with two classes, as ranges of the positive class's posterior."""
    decision = model.decision
    if len(model.classes) != 2:
        lines = [_("The decision is the class with the least conditional risk.")]
        if decision.reject is not None:
            lines.append(_("If even that is above {loss}, decline.").format(loss=typed_name(decision.reject)))
        return lines
    actions = [action for action, _z in decision.stretches()]
    positive = model.pair[0]
    if positive == 0:
        levels = [odds / (1 + odds) for odds in _odds(model)]
    else:  # the same ranges, seen from the second class
        actions.reverse()
        levels = [1 / (1 + odds) for odds in reversed(_odds(model))]
    ends = ["", *map(_level_text, levels), ""]
    posterior = model.symbols.posterior(positive)
    lines = []
    for action, (low, high) in zip(actions, pairwise(ends), strict=True):
        if low and high:
            condition = f"{low} < {posterior} < {high}"
        elif low:
            condition = f"{posterior} > {low}"
        else:
            condition = f"{posterior} < {high}"
        wording = _("{decision} if {condition}.") if low or high else _("{decision}, whatever x is.")
        lines.insert(0, wording.format(decision=_verdict(model, action), condition=condition))
    if decision.reject is not None and len(model.classes) not in actions:
        lines.append(_("Declining never has the least risk."))
    return lines


def _verdict(model: Model, action: int) -> str:
    if action == len(model.classes):
        return _("Decline")
    return _("Decide {name}").format(name=model.symbols.named(action))


def _odds(model: Model) -> list[Fraction]:
    """With two classes, the posterior odds of the first at which the decision changes, from the least up."""
    actions = [action for action, _z in model.decision.stretches()]
    first, second = ([as_fraction(loss) for loss in row] for row in model.decision.losses.tolist())
    return [(second[b] - second[a]) / (first[a] - first[b]) for a, b in pairwise(actions)]


def _level_text(level: Fraction) -> str:
    if level.denominator <= 1000:
        return typed_name(level)
    return number(float(level), 3, float(1 - level) / 10)


def boundary_lines(model: Model, z: Sequence[Term], first: int, second: int) -> Content:
    """The equation of each boundary that the losses give. `z` is the log odds, written out."""
    title = Symbol(_("Boundary:"))
    decision = model.decision
    if len(model.classes) > 2:
        threshold = decision.threshold(first, second)
        if math.isnan(threshold):
            return [Paragraph(_("With this loss table, z alone does not decide between these two classes."))]
        return [Equation([title, *z, "=", threshold])]
    levels = _odds(model)
    if first == 1:  # z is then the logarithm of the second class's odds
        levels = [1 / odds for odds in reversed(levels)]
    lines: Content = [Equation([title, *z, "=", *_logarithm(odds)]) for odds in reversed(levels)]
    return lines or [Paragraph(_("With these losses the decision is the same everywhere, so there is no boundary."))]


def threshold_lines(model: Model) -> list[Equation]:
    """With two classes: the z at which deciding either has the same risk, worked out from the table."""
    if len(model.classes) != 2:
        return []
    z = model.decision.threshold(*model.pair)
    if math.isnan(z):
        return []
    (a, b), (c, d) = model.decision.losses[np.ix_(model.pair, model.pair)].tolist()

    def less(x: float, y: float) -> list[Term]:
        return ["(", loss_term(x), "+" if y < 0 else "−", loss_term(abs(y)), ")"]

    return [Equation([Symbol("z"), "=", "ln", "[", *less(c, d), "/", *less(b, a), "]", "=", z])]


def _logarithm(odds: Fraction) -> list[Term]:
    value = math.log(odds.numerator) - math.log(odds.denominator)
    if odds == 1:
        return [0]
    return ["ln", "(", odds, ")", "≈", value] if max(odds.numerator, odds.denominator) < 10**4 else [value]


def risk_lines(model: Model, posteriors: Posteriors) -> list[Equation]:
    """Each action's conditional risk as a sum. Of many classes, only those with the least risks."""
    decision = model.decision
    exact = isinstance(posteriors[0], Fraction)
    shares = np.array(posteriors, float)
    lines = []
    for j in sorted(np.argsort(decision.risks(shares), kind="stable")[:MOST_CLASSES].tolist()):
        losses = decision.losses[:, j].tolist()
        terms: list[Term] = []
        for k in elided(range(len(losses)), MOST_CLASSES):
            if k is None:
                terms += ["+", "⋯"]
            else:
                loss = as_fraction(abs(losses[k])) if exact else loss_term(abs(losses[k]))
                terms += ["−" if losses[k] < 0 else "+", loss, "·", posteriors[k]]
        total = np.dot(exact_forms.fractions(losses), np.array(posteriors)) if exact else float(np.dot(losses, shares))
        if terms[0] == "+":
            del terms[0]
        lines.append(Equation([Name(model.symbols.risk(j)), "=", *terms, "=", total]))
    if decision.reject is not None:
        lines.append(Equation([Name(model.symbols.risk(len(model.classes))), "=", loss_term(decision.reject)]))
    return lines


def verdict_text(model: Model, posteriors: Posteriors, chosen: int) -> str:
    """Why this action is taken, above all where it is not the likeliest class."""
    if chosen == DECLINED:
        return _("Every class has a risk above the loss of declining, so the model declines.")
    named = model.symbols.named
    likeliest = max(range(len(posteriors)), key=lambda k: posteriors[k])
    if math.isclose(posteriors[likeliest], posteriors[chosen]):
        return _("Deciding {name} has the least risk.").format(name=named(chosen))
    wording = _("{likeliest} is the likeliest class, with P = {posterior}, but deciding {name} has the least risk.")
    return wording.format(likeliest=named(likeliest), posterior=number(posteriors[likeliest]), name=named(chosen))


def risk_content(model: Model, posteriors: Posteriors, chosen: int) -> Content:
    table = [loss_grid(model)] if len(model.classes) <= MOST_CLASSES else []
    return [
        Heading(_("Conditional risks"), remark=_("loss × posterior, summed")),
        *table,
        *risk_lines(model, posteriors),
        Paragraph(verdict_text(model, posteriors, chosen)),
    ]
