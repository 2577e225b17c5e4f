"""Matrix products in pieces too small for BLAS to spread over threads, which cost more than they save at this size."""

import numpy as np

from .arrays import Floats

MULTIPLICATIONS = 2**18  # in one piece
FEWEST_ROWS = 16
NARROW = 64


def product(left: Floats, right: Floats) -> Floats:
    """left (…, n) @ right (n, columns)."""
    if left.size * right.shape[1] <= MULTIPLICATIONS:
        return left @ right
    rows, (inner, columns) = left.reshape(-1, left.shape[-1]), right.shape
    width = min(columns, max(FEWEST_ROWS, MULTIPLICATIONS // (inner * FEWEST_ROWS)))
    height = max(FEWEST_ROWS, MULTIPLICATIONS // (inner * width))
    result, whole = np.empty((len(rows), columns), np.result_type(left, right)), len(rows) // height * height
    pieces, results = rows[:whole].reshape(-1, height, inner), result[:whole].reshape(-1, height, columns)
    for at in range(0, columns, width):
        part = slice(at, at + width)
        np.matmul(pieces, right[:, part], out=results[..., part])
        np.matmul(rows[whole:], right[:, part], out=result[whole:, part])
    return result.reshape(*left.shape[:-1], columns)


def transformed(rows: Floats, square: Floats) -> Floats:
    """rows @ square. With a wide matrix the threads do pay."""
    return product(rows, square) if len(square) <= NARROW else rows @ square
