"""The short form of a report: what is given, the main steps, and the answer, as a student would hand them in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.document import Document, View
from ...content.elements import (
    Cell,
    Content,
    Equation,
    Fold,
    Formula,
    Grid,
    Labelled,
    Name,
    Paragraph,
    Symbol,
    unfolded,
)
from ...content.numbers import number
from ...content.printing import packed_on_lines, printed_width
from ...data.blocks import UNLABELLED
from ...fitting.model import Model
from ...fitting.problems.exact import longest
from ...fitting.problems.model import ProblemModel
from ...language import N_, _
from ..error_rates import has_phi
from ..families.table import family_of
from ..family import feature_order
from ..fractions import fractions_of, shown_model
from ..steps import DerivationStep
from .parameters import boundary_content
from .probe import written_point, written_value
from .working import about_classes, derivation

MOST_ROWS = 20  # of a textbook's table
MOST_COLUMNS = 8
MOST_COORDINATES = 3  # of a point that is written as (1, 2, 3)
MOST_PROBABILITIES = 60  # of each class, in a table
MOST_SIDE_BY_SIDE = 6  # of those, across a page
SHORT_DIGITS = 4  # of a fraction that nobody asked for
LINE_WIDTH = 130  # characters; a document breaks a line that is too wide for it between two equations
STEPS_WIDTH = 110  # of steps that share a line
TABLE_WIDTH = 84

# The steps whose lines show how they are worked out, and so need no formula.
SELF_EXPLAINING = (
    *("priors", "density", "mean", "covariance", "shared", "inverse"),
    *("A", "w", "b", "discriminant", "boundary"),
)
SHORT_TITLES = {
    "mean": N_("Means"),
    "covariance": N_("Covariances"),
    "inverse": N_("Inverse"),
    "w": N_("Weights"),
    "b": N_("Bias"),
}


def is_textbook_sized(document: Document) -> bool:
    """Whether it could be worked by hand. A problem has no rows, so it always is."""
    return len(document.dataset) <= MOST_ROWS and len(document.chosen_features()) <= MOST_COLUMNS


def has_simple_fractions(analysis: Analysis) -> bool:
    """Whether a few rows of categories or whole numbers, or whole means, give what a book would write as fractions."""
    document = analysis.document
    if not is_textbook_sized(document):
        return False
    model = shown_model(analysis, View(exact=True))
    exact = fractions_of(model) if model else None
    if exact is None:
        return False
    if exact.gaussians is None:
        return document.uses_rows  # given probabilities are mostly decimals
    given = exact.gaussians.rows if document.uses_rows else exact.gaussians.means
    are_whole = all(value.denominator == 1 for value in given.flat)
    return are_whole and longest(exact.gaussians.inverses) <= SHORT_DIGITS


# What is given


def data_content(analysis: Analysis, with_rows: bool) -> Content:
    """The rows, if they are few and may be shown; otherwise how many each class has. Nothing for a problem."""
    document = analysis.document
    model = analysis.deciding()
    if not document.uses_rows:
        return []
    if with_rows and is_textbook_sized(document) and not model.bags:
        return _listed_rows(analysis)
    counts = [f"{name} (n = {number(count)})" for name, count in zip(model.classes, model.counts, strict=True)]
    return [Paragraph(_("The classes: {names}.").format(names=_(", ").join(counts)))]


def _listed_rows(analysis: Analysis) -> Content:
    """A list of each class's points, if they are a few numbers each; and otherwise a table."""
    dataset = analysis.document.dataset
    columns = [dataset.columns[j] for j in analysis.inputs]
    values = dataset.values[:, analysis.inputs]
    names = {k: dataset.class_names[k] for k in analysis.members}
    if analysis.learns_from_unlabelled:
        names[UNLABELLED] = "?"

    are_points = len(columns) <= MOST_COORDINATES and all(column.numeric for column in columns)
    if are_points and not np.isnan(values).any():
        lists = []
        for k, name in names.items():
            rows = [list(map(written_value, columns, row)) for row in values[dataset.labels == k].tolist()]
            points = _(", ").join(map(written_point, rows))
            lists.append(_("Class {name}: {points}").format(name=name, points=points))
        return [Paragraph(_("; ").join(lists))]

    table: list[Sequence[Cell]] = [[*(column.name for column in columns), dataset.label]]
    for row, k in zip(values.tolist(), dataset.labels.tolist(), strict=True):
        if k in names:
            table.append([*map(written_value, columns, row), names[k]])
    on_its_side = Grid([], list(zip(*table, strict=True)))
    if printed_width(on_its_side) <= TABLE_WIDTH:
        return [on_its_side]
    return [Grid(table[0], table[1:])]


# The main steps


