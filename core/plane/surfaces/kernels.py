"""ln p of a kernel density on grids of the plane.

Measured from the grid's middle, a bump's exponent is f_i(x) + g_i(y) − c x y, where c is the same for every bump.
The sum over the bumps of e^f_i(x) e^g_i(y) is then one matrix product for the whole grid.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Floats
from ...models.densities.kernel import LEAST_EXPONENT, MODERATE, KernelDensity
from ...models.small_products import product

LIFT = 340.0  # the factors lie between e^−LIFT and e^LIFT, so that no product of two leaves the range of a float
RELIABLE = np.exp(25.0)  # a smaller sum may owe too much to the factors that were raised to e^−LIFT
WIDEST = 250.0  # bandwidths; on a wider grid most of the product would underflow
NEGLIGIBLE = 12.0  # a bump whose exponent is this far behind the nearest one's changes no colour
NUMBERS_AT_ONCE = 2**17


def log_pdf_on_tiles(density: KernelDensity, xs: Floats, ys: Floats) -> Floats:
    """(T, rows, columns), for T tiles with the nodes xs (T, columns) and ys (T, rows)."""
    across, columns = np.unique(xs, return_inverse=True)
    down, rows = np.unique(ys, return_inverse=True)
    on_grid = log_pdf_by_product(density, across, down)
    if on_grid is None:
        return _sums_in_logs(density, xs, ys)
    logs = on_grid[rows.reshape(ys.shape)[:, :, None], columns.reshape(xs.shape)[:, None, :]]
    lost = np.isnan(logs).any(axis=(1, 2))  # the tiles in which the product underflowed
    if lost.any():
        logs[lost] = _sums_in_logs(density, xs[lost], ys[lost])
    return logs


def log_pdf_by_product(density: KernelDensity, xs: Floats, ys: Floats) -> Floats | None:
    """(y, x), with NaN where the product underflows; None if it would nearly everywhere."""
    middle = np.array([xs[0] + xs[-1], ys[0] + ys[-1]]) / 2
    x = xs - middle[0]
    y = ys - middle[1]
    centres = density.centres - middle
    steps = density.bump.whiten(np.eye(2))
    H_inverse = steps @ steps.T
    widths = np.sqrt(np.diagonal(H_inverse)) * [x[-1] - x[0], y[-1] - y[0]]
    pulls = centres @ H_inverse
    halves = -0.5 * pulls * centres  # −½ x_iᵀ H⁻¹ x_i, in a part for each axis
    if not (widths.max() < WIDEST and halves.min() > -(MODERATE**2)):
        return None
    F, f_peaks = _factors(x, pulls[:, 0], halves[:, 0] + density.log_heights)
    G, g_peaks = _factors(y, pulls[:, 1], halves[:, 1])
    sums = product(G, F.T)
    logs = np.log(sums)
    logs += f_peaks - 0.5 * H_inverse[0, 0] * x**2
    logs += (g_peaks - 0.5 * H_inverse[1, 1] * y**2)[:, None]
    if H_inverse[0, 1]:
        logs -= H_inverse[0, 1] * np.outer(y, x)
    logs[sums < RELIABLE] = np.nan
    return logs


def _factors(places: Floats, slopes: Floats, constants: Floats) -> tuple[Floats, Floats]:
    """exp(place · slope + constant − shift) as (places, bumps), and each place's shift."""
    # e^t = (e^(t/4))⁴. A quarter of the exponent is within the range of single precision, where exp is far quicker.
    quarters = product(np.column_stack([places, np.ones(len(places))]), np.array([slopes, constants]) / 4)
    shifts = quarters.max(axis=1) - LIFT / 4
    quarters -= shifts[:, None]
    roots = np.maximum(quarters.astype(np.float32), -LIFT / 4)
    quarters[:] = np.exp(roots, out=roots)
    return np.square(np.square(quarters, out=quarters), out=quarters), 4 * shifts


def _sums_in_logs(density: KernelDensity, xs: Floats, ys: Floats) -> Floats:
    """Each tile sums only the bumps that can matter somewhere in it."""
    places = np.stack(np.broadcast_arrays(xs[:, None, :], ys[:, :, None]), axis=-1).reshape(len(xs), -1, 2)
    nodes = density.bump.whiten((places - density.middle).reshape(-1, 2)).reshape(places.shape)
    if not max(abs(nodes).max(), abs(density.whitened).max()) < MODERATE**2:
        logs = density.log_pdf(places.reshape(-1, 2))
    else:
        size = max(1, NUMBERS_AT_ONCE // len(density.centres))
        logs = np.concatenate([_near_sums(density, nodes[at : at + size]) for at in range(0, len(nodes), size)])
    return logs.reshape(len(xs), ys.shape[1], xs.shape[1])


def _near_sums(density: KernelDensity, nodes: Floats) -> Floats:
    """(T, m), for nodes (T, m, 2) in bandwidths from the density's middle."""
    v = density.whitened
    middles = (nodes[:, 0] + nodes[:, -1]) / 2
    offsets = nodes - middles[:, None]
    radius = np.sqrt((offsets[0] ** 2).sum(axis=1).max())
    squares = product(np.column_stack([middles, np.ones(len(middles))]), np.vstack([-2 * v.T, (v**2).sum(axis=1)]))
    middle_squares = (middles**2).sum(axis=1)  # with this, the squared distance from each tile's middle to each bump
    nearest = np.sqrt(np.maximum(squares.min(axis=1) + middle_squares, 0))
    reach = np.sqrt((nearest + radius) ** 2 + 2 * (NEGLIGIBLE + np.ptp(density.log_heights))) + radius
    tiles, bumps = np.divmod(np.flatnonzero(squares <= (reach**2 - middle_squares)[:, None]), len(v))

    # The tiles are equal in shape, so the exponents at their nodes are one product: (m, pairs of a tile and a bump).
    gaps = v.take(bumps, axis=0) - middles.take(tiles, axis=0)
    at_middle = density.log_heights[bumps] - 0.5 * np.einsum("pd,pd->p", gaps, gaps)
    terms = product(np.column_stack([offsets[0], np.ones(nodes.shape[1])]), np.vstack([gaps.T, at_middle]))
    counts = np.bincount(tiles)
    starts = np.cumsum(counts) - counts
    best = np.maximum.reduceat(terms, starts, axis=1)
    terms -= best.repeat(counts, axis=1)
    sums = np.add.reduceat(np.exp(np.maximum(terms, LEAST_EXPONENT / 10).astype(np.float32)), starts, axis=1)
    return (best + np.log(sums)).T - 0.5 * (offsets[0] ** 2).sum(axis=1)
