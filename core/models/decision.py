"""From posteriors to a decision: take the action whose conditional risk is least.

    R(j | x) = Σ_k loss[k][j] P(C_k | x)

The actions are the classes, and perhaps declining, which has one loss whatever the class. In the simple case, missing
class k has one cost whatever is said instead, and the least risk belongs to the largest cost × posterior.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Integers, ReadOnlyArrays
from ..caching import cached_property
from .options import Loss, LossTable, Number, Switch

COSTS = Number("costs", "Costs", {}, by="class", above_low=True)
LOSS = LossTable("loss", "")
REJECT = Loss("reject", "")
NONE_BELOW = Number("none_below", "“None of these” under a typicality of", None, high=1, above_low=True)
SENSITIVITY = Number("sensitivity", "Target sensitivity", None, high=1, above_low=True)
# A model of rows holds its threshold as costs, and minimax is for problems alone.
THRESHOLD = Number("threshold", "Threshold on the positive class's posterior", None, high=1, above_low=True)
MINIMAX = Switch("minimax", "Minimax rule, for a problem of two classes")

NO_ANSWER = -1
DECLINED = -2
NONE_OF_THESE = -3  # the row is like no class. An evaluation counts it as DECLINED.
LARGEST_LOG = 700  # of a float
TIE = 1e-13  # scores this close, relative to their size, differ only by rounding


@dataclass(frozen=True, eq=False)
class Decision(ReadOnlyArrays):
    costs: Floats  # (K,): the cost of missing each class
    table: Floats | None = None  # (K, K), in place of the costs: a row for each true class, a column for each decision
    reject: float | None = None  # the loss of declining, if that is allowed
    none_below: float | None = None  # the typicality under which a row gets no class. Scores cannot tell; `Model` does.
    given_log_costs: Floats | None = None  # (K,), where the costs may be too far apart for a float

    @classmethod
    def of_log_costs(cls, logs: Floats, none_below: float | None = None) -> Self:
        """Only the risks, which decide nothing here, are worked out from costs that are cut to size."""
        return cls(np.exp(logs.clip(-LARGEST_LOG, LARGEST_LOG)), none_below=none_below, given_log_costs=logs)

    @property
    def may_decline(self) -> bool:
        return self.reject is not None or self.none_below is not None

    @property
    def by_risk(self) -> bool:
        """Whether there is more to it than costs: a loss table, or declining."""
        return self.table is not None or self.reject is not None

    @cached_property
    def losses(self) -> Floats:
        """(K, A): the loss of each action under each true class. Declining is the last action."""
        size = len(self.costs)
        table = self.table
        if table is None:
            table = self.costs[:, None] * (1 - np.eye(size))
        if self.reject is None:
            return table
        return np.column_stack([table, np.full(size, self.reject)])

    @cached_property
    def charges(self) -> Floats:
        """`losses`, for every column of a confusion matrix. Without a loss of declining, it costs the worst error."""
        if self.may_decline and self.reject is None:
            return np.column_stack([self.losses, self.losses.max(axis=1)])
        return self.losses

    def risks(self, posteriors: Floats) -> Floats:
        """From posteriors (…, K) to the conditional risk of deciding each class (…, K)."""
        return posteriors @ self.losses[:, : len(self.costs)]

    def choose(self, scores: Floats) -> Integers:
        """From the classes' scores (K, …) to the class decided (…): the earlier in a tie; or DECLINED, or NO_ANSWER."""
        with np.errstate(invalid="ignore"):
            if self.by_risk:
                best = scores.max(axis=0)
                risks = np.tensordot(self.regrets, np.exp(scores - best), (0, 0))
                tied = risks <= risks.min(axis=0) * (1 + TIE * (1 + abs(best)))
            else:
                weighted = self.weighted(scores)
                best = weighted.max(axis=0)
                tied = weighted >= best - TIE * (1 + abs(best))

        # Earlier actions rank higher. Along the first axis, `max` is ten times as quick as `argmax`.
        actions = len(tied)
        ranks = np.arange(actions, 0, -1, dtype=np.int16)
        chosen = actions - (tied.T * ranks).T.max(axis=0)
        chosen[chosen == len(scores)] = DECLINED
        chosen[~np.isfinite(best)] = NO_ANSWER
        return chosen

    def weighted(self, scores: Floats) -> Floats:
        """(K, …): ln(cost × posterior), up to a common term."""
        along_first_axis = (-1,) + (1,) * (scores.ndim - 1)
        return scores + self.log_costs.reshape(along_first_axis)

    @cached_property
    def regrets(self) -> Floats:
        """(K, A): each row of losses less its least. The actions keep their order, and no sum can cancel."""
        return self.losses - self.losses.min(axis=1, keepdims=True)

    def lead(self, scores: Floats, first: int, second: int) -> Floats:
        """From scores (K, …) to a number (…) that is positive where the first action has less risk than the second.

        It is ln(expected saving / expected extra loss), which with two classes is ±z plus a constant.
        """
        savings = self.losses[:, second] - self.losses[:, first]
        saving = _log_weighted_sum(scores, savings)
        extra_loss = _log_weighted_sum(scores, -savings)
        with np.errstate(invalid="ignore"):
            return np.where(saving == extra_loss, 0.0, saving - extra_loss)

    def threshold(self, first: int, second: int) -> float:
        """The log odds z at which deciding either class has the same risk. NaN if there is no such z."""
        if self.table is None:
            return float(self.log_costs[second] - self.log_costs[first])
        savings = self.table[:, second] - self.table[:, first]
        others_matter = np.delete(savings, [first, second]).any()
        one_always_wins = np.sign(savings[first]) * np.sign(savings[second]) >= 0
        if others_matter or one_always_wins:
            return np.nan
        return float(np.log(abs(savings[second])) - np.log(abs(savings[first])))

    def thresholds(self, first: int, second: int) -> list[float]:
        """The log odds at which the decision changes. Of more classes, those at which this pair changes places."""
        if self.by_risk and len(self.costs) == 2:
            sign = 1 if first == 0 else -1
            return [sign * z for _action, z in self.stretches()[:-1]]
        z = self.threshold(first, second)
        return [] if np.isnan(z) else [z]

    def stretches(self) -> list[tuple[int, float]]:
        """With two classes: the actions taken as z rises, each with the z at which it ends. Declining is action 2.

        Each action's risk is a straight line in the posterior, and this follows the lowest of them.
        """
        at_one, at_zero = self.losses  # each action's risk where P(C_1 | x) is 1, and where it is 0
        action = min(range(len(at_one)), key=lambda j: (at_zero[j], at_one[j]))
        stretches: list[tuple[int, float]] = []
        while True:
            later = np.flatnonzero(at_one < at_one[action]).tolist()
            if not later:
                return [*stretches, (action, np.inf)]
            # The odds at which each later action's line crosses this one's
            crossings = {j: (at_zero[j] - at_zero[action]) / (at_one[action] - at_one[j]) for j in later}
            earliest = min(crossings.values())
            stretches.append((action, float(np.log(earliest))))
            tied = [j for j in later if crossings[j] <= earliest * (1 + TIE)]
            action = min(tied, key=lambda j: at_one[j])

    @property
    def decisive_lead(self) -> float:
        """Once a class's score is this far ahead of every other, the decision no longer changes."""
        if not self.by_risk:
            return float(np.ptp(self.log_costs))
        margin = np.sort(self.regrets, axis=1)[:, 1:].min(initial=np.inf)
        if not 0 < margin < np.inf:
            return np.inf
        return float(np.log(len(self.costs) * self.regrets.max() / margin))

    @cached_property
    def log_costs(self) -> Floats:
        return np.log(self.costs) if self.given_log_costs is None else self.given_log_costs


def _log_weighted_sum(scores: Floats, weights: Floats) -> Floats:
    """ln Σ_k weight_k exp(score_k), over the classes whose weight is positive."""
    positive = weights > 0
    terms = (scores[positive].T + np.log(weights[positive])).T
    return np.logaddexp.reduce(terms, axis=0)
