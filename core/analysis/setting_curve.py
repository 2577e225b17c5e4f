"""The training error and the held-out error against one numeric setting of the model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..fitting.model import Model
from ..fitting.spec import ModelSpec
from ..models.decision import SENSITIVITY
from ..models.gaussian_settings import DIMENSIONS
from ..models.options import Number
from ..notices import Notice, Refusal
from ..progress import tracked
from .analysis import Analysis
from .document import Scheme
from .edits.settings import set_spec
from .evaluation.cross_validation import evaluate_scheme
from .evaluation.metrics import Metrics

MOST_WHOLE_VALUES = 12
USUAL_VALUES = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)  # for an option that suggests none


@dataclass(frozen=True, eq=False)
class SettingCurve:
    option: Number
    scheme: Scheme
    values: list[float]  # rising; only those that could be fitted and judged
    training: Floats  # the error rate at each
    held_out: Floats
    baseline: float  # the error rate of always predicting the commonest class
    present: float | None  # None if the model has no one value
    refused: dict[float, Notice]  # why each of the other values is missing
    remarks: tuple[Notice, ...]

    @property
    def best(self) -> float:
        """The value with the lowest held-out error. In a tie, the present one stays."""
        lowest = [self.values[at] for at in np.flatnonzero(self.held_out == self.held_out.min())]
        if self.present is not None and self.present in lowest:
            return self.present
        return lowest[len(lowest) // 2]


def numeric_options(spec: ModelSpec) -> dict[str, Number]:
    """Those that shape the fit, by name. A target sensitivity only trades one kind of error for the other."""
    numbers = [option for option in spec.options.values() if isinstance(option, Number)]
    return {option.name: option for option in numbers if option.takes_one_number and option is not SENSITIVITY}


def present_value(model: Model, option: Number) -> float | None:
    """What the fit used, whether it was given, tuned or found by a rule."""
    value = model.settings_used.get(option.name)
    if value is None and option.outranks:
        value = getattr(model.spec, option.outranks.name)
    if isinstance(value, Mapping) and len(set(value.values())) == 1:
        value = next(iter(value.values()))
    if not isinstance(value, int | float):
        return None
    return int(value) if option.whole else float(value)


def values_to_try(analysis: Analysis, option: Number) -> list[float]:
    model = analysis.deciding()
    if option.whole:
        highest = _highest_whole_value(analysis, option)
        values = set(range(int(option.low), highest + 1))
        if len(values) > MOST_WHOLE_VALUES:
            values = {round(value) for value in np.geomspace(max(option.low, 1), highest, MOST_WHOLE_VALUES)}
        tried: set[float] = set(values)
    else:
        tried = set(option.candidates or USUAL_VALUES)
    present = present_value(model, option)
    return sorted(tried if present is None else tried | {present})


def _highest_whole_value(analysis: Analysis, option: Number) -> int:
    """An option without an end of its own counts directions, of which there are no more than features."""
    model = analysis.deciding()
    if option.slider:
        return int(option.slider[1])
    features = max(len(model.features), len(model.inputs))
    if option is DIMENSIONS:
        return min(features, len(model.classes) - 1)
    return int(option.high) if option.high <= MOST_WHOLE_VALUES else int(min(option.high, features))


def setting_curve(analysis: Analysis, option: Number, scheme: Scheme) -> SettingCurve:
    """Every value is judged on the same rows. Any other tuned setting is tuned afresh in each fold."""
    if scheme.kind == "train":
        scheme = replace(scheme, kind="folds")
    training: dict[float, float] = {}
    held_out: dict[float, Metrics] = {}
    refused: dict[float, Notice] = {}
    for value in tracked(values_to_try(analysis, option)):
        try:
            document = set_spec(analysis.document, **{option.name: value}, by_hand={})
            training[value] = Metrics(evaluate_scheme(document, Scheme("train")).predictions).error_rate
            held_out[value] = Metrics(evaluate_scheme(document, scheme).predictions)
        except Refusal as refusal:
            refused[value] = refusal.notice
    if not held_out:
        reason = next(iter(refused.values()))
        raise Refusal(reason.code, reason.wording, **reason.values)
    first = next(iter(held_out.values()))
    return SettingCurve(
        option=option,
        scheme=scheme,
        values=list(held_out),
        training=np.array([training[value] for value in held_out]),
        held_out=np.array([metrics.error_rate for metrics in held_out.values()]),
        baseline=first.baseline_rate,
        present=present_value(analysis.deciding(), option),
        refused=refused,
        remarks=first.predictions.remarks,
    )
