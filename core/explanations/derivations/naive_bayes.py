"""The working of naive Bayes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...content.elements import Exp, Matrix, Name, Symbol, Term
from ...language import _
from ...models.estimate import Form
from ...models.naive_bayes import NaiveBayes
from ..notation import A, B, W, count_ratio, joined, signed
from .gaussian import estimate_steps
from .steps import DerivationStep, Subject, bayes_step, line, prior_odds, priors_step, together_step

MOST_COLUMNS = 6
MOST_VALUES = 6


def naive_bayes_steps(subject: Subject, estimate: NaiveBayes) -> Iterator[DerivationStep]:
    yield priors_step(subject, estimate)
    if estimate.gaussian:
        yield from estimate_steps(
            subject, estimate.gaussian, subject.moments.of_columns(estimate.continuous), "diagonal"
        )
    if estimate.factors:
        yield _counting(subject, estimate)
    x, whence = _example(subject, estimate)
    yield _product(subject, estimate, x, whence)
    if len(estimate.priors) > 1:
        yield bayes_step(subject, estimate, x, "")
        if form := estimate.contrast(*subject.pair):
            yield _form(subject, estimate, form)
            yield from [] if estimate.factors else [together_step(subject, form)]


def _example(subject: Subject, estimate: NaiveBayes) -> tuple[Floats, str]:
    if subject.probed is not None or not estimate.factors:
        return subject.x, subject.whence
    x = subject.x.copy()
    for factor in estimate.factors:
        x[factor.column] = factor.stand_ins[factor.counts.sum(axis=0).argmax()] if len(factor.outcomes) else np.nan
    return x, _("Here x is a typical row; pin the probe to choose it.")


def _counting(subject: Subject, estimate: NaiveBayes) -> DerivationStep:
    names, tag, lines = subject.model.coding.kept_names, subject.notation.tag, []
    for factor in estimate.factors[:MOST_COLUMNS]:
        for k in subject.shown:
            for v, value in enumerate(factor.names[:MOST_VALUES]):
                event = Name(f"P({names[factor.column]}: {value} | {tag(k)})")
                lines.append(line(event, "=", count_ratio(factor, k, v), "=", float(factor.probabilities[k, v])))
    words = [
        _(
            "Count how often a class has each of a column's V values. Adding α to every count keeps a rare value "
            "possible."
        )
    ]
    if len(estimate.factors) > MOST_COLUMNS or max(len(factor.names) for factor in estimate.factors) > MOST_VALUES:
        words.append(_("The first columns and values are shown."))
    return DerivationStep(
        _("Counting"), " ".join(words), [r"P(x_j=v\,|\,C_k)=\frac{n_{kv}+\alpha}{n_k+\alpha V}"], lines
    )


def _product(subject: Subject, estimate: NaiveBayes, x: Floats, whence: str) -> DerivationStep:
    logs, lines = estimate.log_factors(x), []
    for k in subject.shown:
        factors = joined([Exp(log) for log in logs[:, k].tolist()], "·", MOST_COLUMNS)
        lines.append(line(Name(f"p(x | {subject.notation.tag(k)})"), "=", *factors, "=", Exp(float(logs[:, k].sum()))))
    words = _("Within a class the features are taken to be independent, so their likelihoods multiply.")
    return DerivationStep(_("The naive assumption"), f"{words} {whence}", [r"p(x|C_k)=\prod_j p(x_j|C_k)"], lines)


def _form(subject: Subject, estimate: NaiveBayes, form: Form) -> DerivationStep:
    (a, b), gaussian = subject.pair, estimate.gaussian
    formulas, weights = [], dict[int, list[Term]]()
    if gaussian:
        formulas.append(r"w_j=\frac{\mu_{1j}}{\sigma_{1j}^2}-\frac{\mu_{2j}}{\sigma_{2j}^2}")
        for at, j in enumerate(estimate.continuous[:MOST_COLUMNS]):
            parts: list[tuple[float, list[Term]]] = [
                (sign * gaussian.means[k, at], ["/", float(gaussian.covariance(k).values[at])])
                for k, sign in ((a, 1), (b, -1))
            ]
            weights[j] = signed(parts)
    for factor in estimate.factors[:MOST_COLUMNS]:
        odds: list[list[Term]] = [
            ["ln", "(", float(factor.probabilities[k, 1]), "/", float(factor.probabilities[k, 0]), ")"] for k in (a, b)
        ]
        weights[factor.column] = [*odds[0], "−", *odds[1]]
    if estimate.factors:
        formulas.append(r"w_j=\ln\frac{P(1|C_1)}{P(0|C_1)}-\ln\frac{P(1|C_2)}{P(0|C_2)}")
    lines = [line(Symbol("w", str(j + 1)), "=", *weights[j], "=", float(form.w[j])) for j in sorted(weights)]
    lines.append(line(W, "=", Matrix(form.w)))
    if form.A is not None:
        formulas.append(r"A_{jj}=-\frac{1}{2\sigma_{1j}^2}+\frac{1}{2\sigma_{2j}^2}")
        lines.append(line(A, "=", Matrix(form.A, diagonal=True)))

    zero = np.zeros(len(form.w))
    for factor in estimate.factors:
        zero[factor.column] = factor.stand_ins[0]
    logs = estimate.log_factors(zero)
    constants = (logs[:, a] - logs[:, b]).tolist()
    rest: list[tuple[float, list[Term]]] = [
        (c, []) for c in (constants if len(constants) <= MOST_COLUMNS else [sum(constants)])
    ]
    formulas.append(r"b=\sum_j\ln\frac{p(x_j=0|C_1)}{p(x_j=0|C_2)}+\ln\frac{P(C_1)}{P(C_2)}")
    lines.append(line(B, "=", *signed(rest), "+", *prior_odds(subject), "=", form.b))
    words = _(
        "The logarithm turns the product into a sum, with a weight for each feature. b is z where every feature is 0."
    )
    return DerivationStep(_("The weights w and the bias b"), words, formulas, lines)
