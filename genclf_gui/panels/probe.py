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
from ..widgets.controls import Choice, Field, action_button, column, label, row, scrolling
from .panel import PairChoice, Panel

MOST_FIELDS = 60


class MessageBox(QPlainTextEdit):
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
        self._editors: list[Choice | Field | MessageBox] = []
        self._values = QWidget()
        self._holder = column(self._values)
        self._working = ContentLabel(self.theme, _("Probe"))
        self._working.setObjectName("probe-working")
        head = row(label(_("SAMPLE"), "section"), None, action_button(context.actions["clear-probe"]))
        self.setLayout(
            column(
                scrolling(column(head, self._holder, self._working, PairChoice(context), None, margin=10), _("Probe"))
            )
        )

    def content(self) -> Content:
        analysis, view = self.session.analysis, self.session.view
        if (shown := shown_model(analysis, view)) is None:
            return [Paragraph(_("The probe needs a model. Add some points first."))]
        model, sample = probed(shown, view)
        if sample is None:
            return [
                Paragraph(
                    _("Type a sample above, click the canvas with the Probe tool, or pick a row in the Data tab.")
                )
            ]
        return probe_content(model, sample, analysis.pair(view.pair))

    def refresh(self) -> None:
        analysis, view = self.session.analysis, self.session.view
        probe, texts = view.probe or {}, {} if view.probe is None else view.probe_texts
        worded = analysis.model.bags if analysis.model else {}
        inputs = (analysis.document.dataset.columns[j] for j in analysis.inputs[: MOST_FIELDS + 1])
        columns = [(one, None if one.name in worded else categories(analysis, one)[:1000]) for one in inputs]
        if columns != self._columns:
            self._build(columns)
        for (one, _listed), editor in zip(columns, self._editors, strict=False):
            value = probe.get(one.name, math.nan)
            text = typed_name(value) if isinstance(editor, Field) and math.isfinite(value) else cell_text(one, value)
            if isinstance(editor, MessageBox):
                editor.show_text(text or texts.get(one.name, ""))
            else:
                (editor.show_value if isinstance(editor, Choice) else editor.show_text)(text)
        self._working.show_content(self.content(), analysis.class_labels)

    def _build(self, columns: list[tuple[Column, Categories | None]]) -> None:
        self._values.hide()
        self._values.deleteLater()
        self._columns, self._editors, self._values = columns, [], QWidget()
        self._values.setObjectName("probe-values")
        form = QFormLayout(self._values)
        form.setContentsMargins(0, 0, 0, 4)
        form.setVerticalSpacing(3)
        for one, listed in columns[:MOST_FIELDS]:
            if listed is None:
                self._editors.append(MessageBox(one.name, partial(self._type_message, one.name)))
            elif not listed:
                self._editors.append(field := Field(one.name, partial(self._enter, one)))
                field.setPlaceholderText(_("(blank)"))
            else:
                self._editors.append(
                    Choice(
                        one.name,
                        {"": _("(blank)")} | {name: name for _place, name in listed},
                        partial(self._enter, one),
                    )
                )
            form.addRow(
                label(self.fontMetrics().elidedText(one.name, Qt.TextElideMode.ElideMiddle, self.theme.px(150))),
                self._editors[-1],
            )
        if len(columns) > MOST_FIELDS:
            form.addRow(label(_("For the other features, pick a row in the Data tab."), "quiet", wrap=True))
        self._holder.addWidget(self._values)

    def _enter(self, one: Column, text: str) -> None:
        try:
            probe = {**(self.session.view.probe or {}), one.name: typed_cell(one, text)}
        except Refusal as refusal:
            self.session.show_refusal(refusal.notice)
        else:
            self.session.show_message(None)
            self.session.set_view(probe={name: value for name, value in probe.items() if not math.isnan(value)})

    def _type_message(self, name: str, text: str) -> None:
        view = self.session.view
        texts = {} if view.probe is None else view.probe_texts
        probe = {other: value for other, value in (view.probe or {}).items() if other != name}
        self.session.set_view(probe=probe, probe_texts=texts | {name: text})
