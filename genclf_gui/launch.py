"""Starts the window, or says what the system lacks for one."""

from __future__ import annotations

import builtins
import gc
import importlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import TYPE_CHECKING

from . import import_own_core, system

if TYPE_CHECKING:
    from .main_window import MainWindow


def launch(source: str | None) -> int:
    """Runs the window on what the command line names."""

    def start(window: MainWindow) -> None:
        from PySide6.QtCore import QTimer

        if source:
            QTimer.singleShot(0, lambda: window.start_with(source))

    return _run(start)


def launch_for_python(path: str) -> int:
    """Runs the window for `genclf.show`, on a project that the caller deletes once it is told that it was read."""

    def start(window: MainWindow) -> None:
        from core.api.window import READY
        from core.files.saved.project import load_project
        from core.files.sources import Opened
        from core.notices import Refusal

        from .commands.project_files import ProjectFiles

        try:
            project = load_project(path)
        except Refusal as refusal:
            sys.exit(str(refusal).removeprefix(f"{path}: "))
        files = window.findChild(ProjectFiles)
        assert files
        files.show(Opened(project))  # it has no source, so Save asks for a name
        window.session.set_saved(True)  # the caller still has the data, so closing loses nothing
        print(READY, flush=True)
        nowhere = os.open(os.devnull, os.O_WRONLY)  # the caller stops listening now
        for stream in (sys.stdout, sys.stderr):
            os.dup2(nowhere, stream.fileno())

    return _run(start)


@contextmanager
def _plain_imports() -> Iterator[None]:
    """PySide's import hook reads the source of each new module, for `from __feature__ import`, which we do not use."""
    hook, builtins.__import__ = builtins.__import__, importlib.__import__
    try:
        yield
    finally:
        builtins.__import__ = hook


def _run(start: Callable[[MainWindow], None]) -> int:
    try:
        if not (obstacle := system.obstacle()):
            importlib.import_module("PySide6.QtWidgets")
    except ImportError as error:
        obstacle = system.cannot_load(error)
    if obstacle:
        system.report(obstacle)
        return 2

    gc.disable()  # what is made now lasts as long as the process, so searching it for garbage only delays the window
    with _plain_imports():
        import_own_core()
        from PySide6.QtCore import QTimer, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication

        from .main_window import MainWindow

    def starting(kind: QtMsgType, _context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # a display that does not answer, or another missing library
            system.report(system.cannot_start(message))
            os._exit(2)
        print(message, file=sys.stderr)

    system.choose_input_method()
    QApplication.setApplicationName("genclf")
    QApplication.setDesktopFileName("genclf")  # which Wayland takes for the application's name
    qInstallMessageHandler(starting)
    app = QApplication.instance() or QApplication(["genclf"])
    qInstallMessageHandler(None)
    window = MainWindow(quick_start=True)

    def unexpected(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            app.exit(130)  # unsaved work is offered back at the next start
            return
        from .dialogs.help import show_error

        if sys.stderr:  # a Windows shortcut has none
            sys.__excepthook__(kind, error, trace)
        QTimer.singleShot(0, lambda: show_error(QApplication.activeWindow() or window, error))

    sys.excepthook = unexpected
    window.show()
    gc.freeze()
    gc.enable()
    start(window)
    return app.exec()
