"""The derivation of naive Bayes. Each kind of factor adds its own steps by registering here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial, singledispatch

import numpy as np

from ....arrays import Floats
from ....content.elements import Content, Equation, Exp, Fold, Name, Ratio, Symbol, Term
from ....fitting.factors import Factor
from ....fitting.noise import Noise
from ....language import _
from ....models.densities.categorical import Bernoulli, Categorical
from ....models.densities.density import Density
from ....models.densities.normal import Normal
from ....models.gaussian import Gaussian
from ....models.naive_bayes import NaiveBayes
from ....models.quadratic import Quadratic
from ... import proofs
from ...arithmetic import equal, explained, product, quotient, square_term, total, written
from ...fractions import with_decimal
from ...notation import A, B, W, X, Z, joined, signed
from ...steps import (
    XT,
    DerivationStep,
    Subject,
    bayes_step,
    cross_entropy_steps,
    derive,
    in_numbers,
    posterior_step,
    prior_odds,
    priors_step,
    shares,
    sigmoid_step,
    smoothed_ratio,
)
from ..gaussian.bayes_error import table_error_step
from ..gaussian.derivation import decision_steps, density_step
from ..gaussian.estimates import estimate_steps
from ..gaussian.normals import Normals
from .tables import feature_likelihoods

MOST_COLUMNS = 6
MOST_VALUES = 6


@derive.register(NaiveBayes)
def _naive_bayes(classifier: NaiveBayes, subject: Subject) -> Iterator[DerivationStep]:
    model = subject.model
    yield priors_step(subject, classifier)
    for factor in model.kept_factors:
        yield from factor_steps(factor.densities[0], factor, subject)
    x, shown, about_x = example_row(subject)
    yield _product(subject, x, about_x)
    normals = [density for density in model.kept_factors[0].densities if isinstance(density, Normal)]
    if normals and len(model.kept_factors) == 1:  # it is the Gaussian model with a diagonal Σ
        gaussian = Gaussian(classifier.priors, tuple(normals))
        yield from decision_steps(Normals(subject, gaussian, model.kept_factors[0].positions, "diagonal"))
    elif len(classifier.priors) > 1:
        yield from _decision_steps(subject, classifier, x, shown)
    if not model.is_estimated:
        yield table_error_step(subject)
    yield from cross_entropy_steps(subject)


def _decision_steps(subject: Subject, classifier: NaiveBayes, x: Floats, shown: Floats) -> Iterator[DerivationStep]:
    model = subject.model
    if model.bags or not all(column.numeric for column in model.input_columns):
        shown = np.empty(0)  # words make no vector
    z = None if model.bags else classifier.contrast(*subject.pair)
    if z is None:
        lines = [element for element in shares(subject, classifier, x) if isinstance(element, Equation)]
        words = _("Multiply each class's prior by its likelihood. Its posterior is its share of all these products.")
        yield DerivationStep(_("Bayes' rule"), words, [r"P(C_k|x)=\frac{P(C_k)\,p(x|C_k)}{p(x)}"], lines, "posterior")
        step = bayes_step(subject, classifier, x, shown=shown)
        yield replace(step, folds=step.folds[:1])
        return
    if not model.pipeline.dropped:
        z = Noise.of(model).form(z) or z
    yield sigmoid_step(subject)
    if z.A is not None:
        words = _("A Gaussian feature whose variances differ keeps a term in x².")
        formula = r"A_{jj}=-\frac{1}{2\sigma_{1j}^2}+\frac{1}{2\sigma_{2j}^2}"
        exact = subject.exact.log_odds(*subject.pair).A if subject.exact else None
        lines = [equal(A, subject.digits.square(z.A) if exact is None else square_term(exact))]
        yield DerivationStep(_("The quadratic terms remain"), words, [formula], lines, "A")
    yield from (_weights(subject, z), _bias(subject, z))
    step = posterior_step(subject, classifier, x, shown=shown)
    if not model.pipeline.steps:
        again = Fold(_("The same z from w and b"), partial(_z_at_x, z, x), "posterior:weights")
        step = replace(step, folds=[*step.folds, again])
    yield step


def example_row(subject: Subject) -> tuple[Floats, Floats, str]:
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
    likelihoods, exact, lines = feature_likelihoods(subject.model, x), subject.exact, []
    for k in subject.shown:
        logs = [float(likelihood.logs[k]) for likelihood in likelihoods]
        factors: list[Term] = [
            exact.tables[own.position][k, int(x[own.position])] if exact and own.position in exact.tables else Exp(log)
            for own, log in zip(likelihoods, logs, strict=True)
        ]
        result = exact.counted_likelihoods(x)[k] if exact and not exact.gaussians else Exp(sum(logs))
        lines.append(
            equal(Name(f"p(x | {subject.notation.tag(k)})"), joined(factors or [1], "·", MOST_COLUMNS), result)
        )
    words = [_("Within a class the features are taken to be independent, so their likelihoods multiply."), about_x]
    names = subject.model.pipeline.kept_names
    values = [f"{names[own.position]} = {own.value}" for own in likelihoods if isinstance(own.value, str)]
    if 0 < len(values) <= MOST_COLUMNS and not subject.model.bags:
        words.append(_("Its values are {values}.").format(values=", ".join(values)))
    formula = r"p(x|C_k)=p(x_1|C_k)\cdots p(x_D|C_k)"
    return DerivationStep(_("The naive assumption"), " ".join(words), [formula], lines, "product")


def _weights(subject: Subject, z: Quadratic) -> DerivationStep:
    formulas, weights, algebra = [], dict[int, list[Term]](), [proofs.independent_log_odds]
    for factor in subject.model.kept_factors:
        found = factor_weights(factor.densities[0], factor, subject)
        formulas += found.formulas
        algebra += found.proofs
        weights |= dict(zip(factor.positions, found.terms, strict=False))
    exact = subject.exact.weights(*subject.pair) if subject.exact else None
    decimals = subject.digits.weights(z.w)
    lines = [
        equal(Symbol("w", str(j + 1)), weights[j], with_decimal(exact[j]) if exact else decimals[j])
        for j in sorted(weights)
    ]
    lines.append(equal(W, subject.digits.vector(z.w)))
    words = _("The logarithm turns the product into a sum, with a weight for each feature.")
    fold = Fold(_("Multiply out z, term by term"), lambda: [element for proof in algebra for element in proof()], "w")
    return DerivationStep(_("The weights w"), words, formulas, lines, "w", [fold])


def _bias(subject: Subject, z: Quadratic) -> DerivationStep:
    (first, second), zero = subject.pair, np.zeros(len(z.w))
    at_zero = feature_likelihoods(subject.model, zero)
    constants = [total(likelihood.logs[first], -likelihood.logs[second]) for likelihood in at_zero]
    if not 0 < len(constants) <= MOST_COLUMNS:
        constants = [float(sum(constants))]
    terms: list[Term] = [*signed([(constant, []) for constant in constants]), "+", *prior_odds(subject)]
    result = with_decimal(subject.exact.log_odds(first, second).b) if subject.exact else subject.digits.constant(z.b)
    formulas = [r"b=b_1+\cdots+b_D+\ln\frac{P(C_1)}{P(C_2)}", r"b_j=\ln\frac{p(x_j=0|C_1)}{p(x_j=0|C_2)}"]
    return DerivationStep(
        _("The bias b"), _("b is z where every feature is 0."), formulas, [equal(B, terms, result)], "b"
    )


def _z_at_x(z: Quadratic, x: Floats) -> Content:
    symbols: list[Term] = [W, "·", X, "+", B]
    parts = [product(z.w, x), z.b]
    if z.A is not None:
        symbols, parts = [XT, A, X, "+", *symbols], [product(z.A, x**2), *parts]
    result = equal(Z, symbols, written((part, []) for part in parts), total(*parts))
    return explained(_("The sum is the same z, found without working out a density."), result)


# What a factor may add


@dataclass(frozen=True)
class Weights:
    formulas: list[str] = field(default_factory=list)
    terms: list[list[Term]] = field(default_factory=list)  # how the weights of its first features are worked out
    proofs: list[Callable[[], Content]] = field(default_factory=list)  # the algebra behind the formulas


@singledispatch
def factor_steps(density: Density, factor: Factor[Density], subject: Subject) -> Iterator[DerivationStep]:
    """How it is estimated."""
    yield from ()


@singledispatch
def factor_weights(density: Density, factor: Factor[Density], subject: Subject) -> Weights:
    return Weights()


@singledispatch
def typical_values(density: Density, factor: Factor[Density], between_means: Floats) -> Floats:
    return between_means


# Normal factors


def _normals(factor: Factor[Normal], subject: Subject) -> Normals:
    return Normals(subject, Gaussian(np.ones(len(factor.densities)), factor.densities), factor.positions, "diagonal")


@factor_steps.register(Normal)
def _normal_steps(density: Normal, factor: Factor[Normal], subject: Subject) -> Iterator[DerivationStep]:
    normals = _normals(factor, subject)
    yield density_step(normals)
    yield from estimate_steps(normals)


@factor_weights.register(Normal)
def _normal_weights(density: Normal, factor: Factor[Normal], subject: Subject) -> Weights:
    normals, terms = _normals(factor, subject), []
    for j in range(min(len(factor.positions), MOST_COLUMNS)):
        first, second = (quotient(normals.mean(k)[j], normals.sigma(k)[j]) for k in subject.pair)
        terms.append([*first, "−", *second])
    return Weights(
        [r"w_j=\frac{\mu_{1j}}{\sigma_{1j}^2}-\frac{\mu_{2j}}{\sigma_{2j}^2}"], terms, [proofs.normal_weight]
    )


# Counted factors


def _probability(subject: Subject, factor: Factor[Categorical], j: int, v: int, k: int) -> Fraction | float:
    if subject.exact:
        return Fraction(subject.exact.tables[factor.positions[j]][k, v])
    return float(factor.densities[k].probabilities[factor.densities[k].outcomes_of(j)][v])


def _event(subject: Subject, factor: Factor[Categorical], j: int, v: int, k: int) -> Name:
    column = factor.columns[j]
    return Name(f"P({column.name} = {(column.levels or ())[v]} | {subject.notation.tag(k)})")


@factor_steps.register(Categorical)
def _counting(density: Categorical, factor: Factor[Categorical], subject: Subject) -> Iterator[DerivationStep]:
    lines = []
    for j, size in enumerate(density.sizes[:MOST_COLUMNS].tolist()):
        for k in subject.shown:
            counts = factor.densities[k].smoothed_counts[density.outcomes_of(j)]
            for v in range(min(size, MOST_VALUES)):
                ratio, result = Ratio(float(counts[v]), float(counts.sum())), _probability(subject, factor, j, v, k)
                plain = not subject.model.is_estimated or subject.exact
                lines.append(equal(_event(subject, factor, j, v, k), [] if plain else ratio, result))
    cut = len(factor.columns) > MOST_COLUMNS or density.sizes.max() > MOST_VALUES
    note = " " + _("The first columns and values are shown.") if cut else ""
    if not subject.model.is_estimated:
        words = _("The probability of each value in each class is given, so there is nothing to count.")
        yield DerivationStep(_("The given probabilities"), words + note, [], lines, "counting")
        return
    words = _("Count how often a class has each of a column's V values.")
    if density.alpha:
        words += " " + _("Adding α to every count keeps a value possible in a class that never had it.")
    else:
        words += " " + _("With α = 0, a value that a class never had rules that class out.")
    folds = [why_counting(subject), in_numbers("counting", partial(_counting_in_numbers, subject, factor))]
    formula = r"P(x_j=v\,|\,C_k)=\frac{n_{kv}+\alpha}{n_k+\alpha V}"
    yield DerivationStep(_("Counting"), words + note, [formula], lines, "counting", folds)


def why_counting(subject: Subject) -> Fold:
    return Fold(_("Why counting is best"), partial(proofs.best_shares, subject.model.spec.alpha > 0), "counting")


def _counting_in_numbers(subject: Subject, factor: Factor[Categorical]) -> Content:
    content: Content = []
    for j, column in enumerate(factor.columns[:MOST_COLUMNS]):
        for k in subject.shown:
            own = factor.densities[k]
            counts = own.counts[own.outcomes_of(j)].tolist()
            lines = []
            for v, count in enumerate(counts[:MOST_VALUES]):
                ratio: list[Term] = [Ratio(count, sum(counts))] if sum(counts) else []
                if own.alpha:
                    ratio = smoothed_ratio(subject, count, sum(counts), len(counts))
                lines.append(equal(_event(subject, factor, j, v, k), ratio, _probability(subject, factor, j, v, k)))
            words = _("Class {name} has n = {count} rows with a value of {column}, which has V = {size} values.")
            name = subject.model.classes[k]
            content += explained(
                words.format(name=name, count=round(sum(counts)), column=column.name, size=len(counts)), *lines
            )
    return content


@factor_weights.register(Bernoulli)
def _bernoulli_weights(density: Bernoulli, factor: Factor[Bernoulli], subject: Subject) -> Weights:
    def log_odds(j: int, k: int) -> list[Term]:
        return ["ln", "(", *quotient(*(_probability(subject, factor, j, v, k) for v in (1, 0))), ")"]

    (first, second), shown = subject.pair, range(min(len(factor.positions), MOST_COLUMNS))
    terms: list[list[Term]] = [[*log_odds(j, first), "−", *log_odds(j, second)] for j in shown]
    formula = r"w_j=\ln\frac{P(1|C_1)}{P(0|C_1)}-\ln\frac{P(1|C_2)}{P(0|C_2)}"
    return Weights([formula], terms, [proofs.bernoulli_weight])


@typical_values.register(Categorical)
def _commonest(density: Categorical, factor: Factor[Categorical], between_means: Floats) -> Floats:
    counts = np.sum([own.counts for own in factor.densities], axis=0)
    return np.array(
        [counts[density.outcomes_of(j)].argmax() if size else np.nan for j, size in enumerate(density.sizes)]
    )
