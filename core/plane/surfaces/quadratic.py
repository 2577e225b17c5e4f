"""The fast path: scores that are linear or quadratic on the plane, shaded a tile at a time.

Over most of a map one class is so far ahead that the colour no longer changes. A tile where that is proved gets one
colour; only the others are worked out pixel by pixel, and only for the classes that show in them.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Floats, Integers
from ...caching import cached_property
from ...models.bayes import as_bayes
from ...models.quadratic import Quadratic
from ...models.small_products import product
from ..viewport import Viewport
from .surface import NEVER, Combine, LeaderShade, Mesh, Shade, Surface, nodes

TILE = 16  # pixels
BATCH = 2**16  # scores at a time, so that the temporaries stay in the processor's cache
GROUPS = (2, 3, 5, 8, 16, 64, 2**16)  # tiles in which up to so many classes show are shaded together
SMALL_CHANGE = 1e3  # if no score changes by more within a tile, single precision is good to a thousandth

# A tile's four corners, and the terms of a quadratic at each of its pixels.
_DOWN = np.array([[0], [0], [1], [1]])
_ACROSS = np.array([[0], [1], [0], [1]])
_V, _U = np.indices((TILE, TILE)).reshape(2, -1) / TILE
_BASIS = np.array([np.ones(TILE**2), _U, _V, _U * _U, _U * _V, _V * _V])
_SINGLE_BASIS = _BASIS.astype(np.float32)


@dataclass(frozen=True, eq=False)
class QuadraticSurface(Surface):
    """A quadratic on a grid is Y Q X, with rows (1, y, y²) and columns (1, x, x²): two small products."""

    _known: dict[object, Floats] = field(default_factory=dict, init=False, repr=False)

    def coefficients(self, origin: Floats, density: bool = False) -> Floats:
        """Q (K, 3, 3), for x and y measured from the origin. A frame asks several times for the same."""
        key = *origin.tolist(), density
        Q = self._known.get(key)
        if Q is None:
            Q = self._coefficients(origin, density)
            self._known.clear()
            self._known[key] = Q
        return Q

    def _coefficients(self, origin: Floats, density: bool) -> Floats:
        bayes = as_bayes(self.classifier)
        if density and bayes:
            return _as_matrices([own.quadratic(origin) for own in bayes.densities])
        return _as_matrices(self.classifier.discriminants_about(origin) or ())

    def raster(
        self, viewport: Viewport, combine: Combine, shade: Shade, lead: float = np.inf, density: bool = False
    ) -> NDArray[Any]:
        return Tiles(self.coefficients(viewport.centre, density), viewport, lead).shade(combine, shade)

    def raster_of_leaders(self, viewport: Viewport, shade: LeaderShade, lead: float) -> NDArray[Any]:
        return Tiles(self.coefficients(viewport.centre), viewport, lead).shade_by_leaders(shade)

    def about(self, origin: Floats, offsets: Floats) -> Floats:
        Q = self.coefficients(origin)
        x, y = offsets.T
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


def _as_matrices(functions: Sequence[Quadratic | None]) -> Floats:
    rows = []
    for function in functions:
        assert function
        wx, wy = function.w.tolist()
        b = max(function.b, NEVER)
        xx = xy = yy = 0.0
        if function.A is not None:
            (xx, xy), (_yx, yy) = function.matrix.tolist()
        rows.append((b, wx, xx, wy, 2 * xy, 0, yy, 0, 0))
    return np.array(rows, float).reshape(-1, 3, 3)


def _is_curved(Q: Floats) -> bool:
    squares_and_product = Q.reshape(-1, 9)[:, 2:7:2]  # of x², xy and y²
    return bool(np.count_nonzero(squares_and_product))


# Tiles


def powers(offsets: Floats) -> Floats:
    return np.array([np.ones(len(offsets)), offsets, offsets**2])


class _Layout(NamedTuple):
    """Where a viewport's tiles are."""

    across: Floats  # (3, columns + 1): 1, x and x² at their corners
    down: Floats  # (rows + 1, 3)
    quarter_squares: Floats  # (2,): of a tile's sides
    scales: Floats  # (6,): of the terms of a quadratic, from the plane's units to a tile's


@lru_cache(maxsize=8)
def _layout(viewport: Viewport) -> _Layout:
    xs = _tile_edges(viewport.width) * viewport.pixel[0]
    ys = _tile_edges(viewport.height) * viewport.pixel[1]
    sides = viewport.pixel * TILE
    u, v = sides
    return _Layout(powers(xs), powers(ys).T, sides**2 / 4, np.array([1, u, v, u * u, u * v, v * v]))


def _tile_edges(pixels: float) -> Floats:
    """The middle of each tile's first pixel, and of one more tile's, in pixels from the viewport's centre."""
    tiles = math.ceil(round(pixels) / TILE)
    return np.arange(tiles + 1) * TILE + (0.5 - pixels / 2)


