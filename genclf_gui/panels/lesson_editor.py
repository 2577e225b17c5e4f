"""Writes a lesson beside the canvas. It stands in the place of the lesson's card, above the tabs."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QSizePolicy,
    QTabWidget,
    QToolButton,
    QWidget,
)

from core.analysis.document import Document, LessonStep, Notes, PictureSlot, Prediction
from core.exercises import writing
from core.exercises.quantities import QUANTITIES
from core.language import N_, _

from ..context import SessionView, WindowContext
from ..painting.sprites import icon
from ..session.lesson_writer import LessonWriter
from ..widgets.controls import (
    ComboBox,
    boxed,
    button,
    check_box,
    column,
    configured,
    label,
    row,
    scrolling,
    set_checked,
)
from ..widgets.notes_label import NotesLabel
from .lesson_steps import StepStrip

TYPING_PAUSE = 700  # milliseconds, after which what was typed is one step of undo
MOST_CHOICES = 5  # but a question that came with more keeps them
PAGE_HEIGHT = 190
CONTROLS = {  # those that a step can point at
    "model": N_("Model"),
    "shared": N_("Shared covariance"),
    "given": N_("The priors' sliders"),
    "threshold": N_("Threshold"),
    "layers": N_("Layers"),
    "tool:point": N_("Point"),
    "tool:brush": N_("Brush"),
    "tool:move": N_("Move"),
    "tool:probe": N_("Probe"),
    "lesson-do": N_("Do it"),
}
TABS = ("model", "probe", "working", "compare", "evaluate", "data", "statistics")  # a step can hide these
PARTS = {  # and these
    "w-and-b": N_("w and b"),
    "settings": N_("The model's settings"),
    "features": N_("Features"),
    "show": N_("Layers"),
}


class LessonEditor(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext, panel: Callable[[], str]) -> None:
        """`panel` names the tab that is on show."""
        super().__init__(context)
        self._writer = LessonWriter(self.session, panel, self)
        self.banner = PictureBanner(context, self._writer)
        self._previewing = False
        self._typed = False  # whether the fields have words that the lesson has not
        self._shown: Notes | None = None
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self._pause.timeout.connect(self._enter_words)

        self._title = configured(QLineEdit(), accessibleName=_("Title"), placeholderText=_("The lesson's title"))
        self._previewed = label(_("This is what students see."), "quiet")
        self._preview = configured(button(_("Preview"), self._show_preview), objectName="lesson-preview")
        self._resume = configured(button(_("Edit"), self.begin), objectName="lesson-edit")
        done = configured(button(_("Done"), self._finish), objectName="lesson-done")
        head = row(self._title, self._previewed, self._preview, self._resume, done, spacing=4)
        head.setStretchFactor(self._previewed, 1)
        self._strip = StepStrip(context)
        self._pages = configured(QTabWidget(), objectName="lesson-pages", documentMode=True)
        self._pages.setAccessibleName(_("Parts of the step"))
        self._pages.tabBar().setDrawBase(False)
        self._pages.setFixedHeight(self.theme.px(PAGE_HEIGHT))
        self._pages.setStyleSheet("QTabBar::tab { padding: 4px 7px }")
        self._add_pages()
        self._body = boxed(column(self._strip, self._step_buttons(), self._pages, spacing=3))
        self._card = QFrame()
        self._card.setProperty("role", "card")
        self._card.setLayout(column(head, self._body, margin=8))
        self.setLayout(column(self._card))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

        self._watch_typing(self._title)
        self._strip.currentRowChanged.connect(self._writer.choose)
        self._strip.move_wanted.connect(self._writer.move)
        self._strip.removal_wanted.connect(self._writer.remove)
        self._writer.typing_wanted.connect(self._enter_words)
        self._writer.panel_wanted.connect(context.panel_wanted)
        context.page_changed.connect(self._writer.keep_soon)
        self.session.unloading.connect(self._forget_lesson)

    def _step_buttons(self) -> QWidget:
        add = configured(button(_("Add a step"), self._add), objectName="lesson-add")
        add.setToolTip(_("It comes after this one, and begins with the same picture."))
        self._earlier = self._tool("back", _("Move the step earlier"), partial(self._move_by, -1))
        self._later = self._tool("forward", _("Move the step later"), partial(self._move_by, 1))
        remove = configured(button(_("Remove the step"), self._writer.remove), objectName="lesson-remove")
        return boxed(row(add, self._earlier, self._later, None, remove, spacing=4))

    def _tool(self, picture: str, name: str, run: Callable[[], object]) -> QToolButton:
        tool = configured(QToolButton(), accessibleName=name, toolTip=name)
        tool.setIcon(icon(picture, self.theme.ink))
        tool.clicked.connect(lambda: run())
        return tool

    def _add_pages(self) -> None:
        """In the order in which a student meets them."""
        writer = self._writer
        self._text = self._words(_("Text of the step"), _("What students read. **Bold**, and formulas such as $x^2$."))
        self._question = self._words(_("Question"), _("What students are to predict"), typeset=False)
        self._task = self._words(_("Task"), _("What students are to do, such as “Untick Shared covariance”"))
        self._outcome = self._words(_("Explanation"), _("Shown once the question is answered and the task is done"))
        self._choices = Choices(self._watch_typing, self._choose_answer)
        self._has_result = check_box(_("“Do it” leads to a second picture"), partial(writer.set_has_picture, True))
        self._pointer = ComboBox(_("Point at"), {}, lambda names: writer.change(pointer=names))
        self._has_start = check_box(_("The step has its own picture"), partial(writer.set_has_picture, False))
        self._has_start.setToolTip(_("Without one, it leaves the canvas as it is, and keeps no copy of the rows."))
        self._markdown = check_box(_("Markdown, with formulas such as $x^2$"), self._set_markdown)
        parts = {name: self.context.actions[f"panel:{name}"].text() for name in TABS}
        parts |= {name: _(title) for name, title in PARTS.items()}
        self._hides = TickMenu(_("Hide from students"), parts, lambda names: writer.change(hides=frozenset(names)))
        numbers = {key: _(quantity.title) for key, quantity in QUANTITIES.items()}
        self._watch = TickMenu(_("Numbers to keep in sight"), numbers, lambda keys: writer.change(watch=keys))
        self._watch.setToolTip(_("Each is shown before and after. With none ticked, the usual ones that change are."))
        pages = {
            _("Text"): column(self._text),
            _("Question"): column(self._question, self._choices, spacing=3),
            _("Task"): column(self._task, self._has_result, row(label(_("Point at")), self._pointer), spacing=3),
            _("Explanation"): column(self._outcome),
            _("More"): column(self._watch, self._hides, self._has_start, self._markdown, None),
        }
        self._page_titles = list(pages)
        for title, layout in pages.items():
            layout.setContentsMargins(0, 6, 0, 0)
            self._pages.addTab(boxed(layout), title)

    def _words(self, name: str, hint: str, typeset: bool = True) -> Words:
        words = Words(self.context, name, hint, typeset)
        self._watch_typing(words.field)
        return words

    # What the user does

    def begin(self) -> None:
        if self._previewing:  # whatever was tried out in the preview is no part of the lesson
            self._writer.choose(min(self.session.view.step, len(self.session.document.steps) - 1))
        else:
            self._writer.begin()
        self._focus_text()

    def _show_preview(self) -> None:
        if slot := self._writer.slot:
            self._writer.end(slot.step)
            self._previewing = self._writer.slot is None
            self.refresh()
            self._resume.setFocus()

    def _finish(self) -> None:
        self._previewing = False
        self._writer.finish()
        self.refresh()

    def _forget_lesson(self) -> None:
        self._previewing = False
        self._typed = False

    def _add(self) -> None:
        self._writer.add()
        self._focus_text()

    def _focus_text(self) -> None:
        self._pages.setCurrentIndex(0)
        self._text.field.setFocus()

    def _move_by(self, by: int) -> None:
        self._writer.move(self._strip.currentRow() + by)

    def _set_markdown(self, on: bool) -> None:
        self._writer.edit(_("Edit the step"), partial(writing.change_lesson, markdown=on))

    # Typing. The words enter the lesson at a pause, and before anything else happens.

    def _watch_typing(self, field: QLineEdit | QPlainTextEdit) -> None:
        field.textChanged.connect(self._on_typed)
        field.installEventFilter(self)

    def _on_typed(self) -> None:
        self._typed = True
        self._pause.start()

    def _choose_answer(self) -> None:
        self._typed = True
        self._enter_words()

    def _enter_words(self) -> None:
        slot = self._writer.slot
        if not (self._typed and slot):
            return
        self._typed = False
        title = self._title.text()
        words = {
            "text": self._text.text,
            "prediction": writing.prediction_of(self._question.text, self._choices.texts, self._choices.right),
            "task": self._task.text,
            "outcome": self._outcome.text,
        }

        def edit(document: Document) -> Document:
            return writing.change_lesson(writing.change_step(document, slot.step, **words), title=title)

        self.session.apply(_("Typing"), edit)

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        """The fields have no undo of their own: it is the window's, with every other edit."""
        if event.type() == QEvent.Type.FocusOut:
            self._enter_words()
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        keys = QKeySequence.StandardKey
        for key, run in ((keys.Undo, self.session.undo), (keys.Redo, self.session.redo)):
            if event.matches(key):
                self._enter_words()
                run()
                return True
        return False

    # Showing the lesson

    def refresh(self) -> None:
        document = self.session.document
        notes = document.notes
        slot = self._writer.slot
        if slot or notes is None:
            self._previewing = False
        self._card.setVisible(bool(slot) or self._previewing)
        for part in (self._title, self._preview, self._body):
            part.setVisible(bool(slot))
        for part in (self._previewed, self._resume):
            part.setVisible(not slot)
        self.banner.show_slot(document, slot)
        if not (notes and slot) or notes is self._shown:
            return
        self._shown = notes
        self.context.pointer_wanted.emit(())
        self._strip.show_steps(document, slot.step)
        self._earlier.setEnabled(slot.step > 0)
        self._later.setEnabled(slot.step + 1 < len(notes.steps))
        step = notes.steps[slot.step]
        self._show_options(notes, step)
        if not self._typed:
            self._show_words(notes, step)

    def _show_words(self, notes: Notes, step: LessonStep) -> None:
        prediction = step.prediction or Prediction("", (), 0)
        _show_line(self._title, notes.title)
        self._text.show_text(step.text, notes.markdown)
        self._question.show_text(prediction.question, notes.markdown)
        self._choices.show_prediction(prediction)
        self._task.show_text(step.task, notes.markdown)
        self._outcome.show_text(step.outcome, notes.markdown)

    def _show_options(self, notes: Notes, step: LessonStep) -> None:
        set_checked(self._has_start, step.start is not None)
        set_checked(self._has_result, step.sets_up)
        set_checked(self._markdown, notes.markdown)
        controls: dict[tuple[str, ...], str] = {(): _("Nothing")}
        controls |= {(name,): _(title) for name, title in CONTROLS.items()}
        controls.setdefault(step.pointer, _("Another control"))
        self._pointer.set_options(controls)
        self._pointer.show_value(step.pointer)
        self._watch.show_ticks(step.watch)
        self._hides.show_ticks(step.hides)
        marks = [" •" if part else "" for part in (step.text, step.prediction, step.task or step.sets_up, step.outcome)]
        is_unfinished = step.prediction is not None and not writing.is_complete(step.prediction)
        if is_unfinished:
            marks[1] = " !"
        self._pages.setTabToolTip(1, _("Give two or more choices, and mark the right one.") if is_unfinished else "")
        for at, mark in enumerate(marks):
            self._pages.setTabText(at, self._page_titles[at] + mark)


