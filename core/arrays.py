"""Names for array types. Docstrings give shapes in N rows, D features and K classes."""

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


class ReadOnlyArrays:
    """Makes the array fields of a frozen dataclass read-only too."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray) and value.flags.writeable:
                vars(self)[name] = read_only(value)
