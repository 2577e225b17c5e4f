"""The steps of the lesson that is being written, as a strip of their pictures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QListView, QListWidget

from core.analysis.analysis import analyse
from core.analysis.document import Document, LessonStep, View
from core.exercises import writing
from core.exercises.lessons import take_step
from core.language import _
from core.plane.build import build_scene
from core.plane.frame import Frame

from ..context import WindowContext
from ..painting.marks import paint_scene
from ..painting.sprites import blank_image, pen
from ..session.workers import PAUSE, Worker
from ..widgets.controls import configured, tip

THUMBNAIL = QSize(64, 46)
PAINTED_LARGER = 3  # than it is shown, so that the points and the labels keep their proportions
ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


class StepStrip(QListWidget):
    """A click or an arrow key chooses a step. Dragging it, or Ctrl with an arrow key, moves it."""

    move_wanted = Signal(int)  # the new position of the chosen step
    removal_wanted = Signal()

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        theme = context.theme
        self._theme = theme
        self._worker = Worker(context.session.workers, self)
        self._pictures: list[LessonStep | None] = []
        self._icons: list[tuple[LessonStep, QIcon]] = []
        self._drop_at: int | None = None
        configured(self, objectName="lesson-steps", accessibleName=_("Steps"))
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setWrapping(False)
        self.setSelectionRectVisible(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setIconSize(THUMBNAIL * theme.scale)
        self._cell = self.iconSize() + QSize(10, self.fontMetrics().height() + 10)
        self.setFixedHeight(self._cell.height() + self.horizontalScrollBar().sizeHint().height() + 2)
        self.setStyleSheet(
            f"QListWidget::item:selected {{ background: {theme.accent}; color: {theme.field}; border-radius: 3px }}"
        )

    def show_steps(self, document: Document, chosen: int) -> None:
        steps = document.steps
        with QSignalBlocker(self):
            while self.count() > len(steps):
                self.takeItem(self.count() - 1)
            self.addItems([""] * (len(steps) - self.count()))
            for at, step in enumerate(steps):
                item = self.item(at)
                caption = " ".join([f"{at + 1}.", *step.text[:300].split()])
                item.setText(
                    self.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideRight, self.iconSize().width())
                )
                item.setData(Qt.ItemDataRole.AccessibleTextRole, caption)
                item.setToolTip(tip(step.text[:300]))
                item.setSizeHint(self._cell)
            self.setCurrentRow(chosen)
        self._show_pictures([writing.picture_in(document, writing.first_slot(steps, at)) for at in range(len(steps))])

    # The thumbnails, which are drawn one by one in the background

    def _show_pictures(self, pictures: Sequence[LessonStep | None]) -> None:
        if pictures != self._pictures:
            self._pictures = list(pictures)
            self._icons = [(picture, icon) for picture, icon in self._icons if picture in pictures]
            self._show_icons()

    def _show_icons(self) -> None:
        missing = []
        for at, picture in enumerate(self._pictures):
            icon = next((icon for drawn, icon in self._icons if drawn == picture), None)
            if picture and not icon:
                missing.append(picture)
            if icon or not picture or self.item(at).icon().isNull():  # else the old one stays until the new is ready
                self.item(at).setIcon(icon or self._icon(None))
        if not missing:
            self._worker.drop()
            return
        done = partial(self._add_icon, missing[0])
        work = partial(self._frame, missing[0], self.iconSize() * PAINTED_LARGER)
        self._worker.start("", work, done, lambda _notice: done(None), PAUSE)

    def _frame(self, picture: LessonStep, size: QSize) -> Frame | None:
        if picture.data is None:
            return None
        document = take_step(Document(), picture)
        scene = build_scene(analyse(document), replace(picture.view or View(), held_out=False))
        viewport = scene.viewport(size.width(), size.height(), scene.plane.extent(picture.data, with_frame=True))
        return Frame(scene, viewport, self._theme.plot_style()).prepared()

    def _add_icon(self, picture: LessonStep, frame: Frame | None) -> None:
        self._icons.append((picture, self._icon(frame)))
        self._show_icons()

    def _icon(self, frame: Frame | None) -> QIcon:
        image = blank_image(QSizeF(self.iconSize() * PAINTED_LARGER), 1)
        image.fill(QColor(self._theme.window))
        with QPainter(image) as painter:
            if frame:
                paint_scene(painter, frame)
            painter.setPen(pen(self._theme.edge, PAINTED_LARGER))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(image.rect())
        pixmap = QPixmap.fromImage(image)
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt would tint it
        return icon

    # Moving a step

    def event(self, event: QEvent) -> bool:
        """Delete removes the step, and not the selected points."""
        is_delete = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Delete
        if is_delete and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by = ARROWS.get(Qt.Key(event.key()))
        if event.key() == Qt.Key.Key_Delete:
            self.removal_wanted.emit()
        elif by and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.move_wanted.emit(self.currentRow() + by)
        elif by and 0 <= self.currentRow() + by < self.count():
            self.setCurrentRow(self.currentRow() + by)
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._drop_at = self._step_at(event.position().toPoint())
            self.scrollToItem(self.item(self._drop_at))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        to = self._drop_at
        self._drop_at = None
        self.viewport().update()
        if to is not None:
            self.move_wanted.emit(to)

    def _step_at(self, place: QPoint) -> int:
        passed = sum(self.visualItemRect(self.item(at)).right() < place.x() for at in range(self.count()))
        return min(passed, self.count() - 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drop_at is None or self._drop_at == self.currentRow():
            return
        cell = self.visualItemRect(self.item(self._drop_at))
        x = cell.left() + 1 if self._drop_at < self.currentRow() else cell.right()
        with QPainter(self.viewport()) as painter:
            painter.setPen(pen(self._theme.ink, 3))
            painter.drawLine(x, cell.top(), x, cell.bottom())
