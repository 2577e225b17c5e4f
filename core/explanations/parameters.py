"""A model's numbers as they are shown: in decimals, or in fractions.

A page asks `parameters_of` for one object, and need not know which kind it has.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..arrays import Floats
from ..caching import cached_property
from ..content.elements import GAP, Cell, Content, Equation, Exp, Grid, Paragraph, Ratio, Term
from ..data.numbers import as_fraction
from ..fitting.factors import Factor
from ..fitting.model import Model
from ..fitting.noise import Noise
from ..fitting.problems.exact import ExactModel, WithLogs, fractions
from ..language import _
from ..models.bayes import Bayes, prior_weights
from ..models.densities.categorical import Categorical
from ..models.quadratic import Quadratic
from .arithmetic import Addend, Values, as_term, bracket_negative, square_term
from .digits import Digits
from .fractions import as_logarithm, fractions_of, is_short, ln, log_terms, with_decimal
from .notation import MOST_ACROSS, A, B, W, X, Z, monomials, polynomial, sigmoid_line, signed_sum, variable

LONGEST_BOUNDARY = 6  # features, in an exact equation
LINEAR_FORM: tuple[Term, ...] = (Z, "=", W, "·", X, "+", B, "=")

Pair = tuple[int, int]


def parameters_of(model: Model) -> Parameters:
    exact = fractions_of(model)
    return ParametersInFractions(model, exact) if exact else Parameters(model)


@dataclass(frozen=True, eq=False)
class BayesRule:
    """Bayes' rule at one x. Each list has an entry for every class."""

    priors: list[float | Fraction]
    likelihoods: list[Exp | Fraction]
    joints: list[Exp | Fraction]
    evidence: Exp | Fraction
    posteriors: list[Exp | Fraction]
    possible: bool  # false if every joint is 0, so that there are no posteriors


@dataclass(frozen=True, eq=False)
class Parameters:
    """In decimals. An `x` is a row of the kept features, and a `z` is the log odds of a pair of classes."""

    model: Model

    @property
    def bayes(self) -> Bayes:
        assert self.model.bayes
        return self.model.bayes

    @cached_property
    def digits(self) -> Digits:
        return Digits.of(self.model)

    # Numbers that come from the user

    def typed(self, value: float | Fraction) -> float | Fraction:
        """A setting or a constant, as the kind of number that is shown."""
        return float(value)

    def point(self, x: Floats) -> Values:
        return x

    def point_term(self, x: Floats) -> Term:
        return as_term(self.point(x))

    # Priors and counted probabilities

    def prior(self, k: int) -> float | Fraction:
        return float(self.bayes.priors[k])

    def prior_factor(self, k: int) -> Ratio | Fraction | float:
        """The prior in a product: the ratio that it came from, unless rows without a class had a share in it."""
        return self.prior(k) if self.model.spec.unlabelled else self.prior_ratio(k)

    def prior_ratio(self, k: int) -> Ratio:
        weights = prior_weights(self.model.spec, self.model.classes, np.array(self.model.counts))
        return Ratio(float(weights[k]), float(weights.sum()))

    def prior_working(self, k: int) -> list[Term]:
        """What stands between P(C) and its value."""
        return [self.prior_ratio(k)]

    def probabilities(self, factor: Factor[Categorical], j: int, k: int) -> list[float] | list[Fraction]:
        """P(value | class k), for each value of the factor's feature j."""
        density = factor.densities[k]
        return list(density.probabilities[density.outcomes_of(j)].tolist())

    def count_ratio(self, factor: Factor[Categorical], j: int, value: int, k: int) -> Ratio | Fraction:
        """One of those, as the fraction that was counted."""
        density = factor.densities[k]
        counts = density.smoothed_counts[density.outcomes_of(j)]
        return Ratio(float(counts[value]), float(counts.sum()))

    def count_cell(self, count: int, probability: float | Fraction) -> Cell:
        return count, float(probability)

    # At one x

    def likelihoods(self, x: Floats) -> list[Exp | Fraction]:
        return [Exp(log) for log in self.bayes.log_densities(x[None])[0].tolist()]

    def product_of(self, logs: list[float], x: Floats, k: int) -> Exp | Fraction:
        """Under naive Bayes, p(x | class k) from the logarithms of its factors."""
        return Exp(sum(logs))

    def bayes_rule(self, x: Floats, scores: Floats) -> BayesRule:
        log_likelihoods = self.bayes.log_densities(x[None])[0]
        log_joints = self.bayes.log_priors + log_likelihoods
        return BayesRule(
            priors=[self.prior(k) for k in range(len(log_joints))],
            likelihoods=[Exp(log) for log in log_likelihoods.tolist()],
            joints=[Exp(log) for log in log_joints.tolist()],
            evidence=Exp(float(np.logaddexp.reduce(log_joints))),
            posteriors=[Exp(log) for log in log_posteriors(scores)],
            possible=bool(np.isfinite(scores).any()),
        )

    def posteriors(self, x: Floats) -> list[float] | list[Fraction]:
        classifier = self.model.classifier
        return list(classifier.outputs(classifier.scores(x[None]))[0].tolist())

    def log_odds_at(self, x: Floats, pair: Pair) -> WithLogs | float:
        first, second = self.model.classifier.scores(x[None])[0, list(pair)].tolist()
        return Noise.of(self.model).score(first - second)

    def log_odds_lines(self, meaning: list[Term], z: float, line: Quadratic | None, x: Floats, pair: Pair) -> Content:
        """z = its `meaning` = its value; the same from w and b, if z is a `line`; and σ(z). Here x has all features."""
        content: Content = []
        if line:
            digits = self.digits.for_function(line)
            z = digits.constant(z)
            parts: list[Addend]
            if len(x) <= MOST_ACROSS:
                values = digits.values(x, line.w)
                parts = [
                    (w, ["·", *bracket_negative(value)])
                    for w, value in zip(digits.weights(line.w), values, strict=True)
                ]
            else:
                parts = [(digits.constant(Noise.of(self.model).score(float(line.w @ x))), [])]
            parts.append((digits.constant(line.b), []))
            content.append(Equation([*LINEAR_FORM, *signed_sum(parts), "=", z]))
        return [Equation([Z, "=", *meaning, "=", z]), *content, sigmoid_line(z)]

    # A, w and b

    def coefficients(self, z: Quadratic, pair: Pair) -> Content:
        features = self.model.features
        digits = self.digits.for_function(z)
        bias: list[Term] = [B, "=", digits.constant(z.b)]
        content: Content = []
        if z.A is not None:
            content.append(Equation([A, "=", digits.square(z.A)]))
        if len(features) <= MOST_ACROSS:
            content.append(Equation([W, "=", digits.vector(z.w), GAP, *bias]))
        else:
            weights = list(zip(features, digits.weights(z.w), strict=True))
            content += [Grid([_("Feature"), Equation([W])], weights), Equation(bias)]
        return [*content, *Digits.lost_digits_note([z])]

    def boundary(self, z: Quadratic, pair: Pair, threshold: float) -> tuple[list[Term], list[Term]]:
        """The two sides of the equation z = threshold."""
        level: Term = self.digits.for_function(z).constant(threshold) if threshold else "0"
        return polynomial(z, self.model.features, self.digits), [level]

    def discriminant_cells(self, function: Quadratic, k: int) -> list[Cell]:
        """Class k's own weights, and then its constant."""
        return list(self.digits.linear(function.w, function.b))

    # The same in a derivation, where z is a function of the kept features.

    def square_term(self, z: Quadratic, pair: Pair) -> Term:
        assert z.A is not None
        return Digits.of_kept(self.model).for_function(z).square(z.A)

    def weight_terms(self, z: Quadratic, pair: Pair) -> list[list[Term]]:
        return [[weight] for weight in Digits.of_kept(self.model).for_function(z).weights(z.w)]

    def bias_terms(self, z: Quadratic, pair: Pair) -> list[Term]:
        return [Digits.of_kept(self.model).for_function(z).constant(z.b)]


