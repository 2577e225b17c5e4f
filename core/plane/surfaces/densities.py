"""The sampled surface of a generative model on its own plane, whose densities are worked out whole tiles at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from ...models.bayes import Bayes
from ...models.densities.density import Product
from ...models.densities.kernel import KernelColumns, KernelDensity
from ..viewport import Viewport
from .on_tiles import on_tiles
from .rough import RoughSurface
from .sampled import SampledSurface
from .surface import Surface, grid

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
