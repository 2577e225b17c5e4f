"""The order of a table's rows by one of its columns."""

import math

from ..data.classes import natural_key
from .elements import Cell, Grid, Rounded


def sorted_rows(grid: Grid, column: int, descending: bool) -> list[int]:
    """Numbers that do not exist come last either way."""
    values = [_value(row[column]) for row in grid.rows]
    if all(isinstance(row[column], str) for row in grid.rows):
        return sorted(range(len(values)), key=lambda i: natural_key(str(grid.rows[i][column])), reverse=descending)
    return sorted(range(len(values)), key=lambda i: (math.isnan(values[i]), -values[i] if descending else values[i]))


def _value(cell: Cell) -> float:
    if isinstance(cell, Rounded):
        return cell.value
    if isinstance(cell, str):  # among numbers, a bound such as "< 10⁻³⁰⁰"
        return 0.0
    return cell if isinstance(cell, int | float) else math.nan
