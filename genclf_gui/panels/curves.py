"""The controls of the Evaluate tab's curves: which models have a learning curve, and which setting is varied."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from core.analysis.edits.settings import set_spec
from core.analysis.evaluation.learning_curves import curve_models
from core.analysis.setting_curve import numeric_options, present_value, values_to_try
from core.content.numbers import setting
from core.language import _
from core.models.options import Number

from ..context import SessionView, WindowContext
from ..session.session import Session
from ..widgets.controls import ComboBox, boxed, column, configured, label, row


def plotted_option(session: Session) -> Number | None:
    """None if no setting is chosen, or if the model no longer has it."""
    return numeric_options(session.document.spec).get(session.view.curve_setting)


class SettingControls(SessionView):
    """Chooses the setting that the errors are plotted against, and takes any of the values that are plotted."""

    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        title = _("Plot the error against")
        self._setting = ComboBox(title, {}, lambda name: self.session.set_view(curve_setting=name))
        self._setting.setObjectName("curve-setting")
        self._value = ComboBox(_("Present value"), {}, self._take)
        self._value.setObjectName("curve-value")
        self._value_row = boxed(row(label(_("Present value")), self._value))
        self.setLayout(column(row(label(title), self._setting), self._value_row))

    def refresh(self) -> None:
        analysis = self.session.analysis
        options = numeric_options(self.session.document.spec)
        option = plotted_option(self.session)
        self._setting.set_options({"": _("No setting")} | {name: _(one.title) for name, one in options.items()})
        self._setting.show_value(option.name if option else "")
        self._value_row.setVisible(option is not None and analysis.decides)
        if option and analysis.decides:
            present = present_value(analysis.deciding(), option)
            titles: dict[float | None, str] = {None: "–"} if present is None else {}
            self._value.set_options(titles | {value: setting(value) for value in values_to_try(analysis, option)})
            self._value.show_value(present)

    def _take(self, value: float | None) -> None:
        name = self.session.view.curve_setting
        if value is not None:
            self.session.apply(_("Change the model"), lambda document: set_spec(document, **{name: value}))


class LearningModels(QPushButton):
    """A button with a menu of the models, in which those that have a learning curve are ticked."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, text=_("Choose the models"), objectName="learning-models", autoDefault=False)
        self._session = session
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self.setMenu(self._menu)

    def _fill(self) -> None:
        self._menu.clear()
        offered, chosen = curve_models(self._session.document, self._session.view.learning_models)
        for name in offered:
            action = configured(self._menu.addAction(_(name)), checkable=True, checked=name in chosen)
            action.setEnabled(chosen != [name])  # the last curve stays
            action.triggered.connect(partial(self._choose, set(chosen) ^ {name}))

    def _choose(self, names: set[str], _checked: bool = False) -> None:
        self._session.set_view(learning_models=tuple(sorted(names)))
