"""A model's parameters: each class's own, and the form of the log odds."""

from __future__ import annotations

from collections.abc import Sequence

from ...content.elements import Cell, Content, Element, Equation, Fold, Grid, Heading, Paragraph, Symbol, Term
from ...content.numbers import log_likelihood, number, with_same_places
from ...fitting.model import Model
from ...fitting.noise import Noise
from ...language import _
from ...models.quadratic import Quadratic
from ..digits import Digits
from ..families.linear import fitted_number
from ..families.table import family_of
from ..losses import boundary_lines
from ..notation import XT, A, B, Notation, W, X, Z, polynomial, variable
from ..parameters import Parameters
from .principal import raw_weights_content

MOST_WEIGHTS = 16  # a longer table would push b out of sight
FIRST_WEIGHTS = 5
MOST_IN_A_ROW = 3  # weights, that fit a panel beside a name and a constant
MOST_IN_A_COLUMN = 8


def class_content(model: Model, shown: Sequence[str] = (), most: int = 256) -> Content:
    """Each class's n, prior and density. Of many features, only those `shown`, if any are named."""
    notation = Notation(model)
    family = family_of(model)
    tables = family.tables(shown)
    content: Content = [element for table in tables for element in table.before]
    for k, name in enumerate(model.classes[:most]):
        title = _("Class {name}").format(name=name) if len(name) < 3 and not notation.numbered else notation.title(k)
        remarks = [f"n = {number(model.counts[k])}"] if model.is_estimated else []
        if model.bayes:
            remarks.append(f"{notation.prior(k).text} = {number(family.parameters.prior(k))}")
        content.append(Heading(title, name, ",\u00a0 ".join(remarks)))
        for table in tables:
            content += table.of_class(k)
    if len(model.classes) > most:
        content.append(Paragraph(_("…and {count} more classes.").format(count=len(model.classes) - most)))
    for table in tables:
        content += table.after[:most]
    if model.log_likelihood is not None:
        content.append(Heading(_("Log-likelihood"), remark=f"ln L = {number(log_likelihood(model.log_likelihood))}"))
    return content


def log_odds_content(model: Model, pair: tuple[int, int] = (0, 1), brief: bool = False) -> Content:
    """w and b, or the quadratic form, for a pair of classes; or why there is none. `brief` folds a long w away."""
    if len(model.classes) < 2:
        return [Paragraph(_("w and {b} appear once a second class has a point.").format(b=model.symbols.bias))]
    if model.classifier.output == "number":
        return model.symbols.written(_class_number_content(model))
    first, second = pair
    notation = Notation(model)
    names = {"first": model.classes[first], "second": model.classes[second]}
    if model.probabilistic:
        title = _("Log odds of {first} against {second}").format(**names)
        meaning = notation.log_odds(first, second)
    else:
        title = _("Score of {first} minus score of {second}").format(**names)
        meaning = [Symbol("s", notation.tag(first)), "−", Symbol("s", notation.tag(second))]

    symbols = model.symbols
    definition: list[Term] = [*symbols.before_z, Z, "=", *meaning]
    family = family_of(model)
    z = Noise.of(model).form(model.contrast(first, second))
    notes = family.linear_form_notes(linear=z is not None)
    if z is None:
        if any(notice.code in ("zero-prior", "zero-count") for notice in model.notices):
            notes = [_("A probability of 0 makes z infinite, so there is no w and {b}.").format(b=model.symbols.bias)]
        return [Heading(title), Equation(definition), *map(Paragraph, notes)]

    shape: list[Term] = [W, "·", X, "+", B]
    if z.A is not None:
        shape = [XT, A, X, "+", *shape]
        notes.insert(0, _("Each class has its own Σ, so the quadratic terms no longer cancel and z is not linear."))
    numbers = family.coefficients(z, pair)
    boundary = boundary_content(model, pair)
    if brief and family.weight_for_each_feature and len(model.features) > MOST_WEIGHTS:
        whole = Fold(_("More of the {count} weights").format(count=len(model.features)), numbers + boundary, "w")
        numbers = [*map(_first_rows, numbers), whole]
    else:
        numbers = numbers + boundary
    raw = raw_weights_content(model, pair)
    return symbols.written(
        [Heading(title), Equation([*definition, "=", *shape]), *numbers, *raw, *map(Paragraph, notes)]
    )


def boundary_content(model: Model, pair: tuple[int, int]) -> Content:
    """The equation of the boundary between two classes, if it has one that can be written out."""
    family = family_of(model)
    if model.classifier.output == "number" or not family.weight_for_each_feature:
        return []
    z = Noise.of(model).form(model.contrast(*pair))
    if z is None or (z.A is not None and len(model.features) > 2):
        return []
    return _boundary(family.parameters, z, pair)


def _first_rows(element: Element) -> Element:
    if not isinstance(element, Grid):
        return element
    return Grid(element.header, [*element.rows[:FIRST_WEIGHTS], ["⋮"] * len(element.header)])


