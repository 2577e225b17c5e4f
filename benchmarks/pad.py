"""What a stroke on the pad costs, beside a click on the canvas. In the processor time of the window's thread."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from .measure import Result, typical
from .timed_window import NO_KEYS, Bench, Button

ROUNDS = 5
MOVES = 30  # in a stroke


def run() -> Iterator[Result]:
    points = Bench(200)
    digits = Bench(200)
    digits.window.session.set_saved(True)
    assert digits.window.open_file("example:digits")
    digits.rest()
    digits.window.context.actions["panel:probe"].trigger()
    digits.rest()

    pairs: dict[str, list[tuple[float, float]]] = {}
    for _ in range(ROUNDS):
        click = statistics.median(_until_painted(points, partial(points.click, n)) for n in range(10))
        points.rest()
        digits.window.session.set_view(probe=None)
        digits.rest()
        pen, lift = _stroke(digits, Button.LeftButton, MOVES)
        rubber, _lift = _stroke(digits, Button.RightButton, MOVES // 2)
        for work, ours in (("A move of the pen", pen), ("A move of the rubber", rubber), ("Lifting the pen", lift)):
            pairs.setdefault(work, []).append((ours, click))
    points.close()
    digits.close()
    for work, rounds in pairs.items():
        yield Result(f"{work} on the digits, CPU time; a click at 200 points", *typical(rounds), "ms", 2, faster=False)


def _stroke(bench: Bench, button: Qt.MouseButton, moves: int) -> tuple[float, float]:
    """The median move along a figure 8, and the release."""
    pad = bench.window.findChild(QWidget, "pad")
    assert pad
    angles = 2 * np.pi * np.arange(moves + 1) / MOVES
    path = [pad.rect().center() + QPoint(round(40 * np.sin(2 * t)), round(-70 * np.cos(t))) for t in angles]
    QTest.mousePress(pad, button, NO_KEYS, path[0])
    bench.app.processEvents()
    times = [_until_painted(bench, partial(QTest.mouseMove, pad, place)) for place in path[1:]]
    release = _until_painted(bench, partial(QTest.mouseRelease, pad, button, NO_KEYS, path[-1]))
    assert not bench.window.session.workers.busy, "the answer was left to a worker"
    return statistics.median(times), release


def _until_painted(bench: Bench, event: Callable[[], object]) -> float:
    """Milliseconds. The second pass paints what the first has laid out anew."""
    start = time.thread_time()
    event()
    bench.app.processEvents()
    bench.app.processEvents()
    return 1000 * (time.thread_time() - start)
