"""Takes apart what a Python caller passes as a table: an array, a list of rows or a data frame.

A frame is known by its attributes, so pandas is never imported.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..language import N_
from ..notices import Refusal
from .values import distinct, is_date, is_gap, tidy

NUMBER_KINDS = "biuf"  # NumPy's codes for booleans, integers and floats


class CodedCells(NamedTuple):
    """A column of any values: the different ones, and each row's position among them."""

    values: list[Any]
    codes: Integers


def frame_names(X: Any) -> list[str] | None:
    """The names of a data frame's columns; None for anything else."""
    names = None
    if not hasattr(X, "iloc"):  # in pandas, this could be a column
        names = getattr(X, "column_names", None)  # Arrow's name for them
    if names is None:
        names = getattr(X, "columns", None)
    return None if names is None else [str(name) for name in names]


def positions_by_name(wanted: Sequence[str], found: Sequence[str]) -> list[int]:
    """Where each wanted column is. Letter case and outer spaces are forgiven, unless they tell two columns apart."""
    exact = defaultdict(list)
    alike = defaultdict(list)
    taken = set(wanted)
    for j, name in enumerate(found):
        exact[name].append(j)
        if name not in taken:
            alike[tidy(name).casefold()].append(j)
    places = {name: exact[name] or alike.pop(tidy(name).casefold(), []) for name in wanted}
    absent = [name for name, own in places.items() if not own]
    if absent:
        wording = N_(
            "The model needs a column {absent}, and this table has {names}. Add it, even if empty, or rename one."
        )
        raise Refusal("unknown-column", wording, absent=absent, names=list(found))
    twice = [name for name, own in places.items() if len(own) > 1]
    if twice:
        raise Refusal("wrong-names", N_("More than one column is called {names}. Keep one."), names=twice)
    return [places[name][0] for name in wanted]


def as_array(X: Any) -> NDArray[Any]:
    """An array in which numbers beside words stay numbers, and masked cells are gaps."""
    if hasattr(X, "toarray"):
        raise Refusal("not-numbers", N_("A sparse matrix cannot be used. Make it dense with toarray()."))
    if isinstance(X, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(X), np.array(None), X.data)
    if hasattr(X, "isna") and X.ndim == 1 and not isinstance(X.dtype, np.dtype):
        return np.fromiter(X.tolist(), object, len(X))  # NumPy would turn nullable integers into floats
    try:
        values = np.asarray(X)
        if values.dtype.kind in "US" and not isinstance(X, np.ndarray):
            return np.asarray(X, dtype=object)
    except (TypeError, ValueError) as error:
        wording = N_("It is not a table with the same number of cells in every row: {reason}")
        raise Refusal("wrong-shape", wording, reason=error) from error
    return values


def as_table(X: Any, widths: Sequence[int] = ()) -> Any:
    """A frame as it is, or else an (N, D) array. A flat list is one row if it has one of `widths`, else one column."""
    if frame_names(X) is not None:
        return X
    values = as_array(X)
    if values.ndim == 1:
        values = values[None, :] if len(values) in widths else values[:, None]
    if values.ndim != 2 or (widths and values.shape[1] not in widths):
        wording = N_("X must have one row for each point and one column for each feature, not shape {shape}.")
        raise Refusal("wrong-shape", wording, shape=str(values.shape))
    return values


def plain_numbers(table: Any) -> Floats | None:
    """The table as floats, without a copy if it already is that; None if a column may hold anything else."""
    if isinstance(table, np.ndarray):
        dtypes: Sequence[Any] = [table.dtype]
    else:
        dtypes = getattr(table, "dtypes", [None])
    if all(isinstance(dtype, np.dtype) and dtype.kind in NUMBER_KINDS for dtype in dtypes):
        return np.asarray(table, dtype=float, order="C")
    return None


def column_of(table: Any, j: int) -> Any:
    if isinstance(table, np.ndarray):
        return table[:, j]
    if hasattr(table, "iloc"):
        return table.iloc[:, j]
    return table[(frame_names(table) or [])[j]]


def is_category(column: Any) -> bool:
    return str(getattr(column, "dtype", "")) == "category"


def numbers_in(column: Any) -> Floats | None:
    """A column that is declared to hold numbers, nullable or not, as floats; None for any other."""
    if getattr(getattr(column, "dtype", None), "kind", "O") not in NUMBER_KINDS:
        return None
    if hasattr(column, "iloc"):
        return column.to_numpy(dtype=float, na_value=np.nan)
    return np.asarray(column, dtype=float)


def cells_in(column: Any, name: str) -> CodedCells:
    """Refuses what is neither a number nor a word."""
    try:
        values, codes = distinct(as_array(column))
    except TypeError as error:  # a list or a dictionary in a cell
        raise _not_a_cell(name) from error
    for value in values:
        if type(value) is str:
            continue
        if is_date(value) and not is_gap(value):
            wording = N_(
                "{column} holds dates or times. Turn them into numbers, such as days since a start, or leave it out."
            )
            raise Refusal("date-column", wording, column=name)
        if isinstance(value, complex | np.complexfloating):
            raise _not_a_cell(name)
    return CodedCells(values, codes)


def _not_a_cell(name: str) -> Refusal:
    return Refusal("not-numbers", N_("Each cell of {column} must be one real number or one text."), column=name)


def check_finite(values: Floats, names: Sequence[str]) -> None:
    with np.errstate(all="ignore"):
        if np.isfinite(np.einsum("nd->", values)):  # one quick pass settles the usual case
            return
    infinite = np.argwhere(np.isinf(values))
    if len(infinite):
        row, column = infinite[0]
        wording = N_("Row {row} of {column} is infinite. Correct it, or make it missing.")
        raise Refusal("infinite-value", wording, row=int(row) + 1, column=names[column])
