"""The ring with which a lesson points at a control."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import (
    QMainWindow,
    QMenu,
    QTabWidget,
    QToolButton,
    QWidget,
)

from ..context import WindowContext
from ..painting.sprites import pen
from ..widgets.controls import scroll_to

COLOUR = "#f5a000"
MARGIN = 4


class LessonPointer(QWidget):
    """Brings the first named control into view, and rings the first that is in sight.

    A name is that of a widget, or of an action.
    """

    def __init__(self, context: WindowContext, window: QMainWindow) -> None:
        super().__init__(window)
        self.setObjectName("lesson-pointer")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._context = context
        self._window = window
        self._names: Sequence[str] = ()
        self._step = 0
        self._is_new = False
        self._target: QWidget | None = None
        self._timer = QTimer(self, interval=150)  # a control moves whenever anything above it appears
        self._timer.timeout.connect(self.follow)
        self.hide()
        context.pointer_wanted.connect(self._point_at)
        context.session.unloading.connect(self._point_at)
        context.destroyed.connect(self.deleteLater)

    def _point_at(self, names: Sequence[str] = ()) -> None:
        step = self._context.session.view.step
        if names == self._names and step == self._step:
            return
        self._names = names
        self._step = step
        self._target = None
        self._is_new = True
        self.hide()
        self._window.menuBar().setHidden(self._context.theme.presenting)
        if names:
            self._timer.start()
        else:
            self._timer.stop()

    def _bring_into_view(self, name: str) -> None:
        self._context.control_wanted.emit(name)
        if self._find(name) is None and self._menu_with(name):
            self._window.menuBar().show()  # presenting hides it

    def follow(self) -> None:
        if self._names and self._is_new:  # only once, so that the user can hide the control again
            self._is_new = False
            self._bring_into_view(self._names[0])
        found = next(filter(None, map(self._find, self._names)), None)
        if found is None:
            self.hide()
            return
        widget, area = found
        if widget is not self._target:
            self._target = widget
            scroll_to(widget)
        area = area.translated(widget.mapTo(self._window, QPoint()))
        self.setGeometry(area.adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN))
        self.setMask(QRegion(self.rect()) - QRegion(self.rect().adjusted(6, 6, -6, -6)))
        self.setVisible(not widget.visibleRegion().isEmpty())
        self.raise_()

    def _find(self, name: str) -> tuple[QWidget, QRect] | None:
        """An action is found as its tab, its button, or the menu that has it."""
        for widget in self._window.findChildren(QWidget, name):
            if widget.isVisible():
                return widget, widget.rect()
        action = self._context.actions.get(name)
        if action is None:
            return None
        tabs = self._window.findChild(QTabWidget, "panels")
        if name.startswith("panel:") and tabs and tabs.tabBar().isVisible():
            for at in range(tabs.count()):
                if tabs.tabText(at) == action.text():
                    return tabs.tabBar(), tabs.tabBar().tabRect(at)
        for holder in action.associatedObjects():
            if isinstance(holder, QToolButton) and holder.isVisible():
                return holder, holder.rect()
        bar = self._window.menuBar()
        menu = self._menu_with(name)
        if menu and bar.isVisible():
            return bar, bar.actionGeometry(menu.menuAction()).adjusted(MARGIN, MARGIN, -MARGIN, 0)
        return None

    def _menu_with(self, name: str) -> QMenu | None:
        """The menu of the menu bar that has the action, perhaps in a submenu."""
        action = self._context.actions.get(name)
        for menu in self._window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if any(action in part.actions() for part in (menu, *menu.findChildren(QMenu))):
                return menu
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(COLOUR, 3))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6)
