"""Each Gaussian class's discriminant function g(x): in symbols, in numbers, and at one point."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Floats
from ..content.elements import Content, Equation, Fold, Heading, Paragraph, Symbol, Term
from ..fitting.model import Model
from ..fitting.noise import Noise
from ..fitting.problems.exact import ExactGaussians, ExactLogOdds
from ..language import _, join_sentences
from ..models.densities.normal import Normal
from ..models.quadratic import Quadratic
from .arithmetic import Addend, Values, as_term, bracket_negative, equal, explain, is_exact, scalar, sum_terms
from .digits import Digits
from .fractions import fractions_of, ln, with_decimal
from .notation import MOST_ACROSS, Notation, X, Z, monomials, variable
from .parameters import parameters_of
from .steps import DerivationStep, Subject, in_numbers, shown_classes

MOST_FEATURES = 30
MOST_IN_LINEAR = 6  # features, up to which a function is written out as a polynomial
MOST_IN_QUADRATIC = 3


@dataclass(frozen=True, eq=False)
class Discriminant:
    """xᵀAx + w·x + b over the kept features, in decimals."""

    form: Quadratic
    digits: Digits

    @property
    def is_linear(self) -> bool:
        return self.form.A is None

    @property
    def is_short(self) -> bool:
        return len(self.form.w) <= (MOST_IN_LINEAR if self.is_linear else MOST_IN_QUADRATIC)

    @property
    def weights(self) -> Values:
        return self.digits.weights(self.form.w)

    @property
    def constant_parts(self) -> list[Addend]:
        return [(self.digits.constant(self.form.b), [])]

    def square_parts(self, features: tuple[str, ...]) -> list[Addend]:
        return monomials(self.form.matrix, features, self.digits)

    def polynomial(self, features: tuple[str, ...]) -> list[Term]:
        parts = [] if self.is_linear else self.square_parts(features)
        parts += [(weight, variable(name)) for weight, name in zip(self.weights, features, strict=True)]
        return sum_terms([*parts, *self.constant_parts])

    @property
    def A_term(self) -> Term:
        assert self.form.A is not None
        return self.digits.square(self.form.A)

    @property
    def w_term(self) -> Term:
        return self.digits.vector(self.form.w)

    @property
    def b_terms(self) -> list[Term]:
        return [self.digits.constant(self.form.b)]

    def at(self, x: Values) -> tuple[list[Term], list[Term]]:
        """The sum with x put in, and its value."""
        x = np.asarray(x, float)
        w = self.form.w
        square = 0.0 if self.is_linear else float(x @ self.form.matrix @ x)
        parts: list[Addend] = [(self.digits.constant(float(w @ x)), [])]
        if self.is_linear and len(x) <= MOST_ACROSS:
            parts = _products(self.weights, self.digits.values(x, w))
        terms = sum_terms([(self.digits.constant(square), []), *parts, *self.constant_parts])
        return terms, [self.digits.constant(square + float(w @ x) + self.form.b)]


@dataclass(frozen=True, eq=False)
class DiscriminantInFractions(Discriminant):
    exact: ExactLogOdds

    @property
    def is_linear(self) -> bool:
        return self.exact.A is None

    @property
    def weights(self) -> Values:
        return self.exact.w

    @property
    def constant_parts(self) -> list[Addend]:
        b = self.exact.b
        return [(b.rational, []), *((factor, ln(argument)) for factor, argument in b.logs)]

    def square_parts(self, features: tuple[str, ...]) -> list[Addend]:
        assert self.exact.A is not None
        return monomials(self.exact.A, features)

    @property
    def A_term(self) -> Term:
        return as_term(self.exact.A)

    @property
    def w_term(self) -> Term:
        return as_term(self.exact.w)

    @property
    def b_terms(self) -> list[Term]:
        return with_decimal(self.exact.b)

    def at(self, x: Values) -> tuple[list[Term], list[Term]]:
        parts: list[Addend]
        if not is_exact(x):  # a point with many digits is worked in decimals
            square = None if self.exact.A is None else self.exact.A.astype(float)
            form = Quadratic(self.exact.w.astype(float), float(self.exact.b), square)
            return Discriminant(form, self.digits).at(x)
        if self.exact.A is None:
            parts = _products(self.exact.w, x)
        else:
            parts = [(x @ self.exact.A @ x, []), (self.exact.w @ x, [])]
        return sum_terms([*parts, *self.constant_parts]), with_decimal(self.exact.at(x))


def _products(weights: Values, x: Values) -> list[Addend]:
    """Each weight times its value. A weight of 1 is written too, since a bare · could not be read."""
    parts: list[Addend] = []
    for weight, value in zip(weights, x, strict=True):
        sign = int(np.sign(float(weight)))
        parts.append((sign, [scalar(abs(weight)), "·", *bracket_negative(scalar(value))]))
    return parts


def _exact_gaussians(model: Model) -> ExactGaussians | None:
    exact = fractions_of(model)
    return exact.gaussians if exact else None


def discriminants_of(model: Model, pair: tuple[int, int]) -> dict[int, Discriminant]:
    """By class, for those that are shown and possible. It is empty unless the features are few, and Gaussian."""
    factors = model.kept_factors
    is_gaussian = bool(factors) and all(isinstance(one, Normal) for factor in factors for one in factor.densities)
    if not is_gaussian or len(model.classes) < 2 or len(model.pipeline.kept_names) > MOST_FEATURES:
        return {}
    exact = _exact_gaussians(model)
    found: dict[int, Discriminant] = {}
    for k in shown_classes(model, pair):
        form = model.classifier.discriminant(k)
        if form is not None:
            found[k] = _discriminant(model, form, exact.discriminant(k) if exact else None)
    return found


def _discriminant(model: Model, form: Quadratic, exact: ExactLogOdds | None) -> Discriminant:
    if not model.pipeline.dropped:
        form = Noise.of(model).form(form) or form
    digits = Digits.of_kept(model).for_function(form)
    return DiscriminantInFractions(form, digits, exact) if exact else Discriminant(form, digits)


def _g(tag: str = "") -> list[Term]:
    return [Symbol("g", tag), "(", X, ")"]


# In the working


def discriminant_step(subject: Subject) -> DerivationStep | None:
    model = subject.model
    functions = discriminants_of(model, subject.pair)
    if not functions:
        return None
    notation = subject.notation
    features = tuple(model.pipeline.kept_names)
    linear = all(function.is_linear for function in functions.values())
    is_short = all(function.is_short for function in functions.values())
    i = model.symbols.index

    words = [_("Take the logarithm of a class's prior times its likelihood, and drop what all classes have in common.")]
    words.append(_("The class with the largest g is the likeliest."))
    if len(functions) < len(subject.shown):
        words.append(_("A class with a prior of 0 has none."))
    words += [note.text for note in _lost_digits(functions) if isinstance(note, Paragraph)]
    square = "" if linear else f"x^{{T}}A_{i}x+"
    formula = f"g_{i}(x)={square}w_{i}^{{T}}x+b_{i}"

    folds = [Fold(_("From the density to g"), partial(_in_symbols, i, linear), "discriminant")]
    coefficients = partial(_coefficients, notation, functions)
    if is_short:
        lines = [equal(_g(notation.tag(k)), function.polynomial(features)) for k, function in functions.items()]
        folds.append(in_numbers("discriminant", coefficients))
    else:
        lines = [element for element in coefficients() if isinstance(element, Equation)]
    lines += _difference(subject, features)
    return DerivationStep(
        _("The discriminant functions"), join_sentences(*words), [formula], lines, "discriminant", folds
    )


def _lost_digits(functions: dict[int, Discriminant]) -> Content:
    return Digits.lost_digits_note([function.form for function in functions.values()])


def _in_symbols(i: str, linear: bool) -> Content:
    mu = rf"\mu_{i}"
    sigma = r"\Sigma" if linear else rf"\Sigma_{i}"
    inverse = sigma + "^{-1}"
    prior = rf"+\ln P(C_{i})"
    size = rf"-\frac{{1}}{{2}}\ln\det{sigma}"
    distance = rf"-\frac{{1}}{{2}}(x-{mu})^{{T}}{inverse}(x-{mu})"
    length = rf"-\frac{{1}}{{2}}{mu}^{{T}}{inverse}{mu}"
    weights = rf"w_{i}={inverse}{mu}"
    content = explain(
        _("Put the Gaussian density into the logarithm."),
        rf"\ln p(x|C_{i}){prior}={distance}-\frac{{D}}{{2}}\ln 2\pi{size}{prior}",
    )
    if linear:
        words = _("Multiply out. With one Σ, the terms with 2π, det Σ and xᵀΣ⁻¹x are the same for all, and so can go.")
        return [*content, *explain(words, weights, f"b_{i}={length}{prior}")]
    words = _("Multiply out. Only the term with 2π is the same for all classes, and so can go.")
    return [*content, *explain(words, rf"A_{i}=-\frac{{1}}{{2}}{inverse}", weights, f"b_{i}={length}{size}{prior}")]


def _coefficients(notation: Notation, functions: dict[int, Discriminant]) -> Content:
    content: Content = []
    for k, function in functions.items():
        tag = notation.tag(k)
        mean = notation.mean(k)
        sigma = Symbol("Σ", mark="ellipse") if notation.shared else notation.sigma(k)
        inverse = Symbol("Σ", sigma.below, "−1", sigma.mark)
        constant: list[Term] = ["−", "½", notation.mean(k, "T"), inverse, mean]
        content.append(Paragraph(_("Class {name}").format(name=notation.title(k))))
        if not function.is_linear:
            content.append(equal(Symbol("A", tag), ["−", "½", inverse], function.A_term))
            constant += ["−", "½", "ln", "det", sigma]
        content.append(equal(Symbol("w", tag), [inverse, mean], function.w_term))
        content.append(equal(Symbol("b", tag), [*constant, "+", "ln", notation.prior(k)], function.b_terms))
    return content


def _difference(subject: Subject, features: tuple[str, ...]) -> list[Equation]:
    """g(x), which is z for the chosen pair."""
    model = subject.model
    form = model.classifier.contrast(*subject.pair)
    if form is None:
        return []
    exact = _exact_gaussians(model)
    function = _discriminant(model, form, exact.log_odds(*subject.pair) if exact else None)
    first, second = (_g(subject.notation.tag(k)) for k in subject.pair)
    return [equal(_g(), [*first, "−", *second], Z, function.polynomial(features) if function.is_short else [])]


# At the probe


def discriminants_at(model: Model, x: Floats, pair: tuple[int, int]) -> Content:
    """x is a row of the kept features. One with gaps is judged by other functions, so it gets none."""
    functions = discriminants_of(model, pair)
    if not functions or not np.isfinite(x).all() or _lost_digits(functions):
        return []
    point = parameters_of(model).point(x)
    content: Content = [Heading(_("Discriminant functions"), remark=_("the likeliest class has the largest"))]
    for k, function in functions.items():
        with np.errstate(over="ignore", invalid="ignore"):
            terms, value = function.at(point)
        if not all(np.isfinite(term) for term in value if isinstance(term, float)):
            return []
        content.append(equal(_g(model.symbols.tag(k)), terms, value))
    return content
