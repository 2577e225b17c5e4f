"""Measures of a set of predictions, defined as in scikit-learn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...caching import cached_property
from ...fitting.sensitivity import REACH, short_level
from .predictions import Predictions

CALIBRATION_BINS = 10
MEASURES = ("precision", "recall", "f1", "balanced_accuracy", "kappa", "log_loss", "brier", "auc")


class Roc(NamedTuple):
    false_positives: Floats
    true_positives: Floats
    area: float


class Calibration(NamedTuple):
    predicted: Floats
    observed: Floats
    rows: Integers


@dataclass(frozen=True, eq=False)
class Metrics:
    """What is undefined, such as the precision of a class that is never predicted, is NaN."""

    predictions: Predictions

    @property
    def error_rate(self) -> float:
        return self.predictions.errors / self.predictions.rows if self.predictions.rows else np.nan

    @property
    def mean_loss(self) -> float | None:
        """The mean loss of the decisions taken, declining among them. None unless losses were given."""
        decision, rows = self.predictions.decision, self.predictions.rows
        if decision is None or not decision.by_risk:
            return None
        return float((self.predictions.confusion * decision.losses).sum() / rows) if rows else np.nan

    @property
    def precision(self) -> Floats:
        return self._hits_over(self.predictions.confusion.sum(axis=0)[: len(self.predictions.classes)])

    @property
    def recall(self) -> Floats:
        return self._hits_over(self.predictions.confusion.sum(axis=1))

    @property
    def f1(self) -> Floats:
        confusion = self.predictions.confusion
        return 2 * self._hits_over(confusion.sum(axis=1) + confusion.sum(axis=0)[: len(confusion)])

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that occur."""
        return float(np.nanmean(self.recall)) if self.predictions.rows else np.nan

    @property
    def kappa(self) -> float:
        """Cohen's: the agreement beyond chance, as a share of the most that there could be."""
        shares = self.predictions.confusion / max(self.predictions.rows, 1)
        chance = float(shares.sum(axis=1) @ shares.sum(axis=0)[: len(shares)])
        return (float(np.trace(shares)) - chance) / (1 - chance) if self.predictions.rows and chance < 1 else np.nan

    def _hits_over(self, totals: Integers) -> Floats:
        return np.diagonal(self.predictions.confusion) / np.where(totals > 0, totals, np.nan)

    @cached_property
    def _truth(self) -> Integers:
        return self.predictions.truth[self.predictions.evaluated]

    @cached_property
    def _strengths(self) -> Floats:
        """(K, n): the log posterior, or a regression's scores. Logs keep apart what rounds to 0 or 1."""
        scores = self.predictions.scores.T.compress(self.predictions.evaluated, axis=1)
        if self.predictions.probabilistic:
            scores -= scores.max(axis=0)
            others = np.exp(scores, where=scores < 0, out=np.zeros_like(scores)).sum(axis=0)
            scores -= np.log1p(others + ((scores == 0).sum(axis=0) - 1))
        return scores

    @property
    def log_loss(self) -> float:
        """The mean of −ln P(true class | x). It is not clipped, so a true class ruled out makes it infinite."""
        if not self.predictions.probabilistic or not len(self._truth):
            return np.nan
        return float(self.losses.mean())

    @property
    def losses(self) -> Floats:
        """(n,): −ln P(true class | x) for each row that is evaluated."""
        return -np.take_along_axis(self._strengths, self._truth[None], axis=0)[0]

    @property
    def brier(self) -> float:
        """The mean over the rows of Σ_k (P(C_k | x) − [the class is k])²."""
        if not self.predictions.probabilistic or not len(self._truth):
            return np.nan
        errors = np.exp(self._strengths)
        errors[self._truth, np.arange(len(self._truth))] -= 1
        return float(np.square(errors, out=errors).sum() / len(self._truth))

    def roc(self, k: int) -> Roc | None:
        """Class k against the rest."""
        own = self._truth == k
        if own.all() or not own.any():
            return None
        strengths = self._strengths[k] - (
            0 if self.predictions.probabilistic or len(self._strengths) > 2 else self._strengths[1 - k]
        )
        positives, negatives = np.sort(strengths[own]), np.sort(strengths[~own])
        # The curve turns only at a positive's score; tied negatives make that step a slope.
        levels = positives[np.append(True, positives[1:] != positives[:-1])]
        below = [
            np.column_stack([np.searchsorted(group, levels, "left"), np.searchsorted(group, levels, "right")])
            / len(group)
            for group in (negatives, positives)
        ]
        x, y = (1 - np.concatenate([[0], shares.reshape(-1), [1]])[::-1] for shares in below)
        return Roc(x, y, float(np.trapezoid(y, x)))

    @cached_property
    def rocs(self) -> dict[int, Roc]:
        """The positive class's curve if there are two classes, else every class's."""
        return {k: curve for k in self._curve_classes if (curve := self.roc(k))}

    @property
    def auc(self) -> float:
        return float(np.mean([curve.area for curve in self.rocs.values()])) if self.rocs else np.nan

    @cached_property
    def calibrations(self) -> dict[int, Calibration]:
        """How often a class occurs among the rows given about the same probability of it."""
        curves = {}
        for k in self._curve_classes if self.predictions.probabilistic else ():
            p = np.exp(self._strengths[k])
            bins = np.searchsorted(np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1], p)
            rows = np.bincount(bins)
            predicted, observed = (
                np.bincount(bins, weights)[rows > 0] / rows[rows > 0] for weights in (p, self._truth == k)
            )
            curves[k] = Calibration(predicted, observed, rows[rows > 0])
        return curves

    @property
    def _curve_classes(self) -> Sequence[int]:
        classes = len(self.predictions.classes)
        return [self.predictions.positive or 0] if classes == 2 else range(classes)

    def entry(self) -> dict[str, Any]:
        """For a report."""
        counted = {name: getattr(self.predictions, name) for name in ("rows", "errors", "unanswered", "confusion")}
        if self.mean_loss is not None:
            counted |= {"mean_loss": self.mean_loss, "rejected": self.predictions.rejected}
        return counted | {name: getattr(self, name) for name in MEASURES}


# With two classes: the errors of each kind at any threshold on the positive class's posterior.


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
