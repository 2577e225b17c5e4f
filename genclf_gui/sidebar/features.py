"""Which columns the model uses, and for naive Bayes the distribution of each."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QFormLayout, QLineEdit, QMenu, QTreeWidgetItem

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
from core.fitting.naming import resolve_names
from core.fitting.selection import distribution_of, suited_distributions
from core.fitting.spec import ModelSpec
from core.fitting.subjects import subject_column
from core.language import _
from core.models import options
from core.models.options import Distribution

from ..context import SessionView, WindowContext
from ..session.changes import Change
from ..widgets.compact_list import Check, CompactList, set_check_state
from ..widgets.controls import (
    ComboBox,
    Field,
    FoldButton,
    action_button,
    add_context_menu,
    boxed,
    check_box,
    column,
    configured,
    label,
    row,
    set_checked,
    tip,
)

MOST_IN_SIGHT = 7  # features in sight at once; with more there is a search


class FeatureList(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._list = CompactList("features", _("Features"), 2, MOST_IN_SIGHT)
        self.session.unloading.connect(self._list.close_fold)
        self._list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        add_context_menu(self._list, self._fill_menu)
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
        self._had_model = False
        self._distribution = ComboBox(_("Distribution"), {}, self._choose_distribution)
        self._distribution.setObjectName("distribution")
        self._setting = Field(_("Threshold"), self._type_setting)
        self._setting_name = label()
        self._details = boxed(
            column(row(label(_("Distribution")), self._distribution), row(self._setting_name, self._setting), spacing=4)
        )
        self._choices: dict[str, ComboBox] = {}  # for each option that is a choice by column
        self._choice_form = QFormLayout()
        self._choice_form.setSpacing(4)
        self._buttons = boxed(
            row(action_button(context.actions["all-features"]), None, action_button(context.actions["shown-features"]))
        )
        self._each_feature = boxed(
            column(
                self._search, self._list, self._list.fold, self._buttons, self._details, self._choice_form, spacing=3
            )
        )
        # A list of pixels says little, so for pictures it is folded away.
        self._pixels_fold = FoldButton("", "pixels-fold")
        self._pixels_fold.toggled.connect(lambda _open: self._show_list())
        self.session.unloading.connect(self._fold_pixels)
        self._picture_row = boxed(row(self._pixels_fold, None, action_button(context.actions["picture-shape"])))
        heading = row(self._title, None, self._stepwise)
        self.setLayout(column(heading, self._picture_row, self._each_feature, spacing=3))

    def _fold_pixels(self) -> None:
        self._pixels_fold.setChecked(False)

    def _fill_menu(self, menu: QMenu) -> None:
        actions = self.context.actions
        menu.addActions([actions[name] for name in ("all-features", "shown-features", "stepwise")])
        if actions["picture-shape"].isEnabled():
            menu.addAction(actions["picture-shape"])
        item = self._list.currentItem()
        if item and actions["model-fit"].isEnabled():
            page = f"statistics:fit:{item.text(0)}"
            menu.addAction(_("Does the model fit this feature?"), lambda: self.context.panel_wanted.emit(page))

    @property
    def _spec(self) -> ModelSpec:
        return resolve_names(self.session.document.spec, self.session.document.dataset).effective

    def refresh(self) -> None:
        analysis = self.session.analysis
        ticked = set(analysis.candidates)
        passed_over = ticked - set(analysis.inputs)
        if ticked != self._ticked or passed_over != self._passed_over:
            self._ticked = ticked
            self._passed_over = passed_over
            self._list_inputs.invalidate()
        had_model = self._had_model
        self._had_model = analysis.model is not None
        if self._list_inputs.take_changes():
            self._show_list()
        elif self._had_model != had_model:  # a threshold that was left to the fit is known only now
            self._show_details()

    def _show_list(self) -> None:
        dataset = self.session.document.dataset
        columns = dataset.columns
        spec = self._spec
        remarks = {subject_column(dataset, spec): _("subject")} | dict.fromkeys(self._passed_over, _("not kept"))
        with QSignalBlocker(self._list):
            self._list.set_length(len(columns))
            for j, (item, feature) in enumerate(zip(self._list.rows, columns, strict=True)):
                item.setText(0, feature.name)
                item.setToolTip(0, tip(feature.name))
                item.setText(1, remarks.get(j) or _description(feature, spec))
                item.setForeground(1, QColor(self.theme.muted))
                set_check_state(item, j in self._ticked)
            if spec.classifier.distributions and not self._list.selectedItems():
                self._list.setCurrentItem(self._list.rows[0])
        self._list.fit()
        self._buttons.setVisible(len(columns) > 2)
        self._stepwise.setVisible(len(columns) > 2 or spec.stepwise)
        set_checked(self._stepwise, spec.stepwise)
        self._search.setVisible(len(columns) > MOST_IN_SIGHT)
        title = _("FEATURES")
        if len(columns) > MOST_IN_SIGHT:
            title += f"  {len(self._ticked - self._passed_over)}/{len(columns)}"
        self._title.setText(title)
        self._picture_row.setVisible(dataset.picture is not None)
        self._each_feature.setVisible(dataset.picture is None or self._pixels_fold.isChecked())
        if dataset.picture:
            height, width = dataset.picture
            self._pixels_fold.setText(_("{width} × {height} pixels").format(width=width, height=height))
        self._filter()
        self._show_details()

    def _filter(self) -> None:
        wanted = self._search.text().strip().casefold() if len(self._list.rows) > MOST_IN_SIGHT else ""
        for item in self._list.rows:
            hidden = wanted not in item.text(0).casefold()
            if hidden != item.isHidden():
                item.setHidden(hidden)
        self._list.fit_height()

    def _selected(self) -> list[Column]:
        """Of those that the search has found."""
        columns = self.session.document.dataset.columns
        selection = self._list.selectionModel().selection()
        positions: list[int] = []
        for at in range(selection.count()):
            run = selection.at(at)
            positions.extend(range(run.top(), run.bottom() + 1))
        return [columns[j] for j in dict.fromkeys(positions) if not self._list.rows[j].isHidden()]

    def _show_details(self) -> None:
        spec = self._spec
        selected = self._selected()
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
                self._choices[name] = ComboBox(_(option.title), titles, partial(self._choose, option))
                self._choices[name].setObjectName(name)
                self._choice_form.addRow(_(option.title), self._choices[name])
            self._choices[name].show_value(getattr(spec, name).get(selected[0].name))
        for name, choice in self._choices.items():
            self._choice_form.setRowVisible(choice, name in offered)

    def _apply(self, text: str, edit: Edit) -> None:
        self._list_inputs.invalidate()  # so that a refusal puts the controls back
        self.session.apply(text, edit)

    def _choose(self, option: options.Choice, value: str | None) -> None:
        names = [feature.name for feature in self._selected() if feature.numeric]
        self._apply(_("Change the model"), lambda document: set_column_choice(document, names, option, value))

    def _tick(self, item: QTreeWidgetItem) -> None:
        """A box among the selected features stands for them all."""
        dataset = self.session.document.dataset
        names = {dataset.columns[j].name for j in self.session.analysis.candidates}
        changed = {feature.name for feature in self._selected()} if item.isSelected() else {item.text(0)}
        if item.checkState(0) == Check.Checked:
            names |= changed
        else:
            names -= changed
        self._apply(_("Choose features"), lambda document: use_features(document, names))

    def _choose_distribution(self, kind: Distribution) -> None:
        names = [feature.name for feature in self._selected()]
        self._apply(_("Change a distribution"), lambda document: set_distribution(document, names, kind))

    def _type_setting(self, text: str) -> None:
        selected = self._selected()

        def edit(document: Document) -> Document:
            setting = column_setting(self.session.analysis, selected[0])
            if setting is None:
                return document
            option, _value = setting
            return set_column_setting(document, selected, option, typed_number(text, self._setting_name.text()))

        self._apply(_("Change a distribution"), edit)


def _column_choices(spec: ModelSpec) -> dict[str, options.Choice]:
    """The options that are a choice for each column."""
    choices = {name: option for name, option in spec.options.items() if isinstance(option, options.Choice)}
    return {name: option for name, option in choices.items() if option.by == "column"}


def _description(feature: Column, spec: ModelSpec) -> str:
    words = []
    for name, option in _column_choices(spec).items():
        value = getattr(spec, name).get(feature.name)
        if value:
            words.append(_(option.choices[value]))
    distribution = distribution_of(feature, spec)
    if distribution:
        words.append(_(distribution.title))
    elif not feature.numeric:
        words.append(_("text"))
    return _(", ").join(words)
