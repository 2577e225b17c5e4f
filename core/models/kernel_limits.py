"""The limits of kernels, which compare every row with every other."""

import math

from ..arrays import Floats
from ..language import N_
from ..notices import Refusal

KERNEL_ROWS = 20_000
KERNEL_CELLS = 5_000_000  # rows × features, which a model file holds
COLUMN_PAIRS = 2 * 10**9  # rows² × kernel columns


def check_kernel_rows(rows: int, features: int) -> None:
    _check_rows(rows, features, min(KERNEL_ROWS, KERNEL_CELLS // features))


def check_kernel_columns(rows: int, columns: int) -> None:
    _check_rows(rows, columns, min(KERNEL_ROWS, math.isqrt(COLUMN_PAIRS // columns)))


def _check_rows(rows: int, features: int, limit: int) -> None:
    if rows > limit:
        wording = N_(
            "Kernels compare every row with every other, so the limit is {limit} rows (features: {count}), and "
            "there are {rows}. Use a sample of the rows, or a mixture."
        )
        raise Refusal("too-many-rows", wording, limit=limit, count=features, rows=rows)


def check_bandwidths(bandwidths: Floats, bandwidth: float) -> None:
    if not ((bandwidths > 1e-153) & (bandwidths < 1e153)).all():
        wording = N_("With a bandwidth of {value} the bumps are too narrow or too wide to compute. Try one nearer 1.")
        raise Refusal("bad-setting", wording, value=bandwidth)
