"""Options with a number for each class, such as the priors and the costs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from core.analysis.document import Document
from core.analysis.edits.settings import prior_shares, set_prior, set_spec, set_threshold, threshold
from core.data.conversion import typed_number
from core.data.numbers import short_name
from core.explanations.losses import rule_in_brief
from core.fitting.losses import gives_losses
from core.language import _
from core.models.decision import COSTS
from core.models.options import Number

from ..context import SessionView, WindowContext
from ..widgets.controls import Field, check_box, column, label, set_checked
from .losses import loss_button
from .sliders import LiveSlider, Scale, value_used

MOST_FIELDS = 20


class ByName(SessionView):
    """A row for each name, made again when the names change."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._names: tuple[str, ...] = ()
        self._body = QWidget()
        self._layout = column(self._body)
        self.setLayout(self._layout)

    def _set_rows(self, names: tuple[str, ...], make: Callable[[str], QWidget]) -> None:
        if names == self._names:
            return
        self._body.hide()
        self._body.deleteLater()
        self._names = names
        self._body = QWidget()
        grid = QGridLayout(self._body)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for at, name in enumerate(names):
            title = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, self.theme.px(70))
            grid.addWidget(label(title), at, 0)
            grid.addWidget(make(name), at, 1)
        self._layout.addWidget(self._body)


class Priors(ByName):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._typed: dict[str, float] = {}

    def refresh(self) -> None:
        self._set_rows(self.session.document.dataset.class_names, self._new_slider)
        shares = prior_shares(self.session.document).values()
        for slider, share in zip(self._body.findChildren(LiveSlider), shares, strict=True):
            slider.show_number(share)

    def _set_prior(self, name: str, document: Document, share: float) -> Document:
        """A typed prior leaves alone those that were typed before it. A slider moves them all."""
        if any(slider.sliding for slider in self._body.findChildren(LiveSlider)):
            return set_prior(document, name, share)
        shares = prior_shares(document)
        self._typed = {other: old for other, old in self._typed.items() if shares.get(other) == old}
        self._typed[name] = share
        return set_prior(document, name, share, self._typed)

    def _new_slider(self, name: str) -> QWidget:
        title = _("Prior of {name}").format(name=name)
        return LiveSlider(self.session, title, _("Set prior"), partial(self._set_prior, name), Scale())


class NumberFields(ByName):
    """An option that has a number for each class, or for each feature."""

    def __init__(self, context: WindowContext, option: Number, field_name: str = "") -> None:
        super().__init__(context)
        self._option = option
        self._field_name = field_name or f"{_(option.title)}: {{name}}"

    def refresh(self) -> None:
        document = self.session.document
        if self._option.by == "class":
            names = document.dataset.class_names
        else:
            names = tuple(document.dataset.columns[j].name for j in self.session.analysis.inputs[:MOST_FIELDS])
        self._set_rows(names, lambda name: Field(self._field_name.format(name=name), partial(self._type, name)))
        values = self._values(document)
        for field, name in zip(self._body.findChildren(Field), names, strict=True):
            field.show_text(short_name(values.get(name, self._option.initial), 4))

    def _values(self, document: Document) -> dict[str, float]:
        if self._option.takes_one_number:
            values = value_used(self.session, self._option)
        else:
            values = getattr(document.spec, self._option.name)
        if isinstance(values, int | float):
            return dict.fromkeys(self._names, values)
        return dict(values) if isinstance(values, Mapping) else {}

    def _type(self, name: str, text: str) -> None:
        def edit(document: Document) -> Document:
            value = typed_number(text, self._field_name.format(name=name))
            return set_spec(document, **{self._option.name: {**self._values(document), name: value}})

        self.session.apply(_("Change the model"), edit)


class EachNumber(SessionView):
    """For an option with one number for all: a box that gives each class, or feature, a field of its own."""

    def __init__(self, context: WindowContext, option: Number) -> None:
        super().__init__(context)
        self._option = option
        wording = _("{setting} for each class") if option.by == "class" else _("{setting} for each feature")
        self._each = check_box(wording.format(setting=_(option.title)), self._toggle)
        self._each.setObjectName(f"{option.name}-each")
        self._fields = NumberFields(context, option)
        self.setLayout(column(self._each, self._fields, spacing=2))

    def refresh(self) -> None:
        separate = isinstance(getattr(self.session.document.spec, self._option.name), dict)
        set_checked(self._each, self._each.isChecked() or separate)
        self._fields.setVisible(self._each.isChecked())

    def _toggle(self, on: bool) -> None:
        name = self._option.name
        values = getattr(self.session.document.spec, self._option.name)
        if not on and isinstance(values, dict):
            one = max(values.values(), default=self._option.default)
            self.session.apply(_("Change the model"), lambda document: set_spec(document, **{name: one}))
        self.refresh()


class Costs(SessionView):
    """With two classes, costs are a threshold on the posterior. A loss table takes their place."""

    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._rule = label(role="quiet", wrap=True)
        self._threshold = LiveSlider(
            self.session,
            _("Threshold"),
            _("Set threshold"),
            lambda document, level: set_threshold(document, *self._pair, level),
            Scale(),
            margin=1,
        )
        self._threshold.slider.setObjectName("threshold")
        self._threshold.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0.000000") + 8)
        self._each = check_box(_("A cost for missing each class"), self._toggle)
        self._fields = NumberFields(context, COSTS, _("Cost of missing {name}"))
        self._pair = ("", "")
        self._edit = loss_button(context)
        self.session.unloading.connect(self._close_fields)
        self.setLayout(column(self._rule, self._threshold, self._each, self._fields, self._edit, spacing=2))

    def refresh(self) -> None:
        document = self.session.document
        model = self.session.analysis.model
        names = model.classes if model and len(model.classes) > 1 else document.dataset.class_names
        uses_costs = not gives_losses(document.spec)
        self._rule.setVisible(len(names) == 2 or not uses_costs)
        self._threshold.setVisible(len(names) == 2 and uses_costs)
        self._edit.setVisible(not uses_costs)
        if not uses_costs:
            self._rule.setText(rule_in_brief(document.spec))
        elif len(names) == 2:
            if document.spec.positive == names[1]:
                self._pair = (names[1], names[0])
            else:
                self._pair = (names[0], names[1])
            self._rule.setText(_("Predict {name} if its posterior is above").format(name=self._pair[0][:20]))
            in_force = model.spec if model and document.spec.sensitivity else document.spec
            self._threshold.show_number(threshold(in_force, *self._pair))
        set_checked(self._each, self._each.isChecked() or bool(document.spec.costs))
        self._each.setVisible(len(names) > 2 and uses_costs)
        self._fields.setVisible(len(names) > 2 and uses_costs and self._each.isChecked())

    def _close_fields(self) -> None:
        set_checked(self._each, False)

    def _toggle(self, on: bool) -> None:
        if not on:
            self.session.apply(_("Set cost"), lambda document: set_spec(document, costs={}))
            set_checked(self._each, False)
        self.refresh()
