"""Makes a drawing from Gaussians that the user specifies."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QWidget

from core.document import Document
from core.evaluation.truth import from_deviations, from_gaussians
from core.language import _

from ..widgets.controls import IntegerBox, configured, label, row
from .dialog import FormDialog

MEANS = ((-2.5, 1.5), (2.5, -1.5), (3.0, 5.0), (-4.0, -5.0), (-6.0, 6.0), (7.0, -6.0))

# For each spin box: minimum, maximum, decimals and step.
COUNT_RANGE = (1, 10**6, 0, 10)
MEAN_RANGE = (-1e6, 1e6, 2, 0.5)
SPREAD_RANGE = (0.01, 1e6, 2, 0.25)
CORRELATION_RANGE = (-0.99, 0.99, 2, 0.1)


class GaussiansDialog(FormDialog):
    def __init__(self, parent: QWidget, made: Callable[[Document], None]) -> None:
        super().__init__(parent, _("Make data from Gaussians"), _("Make"))
        self._made = made
        grid = QGridLayout()
        headings = _("Points"), _("Mean x1"), _("Mean x2"), _("Spread x1"), _("Spread x2"), _("Correlation")
        ranges = (COUNT_RANGE, MEAN_RANGE, MEAN_RANGE, SPREAD_RANGE, SPREAD_RANGE, CORRELATION_RANGE)
        for at, heading in enumerate((_("Class"), *headings)):
            grid.addWidget(label(heading, "quiet"), 0, at)
        self._rows: list[tuple[QWidget, list[QDoubleSpinBox]]] = []
        for k, mean in enumerate(MEANS):
            fields = [
                configured(
                    QDoubleSpinBox(),
                    minimum=low,
                    maximum=high,
                    decimals=decimals,
                    singleStep=step,
                    value=value,
                    accessibleName=f"{k + 1}: {heading}",
                )
                for heading, (low, high, decimals, step), value in zip(
                    headings, ranges, (50, *mean, 2.4, 1.8, 0.3), strict=True
                )
            ]
            self._rows.append((label(str(k + 1)), fields))
            for at, widget in enumerate((self._rows[-1][0], *fields)):
                widget.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * (11 if at else 5))
                grid.addWidget(widget, k + 1, at)
        self._classes = IntegerBox(_("Classes"), 2, len(MEANS), 2, self._show_rows)
        self._seed = IntegerBox(_("Seed"), 0, 999_999, 0)
        words = _(
            "A spread is a standard deviation. The true boundary and the Bayes error are then shown beside the fitted "
            "ones."
        )
        self._show_rows(2)
        self.fill(
            row(label(_("Classes")), self._classes, label(_("Seed")), self._seed, None),
            grid,
            label(words, "quiet", wrap=True),
        )

    def _show_rows(self, count: int) -> None:
        for k, (name, fields) in enumerate(self._rows[2:], 2):
            for widget in (name, *fields):
                widget.setHidden(k >= count)

    def submit(self) -> None:
        numbers = ([field.value() for field in fields] for _name, fields in self._rows[: self._classes.value()])
        classes = {str(k + 1): (from_deviations(*shape), int(count)) for k, (count, *shape) in enumerate(numbers)}
        self._made(from_gaussians(classes, self._seed.value()))
