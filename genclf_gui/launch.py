"""Starts the window, or says what the system lacks for one.

This is a seam: Qt and the window are imported only after the system has been checked.
"""

import builtins
import gc
import importlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from . import import_own_core, system


def launch(paths: Sequence[str], from_python: bool = False) -> int:
    """Runs the window on what the command line names, or on the project that `genclf.show` hands over."""
    obstacle = system.obstacle() or _load_qt()
    if obstacle:
        system.report(obstacle)
        return 2

    gc.disable()  # until the window is up: what is made now lasts, so searching it for garbage only delays the launch
    with _plain_imports():
        import_own_core()
        from .application import run

    return run(paths, from_python)


def launch_for_python(path: str) -> int:
    """The caller deletes the project once it is told that the window has read it."""
    return launch([path], from_python=True)


def _load_qt() -> str:
    """Returns advice if it cannot be loaded."""
    try:
        importlib.import_module("PySide6.QtWidgets")
    except ImportError as error:
        return system.cannot_load(error)
    return ""


@contextmanager
def _plain_imports() -> Iterator[None]:
    """PySide's import hook reads the source of each new module, for `from __feature__ import`, which we do not use."""
    hook = builtins.__import__
    builtins.__import__ = importlib.__import__
    try:
        yield
    finally:
        builtins.__import__ = hook
