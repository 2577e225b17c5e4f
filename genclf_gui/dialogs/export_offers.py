"""All that the Export dialog offers. An offer is named after the action that opens the dialog on it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from PySide6.QtGui import QAction

from core.analysis.analysis import shows_sheet
from core.analysis.document import FigureStyle, Layer, ReportForm, ReportSection
from core.content.charts import Chart
from core.content.pages import Results
from core.explanations.pages.short import is_textbook_sized
from core.files.export import formats
from core.files.export.filled import filled_dataset_rows, filled_query_rows
from core.files.export.formats import Format, Subject, formats_for
from core.files.export.pictures import CHART_STYLE, GALLERY_STYLE, drawable
from core.files.export.report_forms import usual_sections
from core.files.export.rows import Rows, casewise_rows, mistaken_test_rows, prediction_rows, scene_rows, score_rows
from core.files.figures.options import Page
from core.files.location import Location
from core.files.saved.model import would_hold_rows
from core.files.spreadsheet import point_rows
from core.fitting.sampling import sample_notices
from core.language import N_, _
from core.notices import Refusal
from core.plane import sweeps
from core.plane.gallery import chosen_models
from core.plane.scene import Scene

from ..context import WindowContext
from .export_options import (
    ColumnOptions,
    FigureOptions,
    FillOption,
    Options,
    ReportOptions,
    SweepOptions,
    Sweeps,
    TrainingRowsOption,
)

if TYPE_CHECKING:
    from core.files.queries import Query

GROUPS = {
    "figure": N_("A figure"),
    "report": N_("A report"),
    "model": N_("The model"),
    "rows": N_("Rows of data"),
    "tab": N_("This tab"),
}

MakeSubject = Callable[[], Subject]  # it is called off the window's thread


@dataclass(frozen=True, eq=False)
class Offer:
    group: str
    title: str
    stem: Path  # the file that is suggested, without a suffix
    formats: Sequence[Format]  # the first is the default
    prepare: Callable[[Path], MakeSubject]  # captures the work and the options as they are now, or refuses them
    why_not: Callable[[], str] = lambda: ""
    options: Sequence[Options] = ()
    remedy: QAction | None = None  # for `why_not`
    inputs: Sequence[Path] = ()  # files of its own that it may not replace
    also_typed: Sequence[Format] = ()  # further formats, which a typed suffix can pick


class Work(Protocol):
    """The window's work, as an export needs it."""

    styles: dict[str, FigureStyle]  # the last that were chosen for the gallery and for a chart

    def scene(self, em_step: bool = False) -> Callable[[], Scene]: ...

    def report(self, with_rows: bool, form: ReportForm | None = None) -> Callable[[Path], formats.Report]: ...

    def suggested(self, ending: str) -> Path: ...


