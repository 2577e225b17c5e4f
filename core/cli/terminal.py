"""What the commands write beside their results."""

import io
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..notices import Notice
from ..progress import watched


def use_utf8() -> None:
    """Redirected output must hold any class name, whatever the system's code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def print_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        print(f"genclf: {notice.message}", file=sys.stderr)


@contextmanager
def progress(label: str) -> Iterator[None]:
    """A progress bar, on a terminal only, for work that lasts more than half a second."""
    due, shown = time.monotonic() + 0.5, False

    def show(fraction: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due and sys.stderr.isatty():
            due, shown = time.monotonic() + 0.1, True
            print(f"\r{label} [{'#' * round(24 * fraction):<24}] {fraction:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        with watched(show):
            yield
    finally:
        if shown:
            print("\r" + " " * (2 * len(label) + 34) + "\r", end="", file=sys.stderr, flush=True)
