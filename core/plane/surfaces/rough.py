"""A stand-in for a costly surface during quick edits: one mesh gives both the boundary and the map."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...models.covariance import product
from ..viewport import Viewport
from .surface import Combine, Mesh, Shade, Surface

FURTHEST_BEHIND = 1e4  # in log odds, so that single precision serves


@dataclass(frozen=True, eq=False)
class RoughSurface(Surface):
    """It serves only viewports with the bounds that its mesh was made for."""

    exact: Surface
    nodes: Mesh

    def mesh(self, viewport: Viewport) -> Mesh:
        return self.nodes

    def raster(
        self, viewport: Viewport, combine: Combine, shade: Shade, lead: float = np.inf, density: bool = False
    ) -> NDArray[Any]:
        xs, ys, scores = self.nodes
        behind = np.maximum(scores - scores.max(axis=0), -FURTHEST_BEHIND)
        if density or np.isnan(behind).any():
            return self.exact.raster(viewport, combine, shade, lead, density)
        across, down = _stretching(len(xs), round(viewport.width)), _stretching(len(ys), round(viewport.height))
        layers = combine(behind).astype(np.float32)
        return shade(np.array([product(down.T, product(layer[::-1], across)) for layer in layers]))


@lru_cache(maxsize=8)
def _stretching(nodes: int, pixels: int) -> Floats:
    """(nodes, pixels): linear interpolation from evenly spaced nodes to the middles of the pixels between them."""
    places = (np.arange(pixels) + 0.5) * (nodes - 1) / pixels
    return np.maximum(1 - abs(places - np.arange(nodes)[:, None]), 0).astype(np.float32)
