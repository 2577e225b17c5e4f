"""Any model at all: its scores are sampled on a grid, which is refined where the colour changes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Floats, Integers
from ...models.bayes import as_bayes
from ...models.densities.density import Density, Product
from ...models.densities.kernel import KernelColumns, KernelDensity
from ...models.small_products import product
from ...progress import advance
from ..viewport import Viewport
from .surface import NEVER, Combine, Mesh, Shade, Surface, grid, nodes

LARGEST_TILE = 32  # pixels
SIDE = 5  # nodes along a tile's side; in a tile of four pixels, every pixel is a node
TOLERANCE = 0.02  # in log odds, for interpolating from 3 × 3 nodes; the pixels come from all 5 × 5, and are closer
POINTS_AT_ONCE = 4096
SCORES_AT_ONCE = 2**17
MOST_EFFORT = 40  # Gaussians, each worked out at every node
BUMPS_FOR_A_GAUSSIAN = 100

_NODES = np.linspace(0, 1, SIDE)[:, None]
_EVERY_OTHER = np.arange(SIDE**2).reshape(SIDE, SIDE)[::2, ::2].reshape(-1)
_QUARTERS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])


@dataclass(frozen=True, eq=False)
class SampledSurface(Surface):
    """A tile is sampled at 5 × 5 nodes. If one class is far ahead at all of them, it gets one colour. If every other
    node predicts the rest, its scores are smooth, and are interpolated. Any other tile is cut into four.
    """

    def raster(
        self, viewport: Viewport, combine: Combine, shade: Shade, lead: float = np.inf, density: bool = False
    ) -> NDArray[Any]:
        across = math.ceil(round(viewport.width) / LARGEST_TILE)
        down = math.ceil(round(viewport.height) / LARGEST_TILE)
        tiles = grid(np.arange(across, dtype=float), np.arange(down, dtype=float)).astype(np.intp)
        ridges = self._ridges(viewport)
        size = LARGEST_TILE
        image = None
        while len(tiles):
            advance(1 - size / LARGEST_TILE)
            xs, ys = viewport.to_plane((tiles[:, None] + _NODES) * size + 0.5).transpose(2, 0, 1)
            scores = np.maximum(self._on_tiles(xs, ys, density), NEVER).reshape(-1, len(tiles), SIDE**2)
            corners = shade(combine(scores[:, :, :1]).copy())
            if image is None:
                image = np.empty((down * size, across * size), corners.dtype)
            by_tile = image.reshape(-1, size, image.shape[1] // size, size)

            if size < SIDE:
                pixels = scores.reshape(-1, len(tiles), SIDE, SIDE)[..., :size, :size].reshape(-1, len(tiles), size**2)
                by_tile[tiles[:, 1], :, tiles[:, 0]] = shade(combine(pixels).copy()).reshape(-1, size, size)
                break
            flat, smooth = _classify(scores, lead)
            flat |= np.isnan(scores).all(axis=(0, 2))  # there is no answer anywhere in the tile
            numbering = [1, by_tile.shape[2]]  # gives a tile its number, row by row
            crossed = np.isin(tiles @ numbering, ridges // size @ numbering)
            smooth = smooth & ~flat & ~crossed
            flat = flat & ~crossed
            by_tile[tiles[flat, 1], :, tiles[flat, 0]] = corners[flat, :, None]
            chosen = np.flatnonzero(smooth)
            batch = max(1, SCORES_AT_ONCE // (len(scores) * size**2))
            for at in range(0, len(chosen), batch):
                part = chosen[at : at + batch]
                pixels = product(combine(scores[:, part]), _interpolation(SIDE, size, endpoint=False))
                by_tile[tiles[part, 1], :, tiles[part, 0]] = shade(pixels).reshape(-1, size, size)
            tiles = (2 * tiles[~(flat | smooth), None] + _QUARTERS).reshape(-1, 2)
            size //= 2
        assert image is not None
        return image

    @property
    def slow(self) -> bool:
        bayes = as_bayes(self.classifier)
        return bayes is not None and sum(map(_effort, bayes.densities)) > MOST_EFFORT

    def mesh(self, viewport: Viewport) -> Mesh:
        return self._mesh(viewport, self._mesh_step(viewport))

    def _mesh(self, viewport: Viewport, step: float) -> Mesh:
        xs = nodes(viewport, 0, step)
        ys = nodes(viewport, 1, step)
        across = _in_tiles(xs) + viewport.centre[0]
        down = _in_tiles(ys) + viewport.centre[1]
        scores = self._on_tiles(np.tile(across, (len(down), 1)), down.repeat(len(across), axis=0), False)
        by_row = scores.reshape(-1, len(down), len(across), SIDE, SIDE).swapaxes(2, 3)
        return xs, ys, by_row.reshape(-1, down.size, across.size)[:, : len(ys), : len(xs)]

    def _mesh_step(self, viewport: Viewport) -> float:
        return min(max(0.7 * self.narrowest_spread(viewport), 3.0), 6.0)

    def _on_tiles(self, xs: Floats, ys: Floats, density: bool) -> Floats:
        """(K, T, rows, columns), for T tiles of one shape, with the nodes xs (T, columns) and ys (T, rows)."""
        places = np.stack(np.broadcast_arrays(xs[:, None, :], ys[:, :, None]), axis=-1).reshape(-1, 2)
        starts = range(0, len(places), POINTS_AT_ONCE)  # a density may need memory for every place and training row
        pieces = [self.at(places[at : at + POINTS_AT_ONCE], density).T for at in starts]
        return np.concatenate(pieces, axis=1).reshape(-1, len(xs), ys.shape[1], xs.shape[1])

    def _ridges(self, viewport: Viewport) -> Integers:
        """(n, 2): pixels along each Gaussian that is thin enough to slip between the nodes."""
        pixels = [np.empty((0, 2))]
        for own in self.components():
            for _weight, normal in own:
                axes = normal.covariance.unwhiten(np.eye(2)) / viewport.pixel
                _turn, lengths, directions = np.linalg.svd(axes)
                if lengths[1] < LARGEST_TILE / (SIDE - 1) / 4:
                    reach = min(4 * lengths[0], viewport.width + viewport.height)
                    along = np.arange(-reach, reach + 2, 2)[:, None] * directions[0]
                    pixels.append(viewport.to_pixels(normal.mean) + along)
        ridges = np.concatenate(pixels)
        return ridges[viewport.shows(ridges)].astype(np.intp)


def _effort(density: Density) -> float:
    """About how many Gaussians take as long on a map."""
    if isinstance(density, KernelDensity):
        return 2 + len(density.centres) / BUMPS_FOR_A_GAUSSIAN
    if isinstance(density, KernelColumns):
        return sum(map(_effort, density.columns))
    if isinstance(density, Product):
        return sum(map(_effort, density.factors))
    return max(len(density.components()), 1)


def _in_tiles(places: Floats) -> Floats:
    """(tiles, SIDE): evenly spaced places, continued until they fill the last tile."""
    tiles = math.ceil(len(places) / SIDE)
    return places[0] + (places[1] - places[0]) * np.arange(tiles * SIDE).reshape(tiles, SIDE)


def _classify(scores: Floats, lead: float) -> tuple[Flags, Flags]:
    """From the scores (K, tiles, nodes): the tiles of one colour, and the tiles that can be interpolated."""
    behind = scores - scores.max(axis=0)
    if lead < np.inf:  # only the differences between the classes show
        leaders = scores[:, :, SIDE**2 // 2].argmax(axis=0)
        scores = scores - scores[leaders, np.arange(len(leaders))]
    errors = abs(product(scores[:, :, _EVERY_OTHER], _interpolation(3, SIDE, endpoint=True)) - scores).max(axis=2)
    closest = behind.max(axis=2) + 2 * errors  # (K, tiles): how near each class may come to the leader
    showing = ~(closest < -lead)  # a class with no answer counts as showing
    if lead < np.inf:  # the further a class is behind, the less an error in its score changes a posterior
        errors = errors / np.cosh(np.clip(closest, -4, 0) / 2) ** 2
    flat = (showing.sum(axis=0) == 1) & (lead < np.inf)
    smooth = (~showing | (errors < TOLERANCE)).all(axis=0)
    return flat, smooth


@cache
def _interpolation(known: int, wanted: int, endpoint: bool) -> Floats:
    """(known², wanted²): from the values on one square grid to those of the polynomial through them on another."""
    given = np.linspace(0, 1, known)
    asked = np.linspace(0, 1, wanted, endpoint=endpoint)
    along = np.linalg.solve(np.vander(given, known).T, np.vander(asked, known).T)
    return np.kron(along, along)
