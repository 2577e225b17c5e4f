"""One sample: its values, and how the model reaches its answer."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from core.content.elements import Content, Paragraph
from core.data.conversion import cell_text, typed_cell
from core.data.dataset import Column
from core.data.numbers import typed_name
from core.explanations.fractions import shown_model
from core.explanations.pages.probe import probe_content
from core.language import _
from core.notices import Refusal
from core.plane.axes import Categories, categories
from core.plane.probing import probed

from ..context import WindowContext
from ..widgets.content_label import ContentLabel
from ..widgets.controls import ComboBox, Field, action_button, column, label, row, scrolling
from .panel import PairChoice, Panel

MOST_FIELDS = 60
MOST_CHOICES = 1000  # in the list of a column's values


class MessageField(QPlainTextEdit):
    """The answer follows every keystroke."""

    def __init__(self, name: str, typed: Callable[[str], None]) -> None:
        super().__init__(placeholderText=_("Type a message"), tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        self.textChanged.connect(lambda: typed(self.toPlainText()))

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)


class ProbePanel(Panel):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._columns: list[tuple[Column, Categories | None]] = []
        self._editors: list[ComboBox | Field | MessageField] = []
        self._values = QWidget()
        self._holder = column(self._values)
        self._working = ContentLabel(self.theme, _("Probe"))
        self._working.setObjectName("probe-working")
        head = row(label(_("SAMPLE"), "section"), None, action_button(context.actions["clear-probe"]))
        body = column(head, self._holder, self._working, PairChoice(context), None, margin=10)
        self.setLayout(column(scrolling(body, _("Probe"))))
        self.session.drag_ended.connect(self.refresh_if_visible)

    def content(self) -> Content:
        analysis = self.session.analysis
        view = self.session.view
        shown = shown_model(analysis, view)
        if shown is None:
            return [Paragraph(_("The probe needs a model. Add some points first."))]
        model, sample = probed(shown, view)
        if sample is None:
            hint = _("Type a sample above, click the canvas with the Probe tool, or pick a row in the Data tab.")
            return [Paragraph(hint)]
        # Each frame of a drag is a new fit, whose typicality may take thousands of samples.
        return probe_content(model, sample, analysis.pair(view.pair), with_typicality=not self.session.dragging)

    def refresh(self) -> None:
        analysis = self.session.analysis
        columns = self._input_columns()
        if columns != self._columns:
            self._build(columns)
        probe = self.session.view.probe or {}
        messages = self._messages
        for (feature, _values), editor in zip(columns, self._editors, strict=False):
            value = probe.get(feature.name, math.nan)
            text = cell_text(feature, value)
            if isinstance(editor, MessageField):
                editor.show_text(text or messages.get(feature.name, ""))
            elif isinstance(editor, ComboBox):
                editor.show_value(text)
            else:
                editor.show_text(typed_name(value) if math.isfinite(value) else text)
        self._working.show_content(self.content(), analysis.class_labels)

    @property
    def _messages(self) -> dict[str, str]:
        """What was typed for the columns of words."""
        view = self.session.view
        return {} if view.probe is None else view.probe_texts

    def _input_columns(self) -> list[tuple[Column, Categories | None]]:
        """Each with the values to choose from: none for a number, and None for a message."""
        analysis = self.session.analysis
        word_columns = analysis.model.bags if analysis.model else {}
        columns: list[tuple[Column, Categories | None]] = []
        for j in analysis.inputs[: MOST_FIELDS + 1]:
            feature = analysis.document.dataset.columns[j]
            if feature.name in word_columns:
                columns.append((feature, None))
            else:
                columns.append((feature, categories(analysis, feature)[:MOST_CHOICES]))
        return columns

    def _build(self, columns: list[tuple[Column, Categories | None]]) -> None:
        self._values.hide()
        self._values.deleteLater()
        self._columns = columns
        self._editors = []
        self._values = QWidget()
        self._values.setObjectName("probe-values")
        form = QFormLayout(self._values)
        form.setContentsMargins(0, 0, 0, 4)
        form.setVerticalSpacing(3)
        for feature, values in columns[:MOST_FIELDS]:
            editor = self._new_editor(feature, values)
            self._editors.append(editor)
            title = self.fontMetrics().elidedText(feature.name, Qt.TextElideMode.ElideMiddle, self.theme.px(150))
            form.addRow(label(title), editor)
        if len(columns) > MOST_FIELDS:
            form.addRow(label(_("For the other features, pick a row in the Data tab."), "quiet", wrap=True))
        self._holder.addWidget(self._values)

    def _new_editor(self, feature: Column, values: Categories | None) -> ComboBox | Field | MessageField:
        if values is None:
            return MessageField(feature.name, partial(self._type_message, feature.name))
        if values:
            options = {"": _("(blank)")} | {name: name for _place, name in values}
            return ComboBox(feature.name, options, partial(self._enter, feature))
        field = Field(feature.name, partial(self._enter, feature))
        field.setPlaceholderText(_("(blank)"))
        return field

    def _enter(self, feature: Column, text: str) -> None:
        probe = dict(self.session.view.probe or {})
        try:
            probe[feature.name] = typed_cell(feature, text)
        except Refusal as refusal:
            self.session.show_refusal(refusal.notice)
            return
        self.session.show_message(None)
        self.session.set_view(probe={name: value for name, value in probe.items() if not math.isnan(value)})

    def _type_message(self, name: str, text: str) -> None:
        probe = dict(self.session.view.probe or {})
        probe.pop(name, None)
        self.session.set_view(probe=probe, probe_texts=self._messages | {name: text})
