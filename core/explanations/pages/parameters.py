"""A model's parameters: each class's own, and the form of the log odds."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...content.elements import Cell, Content, Equation, Fold, Grid, Heading, Paragraph, Symbol, Term
from ...content.numbers import number
from ...fitting.model import Model
from ...fitting.noise import Noise
from ...language import _
from ...models.linear import CodedRegression
from ...models.quadratic import Quadratic
from ..digits import Digits
from ..families import linear_form_note, parameter_tables
from ..fractions import as_logarithm, fractions_of, log_terms
from ..losses import boundary_lines
from ..notation import GAP, NARROW, A, B, Notation, W, X, Z, exact_coefficients, exact_polynomial, polynomial, variable

LARGEST = 5  # weights of each sign, among those of words
LONGEST_BOUNDARY = 6  # features, in an exact equation


def class_content(model: Model, shown: Sequence[str] = (), most: int = 256) -> Content:
    """Each class's n, prior and density. Of many features, only those `shown`, if any are named."""
    notation, exact = Notation(model), fractions_of(model)
    tables = [parameter_tables(factor.densities[0], factor, model, shown) for factor in model.factors]
    content: Content = [element for table in tables for element in table.before]
    for k, name in enumerate(model.classes[:most]):
        title = _("Class {name}").format(name=name) if len(name) < 3 and not notation.numbered else notation.title(k)
        remarks = [f"n = {number(model.counts[k])}"] if model.is_estimated else []
        if model.bayes:
            remarks.append(f"P = {exact.priors[k] if exact else format(model.bayes.priors[k], '.3f')}")
        content.append(Heading(title, name, ",\u00a0 ".join(remarks)))
        for table in tables:
            content += table.of_class(k)
    if len(model.classes) > most:
        content.append(Paragraph(_("…and {count} more classes.").format(count=len(model.classes) - most)))
    for table in tables:
        content += table.after[:most]
    if model.log_likelihood is not None:
        content.append(Heading(_("Log-likelihood"), remark=f"ln L = {number(model.log_likelihood, 5)}"))
    return content


def log_odds_content(model: Model, pair: tuple[int, int] = (0, 1)) -> Content:
    """w and b, or the quadratic form, for a pair of classes; or why there is none."""
    if len(model.classes) < 2:
        return [Paragraph(_("w and b appear once a second class has a point."))]
    if model.classifier.output == "number":
        return _class_number_content(model)
    first, second = pair
    notation, names = Notation(model), {"first": model.classes[first], "second": model.classes[second]}
    if model.probabilistic:
        title = _("Log odds of {first} against {second}").format(**names)
        meaning: list[Term] = ["ln", "[", notation.posterior(first), "/", notation.posterior(second), "]"]
    else:
        title = _("Score of {first} minus score of {second}").format(**names)
        meaning = [Symbol("s", notation.tag(first)), "−", Symbol("s", notation.tag(second))]

    z, exact = Noise.of(model).form(model.contrast(first, second)), fractions_of(model)
    notes = [linear_form_note(factor.densities[0], z is not None) for factor in model.factors]
    if z is None:
        if any(notice.code in ("zero-prior", "zero-count") for notice in model.notices):
            notes = [_("A probability of 0 makes z infinite, so there is no w and b.")]
        return [Heading(title), Equation([Z, "=", *meaning]), *map(Paragraph, filter(None, notes))]

    shape: list[Term] = [W, "·", X, "+", B]
    if z.A is not None:
        shape = [Symbol("x", above="T"), A, X, "+", *shape]
        notes.insert(0, _("Each class has its own Σ, so the quadratic terms no longer cancel and z is not linear."))
    if exact:
        coefficients = exact_coefficients(exact, model.features, first, second)
    else:
        coefficients = _largest_weights(z, model) if model.bags else _coefficients(z, model)
    content: Content = [Heading(title), Equation([Z, "=", *meaning, "=", *shape]), *coefficients]
    if not model.bags and (z.A is None or len(model.features) <= 2):
        threshold = model.decision.threshold(first, second)
        digits = Digits.of(model)
        level: Term = digits.constant(threshold) if threshold else "0"
        boundary: list[Term] = [*polynomial(z, model.features, digits), "=", level]
        if exact and len(model.features) <= LONGEST_BOUNDARY:
            boundary = [*exact_polynomial(exact, model.features, first, second), "=", *as_logarithm(threshold)]
        if model.decision.by_risk:
            content += boundary_lines(model, boundary[: boundary.index("=")], first, second)
        else:
            content.append(Equation([Symbol(_("Boundary:")), *boundary]))
            content += _parabola(z, threshold, model.features, digits)
    return [*content, *map(Paragraph, filter(None, notes))]


def _parabola(z: Quadratic, threshold: float, features: Sequence[str], digits: Digits) -> Content:
    """The boundary solved for the second feature, if only the first is squared."""
    if z.A is None or len(features) != 2 or z.matrix[1].any() or not z.w[1]:
        return []
    curve = Quadratic(-z.w[:1] / z.w[1], (threshold - z.b) / z.w[1], -z.matrix[:1, :1] / z.w[1])
    of_curve = Digits(digits.sizes[:1], digits.step / abs(z.w[1]))
    return [Equation([variable(features[1]), "=", *polynomial(curve, features[:1], of_curve)])]


