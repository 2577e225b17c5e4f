"""One scene on one grid of pixels. What is costly is worked out once, however often it is painted."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtGui import QImage, QPainter, QPolygonF

from core.arrays import Floats, Integers
from core.caching import cached_property
from core.plane.build import NO_MAP, Detail
from core.plane.maps import Picture
from core.plane.marks import w_arrow
from core.plane.points import DensityGrid, Markers
from core.plane.scene import Scene
from core.plane.surfaces.surface import Surface
from core.plane.viewport import Viewport
from core.progress import tracked

from ..theme import Theme
from .sprites import SpriteSheet, polygon, stamp

FAR = 1e5  # pixels; Qt's rasteriser fails on what is much further out


@dataclass(frozen=True, eq=False)
class Frame:
    scene: Scene
    viewport: Viewport
    theme: Theme
    ratio: float  # of device pixels to pixels
    density: DensityGrid
    pending: bool = False  # whether the model is still that of earlier points
    size: float = 1.0  # scales lines and markers, on top of the theme's scale
    detail: Detail | None = None  # if it is less than the screen's, to keep up with edits
    shared: dict[Viewport, QImage] | None = None  # the painted points, for frames that differ only in their models

    @property
    def stroke(self) -> float:
        return self.size * self.theme.stroke

    @property
    def shows_rings(self) -> bool:
        return self.scene.shows("errors") and not self.pending and self.scene.has_predictions

    @cached_property
    def picture(self) -> Picture | None:
        if self.detail == NO_MAP:
            return None
        if self.detail:
            return self.scene.picture(self.viewport.scaled(self.detail.map), self.theme.paper, self._rough_surface)
        return self.scene.picture(self.viewport.scaled(self.ratio), self.theme.paper)

    @cached_property
    def _rough_surface(self) -> Surface | None:
        return self.scene.surface and self.scene.surface.rough(self.viewport)

    @cached_property
    def markers(self) -> list[tuple[str | None, Markers]]:
        return self.scene.coloured_markers(self.theme.paper)

    @cached_property
    def traced(self) -> list[Floats]:
        """The boundary, on the plane."""
        return self.scene.boundary(self.viewport)

    @cached_property
    def segments(self) -> tuple[Floats, Floats]:
        """The starts and the ends of the pieces of a rough boundary, in pixels."""
        assert self.detail
        coarse = self.viewport.scaled(self.detail.boundary)
        pieces = self.viewport.to_pixels(self.scene.rough_boundary(coarse, self._rough_surface))
        return pieces[0], pieces[1]

    @cached_property
    def boundary(self) -> list[QPolygonF]:
        return [self.line(points) for points in self.traced]

    def prepared(self) -> Frame:
        """With its slow parts worked out. They need nothing of Qt's, so a worker thread may ask."""
        for part in tracked(("picture", "traced", "traced_overlays")):
            getattr(self, part)
        return self

    @cached_property
    def traced_overlays(self) -> list[list[Floats]]:
        return [self.scene.overlay_boundary(overlay, self.viewport) for overlay in self.scene.overlays]

    @cached_property
    def overlays(self) -> list[list[QPolygonF]]:
        return [[self.line(points) for points in lines] for lines in self.traced_overlays]

    @cached_property
    def arrow(self) -> Floats | None:
        """Its tail and its tip, in pixels."""
        ends = w_arrow(self.scene, self.viewport)
        return None if ends is None else self.viewport.to_pixels(np.array(ends))

    def shares_map_with(self, other: Frame) -> bool:
        """Whether only what lies on the map differs: the probe, or the points while a fit is pending."""

        def basis(frame: Frame) -> object:
            scene = frame.scene
            shown = scene.analysis.class_labels, scene.em, scene.hides_answers
            view = scene.view.map, scene.view.selected, scene.view.hidden, scene.analysis.document.concealed
            return shown, scene.plane.key, view, scene.overlays, frame.viewport, frame.ratio

        return self.scene.analysis.model is other.scene.analysis.model and basis(self) == basis(other)

    def with_map_of(self, other: Frame) -> Frame:
        frame = replace(self, detail=other.detail)
        for name in ("picture", "traced", "traced_overlays", "segments", "boundary"):
            if name in vars(other):
                vars(frame)[name] = vars(other)[name]
        return frame

    def line(self, points: Floats) -> QPolygonF:
        return polygon(self.pixels(points))

    def pixels(self, points: Floats) -> Floats:
        """Such as Qt can draw."""
        pixels = self.viewport.to_pixels(points)
        if not abs(pixels).max(initial=0) < FAR:
            pixels = np.clip(pixels[~np.isnan(pixels).any(axis=1)], -FAR, FAR)
        return pixels

    def stamp(self, painter: QPainter, image: QImage, places: Floats) -> None:
        if len(places):
            stamp(painter, image, self.pixels(places))

    def stamp_each(self, painter: QPainter, sheet: SpriteSheet, which: Integers, places: Floats) -> None:
        pixels = self.viewport.to_pixels(places)
        if not abs(pixels).max(initial=0) < FAR:
            shown = self.viewport.shows(pixels, 12)
            which, pixels = which[shown], pixels[shown]
        sheet.stamp(painter, which, pixels)
