"""95% intervals of an error rate or an AUC, and the paired test of two models on the same rows.

`subjects` (n,) is equal for rows that are not independent: one patient's, or copies. It is None if all rows are.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Integers
from ...libraries import scipy_special
from ...progress import tracked

SIGNIFICANCE = 0.05
Z = 1.959963984540054  # 97.5% of a standard normal lies below it
SEED = 0
RESAMPLES = 1000
FEWEST_RESAMPLES = 100  # of a large table, where each one is slow
BATCH = 500_000  # numbers that are drawn at once
MOST_BATCHES = 20  # unless the fewest resamples need more
SIGN_FLIPS = 19_999


class Interval(NamedTuple):
    low: float
    high: float


UNDEFINED = Interval(np.nan, np.nan)


def wilson(share: float, rows: float) -> Interval:
    """Wilson's (1927) interval: the p for which |share − p| ≤ z √(p (1 − p) / rows)."""
    centre = share + Z**2 / (2 * rows)
    half_width = Z * np.sqrt(share * (1 - share) / rows + Z**2 / (4 * rows**2))
    scale = 1 + Z**2 / rows
    low = 0.0 if share == 0 else (centre - half_width) / scale
    high = 1.0 if share == 1 else (centre + half_width) / scale
    return Interval(float(low), float(high))


def share_interval(counted: Flags, subjects: Integers | None) -> Interval:
    """Of the share of the rows that are counted, such as the wrong ones."""
    if not len(counted):
        return UNDEFINED
    share = float(counted.mean())
    if subjects is None:
        return wilson(share, len(counted))
    subjects = _renumber(subjects)
    sizes = np.bincount(subjects)
    counts = np.bincount(subjects, counted)
    variance = _bootstrap_variance(lambda draws: (draws @ counts) / (draws @ sizes), len(sizes), len(sizes))
    return wilson(share, _effective_rows(share, variance, subjects, _worth(subjects)))


def auc_interval(scores: Floats, is_positive: Flags, subjects: Integers | None) -> Interval:
    """DeLong, DeLong and Clarke-Pearson's (1988), or from a bootstrap of the subjects. Both classes must occur."""
    order = np.argsort(scores)
    positive_rows = order[is_positive[order]]
    negative_rows = order[~is_positive[order]]
    positives = scores[positive_rows]
    negatives = scores[negative_rows]
    below = np.searchsorted(negatives, positives, "left")
    at_or_below = np.searchsorted(negatives, positives, "right")
    beaten = (below + at_or_below) / (2 * len(negatives))  # for each positive, the share of the negatives below it
    auc = float(beaten.mean())
    if subjects is None:
        ranks = np.searchsorted(positives, negatives, "left") + np.searchsorted(positives, negatives, "right")
        return _delong(auc, beaten, ranks / (2 * len(positives)))

    subjects = _renumber(subjects)
    positive_subjects = subjects[positive_rows]
    negative_subjects = subjects[negative_rows]

    def resampled_aucs(draws: Integers) -> Floats:
        positive_weights = draws[:, positive_subjects]
        negatives_so_far = np.pad(draws[:, negative_subjects].cumsum(axis=1), ((0, 0), (1, 0)))
        wins = positive_weights * (negatives_so_far[:, below] + negatives_so_far[:, at_or_below]) / 2
        pairs = positive_weights.sum(axis=1) * negatives_so_far[:, -1]
        return wins.sum(axis=1)[pairs > 0] / pairs[pairs > 0]

    variance = _bootstrap_variance(resampled_aucs, int(subjects.max()) + 1, len(subjects))
    fewest = min(_worth(positive_subjects), _worth(negative_subjects))
    return wilson(auc, _effective_rows(auc, variance, subjects, fewest))


def _delong(auc: float, of_positives: Floats, of_negatives: Floats) -> Interval:
    """From each row's place among the rows of the other class."""
    pairs = min(len(of_positives), len(of_negatives))
    if pairs == 1 or np.ptp(of_positives) == np.ptp(of_negatives) == 0:
        # As when the classes do not overlap. The variance would be 0, yet only so many pairs are independent.
        return wilson(auc, pairs)
    variance = of_positives.var(ddof=1) / len(of_positives) + of_negatives.var(ddof=1) / len(of_negatives)
    half_width = Z * float(np.sqrt(variance))
    return Interval(max(0.0, auc - half_width), min(1.0, auc + half_width))


def _renumber(subjects: Integers) -> Integers:
    """From 0, without gaps."""
    return np.unique(subjects, return_inverse=True)[1]


def _worth(subjects: Integers) -> float:
    """How many independent rows these are worth if a subject's rows all agree: one a subject, if of equal sizes."""
    return len(subjects) ** 2 / float(np.square(np.bincount(subjects)).sum())


def _bootstrap_variance(statistic: Callable[[Integers], Floats], count: int, width: int) -> float:
    """`statistic` takes (resamples, count): how often each subject is drawn. It needs `width` numbers a resample."""
    rng = np.random.default_rng(SEED)
    at_once = int(np.clip(BATCH // width, 1, RESAMPLES))
    resamples = int(np.clip(at_once * MOST_BATCHES, FEWEST_RESAMPLES, RESAMPLES))
    chances = np.full(count, 1 / count)
    values = [statistic(rng.multinomial(count, chances, at_once)) for _start in tracked(range(0, resamples, at_once))]
    return float(np.concatenate(values).var())


def _effective_rows(share: float, variance: float, subjects: Integers, fewest: float) -> float:
    """The number of independent rows whose share would vary as much: share (1 − share) / variance.

    Wilson's interval on this many rows holds with few subjects or few errors, where the bootstrap's own percentiles
    are too close together, and with no errors are one point. The idea is Korn and Graubard's (1998).
    """
    rows = len(subjects)
    count = int(subjects.max()) + 1
    if count == 1:
        return fewest
    # A few errors cannot show whether errors come by the subject. So one row's worth of doubt is added, that they do.
    doubt = 1 / rows
    effective = (share * (1 - share) + doubt) / (variance * count / (count - 1) + doubt / fewest)
    t = float(scipy_special.stdtrit(count - 1, 1 - SIGNIFICANCE / 2))  # the variance is itself an estimate
    return float(np.clip(effective * (Z / t) ** 2, fewest, rows))


def paired_p(first: Floats | Flags, second: Floats | Flags, subjects: Integers | None) -> float:
    """The two-sided p of two models' errors, or losses, on the same rows.

    If they are equally good, each subject's difference is as likely to have the other sign. For errors on independent
    rows that is McNemar's exact test. Differences of several sizes have their signs flipped at random instead.
    """
    differences = first.astype(float) - second
    if subjects is not None:
        differences = np.bincount(subjects, differences)
    differences = differences.round(9)
    differences = differences[differences != 0]
    if not len(differences):
        return 1.0
    sizes, counts = np.unique(np.abs(differences), return_counts=True)
    if len(sizes) == 1:
        rarer_sign = min(np.count_nonzero(differences > 0), np.count_nonzero(differences < 0))
        return min(1.0, 2 * float(scipy_special.bdtr(rarer_sign, len(differences), 0.5)))
    rng = np.random.default_rng(SEED)
    totals = np.zeros(SIGN_FLIPS)
    for size, count in zip(sizes, counts, strict=True):
        totals += size * (2 * rng.binomial(count, 0.5, SIGN_FLIPS) - count)
    as_large = np.count_nonzero(np.abs(totals) >= abs(differences.sum()) * (1 - 1e-9))
    return (1 + int(as_large)) / (SIGN_FLIPS + 1)
