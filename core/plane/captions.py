"""What a plot says about the features that are not on its axes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..language import _
from .axes import Plane
from .likelihoods import Likelihoods

if TYPE_CHECKING:
    from ..fitting.model import Model


def caption(model: Model, plane: Plane, has_map: bool) -> str:
    from .derived_caption import derived_caption

    if isinstance(plane.projection, Likelihoods):
        words = _(
            "Each axis is how likely a message is under one class, as a logarithm. Longer messages lie further left."
        )
        if len(model.classes) > 2:
            words += " " + _("The map compares those two classes only.")
        return words
    if plane.projection:
        shown = _("The {count} features are combined into two axes.").format(count=len(plane.projection.features))
        if not has_map:
            return f"{shown} {no_map(model)}"
        rest = _("The map uses only those two.")
    elif len(model.inputs) > len(plane.columns):
        shown = _("{shown} of {count} features are shown.").format(shown=len(plane.columns), count=len(model.inputs))
        rest = _("The map uses only these.") if model.bayes else _("The map holds the others at their means.")
    else:
        return derived_caption(model, plane)
    ringed = _("A ring marks an error of the full model, which uses all the features.")
    return " ".join(filter(None, [shown, rest, derived_caption(model, plane), ringed]))


def no_map(model: Model) -> str:
    return _("{model} has no map on this plane, so only the points are shown.").format(model=model.name)
