"""Actions that make, work and export an exercise, and the limits that an open one puts on other actions."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from core.exercises.edits import end_exercise, is_unattempted, reveal, start_again
from core.files.project import Project
from core.files.sources import Opened
from core.language import N_, _
from core.notices import Notice

from ..context import WindowContext
from ..dialogs.late import exercise_dialogs
from ..session.session import Session
from .edit import no_model
from .exporting import Exporting
from .project_files import ProjectFiles

# The actions whose results would give an answer away. A name that ends in a colon stands for all that start so.
REVEALING = (
    "export-parameters",
    "export-gallery",
    "export-answers",
    "export-samples",
    "export-mistakes",
    "export-test-mistakes",
    "export-selection",
    "export-scores",
    "export-casewise",
    "export-report",
    "predict",
    "samples",
    "layer:samples",
    "keep-samples",
    "test-file",
    "tune",
    "probe-row",
    "mistakes",
    "held-out",
    "fisher",
    "principal",
    "projection",
    "em:",
    "map:",
    "layer:map",
    "layer:boundary",
    "layer:arrow",
    "layer:errors",
)


def add_exercise_actions(context: WindowContext, window: QWidget, files: ProjectFiles, exporting: Exporting) -> None:
    session = context.session
    last: Project | None = None  # the exercise that was started last, as its seed makes it

    def start(project: Project) -> None:
        def show() -> None:
            nonlocal last
            last = project
            files.show(Opened(project))
            session.set_saved(True)  # its seed makes it again

        if not session.finish_typing():
            return
        if last and is_unattempted(last.document, session.document):
            show()
        else:
            files.maybe_save(show)

    def new() -> None:
        exercise_dialogs.NewExerciseDialog(window, session.document.exercise, start)

    def choose() -> None:
        if session.finish_typing():
            session.wait_for(lambda: not session.pending, ask_for_questions)

    def ask_for_questions() -> None:
        if isValid(context) and not no_model(session):  # the window may have been rebuilt during the fit
            exercise_dialogs.QuestionsDialog(window, context, on_data_left_out)

    def on_data_left_out() -> None:
        files.ask_for_a_new_name()
        wording = N_(
            "The exercise keeps only the model's columns and the class, and no test rows. Undo brings back the rest."
        )
        session.show_message(Notice("data-left-out", wording))

    def no_exercise() -> str:
        if session.document.exercise:
            return ""
        return _("There is no exercise. Make a new one, or choose questions first.")

    def none_open() -> str:
        if session.document.unanswered:
            return ""
        return no_exercise() or _("No question is open.")

    context.add("exercise:new", _("New exercise…"), new)
    context.add("exercise:questions", _("Make this an exercise…"), choose, unless=partial(no_model, session))
    for name, text, edit, unless in (
        ("exercise:restart", _("Start again"), start_again, no_exercise),
        ("exercise:reveal", _("Reveal all the answers"), reveal, none_open),
        ("exercise:end", _("End the exercise"), end_exercise, no_exercise),
    ):
        context.add(name, text, partial(session.apply, text, edit), unless=unless)
    for name, text in (
        ("exercise:sheet", _("Export the exercise sheet…")),
        ("exercise:key", _("Export the answer key…")),
    ):
        context.add(name, text, partial(exporting.ask, name), unless=lambda: no_exercise() or no_model(session))


def restrict_revealing_actions(context: WindowContext) -> None:
    """Call it once every action exists."""
    session = context.session
    for name in context.actions:
        if name in REVEALING or name.partition(":")[0] + ":" in REVEALING:
            context.restrict(name, partial(why_hidden, session))
    for layer in ("means", "ellipses"):
        context.restrict(f"layer:{layer}", partial(_why_layer_hidden, session, layer))


def why_hidden(session: Session) -> str:
    if session.document.unanswered:
        return _("It is hidden until the exercise's questions are answered or revealed.")
    return ""


def _why_layer_hidden(session: Session, layer: str) -> str:
    return why_hidden(session) if layer in session.document.concealed else ""
