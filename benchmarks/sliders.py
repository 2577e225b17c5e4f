"""A step of a slider on the digits, with its refit, until the samples are painted."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QSlider, QWidget

from .measure import Result, typical
from .timed_window import Bench

ROUNDS = 5
STEPS = 10  # in a round
SLIDERS = {  # the name of each, and the position that it starts from
    "the number of components": ("pca-slider", 34),
    "pooling": ("pooling-slider", 1),
    "shrinkage": ("shrinkage-slider", 1),
}


def run() -> Iterator[Result]:
    drawing = Bench(200)
    digits = Bench(200)
    assert digits.window.open_file("example:digits")
    digits.rest()
    wall = digits.window.findChild(QWidget, "wall")
    assert wall
    digits.surface.removeEventFilter(digits)
    wall.installEventFilter(digits)
    for title, (name, start) in SLIDERS.items():
        digits.window.context.control_wanted.emit(name)
        slider = digits.window.findChild(QSlider, name)
        assert slider
        rounds = [(_slide(digits, slider, start), _processor_time(drawing, drawing.click)) for _ in range(ROUNDS)]
        assert not digits.pending_frames, "a step waited for its fit"
        yield Result(f"The digits: a step of {title}; a click at 200 points", *typical(rounds), "ms", 5, faster=False)
    drawing.close()
    digits.close()


def _slide(bench: Bench, slider: QSlider, start: int) -> float:
    """One drag, which is then undone."""
    slider.setSliderDown(True)
    median = _processor_time(bench, lambda n: slider.setValue(start + n))
    slider.setSliderDown(False)
    bench.window.session.undo()
    bench.rest()
    return median


def _processor_time(bench: Bench, event: Callable[[int], None]) -> float:
    """The median over the steps, in milliseconds of the window's thread."""
    times = []
    for n in range(STEPS):
        start = time.thread_time()
        bench.frames(partial(_nth, event, n), repeats=1)
        times.append(time.thread_time() - start)
    bench.rest()
    return 1000 * statistics.median(times)


def _nth(event: Callable[[int], None], n: int, _repeat: int) -> None:
    event(n)
