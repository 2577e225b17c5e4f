"""The pad on which a picture is drawn and rubbed out, with its tools, and beside it what the model sees."""

from __future__ import annotations

import random
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QButtonGroup, QToolButton, QWidget

from core.arrays import Floats
from core.data.dataset import Dataset
from core.language import _
from core.pictures.sheets import MADE_UP
from core.pictures.sketch import Colours, Sketch, picture_of, picture_style, with_picture
from core.plane.probing import probe_of_row

from ..context import WindowContext
from ..painting.sprites import icon
from ..theme import Theme
from ..widgets.controls import button, column, configured, label, row, tip

PAD_SIDE = 196  # the longer one; it does not grow with the text, which needs the room
SEEN_SIDE = 84
KEY_STEP = 1 / 14  # of the pad's longer side
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Pad(QWidget):
    """The session gets the picture as its probe when a stroke ends. Until then, only `drawn` is told."""

    def __init__(self, context: WindowContext, drawn: Callable[[], None]) -> None:
        super().__init__()
        self._session = context.session
        self._drawn = drawn
        self.probe: dict[str, float] | None = None  # what is on the pad
        self._saved: dict[str, float] | None = None  # the session's probe, when it was last seen
        self._dataset: Dataset | None = None
        self._random = random.Random(0)
        theme = context.theme

        self._surface = Surface(theme)
        self._surface.changed.connect(self._on_changed)
        self._surface.finished.connect(self._save)
        self._seen = configured(PictureView(SEEN_SIDE), accessibleName=_("What the model sees"))
        self._key = label(_("Green is a gap. Orange is made up by the model."), "quiet", wrap=True)
        self._key.hide()
        self._made_up = configured(label(_(MADE_UP), wrap=True), objectName="pad-made-up")
        self._made_up.setStyleSheet(f"color: {theme.accent}; font-weight: bold")
        self._made_up.hide()

        pen = _tool_button(_("Pen"), "pen", theme)
        pen.setChecked(True)
        rubber = _tool_button(_("Rubber"), "erase", theme)
        rubber.setToolTip(tip(_("Makes a gap, which the model fills in. The right button rubs too.")))
        rubber.toggled.connect(self._surface.choose_rubber)
        tools = QButtonGroup(self)
        tools.addButton(pen)
        tools.addButton(rubber)
        self._real_row = button(_("A real row"), self._take_a_row)
        clear = button(_("Clear"), lambda: self._session.set_view(probe=None))

        beside = column(self._seen, label(_("What the model sees"), "quiet", wrap=True), self._made_up, self._key, None)
        pictures = row(self._surface, beside, spacing=10)
        pictures.setStretchFactor(beside, 1)
        self.setLayout(column(row(pen, rubber, None, self._real_row, clear), pictures))
        context.session.unloading.connect(self._forget)

    def follow_probe(self) -> bool:
        """A probe that did not come from the pad's own strokes becomes the picture to draw on. True if so."""
        dataset = self._session.document.dataset
        probe = self._session.view.probe
        if dataset is self._dataset and probe == self._saved:
            return False
        self._dataset = dataset
        self._saved = probe
        self.probe = probe
        picture = picture_of(dataset, probe or {})
        start = None if np.isnan(picture).all() else picture
        self._surface.start_from(Sketch(picture_style(dataset), start))
        self._made_up.setVisible(probe is not None and probe == self._session.made_up_probe)
        self._real_row.setEnabled(len(dataset) > 0)
        return True

    def show_made_up(self, values: dict[str, float]) -> None:
        sketch = self._surface.sketch
        if sketch is None or self._dataset is None:
            return
        gaps = np.isnan(sketch.picture)
        filled = np.where(gaps, picture_of(self._dataset, values), sketch.picture)
        self._surface.show_filled(filled)
        self._seen.show_colours(sketch.style.colours(sketch.picture))
        self._key.setVisible(not np.isnan(filled[gaps]).all())

    def _forget(self) -> None:
        self._dataset = None

    def _on_changed(self) -> None:
        sketch = self._surface.sketch
        if sketch is None or self._dataset is None:
            return
        probe = with_picture(self._dataset, self._saved, sketch.picture)
        if probe != self.probe:  # a small move may reach no new pixel
            self.probe = probe
            self._drawn()

    def _save(self) -> None:
        self._saved = self.probe
        self._session.set_view(probe=self.probe)

    def _take_a_row(self) -> None:
        dataset = self._session.document.dataset
        self._session.set_view(probe=probe_of_row(dataset, self._random.randrange(len(dataset))))


def _tool_button(text: str, icon_name: str, theme: Theme) -> QToolButton:
    result = configured(QToolButton(), text=text, checkable=True)
    result.setIcon(icon(icon_name, theme.ink))
    result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return result


class PictureView(QWidget):
    def __init__(self, side: int) -> None:
        super().__init__()
        self._side = side
        self._image = QImage()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_colours(self, colours: Colours) -> None:
        image = _image(colours)
        if image != self._image:
            self._image = image
            self.setFixedSize(_fitted(image.size(), self._side))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), self._image)
            painter.setPen(self.palette().mid().color())
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))


