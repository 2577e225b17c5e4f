"""`plot`: a model and its data on a matplotlib axis. matplotlib is imported only when it is called."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, get_args

from ..analysis.analysis import Analysis
from ..analysis.document import Document, Layer, MapKind, View
from ..analysis.edits.problem import problem_view
from ..data.dataset import Dataset
from ..data.values import name_of
from ..fitting.model import Model
from ..fitting.problems.model import ProblemModel
from ..fitting.spec import ModelSpec
from ..language import N_
from ..notices import Notice, Refusal, warn
from ..plane.build import build_scene
from ..plane.maps import offered_maps
from .arguments import as_names, check_choice, check_type, matched_to

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot(
    model: Model,
    data: Dataset | None = None,
    ax: Axes | None = None,
    *,
    axes: str | Sequence[str] = (),
    fisher: bool = False,
    map: MapKind = "posterior",
    of: str | float | None = None,
    hide: Layer | Sequence[Layer] = (),
    title: str | None = None,
    legend: bool = True,
    colorbar: bool = True,
) -> Axes:
    """Draws the model as it is, with the rows of `data`, on `ax` or else on a new pyplot figure. Returns the axis.

    data: needed unless the model's distributions were given.
    axes: the one or two features to show; by default the first two.
    fisher: show Fisher's discriminant plane instead.
    map: what the colours show: posterior, regions, evidence, or the class or likelihood of the class `of`.
    hide: any of map, boundary, means, ellipses, arrow, points and errors.
    title: in place of the model's name.
    """
    from matplotlib.axes import Axes

    from ..files.figures.plot import draw_on

    check_type("model", model, Model)
    if data is None and isinstance(model, ProblemModel):
        data = model.problem.dataset()
    check_type("data", data, Dataset)
    assert data is not None
    if ax is not None:
        check_type("ax", ax, Axes)
    notices: list[Notice] = []
    data = matched_to(model, data, notices)
    view = _view(model, data, as_names(axes), fisher, map, of, as_names(hide))
    document = Document(data, _spec_for(model, data))
    if isinstance(model, ProblemModel) and not len(data):
        document = document.holding(data, model.problem)
        view = replace(view, equal_scales=problem_view(model.problem).equal_scales)
    scene = build_scene(Analysis(document, model), view)
    if fisher and scene.plane.projection is None:
        raise Refusal("bad-setting", N_("Fisher's plane needs three or more numeric features and two classes."))

    if ax is None:
        from matplotlib import pyplot

        _figure, ax = pyplot.subplots(figsize=(6.5, 5.2), layout="constrained")
    warn([*notices, *draw_on(ax, scene, title, legend, colorbar)])
    return ax


def _spec_for(model: Model, data: Dataset) -> ModelSpec:
    """Settings that choose the model's own columns and classes. They are never fitted."""
    classes = None if set(data.class_names) == set(model.classes) else model.classes
    return ModelSpec(model=model.spec.model, features=model.inputs, classes=classes)


def _view(
    model: Model, data: Dataset, axes: tuple[str, ...], fisher: bool, kind: MapKind, of: object, hide: tuple[Any, ...]
) -> View:
    if len(axes) > 2 or (axes and fisher):
        raise Refusal("bad-setting", N_("Give one or two features as axes, or else ask for Fisher's plane."))
    for name in axes:
        check_choice("axes", name, model.inputs)
    for layer in hide:
        check_choice("hide", layer, [name for name in get_args(Layer) if name != "test"])
    check_choice("map", kind, offered_maps(model))
    shown_class = model.classes[0] if of is None else name_of(of)
    check_choice("of", shown_class, model.classes)
    selected = data.class_names.index(shown_class)
    return View(axes=axes, fisher=fisher, map=kind, selected=selected, hidden=frozenset({"test", *hide}))
