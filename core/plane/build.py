"""Makes scenes: that of an analysis with the boundaries it is compared with, and a stand-in during a fit."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from ..analysis.analysis import Analysis, analyse
from ..analysis.document import Document, View
from ..fitting.late import fitting
from ..fitting.spec import variants
from ..language import N_
from ..progress import tracked
from .axes import choose_plane
from .late import truths
from .scene import Overlay, Scene

TRUE_BOUNDARY = N_("True boundary")
QUICK_GIVEN_NUMBERS = 6000  # in the covariances of a problem, which are checked in fractions
_COLOURS = ("#3f6fff", "#e0307a", "#a23bd6", "#c43d3d", "#6b8896")  # each shows on light and on dark
_DASHES = ((6.0, 2.0), (3.0, 2.0), (5.0, 1.6, 1.0, 1.6))


def build_scene(analysis: Analysis, view: View) -> Scene:
    """It fits the models that the view asks to compare with."""
    document = analysis.document
    overlays = []
    if view.overlays:
        others = other_models(analysis, set(view.overlays) - {document.spec.common_name})
        for name, other_document in tracked(list(others.items())):
            other = analyse(other_document)
            if other.model and other.decides:
                overlays.append(Overlay(name, other.model, *overlay_style(document, name)))
    if document.truth and (truth := truths.true_model(document)):
        overlays.append(Overlay(TRUE_BOUNDARY, truth, "#2e9e44", (2.5, 1.5)))
    return Scene(analysis, choose_plane(analysis, view), view, tuple(overlays))


def other_models(analysis: Analysis, names: Collection[str] | None = None) -> dict[str, Document]:
    """The same rows and features under every model that suits them, or under those named."""
    document = analysis.document
    specs = document.rival_specs(names or ())
    return {name: replace(document, spec=spec) for name, spec in specs.items() if names is None or name in names}


def overlay_style(document: Document, name: str) -> tuple[str, tuple[float, ...]]:
    """A model's colour and dashes, which stay its own whatever else is shown."""
    at = list(variants(document.spec)).index(name)
    return _COLOURS[at % len(_COLOURS)], _DASHES[at % len(_DASHES)]


def scene_is_quick(document: Document, view: View, fitted: bool = False, frames: float = 1) -> bool:
    """Whether a scene takes no more than about so many frames to make."""
    if not document.uses_rows:
        return fitted or len(document.dataset.classes) * len(document.dataset.columns) ** 2 <= QUICK_GIVEN_NUMBERS
    to_fit: list[Document] = []
    if view.overlays:
        to_fit += other_models(Analysis(document, None), view.overlays).values()
    if view.fisher or view.principal or not fitted:
        to_fit.append(document)
    return all(fitting.fits_in_a_frame(other.dataset, other.spec, max(1, frames / len(to_fit))) for other in to_fit)


def interim_scene(earlier: Scene | None, document: Document, view: View) -> Scene:
    """What to show until a fit is done: the new points, under the earlier model if only they have changed."""
    if earlier is not None:
        old = earlier.analysis.document
        same_columns = old.dataset.columns == document.dataset.columns
        same_classes = old.dataset.classes == document.dataset.classes
        if old.spec == document.spec and same_columns and same_classes:
            return replace(earlier, analysis=Analysis(document, earlier.analysis.model), view=view, em=None)
    analysis = Analysis(document, None)
    return Scene(analysis, choose_plane(analysis, view), view)
