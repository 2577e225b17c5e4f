"""The Qt application: it opens the first window, reports unexpected errors, and runs until the last window closes."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from functools import partial
from types import TracebackType

from PySide6.QtCore import QCoreApplication, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from core.files.late import saved_project
from core.files.location import Location
from core.files.sources import Opened
from core.notices import Refusal

from . import system
from .commands.project_files import ProjectFiles
from .dialogs.late import help_dialogs
from .late import api_window
from .main_window import MainWindow


def run(paths: Sequence[str], from_python: bool) -> int:
    """Returns the process's exit status."""
    application = _start_qt()
    window = MainWindow(quick_start=True)
    sys.excepthook = partial(_report_unexpected, window)
    window.show()
    gc.freeze()  # later searches for garbage skip all that the launch made, and so do not interrupt a drag
    gc.enable()
    if paths and from_python:
        _take_over_project(window, paths[0])
    elif paths:
        QTimer.singleShot(0, lambda: window.start_with(Location.of(paths)))
    return application.exec()


def _start_qt() -> QCoreApplication:
    system.choose_input_method()
    QApplication.setApplicationName("genclf")
    QApplication.setDesktopFileName("genclf")  # which Wayland takes for the application's name
    qInstallMessageHandler(_report_while_starting)
    application = QApplication.instance() or QApplication(["genclf"])
    qInstallMessageHandler(None)
    return application


def _report_while_starting(kind: QtMsgType, _context: object, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:  # a display that does not answer, or another missing library
        system.report(system.cannot_start(message))
        os._exit(2)
    print(message, file=sys.stderr)


def _report_unexpected(
    window: MainWindow, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    if isinstance(error, KeyboardInterrupt):
        QApplication.exit(130)  # unsaved work is offered back at the next start
        return
    if sys.stderr:  # a Windows shortcut has none
        sys.__excepthook__(kind, error, trace)
    QTimer.singleShot(0, lambda: help_dialogs.show_error(QApplication.activeWindow() or window, error))


def _take_over_project(window: MainWindow, path: str) -> None:
    """Shows the project that `genclf.show` wrote, and tells that process that it has been read."""
    try:
        project = saved_project.load_project(path)
    except Refusal as refusal:
        sys.exit(str(refusal).removeprefix(f"{path}: "))
    files = window.findChild(ProjectFiles)
    assert files
    files.show(Opened(project))  # it has no source, so Save asks for a name
    window.session.set_saved(True)  # the caller still has the data, so closing loses nothing
    print(api_window.READY, flush=True)
    nowhere = os.open(os.devnull, os.O_WRONLY)  # the caller stops listening now
    for stream in (sys.stdout, sys.stderr):
        os.dup2(nowhere, stream.fileno())
