"""One analysis on one plane, with the parts that are worked out from it. `layers.py` turns them into marks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Bounds, Layer, View
from ..analysis.evaluation.predictions import Predictions, with_known_categories
from ..arrays import Floats, Integers
from ..caching import cached_property
from ..content.charts import Chart
from ..data.blocks import UNLABELLED
from ..data.columns import ClassLabel
from ..data.dataset import Dataset
from ..fitting.folds import NO_FOLD, groups_of
from ..fitting.late import sampling
from ..fitting.model import Model
from ..fitting.selection import chosen_labels
from ..fitting.typicality import NO_TYPICALITY
from ..language import _, join_sentences
from ..notices import Notice, Refusal
from .axes import TAG_STRIP, TITLE_STRIP, Plane, with_both_bands, with_strip
from .boundary import boundary, declined_band, rough_boundary
from .captions import caption
from .charts import histograms
from .colours import LEFT_OUT, Paper
from .em_progress import EmProgress
from .fading import Fading
from .fisher import FisherPlane
from .gaussians import Ellipse, ellipses_for, responsibility_colours
from .late import surface_choice
from .maps import MapImage, MapShader, offered_maps
from .points import MOST_MARKERS, Points, is_dense, markers, places_of
from .probing import probe_place
from .surfaces.surface import Surface
from .viewport import Viewport, place_at, viewport_of

FEW_CLASSES = 5  # more get fewer ellipses, and a coarser map during edits


class Overlay(NamedTuple):
    """Another model's boundary."""

    name: str
    model: Model
    colour: str
    dashes: tuple[float, ...]  # in line widths


