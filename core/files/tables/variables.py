"""A table from columns whose types the file declares, as the files of SPSS, Stata, SAS and Parquet do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...arrays import Floats
from ...notices import Notice
from .layout import unique_names
from .matrix import NumberColumn, number_columns
from .reading import Reading
from .table import Table


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    cells: pa.ChunkedArray | NumberColumn
    declared: tuple[str, ...] | None  # as in `Table.declared`
    codes: Floats | None = None  # the numbers behind value labels
    is_feature: bool = True


def numbers(name: str, values: NDArray[Any]) -> Variable:
    return Variable(name, number_columns(values)[0], declared=None)


def texts(name: str, cells: pa.Array | pa.ChunkedArray, are_categories: bool = False) -> Variable:
    """Null is a gap."""
    column = pa.chunked_array(cells if isinstance(cells, pa.ChunkedArray) else [cells]).fill_null("")
    levels = column.unique().to_pylist() if are_categories else []
    return Variable(name, column, declared=tuple(filter(None, levels)))


def table_of(variables: Sequence[Variable], rows: int, reading: Reading) -> Table:
    notices: list[Notice] = []
    names = unique_names([one.name for one in variables], row_names=False, notices=notices)
    named = dict(zip(names, variables, strict=True))
    return Table(
        names,
        tuple(one.cells for one in variables),
        np.arange(1, rows + 1),
        replace(reading, separator=None, sheet=None, header=True, skip=0),
        notices=tuple(notices),
        declared={name: one.declared for name, one in named.items()},
        true_numbers={name: one.codes for name, one in named.items() if one.codes is not None},
        not_features=frozenset(name for name, one in named.items() if not one.is_feature),
    )
