"""A button that applies what a notice suggests."""

from PySide6.QtWidgets import QPushButton

from core.analysis.edits.data import leave_out
from core.analysis.edits.settings import set_spec
from core.language import _
from core.notices import Remedy

from ..context import WindowContext


class RemedyButton(QPushButton):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(autoDefault=False)
        self._session = context.session
        self._actions = context.actions
        self._remedy: Remedy | None = None
        self.clicked.connect(self._apply)

    def show_remedy(self, remedy: Remedy | None) -> None:
        self._remedy = remedy
        if self.parentWidget():  # without one, it would show as a window of its own
            self.setVisible(remedy is not None)
        if remedy:
            self.setText(remedy.title.message.replace("&", "&&"))

    def _apply(self) -> None:
        remedy = self._remedy
        if remedy and remedy.action:
            self._actions[remedy.action].trigger()
        elif remedy and remedy.rows:
            self._session.apply(_("Leave out of the fit"), lambda document: leave_out(document, remedy.rows))
        elif remedy:
            self._session.apply(remedy.title.message, lambda document: set_spec(document, **remedy.settings))
