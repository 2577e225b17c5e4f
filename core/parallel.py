"""A long pass over blocks of rows, shared between two threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from threading import Event
from typing import TypeVar

from .progress import Cancelled, watched

T = TypeVar("T")
R = TypeVar("R")


def on_two_threads(work: Callable[[Sequence[T]], R], items: Sequence[T]) -> list[R]:
    """`work` on each half of the items at once, or on all of them if they are few.

    The split depends on the items alone, so results are the same on any number of cores. The caller's half reports
    the progress; if it fails or is cancelled, the other stops at its next `tracked` step.
    """
    if len(items) < 8:
        return [work(items)]
    from concurrent.futures import ThreadPoolExecutor  # not at launch, which has no large table

    half = len(items) // 2
    stop = Event()

    def check(_fraction: float) -> None:
        if stop.is_set():
            raise Cancelled

    def second_half() -> R:
        with watched(check):
            return work(items[half:])

    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(second_half)
        try:
            return [work(items[:half]), second.result()]
        finally:
            stop.set()


def each_on_two_threads(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`work` on each item, in order. Only a few items are taken ahead, so they need not all fit in memory."""
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(2) as pool:
        started: deque[Future[R]] = deque()
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > 2:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
