"""Measures of a set of predictions, defined as in scikit-learn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Integers
from ...caching import cached_property
from ...fitting.sensitivity import REACH, short_level
from ...models.decision import DECLINED
from .intervals import UNDEFINED, Interval, auc_interval, paired_p, share_interval
from .predictions import Predictions

CALIBRATION_BINS = 10
MEASURES = ("precision", "recall", "f1", "balanced_accuracy", "kappa", "log_loss", "brier", "auc")
INTERVALS = ("error_interval", "recall_interval", "auc_interval")


class Roc(NamedTuple):
    false_positive_rates: Floats
    true_positive_rates: Floats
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
        decision = self.predictions.decision
        if decision is None or not decision.by_risk:
            return None
        if not self.predictions.rows:
            return np.nan
        return float((self.predictions.confusion * decision.charges).sum() / self.predictions.rows)

    @property
    def precision(self) -> Floats:
        return self._hits_over(self._predicted_counts)

    @property
    def recall(self) -> Floats:
        return self._hits_over(self._true_counts)

    @property
    def confusion_shares(self) -> Floats:
        """The confusion matrix, with each row divided by its sum."""
        totals = self._true_counts
        return self.predictions.confusion / np.where(totals > 0, totals, np.nan)[:, None]

    @property
    def f1(self) -> Floats:
        return 2 * self._hits_over(self._true_counts + self._predicted_counts)

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that occur."""
        return float(np.nanmean(self.recall)) if self.predictions.rows else np.nan

    @property
    def kappa(self) -> float:
        """Cohen's: the agreement beyond chance, as a share of the most that there could be."""
        if not self.predictions.rows:
            return np.nan
        shares = self.predictions.confusion / self.predictions.rows
        agreement = float(np.trace(shares))
        chance = float(shares.sum(axis=1) @ shares.sum(axis=0)[: len(shares)])
        return (agreement - chance) / (1 - chance) if chance < 1 else np.nan

    def _hits_over(self, totals: Integers) -> Floats:
        return np.diagonal(self.predictions.confusion) / np.where(totals > 0, totals, np.nan)

    @property
    def _true_counts(self) -> Integers:
        return self.predictions.confusion.sum(axis=1)

    @property
    def _predicted_counts(self) -> Integers:
        """Without the column of declined rows."""
        return self.predictions.confusion.sum(axis=0)[: len(self.predictions.classes)]

    @cached_property
    def _truth(self) -> Integers:
        return self.predictions.truth[self.predictions.evaluated]

    @cached_property
    def _scores(self) -> Floats:
        """(K, n): the log posteriors, or a regression's scores. Logs keep apart posteriors that round to 0 or 1."""
        scores = self.predictions.scores.T.compress(self.predictions.evaluated, axis=1)
        if self.predictions.probabilistic:
            # ln P = s − ln Σ exp s. With the best s at 0 the sum is 1 + the rest, and log1p keeps a tiny rest.
            scores -= scores.max(axis=0)
            below_best = np.exp(scores, where=scores < 0, out=np.zeros_like(scores)).sum(axis=0)
            tied_with_best = (scores == 0).sum(axis=0) - 1
            scores -= np.log1p(below_best + tied_with_best)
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
        return -np.take_along_axis(self._scores, self._truth[None], axis=0)[0]

    @property
    def brier(self) -> float:
        """The mean over the rows of Σ_k (P(C_k | x) − [the class is k])²."""
        if not self.predictions.probabilistic or not len(self._truth):
            return np.nan
        errors = np.exp(self._scores)
        errors[self._truth, np.arange(len(self._truth))] -= 1
        return float(np.square(errors, out=errors).sum() / len(self._truth))

    def _scores_for(self, k: int) -> Floats:
        """(n,): what the ROC curve of class k puts the rows in order by."""
        if not self.predictions.probabilistic and len(self._scores) <= 2:
            return self._scores[k] - self._scores[1 - k]
        return self._scores[k]

    def roc(self, k: int) -> Roc | None:
        """Class k against the rest. None unless both occur."""
        is_positive = self._truth == k
        if is_positive.all() or not is_positive.any():
            return None
        scores = self._scores_for(k)
        positives = np.sort(scores[is_positive])
        negatives = np.sort(scores[~is_positive])
        # The curve turns only at a positive's score; tied negatives make that step a slope.
        is_new = np.append(True, positives[1:] != positives[:-1])
        thresholds = positives[is_new]
        x = _shares_above(negatives, thresholds)
        y = _shares_above(positives, thresholds)
        return Roc(x, y, float(np.trapezoid(y, x)))

    @cached_property
    def rocs(self) -> dict[int, Roc]:
        """The positive class's curve if there are two classes, else every class's."""
        curves = {k: self.roc(k) for k in self._curve_classes}
        return {k: curve for k, curve in curves.items() if curve}

    @property
    def auc(self) -> float:
        areas = [curve.area for curve in self.rocs.values()]
        return float(np.mean(areas)) if areas else np.nan

    @cached_property
    def calibrations(self) -> dict[int, Calibration]:
        """How often a class occurs among the rows given about the same probability of it."""
        if not self.predictions.probabilistic:
            return {}
        inner_edges = np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1]
        curves = {}
        for k in self._curve_classes:
            p = np.exp(self._scores[k])
            bins = np.searchsorted(inner_edges, p)
            rows = np.bincount(bins)
            occupied = rows > 0
            predicted = np.bincount(bins, p)[occupied] / rows[occupied]
            observed = np.bincount(bins, self._truth == k)[occupied] / rows[occupied]
            curves[k] = Calibration(predicted, observed, rows[occupied])
        return curves

    @property
    def _curve_classes(self) -> Sequence[int]:
        classes = len(self.predictions.classes)
        if classes == 2:
            return [self.predictions.positive or 0]
        return range(classes)

    # How far the figures can be believed. Rows that the model has seen give no interval.

    @cached_property
    def _wrong(self) -> Flags:
        chosen = self.predictions.chosen[self.predictions.evaluated]
        return (chosen != self._truth) & (chosen != DECLINED)

    @cached_property
    def _subjects(self) -> Integers | None:
        groups = self.predictions.groups
        return None if groups is None else groups[self.predictions.evaluated]

    @cached_property
    def subject_count(self) -> int | None:
        """Of the subjects, or sets of copies, that the intervals rest on. None if the rows are independent."""
        if self._subjects is None:
            return None
        count = len(np.unique(self._subjects))
        return count if count < len(self._subjects) else None

    @cached_property
    def error_interval(self) -> Interval:
        return share_interval(self._wrong, self._subjects) if self.predictions.unseen else UNDEFINED

    @cached_property
    def recall_interval(self) -> list[Interval]:
        if not self.predictions.unseen:
            return [UNDEFINED] * len(self.predictions.classes)
        chosen = self.predictions.chosen[self.predictions.evaluated]
        intervals = []
        for k in range(len(self.predictions.classes)):
            own = self._truth == k
            subjects = None if self._subjects is None else self._subjects[own]
            intervals.append(share_interval(chosen[own] == k, subjects))
        return intervals

    @cached_property
    def auc_interval(self) -> Interval:
        """Only for two classes."""
        if not self.predictions.unseen or len(self.predictions.classes) != 2 or not self.rocs:
            return UNDEFINED
        (k,) = self.rocs
        return auc_interval(self._scores_for(k), self._truth == k, self._subjects if self.subject_count else None)

    @property
    def baseline_errors(self) -> int:
        """Those of always predicting the commonest training class."""
        return int(np.count_nonzero(self._truth != self.predictions.commonest))

    @property
    def baseline_rate(self) -> float:
        return self.baseline_errors / self.predictions.rows if self.predictions.rows else np.nan

    @property
    def baseline_p(self) -> float:
        """Of the paired test of the model's errors against the baseline's."""
        return paired_p(self._wrong, self._truth != self.predictions.commonest, self._subjects)

    def entry(self) -> dict[str, Any]:
        """For a report."""
        entry = {name: getattr(self.predictions, name) for name in ("rows", "errors", "unanswered", "confusion")}
        if self.mean_loss is not None:
            entry["mean_loss"] = self.mean_loss
        if self.mean_loss is not None or self.predictions.may_decline:
            entry["rejected"] = self.predictions.rejected
        entry |= {name: getattr(self, name) for name in MEASURES}
        entry["baseline_errors"] = self.baseline_errors
        if not self.predictions.unseen:
            return entry | {"optimistic": True}
        entry |= {name: getattr(self, name) for name in INTERVALS}
        if len(self.predictions.classes) != 2:
            del entry["auc_interval"]
        return entry | {"intervals_approximate": self.predictions.cross_validated}


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """With two classes: the errors of each kind at any threshold on the positive class's posterior.

    A row is called positive if its log odds z are above the threshold's.
    """

    positive: str
    negative: str
    positives: Floats  # the z of the rows of the positive class, sorted
    negatives: Floats
    present: float  # the z of the threshold that is in force

    @classmethod
    def of(cls, predictions: Predictions) -> ThresholdCurve | None:
        """None unless one threshold on a posterior decides, and both classes occur."""
        decision = predictions.decision
        if len(predictions.classes) != 2 or not predictions.probabilistic or decision is None or decision.by_risk:
            return None
        k = predictions.positive or 0
        is_positive = predictions.truth[predictions.evaluated] == k
        if is_positive.all() or not is_positive.any():
            return None
        scores = predictions.scores[predictions.evaluated]
        z = scores[:, k] - scores[:, 1 - k]
        return cls(
            positive=predictions.classes[k],
            negative=predictions.classes[1 - k],
            positives=np.sort(z[is_positive]),
            negatives=np.sort(z[~is_positive]),
            present=decision.threshold(k, 1 - k),
        )

    def missed(self, z: Floats | float) -> Floats:
        """The share of the positive rows that are called negative: 1 − sensitivity."""
        return np.searchsorted(self.positives, z, "right") / len(self.positives)

    def false_alarms(self, z: Floats | float) -> Floats:
        """The share of the negative rows that are called positive: 1 − specificity."""
        return 1 - np.searchsorted(self.negatives, z, "right") / len(self.negatives)

    def stops(self, most: int) -> Floats:
        """Thresholds on the posterior, between neighbouring rows: each gives another point of the ROC curve."""
        z = np.concatenate([self.positives, self.negatives, [-REACH, REACH]])
        z = np.unique(np.clip(z, -REACH, REACH))
        gaps = np.unique(np.linspace(0, len(z) - 2, most).round().astype(int))
        return np.array([short_level(z[at], z[at + 1]) for at in gaps.tolist()])


def log_odds_of(level: Floats) -> Floats:
    return np.log(level) - np.log1p(-level)


def _shares_above(sorted_scores: Floats, thresholds: Floats) -> Floats:
    """From 0 to 1: the share of the scores above each threshold, and then with those at it, from the highest down."""
    below = np.searchsorted(sorted_scores, thresholds, "left")
    at_or_below = np.searchsorted(sorted_scores, thresholds, "right")
    shares = np.column_stack([below, at_or_below]).reshape(-1) / len(sorted_scores)
    return 1 - np.concatenate([[0], shares, [1]])[::-1]
