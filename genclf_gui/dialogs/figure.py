"""A figure's texts, layers and size, with a preview that follows them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLabel, QLineEdit, QWidget

from core.analysis.document import FigureStyle, Layer
from core.data.conversion import typed_number
from core.data.numbers import short_name
from core.files.figures.options import PRESETS, TEXT_OPTIONS, Page, style_field
from core.files.late import figure_rendering
from core.language import _
from core.notices import Notice
from core.plane.sweeps import Sweep

from ..session.workers import PAUSE, Worker, WorkerPool
from ..widgets.controls import (
    ComboBox,
    IntegerBox,
    NumberBox,
    boxed,
    check_box,
    column,
    configured,
    label,
    row,
    set_checked,
)
from .dialog import FormDialog

PREVIEW = 560, 440  # pixels
Sweeps = Mapping[str, tuple[str, tuple[float, float] | None]]  # by setting: its title, and its ends if it has any


class FigureDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        workers: WorkerPool,
        style: FigureStyle,
        drawing: Callable[[FigureStyle], figure_rendering.DrawFigure],
        chosen: Callable[[FigureStyle, Sweep | None], None],
        layers: Mapping[Layer, str],
        hidden: frozenset[Layer] = frozenset(),
        sweeps: Sweeps | None = None,
    ) -> None:
        """`drawing` is called off the window's thread. `hidden` are the layers that the canvas does not show."""
        super().__init__(parent, _("Export a figure"), _("Choose a file…"))
        self.figure_style = style
        self._drawing = drawing
        self._chosen = chosen
        self._hidden = hidden
        self._sweeps = sweeps or {}
        self._worker = Worker(workers, self)
        self.finished.connect(self._worker.drop)
        self._preview = configured(QLabel(_("Preview") + "…"), objectName="preview", accessibleName=_("Preview"))
        self._preview.setFixedSize(*PREVIEW)
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)

        form = QFormLayout()
        form.setVerticalSpacing(4)
        self._preset = ComboBox(
            _("Preset"), {name: _(title) for name, (title, _sets) in PRESETS.items()}, self._use_preset
        )
        self._preset.setPlaceholderText(_("Choose…"))
        form.addRow(_("Preset"), self._preset)
        self._add_texts(form)
        self._add_sizes(form)
        self._add_switches(form, layers)
        if self._sweeps:
            self._add_animation(form)
        settings = boxed(column(form, None))
        settings.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 44)
        self._show_style()
        self.setMinimumWidth(settings.width() + PREVIEW[0] + 44)
        self.fill(row(settings, self._preview, spacing=14))
        self._change()

    def _add_texts(self, form: QFormLayout) -> None:
        for option in TEXT_OPTIONS:
            name = style_field(option)
            title = _(option.title)
            usual = _(option.hint)
            field = configured(QLineEdit(getattr(self.figure_style, name) or ""), accessibleName=title)
            configured(field, objectName=f"figure-{name}", placeholderText=usual, toolTip=_("A space leaves it out."))
            field.textChanged.connect(lambda text, name=name: self._change(**{name: text.strip() if text else None}))
            form.addRow(title, field)

    def _add_sizes(self, form: QFormLayout) -> None:
        self._numbers: dict[str, Any] = {
            "width": configured(
                NumberBox(), minimum=2, maximum=50, singleStep=0.5, accessibleName=_("Width in inches")
            ),
            "height": configured(
                NumberBox(), minimum=2, maximum=50, singleStep=0.5, accessibleName=_("Height in inches")
            ),
            "font_size": configured(NumberBox(), minimum=4, maximum=48, decimals=1, accessibleName=_("Font size")),
            "dpi": IntegerBox(_("Dots per inch"), 30, 1200, 200),
        }
        for name, box in self._numbers.items():
            box.valueChanged.connect(lambda value, name=name: self._change(**{name: value}))
            form.addRow(box.accessibleName(), box)

    def _add_switches(self, form: QFormLayout, layers: Mapping[Layer, str]) -> None:
        self._switches = {
            name: check_box(title, lambda on, name=name: self._change(**{name: on}))  # type: ignore[misc]
            for name, title in (("legend", _("Legend")), ("grey", _("Greyscale")))
        }
        self._layers = {layer: check_box(title, partial(self._show_layer, layer)) for layer, title in layers.items()}
        grid = QGridLayout()
        grid.setSpacing(0)
        for at, box in enumerate((*self._switches.values(), *self._layers.values())):
            grid.addWidget(box, at // 3, at % 3)
        form.addRow(grid)

    def _add_animation(self, form: QFormLayout) -> None:
        titles = {"": _("No animation"), **{name: title for name, (title, _ends) in self._sweeps.items()}}
        self._animation = configured(ComboBox(_("Animate"), titles, self._show_ends), objectName="animate")
        self._from = configured(QLineEdit(), accessibleName=_("From"))
        self._to = configured(QLineEdit(), accessibleName=_("To"))
        self._ends = boxed(row(label(_("From")), self._from, label(_("To")), self._to))
        form.addRow(_("Animate"), self._animation)
        form.addRow(self._ends)
        self._ends.hide()

    def _show_ends(self, setting: str) -> None:
        ends = self._sweeps[setting][1] if setting else None
        self._ends.setVisible(ends is not None)
        for field, value in zip((self._from, self._to), ends or (0, 1), strict=True):
            field.setText(short_name(value, 6))

    @property
    def _hidden_now(self) -> frozenset[Layer]:
        return self._hidden if self.figure_style.hidden is None else self.figure_style.hidden

    def _show_layer(self, layer: Layer, on: bool) -> None:
        hidden = self._hidden_now - {layer} if on else self._hidden_now | {layer}
        self._change(hidden=None if hidden == self._hidden else hidden)

    def _use_preset(self, name: str) -> None:
        self._change(**PRESETS[name][1])
        self._show_style()

    def _show_style(self) -> None:
        style = self.figure_style
        for name, box in self._numbers.items():
            with QSignalBlocker(box):
                box.setValue(getattr(style, name))
        for name, switch in self._switches.items():
            set_checked(switch, getattr(style, name))
        for layer, switch in self._layers.items():
            set_checked(switch, layer not in self._hidden_now)

    def _change(self, **changes: Any) -> None:
        style = replace(self.figure_style, **changes)
        self.figure_style = style
        matching = [name for name, (_title, sets) in PRESETS.items() if replace(style, **sets) == style]
        self._preset.show_value(matching[-1] if matching else None)
        ratio = self.devicePixelRatioF()
        dpi = round(ratio * min(PREVIEW[0] / style.width, PREVIEW[1] / style.height))

        def draw() -> tuple[bytes, list[Notice]]:
            return figure_rendering.render(self._drawing(style), replace(Page.of(style), dpi=max(dpi, 30)), ".png")

        self._worker.start("", draw, self._show_preview, lambda notice: self.error_label.setText(notice.message), PAUSE)

    def _show_preview(self, result: tuple[bytes, list[Notice]]) -> None:
        png, notices = result
        picture = QPixmap()
        ratio = self.devicePixelRatioF()
        picture.loadFromData(png)
        if picture.width() > ratio * PREVIEW[0] + 4 or picture.height() > ratio * PREVIEW[1] + 4:
            smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            picture = picture.scaled(self._preview.size() * ratio, *smooth)
        picture.setDevicePixelRatio(ratio)
        self._preview.setPixmap(picture)
        self.error_label.setText(" ".join(notice.message for notice in notices))

    def submit(self) -> None:
        Page.of(self.figure_style)  # refuses a size that cannot be drawn
        sweep = None
        if self._sweeps and self._animation.value:
            start = typed_number(self._from.text(), _("From"))
            end = typed_number(self._to.text(), _("To"))
            sweep = Sweep(self._animation.value, start, end)
        self._chosen(self.figure_style, sweep)
