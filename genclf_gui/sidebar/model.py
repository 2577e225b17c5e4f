"""The model, and a control for each of its options that has an effect.

The advanced ones are behind "More". Until there is a point, so are all the others but sharing.
"""

from __future__ import annotations

from PySide6.QtWidgets import QFormLayout, QLabel, QWidget

from core.analysis.edits.settings import set_spec, start_tuning, stop_tuning
from core.explanations.pages.readout import whole_model_options
from core.fitting.naming import resolve_names
from core.fitting.selection import idle_options
from core.fitting.spec import ModelSpec
from core.language import _
from core.models.gaussian_settings import SHARED
from core.models.options import Option
from core.models.registry import MODELS

from ..context import SessionView, WindowContext
from ..widgets.controls import ComboBox, FoldButton, boxed, check_box, column, configured, label, row, set_checked
from .options import OptionRow, rows_for


class ModelControls(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._model = ComboBox(_("Model"), {model.name: _(model.title) for model in MODELS}, self._choose)
        self._model.setObjectName("model")
        self._name = label(wrap=True)
        self._name.setObjectName("model-name")
        self.more = FoldButton(_("More"), "more")
        self.more.toggled.connect(self.refresh)
        self._tune = configured(
            check_box(_("Tune"), self._set_tuning),
            objectName="tuned",
            toolTip=_("Choose the settings by cross-validation"),
        )
        context.add("tune", _("Tune the settings"), lambda: self._set_tuning(True), unless=self._why_not_tune)

        self._first = self._new_form()
        self._basic = self._new_form()
        self._advanced = self._new_form()
        self._rows: dict[str, list[OptionRow]] = {}  # by option; each is made when it is first needed
        self._visible: list[OptionRow] | None = None
        self._changed_settings: set[str] = set()  # the advanced settings that are not at their defaults
        self._fold = boxed(row(self.more, None, self._tune))
        parts = self._model, self._name, self._first, self._basic, self._fold, self._advanced
        self._layout = column(label(_("MODEL"), "section"), *parts, spacing=3)
        self.setLayout(self._layout)
        context.control_wanted.connect(self._unfold_for)

    def _unfold_for(self, name: str) -> None:
        control = self.findChild(QWidget, name)
        if control and not control.isVisibleTo(self):
            self.more.setChecked(True)

    @property
    def is_brief(self) -> bool:
        """Whether the settings that need data are out of sight."""
        return self.session.document.is_blank and not self.more.isChecked()

    def _new_form(self) -> QFormLayout:
        form = QFormLayout()
        form.setHorizontalSpacing(5)
        form.setVerticalSpacing(3)
        if self.theme.scale > 1:  # so that large type takes no width from the canvas
            form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        return form

    def _form_of(self, option_row: OptionRow) -> QFormLayout:
        if option_row in self._rows.get(SHARED.name, []):
            return self._first
        return self._advanced if option_row.advanced else self._basic

    def _folded_forms(self) -> list[QFormLayout]:
        """Those that are behind "More", from the top."""
        return [self._basic, self._advanced] if self.session.document.is_blank else [self._advanced]

    def refresh(self) -> None:
        model = self.session.analysis.model
        document = self.session.document
        spec = resolve_names(document.spec, document.dataset).effective
        self._model.show_value(spec.model)
        self._name.setText(model.title if model else _(spec.common_name))

        idle = idle_options(document.dataset, spec)
        options = [option for option in whole_model_options(spec) if option.name not in idle]
        offered = [option_row for option_row in self._rows_of(options) if option_row.applies(spec)]
        folded = [option_row for option_row in offered if self._form_of(option_row) in self._folded_forms()]
        self._show_fold(spec, options, bool(folded) or document.is_blank)  # the features are behind it then
        visible = [option_row for option_row in offered if self.more.isChecked() or option_row not in folded]
        if visible != self._visible:
            self._visible = visible
            for rows in self._rows.values():
                for option_row in rows:
                    self._form_of(option_row).setRowVisible(option_row.widget, option_row in visible)
        for option_row in offered:
            option_row.show(spec)
            self._show_title(option_row)

    def _show_title(self, option_row: OptionRow) -> None:
        """Models that share an option may call it by different names."""
        title = self._form_of(option_row).labelForField(option_row.widget)
        if isinstance(title, QLabel) and option_row.widget.accessibleName():
            title.setText(option_row.widget.accessibleName())

    def _show_fold(self, spec: ModelSpec, options: list[Option], has_rows: bool) -> None:
        """The fold opens when one of its settings is set, and the user may close it again."""
        advanced = {"tune", *(option.name for option in options if option.advanced and self._rows[option.name])}
        changed = set()
        for name in advanced.intersection(spec.given):
            if getattr(spec, name) != getattr(ModelSpec(spec.model).effective, name):
                changed.add(name)
        newly_changed = changed - self._changed_settings
        self._changed_settings = changed
        if newly_changed:
            self.more.setChecked(True)
        can_tune = bool(spec.tunable or spec.tune)
        opened = self.more.isChecked()
        self._fold.setVisible(has_rows or can_tune)
        self._place_fold()
        self._tune.setVisible(can_tune and opened)
        set_checked(self._tune, spec.tune)

    def _place_fold(self) -> None:
        """Above all that it hides, so that it stays under the pointer when it opens."""
        first_folded = self._folded_forms()[0]
        if self._layout.indexOf(self._fold) + 1 != self._layout.indexOf(first_folded):
            self._layout.removeWidget(self._fold)
            self._layout.insertWidget(self._layout.indexOf(first_folded), self._fold)

    def _rows_of(self, options: list[Option]) -> list[OptionRow]:
        """Rows that do not exist yet are made, and put into their form after those of the options before them."""
        rows = []
        next_place = {self._first: 0, self._basic: 0, self._advanced: 0}
        for option in options:
            is_new = option.name not in self._rows
            if is_new:
                self._rows[option.name] = rows_for(option, self.context)
                self._visible = None
            for option_row in self._rows[option.name]:
                form = self._form_of(option_row)
                if is_new:
                    _insert_row(form, next_place[form], option_row)
                next_place[form] = form.getWidgetPosition(option_row.widget)[0] + 1  # type: ignore[index]
                rows.append(option_row)
        return rows

    def _choose(self, name: str) -> None:
        self.session.apply(_("Change the model"), lambda document: set_spec(document, model=name))

    def _why_not_tune(self) -> str:
        return _(self.session.document.why_no_tuning)

    def _set_tuning(self, on: bool) -> None:
        if on:
            self.session.apply(_("Tune the settings"), start_tuning)
            self.context.panel_wanted.emit("tuning")
        else:
            model = self.session.analysis.model
            self.session.apply(_("Change the model"), lambda document: stop_tuning(document, model))


def _insert_row(form: QFormLayout, place: int, option_row: OptionRow) -> None:
    title = option_row.widget.accessibleName() or option_row.title
    if title:
        form.insertRow(place, title, option_row.widget)
    else:
        form.insertRow(place, option_row.widget)
