"""Whether a sample is like any class at all, in words and with the working. `x` has the kept features."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..content.elements import Cell, Content, Formula, Grid, Heading, Paragraph
from ..content.numbers import number
from ..fitting.model import Model
from ..language import _
from ..models.densities.density import ATYPICAL, SAMPLES, Component
from ..models.densities.normal import EstimatedNormal

MOST_CLASSES = 10  # the most typical are listed


def typicality_verdict(model: Model, x: Floats) -> Content:
    """A few words, to stand under the posterior."""
    if not _can_be_judged(model, x):
        return []
    return typicality_in_words(model, _chances(model, x))


def typicality_in_words(model: Model, chances: Floats, likeliest: int | None = None) -> Content:
    """From a sample's typicality for each class. With many features several may reach 1; the likeliest is named."""
    k = int(chances.argmax())
    if likeliest is not None and chances[likeliest] > 0.995:  # it is shown as 1.0
        k = likeliest
    if chances[k] < ATYPICAL:
        words = _(
            "Its typicality is under 0.001 for each. The posterior only says which class is the least unlikely, so "
            "do not trust it."
        )
        return [Heading(_("This sample is like none of the classes")), Paragraph(words)]
    words = _("It is most typical of {name}, with a typicality of {chance}.")
    return [Paragraph(words.format(name=model.classes[k], chance=number(float(chances[k]), 2)))]


def typicality_working(model: Model, x: Floats) -> Content:
    if not _can_be_judged(model, x):
        return []
    chances = _chances(model, x)
    listed = sorted(np.argsort(-chances, kind="stable")[:MOST_CLASSES].tolist())
    meaning = _("The chance that a new member of the class is less likely than this sample.")
    content: Content = [Heading(_("Typicality")), Paragraph(meaning)]
    present = np.flatnonzero(~np.isnan(x)).tolist()
    D = len(present)
    normals = [model.yardsticks[k].as_normal(present) for k in listed]
    if not all(normals):
        rows: list[list[Cell]] = [[model.classes[k], float(chances[k])] for k in listed]
        how = _("It is a share of {count} samples that are drawn from each class.").format(count=number(SAMPLES))
        return [*content, Paragraph(how), Grid([_("Class"), _("Typicality")], rows)]

    rows = []
    for k, normal in zip(listed, normals, strict=True):
        assert normal
        square = float(normal.squared_distances(x[None, present])[0])
        rows.append([model.classes[k], square, _tail(normal, square, D), float(chances[k])])
    content.append(Grid([_("Class"), "d²", _("Tail"), _("Typicality")], rows))
    if any(isinstance(normal, EstimatedNormal) for normal in normals):
        words = _(
            "d² is the squared Mahalanobis distance under the unbiased covariance, which has ν degrees of freedom. F "
            "allows for the class being estimated from n rows of D features:"
        )
        formula = r"F = d^2 \cdot \frac{n}{n + 1} \cdot \frac{\nu - D + 1}{\nu D}"
        return [*content, Paragraph(words), Formula(formula)]
    return [*content, Paragraph(_("d² is the squared Mahalanobis distance from the class's mean."))]


def _can_be_judged(model: Model, x: Floats) -> bool:
    return model.has_typicality and not np.isnan(x).all()


def _chances(model: Model, x: Floats) -> Floats:
    return np.concatenate([yardstick.typicality(x[None]) for yardstick in model.yardsticks])


def _tail(normal: Component, square: float, D: int) -> str:
    """The event whose chance the typicality is."""
    if isinstance(normal, EstimatedNormal):
        statistic = float(normal.f_statistic(np.array(square), D))
        return f"F({D}, {normal.nu - D + 1}) > {number(statistic)}"
    return f"χ²({D}) > {number(square)}"
