"""The other boundaries that a scene shows: models chosen for comparison, and the truth where it is known."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from ..analysis.analysis import Analysis, analyse
from ..analysis.document import Bounds, Document, View
from ..fitting.spec import variants
from ..fitting.suited import suited_variants
from ..language import N_
from ..progress import tracked
from .axes import choose_plane
from .scene import Overlay, Scene

if TYPE_CHECKING:
    from ..fitting.model import Model

TRUE_BOUNDARY = N_("True boundary")
QUICK_GIVEN_NUMBERS = 6000  # in the covariances of a problem, which are checked in fractions
_COLOURS = ("#3f6fff", "#e0307a", "#a23bd6", "#c43d3d", "#6b8896")  # each shows on light and on dark
_DASHES = ((6.0, 2.0), (3.0, 2.0), (5.0, 1.6, 1.0, 1.6))


def other_models(analysis: Analysis, names: Collection[str] | None = None) -> dict[str, Document]:
    """The same rows and features under every model that suits them, or under those named."""
    document = analysis.document
    if not document.uses_rows:
        return {}
    specs = suited_variants(document.dataset, document.spec, names or ())
    return {name: replace(document, spec=spec) for name, spec in specs.items() if names is None or name in names}


def overlay_style(document: Document, name: str) -> tuple[str, tuple[float, ...]]:
    """A model's colour and dashes, which stay its own whatever else is shown."""
    at = list(variants(document.spec)).index(name)
    return _COLOURS[at % len(_COLOURS)], _DASHES[at % len(_DASHES)]


def build_scene(analysis: Analysis, view: View) -> Scene:
    overlays, document = [], analysis.document
    wanted = other_models(analysis, set(view.overlays) - {document.spec.common_name}) if view.overlays else {}
    for name, other_document in tracked(list(wanted.items())):
        if (other := analyse(other_document)).model and other.decides:
            overlays.append(Overlay(name, other.model, *overlay_style(document, name)))
    if truth := _truth(document):
        overlays.append(Overlay(TRUE_BOUNDARY, truth, "#2e9e44", (2.5, 1.5)))
    return Scene(analysis, choose_plane(analysis, view), view, tuple(overlays))


def _truth(document: Document) -> Model | None:
    if not document.truth:
        return None
    from ..analysis.evaluation.truth import true_model

    return true_model(document)


def scene_is_quick(document: Document, view: View, fitted: bool = False, frames: float = 1) -> bool:
    """Whether a scene takes no more than about so many frames to make."""
    from ..fitting.fit import fits_in_a_frame

    if not document.uses_rows:
        return fitted or len(document.dataset.classes) * len(document.dataset.columns) ** 2 <= QUICK_GIVEN_NUMBERS
    to_fit = list(other_models(Analysis(document, None), view.overlays).values()) if view.overlays else []
    if view.fisher or not fitted:
        to_fit.append(document)
    return all(fits_in_a_frame(other.dataset, other.spec, max(1, frames / len(to_fit))) for other in to_fit)


def interim_scene(earlier: Scene | None, document: Document, view: View) -> Scene:
    """What to show until a fit is done: the new points, under the earlier model if only they have changed."""
    if earlier is not None:
        old, new = earlier.analysis.document, document
        if (old.spec, old.dataset.columns, old.dataset.classes) == (new.spec, new.dataset.columns, new.dataset.classes):
            return replace(earlier, analysis=Analysis(document, earlier.analysis.model), view=view, em=None)
    analysis = Analysis(document, None)
    return Scene(analysis, choose_plane(analysis, view), view)


def gallery(like: Scene, bounds: Bounds) -> dict[str, Scene]:
    """Every model on the plane of a scene, with its errors counted, and only what a thumbnail can show."""
    style = replace(like.view.figure, hidden=None)
    view, scenes = View(bounds=bounds, hidden=frozenset({"arrow", "errors", "means", "test"}), figure=style), {}
    shown = suited_variants(like.analysis.document.dataset, like.analysis.document.spec, like.view.overlays)
    for name, other_document in tracked(list(other_models(like.analysis, shown).items())):
        scenes[name] = Scene(analysis := analyse(other_document), like.plane, view)
        analysis.predictions  # noqa: B018 (counted now, on whichever thread asked)
    return scenes
