"""An exercise on paper: the sheet that is handed out, and its answer key."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Document, Exercise, ProblemDocument, Resampling, View
from ..content.elements import (
    GAP,
    Cell,
    Content,
    Equation,
    Grid,
    Heading,
    Paragraph,
    Symbol,
    Term,
)
from ..content.symbols import Symbols
from ..data.blocks import UNLABELLED
from ..explanations.arithmetic import as_term
from ..explanations.losses import loss_grid
from ..explanations.notation import Notation
from ..explanations.pages.probe import written_point, written_value
from ..explanations.pages.summary import settings_content
from ..explanations.pages.working import derivation_content, without_proofs
from ..explanations.rules import rule_aim
from ..explanations.steps import STEP_KEYS
from ..fitting.model import Model
from ..fitting.problems.bayes_error import has_losses
from ..fitting.problems.model import ProblemModel
from ..fitting.problems.problem import GivenProblem
from ..language import N_, _
from ..notices import Refusal
from ..plane.build import build_scene
from ..plane.scene import Scene
from .edits import end_exercise, start_again
from .error_rates import phi_table
from .questions import prompt
from .solutions import solution_content, step_of, view_for

# The limits of a table that is printed
MOST_ROWS = 40
MOST_COLUMNS = 7


def exercise_of(document: Document) -> Exercise:
    if document.exercise is None:
        raise Refusal("no-exercise", N_("There is no exercise. Make a new one, or choose questions first."))
    return document.exercise


def sheet_title(document: Document, key: bool) -> str:
    title = (document.notes.title if document.notes else "") or _("Exercise")
    return _("{title}: answer key").format(title=title) if key else title


def statement(document: Document) -> list[str]:
    """The text of each step of the notes, which may be Markdown."""
    return [step.text for step in document.steps]


def sheet_content(analysis: Analysis, view: View) -> Content:
    """The whole sheet but its figure, with the statement as it was typed."""
    content: Content = [Heading(sheet_title(analysis.document, key=False))]
    content += map(Paragraph, statement(analysis.document))
    for title, section in sheet_sections(analysis, view, key=False).items():
        content += [Heading(title), *section]
    return content


def sheet_sections(analysis: Analysis, view: View, key: bool) -> dict[str, Content]:
    """What follows the statement. A student's own answers are in neither the sheet nor the key."""
    document = analysis.document
    model = analysis.deciding()
    exercise = exercise_of(document)
    givens = givens_content(analysis)
    if document.credit:
        givens.append(Paragraph(_(document.credit)))

    questions: Content = []
    if not key:
        questions.append(Paragraph(_("Give each number as a fraction, or to three significant digits.")))
    for number, question in enumerate(exercise.questions, 1):
        questions.append(Paragraph(f"{number}. {prompt(question, model)}"))
        if key:
            questions += solution_content(question, analysis)
    if not key:
        questions += table_to_consult(analysis)
    if exercise.kind:
        questions.append(Paragraph(_("This exercise was made with seed {seed}.").format(seed=exercise.seed)))
    if not key:
        return {_("What is given"): givens, _("Questions"): questions}

    last_step = STEP_KEYS[max(map(step_of, exercise.questions))]
    working = without_proofs(derivation_content(analysis, _view_of_questions(analysis, view), last_step))
    return {_("What is given"): givens, _("Answers"): questions, _("Working"): working}


def _view_of_questions(analysis: Analysis, view: View) -> View:
    view = replace(view, probe=None, exact=True)
    for question in reversed(exercise_of(analysis.document).questions):
        view = view_for(question, analysis.deciding(), view)
    return view


def sheet_scene(analysis: Analysis, view: View, key: bool) -> Scene | None:
    """The sheet's figure hides what an unanswered exercise hides. Given tables have nothing else to draw."""
    document = analysis.document
    if isinstance(document, ProblemDocument) and document.problem.levels and not key:
        return None
    view = replace(
        _view_of_questions(analysis, view), overlays=(), side_by_side=(), sample_count=0, resampling=Resampling()
    )
    document = end_exercise(document) if key else start_again(document)
    return build_scene(replace(analysis, document=document), view)


# What is given


