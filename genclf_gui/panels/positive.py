"""With two classes: which is the positive one, and the sensitivity that the threshold should reach."""

from __future__ import annotations

from core.analysis.document import Document
from core.analysis.edits.settings import set_spec
from core.data.conversion import typed_number
from core.data.numbers import short_name
from core.fitting.losses import gives_losses
from core.language import _

from ..context import SessionView, WindowContext
from ..widgets.controls import Choice, Field, enable_unless, label, row


class PositiveControls(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._class = Choice(_("Positive class"), {}, self._name_positive)
        self._class.setObjectName("positive")
        self._target = Field(_("Target sensitivity"), self._set_target)
        self._target.setObjectName("sensitivity")
        self._target.setPlaceholderText("%")
        self._target.setFixedWidth(self.fontMetrics().horizontalAdvance("100.0%") + 8)
        self.setLayout(row(label(_("Positive")), self._class, label(_("Sensitivity ≥")), self._target))

    def refresh(self) -> None:
        spec = self.session.document.spec
        model = self.session.analysis.model
        if model:
            titles: dict[str | None, str] = {None: _("Not named")}
            self._class.set_options(titles | {name: name for name in model.classes})
            self._class.show_value(spec.positive)
        self._target.show_text(f"{short_name(100 * spec.sensitivity, 4)}%" if spec.sensitivity else "")
        if "sensitivity" not in spec.options or gives_losses(spec):
            enable_unless(self._target, _("It needs posteriors, and no loss table."))
        else:
            enable_unless(self._target, "" if spec.positive else _("First name the class that must be found."))

    def _name_positive(self, name: str | None) -> None:
        self.session.apply(_("Name the positive class"), lambda document: set_spec(document, positive=name))

    def _set_target(self, text: str) -> None:
        self.session.apply(_("Set threshold"), lambda document: _with_sensitivity(document, text.strip()))


def _with_sensitivity(document: Document, text: str) -> Document:
    """98, 98% and 0.98 are the same. An empty text takes the target away."""
    number = text.rstrip("%％")
    if not number:
        return set_spec(document, sensitivity=None)
    value = typed_number(number, _("Target sensitivity"))
    is_percentage = value > 1 or number != text
    return set_spec(document, sensitivity=value / 100 if is_percentage else value)
