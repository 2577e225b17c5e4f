"""The sampled surface of a generative model on its own plane, whose densities are worked out whole tiles at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from ...arrays import Floats, Integers
from ...models.bayes import Bayes
from ...models.densities.density import Component, Density, Product
from ...models.densities.kernel import LEAST_EXPONENT, MODERATE, KernelColumns, KernelDensity
from ...models.small_products import product
from ..viewport import Viewport
from .sampled import SampledSurface
from .surface import NEVER, RoughSurface, Surface, grid

MOST_NODES = 50_000  # in the mesh on which boundaries are traced
ROUGH_STEPS = (7, 12)  # pixels between the nodes of a rough mesh: the least and the most
MOST_ROUGH_CLASSES = 12  # a rough map interpolates every class at every pixel
NARROW_BUMP = 4.0  # pixels; half the distance between the first nodes


@dataclass(frozen=True, eq=False)
class DensitySurface(SampledSurface):
    classifier: Bayes

    def _on_tiles(self, xs: Floats, ys: Floats, density: bool) -> Floats:
        logs = []
        for own in self.classifier.densities:
            if (found := on_tiles(own, xs, ys)) is None:
                return super()._on_tiles(xs, ys, density)
            logs.append(found)
        return np.array(logs) if density else np.array(logs) + self.classifier.log_priors[:, None, None, None]

    def _bump_widths(self, viewport: Viewport) -> list[tuple[KernelDensity, float]]:
        """Each kernel density, with about the smallest standard deviation of its bumps in pixels."""
        kernels = [own for own in self.classifier.densities if isinstance(own, KernelDensity)]
        return [(own, float(1 / abs(own.bump.whiten(viewport.steps)).max())) for own in kernels]

    def _finest_detail(self, viewport: Viewport) -> float | None:
        """The smallest standard deviation of a component or a bump, in pixels; None if there are neither."""
        widths = [width for _, width in self._bump_widths(viewport)]
        return min([self.narrowest_spread(viewport), *widths]) if widths or any(self.components()) else None

    def _mesh_step(self, viewport: Viewport) -> float:
        if (detail := self._finest_detail(viewport)) is None:
            return super()._mesh_step(viewport)
        finest = max(np.sqrt(viewport.width * viewport.height / MOST_NODES), 1.0)
        return float(min(max(0.4 * detail, finest), 9.0))

    def rough(self, viewport: Viewport) -> Surface:
        detail = self._finest_detail(viewport)
        if detail is None or detail < ROUGH_STEPS[0] / 3 or len(self.classifier.densities) > MOST_ROUGH_CLASSES:
            return self
        with np.errstate(all="ignore"):
            return RoughSurface(self.classifier, self, self._mesh(viewport, float(np.clip(detail // 1, *ROUGH_STEPS))))

    def _ridges(self, viewport: Viewport) -> Integers:
        found = [super()._ridges(viewport)]
        for own, width in self._bump_widths(viewport):
            if width < NARROW_BUMP:
                pixels = viewport.to_pixels(own.centres)
                found.append(pixels[viewport.shows(pixels)].astype(np.intp))
        for axis, column in self._kernel_columns():
            if column.bandwidths[0] < NARROW_BUMP * abs(viewport.pixel[axis]):  # each bump is then a thin stripe
                sides = viewport.width, viewport.height
                at = np.unique(np.floor((column.centres - viewport.corner[axis]) / viewport.pixel[axis] / 4)) * 4
                stripes = at[(at >= 0) & (at < sides[axis])], np.arange(0.0, sides[1 - axis], 4)
                found.append(grid(stripes[axis], stripes[1 - axis]).astype(np.intp))
        return np.concatenate(found)

    def _kernel_columns(self) -> Iterator[tuple[int, KernelDensity]]:
        """Each class's kernel density along an axis that has one of its own."""
        for own in self.classifier.densities:
            product = own if isinstance(own, Product) else Product(([0, 1],), (own,))
            for axes, factor in zip(product.groups, product.factors, strict=True):
                if isinstance(factor, KernelColumns):
                    yield from zip(axes, factor.columns, strict=True)


# ln p of a kernel density on grids of the plane.
#
# Measured from the grid's middle, a bump's exponent is f_i(x) + g_i(y) − c x y, where c is the same for every bump.
# The sum over the bumps of e^f_i(x) e^g_i(y) is then one matrix product for the whole grid.

LIFT = 340.0  # the factors lie between e^−LIFT and e^LIFT, so that no product of two leaves the range of a float
RELIABLE = np.exp(25.0)  # a smaller sum may owe too much to the factors that were raised to e^−LIFT
WIDEST = 250.0  # bandwidths; on a wider grid most of the product would underflow
NEGLIGIBLE = 12.0  # a bump whose exponent is this far behind the nearest one's changes no colour
NUMBERS_AT_ONCE = 2**17


def log_pdf_on_tiles(density: KernelDensity, xs: Floats, ys: Floats) -> Floats:
    """(T, rows, columns), for T tiles with the nodes xs (T, columns) and ys (T, rows)."""
    across, columns = np.unique(xs, return_inverse=True)
    down, rows = np.unique(ys, return_inverse=True)
    if (whole := log_pdf_by_product(density, across, down)) is None:
        return _sums_in_logs(density, xs, ys)
    logs = whole[rows.reshape(ys.shape)[:, :, None], columns.reshape(xs.shape)[:, None, :]]
    if (lost := np.isnan(logs).any(axis=(1, 2))).any():
        logs[lost] = _sums_in_logs(density, xs[lost], ys[lost])
    return logs


def log_pdf_by_product(density: KernelDensity, xs: Floats, ys: Floats) -> Floats | None:
    """(y, x), with NaN where the product underflows; None if it would nearly everywhere."""
    middle = np.array([xs[0] + xs[-1], ys[0] + ys[-1]]) / 2
    x, y, centres = xs - middle[0], ys - middle[1], density.centres - middle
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
    v, middles = density.whitened, (nodes[:, 0] + nodes[:, -1]) / 2
    offsets = nodes - middles[:, None]
    radius = np.sqrt((offsets[0] ** 2).sum(axis=1).max())
    squares = product(np.column_stack([middles, np.ones(len(middles))]), np.vstack([-2 * v.T, (v**2).sum(axis=1)]))
    own = (middles**2).sum(axis=1)  # with this, the squared distance from each tile's middle to each bump
    nearest = np.sqrt(np.maximum(squares.min(axis=1) + own, 0))
    reach = np.sqrt((nearest + radius) ** 2 + 2 * (NEGLIGIBLE + np.ptp(density.log_heights))) + radius
    tiles, bumps = np.divmod(np.flatnonzero(squares <= (reach**2 - own)[:, None]), len(v))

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


# ln p on tiles of the plane, for the densities that have a quicker way than one place at a time.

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


def _of_components(components: Sequence[tuple[float, Component]], xs: Floats, ys: Floats) -> Floats:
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
