"""The button that opens and closes a fold of the sidebar."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from .controls import configured

STYLE = "QToolButton { border: none; background: none; padding: 0 } QToolButton:focus { text-decoration: underline }"


class FoldButton(QToolButton):
    """It is checked while the fold is open."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__()
        configured(self, text=text, objectName=name, checkable=True, styleSheet=STYLE)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(self.iconSize() / 2)
        self._turn_arrow()
        self.toggled.connect(self._turn_arrow)

    def _turn_arrow(self) -> None:
        self.setArrowType(Qt.ArrowType.DownArrow if self.isChecked() else Qt.ArrowType.RightArrow)
