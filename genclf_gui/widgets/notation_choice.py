"""The list that chooses the notation. It stands in the Working tab, and beside the loss table."""

from __future__ import annotations

from core.content.symbols import NOTATIONS
from core.language import _

from ..context import SessionView, WindowContext
from .controls import ComboBox, configured, row


class NotationChoice(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        titles = {name: _(symbols.title) for name, symbols in NOTATIONS.items()}
        self._choice = configured(ComboBox(_("Notation"), titles, self._choose), objectName="notation")
        self.setLayout(row(self._choice))
        self.refresh()

    def refresh(self) -> None:
        self._choice.show_value(self.session.document.spec.notation)

    def _choose(self, name: str) -> None:
        self.context.actions[f"notation:{name}"].trigger()
