"""Finds text that is clipped, shortened or overlapped in a laid-out window.

Each widget paints itself on a device that only notes where text falls. So Qt's controls and our own painted labels,
tables and charts are all judged alike, by what they draw.
"""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPaintDevice, QPaintEngine, QPainter, QRegion
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QGraphicsItem,
    QGraphicsView,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QScrollBar,
    QStyle,
    QTextEdit,
    QWidget,
)

from genclf_gui.widgets.chart_view import ChartView
from genclf_gui.widgets.content_label import ContentLabel
from genclf_gui.widgets.grid_view import GridView

SLACK = 2  # pixels, for rounding and for the soft edges of letters
KERNING = 3  # pixels by which the boxes of slanted letters may overlap
DEPTH = 12
MAY_SHORTEN = ("notices", "rows")  # the line of notices unfolds, and the Data tab's columns can be widened


class Text(NamedTuple):
    words: str
    box: QRectF  # around its ink
    clip: QRectF | None  # what the painter was confined to


@cache
def ink(font_description, words):
    font = QFont()
    font.fromString(font_description)
    return QFontMetricsF(font).tightBoundingRect(words)


class TextEngine(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.texts = []
        self.active_painter = QPainter()

    def drawTextItem(self, place, item):
        words = item.text()
        if not words.strip():
            return
        painter = self.active_painter
        transform = painter.deviceTransform()
        box = transform.mapRect(ink(item.font().toString(), words).translated(place))
        clip = transform.mapRect(painter.clipBoundingRect()) if painter.hasClipping() else None
        if not any(box == earlier.box for earlier in self.texts[-2:]):  # selected text is drawn twice
            self.texts.append(Text(words.strip(), box, clip))

    def type(self):
        return QPaintEngine.Type.User

    def ignore(self, *arguments):
        return True

    begin = end = ignore

    def skip(self, *arguments):
        pass

    updateState = drawPath = drawPolygon = drawLines = drawRects = drawPoints = drawEllipse = skip
    drawImage = drawPixmap = drawTiledPixmap = skip


class TextDevice(QPaintDevice):
    def __init__(self):
        super().__init__()
        self.engine = TextEngine()
        self._like = QImage(4000, 4000, QImage.Format.Format_Mono)

    def paintEngine(self):
        return self.engine

    def metric(self, which):
        return self._like.metric(which)


def texts_of(widget, device):
    """What the widget itself draws, without its children."""
    if isinstance(widget.parentWidget(), QGraphicsView):  # its axes would come from a cached picture
        for item in widget.parentWidget().items():
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    engine = device.engine
    engine.texts = []
    painter = engine.active_painter
    painter.begin(device)
    if isinstance(widget, ChartView):  # and so would a chart's
        painter.setFont(widget.font())
        widget.painter.paint_frame(painter)
    else:
        QWidget.render(widget, painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
    painter.end()
    if isinstance(owner_of(widget), QPlainTextEdit | QTextEdit):  # they clip to what is scrolled into sight
        return [text._replace(clip=None) for text in engine.texts]
    return engine.texts


def owner_of(widget):
    """The scroll area, for its viewport."""
    parent = widget.parentWidget()
    return parent if isinstance(parent, QAbstractScrollArea) and parent.viewport() is widget else widget


def name_of(widget):
    owner = owner_of(widget)
    return f"{type(owner).__name__} {owner.objectName() or owner.accessibleName()}".strip()


def is_within(box, bounds):
    return bounds.adjusted(-SLACK, -SLACK, SLACK, SLACK).contains(box)


def reach_of(widget, root):
    """The part of the widget that is in sight, and the part that scrolling can bring there, in its own pixels."""
    in_sight = QRectF(widget.rect())
    reachable = QRectF(-1e6, -1e6, 2e6, 2e6)
    scrolls_across = False
    scrolls_down = False
    frame = widget
    corner = QPoint()
    while True:
        bounds = QRectF(QRect(corner, frame.size()))
        in_sight &= bounds
        owner = owner_of(frame)
        if owner is not frame:
            if isinstance(owner, QHeaderView):  # it scrolls with its table
                owner = owner.parentWidget()
            scrolls_across |= owner.horizontalScrollBar().isVisible()
            scrolls_down |= owner.verticalScrollBar().isVisible()
        if scrolls_across:
            bounds.adjust(-1e6, 0, 1e6, 0)
        if scrolls_down:
            bounds.adjust(0, -1e6, 0, 1e6)
        reachable &= bounds
        if frame is root:
            return in_sight, reachable
        corner -= frame.pos()
        frame = frame.parentWidget()


def is_shortened(text, widget):
    """Whether it has an ellipsis that is no part of the widget's own wording."""
    owner = owner_of(widget)
    if "…" not in text.words or owner.objectName() in MAY_SHORTEN:
        return False
    if isinstance(owner, QComboBox):
        return "…" not in owner.currentText()
    if isinstance(owner, QLineEdit):
        return "…" not in owner.text() + owner.placeholderText()
    if isinstance(owner, QLabel | QAbstractButton):
        return "…" not in owner.text()
    if hasattr(owner, "toPlainText"):
        return "…" not in owner.toPlainText()
    if hasattr(owner, "model"):
        model = owner.model()
        columns = 1 if model.inherits("QAbstractListModel") else model.columnCount()
        cells = (model.index(i, j).data() for i in range(model.rowCount()) for j in range(columns))
        return not any(text.words in str(cell) for cell in cells)
    return True


def faults_of_size(widget):
    """Lines that have no room at all are not even drawn."""
    wraps = isinstance(widget, QLabel) and widget.wordWrap() and not isinstance(widget, ContentLabel)
    if wraps and widget.text() and widget.heightForWidth(widget.width()) > widget.height() + SLACK:
        yield f"{name_of(widget)} is too low for “{widget.text()}”"
    if isinstance(widget, QAbstractScrollArea) and not isinstance(widget, QGraphicsView):
        across = widget.horizontalScrollBar()
        down = widget.verticalScrollBar()
        if down.maximum() > SLACK and not down.isVisible():
            yield f"{name_of(widget)} is too low, and has no scroll bar"
        if down.maximum() > SLACK and widget.viewport().height() < 2 * widget.fontMetrics().height():
            yield f"{name_of(widget)} slices its lines"
        if across.maximum() > SLACK and isinstance(widget, QScrollArea):
            yield f"{name_of(widget)} is {across.maximum()} pixels too narrow"
    if isinstance(widget, ChartView) and not widget.chart.names:
        page = widget.parentWidget()
        while page is not None and page is owner_of(page):
            page = page.parentWidget()
        if page is not None and widget.height() > page.height():
            yield f"{name_of(widget)} cannot be seen whole"


def icon_of(widget):
    """A button without words can cover text too."""
    if not isinstance(widget, QAbstractButton) or widget.icon().isNull():
        return []
    parent = widget.parentWidget()
    if isinstance(parent, GridView) and parent.horizontalScrollBar().isVisible():  # its headings scroll behind it
        return []
    box = QStyle.alignedRect(widget.layoutDirection(), Qt.AlignmentFlag.AlignCenter, widget.iconSize(), widget.rect())
    return [Text(f"the icon of {widget.accessibleName()}", QRectF(box), None)]


def overlaps(placed):
    placed = sorted(placed, key=lambda one: one[0].top())
    for at, (box, words, widget) in enumerate(placed):
        for other_box, other_words, other_widget in placed[at + 1 :]:
            if other_box.top() >= box.bottom():
                break
            shared = box & other_box
            if min(shared.width(), shared.height()) > KERNING:
                yield f"“{words}” of {name_of(widget)} overlaps “{other_words}” of {name_of(other_widget)}"


def faults(root):
    """A sentence for each text of a window or a dialog that cannot be read whole."""
    for _ in range(DEPTH):  # each round lays out one more level of widgets
        QApplication.sendPostedEvents()
    device = TextDevice()
    found = []
    placed = []
    for widget in root.findChildren(QWidget):
        if not widget.isVisible() or widget.window() is not root.window() or isinstance(widget, QScrollBar):
            continue
        found += faults_of_size(widget)
        if widget.layout() or isinstance(widget, QAbstractScrollArea):  # it only holds others
            continue
        texts = texts_of(widget, device) or icon_of(widget)
        if not texts:
            continue
        in_sight, reachable = reach_of(widget, root)
        corner = widget.mapTo(root, QPoint())
        for text in texts:
            if not is_within(text.box, reachable) or (text.clip is not None and not is_within(text.box, text.clip)):
                found.append(f"“{text.words}” is clipped in {name_of(widget)}")
            if is_shortened(text, widget):
                found.append(f"“{text.words}” is shortened in {name_of(widget)}")
            if text.box.intersects(in_sight):
                placed.append(((text.box & in_sight).translated(corner), text.words, widget))
    return found + list(overlaps(placed))
