"""Sliders that change the model as they move."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider, QToolButton, QWidget

from core.analysis.document import Document
from core.analysis.edits.settings import set_spec
from core.data.conversion import typed_number
from core.data.numbers import short_name
from core.fitting.spec import ModelSpec
from core.language import _
from core.models.options import Number

from ..session.session import Session
from ..widgets.controls import Field, configured, row, set_checked, tip

STEPS = 100
Setter = Callable[[Document, Any], Document]


@dataclass(frozen=True)
class Scale:
    """From a slider's positions to values, and back."""

    low: float = 0.0
    high: float = 1.0
    whole: bool = False
    zero: bool = False  # whether the left end of a logarithmic scale stands for 0

    @property
    def steps(self) -> int:
        return round(self.high - self.low) if self.whole else STEPS

    @property
    def logarithmic(self) -> bool:
        return self.low > 0 and not self.whole

    def value(self, position: int) -> float:
        if not self.logarithmic:
            return self.low + (self.high - self.low) * position / self.steps
        if self.zero and not position:
            return 0.0
        exact = self.low * (self.high / self.low) ** (position / self.steps)
        return float(f"{exact:.2g}")  # to two significant digits

    def position(self, value: float) -> int:
        value = min(max(value, self.low), self.high)
        if self.logarithmic:
            return round(self.steps * math.log(value / self.low) / math.log(self.high / self.low))
        return round(self.steps * (value - self.low) / (self.high - self.low))


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the sidebar must not change the model


class LiveSlider(QWidget):
    """A slider beside a field for the same number. One drag is one step of undo."""

    def __init__(
        self, session: Session, name: str, undo_text: str, setter: Setter, scale: Scale, margin: int = 0
    ) -> None:
        super().__init__()
        self._session = session
        self._name = name
        self._undo_text = undo_text
        self._setter = setter
        self._scale = scale
        self.sliding = False  # whether the value comes from the slider, and not from the field
        self.slider = configured(
            _Slider(Qt.Orientation.Horizontal),
            minimum=margin,
            maximum=scale.steps - margin,
            pageStep=max(1, scale.steps // 10),
            accessibleName=name,
        )
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._release)
        self.field = Field(name, self._type)
        self.field.setFixedWidth(self.field.fontMetrics().horizontalAdvance("0.00000") + 12)
        self._row = row(self.slider, self.field, spacing=4)
        self.setLayout(self._row)

    def show_number(self, value: float) -> None:
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(self._scale.position(value))
        self._show_in_field(value)

    def _show_in_field(self, value: float) -> None:
        self.field.show_text(short_name(value, 3 if value < 100 else 6))

    def _slide(self, position: int) -> None:
        self.sliding = True
        value = self._scale.value(position)
        self._show_in_field(value)
        self._session.slide(lambda document: self._setter(document, value))
        if not self.slider.isSliderDown():
            self._release()

    def _release(self) -> None:
        self.sliding = False
        self._session.commit(self._undo_text)

    def _type(self, text: str) -> None:
        self._session.apply(self._undo_text, lambda document: self._setter(document, self._read(text)))

    def _read(self, text: str) -> object:
        return typed_number(text, self._name)


class OptionSlider(LiveSlider):
    """Shows the value that the fit used. A rule such as "auto" is a button beside it."""

    def __init__(self, session: Session, option: Number, ends: tuple[float, float]) -> None:
        def setter(document: Document, value: object) -> Document:
            return set_spec(document, **{option.name: value})

        title = _(option.title)
        zero = option.low == 0 and not option.above_low
        super().__init__(session, title, _("Change the model"), setter, Scale(*ends, option.whole, zero))
        self._option = option
        self.slider.setObjectName(f"{option.name}-slider")
        self.field.setObjectName(option.name)
        self._buttons: dict[str, QToolButton] = {}
        for rule, rule_title in option.rules.items():
            button = configured(
                QToolButton(),
                text=_("Auto") if len(option.rules) == 1 else _(rule_title),
                toolTip=tip(_(rule_title)),
                accessibleName=_(rule_title),
                objectName=f"{option.name}-{rule}",
                checkable=True,
            )
            self._buttons[rule] = button
            button.setFixedWidth(button.fontMetrics().horizontalAdvance(button.text()) + 14)
            button.clicked.connect(partial(self._use_rule, rule))
            self._row.addWidget(button)

    def show_spec(self, spec: ModelSpec) -> None:
        for rule, button in self._buttons.items():
            set_checked(button, getattr(spec, self._option.name) == rule)
        used = value_used(self._session, self._option)
        values = list(used.values()) if isinstance(used, Mapping) else [used]
        if not values or not all(isinstance(value, int | float) for value in values):
            self.field.show_text("")
            return
        self.show_number(max(values))
        if min(values) < max(values):
            self.field.show_text(f"{min(values):g}–{max(values):g}")

    def _read(self, text: str) -> object:
        return text.strip() if text.strip() in self._option.rules else super()._read(text)

    def _use_rule(self, rule: str, _checked: bool = False) -> None:
        """A second click leaves the rule, and keeps the value that it gave."""
        value = rule
        if getattr(self._session.document.spec, self._option.name) == rule:
            used = value_used(self._session, self._option)
            value = self._option.default if used == rule else used
        self._session.apply(self._undo_text, lambda document: self._setter(document, value))


def value_used(session: Session, option: Number) -> Any:
    """The number that was given; or else what a rule, a switch or tuning made of the option."""
    spec = session.document.spec.effective
    model = session.analysis.model
    value = getattr(spec, option.name)
    if isinstance(value, int | float | Mapping) and option not in spec.tuned:
        return value
    if model and option.name in model.settings_used:
        return model.settings_used[option.name]
    if value is None and option.outranks:
        return float(getattr(spec, option.outranks.name))
    return value
