"""Finds rows that equal each other in every feature, within a table or between two."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .dataset import Dataset

FEWEST_MEASURED = 3


def are_measured(dataset: Dataset, columns: Sequence[int]) -> bool:
    """Whether three or more of these columns are not whole numbers, so that equal rows can hardly be chance."""
    if len(columns) < FEWEST_MEASURED:
        return False
    fractional = np.zeros(len(columns), bool)
    for block in dataset.blocks:
        values = block.values.take(columns, axis=1)
        fractional |= (values > np.floor(values)).any(axis=0)
        if fractional.sum() >= FEWEST_MEASURED:
            return True
    return False


def count_copied(hashes: NDArray[np.uint64]) -> int:
    """How many rows have a copy, from their `row_hashes`."""
    _hashes, counts = np.unique(hashes, return_counts=True)
    return int(counts[counts > 1].sum())


def row_hashes(dataset: Dataset, columns: Sequence[int]) -> NDArray[np.uint64]:
    """(N,): 64 bits that are the same for equal rows. Comparing these is far quicker than sorting the rows."""
    multipliers = np.random.default_rng(0).integers(2**64, size=len(columns), dtype=np.uint64) | np.uint64(1)
    hashes = [np.empty(0, np.uint64)]
    for block in dataset.batches():
        values = block.values.take(columns, axis=1) + 0.0  # −0 becomes 0
        values[np.isnan(values)] = np.nan  # one of NaN's many bit patterns
        bits = values.view(np.uint64)
        bits ^= bits >> np.uint64(32)  # a short number has only high bits, which a product would push out
        hashes.append(bits @ multipliers)
    return np.concatenate(hashes)
