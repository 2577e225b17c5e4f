"""Vectors and matrices that are too wide for a page: tables among the parameters, and left out of the working."""

from __future__ import annotations

from collections.abc import Sequence

from ...content.elements import (
    Cell,
    Content,
    Element,
    Equation,
    Fold,
    Grid,
    Matrix,
    Paragraph,
    Precise,
    Symbol,
    unfolded,
)
from ...fitting.model import Model
from ...language import _

WIDEST = 5  # entries across, that always fit a page as an equation
LONGEST_VECTOR = 64  # in a table
LARGEST_MATRIX = 16


def with_tables(parameters: Content, model: Model) -> Content:
    """Each line such as Σ = […] becomes a table that names the features. Vectors in a row share one."""
    namings = [list(model.features), *(list(factor.names) for factor in model.factors)]
    content: Content = []
    for element in parameters:
        before = content[-1] if content else None
        table = _as_table(element, namings)
        if isinstance(element, Fold):
            content.append(Fold(element.title, with_tables(element.elements, model), element.key))
        elif table and isinstance(before, Grid) and before.header[1:] == table.header[1:] and len(table.rows) == 1:
            content[-1] = Grid(before.header, [*before.rows, *table.rows])
        else:
            content.append(table or element)
    return content


def _as_table(element: Element, namings: Sequence[list[str]]) -> Grid | None:
    if not isinstance(element, Equation):
        return None
    match element.terms:
        case [Symbol() as symbol, "=", Matrix() as matrix] if matrix.values.dtype == float:
            size = len(matrix.values)
        case _:
            return None
    names = next((names for names in namings if len(names) == size), None)
    is_vector = matrix.values.ndim == 1
    if names is None or not WIDEST < size <= (LONGEST_VECTOR if is_vector else LARGEST_MATRIX):
        return None
    if not is_vector:
        rows = [[name, *row] for name, row in zip(names, matrix.values.tolist(), strict=True)]
        return Grid([Equation([symbol]), *names], rows)
    cells: list[Cell] = matrix.values.tolist()
    if matrix.resolution is not None:
        cells = list(map(Precise, matrix.values.tolist(), matrix.resolution.tolist()))
    title = Equation(["diag", symbol] if matrix.diagonal else [symbol])
    return Grid(["", *names], [[title, *cells]])


def without_wide_matrices(working: Content) -> Content:
    """Nobody can check a sum of matrices that are abridged with dots, so only its formula stays."""
    kept = [element for element in working if not any(map(_is_wide, unfolded([element])))]
    if len(kept) == len(working):
        return working
    words = _("Arithmetic on vectors and matrices of more than {count} features is left out of this working.")
    return [Paragraph(words.format(count=WIDEST)), *kept]


def _is_wide(element: Element) -> bool:
    terms = element.terms if isinstance(element, Equation) else ()
    return any(isinstance(term, Matrix) and max(term.values.shape) > WIDEST for term in terms)
