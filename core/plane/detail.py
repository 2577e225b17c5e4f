"""How much detail a frame gives up to keep pace with edits. The window restores it once they pause."""

from __future__ import annotations

from typing import NamedTuple

from .cloud import CELL
from .scene import FEW_CLASSES, Scene

MANY_CLASSES = 12
DENSE_SCREEN = 1.4


class Detail(NamedTuple):
    """Each is a multiple of the usual number of samples along a side."""

    map: float
    boundary: float


NO_MAP = Detail(0.0, 0.0)  # nor any boundary


def quick_detail(scene: Scene, ratio: float, edited: bool, hurried: bool) -> Detail | None:
    """None for the full detail. `ratio` is that of the screen's pixels to the usual ones.

    `edited` says that only the rows have changed, and `hurried` that this change is one of a quick series.
    """
    classes = len(scene.analysis.members)
    if scene.surface is None:
        return None
    if scene.slow_to_draw:
        return NO_MAP
    if classes > MANY_CLASSES:
        return Detail(0.5, (MANY_CLASSES / classes) ** 0.7)
    if hurried or (edited and (ratio > DENSE_SCREEN or classes > FEW_CLASSES)):
        return Detail(1 / CELL if scene.dense else 0.5, 1.0)
    return None
