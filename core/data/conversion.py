"""Checks and converts the arrays that a Python caller passes in."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import limits
from ..arrays import Floats, Integers
from ..language import N_
from ..notices import Refusal
from .blocks import UNLABELLED
from .classes import natural_key, number_name


def as_rows(X: ArrayLike, width: int | None = None) -> Floats:
    """X as (N, D) floats. A flat list is one row if it has the `width` asked for, else one column."""
    try:
        values = np.asarray(X, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise Refusal("not-numbers", N_("X must be a table of numbers: {reason}"), reason=error) from error
    if values.ndim == 1:
        values = values[None, :] if len(values) == width else values[:, None]
    if values.ndim != 2 or values.shape[1] != (width or values.shape[1]):
        wording = N_("X must have one row for each point and one column for each feature, not shape {shape}.")
        raise Refusal("wrong-shape", wording, shape=str(values.shape))
    return values


def column_names(X: object, given: Sequence[str] | None, width: int) -> list[str]:
    found = getattr(X, "columns", None) if given is None else given
    names = [f"x{j + 1}" for j in range(width)] if found is None else [str(name) for name in found]
    if len(set(names)) != width or len(names) != width:
        raise Refusal("wrong-names", N_("Give {count} different feature names."), count=width)
    return names


def check_finite(values: Floats, names: Sequence[str]) -> None:
    with np.errstate(all="ignore"):
        if np.isfinite(np.einsum("nd->", values)):  # one quick pass settles the usual case
            return
    for row, column in np.argwhere(np.isinf(values))[:1]:
        wording = N_("Row {row} of {column} is infinite. Correct it, or make it missing.")
        raise Refusal("infinite-value", wording, row=int(row) + 1, column=names[column])


def as_labels(y: ArrayLike, rows: int) -> tuple[Integers, list[str], tuple[object, ...]]:
    """Each row's class position, then the classes in natural order: as names, and as they were given."""
    given = np.asarray(y)
    if given.shape not in ((rows,), (rows, 1)):
        wording = N_("y must give one class for each of the {rows} rows, not have shape {shape}.")
        raise Refusal("wrong-shape", wording, rows=rows, shape=str(given.shape))
    distinct, codes = _distinct(given.reshape(rows))
    names = [_name(value) for value in distinct]
    originals = {name: value for name, value in zip(names, distinct, strict=True) if name is not None}
    limits.check_classes(len(originals))
    ordered = sorted(originals, key=natural_key)
    lookup = np.array([UNLABELLED if name is None else ordered.index(name) for name in names], np.int16)
    return lookup[codes], ordered, tuple(originals[name] for name in ordered)


def _distinct(given: NDArray[Any]) -> tuple[list[Any], Integers]:
    if given.dtype.kind == "i" and len(given) and given.min() >= 0 and given.max() < 2**16:
        present = np.bincount(given) > 0  # counting is ten times as quick as sorting
        return np.flatnonzero(present).tolist(), (np.cumsum(present) - 1).astype(np.int32)[given]
    if given.dtype.kind == "O":
        seen: dict[object, int] = {}
        codes = np.array([seen.setdefault(value, len(seen)) for value in given], int)
        return list(seen), codes
    distinct, codes = np.unique(given, return_inverse=True)
    return distinct.tolist(), codes


def _name(value: object) -> str | None:
    if isinstance(value, float):
        return None if np.isnan(value) else number_name(value)
    return None if value is None else str(value)