class PictureBanner(QFrame):
    """Above the canvas: which picture of which step it is."""

    def __init__(self, context: WindowContext, writer: LessonWriter) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._writer = writer
        self._words = configured(label(wrap=True), objectName="lesson-picture")
        self._before = QRadioButton(_("At the start"))
        self._after = QRadioButton(_("After “Do it”"))
        self._before.clicked.connect(lambda: self._show(after=False))
        self._after.clicked.connect(lambda: self._show(after=True))
        layout = row(self._words, self._before, self._after, spacing=10)
        layout.setContentsMargins(10, 0, 10, 0)
        layout.setStretchFactor(self._words, 1)
        self.setLayout(layout)
        self.setMinimumHeight(context.theme.px(28))
        self.hide()

    def _show(self, after: bool) -> None:
        if slot := self._writer.slot:
            self._writer.show(PictureSlot(slot.step, after))

    def show_slot(self, document: Document, slot: PictureSlot | None) -> None:
        self.setVisible(slot is not None)
        if slot is None:
            return
        step = document.steps[slot.step]
        has_both = step.start is not None and step.sets_up
        if writing.picture_in(document, slot) is None:
            wording = _("Step {step} has no picture, so changes here are not kept with it.")
        elif slot.after and not has_both:
            wording = _("The picture that “Do it” brings in step {step}. It keeps what you change.")
        else:
            wording = _("The picture of step {step}. It keeps what you change.")
        self._words.setText(wording.format(step=slot.step + 1))
        for choice in (self._before, self._after):
            choice.setVisible(has_both)
        (self._after if slot.after else self._before).setChecked(True)


