"""A sheet of pictures in place of the plane, when the features are pixels."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu, QScrollBar, QWidget

from core.analysis.analysis import Analysis
from core.analysis.document import View
from core.data.columns import ClassLabel
from core.language import _, join_sentences
from core.pictures.sheet import Scale, Sheet, Tile
from core.pictures.sheets import is_slow, sheet_of
from core.plane.probing import probe_of_row

from ..context import SessionView, WindowContext
from ..painting.sheets import Place, SheetLayout, key_image
from ..painting.sprites import pen
from ..session.workers import PAUSE, Worker
from ..theme import Theme
from ..widgets.controls import action_button, add_context_menu, announce, boxed, column, configured, label, row
from ..widgets.remedy_button import RemedyButton
from ..widgets.veil import Veil
from .canvas import ARROWS

MARGIN = 14  # pixels on each side of the tiles, which is room for the scroll bar
KEY_LENGTH = 90


class Wall(SessionView):
    """Makes the sheet that the view asks for, and shows it above its key and its caption."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.tiles = TileView(self.theme)
        self.tiles.chosen.connect(self._probe)
        add_context_menu(self.tiles, self._fill_menu)
        self.setFocusProxy(self.tiles)
        self._making = Worker(self.session.workers, self)
        self._made_for: tuple[Analysis, View] | None = None
        self._key = Key(self.theme)
        self._again = action_button(context.actions["new-samples"])
        self._caption = configured(label(role="quiet", wrap=True), objectName="sheet-caption")
        self._footer = boxed(column(row(self._key, None, self._again), self._caption, spacing=2))
        self._footer.setContentsMargins(MARGIN, 0, MARGIN, 8)
        self._why_empty = configured(label(wrap=True), objectName="no-sheet", alignment=Qt.AlignmentFlag.AlignCenter)
        self._remedy = RemedyButton(context)
        self.tiles.setLayout(column(None, self._why_empty, row(None, self._remedy, None), None, margin=40, spacing=12))
        layout = column(self.tiles, self._footer, spacing=4)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.setStretchFactor(self.tiles, 1)
        self.setLayout(layout)
        self._veil = Veil(self, self.theme)
        self.session.slid.connect(self.refresh_if_visible)
        self.session.unloading.connect(self._clear)
        self._clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(self.theme.paper.background))

    def refresh(self) -> None:
        scene = self.session.picture
        wanted = (scene.analysis, replace(scene.view, probe=None, probe_texts={}))
        if self.session.pending or not self.session.fitter.hides_plane:
            self._making.drop()
            self._made_for = None
        elif wanted != self._made_for:
            self._make(*wanted)
        self._veil.setVisible(self.session.pending or self._making.job is not None)

    def _make(self, analysis: Analysis, view: View) -> None:
        self._made_for = (analysis, view)
        show = partial(self._show, classes=analysis.document.dataset.classes)
        if not is_slow(analysis, view):
            self._making.drop()
            show(sheet_of(analysis, view))
            return
        self._making.start(
            _("Drawing the pictures"),
            partial(sheet_of, analysis, view),
            done=show,
            failed=lambda notice: show(Sheet(view.sheet or "samples", why_empty=notice)),
            delay=PAUSE if self.session.in_gesture else 0,
        )

    def _clear(self) -> None:
        self._making.drop()
        self._made_for = None
        self._show(Sheet("samples"), classes=())

    def _show(self, sheet: Sheet, classes: tuple[ClassLabel, ...]) -> None:
        is_new_kind = sheet.kind != self.tiles.sheet.kind
        self._veil.hide()
        self.tiles.show_sheet(sheet, classes)
        self._key.show_scale(sheet.scale)
        self._caption.setText(sheet.caption)
        is_plain = sheet.kind == "samples"  # from its headings alone
        self._caption.setVisible(bool(sheet.caption) and not (is_plain and self.theme.presenting))
        self._again.setVisible(sheet.kind == "samples")
        self._footer.setVisible(bool(sheet.rows))
        why_empty = sheet.why_empty
        self._why_empty.setText(why_empty.message if why_empty else "")
        self._why_empty.setVisible(why_empty is not None)
        self._remedy.show_remedy(why_empty.remedies[0] if why_empty and why_empty.remedies else None)
        if is_new_kind:
            announce(self, sheet.description)

    def _probe(self, tile: Tile) -> None:
        if self._veil.isVisible():  # its row may no longer be there
            return
        dataset = self.session.document.dataset
        if tile.row is None or tile.in_test_file:
            pixels = zip(dataset.pixels, tile.values.ravel().tolist(), strict=True)
            probe = {name: value for name, value in pixels if not math.isnan(value)}
        else:
            probe = probe_of_row(dataset, tile.row)
        self.session.made_up_probe = probe if tile.made_up else None
        self.session.set_view(probe=probe)
        self.context.panel_wanted.emit("probe")

    def _fill_menu(self, menu: QMenu) -> None:
        menu.addActions([self.context.actions[name] for name in ("export-figure", "copy-figure")])
        if self._again.isVisible():
            menu.addAction(self.context.actions["new-samples"])


