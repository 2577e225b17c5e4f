"""Names for array types, and small tools for arrays. Docstrings give shapes in N rows, D features and K classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

FULL_FEATURES = 2_000  # the most for which a D × D matrix is made


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


def padded_with_zeros(values: Floats, positions: Sequence[int], width: int) -> Floats:
    """A vector or a square matrix over `width` features, with these values at these positions and 0 elsewhere."""
    padded = np.zeros((width,) * values.ndim)
    if values.ndim == 1:
        padded[list(positions)] = values
    else:
        padded[np.ix_(positions, positions)] = values
    return padded


class ReadOnlyArrays:
    """Makes the array fields of a frozen dataclass read-only too."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray) and value.flags.writeable:
                vars(self)[name] = read_only(value)
