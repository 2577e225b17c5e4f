"""A lesson as one web page, with its text and a figure for each step."""

from __future__ import annotations

from dataclasses import dataclass, replace
from html import escape

from ...analysis.analysis import analyse
from ...analysis.document import Document, FigureStyle, LessonStep, Notes, View
from ...content.elements import Content, Grid
from ...content.html import Html
from ...data.conversion import cell_text
from ...data.dataset import Dataset
from ...exercises.lessons import take_step
from ...explanations.pages.compare import truth_content
from ...explanations.pages.evaluate import learning_page
from ...explanations.pages.probe import probe_content
from ...language import N_, _
from ...notices import Notice, Refusal
from ...plane.build import build_scene
from ...plane.probing import probed
from ...progress import tracked
from ..disk import PathLike, write_bytes
from ..figures.options import Page
from ..lessons import in_language
from ..project import Project
from .documents import embedded_picture, html_page, notes_as_html, with_charts_embedded
from .pictures import Plot, figure_bytes

MOST_ROWS = 20  # of a table that is printed
MOST_COLUMNS = 4
STYLE = FigureStyle(width=5.6, height=4.6, dpi=130)


@dataclass(frozen=True, eq=False)
class Handout:
    lesson: Project

    @property
    def notes(self) -> Notes:
        notes = self.lesson.document.notes
        if notes is None:
            raise Refusal("no-notes", N_("It has no notes. Name a lesson, such as lesson:sharing."))
        return notes


def write_html(path: PathLike, handout: Handout) -> list[Notice]:
    """Each figure shows its step done."""
    document = handout.lesson.document
    view = handout.lesson.view
    notes = handout.notes
    parts = []
    notices: dict[str, Notice] = {}
    for number, step in enumerate(tracked(notes.steps), 1):
        for state in (step.start, step):
            if state:
                document = take_step(document, state)
                view = state.view or view
        results, font_notices = _results_html(document, view, step)
        notices |= {notice.code: notice for notice in font_notices}
        heading = _("Step {step} of {steps}").format(step=number, steps=len(notes.steps))
        parts.append(f"<h2>{escape(heading)}</h2>")
        parts.append(notes_as_html(in_language(step.text), notes.markdown))
        parts += _task_html(step, results)
    write_bytes(path, html_page(in_language(notes.title), "\n".join(parts)).encode())
    return list(notices.values())


def _task_html(step: LessonStep, results: str) -> list[str]:
    """What the student is to do, and what follows. After a prediction, that is folded away, figure and all."""
    task = f"<p>{_text(step.task)}</p>" if step.task else ""
    outcome = f"<p>{_text(step.outcome)}</p>" if step.outcome else ""
    prediction = step.prediction
    if not prediction:
        return [task, outcome, results]
    choices = "".join(f"<li>{_text(choice)}</li>" for choice in prediction.choices)
    question = f'<p><b>{_text(prediction.question)}</b></p><ol type="A">{choices}</ol>'
    letter = "ABCDEFGH"[prediction.right % 8]
    answer = f"<p><b>{letter}. {_text(prediction.choices[prediction.right])}</b></p>"
    folded = f"<details><summary>{escape(_('What happens'))}</summary>{answer}{outcome}{results}</details>"
    return [question, task, folded]


def _text(text: str) -> str:
    return escape(in_language(text))


def _results_html(document: Document, view: View, step: LessonStep) -> tuple[str, list[Notice]]:
    """The figure, and what the tab that the step speaks of has to add."""
    analysis = analyse(document)
    scene = build_scene(analysis, replace(view, figure=STYLE))
    png, notices = figure_bytes(Plot(scene, Page.of(STYLE)))
    content: Content = [embedded_picture(png, _("Canvas"))]
    panel = step.panel or (step.start and step.start.panel)
    if analysis.model and analysis.decides and not document.unanswered:
        model, row = probed(analysis.model, view)
        if panel == "probe" and row is not None:
            content += probe_content(model, row, analysis.pair(view.pair))
        elif panel == "data":
            content += _table_of(document.dataset)
        elif panel == "learning":
            content += with_charts_embedded(learning_page(analysis, view.scheme).results)
        elif panel == "model":
            content += truth_content(analysis)
    html = Html({label.name: label for label in analysis.class_labels})
    return html(content), notices


def _table_of(dataset: Dataset) -> Content:
    """Nothing for a table that is too large to print."""
    if len(dataset) > MOST_ROWS or len(dataset.columns) > MOST_COLUMNS:
        return []
    names = (*dataset.class_names, "")  # a row without a class has the label −1
    rows = [
        [*map(cell_text, dataset.columns, values), names[k]]
        for values, k in zip(dataset.values.tolist(), dataset.labels.tolist(), strict=True)
    ]
    return [Grid([*dataset.names, dataset.label], rows)]
