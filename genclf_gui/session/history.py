"""The undo stack, with room for new settings that a slow fit may still refuse."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QUndoCommand, QUndoStack

from core.analysis.document import Document

UNDO_STEPS = 2000


class UndoStep(QUndoCommand):
    def __init__(self, text: str, show: Callable[[Document], None], before: Document, after: Document) -> None:
        super().__init__(text)
        self._show = show
        self._undone = False
        self.before = before
        self.after = after

    def undo(self) -> None:
        self._undone = True
        self._show(self.before)

    def redo(self) -> None:
        if self._undone:  # Qt also calls this when the step is pushed, by which time it has been shown
            self._show(self.after)


class UndoStack(QUndoStack):
    """Pushing a step discards what could be redone, so steps wait in `unconfirmed` until their fit succeeds."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, undoLimit=UNDO_STEPS)
        self.unconfirmed: list[UndoStep] = []

    def confirm(self) -> None:
        while self.unconfirmed:
            self.push(self.unconfirmed.pop(0))

    def amend(self, old: Document, new: Document) -> None:
        """If the last step led to `old`, it now leads to `new`."""
        last = self.unconfirmed[-1] if self.unconfirmed else self.command(self.index() - 1)
        if isinstance(last, UndoStep) and last.after is old:
            last.after = new

    def undo(self) -> None:
        if self.unconfirmed:
            self.unconfirmed.pop().undo()
        else:
            super().undo()

    def redo(self) -> None:
        if self.canRedo():
            super().redo()

    def canUndo(self) -> bool:
        return bool(self.unconfirmed) or super().canUndo()

    def canRedo(self) -> bool:
        return not self.unconfirmed and super().canRedo()

    def undoText(self) -> str:
        return self.unconfirmed[-1].text() if self.unconfirmed else super().undoText()

    def isClean(self) -> bool:
        return not self.unconfirmed and super().isClean()
