"""The `plot` command: from its flags to a view, a style and a file."""

from argparse import Namespace
from dataclasses import replace

from ..analysis.analysis import Analysis, shows_sheet
from ..analysis.document import FigureStyle, View
from ..analysis.statistics import statistics_of
from ..explanations.pages.fit import MODEL_CHARTS, model_chart
from ..explanations.pages.statistics import CHARTS
from ..files.export.formats import Subject, export
from ..files.export.pictures import GALLERY_STYLE, Animation, Gallery, Plot, StyledChart
from ..files.figures.options import Page, restyled
from ..fitting.naming import class_named, matching_all
from ..fitting.setting_checks import unknown_choice
from ..fitting.typicality import NO_TYPICALITY
from ..language import N_, _
from ..notices import Refusal, plain_notice
from ..pictures.sheets import sheet_of
from ..plane.build import build_scene
from ..plane.fisher import fisher_projection
from ..plane.gallery import models_named
from ..plane.principal import NO_PRINCIPAL_PLANE, ONE_PLANE, principal_projection
from ..plane.projection import why_no_projection
from ..plane.relief import why_no_relief
from ..plane.resamples import why_no_resamples
from ..plane.scales import NO_SCALE
from .arguments import check_output, open_and_fit
from .terminal import print_notices, progress

# Any of these asks for the plane or a chart, even of a project that shows pictures.
PLANE_FLAGS: tuple[str, ...] = (
    "axes",
    "fisher",
    "principal",
    "functions",
    "loadings",
    "chart",
    "map",
    "resample",
    "fade",
    "scale",
    "gallery",
    "models",
)
PLANE_FLAGS += ("project", "surface", "angle")


def run_plot(arguments: Namespace) -> None:
    check_output(arguments, arguments.output, Animation if arguments.animate else Plot)
    _check_one_picture(arguments)
    _check_resamples(arguments)
    _check_pictures(arguments)
    Page.of(_style(arguments, FigureStyle()))  # an impossible size is refused before any work
    with progress(_("Reading and fitting")):
        opened, analysis, notices = open_and_fit(arguments)
        view = opened.project.view
        view = replace(view, figure=_style(arguments, view.figure))
        notices += analysis.notices
        notices += export(arguments.output, _subject(arguments, analysis, view))
    print_notices(notices)


def _check_one_picture(arguments: Namespace) -> None:
    pictures = [_wants_gallery(arguments), arguments.chart, _wants_surface(arguments), arguments.project is not None]
    is_still = _wants_gallery(arguments) or arguments.chart
    if sum(map(bool, pictures)) > 1 or (arguments.animate and is_still):
        wording = N_("Choose one of --gallery, --chart, --surface and --project. The first two cannot be animated.")
        raise Refusal("bad-setting", wording)


def _check_resamples(arguments: Namespace) -> None:
    if arguments.resample and (_wants_gallery(arguments) or arguments.chart or _wants_surface(arguments)):
        raise Refusal("bad-setting", N_("--resample draws on the plane, not with --gallery, --chart or --surface."))


def _check_pictures(arguments: Namespace) -> None:
    if arguments.pictures and _plane_flags(arguments):
        wording = N_("--pictures takes the place of the plane, so it cannot go with {flags}.")
        raise Refusal("bad-setting", wording, flags=_plane_flags(arguments))


def _plane_flags(arguments: Namespace) -> list[str]:
    return [f"--{name}" for name in PLANE_FLAGS if getattr(arguments, name) is not None]


def _wants_surface(arguments: Namespace) -> bool:
    return bool(arguments.surface or arguments.angle)


def _wants_gallery(arguments: Namespace) -> bool:
    return bool(arguments.gallery or arguments.models)


def _style(arguments: Namespace, style: FigureStyle) -> FigureStyle:
    if _wants_gallery(arguments):
        style = replace(style, width=GALLERY_STYLE.width, height=GALLERY_STYLE.height, title=None)
    return restyled(style, vars(arguments))