def per_class_content(model: Model) -> Content:
    """Each class's w and b, when there are more than two."""
    if len(model.classes) <= 2 or model.classifier.output == "number" or model.bags:
        return []
    noise, exact = Noise.of(model), fractions_of(model)
    functions = [noise.form(model.discriminant(k)) for k in range(len(model.classes))]
    if not any(functions):
        return []
    width = len(model.features) if len(model.features) <= NARROW else 2
    dots: list[Cell] = ["⋯"] if width < len(model.features) else []
    header = ["k", *(Equation([Symbol("w", f"k{j + 1}")]) for j in range(width)), *dots, Equation([Symbol("b", "k")])]
    digits = Digits.of(model)
    rows: list[list[Cell]] = []
    for k, (name, function) in enumerate(zip(model.classes, functions, strict=True)):
        cells: list[Cell] = [None] * (len(header) - 1)
        if function:
            cells = [*digits.weights(function.w)[:width], *dots, digits.constant(function.b)]
        if function and exact and exact.gaussians and not exact.tables:
            own = exact.gaussians.discriminant(k)
            cells = [*own.w[:width], *dots, Equation(log_terms(own.b))]
        rows.append([name, *cells])

    score: list[Term] = [Symbol("w", "k"), "·", X, "+", Symbol("b", "k")]
    folds: Content = []
    if dots:
        folds.append(Fold(_("All the weights"), lambda: [coefficient_grid(model, functions)], "weights"))
    if any(function and function.A is not None for function in functions):
        score = [Symbol("x", above="T"), Symbol("A", "k"), X, "+", *score]
        folds.append(Fold(_("Each class's A"), lambda: _squares(model, functions), "squares"))
    line = ["P(k | x)", "=", "softmax", "(", *score, ")"] if model.probabilistic else [Symbol("s", "k"), "=", *score]
    notes = coefficient_notes(model, functions)
    return [Heading(_("Each class's own w and b")), Equation(line), Grid(header, rows), *folds, *notes]


def coefficient_grid(model: Model, functions: Sequence[Quadratic | None]) -> Grid:
    """A column for each class, with its weights and then its constant."""
    digits = Digits.of(model)
    names = [*model.features, _("(constant)")]
    columns = [digits.linear(function.w, function.b) if function else [None] * len(names) for function in functions]
    return Grid([_("Feature"), *model.classes], list(zip(names, *columns, strict=True)))


def coefficient_notes(model: Model, functions: Sequence[Quadratic | None]) -> Content:
    """What else it takes to apply the classes' functions."""
    notes = (linear_form_note(factor.densities[0], True) for factor in model.factors)
    return [*map(Paragraph, filter(None, notes)), *Digits.lost_digits_note(functions)]


def _squares(model: Model, functions: Sequence[Quadratic | None]) -> Content:
    digits = Digits.of(model)
    notation = Notation(model)
    return [
        Equation([Symbol("A", notation.tag(k)), "=", digits.square(function.A)])
        for k, function in enumerate(functions)
        if function and function.A is not None
    ]


def _coefficients(z: Quadratic, model: Model) -> Content:
    digits = Digits.of(model)
    bias: list[Term] = [B, "=", digits.constant(z.b)]
    content: Content = [] if z.A is None else [Equation([A, "=", digits.square(z.A)])]
    if len(model.features) <= NARROW:
        content.append(Equation([W, "=", digits.vector(z.w), GAP, *bias]))
    else:
        weights = list(zip(model.features, digits.weights(z.w), strict=True))
        content += [Grid([_("Feature"), Equation([W])], weights), Equation(bias)]
    return [*content, *digits.lost_digits_note([z])]


def _largest_weights(z: Quadratic, model: Model) -> Content:
    """Rare words could point to a message, so they are never listed."""
    order = np.argsort(-z.w, kind="stable")
    listed = order[~model.rare_terms[order]].tolist()
    content: Content = [Equation([B, "=", z.b])]
    if not listed:
        return content
    if len(listed) > 2 * LARGEST:
        listed = listed[:LARGEST] + listed[-LARGEST:]
    if model.rare_terms.any():
        wording = _("The highest and the lowest of {count} weights, apart from those of rare words:")
        content.append(Paragraph(wording.format(count=number(len(order)))))
    elif len(listed) < len(order):
        content.append(Paragraph(_("The highest and the lowest of {count} weights:").format(count=number(len(order)))))
    return [*content, Grid([_("Word"), Equation([W])], [(model.terms[j], float(z.w[j])) for j in listed])]


def fitted_number(model: Model) -> Quadratic:
    """Coded regression's ŷ, with a weight for every feature."""
    assert isinstance(model.classifier, CodedRegression)
    function = model.classifier.fitted_number.padded(model.pipeline.drop.kept, len(model.features))
    return Noise.of(model).form(function) or function


def _class_number_content(model: Model) -> Content:
    numbers = _(", ").join(f"{name} → {k + 1}" for k, name in enumerate(model.classes[:12]))
    return [
        Heading(_("The predicted class number")),
        Equation([Symbol("ŷ"), "=", W, "·", X, "+", B]),
        *_coefficients(fitted_number(model), model),
        Paragraph(_("ŷ is rounded to the nearest class number: {numbers}.").format(numbers=numbers)),
    ]
