"""The boundaries of a model that is refitted to other data, and the words that go with them."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..arrays import Floats
from ..language import _, join_sentences
from ..progress import tracked
from .boundary import boundary
from .late import resampling, surface_choice
from .likelihoods import Likelihoods
from .scene import Scene
from .viewport import Viewport


class Fan(NamedTuple):
    """The boundaries of all the resamples."""

    lines: list[Floats]
    resamples: int
    key: str
    finding: str
    stale: bool = False  # whether they are of earlier points or settings


def why_no_resamples(scene: Scene) -> str:
    if not scene.analysis.decides or scene.surface is None or scene.chart:
        return _("There is no boundary here to resample.")
    if scene.view.picture == "surface":
        return _("Resampled boundaries are drawn on the plane, not on the surface.")
    if isinstance(scene.plane.projection, Likelihoods):
        return _("These axes are the model's own likelihoods, so another fit has no boundary on them.")
    return ""


def shows_resamples(scene: Scene) -> bool:
    return scene.view.resampling.count > 0 and scene.em is None and not why_no_resamples(scene)


def fan_of(scene: Scene, viewport: Viewport) -> Fan:
    """It fits and traces many models, so ask off the GUI thread."""
    lines = []
    for model in tracked(resampling.refits_of(scene.analysis, scene.view.resampling).models):
        surface = surface_choice.surface_of(model, scene.plane)
        if surface:
            lines += boundary(surface, model.decision, viewport)
    return Fan(lines, scene.view.resampling.count, fan_key(scene), fan_finding(scene))


def fan_opacity(count: int) -> float:
    """The more lines, the fainter each, so that only where they agree is dark."""
    return min(0.6, 1.5 / math.sqrt(count))


def fan_key(scene: Scene) -> str:
    refits = resampling.refits_of(scene.analysis, scene.view.resampling)
    wordings = {
        "truth": _("{model} on {count} fresh samples of {rows}"),
        "rows": _("{model} on {count} bootstrap samples"),
        "subjects": _("{model} on {count} bootstrap samples of subjects"),
    }
    return wordings[refits.source].format(model=_(refits.name), count=len(refits.models), rows=refits.rows)


def fan_finding(scene: Scene) -> str:
    refits = resampling.refits_of(scene.analysis, scene.view.resampling)
    sentences = []
    if len(refits.models) > 1:
        wording = _("On average, two refits disagree on {share:.1%} of the rows.")
        if refits.bias is not None:
            wording = _(
                "On average, two refits disagree on {share:.1%} of new points (variance), and their majority "
                "differs from the true rule on {bias:.1%} (bias)."
            )
        sentences.append(wording.format(share=refits.disagreement, bias=refits.bias))
        if len(refits.models[0].inputs) > 2:
            sentences.append(_("That is with all their features."))
    if refits.failures:
        sentences.append(_("Samples that could not be fitted: {count}.").format(count=refits.failures))
    return join_sentences(*sentences)
