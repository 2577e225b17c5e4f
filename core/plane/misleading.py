"""Says so, with the numbers, when a plane that hides some features would mislead."""

from __future__ import annotations

import numpy as np

from ..analysis.document import Scheme
from ..language import N_
from ..notices import Notice, Refusal
from .likelihoods import Likelihoods
from .scene import Scene

MANY = 0.1  # the share of the rows from which a difference is worth a warning
FEWEST = 3  # rows that must be affected
MOST_ROWS = 5000  # of more, a sample is compared
ROWS_FOR_A_FEATURE = 20  # with more than so many, chance alone cannot part the classes


def has_warnings(scene: Scene) -> bool:
    """Whether `plane_warnings` can be had without waiting."""
    return not _hides_features(scene) or scene.plane.key in scene.analysis.memo


def plane_warnings(scene: Scene) -> list[Notice]:
    """It may cross-validate the model, so ask off the GUI thread."""
    if not _hides_features(scene):
        return []
    if scene.plane.key not in scene.analysis.memo:
        scene.analysis.memo[scene.plane.key] = _warnings(scene)
    return scene.analysis.memo[scene.plane.key]


def _hides_features(scene: Scene) -> bool:
    analysis = scene.analysis
    plane = scene.plane
    if not analysis.decides or not len(analysis.document.dataset) or analysis.provisional or scene.hides_answers:
        return False
    if plane.projection:
        return not isinstance(plane.projection, Likelihoods) and len(scene.view.functions) == 2
    return len(analysis.inputs) > len(plane.columns)


def _warnings(scene: Scene) -> list[Notice]:
    analysis = scene.analysis
    model = analysis.deciding()
    predictions = analysis.predictions
    if predictions is None or scene.surface is None:
        return []
    rows = np.flatnonzero(predictions.evaluated)
    sampled = len(rows) > MOST_ROWS
    if sampled:
        rows = np.sort(np.random.default_rng(0).choice(rows, MOST_ROWS, replace=False))
    places = scene.plane.locate(analysis.document.dataset.rows(rows), scatter=False)
    shown = ~np.isnan(places).any(axis=1)
    if not shown.any():
        return []
    rows = rows[shown]
    on_plane = model.decide(scene.surface.at(places[shown]))

    warnings = []
    differing = int((on_plane != predictions.chosen[rows]).sum())
    if differing >= max(FEWEST, MANY * len(rows)):
        wording = N_("This plane's boundary and the full model disagree on {count} of {rows} rows.")
        if sampled:
            wording = N_("This plane's boundary and the full model disagree on {count} of a sample of {rows} rows.")
        warnings.append(Notice("plane-disagrees", wording, count=differing, rows=len(rows)))

    if sum(model.counts) < ROWS_FOR_A_FEATURE * max(len(model.features), len(analysis.candidates)):
        try:
            held_out = analysis.evaluation(Scheme()).predictions
        except Refusal:
            return warnings
        seen = int((on_plane != predictions.truth[rows]).sum())
        rate = seen / len(rows)
        held_out_rate = held_out.errors / max(held_out.rows, 1)
        if held_out_rate > max(2 * rate, rate + MANY) and held_out.errors >= FEWEST:
            wording = N_(
                "The classes look further apart than they are: {seen} of {rows} rows are on the wrong side here, but "
                "5-fold cross-validation gets {errors} of {judged} wrong."
            )
            counts = {"seen": seen, "rows": len(rows), "errors": held_out.errors, "judged": held_out.rows}
            warnings.append(Notice("plane-flatters", wording, **counts))
    return warnings
