"""One sample: its values, and how the model reaches its answer."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from core.arrays import Floats
from core.content.elements import Content, Paragraph
from core.content.numbers import number
from core.data.conversion import cell_text, typed_cell
from core.data.dataset import Column
from core.data.numbers import typed_name
from core.explanations.fractions import shown_model
from core.explanations.pages.probe import is_quick_to_answer, made_up_values, pad_content, probe_content
from core.fitting.model import Model
from core.language import _
from core.notices import Refusal
from core.plane.axes import Categories, categories
from core.plane.probing import probed

from ..context import WindowContext
from ..session.changes import Change
from ..widgets.content_label import ContentLabel
from ..widgets.controls import ComboBox, Field, FoldButton, action_button, boxed, column, label, row, scrolling
from .pad import Pad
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
    """A field for each feature; but pixels have the pad, with a short answer, and their working is folded away."""

    job_depends_on = Change.MODEL | Change.CLASSES | Change.COLUMNS

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._columns: list[tuple[Column, Categories | None]] = []
        self._editors: list[ComboBox | Field | MessageField] = []
        self._values = QWidget()
        self._holder = column(self._values)
        self._working = ContentLabel(self.theme, _("Probe"))
        self._working.setObjectName("probe-working")
        shortcuts = (action_button(context.actions[name]) for name in ("clear-probe", "export-report"))
        self._head = boxed(row(label(_("SAMPLE"), "section"), None, *shortcuts))
        self._pad = Pad(context, self._answer_pad)
        self._answer = ContentLabel(self.theme, _("The answer to the picture"))
        self._answer.setObjectName("pad-answer")
        self.fade_while_outdated(self._answer)
        self._fold = FoldButton(_("How the answer is reached"), "pad-working")
        self._fold.toggled.connect(self.refresh_if_visible)
        self._details = boxed(column(self._working, PairChoice(context)))
        for part in (self._pad, self._answer, self._fold):
            part.hide()
        body = column(self._head, self._pad, self._holder, self._answer, self._fold, self._details, None, margin=10)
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
        has_pad = analysis.document.dataset.picture is not None
        self._head.setVisible(not has_pad)
        self._pad.setVisible(has_pad)
        self._answer.setVisible(has_pad)
        self._fold.setVisible(has_pad and self.session.view.probe is not None)
        self._values.setVisible(bool(columns))
        if has_pad:
            is_new = self._pad.follow_probe()
            if self.job_inputs.take_changes() or is_new:
                self._answer_pad()
        self._show_fields()

        shows_working = not has_pad or (self._fold.isChecked() and not self._fold.isHidden())
        self._details.setVisible(shows_working)
        if shows_working:
            self._working.show_content(self.content(), analysis.class_labels)

    def _answer_pad(self) -> None:
        """Answers what is on the pad, which during a stroke is ahead of the session's probe."""
        shown = self.session.analysis.model
        if shown is None:
            self._show_hint(_("The probe needs a model. Add some points first."))
            return
        model, sample = probed(shown, replace(self.session.view, probe=self._pad.probe))
        if sample is None:
            self._show_hint(_("Draw on the pad, or start from a real row. Rub out a part, and the model fills it in."))
        elif not is_quick_to_answer(model, sample):
            self.run_in_background(_("Filling in"), partial(_answer, model, sample), self._show_answer)
        else:
            self.drop_background()
            self._show_answer(_answer(model, sample))

    def _show_hint(self, words: str) -> None:
        self.drop_background()
        self._show_answer(([Paragraph(words)], {}))

    def _show_answer(self, answer: tuple[Content, dict[str, float]]) -> None:
        content, made_up = answer
        self._pad.show_made_up(made_up)
        self._answer.show_content(content, self.session.analysis.class_labels)

    def clear(self) -> None:
        self._show_answer(([], {}))

    def _show_fields(self) -> None:
        probe = self.session.view.probe or {}
        messages = self._messages
        made_up = self._made_up_fields()
        for (feature, _values), editor in zip(self._columns, self._editors, strict=False):
            value = probe.get(feature.name, math.nan)
            text = cell_text(feature, value)
            blank = _blank_text(feature, made_up.get(feature.name))
            if isinstance(editor, MessageField):
                editor.show_text(text or messages.get(feature.name, ""))
            elif isinstance(editor, ComboBox):
                editor.setItemText(0, blank)
                editor.show_value(text)
            else:
                editor.setPlaceholderText(blank)
                editor.show_text(typed_name(value) if math.isfinite(value) else text)

    def _made_up_fields(self) -> dict[str, float]:
        shown = self.session.analysis.model
        view = self.session.view
        if shown is None or view.probe is None:
            return {}
        if all(feature.name in view.probe or values is None for feature, values in self._columns):
            return {}
        model, sample = probed(shown, view)
        assert sample is not None
        return made_up_values(model, sample)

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
        pixel_count = len(analysis.document.dataset.pixels)
        inputs = [j for j in analysis.inputs if j >= pixel_count]
        for j in inputs[: MOST_FIELDS + 1]:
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
        return Field(feature.name, partial(self._enter, feature))

    def _enter(self, feature: Column, text: str) -> None:
        probe = dict(self.session.view.probe or {})
        try:
            probe[feature.name] = typed_cell(feature, text)
        except Refusal as refusal:
            self.session.show_refusal(refusal.notice)
            return
        self.session.show_message(None)
        typed = self.session.view.typed_probe | {feature.name: probe[feature.name]}
        known = {name: value for name, value in probe.items() if not math.isnan(value)}
        self.session.set_view(probe=known, typed_probe=typed)

    def _type_message(self, name: str, text: str) -> None:
        probe = dict(self.session.view.probe or {})
        probe.pop(name, None)
        self.session.set_view(probe=probe, probe_texts=self._messages | {name: text})


def _answer(model: Model, sample: Floats) -> tuple[Content, dict[str, float]]:
    return pad_content(model, sample), made_up_values(model, sample)


def _blank_text(feature: Column, made_up: float | None) -> str:
    if made_up is None:
        return _("(blank)")
    value = number(made_up) if feature.numeric else cell_text(feature, made_up)
    return _("(blank; made up: {value})").format(value=value)
