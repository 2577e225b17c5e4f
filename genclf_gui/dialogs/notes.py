"""Writes a lesson into any project."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit, QWidget

from core.analysis.document import LessonStep, Notes
from core.language import _

from ..context import WindowContext
from ..widgets.controls import button, check_box, column, configured, label, row, scrolling, set_checked
from ..widgets.notes_label import NotesLabel
from .dialog import Answers, FormDialog, Role, ask


class NotesDialog(FormDialog):
    def __init__(self, parent: QWidget, context: WindowContext, panel: str) -> None:
        super().__init__(parent, _("Write notes"), _("OK"))
        session = context.session
        notes = session.document.notes
        self._session = session
        self._panel = panel
        self._sequel = notes.sequel if notes else ""
        self._steps = list(notes.steps) if notes and notes.steps else [LessonStep("")]
        self._title = configured(QLineEdit(notes.title if notes else ""), accessibleName=_("Title"))
        self._list = configured(QListWidget(), accessibleName=_("Steps"), minimumWidth=190, maximumWidth=190)
        self._text = configured(
            QPlainTextEdit(), accessibleName=_("Text of the step"), tabChangesFocus=True, minimumWidth=380
        )
        self._sets_up = check_box(
            _("“Do it” brings back the points, model, view and tab that are open now"), self._store_setup
        )
        self._markdown = check_box(_("Markdown, with formulas such as $x^2$"), lambda _on: self._show_preview())
        set_checked(self._markdown, notes.markdown if notes else True)
        self._preview = configured(NotesLabel(session, context.theme), accessibleName=_("Preview"))
        preview = scrolling(column(self._preview, None, margin=6), _("Preview"))
        preview.setMinimumHeight(context.theme.px(130))
        self._list.currentRowChanged.connect(self._show_step)
        self._text.textChanged.connect(self._store_text)
        buttons = row(button(_("Add a step"), self._add), button(_("Remove the step"), self._remove), None)
        words = _(
            "Notes are saved in the project, so a lesson is one file. For each step, arrange the window and then come "
            "back here."
        )
        self.setMinimumWidth(context.theme.px(740))
        self._show_list(0)
        steps = row(self._list, column(self._text, self._markdown, preview, self._sets_up))
        self.fill(row(label(_("Title")), self._title), steps, buttons, label(words, "quiet", wrap=True))

    def submit(self) -> None:
        self._session.apply(_("Write notes"), lambda document: replace(document, notes=self._notes()))

    def reject(self) -> None:
        if self._notes() == self._session.document.notes:
            super().reject()
            return
        answers: Answers = {
            _("Keep them"): (Role.AcceptRole, self.confirm.click),
            _("Discard"): (Role.DestructiveRole, super().reject),
            _("Cancel"): (Role.RejectRole, None),
        }
        ask(self, _("The notes have changed. Keep the changes?"), answers)

    def _notes(self) -> Notes | None:
        steps = tuple(step for step in self._steps if step != LessonStep(""))
        if not steps:
            return None
        return Notes(self._title.text().strip(), steps, self._markdown.isChecked(), self._sequel)

    def _show_list(self, current: int) -> None:
        with QSignalBlocker(self._list):
            self._list.clear()
            self._list.addItems([self._list_text(at) for at in range(len(self._steps))])
        self._list.setCurrentRow(current)

    def _list_text(self, at: int) -> str:
        one_line = " ".join(self._steps[at].text.split())
        return f"{at + 1}. {one_line[:22]}"

    def _show_step(self, at: int) -> None:
        step = self._steps[at]
        with QSignalBlocker(self._text):
            self._text.setPlainText(step.text)
        set_checked(self._sets_up, step.sets_up)
        self._show_preview()

    def _show_preview(self) -> None:
        self._preview.show_notes(self._text.toPlainText(), self._markdown.isChecked())

    def _store_text(self) -> None:
        at = self._list.currentRow()
        self._steps[at] = replace(self._steps[at], text=self._text.toPlainText())
        self._list.item(at).setText(self._list_text(at))
        self._show_preview()

    def _store_setup(self, on: bool) -> None:
        at = self._list.currentRow()
        text = self._steps[at].text
        if on:
            self._steps[at] = self._session.document.as_step(self._session.view, self._panel, text)
        else:
            self._steps[at] = LessonStep(text)

    def _add(self) -> None:
        at = self._list.currentRow() + 1
        self._steps.insert(at, LessonStep(""))
        self._show_list(at)
        self._text.setFocus()

    def _remove(self) -> None:
        at = self._list.currentRow()
        del self._steps[at]
        self._steps = self._steps or [LessonStep("")]
        self._show_list(max(0, at - 1))
