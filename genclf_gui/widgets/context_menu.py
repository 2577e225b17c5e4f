"""The menu of one class, chart or table."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractScrollArea, QMenu, QWidget


def add_context_menu(widget: QWidget, fill: Callable[[QMenu], object]) -> None:
    """A right click or the Menu key opens a menu, which `fill` is given empty."""

    def show(at: QPoint) -> None:
        menu = QMenu(widget, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fill(menu)
        surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        menu.popup(surface.mapToGlobal(at))

    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(show)
