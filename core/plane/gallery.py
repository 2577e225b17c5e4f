"""Several models on one plane: those that the view sets side by side, or every one that suits the data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..analysis.analysis import Analysis, analyse, shows_sheet
from ..analysis.document import Bounds, Document, Resampling, View
from ..fitting.late import fitting
from ..fitting.setting_checks import unknown_choice
from ..fitting.spec import variants
from ..language import _, versions
from ..progress import tracked
from .build import other_models
from .scene import Scene


def models_named(document: Document, typed: Sequence[str], setting: str) -> tuple[str, ...]:
    """The common names of models, from their names in any case and language. An unknown one is refused."""
    names = list(variants(document.spec))
    known = {version.casefold(): name for name in names for version in versions(name)}
    for one in typed:
        if one.casefold() not in known:
            raise unknown_choice(setting, one, map(_, names))
    return tuple(dict.fromkeys(known[one.casefold()] for one in typed))


def chosen_models(scene: Scene) -> dict[str, Document]:
    """The rows under each model that the view sets side by side, in its order."""
    names = scene.view.side_by_side
    if not names:
        return {}
    documents = other_models(scene.analysis, names)
    return {name: documents[name] for name in names if name in documents}


def shows_side_by_side(scene: Scene) -> bool:
    """Whether the chosen models take the place of the scene's own plot."""
    view = scene.view
    if not view.side_by_side or view.picture != "plane" or scene.hides_answers:
        return False
    return not (shows_sheet(scene.analysis, view) or scene.chart) and bool(chosen_models(scene))


def side_by_side_view(view: View) -> View:
    """The view's map, layers and range, without what belongs to the current model alone."""
    return replace(view, overlays=(), resampling=Resampling(), sample_count=0, held_out=False, picture="plane")


def fit_each(documents: dict[str, Document]) -> dict[str, Analysis]:
    analyses = {}
    for name, document in tracked(list(documents.items())):
        analyses[name] = analyse(document)
        analyses[name].predictions  # noqa: B018 (counted now, on whichever thread asked)
    return analyses


def fit_each_is_quick(documents: dict[str, Document]) -> bool:
    """Whether fitting them all takes no more than about a frame for each."""
    return all(fitting.fits_in_a_frame(document.dataset, document.spec, 1) for document in documents.values())


def gallery(like: Scene) -> dict[str, Scene]:
    """The models that the view sets side by side; if it has chosen none, every model."""
    documents = chosen_models(like)
    if not documents:
        return thumbnails(like, like.bounds())
    view = side_by_side_view(like.view)
    return {name: Scene(analysis, like.plane, view) for name, analysis in fit_each(documents).items()}


def thumbnails(like: Scene, bounds: Bounds) -> dict[str, Scene]:
    """Every model on the plane of a scene, with only what a small picture can show."""
    style = replace(like.view.figure, hidden=None)
    view = View(
        bounds=bounds, hidden=frozenset({"arrow", "errors", "means", "test"}), figure=style, fade=like.view.fade
    )
    document = like.analysis.document
    documents = {name: replace(document, spec=spec) for name, spec in document.rival_specs(like.view.compared).items()}
    return {name: Scene(analysis, like.plane, view) for name, analysis in fit_each(documents).items()}