def givens_content(analysis: Analysis) -> Content:
    """What a student is given: the points or the distributions, and the losses."""
    document = analysis.document
    model = analysis.deciding()
    if not isinstance(document, ProblemDocument):
        content = _rows(analysis)
        is_generated = document.exercise and document.exercise.kind
        if not is_generated or document.spec.given:  # a generated exercise's notes name the default settings
            content.insert(0, _settings(model))
    elif document.problem.levels:
        content = _tables(document.problem, model.symbols)
    else:
        content = _gaussians(document.problem, Notation(model))
    return [*content, *_losses(model)]


def table_to_consult(analysis: Analysis) -> Content:
    """The table of Φ, if a question needs it. It follows the questions, as in an examination paper."""
    asked = {question.kind for question in exercise_of(analysis.document).questions}
    return phi_table(analysis.deciding()) if "error" in asked else []


def _settings(model: Model) -> Paragraph:
    lines = [element.text for element in settings_content(model) if isinstance(element, Paragraph)]
    return Paragraph(_("; ").join([model.name, *lines]))


def _rows(analysis: Analysis) -> Content:
    """A list of points for each class, if they are a few numbers each; and otherwise a table."""
    dataset = analysis.document.dataset
    if len(dataset) > MOST_ROWS or len(analysis.inputs) > MOST_COLUMNS:
        return [Paragraph(_("The {count} rows are in the project's Data tab.").format(count=len(dataset)))]
    columns = [dataset.columns[j] for j in analysis.inputs]
    rows = [list(map(written_value, columns, row)) for row in dataset.values[:, analysis.inputs].tolist()]
    labelled_rows = list(zip(dataset.labels.tolist(), rows, strict=True))
    names = dict(enumerate(dataset.class_names)) | {UNLABELLED: ""}
    classes = list(analysis.members)
    if analysis.learns_from_unlabelled:
        classes.append(UNLABELLED)

    has_gaps = any("" in row for row in rows)
    if len(columns) > 3 or UNLABELLED in classes or has_gaps or not all(column.numeric for column in columns):
        header = [dataset.label, *(column.name for column in columns)]
        return [Grid(header, [[names[label], *row] for label, row in labelled_rows if label in classes])]
    content: Content = []
    for k in classes:
        points = ", ".join(written_point(row) for label, row in labelled_rows if label == k)
        title = analysis.deciding().symbols.named(classes.index(k))
        content.append(Paragraph(_("Class {name}: {points}").format(name=title, points=points)))
    return content


def _exact(entries: object) -> Term:
    return as_term(np.array(entries, object))


def _gaussians(problem: GivenProblem, notation: Notation) -> Content:
    sigma = Symbol("σ", above="2") if len(problem.features) == 1 else Symbol("Σ")
    content: Content = []
    for k, given in enumerate(problem.classes):
        if notation.numbered:
            content.append(Heading(notation.title(k), given.name))
        lines: list[list[Term]] = []
        for m, (weight, gaussian) in enumerate(given.components):
            tag = notation.tag(k) if weight == 1 else f"{notation.tag(k)},{m + 1}"
            terms: list[Term] = [] if weight == 1 else [Symbol("π", tag), "=", weight, GAP]
            terms += [Symbol("μ", tag), "=", _exact(gaussian.mean)]
            if not problem.shared:
                terms += [GAP, replace(sigma, below=tag), "=", _exact(gaussian.covariance)]
            lines.append(terms)
        prior: list[Term] = [notation.prior(k), "=", problem.priors[k]]
        if len(lines) == 1:
            content.append(Equation([*prior, GAP, *lines[0]]))
        else:
            content += map(Equation, [prior, *lines])
    if problem.shared:
        content.append(Equation([sigma, "=", _exact(problem.gaussians[0].covariance)]))
    return content


def _tables(problem: GivenProblem, symbols: Symbols) -> Content:
    rows: list[list[Cell]] = [[f"P({symbols.letter})", *problem.priors]]
    for j, feature in enumerate(problem.features):
        for v, level in enumerate(problem.levels[j]):
            probabilities = [given.probabilities[j][v] for given in problem.classes]
            rows.append([f"P({feature} = {level} | {symbols.letter})", *probabilities])
    header = [_("Class"), *map(symbols.named, range(len(problem.classes)))]
    return [Grid(header, rows[at : at + MOST_ROWS]) for at in range(0, len(rows), MOST_ROWS)]


def _losses(model: Model) -> Content:
    rule: Content = [Paragraph(rule_aim(model))] if isinstance(model, ProblemModel) and model.rule else []
    if not has_losses(model):
        return rule
    return [*rule, Paragraph(_("The losses:")), loss_grid(model)]
