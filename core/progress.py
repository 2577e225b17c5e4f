"""Progress and cancellation for long loops, without a callback in every signature."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


class Cancelled(Exception):
    """Raised by a watcher to stop the work that it watches."""


@dataclass
class _Watch:
    report: Callable[[float], None]
    start: float = 0.0
    share: float = 1.0


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watched(report: Callable[[float], None]) -> Iterator[None]:
    """Has `report` called with the fraction done of the current pass. It may raise `Cancelled`."""
    token = _watch.set(_Watch(report))
    try:
        yield
    finally:
        _watch.reset(token)


def advance(fraction: float) -> None:
    """Reports how much of the innermost step is done."""
    if watch := _watch.get():
        watch.report(watch.start + watch.share * fraction)


def tracked(items: Sequence[T]) -> Iterator[T]:
    """The items, each a step of progress. A loop inside a step divides that step further."""
    watch = _watch.get()
    if watch is None:
        yield from items
        return
    start, share = watch.start, watch.share
    try:
        for index, item in enumerate(items):
            watch.start, watch.share = start + share * index / len(items), share / len(items)
            watch.report(watch.start)
            yield item
    finally:
        watch.start, watch.share = start, share
