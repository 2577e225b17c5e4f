"""`plot`: a model and its data on a matplotlib axis. matplotlib is imported only when it is called."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Document, FigureStyle, Resampling, Scheme, View
from ..analysis.edits.problem import problem_view
from ..data.dataset import Column, Dataset
from ..data.values import name_of
from ..explanations.pages.fit import MODEL_CHARTS, model_chart
from ..files.figures.options import LAYERS, PLOT_OPTIONS
from ..files.late import figure_gallery, figure_plot, figure_rendering, figure_sheet
from ..fitting.model import Model
from ..fitting.problems.model import ProblemModel
from ..fitting.spec import ModelSpec
from ..language import N_
from ..libraries import matplotlib_axes, pyplot
from ..notices import Notice, Refusal, plain_notice, warn
from ..pictures.sheet import TITLES
from ..pictures.sheets import sheet_of
from ..plane.build import build_scene
from ..plane.gallery import gallery, models_named
from ..plane.maps import offered_maps
from ..plane.principal import NO_PRINCIPAL_PLANE, ONE_PLANE
from ..plane.resamples import why_no_resamples
from ..plane.scales import NO_SCALE, SCALE_TITLES
from ..plane.scene import Scene
from .arguments import check_choice, check_type, matched_to
from .keywords import with_keywords

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@with_keywords(PLOT_OPTIONS)
def plot(model: Model, data: Dataset | None = None, ax: Axes | None = None, **options: Any) -> Axes:
    """Draws the model as it is, with the rows of `data`, on `ax` or else on a new pyplot figure. Returns the axis.

    `data` is needed unless the model's distributions were given.
    """
    check_type("model", model, Model)
    if data is None and isinstance(model, ProblemModel):
        data = model.problem.dataset()
    check_type("data", data, Dataset)
    assert data is not None
    if ax is not None:
        check_type("ax", ax, matplotlib_axes.Axes)
    if options["models"]:
        _check_models(model, ax, options)
    notices: list[Notice] = []
    data = matched_to(model, data, notices)
    document = Document(data, _spec_for(model, data))
    if options["pictures"] is not None:
        ax = _plot_pictures(Analysis(document.with_dataset(_as_pictures(model, data)), model), ax, options, notices)
        warn(notices)
        return ax
    if options["chart"] is not None:
        ax = _plot_chart(Analysis(document, model), ax, options, notices)
        warn(notices)
        return ax
    view = _view(model, data, options)
    if view.resampling.count or options["models"]:
        chosen = document.spec
        document = replace(document, spec=model.spec.changed(features=chosen.features, classes=chosen.classes))
    if isinstance(model, ProblemModel) and not len(data):
        document = document.holding(data, model.problem)
        view = replace(view, equal_scales=problem_view(model.problem).equal_scales)
    scene = build_scene(Analysis(document, model), view)
    if view.scale != "linear" and not scene.plane.scales:
        raise Refusal("bad-setting", NO_SCALE)
    if view.principal and scene.plane.projection is None:
        raise Refusal("bad-setting", NO_PRINCIPAL_PLANE)
    if view.fisher and scene.plane.projection is None:
        raise Refusal("bad-setting", N_("Fisher's plane needs three or more numeric features and two classes."))
    if view.resampling.count and why_no_resamples(scene):
        raise Refusal("bad-setting", "{reason}", reason=plain_notice(why_no_resamples(scene)))
    if view.fade and scene.why_no_fading:
        notices.append(plain_notice(scene.why_no_fading))

    if options["models"]:
        ax = _plot_models(scene, options, notices)
    else:
        ax = ax or _new_axis()
        notices += figure_plot.draw_on(ax, scene, options["title"], options["legend"], options["colorbar"])
    warn(notices)
    return ax


def _new_axis() -> Axes:
    _figure, ax = pyplot.subplots(figsize=(6.5, 5.2), layout="constrained")
    return ax


def _check_models(model: Model, ax: Axes | None, options: Mapping[str, Any]) -> None:
    if isinstance(model, ProblemModel):
        raise Refusal("bad-setting", N_("Other models need points to be fitted to, and a problem has none."))
    clashing = [name for name in ("pictures", "chart", "resample") if options[name]]
    if ax is not None:
        clashing.append("ax")
    if clashing:
        wording = N_("Models side by side fill a figure of their own, so they cannot go with {keywords}.")
        raise Refusal("bad-setting", wording, keywords=clashing)


def _plot_models(scene: Scene, options: Mapping[str, Any], notices: list[Notice]) -> Axes:
    """Each is fitted to the data with the model's settings. Returns the first one's axis."""
    names = models_named(scene.analysis.document, options["models"], "models")
    style = FigureStyle(title=options["title"], legend=options["legend"])
    scenes = gallery(replace(scene, view=replace(scene.view, side_by_side=names, figure=style)))
    figure = pyplot.figure(figsize=(10, 5.2), layout="none")
    notices += figure_rendering.draw_in(figure, partial(figure_gallery.draw_gallery, scenes=scenes), style.font_size)
    return figure.axes[0]


def _plot_pictures(analysis: Analysis, ax: Axes | None, options: Mapping[str, Any], notices: list[Notice]) -> Axes:
    """The model is not refitted, so its mistakes are those that it makes on the data as given."""
    check_choice("pictures", options["pictures"], tuple(TITLES))
    of_plane = [name for name in ("axes", "fisher", "principal", "chart", "fade", "resample") if options[name]]
    if of_plane:
        wording = N_("Pictures take the place of the plane, so they cannot go with {keywords}.")
        raise Refusal("bad-setting", wording, keywords=of_plane)
    sheet = sheet_of(analysis, View(sheet=options["pictures"], scheme=Scheme("train")))
    sheet.check()
    ax = ax or pyplot.figure(figsize=(6.5, 5.2)).add_axes((0, 0, 1, 1))
    notices += figure_sheet.draw_sheet_on(ax, sheet, FigureStyle(title=options["title"], legend=options["colorbar"]))
    return ax


def _as_pictures(model: Model, data: Dataset) -> Dataset:
    """The rows with the model's pixels first. A pixel that it does not use is a gap."""
    if data.names[: len(model.pixels)] == model.pixels:
        return replace(data, picture=model.picture)
    columns = {name: Column(name) for name in model.pixels} | dict(zip(data.names, data.columns, strict=True))
    whole = replace(data, columns=tuple(columns.values()), picture=model.picture)
    values = np.full((len(data), len(columns)), np.nan)
    values[:, whole.positions(data.names)] = data.values
    return whole.with_rows(values, data.labels)


