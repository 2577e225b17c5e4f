"""Edits in the real window, against refitting with scikit-learn and redrawing with matplotlib."""

from __future__ import annotations

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from core import ModelSpec

from .measure import Result, medians
from .processes import write_table
from .timed_window import QDA, Bench, Button

ROUNDS = 5
TARGETS = {200: 6, 10_000: 8, 100_000: 22}
PACED_TARGETS = {200: 5, 10_000: 7, 100_000: 20}
SLOWER_MODELS = {
    "Mixture, 3 a class": (200, ModelSpec("mixture", components=3)),
    "Kernels": (1000, ModelSpec("kernel")),
}


def peer(bench: Bench) -> float:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
    from sklearn.inspection import DecisionBoundaryDisplay

    figure = Figure((bench.size.width() / 100, bench.size.height() / 100), 100)
    canvas, axes, values, labels = FigureCanvasAgg(figure), figure.add_subplot(), bench.values, bench.labels

    def change() -> None:
        model = QuadraticDiscriminantAnalysis().fit(values, labels)
        axes.clear()
        DecisionBoundaryDisplay.from_estimator(
            model, values, ax=axes, response_method="predict_proba", plot_method="pcolormesh"
        )
        for k in range(2):
            axes.scatter(values[labels == k, 0], values[labels == k, 1])
        canvas.draw()  # type: ignore[no-untyped-call]

    return medians(change, repeats=9)[0]


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        for rows in TARGETS:
            write_table(Path(folder) / f"{rows}.csv", rows, features=2, classes=2)
        rounds = [dict(_round(Path(folder))) for _ in range(ROUNDS)]
    times = {name: statistics.median(one[name] for one in rounds) for name in rounds[0]}
    for rows, target in TARGETS.items():
        work = f"Add or drag a point, {rows:,} points; the peer"
        yield Result(work, times[f"{rows}"], times[f"peer {rows}"], "ms", target, faster=True)
    for rows, target in PACED_TARGETS.items():
        work = f"A person's click, {rows:,} rows from CSV; the peer"
        yield Result(work, times[f"paced {rows}"], times[f"peer {rows}"], "ms", target, faster=True)
    for work, name, target in (
        ("Add or drag a point, 1,000,000 points; ours at 200", "million", 2),
        ("The same, with two of 20 columns ticked; ours at 200", "wide", 2),
        ("Five classes, 200 points; ours with two", "five", 3),
        ("256 classes, 10 points each; ours with two, at 200", "256", 30),
        ("Pan or zoom, 1,000,000 points; our edit at 200", "move", 4),
    ):
        yield Result(work, times[name], times["200"], "ms", target, faster=False)
    yield from against_qda()


def against_qda(rounds: int = ROUNDS) -> Iterator[Result]:
    for name, (rows, spec) in SLOWER_MODELS.items():
        ours, qda = np.median([[_drag_and_click(rows, one) for one in (spec, QDA)] for _ in range(rounds)], axis=0)
        yield Result(f"{name}, {rows:,} points: drag; QDA", ours[0], qda[0], "ms", 3, faster=False)
        yield Result(f"{name}, {rows:,} points: click; QDA", ours[1], qda[1], "ms", 5, faster=False)


def _drag_and_click(rows: int, spec: ModelSpec) -> tuple[float, float]:
    bench = Bench(rows, spec=spec)
    drag = bench.drag()
    bench.rest()
    click = bench.add_until_final()
    bench.close()
    return drag, click


def _round(tables: Path) -> Iterator[tuple[str, float]]:
    for rows in TARGETS:
        yield f"{rows}", (bench := Bench(rows)).edit()
        bench.close()
        yield f"peer {rows}", peer(bench)
        (bench := Bench(200)).open_table(tables / f"{rows}.csv")
        yield f"paced {rows}", bench.add_as_a_person()
        bench.close()
    yield "million", (bench := Bench(1_000_000)).edit()
    bench.rest()
    yield "move", max(bench.zoom(), bench.drag(Button.MiddleButton))
    bench.close()
    yield "five", (bench := Bench(200, classes=5)).edit()
    bench.close()
    yield "wide", (bench := Bench(1_000_000, columns=20)).drag()
    assert not bench.pending_frames, "an edit waited for its fit"
    bench.close()
    yield "256", (bench := Bench(2560, classes=256)).edit(repeats=8)
    bench.close()
