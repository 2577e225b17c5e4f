"""The scenes of an animation: the steps of EM, or a slider moved from one value to another."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..analysis.analysis import Analysis, analyse
from ..analysis.document import Document
from ..analysis.edits.settings import set_prior, set_spec, set_threshold
from ..data.numbers import short_name
from ..fitting.late import em_fitting
from ..fitting.losses import gives_losses
from ..fitting.setting_checks import unknown_choice
from ..language import N_, _
from ..models.options import Number
from ..notices import Refusal
from ..progress import tracked
from .build import build_scene
from .em_progress import progress_at_each
from .projection import why_no_projection
from .relief import why_no_relief
from .scene import Scene

FRAMES = 25
MOST_EM_FRAMES = 40
EM = "em"


@dataclass(frozen=True)
class Sweep:
    setting: str  # EM, or a key of `sliders`
    start: float = 0.0
    end: float = 1.0


class Slider(NamedTuple):
    title: str
    ends: tuple[float, float]  # the usual ones
    at: Callable[[float], Scene]
    whole: bool = False  # whether it takes only whole numbers
    logarithmic: bool = False


def sliders(scene: Scene) -> dict[str, Slider]:
    """What can be swept in this scene, by the name that --animate takes."""
    document = scene.analysis.document
    model = scene.analysis.model
    if model is None:
        return {}

    def scene_after_edit(edit: Callable[..., Document], value: float) -> Scene:
        analysis = analyse(edit(value))
        analysis.deciding()  # refuses a value that leaves no model
        return build_scene(analysis, scene.view)

    def scene_with_view(**changes: Any) -> Scene:
        return replace(scene, view=replace(scene.view, **changes))

    found = {}
    for name, option in document.fit_options.items():
        if isinstance(option, Number) and option.takes_one_number and (option.slider or option.high < np.inf):
            ends = option.slider or (option.low, option.high)
            at = partial(scene_after_edit, lambda value, name=name: set_spec(document, **{name: value}))
            logarithmic = ends[0] > 0 and not option.whole
            found[name] = Slider(_(option.title), ends, at, option.whole, logarithmic)
    if scene.analysis.decides:
        first, second = (model.classes[k] for k in model.pair)
        if model.bayes and "priors" in document.fit_options:
            at = partial(scene_after_edit, partial(set_prior, document, first))
            found["prior"] = Slider(_("Prior of {name}").format(name=first), (0.02, 0.98), at)
        if len(model.classes) == 2 and model.probabilistic and not gives_losses(document.spec):
            at = partial(scene_after_edit, partial(set_threshold, document, first, second))
            found["threshold"] = Slider(_("Threshold"), (0.02, 0.98), at)
    if not why_no_projection(scene):
        found["direction"] = Slider(
            _("Direction"), (0, 180), lambda value: scene_with_view(picture="projection", direction=value)
        )
    if not why_no_relief(scene):
        height = scene.view.angle[1]
        found["angle"] = Slider(
            _("Angle"), (-180, 180), lambda value: scene_with_view(picture="surface", angle=(value, height))
        )
    return found


def frames(scene: Scene, sweep: Sweep) -> list[tuple[str, Scene]]:
    """Each with the words that say where it stands. All show the same part of the plane."""
    scene = replace(scene, view=replace(scene.view, bounds=scene.bounds(), side_by_side=()))
    if sweep.setting == EM:
        return _em_frames(scene)
    slider = sliders(scene).get(sweep.setting)
    if slider is None:
        raise unknown_choice("--animate", sweep.setting, [EM, *sliders(scene)])
    slider.at(sweep.end)  # an end that is out of range is refused before any work
    if slider.logarithmic and min(sweep.start, sweep.end) > 0:
        values = np.geomspace(sweep.start, sweep.end, FRAMES).tolist()
    else:
        values = np.linspace(sweep.start, sweep.end, FRAMES).tolist()
    if slider.whole:
        values = [float(round(value)) for value in values]
    else:
        values = [float(f"{value:.3g}") for value in values]
    wording = _("{setting}: {value}")
    return [
        (wording.format(setting=slider.title, value=short_name(value, 3)), slider.at(value))
        for value in tracked(list(dict.fromkeys(values)))
    ]


def _em_frames(scene: Scene) -> list[tuple[str, Scene]]:
    """Of many steps, the early ones, which move most, are all kept."""
    document = scene.analysis.document
    if not document.is_fitted_by_em:
        raise Refusal("bad-setting", N_("EM fits a mixture, or a model that learns from points without a class."))
    steps = em_fitting.em_steps(document.dataset, document.spec.effective)
    progress = progress_at_each(steps)
    spaced = np.geomspace(1, len(steps), MOST_EM_FRAMES).round().astype(int) - 1
    kept = range(len(steps)) if len(steps) <= MOST_EM_FRAMES else np.unique(spaced).tolist()
    scenes = []
    for at in kept:
        analysis = Analysis(document, steps[at].model, provisional=True)
        scenes.append((progress[at].title, replace(scene, analysis=analysis, em=progress[at])))
    return scenes
