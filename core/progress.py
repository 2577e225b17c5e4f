"""Progress and cancellation for long loops, without a callback in every signature."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


class Cancelled(Exception):
    """Raised by a progress callback to stop the work."""


@dataclass
class _Progress:
    report: Callable[[float], None]
    commit: Callable[[], None] | None
    start: float = 0.0  # the fraction of the whole that was done before the current step
    span: float = 1.0  # the fraction of the whole that the current step takes


_current: ContextVar[_Progress | None] = ContextVar("watch", default=None)


@contextmanager
def watched(report: Callable[[float], None], commit: Callable[[], None] | None = None) -> Iterator[None]:
    """Within this context, `report` is called with the fraction done, and `commit` at the last chance to cancel.

    Either may raise `Cancelled`.
    """
    token = _current.set(_Progress(report, commit))
    try:
        yield
    finally:
        _current.reset(token)


def advance(fraction: float) -> None:
    """Reports how much of the innermost step is done."""
    if progress := _current.get():
        progress.report(progress.start + progress.span * fraction)


def last_chance_to_cancel() -> None:
    """Called just before a step that cannot be undone. If it returns, the work is no longer cancelled."""
    progress = _current.get()
    if progress and progress.commit:
        progress.commit()


def tracked(items: Sequence[T]) -> Iterator[T]:
    """The items, each a step of progress. A loop inside a step divides that step further."""
    progress = _current.get()
    if progress is None:
        yield from items
        return
    start = progress.start
    span = progress.span
    try:
        for index, item in enumerate(items):
            progress.start = start + span * index / len(items)
            progress.span = span / len(items)
            progress.report(progress.start)
            yield item
    finally:
        progress.start = start
        progress.span = span
