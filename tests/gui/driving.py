"""Works the real window with mouse and key events, as a person would.

user = User(MainWindow())
user.click(1, 2)
user.choose("panel:evaluate")
"""

import csv
import subprocess
import sys

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QTextDocument, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLineEdit, QWidget

from core import ModelSpec
from core.analysis.document import Document, View
from core.files.project import Project
from core.files.saved.project import load_project
from core.resources import RESOURCES
from genclf_gui.widgets.controls import Field
from tests.making import clouds, table

Button = Qt.MouseButton
Key = Qt.Key
Held = Qt.KeyboardModifier


def names_of(widget):
    names = [widget.objectName(), widget.accessibleName(), widget.accessibleDescription()]
    if isinstance(widget, QAbstractButton):
        names.append(widget.text())
    return names


class User:
    def __init__(self, window):
        self.window = window
        self.session = window.session
        if not window.isVisible() and window.width() < 1280:  # the offscreen platform has a small screen
            window.resize(1280, 720)
        window.show()
        window.activateWindow()
        self.wait()

    @property
    def dataset(self):
        return self.session.document.dataset

    @property
    def model(self):
        return self.session.analysis.model

    def wait(self):
        for _ in range(3):
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.session.workers.finish()

    def find(self, name, within=None):
        """By object name, or by the name that a screen reader or a button shows."""
        self.wait()
        if within is None:
            found = self.window.findChild(QWidget, name)
            if found:
                return found
        widgets = (within or self.window).findChildren(QWidget)
        return next(widget for widget in widgets if widget.isVisible() and name in names_of(widget))

    def read(self, name):
        widget = self.find(name)
        if not hasattr(widget, "text"):
            return widget.toPlainText()
        text = widget.text()
        if widget.textFormat() != Qt.TextFormat.PlainText:
            document = QTextDocument()
            document.setHtml(text)
            text = document.toPlainText()
        return " ".join(text.split())

    # The canvas. Places go through pyqtgraph's own axes, so a picture that disagrees with them fails.

    def pixel(self, x, y):
        canvas = self.window.findChild(QWidget, "canvas")
        return canvas.mapFromScene(canvas.getViewBox().mapViewToScene(QPointF(x, y)))

    @property
    def surface(self):
        return self.window.findChild(QWidget, "canvas").viewport()

    def click(self, x, y, right=False):
        QTest.mouseClick(
            self.surface, Button.RightButton if right else Button.LeftButton, Held.NoModifier, self.pixel(x, y)
        )

    def drag(self, *places, button=Button.LeftButton, release=True):
        pixels = [self.pixel(*place) for place in places]
        QTest.mousePress(self.surface, button, Held.NoModifier, pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(self.surface, pixel)
        if release:
            QTest.mouseRelease(self.surface, button, Held.NoModifier, pixels[-1])

    def wheel(self, x, y, notches):
        at = QPointF(self.pixel(x, y))
        event = QWheelEvent(
            at,
            at,
            QPoint(),
            QPoint(0, 120 * notches),
            Button.NoButton,
            Held.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(self.surface, event)

    def colours(self, places):
        self.wait()
        image = self.surface.grab().toImage()
        return np.array([image.pixelColor(self.pixel(*place)).getRgb()[:3] for place in places], float)

    # Controls

    def key(self, key, held=Held.NoModifier):
        self.window.activateWindow()
        self.wait()
        QTest.keyClick(self.find("canvas"), key, held)

    def choose(self, action):
        found = self.window.context.actions[action]
        assert found.isEnabled(), found.toolTip()
        found.trigger()
        self.wait()

    def press(self, name, within=None):
        button = self.find(name, within)
        QTest.mouseClick(button, Button.LeftButton, Held.NoModifier, QPoint(8, button.height() // 2))
        self.wait()

    def pick(self, name, text, within=None):
        box = self.find(name, within)
        assert box.findText(text) >= 0
        box.setCurrentIndex(box.findText(text))
        self.wait()

    def type(self, name, text, within=None):
        field = self.find(name, within)
        field.selectAll()
        QTest.keyClick(field, Key.Key_Delete)
        editor = field if isinstance(field, QLineEdit) else field.findChild(QLineEdit)
        editor.insert(text)
        if isinstance(field, Field):
            QTest.keyClick(field, Key.Key_Return)
        self.wait()

    def type_keys(self, text):
        """Into whatever has the focus."""
        named = {"\t": Key.Key_Tab, "\n": Key.Key_Return, "\x1b": Key.Key_Escape}
        for character in text:
            QTest.keyClick(QApplication.focusWidget(), named.get(character, character))
            self.wait()

    def start_typing(self, name, text):
        """Without Enter, and with the focus left in the field."""
        field = self.find(name)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)

    def start_typing_in_cell(self, row, column, text):
        self.choose("panel:data")
        table = self.find("rows")
        index = table.model().index(row, column)
        table.setCurrentIndex(index)
        table.edit(index)
        editor = table.indexWidget(index)
        editor.selectAll()
        QTest.keyClicks(editor, text)

    def tick(self, name, text):
        tree = self.find(name)
        (item,) = tree.findItems(text, Qt.MatchFlag.MatchExactly)
        tree.scrollToItem(item)
        QTest.mouseClick(
            tree.viewport(), Button.LeftButton, Held.NoModifier, QPoint(9, tree.visualItemRect(item).center().y())
        )

    @property
    def dialog(self):
        self.wait()
        return next((dialog for dialog in reversed(self.window.findChildren(QDialog)) if dialog.isVisible()), None)

    def name_file(self, path, kind=None):
        """`kind` is the suffix of the format to choose first."""
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        if kind:
            dialog.selectNameFilter(next(name for name in dialog.nameFilters() if name.endswith(f"(*{kind})")))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.wait()

    def export(self, path, action=None, kind=None):
        """Through the Export dialog, which `action` opens unless it is open. `kind` is the suffix of a format."""
        if action:
            self.choose(action)
        dialog = self.dialog
        if kind:
            formats = self.find("export-format", dialog)
            formats.setCurrentIndex(formats.findText(f"({kind})", Qt.MatchFlag.MatchEndsWith))
            assert formats.currentText().endswith(f"({kind})")
        assert dialog.confirm.isEnabled(), dialog.confirm.toolTip()
        QTest.mouseClick(dialog.confirm, Button.LeftButton)
        self.name_file(path)


def load_clouds(user, *shape):
    user.session.load(Project(table(*clouds(*shape)), View()))
    user.wait()


def present(user):
    """On a projector of 1280 × 720, which the offscreen platform's own screen is not."""
    user.choose("present")
    user.window.showNormal()
    user.window.resize(1280, 720)
    user.wait()


def click_cell(user, name, row, column):
    grid = user.find(name)
    QTest.mouseClick(
        grid.viewport(), Button.LeftButton, Held.NoModifier, grid.visualRect(grid.model().index(row, column)).center()
    )
    user.wait()


def start_python(code, *arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)], cwd=RESOURCES.parent, text=True, **options
    )


def load_dataset(user, dataset, **settings):
    user.session.load(Project(Document(dataset, ModelSpec(**settings)), View()))
    user.wait()


def rows_in_project(path):
    return len(load_project(path).document.dataset)


def csv_rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
