"""How many samples to draw from the model."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from core.analysis.document import MOST_SAMPLES
from core.language import _

from ..session.session import Session
from ..widgets.controls import IntegerBox, label
from .dialog import FormDialog

USUAL_SAMPLES = 200


class SamplesDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, keep: Callable[[], None]) -> None:
        super().__init__(parent, _("Draw samples"), _("Draw"))
        self._session = session
        self._keep = keep
        self._as_data = QCheckBox(_("Make them the data, and compare a fitted model with the truth"))
        self._as_data.setChecked(not session.document.uses_rows)
        form = QFormLayout()
        self._count = IntegerBox(_("Number of samples"), 1, MOST_SAMPLES, session.view.sample_count or USUAL_SAMPLES)
        self._seed = IntegerBox(_("Seed"), 0, 999_999, min(session.view.sample_seed, 999_999))
        for field in (self._count, self._seed):
            form.addRow(field.accessibleName(), field)
        form.addRow(self._as_data)
        form.setRowVisible(self._as_data, self._as_data.isChecked())
        about = _("Each sample picks a class by the priors, and then a point from that class.")
        self.fill(label(about, "quiet", wrap=True), form)

    def submit(self) -> None:
        self._session.set_view(sample_count=self._count.value(), sample_seed=self._seed.value())
        if self._as_data.isChecked():
            self._keep()
