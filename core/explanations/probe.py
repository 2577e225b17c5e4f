"""How a model reaches its answer for one sample."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from ..arrays import Floats
from ..content.elements import Bar, Cell, Content, Equation, Exp, Grid, Heading, Name, Paragraph, Ratio, Symbol, Term
from ..content.numbers import number
from ..fitting.model import NO_ANSWER, Model
from ..language import _
from ..models.generative import Generative
from ..models.naive_bayes import NaiveBayes
from .notation import B, Notation, W, X, Z, count_ratio, joined, prior_ratio, sigmoid_line, signed
from .parameters import coded_form

MOST_FACTORS = 8  # in one line; the table below it has them all
MOST_CLASSES = 12


def probe_row(model: Model, probe: Mapping[str, float] | None) -> Floats | None:
    """The probe as the model's inputs. What it does not name is missing."""
    return None if probe is None else np.array([probe.get(name, np.nan) for name in model.inputs], float)


def probe_content(model: Model, row: Floats, pair: tuple[int, int] = (0, 1)) -> Content:
    scores = model.scores(row[None])
    chosen, features = model.decide(scores), model.coding.encode(row[None])[0]
    remarks: Content = [Paragraph(notice.message) for notice in model.remarks(row[None], chosen)]
    if chosen[0] == NO_ANSWER and not model.generative:
        return [
            Heading(_("No answer")),
            Paragraph(_("This model needs every feature. A generative model can do without some.")),
        ]

    content: Content = [Heading(_("No answer"))]
    if chosen[0] != NO_ANSWER:
        name = model.classes[chosen[0]]
        content = [Heading(_("Predicted: {name}").format(name=name), name)]
    if model.generative:
        content += _bayes_table(model, model.generative, features, scores[0])
        if gaps := [name for name, value in zip(model.inputs, row, strict=True) if math.isnan(value)]:
            content.append(
                Paragraph(_("Left blank, and so integrated out: {features}.").format(features=_(", ").join(gaps[:20])))
            )
    else:
        content += _output_table(model, features, scores[0])
    if model.spec.costs:
        content.append(Paragraph(_("The prediction is the class with the largest cost × posterior.")))
    if isinstance(model.estimate, NaiveBayes):
        content += _factors(model, model.estimate, features, pair)
    if model.probabilistic and len(model.classes) > 1 and chosen[0] != NO_ANSWER:
        content += _log_odds(model, row, scores[0], pair)
    return content + remarks


def _log_posteriors(scores: Floats) -> list[float]:
    with np.errstate(invalid="ignore"):
        behind = scores - scores.max()
        return list((behind - np.logaddexp.reduce(behind)).tolist())


def _bayes_table(model: Model, estimate: Generative, features: Floats, scores: Floats) -> Content:
    densities = estimate.log_densities(features[None])[0]
    joints = densities + estimate.log_priors
    rows: list[list[Cell]] = [
        [name, float(estimate.priors[k]), Exp(densities[k]), Exp(joints[k]), Exp(log), Bar(math.exp(log), name)]
        for k, (name, log) in enumerate(zip(model.classes, _log_posteriors(scores), strict=True))
    ]
    header = ["", _("prior"), _("× likelihood"), _("= joint"), _("→ posterior"), ""]
    evidence = _("Each joint is divided by their sum, p(x) = {sum}.").format(
        sum=number(Exp(np.logaddexp.reduce(joints)))
    )
    return [Grid(header, rows), Paragraph(evidence)]


def _output_table(model: Model, features: Floats, scores: Floats) -> Content:
    if model.estimate.output == "number":
        form = coded_form(model)
        products = signed([(float(form.w @ model.coding.restore(features[None])[0]), []), (form.b, [])])
        total = float(model.estimate.outputs(scores[None])[0, 0])
        return [Equation([Symbol("ŷ"), "=", W, "·", X, "+", B, "=", *products, "=", total])]
    if not model.probabilistic:
        return [
            Grid([_("Class"), _("Score (not a probability)")], list(zip(model.classes, scores.tolist(), strict=True)))
        ]
    logs = zip(model.classes, scores.tolist(), _log_posteriors(scores), strict=True)
    rows: list[list[Cell]] = [[name, score, Exp(log), Bar(math.exp(log), name)] for name, score, log in logs]
    return [Grid([_("Class"), _("Score"), _("→ posterior"), ""], rows)]