def main_steps_content(analysis: Analysis, view: View, with_rows: bool) -> Content:
    """Each main step's results on a line or two, after its title, and without its words and its algebra."""
    model = shown_model(analysis, view)
    assert model
    pair = analysis.pair(view.pair)
    steps = family_of(model).main_steps(derivation(analysis, view, with_rows=with_rows))
    if isinstance(model, ProblemModel) and model.rule:  # the Bayes error and its bound belong to another rule
        of_bayes = [step for step in steps if step.key == "error"][1:]
        steps = [step for step in steps if step not in of_bayes]
    is_on_a_line = isinstance(model, ProblemModel) and len(model.inputs) == 1
    if is_on_a_line:
        steps = _without_matrix_work(steps)
    content = _measured_features(model)
    tables = _probability_tables(model)
    for step in steps:
        if step.key == "counting" and tables:
            content += [Paragraph(_label(step)), *map(Formula, step.formulas), *tables]
            tables = []
        else:
            content += _in_brief(step)
    if is_on_a_line:
        content = _with_steps_packed(content)
    names_a_pair = any(isinstance(part, Formula) and "_1" in part.latex for part in content)
    content[:0] = about_classes(model, pair, with_formulas=names_a_pair)
    if all(step.key != "boundary" for step in steps):
        content += boundary_content(model, pair)
    return content


def _without_matrix_work(steps: list[DerivationStep]) -> list[DerivationStep]:
    """With one feature, the inverse and the terms of the bias can be read off μ and Σ."""
    kept = []
    for step in steps:
        if step.key == "b":
            kept.append(replace(step, lines=step.lines[-1:]))
        elif step.key == "error":  # a bound's third formula is plain from its numbers
            kept.append(replace(step, formulas=step.formulas[:2]))
        elif step.key != "inverse":
            kept.append(step)
    return kept


def _with_steps_packed(content: Content) -> Content:
    """Steps of a few numbers each share a line."""
    packed: Content = []
    for are_steps, run in groupby(content, lambda element: isinstance(element, Labelled)):
        elements = list(run)
        packed += packed_on_lines(elements, STEPS_WIDTH) if are_steps else elements
    return packed


def fisher_content(analysis: Analysis, view: View, with_rows: bool) -> Content:
    """Fisher's step by itself, with its arithmetic but without the comparison with LDA. Nothing, if there is none."""
    step = next((step for step in derivation(analysis, view, with_rows=with_rows) if step.key == "fisher"), None)
    if step is None:
        return []
    arithmetic = unfolded([fold for fold in step.folds if fold.key != "fisher:lda"])
    lines = [element for element in arithmetic if not isinstance(element, Fold)]
    return [Paragraph(step.words), *map(Formula, step.formulas), *packed_on_lines(lines, LINE_WIDTH)]


def _measured_features(model: Model) -> Content:
    """Names the entries of the vectors. A counted feature is named in its table."""
    names = list(model.pipeline.kept_names)
    for family, factor in family_of(model).with_families(model.kept_factors):
        if family.probability_rows(factor):
            counted = set(factor.names)
            names = [name for name in names if name not in counted]
    return feature_order(names) if len(names) > 1 else []


def _label(step: DerivationStep) -> str:
    title = _(SHORT_TITLES[step.key]) if step.key in SHORT_TITLES else step.title
    return _("{setting}: {value}").format(setting=title, value="").strip()


def _in_brief(step: DerivationStep) -> Content:
    lines = [line for line in step.lines if not _is_height(step, line)]
    is_worked_out = step.key in SELF_EXPLAINING or any(map(has_phi, lines if step.key == "error" else ()))
    if step.formulas and not is_worked_out:
        title = f"{_label(step)} {step.words}" if step.key == "risk" else _label(step)  # a rule says what it decides
        return [Paragraph(title), Formula(r"\qquad ".join(step.formulas)), *packed_on_lines(lines, LINE_WIDTH)]
    first, *rest = lines
    return packed_on_lines([Labelled([Name(_label(step) + "\u00a0\u00a0"), *first.terms]), *rest], LINE_WIDTH)


def _is_height(step: DerivationStep, line: Equation) -> bool:
    """The density's height c, which no later line of the short form uses."""
    first = line.terms[0]
    return step.key == "inverse" and isinstance(first, Symbol) and first.letter == "c"


def _probability_tables(model: Model) -> Content:
    """Every probability that was counted or given, with a row for each class; nothing, if there are very many."""
    events: list[list[Cell]] = []
    for family, factor in family_of(model).with_families(model.kept_factors):
        events += family.probability_rows(factor)
    if len(events) > MOST_PROBABILITIES:
        return []
    titles: list[Cell] = [_("P(value | class)"), *model.classes]
    tables: Content = []
    for start in range(0, len(events), MOST_SIDE_BY_SIDE):
        header, *by_class = zip(titles, *events[start : start + MOST_SIDE_BY_SIDE], strict=True)
        tables.append(Grid(header, by_class))
    return tables
