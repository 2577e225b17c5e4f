"""Making an exercise: a fresh one from a seed, or questions on the open project."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from core.analysis.document import Exercise, Question
from core.exercises.answers import right_answer
from core.exercises.edits import set_questions
from core.exercises.generate import KINDS, MOST_SEED, fresh_seed, generate
from core.exercises.questions import for_students, point_texts, possible_questions, prompt, suggested_point, typed_point
from core.files.project import Project
from core.language import _
from core.notices import Refusal

from ..context import WindowContext
from ..widgets.controls import ComboBox, IntegerBox, configured, label
from .dialog import FormDialog


class NewExerciseDialog(FormDialog):
    def __init__(self, parent: QWidget, last: Exercise | None, start: Callable[[Project], None]) -> None:
        super().__init__(parent, _("New exercise"), _("Start"))
        self._start = start
        self._kind = ComboBox(_("Kind"), {name: _(kind.title) for name, kind in KINDS.items()}, lambda _name: None)
        self._kind.show_value(last.kind if last and last.kind in KINDS else "points")
        self._seed = IntegerBox(_("Seed"), 0, MOST_SEED, fresh_seed())
        form = QFormLayout()
        for field in (self._kind, self._seed):
            form.addRow(field.accessibleName(), field)
        self.fill(form, label(_("The same kind and seed give the same problem on any computer."), "quiet", wrap=True))

    def submit(self) -> None:
        self._start(Project(*generate(self._kind.value, self._seed.value())))


class QuestionsDialog(FormDialog):
    def __init__(self, parent: QWidget, context: WindowContext, on_data_left_out: Callable[[], None]) -> None:
        """`on_data_left_out` is called if the exercise leaves out some of the project's data."""
        super().__init__(parent, _("Choose the questions"), _("Start"))
        self._context = context
        self._on_data_left_out = on_data_left_out
        session = context.session
        self._model = session.analysis.deciding()
        self._pair = session.analysis.pair(session.view.pair)
        before = session.document.exercise.questions if session.document.exercise else ()
        self._ticked = {_subject(question) for question in before}
        self._offered: list[Question] = []

        self._point = configured(QLineEdit(self._first_point(before)), accessibleName=_("At the point"))
        self._point.setToolTip(_("A value for each feature, with commas between them."))
        self._list = configured(QListWidget(), accessibleName=_("Questions"), wordWrap=True, spacing=2)
        self._list.setMinimumSize(context.theme.px(500), context.theme.px(250))
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.itemChanged.connect(self._tick)
        self._point.textChanged.connect(self._offer)
        form = QFormLayout()
        form.addRow(self._point.accessibleName(), self._point)
        about = _(
            "The project's notes are the exercise's statement. What would give an answer away stays hidden until it "
            "is answered or revealed. That is for practice, not for secrecy: anyone with the file can reveal it all."
        )
        self.fill(self._list, form, label(about, "quiet", wrap=True))
        self._offer()

    def _first_point(self, before: tuple[Question, ...]) -> str:
        for question in before:
            try:
                right_answer(question, self._model)
            except Refusal:
                continue
            if question.at:
                return ", ".join(point_texts(self._model, dict(question.at)))
        return suggested_point(self._context.session.analysis, self._context.session.view)

    def _offer(self) -> None:
        try:
            at = typed_point(self._model, self._point.text())
        except Refusal as refusal:
            self.error_label.setText(str(refusal))
            return
        self.error_label.setText("")
        self._offered = possible_questions(self._model, at, self._pair)
        self._list.clear()
        for question in self._offered:
            item = QListWidgetItem(prompt(question, self._model))
            ticked = _subject(question) in self._ticked
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
            self._list.addItem(item)

    def _tick(self, item: QListWidgetItem) -> None:
        subject = _subject(self._offered[self._list.row(item)])
        if item.checkState() == Qt.CheckState.Checked:
            self._ticked.add(subject)
        else:
            self._ticked.discard(subject)

    def submit(self) -> None:
        typed_point(self._model, self._point.text())  # refuses a point that the list does not show
        session = self._context.session
        before = session.document
        students_copy = for_students(session.analysis)
        questions = [question for question in self._offered if _subject(question) in self._ticked]
        document = set_questions(students_copy, questions)
        session.apply(_("Choose the questions"), lambda _before: document)
        if students_copy is not before and session.document is document:
            self._on_data_left_out()
        self._context.panel_wanted.emit("exercise")


def _subject(question: Question) -> Question:
    """What is asked, wherever the point is."""
    return replace(question, at=(), answer=(), state="open")