def _log_odds(model: Model, row: Floats, scores: Floats, pair: tuple[int, int]) -> Content:
    (first, second), notation = pair, Notation(model)
    if scores[first] == scores[second] == -np.inf:
        return []
    z = float(scores[first] - scores[second])
    title = _("Log odds of {first} against {second}").format(first=model.classes[first], second=model.classes[second])
    content: Content = [
        Heading(title),
        Equation([Z, "=", "ln", "[", notation.posterior(first), "/", notation.posterior(second), "]", "=", z]),
    ]
    form, x = model.contrast(first, second), model.coding.expand(row[None])[0]
    cut = any(model.estimate.cells(at) for at in range(len(model.coding.kept)))
    if form and form.A is None and not cut and not np.isnan(x).any():
        products: list[tuple[float, list[Term]]] = [
            (w, ["·", value] if value >= 0 else ["·", "(", value, ")"])
            for w, value in zip(form.w.tolist(), x.tolist(), strict=True)
        ]
        parts = products if len(x) <= 4 else [(float(form.w @ x), [])]
        content.append(Equation([Z, "=", W, "·", X, "+", B, "=", *signed([*parts, (form.b, [])]), "=", z]))
    return [*content, sigmoid_line(z)]


def _factors(model: Model, estimate: NaiveBayes, features: Floats, pair: tuple[int, int]) -> Content:
    """Every factor of each class's joint, as the fraction that was counted where there is one."""
    logs, notation = estimate.log_factors(features), Notation(model)
    classes = range(len(model.classes)) if len(model.classes) <= MOST_CLASSES else pair
    counted = {factor.column: factor for factor in estimate.factors}
    used: dict[int, tuple[str, dict[int, Term]]] = {}
    for j, value in enumerate(features.tolist()):
        if (factor := counted.get(j)) and (v := int(factor.positions(features[j : j + 1])[0])) < len(factor.names):
            used[j] = factor.names[v], {k: count_ratio(factor, k, v) for k in classes}
        elif not factor and not math.isnan(value):
            used[j] = number(value, 4), {k: Exp(logs[j, k]) for k in classes}

    content: Content = [Heading(_("Prior × each feature's likelihood"))]
    for k in classes:
        factors = [prior_ratio(model, k), *(terms[k] for _value, terms in used.values())]
        total = [*_exactly(factors), "=", Exp(float(logs[:, k].sum() + estimate.log_priors[k]))]
        content.append(Equation([Name(f"{notation.title(k)}:"), *joined(factors, "·", MOST_FACTORS), *total]))
    if len(model.classes) < 2 or not used:
        return content

    first, second = pair
    rows: list[list[Cell]] = []
    for j, (value, terms) in used.items():
        push = logs[j, first].item() - logs[j, second].item()
        towards = model.classes[first] if push > 0 else model.classes[second] if push < 0 else None
        rows.append(
            [
                f"{model.coding.kept_names[j]}: {value}",
                Equation([terms[first]]),
                Equation([terms[second]]),
                push,
                towards,
            ]
        )
    header = [_("Feature"), model.classes[first], model.classes[second], _("adds to z"), _("favours")]
    return [*content, Heading(_("Which way each feature pushes")), Grid(header, rows)]


def _exactly(factors: list[Term]) -> list[Term]:
    """The product in lowest terms, if every factor is a fraction and the result is short enough to read."""
    ratios = [factor for factor in factors if isinstance(factor, Ratio)]
    if len(ratios) < len(factors) or len(ratios) > 40:
        return []
    product = math.prod(
        (Fraction(ratio.numerator) / Fraction(ratio.denominator) for ratio in ratios), start=Fraction(1)
    )
    return ["=", Ratio(product.numerator, product.denominator)] if 1 < product.denominator < 10**7 else []