@dataclass(frozen=True, eq=False)
class ParametersInFractions(Parameters):
    """Whatever is not rational, or has too many digits, is left in decimals."""

    exact: ExactModel

    def typed(self, value: float | Fraction) -> Fraction:
        return value if isinstance(value, Fraction) else as_fraction(value)

    def is_readable(self, x: Floats) -> bool:
        """Whether the values that x has are short as fractions."""
        present = x[~np.isnan(x)]
        return bool(np.isfinite(present).all()) and is_short(fractions(present))

    def point(self, x: Floats) -> Values:
        return fractions(x) if self.is_readable(x) and not np.isnan(x).any() else x

    def prior(self, k: int) -> Fraction:
        return Fraction(self.exact.priors[k])

    def prior_factor(self, k: int) -> Fraction:
        return self.prior(k)

    def prior_working(self, k: int) -> list[Term]:
        ratio = self.prior_ratio(k)
        in_lowest_terms = ratio == Ratio(self.prior(k).numerator, self.prior(k).denominator)
        return [] if in_lowest_terms or isinstance(self.model.spec.priors, dict) else [ratio]

    def probabilities(self, factor: Factor[Categorical], j: int, k: int) -> list[Fraction]:
        return list(self.exact.tables[factor.positions[j]][k])

    def count_ratio(self, factor: Factor[Categorical], j: int, value: int, k: int) -> Fraction:
        return self.probabilities(factor, j, k)[value]

    def count_cell(self, count: int, probability: float | Fraction) -> Cell:
        return Equation([count, "→", probability])

    def is_rational(self, x: Floats) -> bool:
        """Whether x has only counted features. A Gaussian's density is not a fraction."""
        return bool(np.isnan(x[self.exact.measured]).all())

    def likelihoods(self, x: Floats) -> list[Exp | Fraction]:
        return list(self.exact.counted_likelihoods(x)) if self.is_rational(x) else super().likelihoods(x)

    def product_of(self, logs: list[float], x: Floats, k: int) -> Exp | Fraction:
        return self.likelihoods(x)[k] if self.is_rational(x) else super().product_of(logs, x, k)

    def bayes_rule(self, x: Floats, scores: Floats) -> BayesRule:
        rule = super().bayes_rule(x, scores)
        if not self.is_rational(x):
            return rule
        likelihoods = self.exact.counted_likelihoods(x)
        joints = self.exact.priors * likelihoods
        evidence = Fraction(joints.sum())
        posteriors = list(joints / evidence) if evidence else rule.posteriors
        return BayesRule(rule.priors, list(likelihoods), list(joints), evidence, posteriors, rule.possible)

    def posteriors(self, x: Floats) -> list[float] | list[Fraction]:
        joints = self.exact.priors * self.exact.counted_likelihoods(x)
        if self.is_rational(x) and joints.any():
            return list(joints / joints.sum())
        return super().posteriors(x)

    def log_odds_at(self, x: Floats, pair: Pair) -> WithLogs | float:
        return self.exact.log_odds_at(x, *pair) if self.is_readable(x) else super().log_odds_at(x, pair)

    def log_odds_lines(self, meaning: list[Term], z: float, line: Quadratic | None, x: Floats, pair: Pair) -> Content:
        if not self.is_readable(x):
            advice = Paragraph(_("The probe has too many digits for fractions. Type a simpler point above."))
            return [*super().log_odds_lines(meaning, z, line, x, pair), advice]
        if not np.isfinite(z):
            return super().log_odds_lines(meaning, z, line, x, pair)
        value = self.exact.log_odds_at(x, *pair)
        content: Content = [Equation([Z, "=", *meaning, "=", *with_decimal(value)])]
        if line and not self.exact.tables:
            form = self.exact.log_odds(*pair)
            products: list[Addend] = [
                (w, ["·", *bracket_negative(x_j)]) for w, x_j in zip(form.w, fractions(x), strict=True)
            ]
            content.append(Equation([*LINEAR_FORM, *signed_sum(products), *_as_addend(form.b), "=", *log_terms(value)]))
        return [*content, sigmoid_line(z)]

    def coefficients(self, z: Quadratic, pair: Pair) -> Content:
        form = self.exact.log_odds(*pair)
        bias: list[Term] = [B, "=", *with_decimal(form.b)]
        content: Content = []
        if form.A is not None:
            content.append(Equation([A, "=", as_term(form.A)]))
        if not self.exact.tables:
            return [*content, Equation([W, "=", as_term(form.w), GAP, *bias])]
        weights = zip(self.model.features, self.exact.weights(*pair), strict=True)
        rows: list[list[Cell]] = [[name, Equation(log_terms(weight))] for name, weight in weights]
        return [*content, Grid([_("Feature"), Equation([W])], rows), Equation(bias)]

    def boundary(self, z: Quadratic, pair: Pair, threshold: float) -> tuple[list[Term], list[Term]]:
        """Without the terms that are 0."""
        features = self.model.features
        if len(features) > LONGEST_BOUNDARY:
            return super().boundary(z, pair, threshold)
        form = self.exact.log_odds(*pair)
        parts = [] if form.A is None else monomials(form.A, features)
        for name, weight in zip(features, self.exact.weights(*pair), strict=True):
            parts += _parts(weight, variable(name))
        parts += _parts(form.b, [])
        return signed_sum(parts) or [0], as_logarithm(threshold)

    def discriminant_cells(self, function: Quadratic, k: int) -> list[Cell]:
        if self.exact.tables or not self.exact.gaussians:
            return super().discriminant_cells(function, k)
        form = self.exact.gaussians.discriminant(k)
        return [*form.w, Equation(log_terms(form.b))]

    def square_term(self, z: Quadratic, pair: Pair) -> Term:
        exact = self.exact.log_odds(*pair).A
        return super().square_term(z, pair) if exact is None else square_term(exact)

    def weight_terms(self, z: Quadratic, pair: Pair) -> list[list[Term]]:
        return [with_decimal(weight) for weight in self.exact.weights(*pair)]

    def bias_terms(self, z: Quadratic, pair: Pair) -> list[Term]:
        return with_decimal(self.exact.log_odds(*pair).b)


def log_posteriors(scores: Floats) -> list[float]:
    """The logarithm of the softmax of one row's scores. NaN if every class is ruled out."""
    with np.errstate(invalid="ignore"):
        behind = scores - scores.max()
        return list((behind - np.logaddexp.reduce(behind)).tolist())


def _parts(coefficient: WithLogs, factors: list[Term]) -> list[Addend]:
    """coefficient × factors, with a term for the rational part and one for each logarithm."""
    parts: list[Addend] = []
    if coefficient.rational:
        parts.append((coefficient.rational, factors))
    for multiple, argument in coefficient.logs:
        parts.append((multiple, [*factors, *ln(argument)]))
    return parts


def _as_addend(number: WithLogs) -> list[Term]:
    """With a + or a − in front."""
    first, *rest = log_terms(number)
    if isinstance(first, Fraction) and first < 0:
        return ["−", -first, *rest]
    if first == "−":
        return [first, *rest]
    return ["+", first, *rest]
