"""Which columns the model uses, and for naive Bayes the distribution of each."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QTreeWidgetItem

from core.data.cells import typed_number
from core.data.dataset import Column
from core.document import Document
from core.edits.settings import column_setting, set_column_setting, set_distribution, use_features
from core.fitting.selection import distribution_of, suited_distributions
from core.language import _
from core.models.options import Distribution

from ..context import SessionView, WindowContext
from ..widgets.controls import Choice, Field, action_button, boxed, column, label, row, tip
from .compact_list import Check, CompactList, set_check_state


class FeatureList(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._list = CompactList(_("Features"), 2, 7)
        self._list.setObjectName("features")
        self._list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._list.itemChanged.connect(self._tick)
        self._list.itemSelectionChanged.connect(self._show_details)
        self._shown: object = None
        self._modelless = True
        self._distribution = Choice(_("Distribution"), {}, self._distribute)
        self._distribution.setObjectName("distribution")
        self._setting, self._setting_name = Field(_("Threshold"), self._type_setting), label()
        self._details = boxed(
            column(row(label(_("Distribution")), self._distribution), row(self._setting_name, self._setting), spacing=4)
        )
        self._buttons = boxed(
            row(action_button(context.actions["all-features"]), None, action_button(context.actions["shown-features"]))
        )
        self.setLayout(column(label(_("FEATURES"), "section"), self._list, self._buttons, self._details, spacing=3))

    def refresh(self) -> None:
        document, inputs = self.session.document, set(self.session.analysis.inputs)
        columns, spec = document.dataset.columns, document.spec.effective
        modelless = self.session.analysis.model is None
        if (columns, spec) == self._shown:
            if modelless != self._modelless:  # a threshold that was left to the fit is known only now
                self._modelless = modelless
                self._show_details()
            return
        self._shown, self._modelless = (columns, spec), modelless
        with QSignalBlocker(self._list):
            self._list.set_length(len(columns))
            for j, (item, feature) in enumerate(zip(self._list.rows, columns, strict=True)):
                item.setText(0, feature.name)
                item.setToolTip(0, tip(feature.name))
                if distribution := distribution_of(feature, spec):
                    item.setText(1, _(distribution.title))
                else:
                    item.setText(1, "" if feature.numeric else _("text"))
                item.setForeground(1, QColor(self.theme.muted))
                set_check_state(item, j in inputs)
            if spec.classifier.distributions and not self._list.selectedItems():
                self._list.setCurrentItem(self._list.rows[0])
        self._list.fit()
        self._buttons.setVisible(len(columns) > 2)
        self._show_details()

    def _selected(self) -> list[Column]:
        columns = self.session.document.dataset.columns
        return [columns[index.row()] for index in self._list.selectionModel().selectedRows()]

    def _show_details(self) -> None:
        spec, selected = self.session.document.spec.effective, self._selected()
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
            self._setting.show_text(f"{value:.10g}")

    def _tick(self, item: QTreeWidgetItem) -> None:
        dataset, self._shown = self.session.document.dataset, None
        names = {dataset.columns[j].name for j in self.session.analysis.inputs} - {item.text(0)}
        if item.checkState(0) == Check.Checked:
            names.add(item.text(0))
        self.session.apply(_("Choose features"), lambda document: use_features(document, names))

    def _distribute(self, kind: Distribution) -> None:
        names, self._shown = [one.name for one in self._selected()], None
        self.session.apply(_("Change a distribution"), lambda document: set_distribution(document, names, kind))

    def _type_setting(self, text: str) -> None:
        selected = self._selected()

        def edit(document: Document) -> Document:
            if (setting := column_setting(self.session.analysis, selected[0])) is None:
                return document
            return set_column_setting(document, selected, setting[0], typed_number(text, self._setting_name.text()))

        self._shown = None
        self.session.apply(_("Change a distribution"), edit)
