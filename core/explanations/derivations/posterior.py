"""Bayes' rule: as a sigmoid, and at one point."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from ...arrays import Floats
from ...content.elements import Content, Equation, Exp, Fold, Matrix, Name, Paragraph, Term
from ...fitting.problems.exact import WithLogs, fractions
from ...language import _
from ...models.bayes import Bayes
from ..in_fractions import with_decimal
from ..notation import X, Z, sigmoid_line
from . import proofs
from .arithmetic import added, as_term, equal, explained, quotient, times
from .steps import DerivationStep, Subject, prior_odds

LOG_ODDS = r"z=\ln\frac{p(x|C_1)\,P(C_1)}{p(x|C_2)\,P(C_2)}"
EVIDENCE = Name("p(x)")


def sigmoid_step(subject: Subject) -> DerivationStep:
    words = [_("Divide Bayes' rule through by its numerator. What is left is the sigmoid of the log odds z.")]
    if len(subject.model.classes) > 2:
        words.append(_("With more classes, σ(z) is the first class's share of these two."))
    formulas = [
        r"P(C_1|x)=\frac{p(x|C_1)P(C_1)}{p(x|C_1)P(C_1)+p(x|C_2)P(C_2)}",
        r"=\frac{1}{1+e^{-z}}=\sigma(z)",
        LOG_ODDS,
    ]
    folds = [Fold(_("From Bayes' rule to σ(z)"), proofs.sigmoid, "sigmoid")]
    return DerivationStep(_("Bayes' rule is a sigmoid"), " ".join(words), formulas, [], "sigmoid", folds)


def posterior_step(
    subject: Subject, bayes: Bayes, x: Floats, about_x: str = "", shown: Floats | None = None
) -> DerivationStep:
    """`shown` is x as the user would write it, where the features are coded. If it is empty, x is not written."""
    notation, likelihoods = subject.notation, _likelihoods(subject, bayes, x)
    names = {k: Name(f"p(x | {notation.tag(k)})") for k in subject.pair}
    lines = [
        *_x_line(subject, x if shown is None else shown),
        *(equal(name, likelihoods[k]) for k, name in names.items()),
    ]
    if np.isfinite(bayes.scores(x[None])[0, list(subject.pair)]).all():
        z, (first, second) = subject.log_odds_at(bayes, x), names.values()
        symbols: list[Term] = ["ln", "(", first, "/", second, ")", "+", *prior_odds(subject)]
        lines += [equal(Z, symbols, with_decimal(z) if isinstance(z, WithLogs) else z), sigmoid_line(float(z))]
    words = _("Put one point into both densities. σ(z) is then the posterior of C₁.")
    if len(subject.model.classes) > 2:
        words = _("Put one point into both densities. σ(z) is then the first class's share of these two.")
    folds = [Fold(_("The posteriors without z"), partial(shares, subject, bayes, x), "posterior:shares")]
    return DerivationStep(_("The posterior"), f"{words} {about_x}", [], lines, "posterior", folds)


def bayes_step(
    subject: Subject, bayes: Bayes, x: Floats, about_x: str = "", shown: Floats | None = None
) -> DerivationStep:
    """The sigmoid and the posterior in one step, for a model that has no w and b to find between them."""
    rule, point = sigmoid_step(subject), posterior_step(subject, bayes, x, shown=shown)
    return replace(
        rule, words=f"{rule.words} {about_x}", lines=point.lines, key=point.key, folds=[*rule.folds, *point.folds]
    )


def _x_line(subject: Subject, x: Floats) -> list[Equation]:
    if not len(x):
        return []
    if subject.exact and subject.has_short(x):
        return [equal(X, as_term(fractions(x)))]
    return [equal(X, Matrix(x) if len(x) > 1 else float(x[0]))]


def _likelihoods(subject: Subject, bayes: Bayes, x: Floats) -> list[Fraction | Exp]:
    if subject.exact and not subject.exact.gaussians:
        return list(subject.exact.counted_likelihoods(x))
    return [Exp(log) for log in bayes.log_densities(x[None])[0].tolist()]


def shares(subject: Subject, bayes: Bayes, x: Floats) -> Content:
    """Each class's prior times its likelihood, their sum, and each one's share of it."""
    notation, exact, scores = subject.notation, subject.exact, bayes.scores(x[None])[0]
    likelihoods, logs = _likelihoods(subject, bayes, x), bayes.log_priors + bayes.log_densities(x[None])[0]
    priors: list[Term] = list(exact.priors) if exact else bayes.priors.tolist()
    joints: list[Term] = [Exp(log) for log in logs.tolist()]
    products = [
        equal([notation.prior(k), Name(f"p(x | {notation.tag(k)})")], times(priors[k], likelihoods[k]))
        for k in subject.shown
    ]
    possible = bool(np.isfinite(scores).any())
    evidence: Term = Exp(float(np.logaddexp.reduce(logs)))
    posteriors: list[list[Term]] = []
    if possible:
        posteriors = [[Exp(log)] for log in (scores - np.logaddexp.reduce(scores)).tolist()]
    if exact and not exact.gaussians:
        joints, evidence = list(values := exact.priors * exact.counted_likelihoods(x)), Fraction(values.sum())
        posteriors = [[value / evidence] for value in values] if possible else []
    content = explained(
        _("Multiply each class's prior by its likelihood."),
        *(Equation([*own.terms, "=", joints[k]]) for own, k in zip(products, subject.shown, strict=True)),
    )
    if not possible:
        return [*content, Paragraph(_("Every product is 0, so this x has no posterior."))]

    addends = added([joint] for joint in joints) if len(subject.shown) == len(joints) else []
    quotients = [equal(notation.posterior(k), quotient(joints[k], evidence), posteriors[k]) for k in subject.shown]
    return [
        *content,
        *explained(_("Add these up over all the classes."), equal(EVIDENCE, addends, evidence)),
        *explained(_("Each posterior is its class's share of that sum."), *quotients),
    ]
