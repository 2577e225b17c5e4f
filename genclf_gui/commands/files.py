"""Actions that open, save and export."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QWidget

from core.analysis.document import Document
from core.analysis.edits.problem import new_problem
from core.data.dataset import Dataset
from core.files.disk import real_path
from core.files.location import Location
from core.files.sources import bundled, source_name
from core.files.tables.reading import reading_like
from core.language import _
from core.notices import Joined, about

from ..context import WindowContext
from ..dialogs.dialog import choose_files, choose_folder
from ..dialogs.late import preview_dialogs
from ..late import table_preview
from .edit import no_data, no_model, no_points, no_samples
from .exporting import Exporting
from .project_files import ProjectFiles
from .reloading import add_source_actions

if TYPE_CHECKING:
    from core.files.preview import Second
    from core.files.tables.reading import Reading

Key = QKeySequence.StandardKey
Chooser = Callable[[QWidget, str, Path, Callable[[Location], object]], None]  # asks for files, or for a folder


def add_file_actions(context: WindowContext, window: QWidget, files: ProjectFiles) -> None:
    context.add("new", _("New"), lambda: files.start(Document()), Key.New)
    context.add(
        "new-problem",
        _("New problem (no data)"),
        lambda: files.start(new_problem()),
        "Ctrl+Shift+N",
    )
    context.add("open", _("Open…"), files.browse, Key.Open)
    context.add(
        "open-folder",
        _("Open a folder…"),
        lambda: choose_folder(window, _("Open a folder"), files.stem.parent, files.open_interactively),
    )
    context.add("save", _("Save"), files.save, Key.Save)
    context.add("save-as", _("Save as…"), files.save_as, "Ctrl+Shift+S")
    context.add("close", _("Close"), window.close, "Ctrl+W; Ctrl+Q")
    context.add("paste", _("Paste a table…"), lambda: files.paste(QGuiApplication.clipboard().text()), Key.Paste)
    add_source_actions(context, window, files)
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

    def without_notes() -> str:
        return "" if session.document.notes else _("Open a lesson, or write one, first.")

    context.add("export", _("Export…"), exporting.ask, "Ctrl+E")
    for name, text, unless in (
        ("export-figure", _("Export the figure…"), None),
        ("export-parameters", _("Export the model's parameters…"), without_model),
        ("export-gallery", _("Export the gallery…"), without_fit),
        ("export-points", _("Export the points…"), without_points),
        ("export-answers", _("Export the points with predictions…"), without_fit),
        ("export-samples", _("Export the samples…"), partial(no_samples, session)),
        ("export-handout", _("Export the lesson as a handout…"), without_notes),
    ):
        context.add(name, text, partial(exporting.ask, name), unless=unless)
    context.actions["export-parameters"].setShortcut("Ctrl+Shift+E")
    add("copy-figure", _("Copy the figure"), exporting.copy_figure, "Ctrl+Shift+C")
    add("predict", _("Predict a file…"), second.ask_predictions, unless=without_model)
    add("test-file", _("Choose a test file…"), second.ask_test, unless=without_fit)
    add("predict-folder", _("Predict a folder…"), partial(second.ask_predictions, choose_folder), unless=without_model)
    add("test-folder", _("Choose a test folder…"), partial(second.ask_test, choose_folder), unless=without_fit)
    context.export_wanted.connect(exporting.ask_chart)


class SecondTables:
    """Asks for a second table for the fitted model: to test it on, or to predict."""

    def __init__(self, window: QWidget, context: WindowContext, files: ProjectFiles, exporting: Exporting) -> None:
        self._window = window
        self._context = context
        self._session = context.session
        self._files = files
        self._exporting = exporting

    def ask_test(self, choose: Chooser = choose_files) -> None:
        self._ask(choose, _("Choose a test file"), self._session.document.dataset, self._use_as_test)

    def ask_predictions(self, choose: Chooser = choose_files) -> None:
        self._ask(choose, _("Choose the table to predict"), None, self._predict)

    def _ask(
        self, choose: Chooser, title: str, training: Dataset | None, then: Callable[[Location, Second], None]
    ) -> None:
        session = self._session

        def chosen(source: Location) -> None:
            scene = self._exporting.scene()
            reading = reading_like(session.document.dataset.missing)

            def attempt(choices: Reading) -> Second:
                return table_preview.second_preview(source, scene().analysis.deciding(), choices, training)

            dialog = preview_dialogs.SecondPreview(
                self._window,
                session.workers,
                title=source.name,
                judged=training is not None,
                attempt=attempt,
                reading=reading,
                accepted=partial(then, source),
            )
            dialog.controls.folder = source.folder
            session.loaded.connect(dialog.reject)  # a large file may finish opening, and replace the model

        choose(self._window, title, self._files.stem.parent, chosen)

    def _use_as_test(self, source: Location, result: Second) -> None:
        session = self._session
        assert result.test is not None
        assert result.table is not None
        self._files.inputs += [real_path(path) for path in (*source.paths, result.table.reading.labels) if path]
        session.test_remarks[result.test.blocks[0]] = [about(source.name, notice) for notice in result.read]
        test = replace(result.test, source=source_name(source))
        session.apply(_("Choose a test file"), lambda document: replace(document, test=test))
        session.set_view(scheme=replace(session.view.scheme, kind="test"), hidden=session.view.hidden - {"test"})
        self._context.panel_wanted.emit("evaluate")
        if result.notices:
            session.show_message(Joined(*result.notices))
        else:
            session.show_message(None)

    def _predict(self, source: Location, result: Second) -> None:
        assert result.query
        self._exporting.ask_predictions(source, result.query)
