"""Exports to files and to the clipboard."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from core.analysis.analysis import analyse
from core.analysis.document import FigureStyle, ReportForm
from core.content.charts import Chart
from core.content.pages import Results, as_content
from core.files.disk import all_or_none, check_apart
from core.files.location import Location
from core.language import N_, _
from core.notices import Joined, Notice, Verbatim
from core.plane.build import build_scene
from core.plane.scene import Scene

from ..context import WindowContext
from ..dialogs.late import export_dialog, export_offers
from ..late import export_pictures, exports, figure_options, latex, reports
from ..panels.tabs import Panels
from ..session.session import Session
from ..session.workers import Worker
from .project_files import ProjectFiles
from .view import LAYERS

if TYPE_CHECKING:
    from core.files.export.formats import Report, Subject
    from core.files.queries import Query

    from ..dialogs.export_offers import MakeSubject, Offer, Offers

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
        self.styles: dict[str, FigureStyle] = {}  # the last that were chosen for the gallery and for a chart

    def attach(self, context: WindowContext, panels: Panels) -> None:
        """Called whenever the window builds its views."""
        self._context = context
        self._panels = panels

    # Writers. Each captures the current document; if its fit is still pending, the export's thread fits it.

    def scene(self, em_step: bool = False) -> Callable[[], Scene]:
        """With the final fit. `em_step` keeps a step of EM that is on show, which a figure names in its title."""
        scene = self._session.picture if em_step else self._session.scene
        if self._session.pending or self._session.fitter.following:
            return lambda: build_scene(analyse(scene.analysis.document), scene.view)
        return lambda: scene

    def report(self, with_rows: bool, form: ReportForm | None = None) -> Callable[[Path], Report]:
        """A document has the sections of `form`. Without one, what a report holds depends on its format."""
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

        def report_for(path: Path) -> Report:
            file_format = exports.format_of(path, exports.Report)
            fitted = scene()
            if form and file_format.is_document:
                fitted = replace(fitted, view=replace(fitted.view, report=form))
                return replace(reports.evaluated_report(fitted, remarks, scheme), with_rows=with_rows)
            report = reports.evaluated_report(fitted, remarks, scheme, held_out=file_format.has_error_rates)
            report = replace(report, with_rows=with_rows)
            if saw_statistics or (is_table and file_format.is_document):
                report = report.with_statistics()
            return report

        return report_for

    def parameters(self, with_rows: bool = False) -> Writer:
        report_for = self.report(with_rows)
        return lambda path: _export(path, report_for(path))

    def figure(self) -> Writer:
        scene = self.scene(em_step=True)
        style = self._session.view.figure
        return lambda path: _export(
            path, exports.Plot(export_pictures.drawable(scene()), figure_options.Page.of(style))
        )

    @property
    def inputs(self) -> list[Path]:
        """The files that no export may replace."""
        if self._files.path is None:
            return list(self._files.inputs)
        return [*self._files.inputs, self._files.path]

    def write(self, writer: Writer, path: Path, failed: Callable[[Notice], None], spare: Sequence[Path] = ()) -> None:
        """`spare` are further files that it may not replace."""
        inputs = [*self.inputs, *spare]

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
            exported = Notice("exported", N_("Exported {name}."), name=Verbatim(path.name))
            self._session.show_message(Joined(exported, *(notices or ())))

        self._folder = path.parent
        self._queue.append(partial(self.worker.start, _("Exporting"), work, on_written, on_failed))
        self._start_next()

    def _start_next(self) -> None:
        if self._queue and not self.worker.job:
            self._queue.pop(0)()

    # The dialog

    def ask(self, name: str = "") -> None:
        """Opens the dialog on what the action of this name exports.

        Without one it opens on the figure; or on the report, while an answer or its working is on show.
        """
        shows_answer = self._panels.name in ("probe", "working") and self._context.actions["export-report"].isEnabled()
        self._open_dialog(name or ("export-report" if shows_answer else "export-figure"))

    def ask_chart(self, chart: Chart) -> None:
        self._open_dialog("chart", lambda offers: offers.chart(chart))

    def ask_predictions(self, source: Location, query: Query) -> None:
        self._open_dialog("predict", lambda offers: offers.predictions_for(source, query))

    def suggested(self, ending: str) -> Path:
        """A file to suggest, without its suffix."""
        stem = self._files.stem
        return (self._folder or stem.parent) / f"{stem.name}-{ending}"

    def _open_dialog(self, first: str, make_first: Callable[[Offers], Offer] | None = None) -> None:
        """`make_first` is for an offer that is not among the usual ones."""
        session = self._session
        if not session.finish_typing():
            return
        panel = self._panels.current

        def is_busy() -> bool:
            return isValid(panel) and (session.fitter.busy or panel.busy)

        maker = export_offers.Offers(self._context, self)
        offers = maker.usual(LAYERS)
        if panel.exported_by:
            offers["export-panel"] = replace(offers[panel.exported_by], group="tab")
        else:
            offers["export-panel"] = maker.tab(self._panels.title, panel.content, is_busy)
        if make_first:
            offers[first] = make_first(maker)
        dialog = export_dialog.ExportDialog(self._window, self._context, offers, first, self.inputs, self._write_offer)

        def refresh() -> None:
            if isValid(dialog) and dialog.isVisible():
                dialog.refresh()

        if is_busy():
            session.wait_for(lambda: not is_busy(), refresh)

    def _write_offer(self, offer: Offer, make: MakeSubject, path: Path) -> None:
        self.write(lambda target: _export(target, make()), path, self._files.report_failure, offer.inputs)

    # The clipboard

    def copy_figure(self) -> None:
        scene = self.scene(em_step=True)
        style = self._session.view.figure

        def draw() -> tuple[bytes, list[Notice]]:
            plot = exports.Plot(export_pictures.drawable(scene()), figure_options.Page.of(style))
            return export_pictures.figure_bytes(plot)

        def on_drawn(result: tuple[bytes, list[Notice]]) -> None:
            png, notices = result
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self._session.show_message(Joined(Notice("copied", N_("The figure is on the clipboard.")), *notices))

        self._copying.start(_("Exporting"), draw, on_drawn, self._session.show_refusal)

    def copy_latex(self, content: Results) -> None:
        fragment = latex.latex(as_content(content))
        QGuiApplication.clipboard().setText(fragment)
        copied = Notice("copied", N_("The tab is on the clipboard, as LaTeX."))
        self._session.show_message(Joined(copied, *latex.latex_notices(fragment)))


def _export(path: Path, subject: Subject) -> list[Notice]:
    return [*exports.privacy_notices(subject), *exports.export(path, subject)]
