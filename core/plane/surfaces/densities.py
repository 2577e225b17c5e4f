"""The sampled surface of a generative model on its own plane, whose densities are worked out whole tiles at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from ...models.bayes import Bayes
from ...models.densities.density import Component, Density, Product
from ...models.densities.kernel import KernelColumns, KernelDensity
from ..viewport import Viewport
from .kernels import log_pdf_on_tiles
from .sampled import SampledSurface
from .surface import NEVER, RoughSurface, Surface, grid

MOST_NODES = 50_000  # in the mesh on which boundaries are traced
ROUGH_STEPS = (7, 12)  # pixels between the nodes of a rough mesh: the least and the most
MOST_ROUGH_CLASSES = 12  # a rough map interpolates every class at every pixel
NARROW_BUMP = 4.0  # pixels; half the distance between the first nodes
TERMS_AT_ONCE = 2**14  # so that the temporaries stay in the processor's cache


@dataclass(frozen=True, eq=False)
class DensitySurface(SampledSurface):
    classifier: Bayes

    def _on_tiles(self, xs: Floats, ys: Floats, density: bool) -> Floats:
        logs = []
        for own in self.classifier.densities:
            class_logs = on_tiles(own, xs, ys)
            if class_logs is None:
                return super()._on_tiles(xs, ys, density)
            logs.append(class_logs)
        if density:
            return np.array(logs)
        return np.array(logs) + self.classifier.log_priors[:, None, None, None]

    def _bump_widths(self, viewport: Viewport) -> list[tuple[KernelDensity, float]]:
        """Each kernel density, with about the smallest standard deviation of its bumps in pixels."""
        kernels = [own for own in self.classifier.densities if isinstance(own, KernelDensity)]
        return [(own, float(1 / abs(own.bump.whiten(viewport.steps)).max())) for own in kernels]

    def _finest_detail(self, viewport: Viewport) -> float | None:
        """The smallest standard deviation of a component or a bump, in pixels; None if there are neither."""
        widths = [width for _density, width in self._bump_widths(viewport)]
        if not widths and not any(self.components()):
            return None
        return min([self.narrowest_spread(viewport), *widths])

    def _mesh_step(self, viewport: Viewport) -> float:
        detail = self._finest_detail(viewport)
        if detail is None:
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
        ridges = [super()._ridges(viewport)]
        for own, width in self._bump_widths(viewport):
            if width < NARROW_BUMP:
                pixels = viewport.to_pixels(own.centres)
                ridges.append(pixels[viewport.shows(pixels)].astype(np.intp))
        for axis, column in self._kernel_columns():
            if column.bandwidths[0] < NARROW_BUMP * abs(viewport.pixel[axis]):  # each bump is then a thin stripe
                sides = viewport.width, viewport.height
                centres = (column.centres - viewport.corner[axis]) / viewport.pixel[axis]
                stripes = 4 * np.unique(np.floor(centres / 4))  # no tile is smaller than four pixels
                stripes = stripes[(stripes >= 0) & (stripes < sides[axis])]
                along = np.arange(0.0, sides[1 - axis], 4)
                pixels = grid(stripes, along) if axis == 0 else grid(along, stripes)
                ridges.append(pixels.astype(np.intp))
        return np.concatenate(ridges)

    def _kernel_columns(self) -> Iterator[tuple[int, KernelDensity]]:
        """Each class's kernel density along an axis that has one of its own."""
        for own in self.classifier.densities:
            product = own if isinstance(own, Product) else Product(([0, 1],), (own,))
            for axes, factor in zip(product.groups, product.factors, strict=True):
                if isinstance(factor, KernelColumns):
                    yield from zip(axes, factor.columns, strict=True)


# ln p on tiles of the plane, for the densities that have a quicker way than one place at a time.


def on_tiles(density: Density, xs: Floats, ys: Floats) -> Floats | None:
    """(T, rows, columns), for T tiles of one shape, with the nodes xs (T, columns) and ys (T, rows)."""
    if isinstance(density, KernelDensity):
        return log_pdf_on_tiles(density, xs, ys)
    if isinstance(density, KernelColumns):
        return _of_independent_axes(density, xs, ys)
    if isinstance(density, Product):
        return _of_independent_axes(density, xs, ys) if len(density.factors) > 1 else None
    components = density.components()
    return _of_components(components, xs, ys) if len(components) > 1 else None


def _of_independent_axes(density: Density, xs: Floats, ys: Floats) -> Floats:
    """ln p(x, y) = ln p(x) + ln p(y)"""
    logs = []
    for axis, places in enumerate((xs, ys)):
        distinct, which = np.unique(places, return_inverse=True)
        logs.append(density.marginal([axis]).log_pdf(distinct[:, None])[which.reshape(places.shape)])
    return logs[0][:, None, :] + logs[1][:, :, None]


def _of_components(components: Sequence[tuple[float, Component]], xs: Floats, ys: Floats) -> Floats:
    """Each ln [weight · N(x, y)] is a quadratic about a tile's first node, so one product gives them everywhere."""
    u, v = (np.ravel(places) for places in np.meshgrid(xs[0] - xs[0, 0], ys[0] - ys[0, 0]))
    corners = np.column_stack([xs[:, 0], ys[:, 0]])
    steps = np.column_stack([u, v])
    # −½|a + b|² = −a·b − ½|a|² − ½|b|², with a from the mean to the tile's corner, and b from there to a node.
    by_tile = np.ones((len(components), len(xs), 4))
    by_node = np.ones((len(components), 4, len(steps)))
    for c, (weight, normal) in enumerate(components):
        a = normal.covariance.whiten(corners - normal.mean)
        b = normal.covariance.whiten(steps)
        by_tile[c, :, :2] = a
        by_node[c, :2] = -b.T
        by_tile[c, :, 2] = -0.5 * (a[:, 0] ** 2 + a[:, 1] ** 2)
        by_node[c, 3] = np.log(weight) + normal.log_peak - 0.5 * (b[:, 0] ** 2 + b[:, 1] ** 2)
    logs = np.empty((len(xs), len(steps)))
    size = max(1, TERMS_AT_ONCE // (len(components) * len(steps)))
    for at in range(0, len(xs), size):
        terms = by_tile[:, at : at + size] @ by_node
        best = terms.max(axis=0, initial=NEVER)
        terms -= best
        behind = np.maximum(terms, -80.0, out=terms).astype(np.float32)
        logs[at : at + size] = best + np.log(np.exp(behind, out=behind).sum(axis=0))
    return logs.reshape(len(xs), ys.shape[1], xs.shape[1])
