"""Edits in the real window, against refitting with scikit-learn and redrawing with matplotlib."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable, Iterator
from itertools import count

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from core import Dataset, ModelSpec
from core.document import Document, View
from core.files.project import Project
from genclf_gui.canvas.canvas import Canvas
from genclf_gui.main_window import MainWindow

from .measure import Result, clouds, medians, seconds

EDITS = 60
ROUNDS = 9
TARGETS = {200: 5, 10_000: 7, 100_000: 20}
QDA = ModelSpec(shared=False)
SLOWER_MODELS = {
    "Mixture, 3 a class": (200, ModelSpec("mixture", components=3)),
    "Kernels": (1000, ModelSpec("kernel")),
}
Button, NO_KEYS = Qt.MouseButton, Qt.KeyboardModifier.NoModifier


class Bench(QObject):
    """A window of 1400 × 900, and a clock that stops only once the canvas and the panel have been painted."""

    def __init__(self, rows: int, classes: int = 2, spec: ModelSpec = QDA) -> None:
        self.app = QApplication.instance() or QApplication([])
        super().__init__()
        self.window = MainWindow()
        self.window.resize(1400, 900)
        self.window.show()
        self.values, self.labels = clouds(rows, 2, classes)
        dataset = Dataset.drawing([str(k + 1) for k in range(classes)]).with_rows(self.values, self.labels)
        self.window.session.load(Project(Document(dataset, spec), View()))
        canvas, panel = self.window.findChild(Canvas), self.window.findChild(QLabel, "linear-form")
        assert canvas and panel
        self.canvas, self.surface, self._panel = canvas, canvas.viewport(), panel
        self._painted: set[QObject] = set()
        for widget in (self.surface, panel):
            widget.installEventFilter(self)
        self.rest()
        self.size = canvas.size()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self._painted.add(watched)
        return False

    def rest(self) -> None:
        QTest.qWait(100)
        self.window.session.workers.finish()
        QTest.qWait(50)

    def frames(self, event: Callable[[int], None], repeats: int = EDITS) -> float:
        """The median, in milliseconds."""

        def frame(n: int) -> None:
            self._painted.clear()
            text = self._panel.text()  # one point among a million may change none of its digits
            event(n)
            deadline = time.monotonic() + 10
            while not self._painted >= ({self.surface, self._panel} if self._panel.text() != text else {self.surface}):
                self.app.processEvents()
                if time.monotonic() > deadline:
                    raise TimeoutError("the event led to no painting")

        numbers = count()
        return 1000 * statistics.median(seconds(lambda: frame(next(numbers))) for _ in range(repeats))

    def place(self, n: int) -> QPoint:
        return self.canvas.area.center() + QPoint(round(200 * np.cos(n / 3)), round(150 * np.sin(n / 4)))

    def add(self, repeats: int = EDITS) -> float:
        return self.frames(lambda n: QTest.mouseClick(self.surface, Button.LeftButton, NO_KEYS, self.place(n)), repeats)

    def add_until_final(self, repeats: int = EDITS // 3) -> float:
        """A click, with the wait for any fit on a worker thread."""

        def click(n: int) -> None:
            QTest.mouseClick(self.surface, Button.LeftButton, NO_KEYS, self.place(n))
            if self.window.session.fitter.busy:
                while self.window.session.fitter.busy:
                    self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
                self._painted = {self._panel}  # the clock runs on until the canvas shows the final fit
                self.surface.update()

        return self.frames(click, repeats)

    def drag(self, button: Qt.MouseButton = Button.LeftButton) -> float:
        row = self.canvas.frame.viewport.to_pixels(self.values[len(self.values) // 2])
        start = self.canvas.area.topLeft() + QPointF(*row).toPoint()
        QTest.mousePress(self.surface, button, NO_KEYS, start)
        path = [start + QPoint(round(20 + 60 * np.sin(n / 5)), 8 + n) for n in range(EDITS)]
        median = self.frames(lambda n: QTest.mouseMove(self.surface, path[n]))
        QTest.mouseRelease(self.surface, button, NO_KEYS, path[-1])
        return median

    def zoom(self) -> float:
        def turn(n: int) -> None:
            at, notch = QPointF(self.place(0)), QPoint(0, 120 if n % 6 < 3 else -120)
            event = QWheelEvent(at, at, QPoint(), notch, Button.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
            self.app.sendEvent(self.surface, event)

        return self.frames(turn)

    def edit(self) -> float:
        """The slower of dragging a point and adding one."""
        return max(self.drag(), self.add())

    def close(self) -> None:
        self.window.session.set_saved(True)
        self.window.close()
        self.window.deleteLater()
        self.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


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
    rounds = [dict(_round()) for _ in range(ROUNDS)]
    times = {name: statistics.median(one[name] for one in rounds) for name in rounds[0]}
    for rows, target in TARGETS.items():
        work = f"Add or drag a point, {rows:,} points; the peer"
        yield Result(work, times[f"{rows}"], times[f"peer {rows}"], "ms", target, faster=True)
    for work, name, target in (
        ("The same, 1,000,000 points; ours at 200", "million", 2),
        ("Five classes, 200 points; ours with two", "five", 3),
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


def _round() -> Iterator[tuple[str, float]]:
    for rows in TARGETS:
        yield f"{rows}", (bench := Bench(rows)).edit()
        bench.close()
        yield f"peer {rows}", peer(bench)
    yield "million", (bench := Bench(1_000_000)).edit()
    bench.rest()
    yield "move", max(bench.zoom(), bench.drag(Button.MiddleButton))
    bench.close()
    yield "five", (bench := Bench(200, classes=5)).edit()
    bench.close()
