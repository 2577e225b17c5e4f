"""What a plot says about its axes, and about the features that are not on them."""

from ..fitting.model import Model
from ..language import _
from .axes import Plane
from .derived_caption import derived_caption
from .likelihoods import Likelihoods


def axis_titles(model: Model | None, plane: Plane) -> tuple[str, str]:
    if not plane.line or model is None:
        return plane.titles
    if model.bayes:
        return plane.titles[0], _("P(C | x) as lines; P(C) p(x | C) shaded, not to scale")
    heights = {"posterior": "P(C | x)", "score": _("Score"), "number": _("Nearness of ŷ to the class's number")}
    return plane.titles[0], heights[model.classifier.output]


def caption(model: Model, plane: Plane, has_map: bool) -> str:
    if isinstance(plane.projection, Likelihoods):
        words = _("Each row stands at its log-likelihoods under two classes. Longer messages lie further to the left.")
        if len(model.classes) > 2:
            words += " " + _("The map compares those two classes only.")
        return words
    if plane.projection:
        shown = _("Fisher's plane through {count} features.").format(count=len(plane.columns))
        if not has_map:
            why = _("{model} cannot be projected on to it, so only the points are shown.")
            return f"{shown} {why.format(model=model.name)}"
        rest = (
            _("Other directions are integrated out.") if model.bayes else _("Other directions are held at their mean.")
        )
    elif len(model.inputs) > len(plane.columns):
        shown = _("{shown} of {count} features are shown.").format(shown=len(plane.columns), count=len(model.inputs))
        rest = _("The rest are integrated out.") if model.bayes else _("The rest are held at their means.")
    else:
        return derived_caption(model, plane)
    ringed = _("Only ringed points are the full model's errors, wherever the others lie.")
    return " ".join(filter(None, [shown, rest, derived_caption(model, plane), ringed]))