class Words(QWidget):
    """A field for a text. One with formulas is shown typeset beneath it."""

    def __init__(self, context: WindowContext, name: str, hint: str, typeset: bool) -> None:
        super().__init__()
        self._typeset = typeset
        self._shown = ""
        self.field = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True, undoRedoEnabled=False)
        self.field.setAccessibleName(name)
        self._label = configured(NotesLabel(context.session, context.theme), accessibleName=_("Preview"))
        self._preview = scrolling(column(self._label, None, margin=4), _("Preview"))
        self._preview.hide()
        for part in (self.field, self._preview):
            part.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
            part.setMinimumHeight(self.fontMetrics().height() + 10)
        self.setLayout(column(self.field, self._preview, spacing=3))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)

    @property
    def text(self) -> str:
        return self.field.document().toRawText().replace("\u2029", "\n")  # plain text would lose no-break spaces

    def show_text(self, text: str, markdown: bool) -> None:
        if text != self.text:
            with QSignalBlocker(self.field):
                self.field.setPlainText(text)
                self.field.moveCursor(self.field.textCursor().MoveOperation.End)
        shown = text if self._typeset and markdown and "$" in text else ""
        self._preview.setVisible(bool(shown))
        if shown != self._shown:
            self._shown = shown
            self._label.show_notes(shown, markdown)


