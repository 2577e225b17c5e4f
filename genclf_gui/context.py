"""What every view is given: the session, the theme, and the actions that the menus also have."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QWidget

from .session.changes import Change
from .session.session import Dependency, Session
from .theme import Theme


class _EditMenuState(NamedTuple):
    """What the actions must follow at once, though it is no part of the session's `State`."""

    can_undo: bool
    can_redo: bool
    undo_text: str
    redo_text: str
    selected_rows: int


class WindowContext(QObject):
    """It lasts until the theme or the language changes; the views are then built again on a new one."""

    export_wanted = Signal(object)  # a Chart
    stage_wanted = Signal(object)  # the ChartView or GridView that is to take the centre of the window
    file_wanted = Signal(str)  # the path of a file to open
    lesson_wanted = Signal(str)  # as lesson:NAME
    pointer_wanted = Signal(object)  # the names of the controls that a lesson points at, or none
    control_wanted = Signal(str)  # the name of a widget or an action, which is to be brought into view
    panel_wanted = Signal(str)
    page_changed = Signal()  # another tab is on show, or another page of a tab
    row_wanted = Signal()  # a new row to type in, in the Data tab
    mistakes_wanted = Signal()  # only the misclassified rows, in the Data tab

    def __init__(self, session: Session, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.theme = theme
        self.actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[], str]] = {}
        self._reasons: dict[QAction, str] = {}
        self._watchers: list[Callable[[], object]] = []
        self._updated_for: _EditMenuState | None = None
        session.setup_changed.connect(self.update_actions)
        session.history_changed.connect(self._on_history_changed)
        session.marks_changed.connect(self.update_actions)
        session.rested.connect(self.update_actions)

    def add(
        self,
        name: str,
        text: str,
        run: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
        unless: Callable[[], str] | None = None,
    ) -> QAction:
        """`unless` gives the reason why the action is disabled, or "" if it is enabled."""
        action = QAction(text, self)
        self.actions[name] = action
        action.setObjectName(name)
        if isinstance(keys, str):
            action.setShortcuts(QKeySequence.listFromString(keys))
        else:
            action.setShortcuts(QKeySequence.keyBindings(keys))
        action.triggered.connect(lambda: run())
        if unless:
            self._conditions[action] = unless
        return action

    def restrict(self, name: str, unless: Callable[[], str]) -> None:
        """Gives an action one more reason to be disabled, which comes before its own."""
        own = self._conditions.get(self.actions[name], lambda: "")
        self._conditions[self.actions[name]] = lambda: unless() or own()

    def watch(self, update: Callable[[], object]) -> None:
        """Calls `update` when the session changes, for an action whose text or check mark depends on it."""
        self._watchers.append(update)

    def _on_history_changed(self) -> None:
        if self._edit_menu_state != self._updated_for:
            self.update_actions()

    @property
    def _edit_menu_state(self) -> _EditMenuState:
        history = self.session.history
        return _EditMenuState(
            can_undo=history.canUndo(),
            can_redo=history.canRedo(),
            undo_text=history.undoText(),
            redo_text=history.redoText(),
            selected_rows=len(self.session.selection),
        )

    def update_actions(self) -> None:
        if self.session.in_gesture:  # this is called again when the gesture ends
            self._updated_for = None
            return
        self._updated_for = self._edit_menu_state
        for update in self._watchers:
            update()
        for action, unless in self._conditions.items():
            reason = unless()
            if reason != self._reasons.get(action, ""):
                self._reasons[action] = reason
                action.setEnabled(not reason)
                action.setToolTip(reason)


class SessionView(QWidget):
    """A view that is brought up to date whenever the session changes. A hidden one does no work."""

    follows_rows = True  # if not, a change of the rows alone reaches it only once the edits pause

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self.context = context
        self.session = context.session
        self.theme = context.theme
        self._stale = True
        if self.follows_rows:
            context.session.changed.connect(self.refresh_if_visible)
        else:
            context.session.setup_changed.connect(self.refresh_if_visible)
            context.session.rested.connect(self.refresh_if_visible)

    def depends_on(self, parts: Change) -> Dependency:
        """For work in `refresh` that is too slow to redo on every change."""
        return Dependency(self.session, parts, self)

    def refresh_if_visible(self) -> None:
        self._stale = not self.isVisibleTo(self.window())
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.refresh_if_visible()

    def refresh(self) -> None:
        raise NotImplementedError
