"""With two classes: which is the positive one, and the sensitivity that the threshold should reach."""

from __future__ import annotations

from shiboken6 import isValid

from core.data.cells import typed_number
from core.document import Document
from core.edits.settings import set_spec, set_threshold
from core.evaluation.thresholds import ThresholdCurve
from core.fitting.losses import decision_of
from core.language import _

from ..context import SessionView, WindowContext
from ..widgets.controls import Choice, Field, enable_unless, label, row


class PositiveControls(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._curve: ThresholdCurve | None = None
        self._reached: float | None = None  # the log odds of the threshold that the target led to
        self._class = Choice(_("Positive class"), {}, self._name_positive)
        self._class.setObjectName("positive")
        self._target = Field(_("Target sensitivity"), self._reach)
        self._target.setObjectName("sensitivity")
        self._target.setPlaceholderText("%")
        self._target.setFixedWidth(self.fontMetrics().horizontalAdvance("100.0%") + 8)
        self.setLayout(row(label(_("Positive")), self._class, label(_("Sensitivity ≥")), self._target))

    def refresh(self) -> None:
        if model := self.session.analysis.model:
            self._class.set_options({name: name for name in model.classes})
            self._class.show_value(model.classes[model.pair[0]])

    def show_curve(self, curve: ThresholdCurve | None) -> None:
        self._curve = curve
        enable_unless(self._target, "" if curve else _("It needs posteriors, and no loss table."))
        if curve and curve.present != self._reached and not self._target.isModified():
            self._target.clear()  # the threshold has since been set some other way

    def _name_positive(self, name: str) -> None:
        self.session.apply(_("Name the positive class"), lambda document: set_spec(document, positive=name))

    def _reach(self, text: str) -> None:
        """98, 98% and 0.98 are the same."""
        number = text.strip().rstrip("%％")
        if not number:
            return

        def edit(document: Document) -> Document:
            if (curve := self._curve) is None:
                return document
            value = typed_number(number, _("Target sensitivity"))
            share = value / 100 if value > 1 or number != text.strip() else value
            after = set_threshold(document, curve.positive, curve.negative, curve.level_for(share))
            self._reached = decision_of(after.spec, (curve.positive, curve.negative)).threshold(0, 1)
            return after

        # The curve on show may still be that of the other class, or of earlier rows.
        self.session.wait_for(
            lambda: not self.session.workers.busy or not isValid(self),
            lambda: self.session.apply(_("Set threshold"), edit) if isValid(self) else None,
        )