class Surface(QWidget):
    """Where the strokes are made, with the pointer or the arrow keys."""

    changed = Signal()
    finished = Signal()  # a stroke has ended

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.sketch: Sketch | None = None
        self._filled: Floats = np.empty((0, 0))  # the picture, with what the model makes up in its gaps
        self._strokes = QImage()  # the ink on its background
        self._rubs = False
        self._drawing = False
        self._key_place: Floats | None = None  # where the arrow keys have put the pen
        self.setObjectName("pad")
        self.setAccessibleName(_("Drawing pad"))
        self.setAccessibleDescription(_("The arrow keys move the pen or the rubber. Hold Shift to draw or to rub."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def choose_rubber(self, chosen: bool) -> None:
        self._rubs = chosen

    def start_from(self, sketch: Sketch) -> None:
        height, width = sketch.style.shape
        self.sketch = sketch
        self._filled = sketch.picture
        self._drawing = False
        self._key_place = None
        self.setFixedSize(_fitted(QSize(width, height), PAD_SIDE))
        self._strokes = QImage(self.size() * self.devicePixelRatioF(), QImage.Format.Format_ARGB32_Premultiplied)
        self._strokes.setDevicePixelRatio(self.devicePixelRatioF())
        self._strokes.fill(_colour(sketch.style.colours(np.array([sketch.style.background]))))
        self.update()

    def show_filled(self, filled: Floats) -> None:
        if not np.array_equal(filled, self._filled, equal_nan=True):
            self._filled = filled
            self.update()

    # Strokes

    def _place(self, event: QMouseEvent) -> Floats:
        assert self.sketch
        at = event.position()
        shares = np.clip([at.x() / self.width(), at.y() / self.height()], 0, 1)
        return shares * np.array(self.sketch.style.shape[::-1], float)

    def _change_to(self, sketch: Sketch) -> None:
        if sketch is not self.sketch:
            self.sketch = sketch
            self._paint_last_step(sketch)
            self.update()
            self.changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.sketch and event.buttons() in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            self._drawing = True
            self._key_place = None
            rubs = self._rubs or event.button() == Qt.MouseButton.RightButton
            self._change_to(self.sketch.with_stroke(self._place(event), rubs))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.sketch and self._drawing:
            self._change_to(self.sketch.continued_to(self._place(event)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drawing:
            self._drawing = False
            self.finished.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.sketch is None or event.key() not in ARROWS:
            super().keyPressEvent(event)
            return
        corner = np.array(self.sketch.style.shape[::-1], float)
        start = corner / 2 if self._key_place is None else self._key_place
        end = np.clip(start + KEY_STEP * corner.max() * np.array(ARROWS[event.key()]), 0, corner)
        self._key_place = end
        self.update()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._change_to(self.sketch.with_stroke(start, self._rubs).continued_to(end))
            self.finished.emit()

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        sketch = self.sketch
        if sketch is None:
            return
        with QPainter(self) as painter:
            if sketch.start is not None:
                painter.drawImage(self.rect(), _image(sketch.colours(self._filled)))
            else:
                if any(stroke.rubs for stroke in sketch.strokes):
                    self._paint_made_up(painter, sketch)
                painter.drawImage(0, 0, self._strokes)
            painter.setPen(QPen(QColor(self._theme.accent if self.hasFocus() else self._theme.edge), 2))
            painter.drawRect(self.rect().adjusted(1, 1, -1, -1))
            if self.hasFocus() and self._key_place is not None:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.drawEllipse(QPointF(*self._key_place * self._zoom(sketch)), 6, 6)

    def _zoom(self, sketch: Sketch) -> float:
        return max(self.width(), self.height()) / max(sketch.style.shape)

    def _paint_made_up(self, painter: QPainter, sketch: Sketch) -> None:
        """The filled picture, moved and scaled back to lie under the strokes."""
        style = sketch.style
        scale = self._zoom(sketch) / sketch.placement.scale
        left, top = -sketch.placement.shift * scale
        width, height = scale * style.shape[::-1]
        painter.fillRect(self.rect(), _colour(style.made_up_colours(np.array([style.background]))))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRectF(left, top, width, height), _image(style.made_up_colours(self._filled)))

    def _paint_last_step(self, sketch: Sketch) -> None:
        """Adds it to the layer of strokes. The rubber makes a hole there, through which the filling shows."""
        stroke = sketch.strokes[-1]
        style = sketch.style
        zoom = self._zoom(sketch)
        width = sketch.rubber_width if stroke.rubs else sketch.pen_width
        pen = QPen(_colour(style.colours(np.array([style.ink]))), zoom * width)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        points = [QPointF(x, y) for x, y in (zoom * stroke.points[-2:]).tolist()]
        with QPainter(self._strokes) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if stroke.rubs:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
            painter.setPen(pen)
            if len(points) == 1:
                painter.drawPoint(points[0])
            else:
                painter.drawLine(points[0], points[1])


def _image(colours: Colours) -> QImage:
    height, width, _channels = colours.shape
    return QImage(colours.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def _colour(colours: Colours) -> QColor:
    """Of the one pixel in (1, 3)."""
    return QColor(*colours[0].tolist())


def _fitted(size: QSize, side: int) -> QSize:
    return size.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
