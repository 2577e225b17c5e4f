"""The model, and a control for each of its options that has an effect."""

from __future__ import annotations

from PySide6.QtWidgets import QFormLayout

from core.edits.settings import set_spec
from core.explanations.summary import model_title, whole_model_options
from core.language import _
from core.models.options import Option
from core.models.registry import MODELS

from ..context import SessionView, WindowContext
from ..widgets.controls import Choice, column, label
from .options import OptionRow, rows_for


class ModelControls(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._model = Choice(_("Model"), {model.name: _(model.title) for model in MODELS}, self._choose)
        self._model.setObjectName("model")
        self._name = label(wrap=True)
        self._name.setObjectName("model-name")
        self._form = QFormLayout()
        self._form.setSpacing(5)
        if self.theme.scale > 1:  # so that large type takes no width from the canvas
            self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        self._form.addRow(self._model)
        self._form.addRow(self._name)
        self._rows: dict[str, list[OptionRow]] = {}  # by option; each is made when it is first needed
        self._visible: list[OptionRow] = []
        self.setLayout(column(label(_("MODEL"), "section"), self._form, spacing=4))

    def refresh(self) -> None:
        model, spec = self.session.analysis.model, self.session.document.spec.effective
        self._model.show_value(spec.model)
        self._name.setText(model_title(model) if model else _(spec.common_name))

        visible, place = [], 2  # the first two rows are the model and its name
        for option in whole_model_options(spec):
            rows = self._rows.get(option.name) or self._add_rows(option, place)
            visible += [row for row in rows if row.applies(spec)]
            place = self._form.getWidgetPosition(rows[-1].widget)[0] + 1  # type: ignore[index]
        if visible != self._visible:
            self._visible = visible
            for rows in self._rows.values():
                for row in rows:
                    self._form.setRowVisible(row.widget, row in visible)
        for row in visible:
            row.show(spec)

    def _add_rows(self, option: Option, place: int) -> list[OptionRow]:
        rows = self._rows[option.name] = rows_for(option, self.context)
        for row in reversed(rows):
            if title := row.widget.accessibleName():
                self._form.insertRow(place, title, row.widget)
            else:
                self._form.insertRow(place, row.widget)
        return rows

    def _choose(self, name: str) -> None:
        self.session.apply(_("Change the model"), lambda document: set_spec(document, model=name))