class BarKey(NamedTuple):
    """All that a colour bar is made from, unless it depends on the fit."""

    classes: list[ClassLabel]
    output: str
    pair: tuple[int, int]
    map: str
    selected: int
    hidden: frozenset[Layer]
    line: bool
    is_final_fit: bool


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

    def place_at(self, viewport: Viewport, pixels: Floats) -> Floats:
        """The place under the pointer, moved a little so that its values are round."""
        places = place_at(viewport, pixels, self.snap)
        for axis, scale in self.plane.scales.items():
            places[..., axis] = scale.rounded(places[..., axis], float(viewport.pixel[axis]))
        return places

    @property
    def snap(self) -> float:
        """The spacing of the grid that points are placed on. It would not be even on a stretched axis."""
        return 0.0 if self.plane.scales else self.view.snap

    def bounds(self, home: Bounds | None = None) -> Bounds:
        """`home` is the range that is shown until the user chooses one."""
        bounds = self.view.bounds or home or self.plane.extent(self.analysis.document.dataset, with_frame=True)
        if not self.plane.line:
            return bounds
        given = self.plane.given and (home or self.plane.given)
        return with_both_bands(bounds, self.analysis.model, given, posteriors=not self.hides_answers)

    def viewport(self, width: float, height: float, home: Bounds | None = None, text_scale: float = 0.0) -> Viewport:
        """Along one feature, it has room above the curves for texts of this scale."""
        bounds = self.bounds(home)
        if self.plane.line and text_scale:
            bounds = with_strip(bounds, height, text_scale * (TAG_STRIP if self.plane.given else TITLE_STRIP))
        return viewport_of(bounds, width, height, self.square)

    @cached_property
    def surface(self) -> Surface | None:
        return None if self.hides_answers else self.unconcealed_surface

    @cached_property
    def unconcealed_surface(self) -> Surface | None:
        """For the shapes of the densities, which an open exercise may show."""
        return surface_choice.surface_of(self.analysis.model, self.plane) if self.analysis.model else None

    @property
    def caption(self) -> str:
        model = self.analysis.model
        if model is None or (self.hides_answers and model.is_estimated):
            return ""
        words = caption(model, self.plane, has_map=self.surface is not None, has_rings=self.shows("errors"))
        if self.view.picture == "surface" and self.fades:  # a surface has no legend
            return join_sentences(words, _("The surface loses its colour where no class is typical."))
        return words

    def picture(self, viewport: Viewport, paper: Paper, surface: Surface | None = None) -> MapImage | None:
        """The map. A rough `surface` may stand in for the scene's own."""
        model = self.analysis.model
        if not (model and self.surface and self.shows("map")):
            return None
        kind = self.view.map
        if kind != "posterior" and kind not in offered_maps(model):
            kind = "posterior"
        members = self.analysis.members
        selected = members.index(self.view.selected) if self.view.selected in members else None
        colours = [label.colour for label in self.analysis.class_labels]
        if self.em:  # paler, so that the components' shades stand out
            paper = replace(paper, depth=0.6 * paper.depth)
        if self.plane.line:  # paler, since curves lie on top
            paper = replace(paper, depth=paper.depth / 2)
        image = MapShader(model, surface or self.surface, colours, viewport, paper).paint(kind, selected)
        if image is None or not self.fades:
            return image
        rough = surface is not None
        return Fading.of(model, self.surface, rough).applied_to(image, paper, rough)

    @property
    def why_no_fading(self) -> str:
        """Or "" if the map can fade where no class is typical."""
        model = self.analysis.model
        if model is None:
            return self.analysis.why_no_model.message
        if not model.has_typicality:
            return _(NO_TYPICALITY).format(model=model.name)
        if self.surface is None or np.isnan(self.surface.features_at(np.ones((1, 2)))).all():
            return _("The model has no density on this plane.")
        return ""

    @property
    def fades(self) -> bool:
        return self.view.fade and self.shows("map") and not self.why_no_fading

    @property
    def bar_key(self) -> BarKey | None:
        """Equal for scenes with the same colour bar; None where the bar depends on the fit."""
        model = self.analysis.model
        view = self.view
        if not (model and self.analysis.decides and self.surface) or view.map in ("likelihood", "evidence"):
            return None
        return BarKey(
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
        if model and self.surface and self.shows("boundary"):
            return boundary(self.surface, model.decision, viewport)
        return []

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
        if surface is None or self.hides_answers:
            return []
        return boundary(surface, overlay.model.decision, viewport)

    @cached_property
    def _overlay_surfaces(self) -> dict[str, Surface | None]:
        return {overlay.name: surface_choice.surface_of(overlay.model, self.plane) for overlay in self.overlays}

    @property
    def slow_to_draw(self) -> bool:
        """Whether its map and its boundaries should be worked out off the GUI thread."""
        return any(surface.slow for surface in (self.surface, *self._overlay_surfaces.values()) if surface)

    @cached_property
    def ellipses(self) -> list[Ellipse]:
        if self.unconcealed_surface is None:
            return []
        return ellipses_for(self.analysis.class_labels, self.unconcealed_surface.components())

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
        if self.dense:
            return [(None, self.markers)]
        left_out = self.analysis.document.dataset.left_out.rows
        if self.em is None:
            return [(None, self.markers.without(left_out))]
        groups: dict[str | None, list[int]] = {}
        for row, colour in enumerate(responsibility_colours(self.analysis, self.em.shades, paper)):
            if row not in left_out:
                groups.setdefault(colour, []).append(row)
        places = self.markers.places
        labels = self.markers.labels
        return [(colour, Points(places[rows], labels[rows])) for colour, rows in groups.items()]

    @cached_property
    def left_out_markers(self) -> Points | None:
        """The rows that are left out of the fit, with their classes; a sample, if they are many."""
        dataset = self.analysis.document.dataset
        rows, labels = dataset.left_out
        if not (len(rows) and self.shows("points")):
            return None
        stride = len(rows) // MOST_MARKERS + 1
        return Points(places_of(dataset, self.plane, rows[::stride]), labels[::stride])

    @property
    def dense(self) -> bool:
        return is_dense(self.analysis.document.dataset)

    @property
    def colours(self) -> list[str]:
        """Of all the dataset's classes. Those that are left out of the model are grey."""
        dataset = self.analysis.document.dataset
        chosen = self.analysis.document.spec.classes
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
        if not (isinstance(self.plane.projection, FisherPlane) and len(self.view.functions) == 1):
            return None
        document = self.analysis.document
        title = self.plane.titles[0]
        places = self.plane.places(document.dataset)[:, 0]
        labels = chosen_labels(document.dataset, document.spec)
        return histograms(_("Canonical scores"), title, places, labels, document.dataset.classes)

    @cached_property
    def test_markers(self) -> Points | None:
        """The rows of the test file, or those that a hold-out keeps back; a sample, if they are many."""
        if not self.shows("test") or not self.analysis.decides:
            return None
        document = self.analysis.document
        scheme = self.view.scheme
        if scheme.kind == "holdout":
            folds = groups_of(document.dataset, document.spec.effective).holdout(scheme.share, scheme.seed)
            rows = np.flatnonzero(folds != NO_FOLD)
            return self._some_points(document.dataset, self.plane, rows) if len(rows) else None
        if document.test is not None and (plane := self.plane.within(document.test)):
            model = self.analysis.model
            test = with_known_categories(document.test, model) if model else document.test
            return self._some_points(test, plane, np.arange(len(test)))
        return None

    def _some_points(self, source: Dataset, plane: Plane, rows: Integers) -> Points:
        """As many of the rows as can have markers, labelled with the document's classes of the same names."""
        rows = rows[:: len(rows) // MOST_MARKERS + 1]
        names = self.analysis.document.dataset.class_names
        labels = [names.index(name) if name in names else UNLABELLED for name in source.class_names]
        lookup = np.array([*labels, UNLABELLED])
        return Points(places_of(source, plane, rows), lookup[source.labels[rows]])

    def samples(self, at_most: int | None = None) -> Dataset | None:
        """New rows from the model. The seed is fixed, so they follow it smoothly as it changes."""
        model = self.analysis.model
        view = self.view
        if not (model and view.sample_count) or sampling.why_no_samples(model) or self.hides_answers:
            return None
        return sampling.sample(model, self.analysis.document.dataset, view.sample_count, view.sample_seed, at_most)

    @cached_property
    def sample_markers(self) -> Points | None:
        """The first of the samples. The rest are drawn only when they are kept or exported."""
        samples = self.samples(at_most=MOST_MARKERS)
        if samples is None:
            return None
        plane = self.plane.within(samples)
        return Points(plane.places(samples), samples.labels) if plane else None

    @property
    def probe(self) -> Floats | None:
        return probe_place(self.plane, self.analysis.document.dataset, self.view)
