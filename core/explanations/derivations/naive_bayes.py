"""The derivation of naive Bayes. Each kind of factor adds its own steps by registering here."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import singledispatch

import numpy as np

from ...arrays import Floats
from ...content.elements import Exp, Matrix, Name, Symbol, Term
from ...fitting.factors import Factor
from ...language import _
from ...models.densities.categorical import Bernoulli, Categorical
from ...models.densities.density import Density
from ...models.densities.normal import Normal
from ...models.gaussian import Gaussian
from ...models.naive_bayes import NaiveBayes
from ...models.quadratic import Quadratic
from ..densities.categorical import count_ratio
from ..densities.product import feature_likelihoods
from ..notation import A, B, W, joined, signed
from .gaussian import estimate_steps
from .steps import DerivationStep, Subject, bayes_step, derive, line, prior_odds, priors_step, together_step

MOST_COLUMNS = 6
MOST_VALUES = 6


@derive.register(NaiveBayes)
def _naive_bayes(classifier: NaiveBayes, subject: Subject) -> Iterator[DerivationStep]:
    yield priors_step(subject, classifier)
    for factor in subject.model.kept_factors:
        yield from factor_steps(factor.densities[0], factor, subject)
    x, shown, about_x = _example(subject)
    yield _product(subject, x, about_x)
    if len(classifier.priors) > 1:
        step = bayes_step(subject, classifier, x, shown=shown)
        if subject.model.bags:  # a text is no vector, and its words' weights have been given
            yield replace(step, lines=step.lines[1:])
            return
        yield step
        if z := classifier.contrast(*subject.pair):
            yield _weights_and_bias(subject, z)
            if not subject.model.pipeline.steps:
                yield together_step(subject, z)


def _example(subject: Subject) -> tuple[Floats, Floats, str]:
    """A row of kept features, the same row as the user would write it, and where it came from."""
    pipeline = subject.model.pipeline
    if not pipeline.steps and not subject.model.bags and not subject.model.spec.multinomial:
        return subject.x, subject.x, subject.about_x
    if subject.probe is not None and not np.isnan(subject.probe).any():
        return pipeline.encode(subject.probe[None])[0], subject.probe, _("Here x is the probe.")
    x = subject.x.copy()
    for factor in subject.model.kept_factors:
        x[factor.positions] = typical_values(factor.densities[0], factor, x[factor.positions])
    return x, pipeline.decode(x[None])[0], _("Here x is a typical row; pin the probe to choose it.")


def _product(subject: Subject, x: Floats, about_x: str) -> DerivationStep:
    likelihoods, lines = feature_likelihoods(subject.model, x), []
    for k in subject.shown:
        logs = [float(likelihood.logs[k]) for likelihood in likelihoods]
        factors = joined([*map(Exp, logs)] or [1], "·", MOST_COLUMNS)
        lines.append(line(Name(f"p(x | {subject.notation.tag(k)})"), "=", *factors, "=", Exp(sum(logs))))
    words = _("Within a class the features are taken to be independent, so their likelihoods multiply.")
    return DerivationStep(_("The naive assumption"), f"{words} {about_x}", [r"p(x|C_k)=\prod_j p(x_j|C_k)"], lines)


def _weights_and_bias(subject: Subject, z: Quadratic) -> DerivationStep:
    formulas, weights = [], dict[int, list[Term]]()
    for factor in subject.model.kept_factors:
        found = factor_weights(factor.densities[0], factor, subject.pair)
        formulas += found.formulas
        weights |= dict(zip(factor.positions, found.terms, strict=False))
    lines = [line(Symbol("w", str(j + 1)), "=", *weights[j], "=", float(z.w[j])) for j in sorted(weights)]
    lines.append(line(W, "=", Matrix(z.w)))
    if z.A is not None:
        formulas.append(r"A_{jj}=-\frac{1}{2\sigma_{1j}^2}+\frac{1}{2\sigma_{2j}^2}")
        lines.append(line(A, "=", Matrix(z.A, diagonal=True)))

    first, second = subject.pair
    at_zero = feature_likelihoods(subject.model, np.zeros(len(z.w)))
    constants = [float(likelihood.logs[first] - likelihood.logs[second]) for likelihood in at_zero]
    if not 0 < len(constants) <= MOST_COLUMNS:
        constants = [sum(constants)]
    formulas.append(r"b=\sum_j\ln\frac{p(x_j=0|C_1)}{p(x_j=0|C_2)}+\ln\frac{P(C_1)}{P(C_2)}")
    lines.append(line(B, "=", *signed([(c, []) for c in constants]), "+", *prior_odds(subject), "=", z.b))
    words = _(
        "The logarithm turns the product into a sum, with a weight for each feature. b is z where every feature is 0."
    )
    return DerivationStep(_("The weights w and the bias b"), words, formulas, lines)


# What a factor may add


@dataclass(frozen=True)
class Weights:
    formulas: list[str] = field(default_factory=list)
    terms: list[list[Term]] = field(default_factory=list)  # how the weights of its first features are worked out


@singledispatch
def factor_steps(density: Density, factor: Factor[Density], subject: Subject) -> Iterator[DerivationStep]:
    """How it is estimated."""
    yield from ()


@singledispatch
def factor_weights(density: Density, factor: Factor[Density], pair: tuple[int, int]) -> Weights:
    return Weights()


@singledispatch
def typical_values(density: Density, factor: Factor[Density], between_means: Floats) -> Floats:
    return between_means


# Normal factors


@factor_steps.register(Normal)
def _normal_steps(density: Normal, factor: Factor[Normal], subject: Subject) -> Iterator[DerivationStep]:
    gaussian = Gaussian(np.ones(len(factor.densities)), factor.densities)
    yield from estimate_steps(subject, gaussian, subject.moments.of_columns(factor.positions), "diagonal")


@factor_weights.register(Normal)
def _normal_weights(density: Normal, factor: Factor[Normal], pair: tuple[int, int]) -> Weights:
    first, second = (factor.densities[k] for k in pair)
    terms = []
    for j in range(min(len(factor.positions), MOST_COLUMNS)):
        plus: tuple[float, list[Term]] = (first.mean[j], ["/", float(first.covariance.variances[j])])
        minus: tuple[float, list[Term]] = (-second.mean[j], ["/", float(second.covariance.variances[j])])
        terms.append(signed([plus, minus]))
    return Weights([r"w_j=\frac{\mu_{1j}}{\sigma_{1j}^2}-\frac{\mu_{2j}}{\sigma_{2j}^2}"], terms)


# Counted factors


@factor_steps.register(Categorical)
def _counting(density: Categorical, factor: Factor[Categorical], subject: Subject) -> Iterator[DerivationStep]:
    lines = []
    for j, column in enumerate(factor.columns[:MOST_COLUMNS]):
        for k in subject.shown:
            probabilities = factor.densities[k].probabilities[density.outcomes_of(j)]
            for v, value in enumerate((column.levels or ())[:MOST_VALUES]):
                event = Name(f"P({column.name}: {value} | {subject.notation.tag(k)})")
                lines.append(line(event, "=", count_ratio(factor, j, v, k), "=", float(probabilities[v])))
    words = _(
        "Count how often a class has each of a column's V values. Adding α to every count keeps a rare value possible."
    )
    if len(factor.columns) > MOST_COLUMNS or density.sizes.max() > MOST_VALUES:
        words += " " + _("The first columns and values are shown.")
    yield DerivationStep(_("Counting"), words, [r"P(x_j=v\,|\,C_k)=\frac{n_{kv}+\alpha}{n_k+\alpha V}"], lines)


@factor_weights.register(Bernoulli)
def _bernoulli_weights(density: Bernoulli, factor: Factor[Bernoulli], pair: tuple[int, int]) -> Weights:
    def log_odds(j: int, k: int) -> list[Term]:
        of_0, of_1 = factor.densities[k].probabilities[density.outcomes_of(j)].tolist()
        return ["ln", "(", of_1, "/", of_0, ")"]

    shown = range(min(len(factor.positions), MOST_COLUMNS))
    terms: list[list[Term]] = [[*log_odds(j, pair[0]), "−", *log_odds(j, pair[1])] for j in shown]
    return Weights([r"w_j=\ln\frac{P(1|C_1)}{P(0|C_1)}-\ln\frac{P(1|C_2)}{P(0|C_2)}"], terms)


@typical_values.register(Categorical)
def _commonest(density: Categorical, factor: Factor[Categorical], between_means: Floats) -> Floats:
    counts = np.sum([own.counts for own in factor.densities], axis=0)
    return np.array(
        [counts[density.outcomes_of(j)].argmax() if size else np.nan for j, size in enumerate(density.sizes)]
    )
