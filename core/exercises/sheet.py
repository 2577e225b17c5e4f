"""An exercise on paper: the sheet that is handed out, and its answer key."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction
from itertools import filterfalse

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Document, Exercise, ProblemDocument, Question, View
from ..arrays import Floats
from ..content.elements import (
    GAP,
    Cell,
    Content,
    Element,
    Equation,
    Fold,
    Grid,
    Heading,
    Matrix,
    Name,
    Paragraph,
    Symbol,
    Term,
    unfolded,
)
from ..content.numbers import fits_places
from ..data.conversion import cell_text
from ..data.numbers import typed_name
from ..explanations.fractions import fractions_of, shown_model, with_decimal
from ..explanations.notation import B, Notation, W
from ..explanations.pages.summary import settings_content
from ..explanations.pages.working import derivation, derivation_content
from ..explanations.steps import STEP_KEYS
from ..fitting.model import Model
from ..fitting.problems.model import ProblemModel
from ..fitting.problems.problem import GivenProblem
from ..language import N_, _
from ..notices import Refusal
from ..plane.build import build_scene
from ..plane.scene import Scene
from .edits import end_exercise, start_again
from .questions import (
    decision_title,
    decisions,
    loss_table,
    position,
    posteriors,
    prompt,
    right_answer,
    right_decisions,
)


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
    if isinstance(document, ProblemDocument) and document.problem.levels and not key:
        return None
    view = replace(_asked_view(analysis, view), overlays=(), sample_count=0)
    return build_scene(replace(analysis, document=(end_exercise if key else start_again)(document)), view)


# What a student is given: the points or the distributions, and the losses.

MOST_ROWS, MOST_COLUMNS = 40, 7  # of a table that is printed


def givens_content(analysis: Analysis) -> Content:
    model, exercise = analysis.deciding(), analysis.document.exercise
    if isinstance(model, ProblemModel):
        content = _tables(model.problem, Notation(model)) if model.problem.levels else _gaussians(model.problem, model)
    else:
        # A generated exercise's notes name its settings.
        stated = exercise is not None and bool(exercise.kind) and not analysis.document.spec.given
        content = [*([] if stated else [_settings(model)]), *_rows(analysis)]
    return [*content, *_losses(model)]


def _settings(model: Model) -> Paragraph:
    lines = [element.text for element in settings_content(model) if isinstance(element, Paragraph)]
    return Paragraph(_("; ").join([model.name, *lines]))


def _rows(analysis: Analysis) -> Content:
    dataset, inputs = analysis.document.dataset, analysis.inputs
    if len(dataset) > MOST_ROWS or len(inputs) > MOST_COLUMNS:
        return [Paragraph(_("The {count} rows are in the project's Data tab.").format(count=len(dataset)))]
    columns, labels = [dataset.columns[j] for j in inputs], dataset.labels.tolist()
    rows = [
        [
            typed_name(value).replace("-", "−") if column.numeric and np.isfinite(value) else cell_text(column, value)
            for column, value in zip(columns, row, strict=True)
        ]
        for row in dataset.values[:, inputs].tolist()
    ]
    names = (*dataset.class_names, "")  # UNLABELLED is the last
    used = [*analysis.members, *([-1] if analysis.learns_from_unlabelled else [])]
    if len(columns) > 3 or -1 in used or not all(column.numeric for column in columns) or not all(map(all, rows)):
        table = [[names[k], *row] for k, row in zip(labels, rows, strict=True) if k in used]
        return [Grid([dataset.label, *(column.name for column in columns)], table)]
    points = [row[0] if len(row) == 1 else "(" + ",\u00a0".join(row) + ")" for row in rows]
    return [
        Paragraph(
            _("Class {name}: {points}").format(
                name=names[k], points=", ".join(text for text, label in zip(points, labels, strict=True) if label == k)
            )
        )
        for k in used
    ]


def _exact(entries: object) -> Term:
    values = np.array(entries, object)
    return Fraction(values.flat[0]) if values.size == 1 else Matrix(values)


def _prior(problem: GivenProblem, notation: Notation, k: int) -> list[Term]:
    return [notation.prior(k), "=", problem.classes[k].prior / sum(own.prior for own in problem.classes)]


def _gaussians(problem: GivenProblem, model: Model) -> Content:
    notation = Notation(model)
    letter, above = ("σ", "2") if len(problem.features) == 1 else ("Σ", "")
    content: Content = []
    for k, own in enumerate(problem.classes):
        terms = [*_prior(problem, notation, k), GAP, notation.mean(k), "=", _exact(own.mean)]
        if not problem.shared:
            terms += [GAP, Symbol(letter, notation.tag(k), above), "=", _exact(own.covariance)]
        content += [*([Heading(notation.title(k), own.name)] if notation.numbered else []), Equation(terms)]
    if problem.shared:
        content.append(Equation([Symbol(letter, above=above), "=", _exact(problem.classes[0].covariance)]))
    return content


def _tables(problem: GivenProblem, notation: Notation) -> Content:
    total = sum(own.prior for own in problem.classes)
    rows: list[list[Cell]] = [["P(C)", *(own.prior / total for own in problem.classes)]]
    for j, (feature, levels) in enumerate(zip(problem.features, problem.levels, strict=True)):
        rows += [
            [f"P({feature} = {level} | C)", *(own.probabilities[j][v] for own in problem.classes)]
            for v, level in enumerate(levels)
        ]
    header = [_("Class"), *notation.model.classes]
    return [Grid(header, rows[at : at + MOST_ROWS]) for at in range(0, len(rows), MOST_ROWS)]


def _losses(model: Model) -> Content:
    decision = model.decision
    if not decision.by_risk and (decision.costs == 1).all():
        return []
    rows = [[name, *map(typed_name, row)] for name, row in zip(model.classes, decision.losses.tolist(), strict=True)]
    return [
        Paragraph(_("The losses, with a row for each true class and a column for each decision:")),
        Grid([_("True class"), *map(decision_title, decisions(model))], rows),
    ]


# Each answer written out, and as much of the working as gives no open question away.

LARGEST_DENOMINATOR = 10_000


def solution_content(question: Question, analysis: Analysis) -> Content:
    """In fractions, where the problem is small enough to have them."""
    model = shown_model(analysis, View(exact=True)) or analysis.deciding()
    value = right_answer(question, model)
    if question.kind == "decision":
        names = _(" or ").join(map(decision_title, right_decisions(question, model)))
        return [Paragraph(_("Decision: {name}").format(name=names))]
    if question.kind in ("posterior", "risk"):
        return [Equation(_at_a_point(question, model, float(value)))]
    return [Equation(_parameter(question, model, value))]


def _parameter(question: Question, model: Model, value: Floats) -> list[Term]:
    notation, exact = Notation(model), fractions_of(model)
    gaussians = exact.gaussians if exact and not (exact.tables or model.pipeline.dropped) else None
    k = position(question.of, model) if question.of else 0
    if question.kind == "mean":
        return [notation.mean(k), "=", _entries(gaussians.means[k] if gaussians else value)]
    if question.kind == "covariance":
        symbol = notation.sigma(k) if question.of else Symbol("Σ")
        return [symbol, "=", _entries(gaussians.covariances[k] if gaussians else value)]
    log_odds = gaussians.log_odds(k, position(question.against, model)) if gaussians else None
    if question.kind == "w":
        return [W, "=", _entries(log_odds.w if log_odds else value)]
    return [B, "=", *(with_decimal(log_odds.b) if log_odds else [float(value)])]


def _entries(values: Floats) -> Term:
    only: float | Fraction = values.ravel().tolist()[0]
    return Matrix(values) if values.size > 1 else only


def _at_a_point(question: Question, model: Model, value: float) -> list[Term]:
    k = position(question.of, model)
    exact = fractions_of(model)
    rational = exact is not None and exact.gaussians is None  # counted columns alone give fractions

    def shown(number: float) -> Fraction | float:
        simple = Fraction(number).limit_denominator(LARGEST_DENOMINATOR)
        return simple if (rational or number.is_integer()) and math.isclose(simple, number, rel_tol=1e-13) else number

    result: list[Term] = [shown(value)]
    if isinstance(result[0], Fraction) and result[0].denominator > 1:
        result += ["=" if fits_places(value, 4) else "≈", value]
    if question.kind == "posterior":
        exact_result = isinstance(result[0], Fraction)
        return [Name(f"P({question.of} | x)"), "=" if exact_result else "≈", *result]
    terms: list[Term] = []
    for loss, posterior in zip(loss_table(model)[:, k].tolist(), posteriors(question, model).tolist(), strict=True):
        terms += ["+", shown(loss), "×", shown(posterior)]
    return [Name(f"R({question.of} | x)"), "=", *terms[1:], "=", *result]


# The working


def step_of(question: Question) -> int:
    """The position in STEP_KEYS of the step that answers it."""
    if question.kind == "covariance" and not question.of:
        return STEP_KEYS.index("shared")
    return STEP_KEYS.index("risk" if question.kind == "decision" else question.kind)


def given_away_by(document: Document, at: int) -> list[int]:
    """The questions that the working answers on its way to this one."""
    questions = document.exercise.questions if document.exercise else ()
    return [i for i, question in enumerate(questions) if step_of(question) <= step_of(questions[at])]


def step_number(question: Question, analysis: Analysis, view: View) -> int:
    """The number that the step which answers it has in the working."""
    return len(derivation(analysis, view, STEP_KEYS[step_of(question)]))


def view_for(question: Question, model: Model, view: View) -> View:
    """With the question's point as the probe, and its classes as the pair."""
    if question.at:
        return replace(view, probe=dict(question.at))
    if {question.of, question.against} <= set(model.classes):
        return replace(view, pair=(position(question.of, model), position(question.against, model)))
    return view


def permitted_working(analysis: Analysis, view: View) -> Content:
    """All of it, unless questions are open. Then it goes as far as the closed ones, and stops before any open one."""
    document = analysis.document
    if not (document.exercise and document.unanswered):
        return derivation_content(analysis, view)
    questions = document.exercise.questions
    first_open = min(step_of(question) for question in questions if question.state == "open")
    reached = [step for question in questions if (step := step_of(question)) < first_open]
    rest = Paragraph(_("The rest of the working appears as the exercise's questions are answered or revealed."))
    if not reached:
        return [rest]
    if "posterior" in document.unanswered:  # the earlier steps are tried out on the probe
        view = replace(view, probe=None)
    return [*derivation_content(analysis, view, STEP_KEYS[max(reached)]), rest]
