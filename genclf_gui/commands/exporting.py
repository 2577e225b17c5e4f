"""Exports to files and to the clipboard."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QPushButton, QWidget

from core.analysis.analysis import analyse
from core.analysis.document import FigureStyle
from core.arrays import Integers
from core.content.charts import Chart
from core.content.pages import Results, as_content
from core.data.dataset import Dataset
from core.files.disk import all_or_none, check_apart
from core.files.late import saved_model, saved_problem
from core.files.spreadsheet import CsvRows, point_rows
from core.language import _
from core.notices import Notice, plain_notice
from core.plane.build import build_scene
from core.plane.scene import Scene

from ..dialogs.dialog import Answers, Role, ask, choose_target
from ..dialogs.late import figure_dialog
from ..late import export_pictures, export_rows, exports, figure_options, latex, plane_sweeps, reports
from ..session.session import Session
from ..session.workers import Worker
from .project_files import ProjectFiles
from .view import LAYERS

if TYPE_CHECKING:
    from core.files.export.formats import Format, Subject
    from core.files.figures.rendering import DrawFigure
    from core.files.queries import Query
    from core.plane.sweeps import Sweep

    from ..dialogs.figure import Sweeps

Writer = Callable[[Path], Iterable[Notice] | None]  # it is called off the window's thread


class Exporting(QObject):
    def __init__(self, window: QWidget, session: Session, files: ProjectFiles) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._files = files
        self.worker = Worker(session.workers, self)
        self._copying = Worker(session.workers, self)
        self._queue: list[Callable[[], None]] = []  # starts each export that waits for the one in progress
        self._folder: Path | None = None  # of the last export
        self._gallery_style: FigureStyle | None = None  # the last that was chosen
        self._chart_style: FigureStyle | None = None

    # Writers. Each captures the current document; if its fit is still pending, the export's thread fits it.

    def scene(self, em_step: bool = False) -> Callable[[], Scene]:
        """With the final fit. `em_step` keeps a step of EM that is on show, which a figure names in its title."""
        scene = self._session.picture if em_step else self._session.scene
        if self._session.pending or self._session.fitter.following:
            return lambda: build_scene(analyse(scene.analysis.document), scene.view)
        return lambda: scene

    def parameters(self, with_rows: bool = False) -> Writer:
        session = self._session
        scene = self.scene()
        remarks = session.remarks
        test = session.document.test
        if test is not None and test.blocks:
            remarks = (*remarks, *session.test_remarks.get(test.blocks[0], ()))
        scheme = None
        if session.evaluated and session.view.scheme.kind not in ("train", "test"):
            scheme = session.view.scheme
        dataset = session.document.dataset
        has_sentences = any(column.sentences for column in dataset.columns)
        is_table = dataset.frame is None and len(dataset) > 0 and not has_sentences
        saw_statistics = session.saw_statistics

        def write(path: Path) -> list[Notice]:
            file_format = exports.format_of(path, exports.Report)
            report = reports.evaluated_report(scene(), remarks, scheme, held_out=file_format.has_error_rates)
            report = replace(report, with_rows=with_rows)
            if saw_statistics or (is_table and file_format.is_document):
                report = report.with_statistics()
            return [*report.privacy_notices, *exports.export(path, report)]

        return write

    def figure(self) -> Writer:
        style = self._session.view.figure
        return self._writer(lambda scene: exports.Plot(scene, figure_options.Page.of(style)), em_step=True)

    def _writer(self, subject_of: Callable[[Scene], Subject], em_step: bool = False) -> Writer:
        scene = self.scene(em_step)
        return lambda path: exports.export(path, subject_of(scene()))

    @property
    def inputs(self) -> list[Path]:
        """The files that no export may replace."""
        if self._files.path is None:
            return list(self._files.inputs)
        return [*self._files.inputs, self._files.path]

    def write(self, writer: Writer, path: Path, failed: Callable[[Notice], None]) -> None:
        inputs = self.inputs

        def work() -> Iterable[Notice] | None:
            for source in inputs:
                check_apart(path, source)
            with all_or_none():
                return writer(path)

        def on_failed(notice: Notice) -> None:
            self._start_next()
            failed(notice)

        def on_written(notices: Iterable[Notice] | None) -> None:
            self._start_next()
            self._files.remember_folder(path.parent)
            self._session.show_message(plain_notice(_("Exported {name}.").format(name=path.name), *(notices or ())))

        self._folder = path.parent
        self._queue.append(partial(self.worker.start, _("Exporting"), work, on_written, on_failed))
        self._start_next()

    def _start_next(self) -> None:
        if self._queue and not self.worker.job:
            self._queue.pop(0)()

    # File dialogs

    def _ask(self, title: str, ending: str, formats: Sequence[Format], writer: Callable[[], Writer]) -> None:
        """`writer` is called once a file is chosen, so that it captures the document as it is then."""
        self._ask_path(title, ending, formats, lambda path: self.write(writer(), path, self._files.report_failure))

    def _ask_for(self, title: str, ending: str, subject: Subject) -> None:
        """For a subject that is already made."""
        self._ask(title, ending, exports.formats_for(type(subject)), lambda: lambda path: exports.export(path, subject))

    def _ask_path(self, title: str, ending: str, formats: Sequence[Format], chosen: Callable[[Path], None]) -> None:
        stem = self._files.stem
        suggested = (self._folder or stem.parent) / f"{stem.name}-{ending}"
        choose_target(self._window, title, suggested, _titles(formats), chosen, self.inputs)

    def ask_parameters(self) -> None:
        formats = exports.formats_for(exports.Report)
        model = self._session.analysis.model
        if not (model and saved_problem.can_be_a_problem(model)):
            formats = [entry for entry in formats if entry.suffix != saved_problem.PROBLEM_SUFFIX]
        self._ask_path(_("Export the parameters"), "model", formats, self._write_parameters)

    def _write_parameters(self, path: Path) -> None:
        def write(with_rows: bool) -> None:
            self.write(self.parameters(with_rows), path, self._files.report_failure)

        if not saved_model.would_hold_rows(path, self._session.document.spec):
            write(with_rows=False)
            return
        question = _("Kernels are made of the training rows, so anyone who gets “{name}” can read those rows.")
        answers: Answers = {
            _("Export with the rows"): (Role.DestructiveRole, partial(write, with_rows=True)),
            _("Cancel"): (Role.RejectRole, None),
        }
        box = ask(self._window, question.format(name=path.name), answers)
        box.setDefaultButton(next(button for button in box.findChildren(QPushButton) if button.text() == _("Cancel")))

    def ask_report(self) -> None:
        documents = [entry for entry in exports.formats_for(exports.Report) if entry.is_document]
        documents.sort(key=lambda entry: entry.suffix != ".html")  # the first is the default
        self._ask(_("Export a report"), "report", documents, self.parameters)

    def ask_figure(self) -> None:
        session = self._session
        scene = cache(self.scene(em_step=True))

        def drawing(style: FigureStyle) -> DrawFigure:
            return exports.Plot(_in_style(scene(), style), figure_options.Page.of(style)).drawing()

        def animation(sweep: Sweep) -> Writer:
            page = figure_options.Page.of(session.view.figure)
            return self._writer(lambda final: exports.Animation(final, page, sweep))

        def chosen(style: FigureStyle, sweep: Sweep | None) -> None:
            if style != session.view.figure:
                session.set_view(figure=style)
                session.set_saved(session.bundled and not session.modified)  # the project keeps the style
            if sweep:
                self._ask(
                    _("Export an animation"),
                    "animation",
                    exports.formats_for(exports.Animation),
                    partial(animation, sweep),
                )
            else:
                self._ask(_("Export a figure"), "plot", exports.formats_for(exports.Plot), self.figure)

        view = session.view
        layers = {layer: _(title) for layer, title in LAYERS.items() if layer not in session.document.concealed}
        figure_dialog.FigureDialog(
            self._window, session.workers, view.figure, drawing, chosen, layers, view.hidden, self._sweeps()
        )

    def _sweeps(self) -> Sweeps:
        """What can be animated."""
        session = self._session
        if session.document.unanswered:
            return {}
        sliders = plane_sweeps.sliders(session.scene)
        sweeps: Sweeps = {name: (slider.title, slider.ends) for name, slider in sliders.items()}
        if session.em.why_disabled():
            return sweeps
        return {**sweeps, plane_sweeps.EM: (_("The steps of EM"), None)}

    def ask_gallery(self) -> None:
        scene = cache(self.scene())

        def gallery(style: FigureStyle) -> exports.Gallery:
            return exports.Gallery(_in_style(scene(), style), figure_options.Page.of(style))

        def drawing(style: FigureStyle) -> DrawFigure:
            return gallery(style).drawing()

        def chosen(style: FigureStyle, _sweep: Sweep | None) -> None:
            self._gallery_style = style

            def write(path: Path) -> list[Notice]:
                return exports.export(path, gallery(style))

            self._ask(_("Export a figure"), "gallery", exports.formats_for(exports.Gallery), lambda: write)

        style = self._gallery_style or export_pictures.GALLERY_STYLE
        figure_dialog.FigureDialog(self._window, self._session.workers, style, drawing, chosen, {})

    def ask_chart(self, chart: Chart) -> None:
        def drawing(style: FigureStyle) -> DrawFigure:
            return exports.StyledChart(chart, style).drawing()

        def chosen(style: FigureStyle, _sweep: Sweep | None) -> None:
            self._chart_style = replace(style, title=None, x_label=None, y_label=None, caption=None)
            self._ask_for(_("Export this chart"), "chart", exports.StyledChart(chart, style))

        style = self._chart_style or export_pictures.CHART_STYLE
        figure_dialog.FigureDialog(self._window, self._session.workers, style, drawing, chosen, {})

    def ask_rows(self, ending: str, make: Callable[[], Dataset | None]) -> None:
        """`make` is called with the export, off the window's thread."""

        def write(path: Path) -> None:
            dataset = make()
            if dataset is not None:
                exports.export(path, exports.Rows(point_rows(dataset)))

        self._ask(_("Export rows"), ending, exports.formats_for(exports.Rows), lambda: write)

    def ask_dataset_predictions(self, rows: Integers | None = None) -> None:
        self._ask_table("predictions", lambda scene: export_rows.scene_rows(scene, rows))

    def ask_mistakes(self) -> None:
        def mistakes(scene: Scene) -> CsvRows:
            assert scene.predictions
            return export_rows.scene_rows(scene, scene.predictions.wrong)

        self._ask_table("mistakes", mistakes)

    def ask_scores(self) -> None:
        self._ask_table("scores", lambda scene: export_rows.score_rows(scene.analysis))

    def _ask_table(self, ending: str, rows_of: Callable[[Scene], CsvRows]) -> None:
        writer = partial(self._writer, lambda scene: exports.Rows(rows_of(scene)))
        self._ask(_("Export rows"), ending, exports.formats_for(exports.Rows), writer)

    def ask_predictions(self, source: Path, query: Query) -> None:
        """For the rows of another file, beside which they are saved."""
        scene = self.scene()

        def write(path: Path) -> list[Notice]:
            check_apart(path, source)
            rows, notices = export_rows.prediction_rows(scene().analysis.deciding(), query)
            return [*notices, *exports.export(path, exports.Rows(rows))]

        choose_target(
            self._window,
            _("Save the predictions"),
            source.with_name(f"{source.stem}-predictions"),
            _titles(exports.formats_for(exports.Rows)),
            lambda path: self.write(write, path, self._files.report_failure),
            [source, *self.inputs],
        )

    def ask_sheet(self, key: bool) -> None:
        writer = partial(self._writer, lambda scene: exports.Sheet(scene.analysis, scene.view, key))
        if key:
            self._ask(_("Export the answer key"), "key", exports.formats_for(exports.Sheet), writer)
        else:
            self._ask(_("Export the exercise sheet"), "sheet", exports.formats_for(exports.Sheet), writer)

    def ask_handout(self) -> None:
        self._ask_for(_("Export a handout"), "handout", exports.Handout(self._session.project))

    def ask_content(self, title: str, content: Results) -> None:
        self._ask_for(_("Export this tab"), "table", exports.Tab(title, content))

    # The clipboard

    def copy_figure(self) -> None:
        scene = self.scene(em_step=True)
        style = self._session.view.figure

        def draw() -> tuple[bytes, list[Notice]]:
            return export_pictures.figure_bytes(exports.Plot(scene(), figure_options.Page.of(style)))

        def on_drawn(result: tuple[bytes, list[Notice]]) -> None:
            png, notices = result
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self._session.show_message(notices[0] if notices else plain_notice(_("The figure is on the clipboard.")))

        self._copying.start(_("Exporting"), draw, on_drawn, self._session.show_refusal)

    def copy_latex(self, content: Results) -> None:
        fragment = latex.latex(as_content(content))
        QGuiApplication.clipboard().setText(fragment)
        messages = [_("The tab is on the clipboard, as LaTeX.")]
        messages += [notice.message for notice in latex.latex_notices(fragment)]
        self._session.show_message(plain_notice(" ".join(messages)))


def _titles(formats: Sequence[Format]) -> dict[str, str]:
    return {entry.suffix: _(entry.title) for entry in formats}


def _in_style(scene: Scene, style: FigureStyle) -> Scene:
    return replace(scene, view=replace(scene.view, figure=style))
