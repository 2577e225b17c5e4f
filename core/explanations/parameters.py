"""A model's parameters: each class's own, and the form of the log odds."""

from __future__ import annotations

from collections.abc import Sequence

from ..content.elements import Cell, Content, Equation, Grid, Heading, Matrix, Paragraph, Symbol, Term
from ..content.numbers import number
from ..fitting.model import Model
from ..language import _
from ..models.estimate import Form
from ..models.linear import Linear
from .notation import GAP, SIGMA, A, B, Notation, W, X, Z, covariance_matrix, mean_vector, polynomial

NARROW = 4  # the features that fit side by side in a panel


def class_content(model: Model, shown: Sequence[str] = (), most: int = 256) -> Content:
    """Each class's n, prior, μ and Σ. Of many features, only those `shown`, if any are named."""
    notation, generative, content = Notation(model), model.generative, list[Heading | Paragraph | Equation | Grid]()
    own, gaussian = model.gaussians or ([], None)
    names = [model.features[j] for j in own]
    if gaussian and len(names) > NARROW and (picked := [names.index(name) for name in shown if name in names]):
        content.append(
            Paragraph(
                _("μ and Σ for {features}, out of {count} features.").format(
                    features=_(", ").join(names[j] for j in picked), count=len(names)
                )
            )
        )
        gaussian = gaussian.marginal(picked)
    elif gaussian and names != ["x1", "x2"]:
        content.append(
            Paragraph(
                _("Features, in order: {features}.").format(features=_(", ").join(names[:20]) + "…" * (len(names) > 20))
            )
        )

    for k, name in enumerate(model.classes[:most]):
        title = _("Class {name}").format(name=name) if len(name) < 3 and not notation.numbered else notation.title(k)
        aside = f"n = {number(model.counts[k])}" + (f",\u00a0 P = {generative.priors[k]:.3f}" if generative else "")
        content.append(Heading(title, name, aside))
        if gaussian:
            covariance = gaussian.covariance(k)
            mean: list[Term] = [notation.mean(k), "=", mean_vector(gaussian.means[k], covariance)]
            spread: list[Term] = [] if model.spec.shared else [notation.sigma(k), "=", covariance_matrix(covariance)]
            beside = len(gaussian.means[k]) <= 2 or not spread
            content += (
                [Equation([*mean, *([GAP, *spread] if spread else [])])]
                if beside
                else [Equation(mean), Equation(spread)]
            )
    if len(model.classes) > most:
        content.append(Paragraph(_("…and {count} more classes.").format(count=len(model.classes) - most)))
    if gaussian and model.spec.shared:
        content += [Heading(_("Shared covariance")), Equation([SIGMA, "=", covariance_matrix(gaussian.covariance(0))])]
    tables = model.estimate.tables(model.classes, model.coding.kept_names)[:most]
    if generative:
        total = float(generative.log_likelihoods.sum())
        return [*content, *tables, Heading(_("Log-likelihood"), remark=f"Σ ln p(x | C) = {number(total, 5)}")]
    return [*content, *tables]


def log_odds_content(model: Model, pair: tuple[int, int] = (0, 1)) -> Content:
    """w and b, or the quadratic form, for a pair of classes; or why there is none."""
    if len(model.classes) < 2:
        return [Paragraph(_("w and b appear once a second class has a point."))]
    (first, second), notation = pair, Notation(model)
    if model.estimate.output == "number":
        return _coded_content(model)
    names = {"first": model.classes[first], "second": model.classes[second]}
    if model.probabilistic:
        title = _("Log odds of {first} against {second}").format(**names)
        meaning: list[Term] = ["ln", "[", notation.posterior(first), "/", notation.posterior(second), "]"]
    else:
        title = _("Score of {first} less score of {second}").format(**names)
        meaning = [Symbol("s", notation.tag(first)), "−", Symbol("s", notation.tag(second))]
    if (form := model.contrast(first, second)) is None:
        infinite = any(notice.code in ("zero-prior", "zero-count") for notice in model.notices)
        why = (
            _("A probability of 0 makes z infinite, so there is no w and b.")
            if infinite
            else _("A categorical column adds one term for each of its values, so z is not w·x + b.")
        )
        return [Heading(title), Equation([Z, "=", *meaning]), Paragraph(why)]

    linear: list[Term] = [W, "·", X, "+", B]
    shape = linear if form.A is None else [Symbol("x", above="T"), A, X, "+", *linear]
    content: Content = [Heading(title), Equation([Z, "=", *meaning, "=", *shape]), *_coefficients(form, model.features)]
    if form.A is None or len(model.features) <= 2:
        level = float(model.log_costs[second] - model.log_costs[first])
        content.append(Equation([Symbol(_("Boundary:")), *polynomial(form, model.features), "=", level]))
    if form.A is not None:
        content.append(
            Paragraph(_("Each class has its own Σ, so the quadratic terms no longer cancel and z is not linear."))
        )
    if any(model.estimate.cells(at) for at in range(len(model.coding.kept))):
        content.append(Paragraph(_("A Bernoulli feature enters as 0 or 1.")))
    return content


def per_class_content(model: Model) -> Content:
    """Each class's w and b, when there are more than two."""
    if len(model.classes) <= 2 or model.estimate.output == "number":
        return []
    forms = [model.form(k) for k in range(len(model.classes))]
    if not any(forms):
        return []
    width = len(model.features) if len(model.features) <= NARROW else 2
    rest: list[Cell] = ["⋯"] * (width < len(model.features))
    rows: list[list[Cell]] = [
        [name, *([*form.w[:width].tolist(), *rest, form.b] if form else [None] * (width + len(rest) + 1))]
        for name, form in zip(model.classes, forms, strict=True)
    ]
    score: list[Term] = [Symbol("w", "k"), "·", X, "+", Symbol("b", "k")]
    if any(form and form.A is not None for form in forms):
        score = [Symbol("x", above="T"), Symbol("A", "k"), X, "+", *score]
    line = ["P(k | x)", "=", "softmax", "(", *score, ")"] if model.probabilistic else [Symbol("s", "k"), "=", *score]
    header = ["k", *(Equation([Symbol("w", f"k{j + 1}")]) for j in range(width)), *rest, Equation([Symbol("b", "k")])]
    return [Heading(_("Each class's own w and b")), Equation(line), Grid(header, rows)]


def _coefficients(form: Form, features: Sequence[str]) -> Content:
    content: Content = [] if form.A is None else [Equation([A, "=", Matrix(form.A, diagonal=form.A.ndim == 1)])]
    if len(features) <= NARROW:
        return [*content, Equation([W, "=", Matrix(form.w), GAP, B, "=", form.b])]
    weights = Grid([_("Feature"), Equation([W])], list(zip(features, form.w.tolist(), strict=True)))
    return [*content, weights, Equation([B, "=", form.b])]


def coded_form(model: Model) -> Form:
    """ŷ as w·x + b."""
    form = model.form(1)
    assert form and isinstance(model.estimate, Linear)
    return Form(form.w, form.b + 1.5)


def _coded_content(model: Model) -> Content:
    numbers = _(", ").join(f"{name} → {k + 1}" for k, name in enumerate(model.classes[:12]))
    return [
        Heading(_("The predicted class number")),
        Equation([Symbol("ŷ"), "=", W, "·", X, "+", B]),
        *_coefficients(coded_form(model), model.features),
        Paragraph(_("ŷ is rounded to the nearest class number: {numbers}.").format(numbers=numbers)),
    ]
