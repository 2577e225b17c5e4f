"""One scene on one grid of pixels. What is costly is worked out once, however often the frame is painted."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..caching import cached_property
from ..progress import tracked
from .arrows import w_arrow
from .maps import MapImage
from .marks import Style
from .points import CELL, DensityGrid, Points
from .resamples import Fan
from .scene import FEW_CLASSES, Scene
from .surfaces.surface import Surface
from .viewport import Viewport

MANY_CLASSES = 12
DENSE_SCREEN = 1.4  # device pixels to a pixel


class Resolution(NamedTuple):
    """How coarse a frame is, to keep pace with edits. Each is a multiple of the usual samples along a side."""

    map: float
    boundary: float


NO_MAP = Resolution(0.0, 0.0)  # nor any boundary


@dataclass(frozen=True, eq=False)
class Frame:
    scene: Scene
    viewport: Viewport
    style: Style
    ratio: float = 1.0  # device pixels to a pixel
    density: DensityGrid = field(default_factory=DensityGrid)  # frames that share one count only the rows that differ
    pending: bool = False  # whether the model is still that of earlier points
    detail: Resolution | None = None  # None for the full detail
    fan: Fan | None = None  # the boundaries of resamples, which take too long for a frame to work out

    @property
    def shows_rings(self) -> bool:
        if self.pending or not self.scene.shows("errors"):
            return False
        return self.scene.has_predictions or not self.style.on_screen  # only a figure can wait for them

    @cached_property
    def picture(self) -> MapImage | None:
        if self.detail == NO_MAP:
            return None
        if self.detail:
            return self.scene.picture(self.viewport.scaled(self.detail.map), self.style.paper, self._rough_surface)
        return self.scene.picture(self.viewport.scaled(self.ratio), self.style.paper)

    @cached_property
    def boundary(self) -> list[Floats]:
        return self.scene.boundary(self.viewport)

    @cached_property
    def rough_boundary(self) -> Floats:
        """(2, n, 2): the starts and the ends of its pieces."""
        assert self.detail
        return self.scene.rough_boundary(self.viewport.scaled(self.detail.boundary), self._rough_surface)

    @cached_property
    def overlay_boundaries(self) -> list[list[Floats]]:
        return [self.scene.overlay_boundary(overlay, self.viewport) for overlay in self.scene.overlays]

    @cached_property
    def declined_band(self) -> list[Floats]:
        return self.scene.declined_band(self.viewport)

    @cached_property
    def coloured_markers(self) -> list[tuple[str | None, Points]]:
        return self.scene.coloured_markers(self.style.paper)

    @cached_property
    def w_arrow(self) -> Floats | None:
        """(2, 2): its tail and its tip."""
        ends = w_arrow(self.scene, self.viewport)
        return None if ends is None else np.array(ends)

    @cached_property
    def _rough_surface(self) -> Surface | None:
        return self.scene.surface.rough(self.viewport) if self.scene.surface else None

    def prepared(self) -> Frame:
        """This frame, with its slow parts worked out. A worker thread may ask."""
        for part in tracked(("picture", "boundary", "overlay_boundaries")):
            getattr(self, part)
        return self

    def shares_map_with(self, other: Frame) -> bool:
        """Whether only what lies on the map differs: the probe, or the points while a fit is pending."""
        new = self.scene
        old = other.scene
        return (
            new.analysis.model is old.analysis.model
            and new.analysis.class_labels == old.analysis.class_labels
            and new.analysis.document.concealed == old.analysis.document.concealed
            and new.hides_answers == old.hides_answers
            and new.em == old.em
            and new.plane.key == old.plane.key
            and new.view.map == old.view.map
            and new.view.fade == old.view.fade
            and new.view.selected == old.view.selected
            and new.view.hidden == old.view.hidden
            and new.overlays == old.overlays
            and self.viewport == other.viewport
            and self.ratio == other.ratio
        )

    def with_map_of(self, other: Frame) -> Frame:
        """This frame, with as much of the map and the boundaries as the other has worked out."""
        frame = replace(self, detail=other.detail)
        for name in ("picture", "boundary", "rough_boundary", "overlay_boundaries"):
            if name in vars(other):
                vars(frame)[name] = vars(other)[name]
        return frame


def quick_detail(scene: Scene, ratio: float, edited: bool, hurried: bool) -> Resolution | None:
    """How coarse the next frame must be, or None for the full detail. The window restores that once edits pause.

    `edited` says that only the rows have changed, and `hurried` that this change is one of a quick series.
    """
    if scene.surface is None:
        return None
    if scene.slow_to_draw:
        return NO_MAP
    classes = len(scene.analysis.members)
    if classes > MANY_CLASSES:
        return Resolution(0.5, (MANY_CLASSES / classes) ** 0.7)
    costly = ratio > DENSE_SCREEN or classes > FEW_CLASSES
    if hurried or (edited and costly):
        return Resolution(1 / CELL if scene.dense else 0.5, 1.0)
    return None
