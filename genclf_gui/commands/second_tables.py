"""A table for the fitted model: to test it on, or to predict."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from core.data.dataset import Dataset
from core.files.disk import real_path
from core.files.sources import source_name
from core.language import _
from core.notices import Notice, about, said

from ..context import WindowContext
from ..dialogs.dialog import choose_file, choose_target
from .exporting import KINDS, Exporting
from .project_files import ProjectFiles

if TYPE_CHECKING:
    from core.files.tables.preview import Second
    from core.files.tables.table import Reading


class SecondTables:
    def __init__(self, window: QWidget, context: WindowContext, files: ProjectFiles, exporting: Exporting) -> None:
        self._window = window
        self._context = context
        self._session = context.session
        self._files = files
        self._exporting = exporting

    def ask_test(self) -> None:
        self._ask(_("Choose a test file"), self._session.document.dataset, self._use_as_test)

    def ask_predictions(self) -> None:
        self._ask(_("Choose the table to predict"), None, self._predict)

    def _ask(self, title: str, training: Dataset | None, then: Callable[[Path, Second], None]) -> None:
        from core.files.tables.preview import second_preview
        from core.files.tables.table import reading_like

        from ..dialogs.second_preview import SecondPreview

        session = self._session

        def chosen(source: Path) -> None:
            scene = self._exporting.scene()
            reading = reading_like(session.document.dataset.missing)

            def attempt(choices: Reading) -> Second:
                return second_preview(source, scene().analysis.deciding(), choices, training)

            dialog = SecondPreview(
                self._window,
                session.workers,
                title=source.name,
                judged=training is not None,
                attempt=attempt,
                reading=reading,
                accepted=partial(then, source),
            )
            dialog.controls.folder = source.parent
            session.loaded.connect(dialog.reject)  # a large file may finish opening, and replace the model

        choose_file(self._window, title, self._files.stem.parent, chosen)

    def _use_as_test(self, source: Path, result: Second) -> None:
        session = self._session
        assert result.test is not None
        assert result.table is not None
        self._files.inputs += [real_path(path) for path in (source, result.table.reading.labels) if path]
        session.test_remarks[result.test.blocks[0]] = [about(source.name, notice) for notice in result.read]
        test = replace(result.test, source=source_name(source))
        session.apply(_("Choose a test file"), lambda document: replace(document, test=test))
        session.set_view(scheme=replace(session.view.scheme, kind="test"), hidden=session.view.hidden - {"test"})
        self._context.panel_wanted.emit("evaluate")
        if result.notices:
            session.show_message(said("", *result.notices))
        else:
            session.show_message(None)

    def _predict(self, source: Path, result: Second) -> None:
        from core.files.export.formats import export_predictions

        scene = self._exporting.scene()

        def writer(path: Path) -> list[Notice]:
            assert result.query
            return export_predictions(path, scene().analysis.deciding(), source, result.query)

        choose_target(
            self._window,
            _("Save the predictions"),
            source.with_name(f"{source.stem}-predictions"),
            {".csv": _(KINDS[".csv"])},
            lambda path: self._exporting.write(writer, path, self._files.report_failure),
            [source, *self._exporting.inputs],
        )
