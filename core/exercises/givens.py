"""What a student is given: the points or the distributions, and the losses."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from ..analysis.analysis import Analysis
from ..content.elements import GAP, Cell, Content, Equation, Grid, Heading, Matrix, Paragraph, Symbol, Term
from ..data.conversion import cell_text
from ..data.numbers import typed_name
from ..explanations.notation import Notation
from ..explanations.pages.summary import settings_content
from ..fitting.model import Model
from ..fitting.problems.problem import GivenProblem
from ..language import _
from .answers import decision_title, decisions

MOST_ROWS, MOST_COLUMNS = 40, 7  # of a table that is printed


def givens_content(analysis: Analysis) -> Content:
    model, exercise = analysis.deciding(), analysis.document.exercise
    if model.given:
        content = _tables(model.given, Notation(model)) if model.given.levels else _gaussians(model.given, model)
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
