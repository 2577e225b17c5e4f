"""Which columns the model uses, and for naive Bayes the distribution of each."""

from __future__ import annotations

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QTreeWidgetItem

from core.data.cells import typed_number
from core.data.dataset import Column
from core.document import Document
from core.edits.settings import cut_of, set_cut, set_distribution, use_features
from core.explanations.summary import choice_titles
from core.language import _
from core.models.factors import Distribution, distribution
from core.models.registry import effective, model_kind

from ..context import SessionView, WindowContext
from ..widgets.controls import Choice, Field, action_button, boxed, column, label, row, tip
from .listing import Check, Listing, show_tick

KINDS: dict[bool, tuple[Distribution, ...]] = {
    True: ("gaussian", "categorical", "bins", "bernoulli"),
    False: ("categorical", "bernoulli"),
}


class FeatureList(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._list = Listing(_("Features"), 2, 7)
        self._list.setObjectName("features")
        self._list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._list.itemChanged.connect(self._tick)
        self._list.itemSelectionChanged.connect(self._show_details)
        self._shown: object = None
        self._kind = Choice(_("Distribution"), {}, self._distribute)
        self._kind.setObjectName("distribution")
        self._cut, self._cut_name = Field(_("Threshold"), self._type_cut), label()
        self._details = boxed(
            column(row(label(_("Distribution")), self._kind), row(self._cut_name, self._cut), spacing=4)
        )
        self._buttons = boxed(
            row(action_button(context.actions["all-features"]), None, action_button(context.actions["shown-features"]))
        )
        self.setLayout(column(label(_("FEATURES"), "section"), self._list, self._buttons, self._details, spacing=3))

    def refresh(self) -> None:
        document, inputs = self.session.document, set(self.session.analysis.inputs)
        columns, spec = document.dataset.columns, effective(document.spec)
        if (shown := (columns, spec, self.session.analysis.model is None)) == self._shown:
            return
        self._shown, by_column, titles = shown, model_kind(spec.model).by_column, choice_titles()
        with QSignalBlocker(self._list):
            self._list.set_length(len(columns))
            for j, (item, one) in enumerate(zip(self._list.rows, columns, strict=True)):
                item.setText(0, one.name)
                item.setToolTip(0, tip(one.name))
                item.setText(1, titles[distribution(one, spec)] if by_column else "" if one.numeric else _("text"))
                item.setForeground(1, QColor(self.theme.muted))
                show_tick(item, j in inputs)
            if by_column and not self._list.selectedItems():
                self._list.setCurrentItem(self._list.rows[0])
        self._list.fit()
        self._buttons.setVisible(len(columns) > 2)
        self._show_details()

    def _selected(self) -> list[Column]:
        columns = self.session.document.dataset.columns
        return [columns[index.row()] for index in self._list.selectionModel().selectedRows()]

    def _show_details(self) -> None:
        spec, selected, titles = effective(self.session.document.spec), self._selected(), choice_titles()
        self._details.setVisible(model_kind(spec.model).by_column and bool(selected))
        if self._details.isHidden():
            return
        kind = distribution(selected[0], spec)
        self._kind.offer({one: titles[one] for one in KINDS[selected[0].numeric]})
        self._kind.show_value(kind)
        cut = cut_of(self.session.analysis, selected[0])
        for widget in (self._cut_name, self._cut):
            widget.setVisible(cut is not None)
        self._cut_name.setText(_("Bins") if kind == "bins" else _("Threshold"))
        self._cut.setAccessibleName(self._cut_name.text())
        self._cut.show_text("" if cut is None else f"{cut:.10g}")

    def _tick(self, item: QTreeWidgetItem) -> None:
        dataset, self._shown = self.session.document.dataset, None
        names = {dataset.columns[j].name for j in self.session.analysis.inputs} - {item.text(0)}
        names |= {item.text(0)} if item.checkState(0) == Check.Checked else set()
        self.session.apply(_("Choose features"), lambda document: use_features(document, names))

    def _distribute(self, kind: Distribution) -> None:
        names, self._shown = [one.name for one in self._selected()], None
        self.session.apply(_("Change a distribution"), lambda document: set_distribution(document, names, kind))

    def _type_cut(self, text: str) -> None:
        def edit(document: Document) -> Document:
            return set_cut(document, [one.name for one in self._selected()], typed_number(text, self._cut_name.text()))

        self._shown = None
        self.session.apply(_("Change a distribution"), edit)
