"""True numbers as a table's columns. They stay in their matrix, and text is made only for cells that are shown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...arrays import Floats, Integers
from ...caching import cached_property

STRIP = 8192  # rows that are copied at a time, so that they stay in the cache while columns become rows


@dataclass(frozen=True, eq=False)
class Matrix:
    """Knows a few facts about every column. One pass over the rows is far quicker than a pass down each column."""

    values: NDArray[Any]  # (N, D): integers or floats of any width; NaN is a gap

    @cached_property
    def lowest(self) -> Floats:
        return np.asarray(np.fmin.reduce(self.values, axis=0), float)

    @cached_property
    def highest(self) -> Floats:
        return np.asarray(np.fmax.reduce(self.values, axis=0), float)

    @cached_property
    def gaps(self) -> Integers:
        if self.values.dtype.kind != "f":
            return np.zeros(self.values.shape[1], int)
        return np.asarray(np.isnan(self.values).sum(axis=0))


@dataclass(frozen=True, eq=False)
class NumberColumn:
    matrix: Matrix
    index: int

    def __len__(self) -> int:
        return len(self.matrix.values)

    @property
    def values(self) -> NDArray[Any]:
        """A view, of the matrix's own type."""
        return self.matrix.values[:, self.index]

    @property
    def present(self) -> int:
        return len(self) - int(self.matrix.gaps[self.index])

    @property
    def ends(self) -> tuple[float, float]:
        """The least and the greatest value; NaN if it has none."""
        if not len(self):
            return np.nan, np.nan
        return float(self.matrix.lowest[self.index]), float(self.matrix.highest[self.index])

    def texts(self, rows: slice) -> pa.ChunkedArray:
        """A whole number has no decimals, and a gap is empty."""
        numbers = pa.array(self.values[rows], from_pandas=True)
        return pa.chunked_array([pc.cast(numbers, pa.string()).fill_null("")])


def number_columns(values: NDArray[Any]) -> tuple[NumberColumn, ...]:
    """The columns of a matrix (N, D), or a vector (N,) as one column. True is 1, and NaN is a gap."""
    if values.ndim == 1:
        values = values[:, None]
    if values.dtype == bool:
        values = values.view(np.uint8)
    elif values.dtype.kind == "f" and values.itemsize not in (4, 8):
        values = values.astype(float)
    matrix = Matrix(values.astype(values.dtype.newbyteorder("="), copy=False))
    return tuple(NumberColumn(matrix, j) for j in range(values.shape[1]))


def side_by_side(columns: Sequence[NumberColumn | Floats]) -> Floats:
    """(N, D), as a new array. The columns of one matrix are copied together."""
    values = np.empty((len(columns[0]), len(columns)))
    places: dict[Matrix, dict[int, int]] = {}  # of each column that is taken from a matrix, by its index there
    vectors = {}
    for j, column in enumerate(columns):
        if isinstance(column, NumberColumn):
            places.setdefault(column.matrix, {})[column.index] = j
        else:
            vectors[j] = column
    parts = [(matrix.values, _as_index(list(own)), _as_index(list(own.values()))) for matrix, own in places.items()]
    for start in range(0, len(values), STRIP):
        strip = slice(start, start + STRIP)
        for source, taken, placed in parts:
            values[strip, placed] = source[strip, taken]
        for j, vector in vectors.items():
            values[strip, j] = vector[strip]
    return values


def _as_index(positions: list[int]) -> slice | list[int]:
    """A slice if they are consecutive, since NumPy copies a slice several times as quickly."""
    first = positions[0]
    end = first + len(positions)
    return slice(first, end) if positions == list(range(first, end)) else positions
