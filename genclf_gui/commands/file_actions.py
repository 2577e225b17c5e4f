"""Actions that open, save and export."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QWidget

from core.analysis.document import Document
from core.analysis.edits.problem import new_problem
from core.files.sources import bundled
from core.language import _

from ..context import WindowContext
from .edit_actions import no_data, no_model, no_points, no_samples
from .exporting import Exporting
from .project_files import ProjectFiles
from .second_tables import SecondTables

Key = QKeySequence.StandardKey


def add_file_actions(context: WindowContext, window: QWidget, files: ProjectFiles) -> None:
    context.add("new", _("New"), lambda: files.start(Document()), Key.New)
    context.add(
        "new-problem",
        _("New problem (no data)"),
        lambda: files.start(new_problem()),
        "Ctrl+Shift+N",
    )
    context.add("open", _("Open…"), files.browse, Key.Open)
    context.add("save", _("Save"), files.save, Key.Save)
    context.add("save-as", _("Save as…"), files.save_as, "Ctrl+Shift+S")
    context.add("close", _("Close"), window.close, "Ctrl+W; Ctrl+Q")
    context.add("paste", _("Paste a table…"), lambda: files.paste(QGuiApplication.clipboard().text()), Key.Paste)
    context.add(
        "reread",
        _("Read the table differently…"),
        lambda: files.open_interactively(files.source, files.reading),
        unless=lambda: "" if files.reading else _("The open work was not read from a table file."),
    )
    files.renamed.connect(context.update_actions)
    for source, title in bundled().items():
        if source.startswith("example:"):
            context.add(source, title, partial(files.open_interactively, source))


def add_export_actions(context: WindowContext, exporting: Exporting, second: SecondTables) -> None:
    session = context.session
    without_model = partial(no_model, session)
    without_points = partial(no_points, session)

    def without_fit() -> str:
        return no_data(session) or no_model(session)

    def add(
        name: str, text: str, run: Callable[[], object], keys: str = "", unless: Callable[[], str] | None = None
    ) -> None:
        context.add(name, text, lambda: session.finish_typing() and run(), keys, unless)

    add("export-figure", _("Export the figure…"), exporting.ask_figure, "Ctrl+E")
    add(
        "export-parameters",
        _("Export the parameters or a report…"),
        exporting.ask_parameters,
        keys="Ctrl+Shift+E",
        unless=without_model,
    )
    add("export-gallery", _("Export the gallery…"), exporting.ask_gallery, unless=without_fit)
    add(
        "export-points",
        _("Export the points…"),
        lambda: exporting.ask_rows("points", lambda: session.document.dataset),
        unless=without_points,
    )
    add(
        "export-answers",
        _("Export the points with predictions…"),
        exporting.ask_dataset_predictions,
        unless=without_fit,
    )
    add(
        "export-samples",
        _("Export the samples…"),
        lambda: exporting.ask_rows("samples", session.scene.samples),
        unless=partial(no_samples, session),
    )
    add(
        "export-handout",
        _("Export the lesson as a handout…"),
        exporting.ask_handout,
        unless=lambda: "" if session.document.notes else _("Open a lesson, or write notes, first."),
    )
    add("copy-figure", _("Copy the figure"), exporting.copy_figure, "Ctrl+Shift+C")
    add("predict", _("Predict a file…"), second.ask_predictions, unless=without_model)
    add("test-file", _("Choose a test file…"), second.ask_test, unless=without_fit)
    context.export_wanted.connect(exporting.ask_chart)