class TileView(QWidget):
    """The tiles. The pointer or the arrow keys pick one, and the headings stay in sight while the rest scrolls."""

    chosen = Signal(object)  # a Tile that is a row or a sample
    pointed = Signal(str)  # text for the status bar about what is under the pointer

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        configured(self, objectName="wall", accessibleName=_("Pictures"), mouseTracking=True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(200)
        self.sheet = Sheet("samples")
        self._theme = theme
        self._classes: tuple[ClassLabel, ...] = ()
        self._layout: SheetLayout | None = None
        self._current: int | None = None  # the tile that was last clicked, or that the keys have reached
        self._hovered: int | None = None
        self._bar = configured(QScrollBar(self), accessibleName=_("Pictures"), singleStep=theme.px(20))
        self._bar.valueChanged.connect(lambda _value: self.update())

    def show_sheet(self, sheet: Sheet, classes: tuple[ClassLabel, ...]) -> None:
        if sheet.kind != self.sheet.kind:
            self._current = None
            self._hovered = None
            self._bar.setValue(0)
        self.sheet = sheet
        self._classes = classes
        keys = _("Arrow keys move among the pictures, and Enter sends a row or a sample to the Probe.")
        self.setAccessibleDescription(join_sentences(sheet.description, keys))
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        count = len(self.places)
        self._layout = None
        if self.sheet.tiles:
            room = self.size() - QSize(2 * MARGIN, 0)
            self._layout = SheetLayout(self.sheet, room, self.fontMetrics(), self._theme, self.devicePixelRatioF())
        if len(self.places) != count:  # the positions now mean other tiles
            self._current = None
            self._hovered = None
        hidden = max(self._layout.height - self.height(), 0) if self._layout else 0
        self._bar.setRange(0, hidden)
        self._bar.setPageStep(self.height())
        self._bar.setGeometry(self.width() - MARGIN + 2, 0, MARGIN - 2, self.height())
        self._bar.setVisible(hidden > 0)
        self.update()

    @property
    def places(self) -> list[Place]:
        """Of the tiles that there is room for."""
        return self._layout.places if self._layout else []

    @property
    def _origin(self) -> QPoint:
        return QPoint(MARGIN, -self._bar.value())

    @property
    def _body(self) -> QRect:
        """All but the headings."""
        return self.rect().adjusted(0, self._layout.heading_height if self._layout else 0, 0, 0)

    def box_of(self, at: int) -> QRect:
        """Where a tile is, by its position in `places`."""
        return self.places[at].box.translated(self._origin)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._layout is None:
            return
        with QPainter(self) as painter:
            painter.translate(MARGIN, 0)
            self._layout.paint_headings(painter)
            painter.resetTransform()
            painter.setClipRect(self._body)
            painter.translate(self._origin)
            self._layout.paint_tiles(painter, self._classes, event.rect().translated(-self._origin))
            for at, colour in ((self._hovered, self._theme.edge), (self._current, self._theme.warning)):
                if at is not None:
                    painter.setPen(pen(colour, self._theme.px(2) + 1))
                    painter.drawRect(self.places[at].box.adjusted(-1, -1, 0, 0))

    def _words_for(self, at: int) -> str:
        tile, _box, tile_row = self.places[at]
        words = [tile_row.title, *tile.caption.splitlines()]
        if tile.made_up:
            words.append(_("made up by the model"))
        elif tile.row is not None and tile.in_test_file:
            words.append(_("row {row} of the test file").format(row=tile.row + 1))
        elif tile.row is not None:
            words.append(_("row {row}").format(row=tile.row + 1))
        return _(", ").join(dict.fromkeys(filter(None, words)))

    def _can_be_probed(self, at: int) -> bool:
        tile = self.places[at].tile
        return tile.made_up or tile.row is not None

    def _choose(self, at: int) -> None:
        if self._can_be_probed(at):
            self._current = at
            self.update()
            self.chosen.emit(self.places[at].tile)

    # The mouse

    def _tile_at(self, point: QPoint) -> int | None:
        if not self._body.contains(point):
            return None
        point = point - self._origin
        return next((at for at, place in enumerate(self.places) if place.box.contains(point)), None)

    def _hover(self, at: int | None) -> None:
        self.pointed.emit("" if at is None else self._words_for(at))
        if at is not None and not self._can_be_probed(at):
            at = None
        if at == self._hovered:
            return
        for changed in (at, self._hovered):
            if changed is not None:
                self.update(self.box_of(changed).adjusted(-6, -6, 6, 6))
        self._hovered = at
        self.setCursor(Qt.CursorShape.ArrowCursor if at is None else Qt.CursorShape.PointingHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._tile_at(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self._tile_at(event.position().toPoint())
        if at is not None and event.button() == Qt.MouseButton.LeftButton:
            self._choose(at)

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self._bar, event)
        event.accept()

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in ARROWS and self.places:
            self._go_to(0 if self._current is None else self._neighbour(self._current, *ARROWS[key]))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self._current is not None:
            self._choose(self._current)
        else:
            event.ignore()

    def _neighbour(self, at: int, right: int, down: int) -> int:
        """The nearest tile in that direction, or this one if there is none."""
        distances = {}
        for other, place in enumerate(self.places):
            step = place.box.topLeft() - self.places[at].box.topLeft()
            is_beside = step.y() == 0 and step.x() * right > 0
            if is_beside or step.y() * down > 0:
                distances[other] = step.manhattanLength()
        return min(distances, key=distances.__getitem__, default=at)

    def _go_to(self, at: int) -> None:
        self._current = at
        box = self.box_of(at).adjusted(0, -MARGIN, 0, 2 * MARGIN)
        below = max(box.bottom() - self._body.bottom(), 0)
        above = max(self._body.top() - box.top(), 0)
        self._bar.setValue(self._bar.value() + below - above)
        self.update()
        self.pointed.emit(self._words_for(at))
        announce(self, self._words_for(at))


class Key(QWidget):
    """What the colours mean: a title, and a bar between the words for its ends."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._title = label(role="quiet")
        self._low = label(role="quiet")
        self._high = label(role="quiet")
        self._bar = _KeyBar(theme)
        self._title.setContentsMargins(0, 0, 6, 0)
        self._title.setMinimumWidth(1)
        self.setLayout(row(self._title, self._low, self._bar, self._high, spacing=5))

    def show_scale(self, scale: Scale) -> None:
        self._title.setText(scale.title)
        self._low.setText(scale.low_text)
        self._high.setText(scale.high_text)
        self._bar.image = key_image(scale)
        self._bar.update()


class _KeyBar(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.image = key_image(Scale())
        self._edge = theme.edge
        self.setFixedSize(theme.px(KEY_LENGTH), theme.px(10))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._edge))
            painter.drawImage(self.rect().adjusted(1, 1, -1, -1), self.image)
