"""Long loops: progress and cancellation without a callback in every signature, and work on two threads."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Event
from typing import TypeVar

from .libraries import futures

T = TypeVar("T")
R = TypeVar("R")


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
    progress = _current.get()
    if progress:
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


# A long pass over blocks of rows, shared between two threads.


def on_two_threads(work: Callable[[Sequence[T]], R], items: Sequence[T]) -> list[R]:
    """`work` on each half of the items at once, or on all of them if they are few.

    The split depends on the items alone, so results are the same on any number of cores. The caller's half reports
    the progress; if it fails or is cancelled, the other stops at its next `tracked` step.
    """
    if len(items) < 8:
        return [work(items)]
    half = len(items) // 2
    stop = Event()

    def check(_fraction: float) -> None:
        if stop.is_set():
            raise Cancelled

    def second_half() -> R:
        with watched(check):
            return work(items[half:])

    with futures.ThreadPoolExecutor(1) as pool:
        second = pool.submit(second_half)
        try:
            return [work(items[:half]), second.result()]
        finally:
            stop.set()


def each_on_two_threads(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`work` on each item, in order. Only a few items are taken ahead, so they need not all fit in memory."""
    with futures.ThreadPoolExecutor(2) as pool:
        started: deque[futures.Future[R]] = deque()
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > 2:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
