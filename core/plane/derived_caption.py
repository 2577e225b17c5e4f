"""What a plot on the original axes says about a model of derived features."""

from ..fitting.model import Model
from ..fitting.steps.derived import Products, Transform
from ..language import _
from .axes import Plane


def derived_caption(model: Model, plane: Plane) -> str:
    transform, products = model.pipeline.step(Transform), model.pipeline.step(Products)
    if plane.projection or not (transform or products):
        return ""
    shown = {column.name for column in plane.columns}
    said = []
    if model.bayes:
        said.append(_("The model is fitted to the transformed or multiplied features, and drawn on the original ones."))
    if products and any(model.inputs[j] not in shown for j in products.factors):
        said.append(_("The map leaves out any product with a feature that is not shown."))
    if transform and (names := [transform.columns[j].name for j in transform.functions if model.inputs[j] in shown]):
        said.append(_("The map is grey where {features} is not defined.").format(features=_(", ").join(names)))
    return " ".join(said)
