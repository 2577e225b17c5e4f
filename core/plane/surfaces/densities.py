"""The sampled surface of a generative model on its own plane, whose densities are worked out whole tiles at a time."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from ...models.bayes import Bayes
from ...models.densities.kernel import KernelDensity
from ..viewport import Viewport
from .on_tiles import on_tiles
from .sampled import SampledSurface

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
        return [(own, float(1 / abs(own.bump.whiten(np.diag(viewport.pixel))).max())) for own in kernels]

    def _mesh_step(self, viewport: Viewport) -> float:
        widths = [width for _, width in self._bump_widths(viewport)]
        if not widths and not any(self.components()):
            return super()._mesh_step(viewport)
        return min(max(0.6 * min([self.narrowest_spread(viewport), *widths]), 3.0), 9.0)

    def _ridges(self, viewport: Viewport) -> Integers:
        found = [super()._ridges(viewport)]
        for own, width in self._bump_widths(viewport):
            if width < NARROW_BUMP:
                pixels = viewport.to_pixels(own.centres)
                found.append(pixels[viewport.shows(pixels)].astype(np.intp))
        return np.concatenate(found)
