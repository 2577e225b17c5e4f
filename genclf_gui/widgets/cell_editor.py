"""Edits the cells of a table, from a list where a cell offers one."""

from __future__ import annotations

from PySide6.QtCore import QAbstractItemModel, QPersistentModelIndex, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)
from shiboken6 import isValid

from .controls import Index

CHOICES = Qt.ItemDataRole.UserRole
TAKES_NEW = CHOICES + 1  # whether a text that is not in the list may be typed


class ChoiceDelegate(QStyledItemDelegate):
    _typing: tuple[QWidget, QLineEdit, QPersistentModelIndex] | None = None  # the last editor, its text and its cell

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        choices = index.data(CHOICES)
        if not choices:
            editor = super().createEditor(parent, option, index)
            if isinstance(editor, QLineEdit):
                self._typing = editor, editor, QPersistentModelIndex(index)
            return editor
        box = _CellComboBox(parent)
        box.addItems(choices)
        if index.data(TAKES_NEW):
            box.setEditable(True)
            box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            box.setCompleter(None)  # type: ignore[arg-type]
            field = box.lineEdit()
            if field:
                self._typing = box, field, QPersistentModelIndex(index)
        box.activated.connect(lambda: self._on_activated(box))
        return box

    def _on_activated(self, box: _CellComboBox) -> None:
        """A pick from the open list is entered at once. A typed letter waits for Enter or Tab."""
        if box.list_was_opened:
            self._finish(box)

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        if self._typing and self._typing[0] is editor:
            self._typing = None
        super().destroyEditor(editor, index)

    def finish(self) -> None:
        """Enters the text that is being typed, if it differs from the cell's."""
        if self._typing:
            editor, field, index = self._typing
            if isValid(editor) and field.text() != index.data(Qt.ItemDataRole.EditRole):
                self._finish(editor)

    def _finish(self, editor: QWidget) -> None:
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QComboBox):
            field = editor.lineEdit()
            if not (field and field.isModified()):
                editor.setCurrentText(index.data(Qt.ItemDataRole.EditRole))
                if field:
                    field.selectAll()
        elif not editor.property("modified"):  # new predictions must not wipe what is being typed
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QComboBox):
            model.setData(index, editor.currentText())
        else:
            super().setModelData(editor, model, index)


class _CellComboBox(QComboBox):
    list_was_opened = False

    def showPopup(self) -> None:
        self.list_was_opened = True
        super().showPopup()
