"""The editor of a problem. The document always has a valid problem; what is not valid yet waits in its fields."""

from __future__ import annotations

from functools import partial

from core.analysis.document import Document, ProblemDocument
from core.analysis.edits import Edit
from core.analysis.edits.problem import (
    Entry,
    EntryGroup,
    enter,
    entry_count,
    entry_text,
    one_covariance,
    set_kind,
    share_covariance,
)
from core.fitting.problems.problem import GivenProblem
from core.fitting.spec import ModelSpec
from core.language import N_, _
from core.notices import Notice

from ..context import SessionView, WindowContext
from ..painting.sprites import icon
from ..widgets.controls import ComboBox, Field, action_button, check_box, column, label, row, set_checked
from .problem_form import FormShape, ProblemForm, shape_of, style_sheet

MOST_ENTRIES = 1000  # more fields would be slow to make


class ProblemEditor(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.setObjectName("problem")
        self.setStyleSheet(style_sheet(self.theme))
        self._form: ProblemForm | None = None
        self._shape: FormShape | None = None
        self._problem: GivenProblem | None = None  # the one that the fields show
        self._fractions = False  # whether they were filled with fractions
        self._typed: dict[Entry, str] = {}  # what is being typed, or was refused
        self._entered: set[Entry] = set()  # what was typed before, which a new prior or weight leaves alone
        self._refusals: dict[EntryGroup, Notice] = {}
        self._warned_at: ModelSpec | None = None  # the settings when the refusals stopped a command, such as saving
        self._typing: tuple[Document, Document] | None = None  # the document at the first keystroke, and at the last
        self._changing = False  # whether the document is changing because of this editor

        self._kind = ComboBox(_("Kind of problem"), {False: _("Gaussians"), True: _("Categories")}, self._choose_kind)
        self._shared = check_box(_("One Σ for all classes"), self._share)
        self._too_large = label(_("This problem has too many numbers to show here. Edit its file."), "quiet", wrap=True)
        self._holder = column()
        context.actions["problem:add-feature"].setIcon(icon("add", self.theme.ink))
        adders = (action_button(context.actions[name]) for name in ("add-class", "problem:add-feature"))
        head = row(label(_("PROBLEM"), "section"), self._kind, spacing=12)
        self.setLayout(column(head, self._holder, self._too_large, self._shared, row(*adders, None), spacing=5))
        self.session.typing_wanted.connect(self._warn)
        self.session.unloading.connect(self._forget_typing)

    def refresh(self) -> None:
        document = self.session.document
        fractions = self.session.view.exact
        if not isinstance(document, ProblemDocument):
            return
        problem = document.problem
        if not self._changing and problem != self._problem:  # by a drag, or an undo
            self._forget_typing()
        self._kind.show_value(bool(problem.levels))
        self._shared.setVisible(not problem.levels)
        set_checked(self._shared, one_covariance(document))
        shape = shape_of(document)
        if shape != self._shape:
            self._shape = shape
            self._problem = None
            self._build(problem)
        if fractions != self._fractions:
            self._fractions = fractions
            self._problem = None
        if self._form:
            self._form.show_names(document)
            self._show_numbers(self._form, problem)
        self._problem = problem

    def _build(self, problem: GivenProblem) -> None:
        if self._form:
            self._mark_fields_unmodified()
            self._form.hide()
            self._form.deleteLater()
        self._form = ProblemForm(self.context) if entry_count(problem) <= MOST_ENTRIES else None
        self._too_large.setVisible(self._form is None)
        form = self._form
        if form:
            self._holder.addWidget(form)
            form.show()
            form.chain(self._kind)
            form.entered.connect(self._finish)
            form.extended.connect(self._apply)
            form.reduced.connect(partial(self._apply, keep_typed=False))
            for entry, field in form.numbers.items():
                field.textEdited.connect(partial(self._type, entry))
                field.cancelled.connect(partial(self._cancel, entry.group))

    def _show_numbers(self, form: ProblemForm, problem: GivenProblem) -> None:
        """A field keeps its spelling, such as 1/2 or 0.5, for as long as its number stays the same."""
        for entry, field in form.numbers.items():
            typed = self._typed.get(entry, self._typed.get(entry.mirror))
            value = entry.value(problem)
            if typed is not None:
                field.show_text(typed)
            elif self._problem is None or value != entry.value(self._problem):
                field.show_text(entry_text(value, self._fractions))
            field.show_refused(entry.group in self._refusals)
        for group, refusal_label in form.refusals.items():
            refusal = self._refusals.get(group)
            refusal_label.setVisible(refusal is not None)
            if refusal:
                wording = _("{reason} The old numbers still hold, and Esc brings them back.")
                refusal_label.setText(wording.format(reason=refusal.message))

    # Typing

    def _type(self, entry: Entry, text: str) -> None:
        """Every keystroke that leaves the numbers valid shows at once."""
        self._typed.pop(entry.mirror, None)
        self._typed[entry] = text
        start = self._document_before_typing()
        after, refusals = enter(start, self._typed, self._entered)
        self._refusals = {group: refusals[group] for group in self._refusals if group in refusals}
        self._preview(self.session.document if entry.group in refusals else after)
        self._typing = start, self.session.document

    def _document_before_typing(self) -> Document:
        if self._typing and self._typing[1] is self.session.document and self.session.in_gesture:
            return self._typing[0]
        return self.session.document

    def _preview(self, document: Document) -> None:
        self._changing = True
        try:
            self.session.preview(lambda _document: document)
            self.refresh()
        finally:
            self._changing = False

    def _finish(self) -> None:
        if not self._typed or not isinstance(self.session.document, ProblemDocument):
            return
        start = self._document_before_typing()
        after, self._refusals = enter(start, self._typed, self._entered)
        self._preview(after)
        self._entered.update(self._typed)
        self._typed = {entry: text for entry, text in self._typed.items() if entry.group in self._refusals}
        self._typing = None
        self._warned_at = None
        self.session.commit(_("Change the problem"))
        if self._refusals:
            wording = N_("Some numbers in the sidebar are not valid yet, so everything still shows the old ones.")
            self.session.show_message(Notice("not-valid-yet", wording), failed=True)
        if after is not start and self.session.view.bounds is None:
            self.session.fitter.reset_view()

    def _cancel(self, group: EntryGroup) -> None:
        start = self._document_before_typing()
        self._mark_fields_unmodified()
        self._typed = {entry: text for entry, text in self._typed.items() if entry.group != group}
        self._refusals.pop(group, None)
        self._typing = None
        self._problem = None
        self._preview(start)
        self.session.commit(_("Change the problem"))

    def _mark_fields_unmodified(self) -> None:
        for field in self.findChildren(Field):
            field.setModified(False)

    def _forget_typing(self) -> None:
        if self._typed:
            self._mark_fields_unmodified()
            self._problem = None
        self._typed = {}
        self._entered = set()
        self._refusals = {}
        self._typing = None

    def _finish_fields(self) -> None:
        for field in self.findChildren(Field):
            field.finish()

    def _warn(self) -> None:
        """Before the work is saved, exported or closed without numbers that the fields show."""
        self._finish_fields()
        document = self.session.document
        is_shown = isinstance(document, ProblemDocument) and document.problem == self._problem
        if self._refusals and document.spec != self._warned_at and is_shown:
            self._warned_at = document.spec
            wording = N_("{reason} Correct it, or repeat the command to go on with the old numbers.")
            self.session.show_refusal(Notice("not-valid-yet", wording, reason=next(iter(self._refusals.values()))))

    # Changing the shape

    def _apply(self, text: str, edit: Edit, keep_typed: bool = True) -> None:
        self._finish_fields()
        if not keep_typed:
            self._forget_typing()
        self._changing = True
        try:
            self.session.apply(text, edit)
        finally:
            self._changing = False
        self._finish()  # a refusal may name what was renamed
        self.refresh()

    def _choose_kind(self, categories: bool) -> None:
        self._apply(_("Change the problem"), partial(set_kind, categories=categories), keep_typed=False)

    def _share(self, shared: bool) -> None:
        self._apply(_("Change the problem"), partial(share_covariance, shared=shared), keep_typed=False)