def _plot_chart(analysis: Analysis, ax: Axes | None, options: Mapping[str, Any], notices: list[Notice]) -> Axes:
    check_choice("chart", options["chart"], MODEL_CHARTS)
    of = None if options["of"] is None else name_of(options["of"])
    chart = model_chart(analysis, options["chart"], options["axes"], of)
    ax = ax or _new_axis()
    notices += figure_plot.draw_chart_with_legend(ax, chart, options["title"], options["legend"])
    return ax


def _spec_for(model: Model, data: Dataset) -> ModelSpec:
    """Settings that choose the model's own columns and classes. They are never fitted."""
    classes = None if set(data.class_names) == set(model.classes) else model.classes
    return ModelSpec(model=model.spec.model, features=model.inputs, classes=classes, notation=model.spec.notation)


def _view(model: Model, data: Dataset, options: Mapping[str, Any]) -> View:
    axes = options["axes"]
    if options["principal"] and (axes or options["fisher"]):
        raise Refusal("bad-setting", ONE_PLANE)
    if len(axes) > 2 or (axes and options["fisher"]):
        raise Refusal("bad-setting", N_("Give one or two features as axes, or else ask for Fisher's plane."))
    for name in axes:
        check_choice("axes", name, model.inputs)
    for layer in options["hide"]:
        check_choice("hide", layer, [name for name in LAYERS if name != "test"])
    check_choice("scale", options["scale"], tuple(SCALE_TITLES))
    check_choice("map", options["map"], offered_maps(model))
    shown_class = model.classes[0] if options["of"] is None else name_of(options["of"])
    check_choice("of", shown_class, model.classes)
    check_type("resample", options["resample"], int)
    return View(
        resampling=Resampling(options["resample"]),
        axes=axes,
        fisher=options["fisher"],
        principal=options["principal"],
        map=options["map"],
        fade=options["fade"],
        scale=options["scale"],
        selected=data.class_names.index(shown_class),
        hidden=frozenset({"test", *options["hide"]}),
    )
