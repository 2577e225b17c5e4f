"""A figure's size and resolution."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QWidget

from core.files.figures.page import Page
from core.language import _

from ..widgets.controls import IntegerBox, NumberBox, configured, label
from .dialog import FormDialog


def _inches_box(name: str, value: float) -> NumberBox:
    return configured(NumberBox(), minimum=2, maximum=50, decimals=2, singleStep=0.5, value=value, accessibleName=name)


class FigureDialog(FormDialog):
    def __init__(self, parent: QWidget, page: Page, chosen: Callable[[Page], None]) -> None:
        super().__init__(parent, _("Export a figure"), _("Choose a file…"))
        self._chosen = chosen
        form = QFormLayout()
        self._width = _inches_box(_("Width in inches"), page.width)
        self._height = _inches_box(_("Height in inches"), page.height)
        self._dpi = IntegerBox(_("Dots per inch"), 30, 1200, page.dpi)
        for field in (self._width, self._height, self._dpi):
            form.addRow(field.accessibleName(), field)
        self.fill(
            form, label(_("In SVG and PDF, lines and text stay vectors; only the map has dots."), "quiet", wrap=True)
        )

    def submit(self) -> None:
        self._chosen(Page(self._width.value(), self._height.value(), self._dpi.value()))
