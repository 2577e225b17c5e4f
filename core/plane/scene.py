"""Everything that a plot of one analysis shows, in the plane's own coordinates."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Bounds, Layer, View
from ..arrays import Floats
from ..caching import cached_property
from ..content.charts import Chart
from ..data.dataset import Dataset
from ..fitting.folds import NO_FOLD, groups_of
from ..fitting.selection import chosen_labels
from ..language import _
from ..notices import Notice, Refusal
from .axes import FisherPlane, Plane
from .boundary import boundary, declined_band, rough_boundary
from .captions import caption
from .colours import LEFT_OUT, Paper
from .curves import with_both_bands
from .gaussians import Ellipse, ellipses_for, responsibility_colours
from .maps import MapImage, MapShader, offered_maps
from .points import MOST_MARKERS, Points, is_dense, markers, places_of
from .probing import probe_place
from .surfaces.surface import Surface
from .viewport import Viewport, viewport_of

if TYPE_CHECKING:
    from ..analysis.evaluation.predictions import Predictions
    from ..fitting.model import Model
    from .charts import EmProgress

FEW_CLASSES = 5


class Overlay(NamedTuple):
    """Another model's boundary."""

    name: str
    model: Model
    colour: str
    dashes: tuple[float, ...]  # in line widths


@dataclass(frozen=True, eq=False)
class Scene:
    analysis: Analysis
    plane: Plane
    view: View
    overlays: tuple[Overlay, ...] = ()
    em: EmProgress | None = None  # while a step of EM is shown in place of the fit

    def shows(self, layer: Layer) -> bool:
        return layer not in self.view.hidden and layer not in self.analysis.document.concealed

    @property
    def hides_answers(self) -> bool:
        """Whether an exercise has open questions. The scene then has no surface, so nothing can show a score."""
        return bool(self.analysis.document.unanswered)

    @property
    def square(self) -> bool:
        """Whether both axes must have one scale, as in a drawing."""
        return (self.view.equal_scales or self.analysis.document.dataset.frame is not None) and self.plane.plain

    def bounds(self, home: Bounds | None = None) -> Bounds:
        """`home` is the range that is shown until the user chooses one."""
        bounds = self.view.bounds or home or self.plane.extent(self.analysis.document.dataset, with_frame=True)
        if not self.plane.line:
            return bounds
        given = self.plane.given and (home or self.plane.given)
        return with_both_bands(bounds, self.analysis.model, given, posteriors=not self.hides_answers)

    def viewport(self, width: float, height: float, home: Bounds | None = None) -> Viewport:
        return viewport_of(self.bounds(home), width, height, self.square)

    @cached_property
    def surface(self) -> Surface | None:
        return None if self.hides_answers else self.unconcealed_surface

    @cached_property
    def unconcealed_surface(self) -> Surface | None:
        """For the shapes of the densities, which an open exercise may show."""
        return self._surface_of(self.analysis.model) if self.analysis.model else None

    def _surface_of(self, model: Model) -> Surface | None:
        from .surfaces.choice import surface_of

        return surface_of(model, self.plane)

    @property
    def caption(self) -> str:
        model = self.analysis.model
        if model and not model.is_estimated:
            shown, count = len(self.plane.columns), len(model.inputs)
            wording = _("The map uses only the {shown} of the {count} features that are shown.")
            return wording.format(shown=shown, count=count) if shown < count else ""
        return caption(model, self.plane, has_map=self.surface is not None) if model and not self.hides_answers else ""

    def picture(self, viewport: Viewport, paper: Paper, surface: Surface | None = None) -> MapImage | None:
        """A rough `surface` may stand in for the scene's own."""
        model, members = self.analysis.model, self.analysis.members
        if not (model and self.surface and self.shows("map")):
            return None
        kind = self.view.map if self.view.map == "posterior" or self.view.map in offered_maps(model) else "posterior"
        selected = members.index(self.view.selected) if self.view.selected in members else None
        colours = [label.colour for label in self.analysis.class_labels]
        paper = replace(paper, depth=0.6 * paper.depth) if self.em else paper  # so that the shades stand out
        paper = replace(paper, depth=paper.depth / 2) if self.plane.line else paper  # curves lie on top
        return MapShader(model, surface or self.surface, colours, viewport, paper).paint(kind, selected)

    @property
    def bar_key(self) -> object:
        """Equal for scenes with the same colour bar; None where the bar depends on the fit."""
        model, view = self.analysis.model, self.view
        if not (model and self.analysis.decides and self.surface) or view.map in ("likelihood", "evidence"):
            return None
        return (
            self.analysis.class_labels,
            model.classifier.output,
            model.pair,
            view.map,
            view.selected,
            view.hidden,
            self.plane.line,
            self.em is None,
        )

    def boundary(self, viewport: Viewport) -> list[Floats]:
        model = self.analysis.model
        return (
            boundary(self.surface, model.decision, viewport)
            if model and self.surface and self.shows("boundary")
            else []
        )

    def rough_boundary(self, viewport: Viewport, surface: Surface | None) -> Floats:
        """(2, n, 2): the starts and the ends of its pieces."""
        model = self.analysis.model
        if model and surface and self.shows("boundary"):
            return rough_boundary(surface, model.decision, viewport)
        return np.empty((2, 0, 2))

    @property
    def shows_declined_band(self) -> bool:
        model = self.analysis.model
        if model is None or model.spec.reject is None or not self.analysis.decides:
            return False
        return self.surface is not None and self.shows("boundary")

    @property
    def shows_error_area(self) -> bool:
        """Whether the error is shaded under the curves, as it can be for a problem along one feature."""
        return self.plane.line and self.plane.given is not None and self.surface is not None and self.shows("errors")

    def declined_band(self, viewport: Viewport) -> list[Floats]:
        """The outlines of the part of the plane in which the model gives no answer."""
        if self.surface is None or not self.shows_declined_band:
            return []
        return declined_band(self.surface, self.analysis.deciding().decision, viewport)

    def overlay_boundary(self, overlay: Overlay, viewport: Viewport) -> list[Floats]:
        surface = self._overlay_surfaces[overlay.name]
        return boundary(surface, overlay.model.decision, viewport) if surface and not self.hides_answers else []

    @cached_property
    def _overlay_surfaces(self) -> dict[str, Surface | None]:
        return {overlay.name: self._surface_of(overlay.model) for overlay in self.overlays}

    @property
    def slow_to_draw(self) -> bool:
        """Whether its map and its boundaries should be worked out off the GUI thread."""
        return any(surface.slow for surface in (self.surface, *self._overlay_surfaces.values()) if surface)

    @cached_property
    def ellipses(self) -> list[Ellipse]:
        return (
            ellipses_for(self.analysis.class_labels, self.unconcealed_surface.components())
            if self.unconcealed_surface
            else []
        )

    def ellipses_of(self, member: int) -> list[Ellipse]:
        return [ellipse for ellipse in self.ellipses if ellipse.member == member]

    @cached_property
    def memo(self) -> dict[object, Any]:
        """What other modules have worked out for this scene."""
        return {}

    @cached_property
    def markers(self) -> Points:
        return markers(self.analysis.document.dataset, self.plane)

    def coloured_markers(self, paper: Paper) -> list[tuple[str | None, Points]]:
        """The markers, grouped by the colour of their responsibilities during EM. None is the usual colour."""
        if self.em is None or self.dense:
            return [(None, self.markers)]
        groups: dict[str | None, list[int]] = {}
        for row, colour in enumerate(responsibility_colours(self.analysis, self.em.shades, paper)):
            groups.setdefault(colour, []).append(row)
        places, labels = self.markers.places, self.markers.labels
        return [(colour, Points(places[rows], labels[rows])) for colour, rows in groups.items()]

    @property
    def dense(self) -> bool:
        return is_dense(self.analysis.document.dataset)

    @property
    def colours(self) -> list[str]:
        """Of all the dataset's classes. Those that are left out of the model are grey."""
        dataset, chosen = self.analysis.document.dataset, self.analysis.document.spec.classes
        return [label.colour if chosen is None or label.name in chosen else LEFT_OUT for label in dataset.classes]

    @property
    def has_predictions(self) -> bool:
        """Whether `predictions` can be had without waiting."""
        if self.holds_out:
            return self.view.held_out_scheme in self.analysis.memo
        return self.analysis.has_predictions

    @property
    def predictions(self) -> Predictions | None:
        """What the rings and the table of rows show: the model's own answers, or the held-out ones."""
        if not self.holds_out:
            return self.analysis.predictions
        try:
            return self.analysis.evaluation(self.view.held_out_scheme).predictions
        except Refusal:
            return None

    @property
    def why_no_predictions(self) -> Notice | None:
        known = self.analysis.memo.get(self.view.held_out_scheme) if self.holds_out else None
        return known.notice if isinstance(known, Refusal) else None

    @property
    def holds_out(self) -> bool:
        analysis = self.analysis
        return self.view.held_out and analysis.decides and analysis.document.uses_rows and not analysis.provisional

    @cached_property
    def chart(self) -> Chart | None:
        """What stands in place of the plane: the histograms of a single canonical function."""
        from .charts import histograms

        if not (isinstance(self.plane.projection, FisherPlane) and len(self.view.functions) == 1):
            return None
        document, title = self.analysis.document, self.plane.titles[0]
        places, labels = self.plane.places(document.dataset)[:, 0], chosen_labels(document.dataset, document.spec)
        return histograms(_("Canonical scores"), title, places, labels, document.dataset.classes)

    @cached_property
    def test_markers(self) -> Points | None:
        """The rows of the test file, or those that a hold-out keeps back; a sample, if they are many."""
        document, scheme = self.analysis.document, self.view.scheme
        if not self.shows("test") or not self.analysis.decides:
            return None
        if scheme.kind == "holdout":
            source, plane = document.dataset, self.plane
            folds = groups_of(source, document.spec.effective).holdout(scheme.share, scheme.seed)
            rows = np.flatnonzero(folds != NO_FOLD)
            if not len(rows):
                return None
        elif document.test is not None and (found := self.plane.within(document.test)):
            source, plane, rows = document.test, found, np.arange(len(document.test))
        else:
            return None
        rows, names = rows[:: len(rows) // MOST_MARKERS + 1], document.dataset.class_names
        lookup = np.array([*(names.index(name) if name in names else -1 for name in source.class_names), -1])
        return Points(places_of(source, plane, rows), lookup[source.labels[rows]])

    def samples(self, at_most: int | None = None) -> Dataset | None:
        """New rows from the model. The seed is fixed, so they follow it smoothly as it changes."""
        model, view = self.analysis.model, self.view
        if not (model and model.bayes and view.sample_count and not model.bags) or self.hides_answers:
            return None
        from ..fitting.sampling import sample

        return sample(model, self.analysis.document.dataset, view.sample_count, view.sample_seed, at_most)

    @cached_property
    def sample_markers(self) -> Points | None:
        """The first of the samples. The rest are drawn only when they are kept or exported."""
        samples = self.samples(at_most=MOST_MARKERS)
        if samples is None or (plane := self.plane.within(samples)) is None:
            return None
        return Points(plane.places(samples), samples.labels)

    @property
    def probe(self) -> Floats | None:
        return probe_place(self.plane, self.analysis.document.dataset, self.view)