@dataclass(frozen=True, eq=False)
class Tiles:
    """Scores Y Q X about a viewport's centre. A picture of them is padded to whole tiles."""

    Q: Floats
    viewport: Viewport
    lead: float  # a class that is this far behind another does not show

    def shade(self, combine: Combine, shade: Shade) -> NDArray[Any]:
        image = _flat_tiles(shade(combine(self._corners[:, :-1, :-1]).copy()))
        rows, columns = self._contested
        local, basis = self._local(combine(self.Q)[:, None], rows, columns)
        for part in _batches(local):
            image[rows[part], :, columns[part]] = shade(local[:, part] @ basis).reshape(-1, TILE, TILE)
        return image.reshape(len(image) * TILE, -1)

    def shade_by_leaders(self, shade: LeaderShade) -> NDArray[Any]:
        """Each tile is shaded with only the classes that show in it, which pays once the classes are many."""
        every = np.arange(len(self.Q), dtype=np.uint16)[:, None]
        image = _flat_tiles(shade(self._corners[:, :-1, :-1].copy(), every))
        showing = self._showing()
        counts = showing.sum(axis=0)
        showing_first = np.argsort(~showing, axis=0, kind="stable").astype(np.uint16)
        least = 0
        for most in GROUPS:
            group = np.flatnonzero((counts > least) & (counts <= most))
            least = most
            if not len(group):
                continue
            classes = showing_first[:most, group]
            rows, columns = (positions[group] for positions in self._contested)
            local, basis = self._local(self.Q[classes], rows, columns)
            for part in _batches(local):
                pixels = shade(local[:, part] @ basis, classes[:, part])
                image[rows[part], :, columns[part]] = pixels.reshape(-1, TILE, TILE)
        return image.reshape(len(image) * TILE, -1)

    @cached_property
    def _corners(self) -> Floats:
        layout = _layout(self.viewport)
        return layout.down @ self.Q @ layout.across

    @cached_property
    def _sags(self) -> Floats:
        """(K, 2). Inside a tile a quadratic passes its corners by at most a quarter of its two curvatures."""
        curvatures = self.Q.reshape(-1, 9)[:, 2:7:4]  # the coefficients of x² and y²
        return curvatures * _layout(self.viewport).quarter_squares

    @cached_property
    def _contested(self) -> tuple[Integers, ...]:
        """The rows and columns of the tiles in which no class is proved to be ahead of all others by the lead."""
        corners = self._corners
        if self.lead == np.inf:
            return np.nonzero(np.ones((corners.shape[1] - 1, corners.shape[2] - 1), bool))
        best = corners.max(axis=0)
        safe_lead = self.lead + sum(max(sag) - min(sag) for sag in self._sags.T.tolist())
        rivals = (corners > best - safe_lead).sum(axis=0)
        leads_corner = (corners == best) & (rivals == 1)
        leads_side = leads_corner[:, 1:] & leads_corner[:, :-1]
        leads_tile = leads_side[:, :, 1:] & leads_side[:, :, :-1]
        return np.nonzero(~leads_tile.any(axis=0))

    def _showing(self) -> Flags:
        """(K, unsettled tiles): the classes that may come within the lead of whichever leads at a corner."""
        rows, columns = self._contested
        corners = self._corners[:, rows + _DOWN, columns + _ACROSS]  # (K, 4, tiles)
        hidden = np.zeros((len(corners), len(rows)), bool)
        tiles = np.arange(len(rows))
        bulges = np.maximum(self._sags - self._sags[:, None], 0).sum(axis=2)  # of each class against each leader
        for leader in corners[:, ::3].argmax(axis=0):
            hidden |= (corners - corners[leader, :, tiles].T).max(axis=1) + bulges[:, leader] < -self.lead
        return ~hidden

    def _local(self, Q: Floats, rows: Integers, columns: Integers) -> tuple[Floats, Floats]:
        """Q is (K, tiles or 1, 3, 3). The product of the results, (K, tiles, 6) and (6, pixels), is the scores."""
        layout = _layout(self.viewport)
        x = layout.across[1, columns]
        y = layout.down[rows, 1]
        c, cx, xx, cy, xy, _, yy, _, _ = Q.reshape(*Q.shape[:2], 9).transpose(2, 0, 1)
        # Each score about its tile's corner: a value, two slopes, and the three second-order terms.
        local = np.empty((len(Q), len(rows), 6))
        xx_x = xx * x
        yy_y = yy * y
        along_x = cx + xx_x + xy * y
        along_y = cy + yy_y
        local[..., 0] = c + x * along_x + y * along_y
        local[..., 1] = along_x + xx_x
        local[..., 2] = along_y + yy_y + xy * x
        local[..., 3] = xx
        local[..., 4] = xy
        local[..., 5] = yy
        if self.lead < np.inf and len(Q) > 1:  # only differences matter, so the leader's score is taken from all
            local -= local[local[..., 0].argmax(axis=0), np.arange(len(rows))]
        local *= layout.scales
        if self.lead < np.inf and abs(local[..., 1:]).max(initial=0) < SMALL_CHANGE:
            return local.clip(-1e30, 1e30).astype(np.float32), _SINGLE_BASIS
        return local, _BASIS


def _flat_tiles(colours: NDArray[Any]) -> NDArray[Any]:
    """(rows, TILE, columns, TILE), from a colour for each tile."""
    image = np.empty((len(colours), TILE, colours.shape[1], TILE), colours.dtype)
    image.reshape(len(colours), TILE, -1)[:] = colours.repeat(TILE, axis=1)[:, None]
    return image


def _batches(local: Floats) -> list[slice]:
    step = max(1, BATCH // (TILE**2 * max(1, len(local) // 2)))
    return [slice(at, at + step) for at in range(0, local.shape[1], step)]