def _subject(arguments: Namespace, analysis: Analysis, view: View) -> Subject:
    if arguments.chart in MODEL_CHARTS:
        model = analysis.deciding()
        features = matching_all(arguments.axes or (), model.inputs)
        of = None if arguments.of is None else class_named(arguments.of, model.classes)
        return StyledChart(model_chart(analysis, arguments.chart, features, of), view.figure)
    if arguments.chart:
        statistics = statistics_of(analysis)
        chart = CHARTS[arguments.chart](statistics)
        if chart is None:
            raise Refusal("no-canonical", "{reason}", reason=statistics.why_no_functions)
        return StyledChart(replace(chart, title=""), view.figure)

    view = _with_sheet(arguments, view, analysis)
    view = _with_plane(arguments, view, analysis)
    view = _with_map(arguments, view, analysis)
    view = _with_picture(arguments, view)
    view = _with_models(arguments, view, analysis)
    if arguments.resample is not None:
        view = replace(view, resampling=replace(view.resampling, count=arguments.resample))
    scene = build_scene(analysis, view)
    reason = None
    if arguments.project is not None:
        reason = why_no_projection(scene)
    elif _wants_surface(arguments):
        reason = why_no_relief(scene)
    if arguments.resample and not reason:
        reason = why_no_resamples(scene)
    if arguments.scale not in (None, "linear") and not scene.plane.scales:
        reason = _(NO_SCALE)
    if reason:
        raise Refusal("bad-setting", "{reason}", reason=plain_notice(reason))

    page = Page.of(view.figure)
    if arguments.animate:
        return Animation(scene, page, arguments.animate)
    if _wants_gallery(arguments):
        return Gallery(scene, page)
    return Plot(scene, page)


def _with_sheet(arguments: Namespace, view: View, analysis: Analysis) -> View:
    if _plane_flags(arguments):
        return replace(view, sheet=None)
    if arguments.pictures:
        view = replace(view, sheet=arguments.pictures)
        sheet_of(analysis, view).check()
    elif shows_sheet(analysis, view) and sheet_of(analysis, view).why_empty:
        view = replace(view, sheet=None)
    return view


def _with_plane(arguments: Namespace, view: View, analysis: Analysis) -> View:
    """With the features, or the canonical functions, that the flags put on the axes."""
    in_use = tuple(analysis.document.dataset.names[j] for j in analysis.inputs)
    axes = matching_all(arguments.axes or (), in_use)
    for name in axes:
        if name not in in_use:
            raise unknown_choice("--axes", name, in_use)
    if arguments.features and not axes:
        axes = in_use
    principal = bool(arguments.principal)
    if principal and (arguments.fisher or arguments.functions or arguments.axes):
        raise Refusal("bad-setting", ONE_PLANE)
    if principal and principal_projection(analysis) is None:
        raise Refusal("bad-setting", NO_PRINCIPAL_PLANE)
    fisher = bool(arguments.fisher or arguments.functions)
    if axes or fisher or principal or arguments.features:
        view = replace(view, axes=axes, fisher=fisher, principal=principal, bounds=None)
    if principal:
        view = replace(view, functions=(0, 1))
    if fisher:
        functions = arguments.functions or view.functions
        plane = fisher_projection(analysis, functions)
        if plane is None:
            raise Refusal("bad-setting", N_("Fisher's plane needs three or more numeric features and two classes."))
        if arguments.functions and plane.functions[: len(functions)] != functions:
            raise Refusal("bad-setting", N_("The last canonical function is number {count}."), count=len(plane.shares))
        view = replace(view, functions=functions)
    if arguments.scale not in (None, view.scale):
        view = replace(view, scale=arguments.scale, bounds=None)
    if arguments.scale not in (None, "linear") and not (fisher or principal):
        view = replace(view, fisher=False, principal=False)
    if arguments.loadings is not None:
        view = replace(view, loadings=arguments.loadings)
    return view


def _with_map(arguments: Namespace, view: View, analysis: Analysis) -> View:
    if arguments.of is not None:
        class_names = analysis.document.dataset.class_names
        name = class_named(arguments.of, class_names)
        if name not in class_names:
            raise unknown_choice("--of", name, class_names)
        view = replace(view, selected=class_names.index(name))
    if arguments.fade and not analysis.deciding().has_typicality:
        raise Refusal("no-typicality", NO_TYPICALITY, model=analysis.deciding().name)
    if arguments.fade is not None:
        view = replace(view, fade=arguments.fade)
    if arguments.map:
        return replace(view, map=arguments.map)
    if arguments.loss:
        return replace(view, map="regions")
    return view


def _with_models(arguments: Namespace, view: View, analysis: Analysis) -> View:
    """A project's own choice stands, unless the flags choose, or ask for what only one model has."""
    if arguments.models:
        return replace(view, side_by_side=models_named(analysis.document, arguments.models, "--models"))
    if arguments.resample:
        return replace(view, side_by_side=())
    return view


def _with_picture(arguments: Namespace, view: View) -> View:
    if arguments.project is not None:
        direction = None if arguments.project == "w" else arguments.project
        return replace(view, picture="projection", direction=direction)
    if _wants_surface(arguments):
        return replace(view, picture="surface", angle=arguments.angle or view.angle)
    return view
