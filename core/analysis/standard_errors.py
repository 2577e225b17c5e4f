"""The standard errors of logistic regression's w and b, with Wald's tests and intervals.

The estimates are about normal, and their covariance is the inverse of the information matrix, whose block for the
classes j and k is  Σ p_j ([j = k] − p_k) x xᵀ.  With two classes that is  Σ p (1 − p) x xᵀ.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.blocks import UNLABELLED
from ..fitting.model import Model
from ..language import N_
from ..libraries import scipy_special
from ..models.linear import principal_axes
from ..models.logistic import LARGEST_HESSIAN, Logistic
from ..notices import Refusal
from ..progress import tracked
from .analysis import Analysis
from .statistics import statistics_of

Z_95 = 1.959963984540054  # 95% of a standard normal lies within this of 0
BATCH = 2048  # rows


@dataclass(frozen=True, eq=False)
class StandardErrors:
    """Of the log odds of one class against another. Each array has an entry for each feature, and then one for b."""

    classes: tuple[str, str]
    features: tuple[str, ...]
    estimates: Floats
    errors: Floats

    @property
    def z(self) -> Floats:
        return self.estimates / self.errors

    @property
    def p(self) -> Floats:
        return 2 * scipy_special.ndtr(-abs(self.z))

    @property
    def intervals(self) -> Floats:
        """(D + 1, 2), at 95%."""
        return self.estimates[:, None] + np.outer(self.errors, [-Z_95, Z_95])


def has_standard_errors(model: Model | None) -> bool:
    """Whether it is the kind of model that has them. `standard_errors` says why a particular fit has none."""
    return model is not None and isinstance(model.classifier, Logistic)


def standard_errors(analysis: Analysis, pair: tuple[int, int]) -> StandardErrors:
    """It reads every row, so ask off the GUI thread."""
    model = analysis.deciding()
    logistic = model.classifier
    assert isinstance(logistic, Logistic) and model.moments
    _check_assumptions(analysis, logistic)

    # The matrix is inverted on centred, uncorrelated features, where it is well conditioned.
    axes, _sizes = principal_axes(model.moments)
    if axes.shape[1] < len(axes):
        raise Refusal("no-standard-errors", N_("There are no standard errors: some features are nearly redundant."))
    information = _information(analysis, logistic, axes)
    covariance = np.linalg.inv(information)

    # The pair's w and b are linear in those parameters: w = P θ, and b = θ₀ − w · centre.
    D = len(axes)
    to_features = np.eye(D + 1)
    to_features[:D, :D] = axes
    to_features[D, :D] = -logistic.centre @ axes
    first, second = pair
    indicators = np.eye(len(model.classes))[:, :-1]
    to_pair = np.kron(indicators[first] - indicators[second], to_features)
    variances = (to_pair @ covariance * to_pair).sum(axis=1)

    w = logistic.weights[first] - logistic.weights[second]
    b = logistic.biases[first] - logistic.biases[second] - w @ logistic.centre
    classes = (model.classes[first], model.classes[second])
    return StandardErrors(classes, model.pipeline.kept_names, np.append(w, b), np.sqrt(variances))


def _check_assumptions(analysis: Analysis, logistic: Logistic) -> None:
    model = analysis.deciding()
    classes, width = logistic.weights.shape
    dependence = statistics_of(analysis).dependence
    if model.spec.l2:
        wording = N_("There are no standard errors with a penalty, which pulls the weights towards 0. Set λ to 0.")
    elif logistic.l2:
        wording = N_("There are no standard errors: some classes are separable, so the likelihood has no maximum.")
    elif model.selection:
        wording = N_("There are no standard errors after stepwise selection, which favours weights that look large.")
    elif dependence:
        wording = N_("There are no standard errors: rows of one subject, or copies, would make them far too small.")
    elif (classes - 1) * (width + 1) > LARGEST_HESSIAN:
        wording = N_("There are no standard errors for more than {limit} parameters.")
    else:
        return
    raise Refusal("no-standard-errors", wording, limit=LARGEST_HESSIAN)


def _information(analysis: Analysis, logistic: Logistic, axes: Floats) -> Floats:
    """For the log odds of each class but the last against the last, along these axes."""
    rows = _training_rows(analysis)
    free = len(logistic.weights) - 1
    width = len(axes) + 1
    information = np.zeros((free * width, free * width))
    for start in tracked(range(0, len(rows), BATCH)):
        features = analysis.deciding().pipeline.encode(rows[start : start + BATCH])
        features = features[~np.isnan(features).any(axis=1)]
        x = np.column_stack([(features - logistic.centre) @ axes, np.ones(len(features))])
        p = scipy_special.softmax(logistic.scores(features), axis=1)
        weighted = [p[:, [k]] * x for k in range(free)]
        side_by_side = np.hstack(weighted)
        information -= side_by_side.T @ side_by_side
        for k in range(free):
            own = slice(k * width, (k + 1) * width)
            information[own, own] += weighted[k].T @ x
    return information


def _training_rows(analysis: Analysis) -> Floats:
    predictions = analysis.predictions
    assert predictions
    return analysis.document.dataset.select(analysis.inputs).values[predictions.truth != UNLABELLED]


def standard_error_entries(analysis: Analysis, pair: tuple[int, int]) -> dict[str, Any]:
    """What they add to the `statistics` of a report: nothing for another model, and the reason if there are none."""
    if not has_standard_errors(analysis.model):
        return {}
    try:
        found = standard_errors(analysis, pair)
    except Refusal as refusal:
        return {"logistic": {"withheld": refusal.notice.message}}
    columns = {
        "estimate": found.estimates,
        "standard_error": found.errors,
        "z": found.z,
        "p": found.p,
        "interval": found.intervals,
    }
    *weights, bias = ({key: values[j].tolist() for key, values in columns.items()} for j in range(len(found.errors)))
    named = [{"name": name, **weight} for name, weight in zip(found.features, weights, strict=True)]
    return {"logistic": {"classes": found.classes, "w": named, "b": bias}}
