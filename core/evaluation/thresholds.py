"""With two classes: the errors of each kind at any threshold on the positive class's posterior."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..fitting.sensitivity import REACH, short_level
from .predictions import Predictions


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """A row is called positive if its log odds z are above the threshold's."""

    positive: str
    negative: str
    positives: Floats  # the z of the rows of the positive class, sorted
    negatives: Floats
    present: float  # the z of the threshold that is in force

    @classmethod
    def of(cls, predictions: Predictions) -> ThresholdCurve | None:
        """None unless one threshold on a posterior decides, and both classes occur."""
        decision, k = predictions.decision, predictions.positive or 0
        if len(predictions.classes) != 2 or not predictions.probabilistic or decision is None or decision.by_risk:
            return None
        scores, truth = predictions.scores[predictions.evaluated], predictions.truth[predictions.evaluated]
        z = scores[:, k] - scores[:, 1 - k]
        if (truth == k).all() or (truth != k).all():
            return None
        names = predictions.classes[k], predictions.classes[1 - k]
        return cls(*names, np.sort(z[truth == k]), np.sort(z[truth != k]), decision.threshold(k, 1 - k))

    def missed(self, z: Floats | float) -> Floats:
        """The share of the positive rows that are called negative: 1 − sensitivity."""
        return np.searchsorted(self.positives, z, "right") / len(self.positives)

    def false_alarms(self, z: Floats | float) -> Floats:
        """The share of the negative rows that are called positive: 1 − specificity."""
        return 1 - np.searchsorted(self.negatives, z, "right") / len(self.negatives)

    def stops(self, most: int) -> Floats:
        """Thresholds on the posterior, between neighbouring rows: each gives another point of the ROC curve."""
        z = np.unique(np.clip(np.concatenate([self.positives, self.negatives, [-REACH, REACH]]), -REACH, REACH))
        gaps = np.unique(np.linspace(0, len(z) - 2, most).round().astype(int))
        return np.array([short_level(z[at], z[at + 1]) for at in gaps.tolist()])


def log_odds_of(level: Floats) -> Floats:
    return np.log(level) - np.log1p(-level)
