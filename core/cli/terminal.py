"""The terminal: its streams and its language, and the notices and progress bar that appear beside the results."""

import ctypes
import errno
import io
import locale
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..notices import Notice
from ..progress import watched


def prepare_streams() -> None:
    """Output must hold any class name, whatever the code page. A Windows program without a console has no streams."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # A Windows console is UTF-8 already, and NUL passes for one.
            keeps_encoding = stream.isatty() and sys.platform != "win32"
            stream.reconfigure(encoding=None if keeps_encoding else "utf-8", errors="backslashreplace")


@contextmanager
def until_pipe_closes() -> Iterator[None]:
    """A reader may stop early, as in `genclf predict … | head`. That is no failure."""
    try:
        yield
    except OSError as error:
        on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
        if not (isinstance(error, BrokenPipeError) or on_windows):
            raise
        silence_streams()


def silence_streams() -> None:
    """So that what is still buffered raises nothing at exit."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def system_language() -> str:
    if sys.platform == "win32":
        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "en")
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if os.environ.get(name):
            return os.environ[name]
    return "en"


def default_language() -> str:
    """A person at a terminal gets the system's. A program that reads the output gets English everywhere."""
    return system_language() if sys.stdout.isatty() else "en"


def print_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        print(f"genclf: {notice.message}", file=sys.stderr)


@contextmanager
def progress(label: str) -> Iterator[None]:
    """A progress bar, on a terminal only, for work that lasts more than half a second."""
    due = time.monotonic() + 0.5
    shown = False

    def show(fraction: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due and sys.stderr.isatty():
            due = time.monotonic() + 0.1
            shown = True
            bar = "#" * round(24 * fraction)
            print(f"\r{label} [{bar:<24}] {fraction:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        with watched(show):
            yield
    finally:
        if shown:
            blank = " " * (2 * len(label) + 34)  # a Chinese character is two columns wide
            print(f"\r{blank}\r", end="", file=sys.stderr, flush=True)
