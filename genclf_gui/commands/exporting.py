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
from core.language import N_, _
from core.notices import Notice, said
from core.plane.build import build_scene
from core.plane.scene import Scene

from ..dialogs.dialog import Answers, Role, ask, choose_target
from ..session.session import Session
from ..session.workers import Worker
from .project_files import ProjectFiles
from .view import LAYERS

if TYPE_CHECKING:
    from core.files.figures.page import Drawing
    from core.plane.sweeps import Sweep

Writer = Callable[[Path], Iterable[Notice] | None]
KINDS = {
    ".png": N_("PNG picture"),
    ".svg": N_("SVG drawing"),
    ".pdf": N_("PDF document"),
    ".gif": N_("GIF animation"),
    ".json": N_("JSON model, for genclf predict"),
    ".csv": N_("CSV table"),
    ".tex": N_("LaTeX document"),
    ".md": N_("Markdown document"),
    ".toml": N_("TOML problem, with the distributions alone"),
    ".py": N_("Python module"),
    ".html": N_("Web page"),
}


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
        from core.files.export import formats as exports
        from core.files.export.report import evaluated_report

        scene = self.scene()
        remarks = self._session.remarks
        scheme = self._session.view.scheme
        test = self._session.document.test
        if test is not None and test.blocks:
            remarks = (*remarks, *self._session.test_remarks.get(test.blocks[0], ()))
        chosen = scheme if self._session.evaluated and scheme.kind not in ("train", "test") else None
        dataset, asked = self._session.document.dataset, self._session.saw_statistics
        is_table = dataset.frame is None and len(dataset) > 0 and not any(c.sentences for c in dataset.columns)

        def write(path: Path) -> list[Notice]:
            suffix = path.suffix.lower()
            report = evaluated_report(scene(), remarks, chosen, held_out=suffix in exports.EVALUATED_FORMATS)
            report = replace(report, with_rows=with_rows)
            if asked or (is_table and suffix in exports.DOCUMENT_FORMATS):
                report = report.with_statistics()
            return [*report.given_away, *exports.export_parameters(path, report)]

        return write

    def figure(self) -> Writer:
        from core.files.export import formats as exports
        from core.files.figures.page import Page

        scene, style = self.scene(em_step=True), self._session.view.figure
        return lambda path: exports.export_figure(path, scene(), Page.of(style))

    @property
    def inputs(self) -> list[Path]:
        """The files that no export may replace."""
        return [*self._files.inputs, *filter(None, [self._files.path])]

    def write(self, writer: Writer, path: Path, failed: Callable[[Notice], None]) -> None:
        inputs = self.inputs

        def export() -> Iterable[Notice] | None:
            for source in inputs:
                check_apart(path, source)
            with all_or_none():
                return writer(path)

        def on_failed(notice: Notice) -> None:
            self._start_next()
            failed(notice)

        def written(notices: Iterable[Notice] | None) -> None:
            self._start_next()
            self._files.remember_folder(path.parent)
            self._session.show_message(said(_("Exported {name}.").format(name=path.name), *(notices or ())))

        self._folder = path.parent
        self._queue.append(partial(self.worker.start, _("Exporting"), export, written, on_failed))
        self._start_next()

    def _start_next(self) -> None:
        if self._queue and not self.worker.job:
            self._queue.pop(0)()

    # File dialogs

    def ask(self, title: str, ending: str, suffixes: Sequence[str], writer: Callable[[], Writer]) -> None:
        self._ask_path(title, ending, suffixes, lambda path: self.write(writer(), path, self._files.report_failure))

    def _ask_path(self, title: str, ending: str, suffixes: Sequence[str], chosen: Callable[[Path], None]) -> None:
        stem = self._files.stem
        kinds = {suffix: _(KINDS[suffix]) for suffix in suffixes}
        choose_target(
            self._window,
            title,
            (self._folder or stem.parent) / f"{stem.name}-{ending}",
            kinds,
            chosen,
            self.inputs,
        )

    def ask_parameters(self) -> None:
        from core.files.export import formats as exports

        formats = exports.parameter_formats(self._session.analysis.model)
        self._ask_path(_("Export the parameters"), "model", formats, self._write_parameters)

    def _write_parameters(self, path: Path) -> None:
        from core.files.saved.model import would_hold_rows

        def write(with_rows: bool) -> None:
            self.write(self.parameters(with_rows), path, self._files.report_failure)

        if not would_hold_rows(path, self._session.document.spec):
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
        self.ask(_("Export a report"), "report", (".html", ".tex", ".md"), self.parameters)

    def ask_figure(self) -> None:
        from core.files.export import formats as exports
        from core.files.figures.page import FIGURE_FORMATS, Page
        from core.plane.sweeps import EM, sliders

        from ..dialogs.figure import FigureDialog

        session = self._session
        scene = cache(self.scene(em_step=True))
        sweeps: dict[str, tuple[str, tuple[float, float] | None]] = {}
        if not session.document.unanswered:
            sweeps = {name: (slider.title, slider.ends) for name, slider in sliders(session.scene).items()}
            sweeps |= {} if session.em.why_disabled() else {EM: (_("The steps of EM"), None)}

        def animation(sweep: Sweep) -> Writer:
            final, page = self.scene(), Page.of(session.view.figure)
            return lambda path: exports.export_animation(path, final(), page, sweep)

        def chosen(style: FigureStyle, sweep: Sweep | None) -> None:
            if style != session.view.figure:
                session.set_view(figure=style)
                session.set_saved(session.bundled and not session.modified)  # the project keeps the style
            if sweep:
                self.ask(_("Export an animation"), "animation", exports.ANIMATION_FORMATS, partial(animation, sweep))
            else:
                self.ask(_("Export a figure"), "plot", FIGURE_FORMATS, self.figure)

        layers = {layer: _(title) for layer, title in LAYERS.items() if layer not in session.document.concealed}
        FigureDialog(
            self._window,
            session.workers,
            session.view.figure,
            lambda style: exports.plot_drawing(_in_style(scene(), style)),
            chosen,
            layers,
            session.view.hidden,
            sweeps,
        )

    def ask_gallery(self) -> None:
        from core.files.export import formats as exports
        from core.files.figures.page import FIGURE_FORMATS, Page

        from ..dialogs.figure import FigureDialog

        scene = cache(self.scene())

        def chosen(style: FigureStyle, _sweep: Sweep | None) -> None:
            self._gallery_style = style

            def write(path: Path) -> list[Notice]:
                return exports.export_gallery(path, _in_style(scene(), style), Page.of(style))

            self.ask(_("Export a figure"), "gallery", FIGURE_FORMATS, lambda: write)

        def drawing(style: FigureStyle) -> Drawing:
            return exports.gallery_drawing(_in_style(scene(), style))

        FigureDialog(
            self._window,
            self._session.workers,
            self._gallery_style or FigureStyle(*exports.GALLERY_SIZE),
            drawing,
            chosen,
            {},
        )

    def ask_rows(self, ending: str, make: Callable[[], Dataset | None]) -> None:
        """`make` is called with the export, off the window's thread."""
        from core.files.spreadsheet import point_rows, write_csv

        def write(path: Path) -> None:
            if (dataset := make()) is not None:
                write_csv(path, point_rows(dataset))

        self.ask(_("Export rows"), ending, [".csv"], lambda: write)

    def ask_dataset_predictions(self, rows: Integers | None = None) -> None:
        from core.files.export import formats as exports

        self._ask_table("predictions", lambda path, scene: exports.export_dataset_predictions(path, scene, rows))

    def ask_mistakes(self) -> None:
        from core.files.export import formats as exports

        def write(path: Path, scene: Scene) -> None:
            exports.export_dataset_predictions(path, scene, scene.predictions.wrong if scene.predictions else None)

        self._ask_table("mistakes", write)

    def ask_scores(self) -> None:
        from core.files.saved.statistics import score_rows
        from core.files.spreadsheet import write_csv

        self._ask_table("scores", lambda path, scene: write_csv(path, score_rows(scene.analysis)))

    def _ask_table(self, ending: str, write: Callable[[Path, Scene], None]) -> None:
        def writer() -> Writer:
            scene = self.scene()
            return lambda path: write(path, scene())

        self.ask(_("Export rows"), ending, [".csv"], writer)

    def ask_sheet(self, key: bool) -> None:
        from core.files.export.handouts import SHEET_FORMATS, export_sheet

        def writer() -> Writer:
            scene = self.scene()

            def write(path: Path) -> list[Notice]:
                made = scene()
                return export_sheet(path, made.analysis, made.view, key)

            return write

        title = _("Export the answer key") if key else _("Export the exercise sheet")
        self.ask(title, "key" if key else "sheet", SHEET_FORMATS, writer)

    def ask_chart(self, chart: Chart) -> None:
        from core.files.export import formats as exports

        from ..dialogs.figure import FigureDialog

        def chosen(style: FigureStyle, _sweep: Sweep | None) -> None:
            self._chart_style = replace(style, title=None, x_label=None, y_label=None, caption=None)
            write = partial(exports.export_chart, chart=chart, style=style)
            self.ask(_("Export this chart"), "chart", exports.CHART_FORMATS, lambda: write)

        drawing = partial(exports.chart_drawing, chart)
        FigureDialog(self._window, self._session.workers, self._chart_style or exports.CHART_STYLE, drawing, chosen, {})

    def ask_handout(self) -> None:
        from core.files.export.handouts import HANDOUT_FORMATS, export_handout

        project = self._session.project
        self.ask(_("Export a handout"), "handout", HANDOUT_FORMATS, lambda: partial(export_handout, project=project))

    def ask_content(self, title: str, content: Results) -> None:
        from core.files.export import formats as exports

        self.ask(
            _("Export this tab"),
            "table",
            exports.CONTENT_FORMATS,
            lambda: partial(exports.export_content, title=title, content=content),
        )

    # The clipboard

    def copy_figure(self) -> None:
        from core.files.export import formats as exports
        from core.files.figures.page import Page

        def drawn(result: tuple[bytes, list[Notice]]) -> None:
            png, notices = result
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self._session.show_message(notices[0] if notices else said(_("The figure is on the clipboard.")))

        scene = self.scene(em_step=True)
        style = self._session.view.figure
        self._copying.start(
            _("Exporting"), lambda: exports.figure_png(scene(), Page.of(style)), drawn, self._session.show_refusal
        )

    def copy_latex(self, content: Results) -> None:
        from core.content.latex import latex, latex_notices

        QGuiApplication.clipboard().setText(fragment := latex(as_content(content)))
        messages = [
            _("The tab is on the clipboard, as LaTeX."),
            *(notice.message for notice in latex_notices(fragment)),
        ]
        self._session.show_message(said(" ".join(messages)))


def _in_style(scene: Scene, style: FigureStyle) -> Scene:
    return replace(scene, view=replace(scene.view, figure=style))
