"""The log odds z of two Gaussians, multiplied out term by term."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ....caching import cached_property
from ....content.elements import Content, Equation, Paragraph, Struck, Symbol, Term
from ....fitting.noise import Noise, denoised
from ....fitting.problems.exact import ExactLogOdds, WithLogs, fractions
from ....language import _
from ....models.quadratic import Quadratic
from ...arithmetic import (
    Addend,
    Values,
    as_term,
    equal,
    explain,
    full_matrix,
    matrix_times,
    product,
    scalar,
    square_term,
    sum_terms,
    total,
    with_sign,
)
from ...digits import Digits
from ...fractions import ln
from ...losses import weighs_errors
from ...notation import XT, X, Z, is_indexed
from ...steps import line, prior_odds
from .normals import INVERSE, Normals, NormalsInFractions

MOST_EXPANDED = 3  # features, which give ten terms


def log_odds_of(normals: Normals, form: Quadratic) -> LogOdds:
    if isinstance(normals, NormalsInFractions):
        return LogOddsInFractions(normals, form)
    return LogOdds(normals, form)


@dataclass(frozen=True, eq=False)
class LogOdds:
    """z = xᵀAx + w·x + b for the chosen pair of classes, in decimals."""

    normals: Normals
    form: Quadratic

    @property
    def pair(self) -> tuple[int, int]:
        return self.normals.subject.pair

    @cached_property
    def one_sigma(self) -> bool:
        """Whether the pair has one Σ, by sharing or by chance."""
        first, second = map(self.normals.gaussian.covariance, self.pair)
        return first.equals(second) or not (self.normals.low_rank or np.count_nonzero(self.A))

    @cached_property
    def A(self) -> Values:
        first, second = map(self.normals.inverse, self.pair)
        return total(-first / 2, second / 2)

    def solved(self, k: int) -> Values:
        """Σ⁻¹ μ"""
        normals = self.normals
        if normals.low_rank:
            return normals.gaussian.covariance(k).solve(normals.mean(k))
        return matrix_times(normals.inverse(k), normals.mean(k))

    def length(self, k: int) -> Values:
        """μᵀ Σ⁻¹ μ"""
        return product(self.normals.mean(k), self.solved(k))

    @cached_property
    def w(self) -> Values:
        effects = abs(self.form.w) * self.normals.deviation(self.pair[0])
        return np.where(effects <= self._noise.level, 0.0, self.form.w)

    @cached_property
    def b(self) -> WithLogs | float:
        return self.digits.constant(self._noise.score(self.form.b))

    @cached_property
    def threshold(self) -> WithLogs | float:
        """The z at which deciding either class has the same risk; or 0, if there is none."""
        value = self.normals.subject.model.decision.threshold(*self.pair)
        return self.digits.constant(value) if math.isfinite(value) and value else 0.0

    @property
    def b_less_threshold(self) -> WithLogs | float:
        return self.digits.constant(total(float(self.b), -float(self.threshold)))

    @cached_property
    def digits(self) -> Digits:
        return self.normals.subject.digits.for_function(self.form)

    @property
    def A_term(self) -> Term:
        return self.digits.square(self.A)

    @property
    def w_term(self) -> Term:
        return self.digits.vector(self.w)

    @property
    def weights(self) -> Values:
        return self.digits.weights(self.w)

    @cached_property
    def _noise(self) -> Noise:
        return Noise.of(self.normals.subject.model)

    @property
    def prior_part(self) -> Addend:
        """ln [P(C_1) / P(C_2)]"""
        first, second = map(self.normals.prior, self.pair)
        return denoised(np.log(first) - np.log(second), 1.0), []

    @property
    def prior_numbers(self) -> list[Term]:
        first, second = map(self.normals.prior, self.pair)
        return ["ln", "(", first, "/", second, ")"]

    @property
    def size_part(self) -> Addend:
        """−½ ln (det Σ_1 / det Σ_2)"""
        first, second = (self.normals.gaussian.covariance(k).log_determinant for k in self.pair)
        return denoised((second - first) / 2, 1 + abs(first)), []

    @property
    def size_numbers(self) -> list[Term]:
        first, second = map(self.normals.determinant, self.pair)
        return ["−", "½", "ln", "(", first, "/", second, ")"]

    @property
    def size_symbols(self) -> list[Term]:
        first, second = map(self.normals.sigma_symbol, self.pair)
        return ["−", "½", "ln", "(", "det", first, "/", "det", second, ")"]

    def monomials(self, square: Values, vector: Values) -> list[Addend]:
        """Every term of xᵀ square x + vector·x, also those that are 0."""
        variable = self.normals.variable
        matrix = full_matrix(square)
        parts: list[Addend] = []
        for i, j in _upper(len(vector)):
            if i == j:
                parts.append((matrix[i, i], [variable(i, "2")]))
            else:
                parts.append((2 * matrix[i, j], [variable(i), variable(j)]))
        return [*parts, *((weight, [variable(j)]) for j, weight in enumerate(vector))]

    @property
    def variable_parts(self) -> list[Addend]:
        """The terms of z that have an x."""
        parts = self.monomials(self.A, self.weights)
        for at, (i, j) in enumerate(_upper(self.normals.width)):
            coefficient, factors = parts[at]
            parts[at] = self.digits.product_weight(coefficient, i, j), factors
        return parts

    @property
    def parts(self) -> list[Addend]:
        return [*self.variable_parts, *constant_parts(self.b)]


@dataclass(frozen=True, eq=False)
class LogOddsInFractions(LogOdds):
    normals: NormalsInFractions

    @cached_property
    def exact(self) -> ExactLogOdds:
        return self.normals.exact.log_odds(*self.pair)

    @cached_property
    def w(self) -> Values:
        return self.exact.w

    @cached_property
    def b(self) -> WithLogs:
        return self.exact.b

    @cached_property
    def threshold(self) -> WithLogs | float:
        decision = self.normals.subject.model.decision
        value = decision.threshold(*self.pair)
        if not math.isfinite(value) or not value:
            return WithLogs(Fraction(0))
        if not weighs_errors(self.normals.subject.model):  # a problem's rule gives it, not a ratio of losses
            return value
        a, b = self.pair
        loss = fractions(decision.losses)
        odds = (loss[b, a] - loss[b, b]) / (loss[a, b] - loss[a, a])
        return WithLogs.of(Fraction(0), (Fraction(1), odds))

    @property
    def b_less_threshold(self) -> WithLogs | float:
        if not isinstance(self.threshold, WithLogs):
            return float(self.b) - self.threshold
        subtracted = [(-factor, argument) for factor, argument in self.threshold.logs]
        return WithLogs(self.b.rational, (*self.b.logs, *subtracted))

    @property
    def A_term(self) -> Term:
        return square_term(self.A)

    @property
    def w_term(self) -> Term:
        return as_term(self.w)

    @property
    def weights(self) -> Values:
        return self.w

    @property
    def prior_part(self) -> Addend:
        first, second = map(self.normals.prior, self.pair)
        return Fraction(0 if first == second else 1), ln(first / second)

    @property
    def prior_numbers(self) -> list[Term]:
        return list(self.prior_part[1])

    @property
    def size_part(self) -> Addend:
        first, second = map(self.normals.determinant, self.pair)
        return Fraction(0 if first == second else -1, 2), ln(first / second)

    @property
    def size_numbers(self) -> list[Term]:
        """Nothing, where they would only repeat `size_part`."""
        coefficient, logarithm = self.size_part
        return [] if coefficient else ["−", "½", *logarithm]

    @property
    def variable_parts(self) -> list[Addend]:
        return self.monomials(self.A, self.w)


def _upper(size: int) -> list[tuple[int, int]]:
    return [(i, j) for i in range(size) for j in range(i, size)]


def constant_parts(constant: WithLogs | float) -> list[Addend]:
    if isinstance(constant, WithLogs):
        return [(constant.rational, []), *((factor, ln(argument)) for factor, argument in constant.logs)]
    return [(constant, [])]


def about_variables(normals: Normals) -> Content:
    """Which feature each x stands for, unless their names say so."""
    names = normals.subject.model.pipeline.kept_names
    symbols = [f"x{'₁₂₃₄₅₆'[j]}" for j in range(len(names))] if len(names) > 1 else ["x"]
    if list(names) == ["x"] or (len(names) > 1 and all(map(is_indexed, names))):
        return []
    pairs = ", ".join(f"{symbol} = {name}" for symbol, name in zip(symbols, names, strict=True))
    return [Paragraph(_("The features: {names}.").format(names=pairs))]


def _pair_line(first: list[Term], second: list[Term], cancel: bool) -> Equation:
    """Two terms, each of which begins with its sign."""
    if not cancel:
        return Equation([*first, *second])
    return Equation([term for own in (first, second) for term in (own[0], Struck(own[1:]))])


def in_symbols(z: LogOdds) -> Content:
    normals = z.normals
    a, b = z.pair
    notation = normals.subject.notation
    sigma = normals.sigma_symbol
    mu = notation.mean
    q = Symbol("q", notation.tag(a))
    logs: dict[int, list[Term]] = {k: ["ln", notation.likelihood(k)] for k in z.pair}
    constant: list[Term] = ["½", Symbol("D"), "ln", "(", 2, Symbol("π"), ")"]

    def size(k: int) -> list[Term]:
        return ["½", "ln", "det", sigma(k)]

    def square(k: int) -> list[Term]:
        return [XT, sigma(k, INVERSE), X]

    def cross(k: int) -> list[Term]:
        return [mu(k, "T"), sigma(k, INVERSE), X]

    def length(k: int) -> list[Term]:
        return [mu(k, "T"), sigma(k, INVERSE), mu(k)]

    result = _(
        "Only the first pair cancels. The third is xᵀAx, the fourth is w·x, and the terms without x make up {b}."
    )
    if z.one_sigma:
        result = _("With one Σ the first three pairs cancel. The fourth is w·x, and the terms without x make up {b}.")
    first, second = normals.subject.pair_symbols
    about_first = _("Take the logarithm of the density of {name}. q is the squared distance in its exponent.")
    about_second = _("Do the same for {name}, which enters z with the opposite signs. Set like terms side by side.")
    return [
        *explain(
            _("The logarithm of a ratio is a difference, and that of a product is a sum."),
            equal(Z, [*logs[a], "−", *logs[b], "+", *prior_odds(normals.subject)]),
        ),
        *explain(
            about_first.format(name=first),
            equal(logs[a], ["−", *constant, "−", *size(a), "−", "½", q]),
            equal(q, ["(", XT, "−", mu(a, "T"), ")", sigma(a, INVERSE), "(", X, "−", mu(a), ")"]),
        ),
        *explain(
            _("Multiply each term on the left by each on the right, keeping their order."),
            line("=", *square(a), "−", XT, sigma(a, INVERSE), mu(a), "−", *cross(a), "+", *length(a)),
        ),
        *explain(
            _("The two middle terms are the same number, because Σ⁻¹ is symmetric."),
            line("=", *square(a), "−", 2, *cross(a), "+", *length(a)),
        ),
        *explain(
            about_second.format(name=second),
            line(Z, "=", *_pair_line(["−", *constant], ["+", *constant], cancel=True).terms),
            _pair_line(["−", *size(a)], ["+", *size(b)], z.one_sigma),
            _pair_line(["−", "½", *square(a)], ["+", "½", *square(b)], z.one_sigma),
            line("+", *cross(a), "−", *cross(b)),
            line("−", "½", *length(a), "+", "½", *length(b)),
            line("+", *prior_odds(normals.subject)),
        ),
        Paragraph(result.format(b=notation.model.symbols.bias)),
    ]


def in_numbers(z: LogOdds) -> Content:
    normals = z.normals
    notation = z.normals.subject.notation
    content = about_variables(normals)
    halves = []
    distances = [Symbol("q", notation.tag(k)) for k in z.pair]
    for k, q, sign in zip(z.pair, distances, (-1, 1), strict=True):
        parts = [*z.monomials(normals.inverse(k), -2 * z.solved(k)), (z.length(k), [])]
        content += _distance(normals, k, q, parts)
        halves.append([(sign * value / 2, factors) for value, factors in parts])

    sizes = [] if z.one_sigma else z.size_symbols
    start: list[Term] = ["−", "½", distances[0], "+", "½", distances[1], "+", *prior_odds(normals.subject), *sizes]
    lines = []
    for first, second in zip(*halves, strict=True):
        own = [with_sign(part) for part in (first, second) if part[0]]
        cancel = not total(first[0], second[0])
        if own:
            lines.append(_pair_line(own[0], own[1], cancel) if len(own) == 2 else Equation(own[0]))
    lines += [Equation(with_sign(part)) for part in (z.prior_part, z.size_part) if part[0]]
    first_terms = lines[0].terms
    if first_terms[0] == "+":
        first_terms = first_terms[1:]
    lines[0] = line("=", *first_terms)
    return [
        *content,
        *explain(_("Put both distances into z."), equal(Z, start)),
        *explain(_("Halve each term, set like terms side by side, and strike out those that cancel."), *lines),
        *explain(_("Collect what is left."), line("=", *sum_terms(z.parts))),
    ]


def _distance(normals: Normals, k: int, q: Symbol, collected: list[Addend]) -> Content:
    """(x − μ)ᵀ Σ⁻¹ (x − μ), from its brackets to a polynomial."""
    mean = normals.mean(k)
    inverse = full_matrix(normals.inverse(k))
    x = normals.variable

    def bracket(j: int) -> list[Term]:
        return ["(", x(j), *with_sign((-mean[j], [])), ")"] if mean[j] else [x(j)]

    factored: list[Addend] = []
    opened: list[Addend] = []
    for i, j in _upper(normals.width):
        if i == j:
            factored.append((inverse[i, i], [*bracket(i), "²"] if mean[i] else [x(i, "2")]))
            inner: list[Addend] = [(1, [x(i, "2")]), (-2 * mean[i], [x(i)])]
        else:
            factored.append((2 * inverse[i, j], [*bracket(i), *bracket(j)]))
            inner = [(1, [x(i), x(j)]), (-mean[j], [x(i)]), (-mean[i], [x(j)])]
        terms = sum_terms([*inner, (scalar(mean[i] * mean[j]), [])])
        opened.append((factored[-1][0], ["(", *terms, ")"] if mean[i] or mean[j] else terms))

    name = normals.subject.model.classes[k]
    words = _("Class {name}: each entry of Σ⁻¹ multiplies two entries of x − μ. One off the diagonal occurs twice.")
    if np.count_nonzero(inverse) == normals.width:
        words = _("Class {name}: square each entry of x − μ, and multiply it by its entry of Σ⁻¹.")
    content = explain(words.format(name=name), equal(q, sum_terms(factored)))
    if np.count_nonzero(mean):
        content += explain(_("Multiply out the brackets."), line("=", *sum_terms(opened)))
        content += explain(_("Collect like terms."), line("=", *sum_terms(collected)))
    return content
