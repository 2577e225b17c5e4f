"""Matrix products in pieces too small for BLAS to spread over threads.

The maps and the scores make many products of a middling size. For those, waking the threads and waiting for them costs
more than the arithmetic, and many times more on a machine whose cores are busy.
"""

import numpy as np

from ..arrays import Floats

MULTIPLICATIONS = 2**18  # in one piece
FEWEST_ROWS = 16


def product(left: Floats, right: Floats) -> Floats:
    """left (…, n) @ right (n, columns)."""
    inner, columns = right.shape
    if left.size * columns <= MULTIPLICATIONS:
        return left @ right
    rows = left.reshape(-1, inner)
    result = np.empty((len(rows), columns), np.result_type(left, right))

    width = min(columns, max(FEWEST_ROWS, MULTIPLICATIONS // (inner * FEWEST_ROWS)))
    height = max(FEWEST_ROWS, MULTIPLICATIONS // (inner * width))
    in_pieces = len(rows) // height * height  # the rows after these are too few for a piece
    pieces = rows[:in_pieces].reshape(-1, height, inner)
    results = result[:in_pieces].reshape(-1, height, columns)
    for at in range(0, columns, width):
        part = slice(at, at + width)
        np.matmul(pieces, right[:, part], out=results[..., part])
        np.matmul(rows[in_pieces:], right[:, part], out=result[in_pieces:, part])
    return result.reshape(*left.shape[:-1], columns)
