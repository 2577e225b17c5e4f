"""A lesson as one web page, with its text and a figure for each step."""

from __future__ import annotations

from dataclasses import replace
from hashlib import sha256
from html import escape
from pathlib import Path

from ...analysis.analysis import Analysis, analyse
from ...analysis.document import Document, FigureStyle, LessonStep, View
from ...content.elements import Content, Grid
from ...content.html import Html
from ...content.latex import latex_document, latex_notices
from ...data.conversion import cell_text
from ...data.dataset import Dataset
from ...exercises.edits import take_step
from ...explanations.pages.compare import truth_content
from ...explanations.pages.evaluate import learning_page
from ...explanations.pages.probe import probe_content
from ...language import N_, _
from ...notices import Notice, Refusal
from ...plane.build import build_scene
from ...plane.probing import probed
from ...progress import tracked
from ..disk import PathLike, format_of, write_bytes
from ..figures.page import Page, render
from ..lessons import in_language
from ..project import Project
from .documents import Pictures, html_page, notes_as_html, png_picture
from .formats import figure_png

HANDOUT_FORMATS = (".html",)
MOST_ROWS, MOST_COLUMNS = 20, 4
STYLE = FigureStyle(5.6, 4.6, 130)


def export_handout(path: PathLike, project: Project) -> list[Notice]:
    """A figure shows its step done. The outcome of a prediction is folded away, figure and all."""
    format_of(path, HANDOUT_FORMATS)
    document, view, notes = project.document, project.view, project.document.notes
    if notes is None:
        raise Refusal("no-notes", N_("It has no notes. Name a lesson, such as lesson:sharing."))
    parts, notices = [], dict[str, Notice]()
    for number, step in enumerate(tracked(notes.steps), 1):
        for state in filter(None, (step.start, step)):
            document, view = take_step(document, state), state.view or view
        shown, said = _results(document, view, step)
        notices |= {notice.code: notice for notice in said}
        parts += [f"<h2>{escape(_('Step {step} of {steps}').format(step=number, steps=len(notes.steps)))}</h2>"]
        parts += [notes_as_html(in_language(step.text), notes.markdown)]
        task, outcome = (f"<p>{escape(in_language(text))}</p>" if text else "" for text in (step.task, step.outcome))
        if asked := step.prediction:
            choices = "".join(f"<li>{escape(in_language(choice))}</li>" for choice in asked.choices)
            answer = f"<p><b>{'ABCDEFGH'[asked.right % 8]}. {escape(in_language(asked.choices[asked.right]))}</b></p>"
            parts += [f'<p><b>{escape(in_language(asked.question))}</b></p><ol type="A">{choices}</ol>', task]
            parts += [f"<details><summary>{escape(_('What happens'))}</summary>{answer}{outcome}{shown}</details>"]
        else:
            parts += [task, outcome, shown]
    write_bytes(path, html_page(in_language(notes.title), "\n".join(parts)).encode())
    return list(notices.values())


def _results(document: Document, view: View, step: LessonStep) -> tuple[str, list[Notice]]:
    """The figure, and what the tab that the step speaks of has to add."""
    analysis = analyse(document)
    png, notices = figure_png(build_scene(analysis, replace(view, figure=STYLE)), Page.of(STYLE))
    content: Content = [png_picture(png, _("Canvas"))]
    panel = step.panel or (step.start and step.start.panel)
    if analysis.model and analysis.decides and not document.unanswered:
        model, row = probed(analysis.model, view)
        if panel == "probe" and row is not None:
            content += probe_content(model, row, analysis.pair(view.pair))
        elif panel == "data":
            content += _table_of(document.dataset)
        elif panel == "learning":
            content += Pictures(".png").into({"": learning_page(analysis, view.scheme).results})[""]
        elif panel == "model":
            content += truth_content(analysis)
    return Html({label.name: label for label in analysis.class_labels})(content), notices


def _table_of(dataset: Dataset) -> Content:
    """Nothing for a table that is too large to print."""
    if len(dataset) > MOST_ROWS or len(dataset.columns) > MOST_COLUMNS:
        return []
    names = (*dataset.class_names, "")
    rows = [
        [*map(cell_text, dataset.columns, values), names[k]]
        for values, k in zip(dataset.values.tolist(), dataset.labels.tolist(), strict=True)
    ]
    return [Grid([*dataset.names, dataset.label], rows)]


# Writes an exercise's sheet or its answer key, as LaTeX or as one self-contained web page.

SHEET_FORMATS = (".tex", ".html")
FIGURE = Page(5, 4.2, dpi=150)


def export_sheet(path: PathLike, analysis: Analysis, view: View, key: bool = False) -> list[Notice]:
    """LaTeX's figure is a file beside it, named after its content so that it replaces no other."""
    from ...exercises.sheet import sheet_scene, sheet_sections, sheet_title
    from ..figures.plot import draw_plot
    from .documents import illustrated_page

    suffix = format_of(path, SHEET_FORMATS)
    title, sections = sheet_title(analysis.document, key), sheet_sections(analysis, view, key)
    scene = sheet_scene(analysis, view, key)
    png, notices = render(lambda figure: draw_plot(figure, scene), FIGURE, ".png") if scene else (b"", [])
    if suffix == ".html":
        page = illustrated_page(title, sections, analysis, png, after=1, preface=_statement_html(analysis.document))
        write_bytes(path, page.encode())
        return notices
    picture = f"figure-{sha256(png).hexdigest()[:8]}.png" if png else ""
    source = latex_document(title, sections, picture, preface=_statement_latex(analysis.document))
    write_bytes(path, source.encode())
    if picture:
        write_bytes(Path(path).with_name(picture), png)
        notices.append(Notice("figure-beside", N_("Its figure is {name}, in the same folder."), name=picture))
    return [*notices, *latex_notices(source)]


def _statement_html(document: Document) -> str:
    from ...exercises.sheet import statement
    from .documents import notes_as_html

    return "".join(
        notes_as_html(text, bool(document.notes and document.notes.markdown)) for text in statement(document)
    )


def _statement_latex(document: Document) -> str:
    from ...content.notes import notes_latex
    from ...content.tex_characters import text as tex_text
    from ...exercises.sheet import statement

    if document.notes and document.notes.markdown:
        return "".join(f"{notes_latex(text)}\n\n" for text in statement(document))
    return "".join(f"{tex_text(line)}\n\n" for text in statement(document) for line in text.splitlines())
