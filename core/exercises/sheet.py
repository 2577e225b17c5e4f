"""An exercise on paper: the sheet that is handed out, and its answer key."""

from __future__ import annotations

from dataclasses import replace
from itertools import filterfalse

from ..analysis.analysis import Analysis
from ..analysis.document import Document, Exercise, View
from ..content.elements import Content, Element, Equation, Fold, Heading, Paragraph, unfolded
from ..edits.exercise import end_exercise, start_again
from ..explanations.pages.working import derivation_content
from ..language import N_, _
from ..notices import Refusal
from ..plane.build import build_scene
from ..plane.scene import Scene
from .givens import givens_content
from .questions import prompt
from .solutions import solution_content, view_for


def exercise_of(document: Document) -> Exercise:
    if document.exercise is None:
        raise Refusal("no-exercise", N_("There is no exercise. Make a new one, or choose questions first."))
    return document.exercise


def sheet_title(document: Document, key: bool) -> str:
    title = (document.notes.title if document.notes else "") or _("Exercise")
    return _("{title}: answer key").format(title=title) if key else title


def statement(document: Document) -> list[str]:
    """The text of each step of the notes, which may be Markdown."""
    return [step.text for step in document.notes.steps] if document.notes else []


def sheet_content(analysis: Analysis, view: View) -> Content:
    """The whole sheet but its figure, with the statement as it was typed."""
    content: Content = [Heading(sheet_title(analysis.document, key=False))]
    content += map(Paragraph, statement(analysis.document))
    for title, section in sheet_sections(analysis, view, key=False).items():
        content += [Heading(title), *section]
    return content


def sheet_sections(analysis: Analysis, view: View, key: bool) -> dict[str, Content]:
    """What follows the statement. A student's own answers are in neither the sheet nor the key."""
    document, model = analysis.document, analysis.deciding()
    exercise = exercise_of(document)
    problem = givens_content(analysis)
    if document.credit:
        problem.append(Paragraph(document.credit))
    advice = Paragraph(_("Give each number as a fraction, or to three significant digits."))
    questions: Content = [] if key else [advice]
    for number, question in enumerate(exercise.questions, 1):
        questions.append(Paragraph(f"{number}. {prompt(question, model)}"))
        questions += solution_content(question, analysis) if key else []
    if exercise.kind:
        questions.append(Paragraph(_("This exercise was made with seed {seed}.").format(seed=exercise.seed)))
    if not key:
        return {_("What is given"): problem, _("Questions"): questions}
    working = list(filterfalse(_is_proof, derivation_content(analysis, _asked_view(analysis, view))))
    return {_("What is given"): problem, _("Answers"): questions, _("Working"): working}


def _is_proof(element: Element) -> bool:
    """A fold in symbols alone is the same for every exercise, so a key leaves it to the Working tab."""
    return isinstance(element, Fold) and not any(isinstance(inner, Equation) for inner in unfolded(element.elements))


def _asked_view(analysis: Analysis, view: View) -> View:
    view = replace(view, probe=None, exact=True)
    for question in reversed(exercise_of(analysis.document).questions):
        view = view_for(question, analysis.deciding(), view)
    return view


def sheet_scene(analysis: Analysis, view: View, key: bool) -> Scene | None:
    """The sheet's figure hides what an unanswered exercise hides. Given tables have nothing else to draw."""
    document = analysis.document
    if document.given and document.given.levels and not key:
        return None
    view = replace(_asked_view(analysis, view), overlays=(), sample_count=0)
    return build_scene(replace(analysis, document=(end_exercise if key else start_again)(document)), view)
