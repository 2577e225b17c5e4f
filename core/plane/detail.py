"""How much detail a frame gives up to keep pace with edits. The window restores it once they pause."""

from __future__ import annotations

from typing import NamedTuple

from .scene import Scene

MANY_CLASSES = 12


class Detail(NamedTuple):
    """Each is a multiple of the usual number of samples along a side."""

    map: float
    boundary: float


def quick_detail(scene: Scene, ratio: float, dragging: bool) -> Detail | None:
    """None if the full detail is quick enough. `ratio` is that of the screen's pixels to the usual ones."""
    classes = len(scene.analysis.members)
    if scene.surface is None:
        return None
    if classes > MANY_CLASSES:
        return Detail(0.5, (MANY_CLASSES / classes) ** 0.7)
    dense_screen = ratio > 1.4
    if (dragging and scene.sampled) or (dense_screen and classes > 2):
        return Detail(0.5, 1.0)
    return Detail(ratio / 2, 1.0) if dense_screen else None
