"""The permutation test: how often the same evaluation does as well once the classes are shuffled.

Shuffling breaks any link between the features and the class, so the shuffles' errors are those of chance.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..data.blocks import UNLABELLED
from ..fitting.folds import Groups, groups_of
from ..language import N_
from ..notices import Refusal
from ..progress import tracked
from .analysis import Analysis
from .document import Scheme
from .evaluation.cross_validation import evaluate_scheme, for_refitting
from .evaluation.predictions import Predictions

USUAL_SHUFFLES = 99  # with the real classes they make 100, so p is a whole percentage
MOST_SHUFFLES = 100_000


@dataclass(frozen=True, eq=False)
class PermutationTest:
    error_rate: float  # with the real classes
    shuffled_rates: Floats  # (shuffles,): NaN for one that could not be fitted
    grouped: bool  # whether rows were shuffled by subject, or with their copies
    undecided: int  # rows that were declined or got no answer with the real classes

    @property
    def shuffles(self) -> int:
        return len(self.shuffled_rates)

    @property
    def refused(self) -> int:
        return int(np.isnan(self.shuffled_rates).sum())

    @property
    def as_good(self) -> int:
        """The shuffles with no more errors. One that could not be fitted might have been, so it counts."""
        return self.shuffles - int((self.shuffled_rates > self.error_rate).sum())

    @property
    def p(self) -> float:
        """The real classes count as one more shuffle, so p is never 0."""
        return (1 + self.as_good) / (1 + self.shuffles)

    def entry(self) -> dict[str, Any]:
        """What it adds to its evaluation in JSON."""
        return {"permutation_p": self.p, "permutations": self.shuffles, "permutations_refused": self.refused}


def permutation_test(analysis: Analysis, scheme: Scheme, shuffles: int = USUAL_SHUFFLES) -> PermutationTest:
    """Each shuffle gets its own folds, and all that a fit chooses is chosen again. The analysis keeps the result."""
    check_shuffles(shuffles)
    if scheme.kind in ("train", "test"):
        raise Refusal("bad-setting", N_("The permutation test needs folds or a hold-out."))
    real = analysis.evaluation(scheme).predictions

    # The subject and the features are settled first: shuffled classes could change which are recognised.
    dataset, spec = for_refitting(analysis.document.dataset.in_fit, analysis.document.spec.effective)
    groups = groups_of(dataset, spec)
    values = dataset.values
    random = np.random.default_rng([scheme.seed, 1])  # a stream apart from that of the folds
    rates = np.full(shuffles, np.nan)
    for at in tracked(range(shuffles)):
        labels = np.where(groups.labels == UNLABELLED, dataset.labels, shuffled_classes(groups, random))
        shuffled = replace(analysis.document, dataset=dataset.with_rows(values, labels), spec=spec, test=None)
        try:
            rates[at] = _error_rate(evaluate_scheme(shuffled, scheme).predictions)
        except Refusal:
            continue

    test = PermutationTest(_error_rate(real), rates, groups.ids is not None, real.rejected + real.unanswered)
    analysis.memo[PermutationTest, scheme] = test
    return test


def finished_test(analysis: Analysis, scheme: Scheme) -> PermutationTest | None:
    """The test of this analysis by this scheme, if one has been run."""
    test: PermutationTest | None = analysis.memo.get((PermutationTest, scheme))
    return test


def check_shuffles(shuffles: object) -> None:
    is_whole = isinstance(shuffles, int | np.integer) and not isinstance(shuffles, bool)
    if not (is_whole and shuffles in range(1, MOST_SHUFFLES + 1)):
        wording = N_("The number of permutations must be a whole number from 1 to {most}.")
        raise Refusal("bad-setting", wording, most=MOST_SHUFFLES)


def shuffled_classes(groups: Groups, random: np.random.Generator) -> Integers:
    """(N,): groups that have one class exchange it, whole. A group with several has them shuffled among its rows."""
    labels = groups.labels.copy()
    rows = np.flatnonzero(labels != UNLABELLED)
    own = labels[rows]
    ids = rows if groups.ids is None else groups.ids[rows]
    _ids, first_rows, group_of = np.unique(ids, return_index=True, return_inverse=True)

    class_of = own[first_rows]
    is_mixed = np.bincount(group_of, own != class_of[group_of]) > 0
    class_of[~is_mixed] = random.permutation(class_of[~is_mixed])

    by_group = np.argsort(group_of, kind="stable")
    by_group_at_random = np.lexsort((random.random(len(rows)), group_of))
    within = np.empty_like(own)
    within[by_group] = own[by_group_at_random]

    labels[rows] = np.where(is_mixed[group_of], within, class_of[group_of])
    return labels


def _error_rate(predictions: Predictions) -> float:
    """A row without a decision counts as wrong. Otherwise a shuffle that declines every row would be perfect."""
    wrong = predictions.errors + predictions.rejected + predictions.unanswered
    return wrong / (predictions.rows + predictions.unanswered)
