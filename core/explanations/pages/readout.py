"""The short texts that the window always shows: the status bar's two lines, and the sidebar's account of the model."""

from __future__ import annotations

import numpy as np

from ...analysis.analysis import Analysis
from ...arrays import Floats
from ...content.elements import Exp
from ...content.numbers import number, value_text
from ...fitting.spec import ModelSpec
from ...language import _
from ...models.options import Option
from ...plane.probing import probe_at
from ...plane.scene import Scene

MOST_CLASSES = 3


def readout(scene: Scene, place: Floats) -> str:
    """Where the pointer is, and what the map shows there."""
    plane = scene.plane
    model = scene.analysis.model
    probe = probe_at(plane, place)
    values = (probe.get(column.name, np.nan) for column in plane.columns)
    shown = map(number, place.tolist()) if plane.projection else map(value_text, plane.columns, values)
    parts = [f"x = ({', '.join(shown)})"]
    for axis, scale in plane.scales.items():
        if not scale.in_units:
            parts[0] += f", {plane.titles[axis]} = {number(float(place[axis]))}"
    if model and scene.surface and scene.analysis.decides:
        scores = scene.surface.at(place[None])
        if not np.isfinite(scores.max()):
            return f"{parts[0]}     {_('No answer')}"
        logs = scores[0] - np.logaddexp.reduce(scores[0])
        outputs = model.classifier.outputs(scores)[0]
        for k in sorted(np.argsort(-outputs, kind="stable")[:MOST_CLASSES].tolist()):
            if model.probabilistic:
                parts.append(f"{model.symbols.posterior(k)} = {number(Exp(float(logs[k])))}")
            else:
                parts.append(f"{model.output_names[k]} = {number(float(outputs[k]))}")
        if model.decision.by_risk:
            parts.append(f"→ {model.answer_names[model.decide(scores)[0]]}")
    return "     ".join(parts)


def count_line(analysis: Analysis, has_predictions: bool) -> str:
    if not analysis.document.uses_rows:
        return _("A problem, with no rows")
    rows = len(analysis.document.dataset)
    points = _("1 point") if rows == 1 else _("{count} points").format(count=number(rows))
    if analysis.document.unanswered:  # an exercise hides the predictions
        return points
    if not has_predictions:
        return _("{points}, errors pending…").format(points=points)
    predictions = analysis.predictions
    if predictions is None:
        return points
    wording = _("{points}, 1 training error") if predictions.errors == 1 else _("{points}, {count} training errors")
    line = wording.format(points=points, count=number(predictions.errors))
    if predictions.rows != rows:
        line = _("{counts} in {rows}").format(counts=line, rows=number(predictions.rows))
    if predictions.may_decline:
        line = _("{counts}, {count} declined").format(counts=line, count=number(predictions.rejected))
    return line


def whole_model_options(spec: ModelSpec) -> list[Option]:
    """Those with a title that are not part of a column's distribution."""
    of_columns = {option for offer in spec.classifier.distributions for option in (offer.chosen_by, offer.tuned_by)}
    return [option for option in spec.options.values() if option.title and option not in of_columns]
