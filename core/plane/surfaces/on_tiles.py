"""ln p on tiles of the plane, for the densities that have a quicker way than one place at a time."""

from __future__ import annotations

from collections.abc import Sequence
from functools import singledispatch

import numpy as np

from ...arrays import Floats
from ...models.densities.density import Density, Product
from ...models.densities.kernel import KernelColumns, KernelDensity
from ...models.densities.normal import Normal
from .bumps import log_pdf_on_tiles
from .surface import NEVER

TERMS_AT_ONCE = 2**14  # so that the temporaries stay in the processor's cache


@singledispatch
def on_tiles(density: Density, xs: Floats, ys: Floats) -> Floats | None:
    """(T, rows, columns), for T tiles of one shape, with the nodes xs (T, columns) and ys (T, rows)."""
    components = density.components()
    return _of_components(components, xs, ys) if len(components) > 1 else None


on_tiles.register(KernelDensity, log_pdf_on_tiles)


@on_tiles.register(Product)
@on_tiles.register(KernelColumns)
def _independent(density: Product | KernelColumns, xs: Floats, ys: Floats) -> Floats | None:
    """ln p(x, y) = ln p(x) + ln p(y)"""
    if isinstance(density, Product) and len(density.factors) == 1:
        return None
    logs = []
    for axis, places in enumerate((xs, ys)):
        distinct, which = np.unique(places, return_inverse=True)
        logs.append(density.marginal([axis]).log_pdf(distinct[:, None])[which.reshape(places.shape)])
    return logs[0][:, None, :] + logs[1][:, :, None]


def _of_components(components: Sequence[tuple[float, Normal]], xs: Floats, ys: Floats) -> Floats:
    """Each ln [weight · N(x, y)] is a quadratic about a tile's first node, so one product gives them everywhere."""
    u, v = (np.ravel(places) for places in np.meshgrid(xs[0] - xs[0, 0], ys[0] - ys[0, 0]))
    corners, steps = np.column_stack([xs[:, 0], ys[:, 0]]), np.column_stack([u, v])
    # −½|a + b|² = −a·b − ½|a|² − ½|b|², with a from the mean to the tile's corner, and b from there to a node.
    by_tile, by_node = np.ones((len(components), len(xs), 4)), np.ones((len(components), 4, len(steps)))
    for c, (weight, normal) in enumerate(components):
        a, b = normal.covariance.whiten(corners - normal.mean), normal.covariance.whiten(steps)
        by_tile[c, :, :2], by_node[c, :2] = a, -b.T
        by_tile[c, :, 2] = -0.5 * (a[:, 0] ** 2 + a[:, 1] ** 2)
        by_node[c, 3] = np.log(weight) + normal.log_peak - 0.5 * (b[:, 0] ** 2 + b[:, 1] ** 2)
    logs, size = np.empty((len(xs), len(steps))), max(1, TERMS_AT_ONCE // (len(components) * len(steps)))
    for at in range(0, len(xs), size):
        terms = by_tile[:, at : at + size] @ by_node
        best = terms.max(axis=0, initial=NEVER)
        terms -= best
        behind = np.maximum(terms, -80.0, out=terms).astype(np.float32)
        logs[at : at + size] = best + np.log(np.exp(behind, out=behind).sum(axis=0))
    return logs.reshape(len(xs), ys.shape[1], xs.shape[1])
