"""Shades quadratic scores at every pixel, a tile at a time.

Over most of a map one class is so far ahead that the colour no longer changes. A tile where that is proved
gets one colour; only the others are worked out pixel by pixel.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Floats
from ..viewport import Viewport
from .surface import Combine, Shade

TILE = 16  # pixels
BATCH = 2**16  # scores at a time, so that the temporaries stay in the processor's cache
SMALL_CHANGE = 1e3  # if no score changes by more within a tile, single precision is good to a thousandth


def powers(offsets: Floats) -> Floats:
    return np.array([np.ones(len(offsets)), offsets, offsets**2])


def shaded(Q: Floats, viewport: Viewport, combine: Combine, shade: Shade, lead: float) -> NDArray[Any]:
    """From scores Y Q X about the viewport's centre. The result is padded to whole tiles."""
    counts = [-(-round(size) // TILE) for size in (viewport.width, viewport.height)]
    xs, ys = (
        (np.arange(count + 1) * TILE + 0.5 - size / 2) * step
        for count, size, step in zip(counts, (viewport.width, viewport.height), viewport.pixel, strict=True)
    )
    (across, down), combined = viewport.pixel * TILE, combine(Q)
    corners = powers(ys).T @ Q @ powers(xs)
    rows, columns = np.nonzero(~_settled(corners, Q[:, 0, 2] * across**2, Q[:, 2, 0] * down**2, lead))

    flat = shade(combine(corners[:, :-1, :-1]).copy())
    image = np.empty((counts[1], TILE, counts[0], TILE), flat.dtype)
    image.reshape(counts[1], TILE, -1)[:] = flat.repeat(TILE, axis=1)[:, None]

    # Each score about its tile's corner: a value, two slopes, and the three second-order terms.
    x, y = xs[columns], ys[rows]
    c, cx, cy, xx, xy, yy = (combined[:, i, j, None] for i, j in ((0, 0), (0, 1), (1, 0), (0, 2), (1, 1), (2, 0)))
    local = np.empty((len(combined), len(rows), 6))
    local[..., 0] = c + x * (cx + xx * x + xy * y) + y * (cy + yy * y)
    local[..., 1], local[..., 2] = cx + 2 * xx * x + xy * y, cy + 2 * yy * y + xy * x
    local[..., 3], local[..., 4], local[..., 5] = xx, xy, yy
    u, v = np.tile(np.arange(TILE) * viewport.pixel[0], TILE), np.repeat(np.arange(TILE) * viewport.pixel[1], TILE)
    basis, step = (
        np.array([np.ones(TILE**2), u, v, u * u, u * v, v * v]),
        max(1, BATCH // (TILE**2 * max(1, len(combined) // 2))),
    )
    if lead < np.inf and len(combined) > 1:  # only differences matter, so the leader's score can be taken from all
        local -= local[local[..., 0].argmax(axis=0), np.arange(len(rows))]
    local, basis = local * abs(basis[:, -1]), basis / abs(basis[:, -1:])
    if lead < np.inf and abs(local[..., 1:]).max(initial=0) < SMALL_CHANGE:
        local, basis = np.clip(local, -1e30, 1e30).astype(np.float32), basis.astype(np.float32)
    for at in range(0, len(rows), step):
        part = slice(at, at + step)
        image[rows[part], :, columns[part]] = shade(local[:, part] @ basis).reshape(-1, TILE, TILE)
    return image.reshape(counts[1] * TILE, -1)


def _settled(corners: Floats, across: Floats, down: Floats, lead: float) -> Flags:
    """The tiles in which one class is ahead of every other by at least `lead` throughout.

    Inside a tile a quadratic falls below its lowest corner by at most a quarter of its two curvatures.
    """
    if lead == np.inf:
        return np.zeros((corners.shape[1] - 1, corners.shape[2] - 1), bool)
    sag = (np.ptp(across) + np.ptp(down)) / 4
    leaders = corners == (best := corners.max(axis=0))
    clear = (corners > best - (lead + sag)).sum(axis=0) == 1
    same = leaders[:, :-1, :-1] & leaders[:, 1:, :-1] & leaders[:, :-1, 1:] & leaders[:, 1:, 1:]
    return same.any(axis=0) & clear[:-1, :-1] & clear[1:, :-1] & clear[:-1, 1:] & clear[1:, 1:]
