"""Stratified folds, for tuning and for evaluation."""

import numpy as np

from ..arrays import Integers
from ..data.blocks import UNLABELLED

NO_FOLD = -1


def stratified_folds(labels: Integers, count: int, seed: int) -> Integers:
    """(N,): each class's shuffled rows go to the folds in turn. A row without a class has NO_FOLD."""
    folds, rows = np.full(len(labels), NO_FOLD), shuffled_by_class(labels, seed)
    folds[rows] = np.arange(len(rows)) % count
    return folds


def shuffled_by_class(labels: Integers, seed: int) -> Integers:
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(labels != UNLABELLED))
    return rows[np.argsort(labels[rows], kind="stable")]
