"""The fast path: scores that are linear or quadratic on the plane."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...models.covariance import product
from ...models.quadratic import Quadratic
from ..viewport import Viewport
from .surface import NEVER, Combine, LeaderShade, Mesh, Shade, Surface, nodes
from .tiles import Tiles, powers


@dataclass(frozen=True, eq=False)
class QuadraticSurface(Surface):
    """A quadratic on a grid is Y Q X, with rows (1, y, y²) and columns (1, x, x²): two small products."""

    _known: dict[object, Floats] = field(default_factory=dict, init=False, repr=False)

    def coefficients(self, origin: Floats, density: bool = False) -> Floats:
        """Q (K, 3, 3), for x and y measured from the origin. A frame asks several times for the same."""
        key = *origin.tolist(), density
        if (Q := self._known.get(key)) is None:
            self._known.clear()
            Q = self._known[key] = self._coefficients(origin, density)
        return Q

    def _coefficients(self, origin: Floats, density: bool) -> Floats:
        bayes = self.classifier.bayes
        if density and bayes:
            return _packed([own.quadratic(origin) for own in bayes.densities])
        return _packed(self.classifier.discriminants_about(origin) or ())

    def raster(
        self, viewport: Viewport, combine: Combine, shade: Shade, lead: float = np.inf, density: bool = False
    ) -> NDArray[Any]:
        return Tiles(self.coefficients(viewport.centre, density), viewport, lead).shaded(combine, shade)

    def raster_of_leaders(self, viewport: Viewport, shade: LeaderShade, lead: float) -> NDArray[Any]:
        return Tiles(self.coefficients(viewport.centre), viewport, lead).shaded_by_leaders(shade)

    def about(self, origin: Floats, offsets: Floats) -> Floats:
        Q, (x, y) = self.coefficients(origin), offsets.T
        terms = Q[:, [0, 0, 1, 0, 1, 2], [0, 1, 0, 2, 1, 0]]
        return product(terms, np.array([np.ones(len(x)), x, y, x * x, x * y, y * y]))

    def mesh(self, viewport: Viewport) -> Mesh:
        Q = self.coefficients(viewport.centre)
        step = 10.0
        if _is_curved(Q):  # a thin class has a thin region
            step = int(2 * min(max(0.7 * self.narrowest_spread(viewport), 1.0), 9.0)) / 2
        across, down = _mesh_powers(viewport, step)
        return across[1], down[:, 1], down @ Q @ across

    def slopes(self, origin: Floats) -> Floats | None:
        Q = self.coefficients(origin)
        return None if _is_curved(Q) else Q[:, [0, 1], [1, 0]]


@lru_cache(maxsize=8)
def _mesh_powers(viewport: Viewport, step: float) -> tuple[Floats, Floats]:
    return powers(nodes(viewport, 0, step)), powers(nodes(viewport, 1, step)).T


def _packed(functions: Sequence[Quadratic | None]) -> Floats:
    rows = []
    for function in functions:
        assert function
        (wx, wy), b = function.w.tolist(), max(function.b, NEVER)
        (xx, xy), (_, yy) = ((0, 0), (0, 0)) if function.A is None else function.matrix.tolist()
        rows.append((b, wx, xx, wy, 2 * xy, 0, yy, 0, 0))
    return np.array(rows, float).reshape(-1, 3, 3)


def _is_curved(Q: Floats) -> bool:
    squares_and_product = Q.reshape(-1, 9)[:, 2:7:2]  # of x², xy and y²
    return bool(np.count_nonzero(squares_and_product))
