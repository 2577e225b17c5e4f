"""Which columns the model uses, and for naive Bayes the distribution of each."""

from __future__ import annotations

from functools import partial
from itertools import chain

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QFormLayout, QLineEdit, QTreeWidgetItem

from core.analysis.document import Document
from core.analysis.edits import Edit
from core.analysis.edits.settings import (
    column_setting,
    set_column_choice,
    set_column_setting,
    set_distribution,
    use_features,
)
from core.data.conversion import typed_number
from core.data.dataset import Column
from core.data.numbers import short_name
from core.fitting.naming import resolved
from core.fitting.selection import distribution_of, suited_distributions
from core.fitting.spec import ModelSpec
from core.fitting.subjects import subject_column
from core.language import _
from core.models import options
from core.models.options import Distribution

from ..context import SessionView, WindowContext
from ..session.changes import Change
from ..widgets.controls import (
    Choice,
    Field,
    action_button,
    boxed,
    check_box,
    column,
    configured,
    label,
    row,
    set_checked,
    tip,
)
from .classes import Check, CompactList, set_check_state

SHOWN = 7  # features in sight at once; with more there is a search


class FeatureList(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._list = CompactList(_("Features"), 2, SHOWN)
        self._list.setObjectName("features")
        self._list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._list.itemChanged.connect(self._tick)
        self._list.itemSelectionChanged.connect(self._show_details)
        self._search = configured(
            QLineEdit(), objectName="feature-search", accessibleName=_("Search the features"), clearButtonEnabled=True
        )
        self._search.setPlaceholderText(_("Search"))
        self._search.textChanged.connect(self._filter)
        self._stepwise = check_box(_("Stepwise"), lambda _on: context.actions["stepwise"].trigger())
        self._stepwise.setObjectName("stepwise-box")
        self._stepwise.setToolTip(_("The fit selects among the ticked features"))
        self._title = label(_("FEATURES"), "section")
        self._list_inputs = self.depends_on(Change.COLUMNS | Change.CLASSES | Change.SETTINGS)
        self._ticked: set[int] = set()
        self._passed_over: set[int] = set()  # ticked, but left out by stepwise selection
        self._modelless = True
        self._distribution = Choice(_("Distribution"), {}, self._distribute)
        self._distribution.setObjectName("distribution")
        self._setting, self._setting_name = Field(_("Threshold"), self._type_setting), label()
        self._details = boxed(
            column(row(label(_("Distribution")), self._distribution), row(self._setting_name, self._setting), spacing=4)
        )
        self._choices: dict[str, Choice] = {}  # for each option that is a choice by column
        self._choice_form = QFormLayout()
        self._choice_form.setSpacing(4)
        self._buttons = boxed(
            row(action_button(context.actions["all-features"]), None, action_button(context.actions["shown-features"]))
        )
        self.setLayout(
            column(
                row(self._title, None, self._stepwise),
                self._search,
                self._list,
                self._buttons,
                self._details,
                self._choice_form,
                spacing=3,
            )
        )

    @property
    def _spec(self) -> ModelSpec:
        return resolved(self.session.document.spec, self.session.document.dataset).effective

    def refresh(self) -> None:
        document, inputs = self.session.document, set(self.session.analysis.candidates)
        columns, spec = document.dataset.columns, self._spec
        modelless = self.session.analysis.model is None
        passed_over = inputs - set(self.session.analysis.inputs)
        if inputs != self._ticked or passed_over != self._passed_over:
            self._list_inputs.invalidate()
        if not self._list_inputs.take_changes():
            if modelless != self._modelless:  # a threshold that was left to the fit is known only now
                self._modelless = modelless
                self._show_details()
            return
        self._ticked = inputs
        self._passed_over = passed_over
        self._modelless = modelless
        subject = subject_column(document.dataset, spec)
        remarks = {subject: _("subject")} | dict.fromkeys(passed_over, _("not kept"))
        with QSignalBlocker(self._list):
            self._list.set_length(len(columns))
            for j, (item, feature) in enumerate(zip(self._list.rows, columns, strict=True)):
                item.setText(0, feature.name)
                item.setToolTip(0, tip(feature.name))
                item.setText(1, remarks.get(j) or _described(feature, spec))
                item.setForeground(1, QColor(self.theme.muted))
                set_check_state(item, j in inputs)
            if spec.classifier.distributions and not self._list.selectedItems():
                self._list.setCurrentItem(self._list.rows[0])
        self._list.fit()
        self._buttons.setVisible(len(columns) > 2)
        self._stepwise.setVisible(len(columns) > 2 or spec.stepwise)
        set_checked(self._stepwise, spec.stepwise)
        self._search.setVisible(len(columns) > SHOWN)
        self._title.setText(
            _("FEATURES") + (f"  {len(inputs - passed_over)}/{len(columns)}" if len(columns) > SHOWN else "")
        )
        self._filter()
        self._show_details()

    def _filter(self) -> None:
        wanted = self._search.text().strip().casefold() if len(self._list.rows) > SHOWN else ""
        for item in self._list.rows:
            if item.isHidden() != (hidden := wanted not in item.text(0).casefold()):
                item.setHidden(hidden)

    def _selected(self) -> list[Column]:
        """Those in sight."""
        columns, selection = self.session.document.dataset.columns, self._list.selectionModel().selection()
        runs = (range(selection.at(at).top(), selection.at(at).bottom() + 1) for at in range(selection.count()))
        return [columns[j] for j in dict.fromkeys(chain.from_iterable(runs)) if not self._list.rows[j].isHidden()]

    def _show_details(self) -> None:
        spec, selected = self._spec, self._selected()
        self._show_choices(spec, selected)
        distribution = distribution_of(selected[0], spec) if selected else None
        self._details.setVisible(distribution is not None)
        if distribution is None:
            return
        self._distribution.set_options({suited: _(suited.title) for suited in suited_distributions(selected[0], spec)})
        self._distribution.show_value(distribution)
        setting = column_setting(self.session.analysis, selected[0])
        for widget in (self._setting_name, self._setting):
            widget.setVisible(setting is not None)
        if setting:
            option, value = setting
            self._setting_name.setText(_(option.title))
            self._setting.setAccessibleName(_(option.title))
            self._setting.show_text(short_name(value, 10))

    def _show_choices(self, spec: ModelSpec, selected: list[Column]) -> None:
        offered = _column_choices(spec) if selected and selected[0].numeric else {}
        for name, option in offered.items():
            if name not in self._choices:
                titles: dict[str | None, str] = {None: _("As it is")}
                titles.update((value, _(title)) for value, title in option.choices.items())
                self._choices[name] = Choice(_(option.title), titles, partial(self._choose, option))
                self._choices[name].setObjectName(name)
                self._choice_form.addRow(_(option.title), self._choices[name])
            self._choices[name].show_value(getattr(spec, name).get(selected[0].name))
        for name, choice in self._choices.items():
            self._choice_form.setRowVisible(choice, name in offered)

    def _apply(self, text: str, edit: Edit) -> None:
        self._list_inputs.invalidate()  # so that a refusal puts the controls back
        self.session.apply(text, edit)

    def _choose(self, option: options.Choice, value: str | None) -> None:
        names = [one.name for one in self._selected() if one.numeric]
        self._apply(_("Change the model"), lambda document: set_column_choice(document, names, option, value))

    def _tick(self, item: QTreeWidgetItem) -> None:
        """A box among the selected features stands for them all."""
        dataset = self.session.document.dataset
        names = {dataset.columns[j].name for j in self.session.analysis.candidates}
        changed = {one.name for one in self._selected()} if item.isSelected() else {item.text(0)}
        names = names | changed if item.checkState(0) == Check.Checked else names - changed
        self._apply(_("Choose features"), lambda document: use_features(document, names))

    def _distribute(self, kind: Distribution) -> None:
        names = [one.name for one in self._selected()]
        self._apply(_("Change a distribution"), lambda document: set_distribution(document, names, kind))

    def _type_setting(self, text: str) -> None:
        selected = self._selected()

        def edit(document: Document) -> Document:
            if (setting := column_setting(self.session.analysis, selected[0])) is None:
                return document
            return set_column_setting(document, selected, setting[0], typed_number(text, self._setting_name.text()))

        self._apply(_("Change a distribution"), edit)


def _column_choices(spec: ModelSpec) -> dict[str, options.Choice]:
    return {name: one for name, one in spec.options.items() if isinstance(one, options.Choice) and one.by == "column"}


def _described(feature: Column, spec: ModelSpec) -> str:
    chosen = ((option, getattr(spec, name).get(feature.name)) for name, option in _column_choices(spec).items())
    words = [_(option.choices[value]) for option, value in chosen if value]
    if distribution := distribution_of(feature, spec):
        words.append(_(distribution.title))
    elif not feature.numeric:
        words.append(_("text"))
    return _(", ").join(words)
