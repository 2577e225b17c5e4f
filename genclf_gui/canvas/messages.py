"""Under the canvas: some of the messages that a model of words has made up."""

from __future__ import annotations

from core.language import _
from core.plane.messages import sampled_messages

from ..context import SessionView, WindowContext
from ..widgets.controls import boxed, button, column, configured, label, row


class MessageBar(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._messages = configured(label(wrap=True), objectName="sampled-messages")
        title = label(_("Made up by the model, word by word:"), "quiet", wrap=True)
        head = row(title, button(_("Write more"), self._write_more))
        head.setStretchFactor(title, 1)
        self._body = boxed(column(head, self._messages, margin=6, spacing=2))
        self._body.hide()
        self.setLayout(column(self._body))

    def refresh(self) -> None:
        lines = sampled_messages(self.session.picture)
        self._messages.setText("\n".join(lines))
        self._body.setVisible(bool(lines))

    def _write_more(self) -> None:
        self.session.set_view(sample_seed=self.session.view.sample_seed + 1)