def _boundary(parameters: Parameters, z: Quadratic, pair: tuple[int, int]) -> Content:
    model = parameters.model
    threshold = model.decision.threshold(*pair)
    left, right = parameters.boundary(z, pair, threshold)
    if model.decision.by_risk:
        return boundary_lines(model, left, *pair)
    equation = Equation([Symbol(_("Boundary:")), *left, "=", *right])
    return [equation, *_parabola(z, threshold, model.features, parameters.digits)]


def _parabola(z: Quadratic, threshold: float, features: Sequence[str], digits: Digits) -> Content:
    """The boundary solved for the second feature, if only the first is squared."""
    if z.A is None or len(features) != 2 or z.matrix[1].any() or not z.w[1]:
        return []
    curve = Quadratic(-z.w[:1] / z.w[1], (threshold - z.b) / z.w[1], -z.matrix[:1, :1] / z.w[1])
    of_curve = Digits(digits.sizes[:1], digits.step / abs(z.w[1]))
    return [Equation([*variable(features[1]), "=", *polynomial(curve, features[:1], of_curve)])]


def per_class_content(model: Model) -> Content:
    """Each class's w and b, when there are more than two."""
    family = family_of(model)
    if len(model.classes) <= 2 or model.classifier.output == "number" or not family.weight_for_each_feature:
        return []
    noise = Noise.of(model)
    functions = [noise.form(model.discriminant(k)) for k in range(len(model.classes))]
    if not any(functions):
        return []
    folds: Content = []
    if len(model.features) <= MOST_IN_A_ROW:
        grid = _row_for_each_class(model, functions, len(model.features))
    elif len(model.classes) <= MOST_IN_A_ROW and len(model.features) <= MOST_IN_A_COLUMN:
        grid = coefficient_grid(model, functions)
    else:
        grid = _row_for_each_class(model, functions, 2)
        folds.append(Fold(_("All the weights"), lambda: [coefficient_grid(model, functions)], "weights"))

    score: list[Term] = [Symbol("w", "k"), "·", X, "+", Symbol("b", "k")]
    if any(function and function.A is not None for function in functions):
        score = [XT, Symbol("A", "k"), X, "+", *score]
        folds.append(Fold(_("Each class's A"), lambda: _squares(model, functions), "squares"))
    line = [Symbol("s", "k"), "=", *score]
    if model.probabilistic:
        line = ["P", "(", Symbol("C", "k"), "|", X, ")", "=", "softmax", "(", *score, ")"]
    notes = coefficient_notes(model, functions)
    title = _("Each class's own w and {b}").format(b=model.symbols.bias)
    return model.symbols.written([Heading(title), Equation(line), grid, *folds, *notes])


def _row_for_each_class(model: Model, functions: Sequence[Quadratic | None], width: int) -> Grid:
    """With the first `width` weights, and the constant."""
    parameters = family_of(model).parameters
    dots: list[Cell] = ["⋯"] if width < len(model.features) else []
    header = ["k", *(Equation([Symbol("w", f"k{j + 1}")]) for j in range(width)), *dots, Equation([Symbol("b", "k")])]
    rows: list[list[Cell]] = []
    for k, function in enumerate(functions):
        cells: list[Cell] = [None] * (len(header) - 1)
        if function:
            *weights, constant = parameters.discriminant_cells(function, k)
            cells = [*weights[:width], *dots, constant]
        rows.append([model.symbols.named(k), *cells])
    return Grid(header, with_same_places(rows))


def coefficient_grid(model: Model, functions: Sequence[Quadratic | None]) -> Grid:
    """A column for each class, with its weights and then its constant."""
    parameters = family_of(model).parameters
    names = [*model.features, _("(constant)")]
    columns = [
        parameters.discriminant_cells(function, k) if function else [None] * len(names)
        for k, function in enumerate(functions)
    ]
    return Grid([_("Feature"), *model.classes], with_same_places(list(zip(names, *columns, strict=True))))


def coefficient_notes(model: Model, functions: Sequence[Quadratic | None]) -> Content:
    """What else it takes to apply the classes' functions."""
    notes = family_of(model).linear_form_notes(linear=True)
    return [*map(Paragraph, notes), *Digits.lost_digits_note(functions)]


def _squares(model: Model, functions: Sequence[Quadratic | None]) -> Content:
    digits = Digits.of(model)
    notation = Notation(model)
    return [
        Equation([Symbol("A", notation.tag(k)), "=", digits.square(function.A)])
        for k, function in enumerate(functions)
        if function and function.A is not None
    ]


def _class_number_content(model: Model) -> Content:
    numbers = _(", ").join(f"{name} → {k + 1}" for k, name in enumerate(model.classes[:12]))
    return [
        Heading(_("The predicted class number")),
        Equation([Symbol("ŷ"), "=", W, "·", X, "+", B]),
        *Parameters(model).coefficients(fitted_number(model), model.pair),
        Paragraph(_("ŷ is rounded to the nearest class number: {numbers}.").format(numbers=numbers)),
    ]
