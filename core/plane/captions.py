"""What a plot says about the features that are not on its axes."""

from __future__ import annotations

from ..fitting.model import Model
from ..fitting.steps.derived import Products, Transform
from ..language import _, join_sentences
from .axes import Plane
from .likelihoods import Likelihoods


def caption(model: Model, plane: Plane, has_map: bool, has_rings: bool) -> str:
    if not model.is_estimated:
        return _problem_caption(model, plane)
    if isinstance(plane.projection, Likelihoods):
        words = _(
            "Each axis is how likely a message is under one class, as a logarithm. Longer messages lie further left."
        )
        if len(model.classes) > 2:
            words = join_sentences(words, _("The map compares those two classes only."))
        return words
    if plane.projection:
        shown = _("The {count} features are combined into two axes.").format(count=len(plane.projection.features))
        if not has_map:
            return join_sentences(shown, no_map(model))
        rest = _("The map uses only those two.")
    elif model.principal and not has_map:
        return no_map(model)
    elif len(model.inputs) > len(plane.columns):
        shown = _("{shown} of {count} features are shown.").format(shown=len(plane.columns), count=len(model.inputs))
        rest = _("The map uses only these.") if model.bayes else _("The map holds the others at their means.")
    else:
        return derived_caption(model, plane)
    about_rings = _("A ring marks an error of the full model, which uses all the features.") if has_rings else ""
    return join_sentences(shown, rest, derived_caption(model, plane), about_rings)


def _problem_caption(model: Model, plane: Plane) -> str:
    if len(plane.columns) >= len(model.inputs):
        return ""
    wording = _("The map uses only the {shown} of the {count} features that are shown.")
    return wording.format(shown=len(plane.columns), count=len(model.inputs))


def no_map(model: Model) -> str:
    return _("{model} has no map on this plane, so only the points are shown.").format(model=model.name)


def derived_caption(model: Model, plane: Plane) -> str:
    """What a plot on the original axes says about a model of derived features."""
    transform = model.pipeline.step(Transform)
    products = model.pipeline.step(Products)
    if plane.projection or not (transform or products):
        return ""
    shown = {column.name for column in plane.columns}
    sentences = []
    if plane.scales:
        sentences.append(_scale_caption(plane))
    elif model.bayes:
        sentences.append(
            _("The model is fitted to the transformed or multiplied features, and drawn on the original ones.")
        )
    if products and any(model.inputs[j] not in shown for j in products.factors):
        sentences.append(_("The map leaves out any product with a feature that is not shown."))
    if transform and not plane.scales:
        names = [transform.columns[j].name for j in transform.functions if model.inputs[j] in shown]
        if names:
            sentences.append(_("The map is grey where {features} is not defined.").format(features=_(", ").join(names)))
    return join_sentences(*sentences)


def _scale_caption(plane: Plane) -> str:
    """The title of an axis in the original units does not say how it is spaced."""
    names = [scale.name(plane.titles[axis]) for axis, scale in plane.scales.items() if scale.in_units]
    if not names:
        return ""
    wording = _("Distances and densities are those of {features}, and the ticks are in the original units.")
    return wording.format(features=_(", ").join(names))