class Offers:
    def __init__(self, context: WindowContext, work: Work) -> None:
        self._actions = context.actions
        self._session = context.session
        self._work = work

    def usual(self, layers: Mapping[Layer, str]) -> dict[str, Offer]:
        """Those that are always listed, though each may have a reason why it cannot be had now."""
        return {
            **self._of_canvas(layers),
            "export-gallery": self._gallery(),
            "export-report": self._report(),
            **self._for_students(),
            "export-parameters": self._model(),
            **self._of_rows(),
        }

    def _why_disabled(self, name: str) -> Callable[[], str]:
        action = self._actions[name]
        return lambda: "" if action.isEnabled() else action.toolTip()

    # Figures

    def _of_canvas(self, layers: Mapping[Layer, str]) -> dict[str, Offer]:
        view = self._session.view
        concealed = self._session.document.concealed
        layers = {layer: _(title) for layer, title in layers.items() if layer not in concealed}
        has_axes = not shows_sheet(self._session.scene.analysis, view)
        figure = FigureOptions(
            view.figure,
            lambda style: self._keep_in_project(figure=style),
            layers if has_axes else {},
            view.hidden,
            has_axes,
        )
        animations = self._sweeps()
        animate = SweepOptions(animations)

        def prepare_plot(_path: Path) -> MakeSubject:
            scene = self._work.scene(em_step=True)
            style = figure.figure_style
            page = Page.of(style)
            return lambda: formats.Plot(_in_style(drawable(scene()), style), page)

        def prepare_animation(_path: Path) -> MakeSubject:
            scene = self._work.scene()
            style = figure.figure_style
            page = Page.of(style)
            sweep = animate.sweep()
            return lambda: formats.Animation(_in_style(drawable(scene()), style), page, sweep)

        def why_no_animation() -> str:
            if animations:
                return ""
            return self._why_disabled("export-parameters")() or _("This model has no setting to animate.")

        plot = Offer(
            "figure",
            _("The canvas"),
            self._work.suggested("plot"),
            formats_for(formats.Plot),
            prepare_plot,
            options=[figure],
        )
        animation = Offer(
            "figure",
            _("An animation of the canvas"),
            self._work.suggested("animation"),
            formats_for(formats.Animation),
            prepare_animation,
            why_no_animation,
            options=[animate, figure],
        )
        return {"export-figure": plot, "animation": animation}

    def _keep_in_project(self, **choices: FigureStyle | ReportForm) -> None:
        session = self._session
        if any(choice != getattr(session.view, name) for name, choice in choices.items()):
            session.set_view(**choices)
            session.set_saved(session.bundled and not session.modified)

    def _sweeps(self) -> Sweeps:
        """What can be animated."""
        session = self._session
        if session.document.unanswered:
            return {}
        sliders = {name: (slider.title, slider.ends) for name, slider in sweeps.sliders(session.scene).items()}
        if session.em.why_disabled():
            return sliders
        return {sweeps.EM: (_("The steps of EM"), None), **sliders}

    def _gallery(self) -> Offer:
        styles = self._work.styles
        figure = FigureOptions(styles.get("gallery", GALLERY_STYLE), lambda style: styles.update(gallery=style), {})

        def prepare(_path: Path) -> MakeSubject:
            scene = self._work.scene()
            style = figure.figure_style
            page = Page.of(style)
            return lambda: formats.Gallery(_in_style(scene(), style), page)

        return Offer(
            "figure",
            _("The models side by side") if chosen_models(self._session.scene) else _("The gallery of models"),
            self._work.suggested("gallery"),
            formats_for(formats.Gallery),
            prepare,
            self._why_disabled("export-gallery"),
            options=[figure],
        )

    def chart(self, chart: Chart) -> Offer:
        styles = self._work.styles

        def remember(style: FigureStyle) -> None:
            styles["chart"] = replace(style, title=None, x_label=None, y_label=None, caption=None)

        figure = FigureOptions(styles.get("chart", CHART_STYLE), remember, {})

        def prepare(_path: Path) -> MakeSubject:
            style = figure.figure_style
            Page.of(style)  # refuses a size that cannot be drawn
            return partial(formats.StyledChart, chart, style)

        stem = self._work.suggested("chart")
        return Offer("figure", chart.title, stem, formats_for(formats.StyledChart), prepare, options=[figure])

    # Reports and models

    def _report(self) -> Offer:
        explanation = _(
            "The report then lists rows of your table, which anyone who gets the file can read. "
            "A figure shows its points either way."
        )
        with_rows = TrainingRowsOption(explanation)
        sections = self._report_options()
        every_format = formats_for(formats.Report)

        def prepare(path: Path) -> MakeSubject:
            return self._prepare_report(with_rows, path, sections.form())

        return Offer(
            "report",
            _("The model, its working and its errors"),
            self._work.suggested("report"),
            _word_first([entry for entry in every_format if entry.is_document]),
            prepare,
            self._why_disabled("export-report"),
            options=[sections] if self._session.document.is_made_up else [sections, with_rows],
            also_typed=[entry for entry in every_format if not entry.is_document],
        )

    def _report_options(self) -> ReportOptions:
        """Work that could be done by hand starts with the short form, unless its statistics were looked at."""
        session = self._session
        document = session.document
        short = is_textbook_sized(document) and not session.saw_statistics
        has_sentences = any(column.sentences for column in document.dataset.columns)
        has_statistics = session.saw_statistics or (document.has_table and not has_sentences)

        def usual(short: bool) -> frozenset[ReportSection]:
            sections = usual_sections(document, short)
            return sections | {"statistics"} if has_statistics and not short else sections

        reasons: dict[ReportSection, str] = {
            "evaluation": _(document.why_no_evaluation),
            "statistics": _(document.why_no_statistics),
        }
        if session.view.probe is None:
            reasons["probe"] = _("Give a sample in the Probe tab first.")
        form = session.view.report or ReportForm(short)
        return ReportOptions(form, lambda chosen: self._keep_in_project(report=chosen), usual, reasons)

    def _model(self) -> Offer:
        spec = self._session.document.spec
        with_rows = TrainingRowsOption(_("Anyone who gets the file can then read them."))
        every_format = formats_for(formats.Report)
        return Offer(
            "model",
            _("Its settings and parameters"),
            self._work.suggested("model"),
            [entry for entry in every_format if not entry.is_document],
            partial(self._prepare_report, with_rows),
            self._why_disabled("export-parameters"),
            options=[with_rows] if spec.classifier.holds_rows(spec.effective) else [],
            also_typed=[entry for entry in every_format if entry.is_document],
        )

    def _prepare_report(self, with_rows: TrainingRowsOption, path: Path, form: ReportForm | None = None) -> MakeSubject:
        if would_hold_rows(path, self._session.document.spec) and not with_rows.ticked:
            wording = N_("Kernels are made of the training rows. To write them, tick “Include the training rows”.")
            raise Refusal("holds-rows", wording)
        return partial(self._work.report(with_rows.ticked, form), path)

    def _for_students(self) -> dict[str, Offer]:
        def prepare_sheet(key: bool, _path: Path) -> MakeSubject:
            scene = self._work.scene()

            def make() -> Subject:
                fitted = scene()
                return formats.Sheet(fitted.analysis, fitted.view, key)

            return make

        def prepare_handout(_path: Path) -> MakeSubject:
            return partial(formats.Handout, self._session.project)

        offers = {}
        for name, title, ending, kind, prepare in (
            ("exercise:sheet", _("The exercise sheet"), "sheet", formats.Sheet, partial(prepare_sheet, False)),
            ("exercise:key", _("The answer key"), "key", formats.Sheet, partial(prepare_sheet, True)),
            ("export-handout", _("The lesson as a handout"), "handout", formats.Handout, prepare_handout),
        ):
            stem = self._work.suggested(ending)
            documents = _word_first(formats_for(kind))
            offers[name] = Offer("report", title, stem, documents, prepare, self._why_disabled(name))
        return offers

    # Rows

    def _of_rows(self) -> dict[str, Offer]:
        selection = self._session.selection  # it cannot change while the dialog is open
        answers = self._answers(_("The points with predictions"), self._work.suggested("predictions"), _predictions)
        offers = {"export-answers": replace(answers, why_not=self._why_disabled("export-answers"))}
        for name, title, ending, rows_of in (
            ("export-points", _("The points"), "points", _points),
            ("export-mistakes", _("The mistakes"), "mistakes", _mistakes),
            ("export-test-mistakes", _("The mistakes in the test file"), "test-mistakes", _test_mistakes),
            ("export-selection", _("The selected rows"), "selection", lambda scene: Rows(scene_rows(scene, selection))),
            ("export-scores", _("The canonical scores"), "scores", _scores),
            ("export-casewise", _("The casewise statistics"), "casewise", _casewise),
            ("export-samples", _("The samples"), "samples", _samples),
        ):
            offer = self._rows(title, self._work.suggested(ending), rows_of)
            offers[name] = replace(offer, why_not=self._why_disabled(name))

        def why_no_file() -> str:
            return self._why_disabled("predict")() or _("Choose the table to predict first.")

        other_file = self._answers(_("Predictions for another file"), self._work.suggested("predictions"), _predictions)
        offers["predict"] = replace(other_file, why_not=why_no_file, remedy=self._actions["predict"])
        return offers

    def predictions_for(self, source: Location, query: Query) -> Offer:
        """For the rows of another file, beside which they are saved."""

        def rows_of(scene: Scene, fill: bool) -> Rows:
            model = scene.analysis.deciding()
            cells, notices = prediction_rows(model, query)
            if fill:
                cells, unfilled = filled_query_rows(model, query, cells)
                notices += unfilled
            return Rows(cells, notices=notices)

        title = _("Predictions for {name}").format(name=source.name)
        offer = self._answers(title, source.folder / f"{Path(source.paths[0]).stem}-predictions", rows_of)
        return replace(offer, inputs=[Path(path) for path in source.paths])

    def _rows(self, title: str, stem: Path, rows_of: Callable[[Scene], Rows]) -> Offer:
        columns = ColumnOptions()

        def prepare(_path: Path) -> MakeSubject:
            scene = self._work.scene()
            choice = columns.choice()
            return lambda: replace(rows_of(scene()), columns=choice)

        return Offer("rows", title, stem, formats_for(Rows), prepare, options=[columns])

    def _answers(self, title: str, stem: Path, rows_of: Callable[[Scene, bool], Rows]) -> Offer:
        """Rows with predictions, whose gaps can be filled."""
        columns = ColumnOptions()
        fill = FillOption(columns)

        def prepare(_path: Path) -> MakeSubject:
            scene = self._work.scene()
            choice = columns.choice()
            ticked = fill.ticked
            return lambda: replace(rows_of(scene(), ticked), columns=choice)

        return Offer("rows", title, stem, formats_for(Rows), prepare, options=[fill, columns])

    # The tab on show

    def tab(self, title: str, content: Callable[[], Results], is_busy: Callable[[], bool]) -> Offer:
        def why_not() -> str:
            if is_busy():
                return _("This tab is still being computed.")
            return "" if content() else _("This tab has nothing to give yet.")

        def prepare(_path: Path) -> MakeSubject:
            return partial(formats.Tab, title, content())

        return Offer("tab", title, self._work.suggested("table"), formats_for(formats.Tab), prepare, why_not)


