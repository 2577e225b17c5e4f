"""Actions that open, save and export."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QWidget

from core.document import Document
from core.files.sources import bundled
from core.language import _

from ..desk import Desk
from ..dialogs.gaussians import GaussiansDialog
from .edit_actions import no_model, no_points, no_samples
from .exporting import Exporting
from .filing import Filing
from .second_tables import SecondTables

Key = QKeySequence.StandardKey


def add_file_actions(desk: Desk, window: QWidget, filing: Filing) -> None:
    desk.add("new", _("New"), lambda: filing.start(Document()), Key.New)
    desk.add("open", _("Open…"), filing.browse, Key.Open)
    desk.add("save", _("Save"), filing.save, Key.Save)
    desk.add("save-as", _("Save as…"), filing.save_as, "Ctrl+Shift+S")
    desk.add("close", _("Close"), window.close, "Ctrl+W; Ctrl+Q")
    desk.add("paste", _("Paste a table…"), lambda: filing.paste(QGuiApplication.clipboard().text()), Key.Paste)
    desk.add("gaussians", _("Make data from Gaussians…"), lambda: GaussiansDialog(window, filing.start))
    desk.add(
        "reread",
        _("Read the table differently…"),
        lambda: filing.offer(filing.source, filing.reading),
        unless=lambda: "" if filing.reading else _("The open work was not read from a table file."),
    )
    for source, title in bundled().items():
        if source.startswith("example:"):
            desk.add(source, title, partial(filing.offer, source))


def add_export_actions(desk: Desk, exporting: Exporting, second: SecondTables) -> None:
    session = desk.session
    modelless, empty = partial(no_model, session), partial(no_points, session)
    desk.add("export-figure", _("Export the figure…"), exporting.ask_figure, "Ctrl+E")
    desk.add(
        "export-parameters",
        _("Export the parameters or a report…"),
        exporting.ask_parameters,
        "Ctrl+Shift+E",
        modelless,
    )
    desk.add("export-gallery", _("Export the gallery…"), partial(exporting.ask_figure, True), unless=modelless)
    desk.add(
        "export-points",
        _("Export the points…"),
        lambda: exporting.ask_rows("points", session.document.dataset),
        unless=empty,
    )
    desk.add("export-answers", _("Export the points with predictions…"), exporting.ask_answers, unless=modelless)
    desk.add(
        "export-samples",
        _("Export the samples…"),
        lambda: exporting.ask_rows("samples", session.scene.samples),
        unless=partial(no_samples, session),
    )
    desk.add("copy-figure", _("Copy the figure"), exporting.copy_figure, "Ctrl+Shift+C")
    desk.add("predict", _("Predict a file…"), second.ask_predictions, unless=modelless)
    desk.add("test-file", _("Choose a test file…"), second.ask_test, unless=modelless)
    desk.export_wanted.connect(exporting.ask_chart)
