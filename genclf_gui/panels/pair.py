"""Chooses the two classes whose log odds are shown, when there are more."""

from __future__ import annotations

from core.language import _

from ..context import SessionView, WindowContext
from ..widgets.controls import Choice, boxed, column, label, row


class PairChoice(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext, margin: int = 0) -> None:
        super().__init__(context)
        self._first = Choice(_("First class"), {}, lambda k: self._pick(k, self._second.value))
        self._second = Choice(_("Second class"), {}, lambda k: self._pick(self._first.value, k))
        self._body = boxed(row(self._first, label(_("against")), self._second, margin=margin))
        self.setLayout(column(self._body))

    def refresh(self) -> None:
        analysis = self.session.analysis
        self._body.setVisible(len(analysis.members) > 2)
        if analysis.model and len(analysis.members) > 2:
            for choice, k in zip((self._first, self._second), analysis.pair(self.session.view.pair), strict=True):
                choice.set_options(dict(enumerate(analysis.model.classes)))
                choice.show_value(k)

    def _pick(self, first: int, second: int) -> None:
        old = self.session.analysis.pair(self.session.view.pair)
        self.session.set_view(pair=(first, second) if first != second else old[::-1])
