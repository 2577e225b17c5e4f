"""plot: from its flags to a view, a style and a file."""

from argparse import Namespace
from dataclasses import replace

from ..analysis.analysis import Analysis
from ..analysis.document import FigureStyle, View
from ..analysis.statistics import statistics_of
from ..explanations.pages.statistics import CHARTS
from ..files.export import formats as exports
from ..files.figures.page import FIGURE_FORMATS, PRESETS, Page
from ..fitting.naming import class_named, matching_all
from ..fitting.spec import unknown_choice
from ..language import N_, _
from ..notices import Notice, Refusal, said
from ..plane.axes import fisher_projection
from ..plane.build import build_scene
from ..plane.projection import why_no_projection
from ..plane.relief import why_no_relief
from .options import check_output, open_and_fit
from .terminal import print_notices, progress


def run_plot(arguments: Namespace) -> None:
    check_output(arguments, arguments.output, exports.ANIMATION_FORMATS if arguments.animate else FIGURE_FORMATS)
    alone = [arguments.gallery, arguments.chart, arguments.surface or arguments.angle, arguments.project is not None]
    if sum(map(bool, alone)) > 1 or (arguments.animate and any(alone[:2])):
        wording = N_("Choose one of --gallery, --chart, --surface and --project. The first two cannot be animated.")
        raise Refusal("bad-setting", wording)
    Page.of(_style(arguments, FigureStyle()))  # a size that cannot be is refused before any work
    with progress(_("Reading and fitting")):
        opened, analysis, notices = open_and_fit(arguments)
        view = replace(opened.project.view, figure=_style(arguments, opened.project.view.figure))
        notices += [*analysis.notices, *_export(arguments, analysis, view)]
    print_notices(notices)


def _export(arguments: Namespace, analysis: Analysis, view: View) -> list[Notice]:
    if arguments.chart:
        statistics = statistics_of(analysis)
        if (chart := CHARTS[arguments.chart](statistics)) is None:
            raise Refusal("no-canonical", "{reason}", reason=statistics.why_no_functions)
        return exports.export_chart(arguments.output, replace(chart, title=""), view.figure)
    scene, page = build_scene(analysis, _pictured(arguments, view_of(arguments, view, analysis))), Page.of(view.figure)
    if arguments.project is not None and (reason := why_no_projection(scene)):
        raise Refusal("bad-setting", "{reason}", reason=said(reason))
    if (arguments.surface or arguments.angle) and (reason := why_no_relief(scene)):
        raise Refusal("bad-setting", "{reason}", reason=said(reason))
    if arguments.animate:
        return exports.export_animation(arguments.output, scene, page, arguments.animate)
    return (exports.export_gallery if arguments.gallery else exports.export_figure)(arguments.output, scene, page)


def _style(arguments: Namespace, style: FigureStyle) -> FigureStyle:
    if arguments.gallery:
        style = replace(style, width=exports.GALLERY_SIZE[0], height=exports.GALLERY_SIZE[1], title=None)
    for name in sorted(arguments.preset or (), key=list(PRESETS).index):
        style = replace(style, **PRESETS[name][1])
    a, (width, height) = arguments, arguments.size or (None, None)
    given = {"title": a.title, "x_label": a.xlabel, "y_label": a.ylabel, "caption": a.caption, "legend": a.legend}
    given |= {"width": width, "height": height, "dpi": a.dpi, "font_size": a.font_size}
    given |= {"hidden": None if a.hide is None else a.hide | {"test"}}
    return replace(style, **{name: value for name, value in given.items() if value is not None})


def _pictured(arguments: Namespace, view: View) -> View:
    if arguments.project is not None:
        return replace(view, picture="projection", direction=None if arguments.project == "w" else arguments.project)
    if arguments.surface or arguments.angle:
        return replace(view, picture="surface", angle=arguments.angle or view.angle)
    return view


def view_of(arguments: Namespace, view: View, analysis: Analysis) -> View:
    dataset = analysis.document.dataset
    in_use = tuple(dataset.names[j] for j in analysis.inputs)
    axes = matching_all(arguments.axes or (), in_use)
    for name in axes:
        if name not in in_use:
            raise unknown_choice("--axes", name, in_use)
    fisher = bool(arguments.fisher or arguments.functions)
    if axes or fisher or arguments.features:
        view = replace(view, axes=axes or (in_use if arguments.features else ()), fisher=fisher, bounds=None)
    if fisher:
        found = fisher_projection(analysis, functions := arguments.functions or view.functions)
        if found is None:
            raise Refusal("bad-setting", N_("Fisher's plane needs three or more numeric features and two classes."))
        if arguments.functions and found.functions[: len(functions)] != functions:
            raise Refusal("bad-setting", N_("The last canonical function is number {count}."), count=len(found.shares))
        view = replace(view, functions=functions)
    if arguments.loadings is not None:
        view = replace(view, loadings=arguments.loadings)
    if arguments.of is not None:
        name = class_named(arguments.of, dataset.class_names)
        if name not in dataset.class_names:
            raise unknown_choice("--of", name, dataset.class_names)
        view = replace(view, selected=dataset.class_names.index(name))
    return replace(view, map=arguments.map or ("regions" if arguments.loss else view.map))
