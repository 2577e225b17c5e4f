"""The real window, driven by mouse events, with clocks."""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QPointF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core import Dataset, ModelSpec
from core.analysis.document import Document, View
from core.files.project import Project
from genclf_gui.canvas.canvas import Canvas
from genclf_gui.main_window import MainWindow

from .measure import clouds, seconds

EDITS = 60  # of each kind, unless a benchmark asks for fewer
PACE = 50  # milliseconds between a person's clicks
AFTERMATH = 600  # milliseconds, in which all that an edit has put off begins
QDA = ModelSpec(shared=False)
Button, NO_KEYS = Qt.MouseButton, Qt.KeyboardModifier.NoModifier


def _log(_kind: object, _context: object, message: str) -> None:
    if "This plugin does not support" not in message:  # the offscreen platform says so for every window
        print(message, file=sys.stderr)


qInstallMessageHandler(_log)


class Bench(QObject):
    """A window of 1400 × 900, and a clock that stops once it is painted.

    Qt paints all that has changed in a window in one pass, so the pass that paints the canvas paints the panel too.
    """

    def __init__(self, rows: int, classes: int = 2, spec: ModelSpec = QDA, columns: int = 2) -> None:
        self.app = QApplication.instance() or QApplication([])
        super().__init__()
        self.window = MainWindow()
        self.window.resize(1400, 900)
        self.window.show()
        self.values, self.labels = clouds(rows, columns, classes)
        if columns == 2:
            dataset = Dataset.drawing([str(k + 1) for k in range(classes)]).with_rows(self.values, self.labels)
        else:
            dataset = Dataset.from_arrays(self.values, self.labels)
            spec, self.values = spec.changed(features=dataset.names[:2]), self.values[:, :2]
        self.window.session.load(Project(Document(dataset, spec), View()))
        canvas = self.window.findChild(Canvas)
        assert canvas
        self.canvas, self.surface = canvas, canvas.viewport()
        self._painted = False
        self.pending_frames = 0
        self.surface.installEventFilter(self)
        self.rest()
        self._choose_point_tool()
        self.size = canvas.size()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self._painted |= event.type() == QEvent.Type.Paint
        return False

    def open_table(self, path: Path) -> None:
        assert self.window.open_file(path)
        self.rest()
        self.window.session.apply("", lambda document: replace(document, spec=QDA))
        self.rest()
        self._choose_point_tool()

    def _choose_point_tool(self) -> None:
        """A table opens on the Probe tool."""
        self.window.context.actions["tool:point"].trigger()

    def wait(self, milliseconds: int) -> None:
        """Asleep between events, as the application is."""
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def rest(self) -> None:
        QTest.qWait(100)
        self.window.session.workers.finish()
        QTest.qWait(50)

    def frames(
        self, event: Callable[[int], None], repeats: int = EDITS, before: Callable[[int], None] | None = None
    ) -> float:
        """The median, in milliseconds. `before` is not timed."""

        def frame(n: int) -> None:
            self._painted = False
            event(n)
            self.pending_frames += self.window.session.pending
            deadline = time.monotonic() + 10
            while not self._painted:
                self.app.processEvents()
                if time.monotonic() > deadline:
                    raise TimeoutError("the event led to no painting")

        times = []
        for n in range(repeats):
            if before:
                before(n)
            times.append(seconds(partial(frame, n)))
        return 1000 * statistics.median(times)

    def place(self, n: int) -> QPoint:
        return self.canvas.area.center() + QPoint(round(200 * np.cos(n / 3)), round(150 * np.sin(n / 4)))

    def click(self, n: int) -> None:
        QTest.mouseClick(self.surface, Button.LeftButton, NO_KEYS, self.place(n))

    def add(self, repeats: int = EDITS) -> float:
        return self.frames(self.click, repeats)

    def add_as_a_person(self, repeats: int = EDITS // 2, pace: int = PACE) -> float:
        def approach(n: int) -> None:
            QTest.mouseMove(self.surface, self.place(n))
            self.wait(pace)

        before = len(self.window.session.document.dataset)
        median = self.frames(self.click, repeats, approach)
        assert len(self.window.session.document.dataset) == before + repeats
        return median

    def add_after_a_pause(self, repeats: int) -> float:
        """Clicks so far apart that each one's own frame is sharp."""
        median = self.add_as_a_person(repeats, AFTERMATH)
        assert self.canvas.frame.detail is None
        return median

    def work_of_a_click(self, n: int) -> float:
        """Milliseconds of the window's thread, from the click until all that follows from it has been painted."""
        start = time.thread_time()
        self.click(n)
        self.wait(AFTERMATH)
        while self.window.session.workers.busy:
            self.wait(PACE)
        self.wait(PACE)
        return 1000 * (time.thread_time() - start)

    def add_until_final(self, repeats: int = EDITS // 3) -> float:
        """A click, with the wait for any fit on a worker thread."""

        def click(n: int) -> None:
            self.click(n)
            if self.window.session.fitter.busy:
                while self.window.session.fitter.busy:
                    self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
                self._painted = False  # the clock runs on until the canvas shows the final fit
                self.surface.update()

        return self.frames(click, repeats)

    def drag(self, button: Qt.MouseButton = Button.LeftButton, repeats: int = EDITS) -> float:
        row = self.canvas.frame.viewport.to_pixels(self.values[len(self.values) // 2])
        start = self.canvas.area.topLeft() + QPointF(*row).toPoint()
        QTest.mousePress(self.surface, button, NO_KEYS, start)
        path = [start + QPoint(round(20 + 60 * np.sin(n / 5)), 8 + n) for n in range(repeats)]
        median = self.frames(lambda n: QTest.mouseMove(self.surface, path[n]), repeats)
        QTest.mouseRelease(self.surface, button, NO_KEYS, path[-1])
        return median

    def zoom(self) -> float:
        def turn(n: int) -> None:
            at, notch = QPointF(self.place(0)), QPoint(0, 120 if n % 6 < 3 else -120)
            event = QWheelEvent(at, at, QPoint(), notch, Button.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
            self.app.sendEvent(self.surface, event)

        return self.frames(turn)

    def edit(self, repeats: int = EDITS) -> float:
        """The slower of dragging a point and adding one."""
        return max(self.drag(repeats=repeats), self.add(repeats))

    def close(self) -> None:
        self.window.session.set_saved(True)
        self.window.close()
        self.window.deleteLater()
        self.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
