"""Everything that a plot of one analysis shows, in the plane's own coordinates."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..analysis import Analysis
from ..arrays import Floats
from ..caching import cached_property
from ..content.charts import Chart
from ..data.dataset import Dataset
from ..document import Bounds, Layer, View
from ..evaluation.predictions import Predictions
from ..fitting.folds import NO_FOLD
from ..fitting.model import Model
from ..fitting.sampling import sample
from ..fitting.selection import chosen_labels
from ..language import _
from ..models.decision import DECLINED
from ..notices import Notice, Refusal
from .axes import Plane
from .boundary import boundary, rough_boundary
from .captions import caption
from .cloud import MOST_MARKERS, Markers, is_dense, markers, places_of
from .colours import Paper
from .curves import Band, Curve, Curves, fitted_curves, given_curves, with_both_bands
from .ellipses import Ellipse, ellipses_for
from .em_progress import EmProgress
from .fisher import FisherPlane
from .histograms import histograms
from .maps import Painter, Picture, offered_maps
from .overlap import Overlap, overlap
from .probing import probe_place
from .responsibilities import responsibility_colours, shade
from .surfaces.surface import Surface
from .viewport import Viewport, viewport_of

MOST_RINGS = 300  # among a dense cloud's errors
FEW_RINGS = 20
FEW_CLASSES = 5
FEW_ROWS = 10  # in a class; until then, one more row often changes what is possible
ARROW = 64  # pixels


def import_drawing_code() -> None:
    """A window starts without it, and calls this before the first click needs it."""
    import contourpy  # noqa: F401

    from .surfaces import choice  # noqa: F401

    if sys.platform == "win32":  # loading its font library on a worker thread can deadlock with the window's timers
        import matplotlib  # noqa: F401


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

    @property
    def setup(self) -> object:
        """Equal for scenes that differ only in their rows, and in the numbers that were fitted to them."""
        document, model = self.analysis.document, self.analysis.model
        dataset = document.dataset
        return (
            (document.spec, document.given, document.notes, document.exercise, document.truth, document.test),
            (dataset.columns, dataset.classes, dataset.frame, np.minimum(dataset.counts, FEW_ROWS).tolist()),
            (self.view, self.plane.key, self.em, bool(self.analysis.unlabelled_count)),
            model and (model.spec, model.classes, model.pipeline.kept_names),
            [notice.code for notice in self.analysis.notices],
        )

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
        return None if self.hides_answers else self._surface

    @cached_property
    def _surface(self) -> Surface | None:
        return self._surface_of(self.analysis.model) if self.analysis.model else None

    def _surface_of(self, model: Model) -> Surface | None:
        from .surfaces.choice import surface_of

        return surface_of(model, self.plane)

    @property
    def caption(self) -> str:
        model = self.analysis.model
        if model and model.given:
            shown, count = len(self.plane.columns), len(model.inputs)
            wording = _("The map uses only the {shown} of the {count} features that are shown.")
            return wording.format(shown=shown, count=count) if shown < count else ""
        return caption(model, self.plane, has_map=self.surface is not None) if model and not self.hides_answers else ""

    def picture(self, viewport: Viewport, paper: Paper, surface: Surface | None = None) -> Picture | None:
        """A rough `surface` may stand in for the scene's own."""
        model, members = self.analysis.model, self.analysis.members
        if not (model and self.surface and self.shows("map")):
            return None
        kind = self.view.map if self.view.map == "posterior" or self.view.map in offered_maps(model) else "posterior"
        selected = members.index(self.view.selected) if self.view.selected in members else None
        colours = [label.colour for label in self.analysis.class_labels]
        paper = replace(paper, depth=0.6 * paper.depth) if self.em else paper  # so that the shades stand out
        paper = replace(paper, depth=paper.depth / 2) if self.plane.line else paper  # curves lie on top
        return Painter(model, surface or self.surface, colours, viewport, paper).paint(kind, selected)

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

    def overlay_boundary(self, overlay: Overlay, viewport: Viewport) -> list[Floats]:
        surface = self._surface_of(overlay.model)
        return boundary(surface, overlay.model.decision, viewport) if surface and not self.hides_answers else []

    @cached_property
    def ellipses(self) -> list[Ellipse]:
        return ellipses_for(self.analysis.class_labels, self._surface.components()) if self._surface else []

    @property
    def deviations(self) -> tuple[int, ...]:
        """At which the ellipses are drawn. The outer ones of many classes would hide the points."""
        if not self.shows("ellipses"):
            return ()
        return (1, 2) if len(self.analysis.members) <= FEW_CLASSES else (1,)

    def ellipses_of(self, member: int) -> list[Ellipse]:
        return [ellipse for ellipse in self.ellipses if ellipse.member == member]

    def colour_of(self, ellipse: Ellipse, paper: Paper) -> str:
        """Its class's colour; during EM, the shade that the component gives its points."""
        if self.em is None or ellipse.components == 1:
            return shade(ellipse.label.colour, 0, 1, paper)
        return shade(ellipse.label.colour, self.em.shades[ellipse.member][ellipse.component], ellipse.components, paper)

    def outline_colour(self, ellipse: Ellipse, paper: Paper) -> str:
        """Ink where its own colour would be lost on its dense cloud, unless many such outlines would cross."""
        return paper.ink if self.dense and len(self.analysis.members) <= FEW_CLASSES else self.colour_of(ellipse, paper)

    def arrow(self, viewport: Viewport) -> tuple[Floats, Floats] | None:
        """w, from the boundary towards the first class of the pair, at right angles to it on the screen."""
        model, surface = self.analysis.model, self.surface
        if not (model and surface and self.analysis.decides and self.shows("arrow")):
            return None
        if isinstance(self.plane.projection, FisherPlane) and self.view.loadings:  # it would pass for one of them
            return None
        if self.view.picture == "projection":  # the line is w, or takes its place
            return None
        if (slopes := surface.slopes(viewport.centre)) is None:
            return None
        first, second = pair = self.analysis.pair(self.view.pair)
        gradient = (slopes[first] - slopes[second]) * viewport.pixel
        steepness = float(np.hypot(*gradient))
        if not 1e-12 < steepness < np.inf:
            return None

        starts = [viewport.centre]
        if both := self.ellipses_of(first) + self.ellipses_of(second):
            starts.insert(0, np.average([one.mean for one in both], axis=0, weights=[one.weight for one in both]))
        for start in starts:
            scores = surface.at(start[None])[0]
            if not np.isfinite(scores[[first, second]]).all():
                return None
            distance = (scores[first] - scores[second] - model.decision.threshold(first, second)) / steepness
            foot = viewport.to_pixels(start) - distance * gradient / steepness
            allowed = (*pair, DECLINED)
            if viewport.shows(foot, -8) and model.decide(surface.at(viewport.to_plane(foot)[None]))[0] in allowed:
                length = -ARROW if model.classifier.output == "number" and first < second else ARROW  # ŷ rises with k
                return viewport.to_plane(foot), viewport.to_plane(foot + length * gradient / steepness)
        return None

    def overlap(self, viewport: Viewport) -> Overlap | None:
        """For a problem along one feature."""
        model = self.analysis.model
        if not (model and model.given and self.surface and self.plane.line):
            return None
        if viewport not in self._overlaps:
            self._overlaps[viewport] = overlap(model, self.surface, viewport, self.plane.columns[0].name)
        return self._overlaps[viewport]

    @cached_property
    def _overlaps(self) -> dict[Viewport, Overlap]:
        return {}

    def curves(self, viewport: Viewport) -> Sequence[Curve]:
        return self._along_one_feature(viewport).curves

    def bands(self, viewport: Viewport) -> Sequence[Band]:
        return self._along_one_feature(viewport).bands

    def _along_one_feature(self, viewport: Viewport) -> Curves:
        model, labels, surface = self.analysis.model, self.analysis.class_labels, self._surface
        if not (model and self.plane.line and surface) or (self.hides_answers and not model.given):
            return Curves()
        if viewport not in self._curves and model.given:
            found = self.overlap(viewport) or overlap(model, surface, viewport, self.plane.columns[0].name)
            words, top = bool(self.plane.cells(0)), viewport.bounds.top
            self._curves[viewport] = given_curves(model, surface, found, labels, top, words, self.hides_answers)
        elif viewport not in self._curves:
            self._curves[viewport] = fitted_curves(model, surface, labels, viewport)
        return self._curves[viewport]

    @cached_property
    def _curves(self) -> dict[Viewport, Curves]:
        return {}

    @cached_property
    def memo(self) -> dict[object, Any]:
        """What other modules have worked out for this scene."""
        return {}

    @cached_property
    def markers(self) -> Markers:
        return markers(self.analysis.document.dataset, self.plane)

    def coloured_markers(self, paper: Paper) -> list[tuple[str | None, Markers]]:
        """The markers, grouped by the colour of their responsibilities during EM. None is the usual colour."""
        if self.em is None or self.dense:
            return [(None, self.markers)]
        groups: dict[str | None, list[int]] = {}
        for row, colour in enumerate(responsibility_colours(self.analysis, self.em.shades, paper)):
            groups.setdefault(colour, []).append(row)
        places, labels = self.markers.places, self.markers.labels
        return [(colour, Markers(places[rows], labels[rows])) for colour, rows in groups.items()]

    @property
    def dense(self) -> bool:
        return is_dense(self.analysis.document.dataset)

    @property
    def colours(self) -> list[str]:
        """Of all the dataset's classes. Those that are left out of the model are grey."""
        dataset, chosen = self.analysis.document.dataset, self.analysis.document.spec.classes
        return [label.colour if chosen is None or label.name in chosen else "#b0b5bf" for label in dataset.classes]

    @property
    def has_predictions(self) -> bool:
        """Whether `predictions` can be had without waiting."""
        if self._holds_out:
            return self.view.held_out_scheme in self.analysis.memo
        return self.analysis.has_predictions

    @property
    def predictions(self) -> Predictions | None:
        """What the rings and the table of rows show: the model's own answers, or the held-out ones."""
        if not self._holds_out:
            return self.analysis.predictions
        try:
            return self.analysis.evaluation(self.view.held_out_scheme).predictions
        except Refusal:
            return None

    @property
    def why_no_predictions(self) -> Notice | None:
        known = self.analysis.memo.get(self.view.held_out_scheme) if self._holds_out else None
        return known.notice if isinstance(known, Refusal) else None

    @property
    def _holds_out(self) -> bool:
        analysis = self.analysis
        return self.view.held_out and analysis.decides and not (analysis.document.given or analysis.provisional)

    @cached_property
    def rings(self) -> Floats:
        """The places of the misclassified rows; in a dense cloud, of the worst of them. It needs the predictions."""
        if (predictions := self.predictions) is None:
            return np.empty((0, 2))
        if self.dense:
            return places_of(self.analysis.document.dataset, self.plane, predictions.worst(MOST_RINGS))
        return self.markers.places[predictions.wrong]

    @property
    def ring_size(self) -> tuple[float, float]:
        """The radius and the width in pixels. Many rings hug their markers, and a dense cloud has none to encircle."""
        return (3, 0.7) if self.dense else (8, 1.1) if len(self.rings) <= FEW_RINGS else (5.6, 0.7)

    @property
    def rings_only_the_worst(self) -> bool:
        return self.dense and (predictions := self.predictions) is not None and predictions.errors > MOST_RINGS

    @property
    def rings_title(self) -> str:
        if self.rings_only_the_worst:
            wording = _("The {count} worst held-out errors") if self._holds_out else _("The {count} worst errors")
            return wording.format(count=MOST_RINGS)
        if self._holds_out:
            return _("Misclassified when held out")
        hides_features = len(self.analysis.inputs) > len(self.plane.columns) or self.plane.projection
        return _("Misclassified, using all features") if hides_features else _("Misclassified")

    @cached_property
    def chart(self) -> Chart | None:
        """What stands in place of the plane: the histograms of a single canonical function."""
        if not (isinstance(self.plane.projection, FisherPlane) and len(self.view.functions) == 1):
            return None
        document, title = self.analysis.document, self.plane.titles[0]
        places, labels = self.plane.places(document.dataset)[:, 0], chosen_labels(document.dataset, document.spec)
        return histograms(_("Canonical scores"), title, places, labels, document.dataset.classes)

    @cached_property
    def test_markers(self) -> Markers | None:
        """The rows of the test file, or those that a hold-out keeps back; a sample, if they are many."""
        from ..evaluation.cross_validation import assign_folds

        document, scheme = self.analysis.document, self.view.scheme
        if not self.shows("test") or not self.analysis.decides:
            return None
        if scheme.kind == "holdout":
            source, plane, labels = document.dataset, self.plane, chosen_labels(document.dataset, document.spec)
            if np.bincount(labels + 1)[1:].max() < 2:  # no class has a row to spare
                return None
            rows = np.flatnonzero(assign_folds(labels, scheme) != NO_FOLD)
        elif document.test is not None and (found := self.plane.within(document.test)):
            source, plane, rows = document.test, found, np.arange(len(document.test))
        else:
            return None
        rows, names = rows[:: len(rows) // MOST_MARKERS + 1], document.dataset.class_names
        lookup = np.array([*(names.index(name) if name in names else -1 for name in source.class_names), -1])
        return Markers(places_of(source, plane, rows), lookup[source.labels[rows]])

    def samples(self, at_most: int | None = None) -> Dataset | None:
        """New rows from the model. The seed is fixed, so they follow it smoothly as it changes."""
        model, view = self.analysis.model, self.view
        if not (model and model.bayes and view.sample_count and not model.bags) or self.hides_answers:
            return None
        return sample(model, self.analysis.document.dataset, view.sample_count, view.sample_seed, at_most)

    @cached_property
    def sample_markers(self) -> Markers | None:
        """The first of the samples. The rest are drawn only when they are kept or exported."""
        samples = self.samples(at_most=MOST_MARKERS)
        if samples is None or (plane := self.plane.within(samples)) is None:
            return None
        return Markers(plane.places(samples), samples.labels)

    @property
    def probe(self) -> Floats | None:
        return probe_place(self.plane, self.analysis.document.dataset, self.view)