class Choices(QWidget):
    """A question's choices, of which one is marked as right. There is always a blank line for one more."""

    def __init__(self, watch_typing: Callable[[QLineEdit], None], marked: Callable[[], None]) -> None:
        super().__init__()
        self._watch_typing = watch_typing
        self._marks = QButtonGroup(self)
        self._marks.idClicked.connect(lambda _at: marked())
        self._fields: list[QLineEdit] = []
        self._rows: list[QWidget] = []
        self._layout = column(spacing=2)
        self.setLayout(self._layout)

    @property
    def texts(self) -> list[str]:
        return [field.text() for field in self._fields]

    @property
    def right(self) -> int:
        return self._marks.checkedId()

    def show_prediction(self, prediction: Prediction) -> None:
        while len(self._fields) < max(MOST_CHOICES, len(prediction.choices)):
            self._add_row()
        for at, field in enumerate(self._fields):
            _show_line(field, prediction.choices[at] if at < len(prediction.choices) else "")
        self._marks.button(prediction.right).setChecked(True)
        self._show_rows()

    def _add_row(self) -> None:
        at = len(self._fields)
        name = _("Choice {number}").format(number=at + 1)
        field = configured(QLineEdit(), accessibleName=name, placeholderText=name)
        field.textChanged.connect(self._show_rows)
        self._watch_typing(field)
        mark = QRadioButton(_("Right answer"))
        mark.setAccessibleName(_("Choice {number} is right").format(number=at + 1))
        self._marks.addButton(mark, at)
        self._fields.append(field)
        self._rows.append(boxed(row(field, mark)))
        self._layout.addWidget(self._rows[-1])

    def _show_rows(self) -> None:
        last = max((at for at, text in enumerate(self.texts) if text), default=0)
        for at, line in enumerate(self._rows):
            line.setVisible(at <= max(last + 1, self.right))


class TickMenu(QPushButton):
    """A button whose menu ticks any of some names. It says how many are ticked."""

    def __init__(self, name: str, titles: Mapping[str, str], ticked: Callable[[tuple[str, ...]], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._ticked = ticked
        menu = QMenu(self)
        self._ticks = {key: configured(menu.addAction(title), checkable=True) for key, title in titles.items()}
        menu.triggered.connect(self._report)
        self.setMenu(menu)

    def _report(self) -> None:
        self._ticked(tuple(key for key, tick in self._ticks.items() if tick.isChecked()))

    def show_ticks(self, keys: Collection[str]) -> None:
        for key, tick in self._ticks.items():
            tick.setChecked(key in keys)
        self.setText(f"{self.accessibleName()} ({len(keys)})" if keys else self.accessibleName())


def _show_line(field: QLineEdit, text: str) -> None:
    if text != field.text():
        with QSignalBlocker(field):
            field.setText(text)
            field.setCursorPosition(0)
