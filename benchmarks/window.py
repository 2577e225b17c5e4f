"""Edits in the real window, against refitting with scikit-learn and redrawing with matplotlib."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from core import ModelSpec

from .measure import Result, medians, typical
from .processes import write_table
from .timed_window import QDA, Bench, Button

PEER_ROUNDS, ROUNDS = 17, 7
EDITS_A_ROUND = 20  # of each kind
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

    return medians(change, repeats=3)[0]


def run() -> Iterator[Result]:
    yield from against_the_peer()
    yield from against_200_points()
    yield from against_qda()
    yield with_resamples()


def against_the_peer() -> Iterator[Result]:
    for rows, target in TARGETS.items():
        times = _beside_the_peer(partial(Bench, rows), (Bench.drag, Bench.add))
        yield Result(f"Add or drag a point, {rows:,} points; the peer", *times, "ms", target, faster=True)
    with tempfile.TemporaryDirectory() as folder:
        for rows, target in PACED_TARGETS.items():
            write_table(table := Path(folder) / f"{rows}.csv", rows, features=2, classes=2)
            times = _beside_the_peer(partial(_opened, table, rows), (Bench.add_as_a_person,))
            yield Result(f"Clicks 50 ms apart, {rows:,} rows from CSV; the peer", *times, "ms", target, faster=True)
        for rows in (200, 100_000):
            window = partial(_opened, Path(folder) / f"{rows}.csv", rows)
            times = _beside_the_peer(window, (Bench.add_after_a_pause,), rounds=5, edits=7)
            yield Result(f"A click after a pause, {rows:,} rows from CSV; the peer", *times, "ms", None, faster=True)


def _opened(table: Path, rows: int) -> Bench:
    bench = Bench(rows)  # whose points, which the peer takes, are the table's
    bench.open_table(table)
    return bench


def _beside_the_peer(
    window: Callable[[], Bench],
    gestures: Sequence[Callable[..., float]],
    rounds: int = PEER_ROUNDS,
    edits: int = EDITS_A_ROUND,
) -> tuple[float, float]:
    """Our time and the peer's, for the gesture with the worst ratio. The peer runs just before and just after."""
    pairs = []
    for _ in range(rounds):
        bench = window()
        before, ours = peer(bench), [gesture(bench, repeats=edits) for gesture in gestures]
        bench.close()
        other = (before + peer(bench)) / 2
        pairs.append([(time, other) for time in ours])
    return max(map(typical, zip(*pairs, strict=True)), key=lambda pair: pair[0] / pair[1])


def against_200_points() -> Iterator[Result]:
    def edit(bench: Bench) -> float:
        return bench.edit(EDITS_A_ROUND)

    def move(bench: Bench) -> float:
        return max(bench.zoom(), bench.drag(Button.MiddleButton))

    def never_pending(bench: Bench) -> float:
        time = edit(bench)
        assert not bench.pending_frames, "an edit waited for its fit"
        return time

    for title, window, work, target in (
        ("Add or drag a point, 1,000,000 points; ours at 200", partial(Bench, 1_000_000), edit, 2),
        (
            "The same, with two of 20 columns ticked; ours at 200",
            partial(Bench, 1_000_000, columns=20),
            never_pending,
            2,
        ),
        ("Five classes, 200 points; ours with two", partial(Bench, 200, classes=5), edit, 3),
        ("256 classes, 10 points each; ours with two, at 200", partial(Bench, 2560, 256), lambda b: b.edit(8), 30),
        ("Pan or zoom, 1,000,000 points; our edit at 200", partial(Bench, 1_000_000), move, 4),
    ):
        rounds = [(_in_window(window(), work), _in_window(Bench(200), edit)) for _ in range(ROUNDS)]
        yield Result(title, *typical(rounds), "ms", target, faster=False)


def _in_window(bench: Bench, work: Callable[[Bench], float]) -> float:
    time = work(bench)
    bench.close()
    return time


def against_qda() -> Iterator[Result]:
    for name, (rows, spec) in SLOWER_MODELS.items():
        rounds = np.array([[_drag_and_click(rows, one) for one in (spec, QDA)] for _ in range(ROUNDS)])
        for at, (gesture, target) in enumerate((("drag", 3), ("click", 5))):
            times = typical(rounds[:, :, at].tolist())
            yield Result(f"{name}, {rows:,} points: {gesture}; QDA", *times, "ms", target, faster=False)


def with_resamples() -> Result:
    def drag(bench: Bench) -> float:
        bench.window.context.actions["layer:resamples"].trigger()
        bench.rest()
        return bench.drag()

    rounds = [(_in_window(Bench(200), drag), _in_window(Bench(200), Bench.drag)) for _ in range(ROUNDS)]
    return Result("A drag under 20 resampled boundaries; ours without", *typical(rounds), "ms", 2, faster=False)


def _drag_and_click(rows: int, spec: ModelSpec) -> tuple[float, float]:
    bench = Bench(rows, spec=spec)
    drag = bench.drag()
    bench.rest()
    click = bench.add_until_final()
    bench.close()
    return drag, click
