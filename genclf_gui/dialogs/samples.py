"""How many samples to draw from the model."""

from __future__ import annotations

from PySide6.QtWidgets import QFormLayout, QWidget

from core.document import MOST_SAMPLES
from core.language import _
from core.notices import said

from ..session import Session
from ..widgets.controls import IntegerBox, label
from .dialog import FormDialog


class SamplesDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, _("Draw samples"), _("Draw"))
        self._session = session
        form = QFormLayout()
        self._count = IntegerBox(_("Samples"), 1, MOST_SAMPLES, session.view.sample_count or 200)
        self._seed = IntegerBox(_("Seed"), 0, 999_999, min(session.view.sample_seed, 999_999))
        for field in (self._count, self._seed):
            form.addRow(field.accessibleName(), field)
        self.fill(
            label(_("Each sample picks a class by the priors, and then a point from that class."), "quiet", wrap=True),
            form,
        )

    def submit(self) -> None:
        self._session.set_view(sample_count=self._count.value(), sample_seed=self._seed.value())
        self._session.show_message(
            said(_("The faint points are drawn from the model. The Data menu keeps, exports or hides them."))
        )
