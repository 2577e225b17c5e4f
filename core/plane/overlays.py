"""The other boundaries that a scene shows: models chosen for comparison, and the truth where it is known."""

from collections.abc import Iterable
from dataclasses import replace

from ..analysis import Analysis, analyse
from ..document import Document, View
from ..evaluation.truth import true_model
from ..language import N_
from ..models.registry import effective, model_kind, variants
from ..progress import tracked
from .axes import choose_plane
from .scene import Overlay, Scene

TRUE_BOUNDARY = N_("True boundary")
_COLOURS = ("#7b3fe4", "#c2185b", "#00897b", "#8d6e00", "#546e7a")
_DASHES = ((4.0, 2.0), (1.0, 1.6), (5.0, 1.6, 1.0, 1.6))


def rivals(analysis: Analysis, names: Iterable[str] | None = None) -> dict[str, Document]:
    """The same rows and features under every model, or under those named."""
    document = analysis.document
    features = tuple(document.dataset.columns[j].name for j in analysis.inputs)
    specs = variants(replace(document.spec, features=features))
    return {name: replace(document, spec=spec) for name, spec in specs.items() if names is None or name in names}


def current_name(document: Document) -> str:
    return model_kind(document.spec.model).common_name(effective(document.spec))


def overlay_style(document: Document, name: str) -> tuple[str, tuple[float, ...]]:
    """A model's colour and dashes, which stay its own whatever else is shown."""
    at = list(variants(document.spec)).index(name)
    return _COLOURS[at % len(_COLOURS)], _DASHES[at % len(_DASHES)]


def build_scene(analysis: Analysis, view: View) -> Scene:
    overlays, document = [], analysis.document
    wanted = rivals(analysis, set(view.overlays) - {current_name(document)}) if view.overlays else {}
    for name, rival in tracked(list(wanted.items())):
        if (other := analyse(rival)).model and other.decides:
            overlays.append(Overlay(name, other.model, *overlay_style(document, name)))
    if truth := true_model(document):
        overlays.append(Overlay(TRUE_BOUNDARY, truth, "#2e9e44", (2.5, 1.5)))
    return Scene(analysis, choose_plane(analysis, view), view, tuple(overlays))


def gallery_scene(analysis: Analysis, like: Scene) -> Scene:
    """Another model on the plane and range of a scene, with only what a thumbnail can show."""
    return Scene(
        analysis, like.plane, View(bounds=like.view.bounds, hidden=frozenset({"arrow", "errors", "means", "test"}))
    )