def _word_first(documents: Sequence[Format]) -> list[Format]:
    return sorted(documents, key=lambda entry: (entry.suffix != ".docx", entry.suffix != ".html"))


def _in_style(scene: Scene, style: FigureStyle) -> Scene:
    return replace(scene, view=replace(scene.view, figure=style))


def _points(scene: Scene) -> Rows:
    dataset = scene.analysis.document.dataset
    return Rows(point_rows(dataset), notices=dataset.left_out.notices)


def _predictions(scene: Scene, fill: bool) -> Rows:
    cells = scene_rows(scene)
    if not fill:
        return Rows(cells)
    cells, notices = filled_dataset_rows(scene.analysis.deciding(), scene.analysis.document.dataset, cells)
    return Rows(cells, notices=notices)


def _mistakes(scene: Scene) -> Rows:
    scene.analysis.deciding()  # refuses if a fit that was pending has failed
    assert scene.predictions
    return Rows(scene_rows(scene, scene.predictions.wrong))


def _test_mistakes(scene: Scene) -> Rows:
    return Rows(mistaken_test_rows(scene.analysis, scene.view.scheme))


def _scores(scene: Scene) -> Rows:
    return Rows(score_rows(scene.analysis))


def _casewise(scene: Scene) -> Rows:
    return Rows(casewise_rows(scene.analysis))


def _samples(scene: Scene) -> Rows:
    samples = scene.samples()
    if samples is None:
        raise Refusal("no-samples", N_("Draw samples first."))
    assert scene.analysis.model
    return Rows(point_rows(samples), notices=sample_notices(scene.analysis.model))
