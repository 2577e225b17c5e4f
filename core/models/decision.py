"""From posteriors to a decision: take the action whose conditional risk is least.

    R(j | x) = Σ_k loss[k][j] P(C_k | x)

The actions are the classes, and perhaps declining, which has one loss whatever the class. In the simple case, missing
class k has one cost whatever is said instead, and the least risk belongs to the largest cost × posterior.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats, Integers, ReadOnlyArrays
from ..caching import cached_property
from .options import Loss, LossTable, Number

COSTS = Number("costs", "Costs", {}, by="class", above_low=True)
LOSS = LossTable("loss", "")
REJECT = Loss("reject", "")
SENSITIVITY = Number("sensitivity", "Target sensitivity", None, high=1, above_low=True)

NO_ANSWER = -1
DECLINED = -2
TIE = 1e-13  # scores this close, relative to their size, differ only by rounding


@dataclass(frozen=True, eq=False)
class Decision(ReadOnlyArrays):
    costs: Floats  # (K,): the cost of missing each class
    table: Floats | None = None  # (K, K), in place of the costs: a row for each true class, a column for each decision
    reject: float | None = None  # the loss of declining, if that is allowed

    @property
    def by_risk(self) -> bool:
        """Whether there is more to it than costs: a loss table, or declining."""
        return self.table is not None or self.reject is not None

    @cached_property
    def losses(self) -> Floats:
        """(K, A): the loss of each action under each true class. Declining is the last action."""
        size = len(self.costs)
        table = self.costs[:, None] * (1 - np.eye(size)) if self.table is None else self.table
        return table if self.reject is None else np.column_stack([table, np.full(size, self.reject)])

    def risks(self, posteriors: Floats) -> Floats:
        """From posteriors (…, K) to the conditional risk of deciding each class (…, K)."""
        return posteriors @ self.losses[:, : len(self.costs)]

    def choose(self, scores: Floats) -> Integers:
        """From the classes' scores (K, …) to the class decided (…): the earlier in a tie; or DECLINED, or NO_ANSWER."""
        if self.by_risk:
            return self._least_risk(scores)
        weighted = self.weighted(scores)
        best = weighted.max(axis=0)
        with np.errstate(invalid="ignore"):
            chosen = first_true(weighted >= best - TIE * (1 + abs(best))).view(np.int16)
        chosen[~np.isfinite(best)] = NO_ANSWER
        return chosen

    def weighted(self, scores: Floats) -> Floats:
        """(K, …): ln(cost × posterior), up to a common term."""
        return scores + self._log_costs.reshape((-1,) + (1,) * (scores.ndim - 1))

    def _least_risk(self, scores: Floats) -> Integers:
        best = scores.max(axis=0)
        with np.errstate(invalid="ignore"):
            risks = np.tensordot(self.regrets, np.exp(scores - best), (0, 0))
            chosen = first_true(risks <= risks.min(axis=0) * (1 + TIE * (1 + abs(best)))).view(np.int16)
        chosen[chosen == len(scores)] = DECLINED
        chosen[~np.isfinite(best)] = NO_ANSWER
        return chosen

    @cached_property
    def regrets(self) -> Floats:
        """(K, A): each row of losses less its least. The actions keep their order, and no sum can cancel."""
        return self.losses - self.losses.min(axis=1, keepdims=True)

    def lead(self, scores: Floats, first: int, second: int) -> Floats:
        """From scores (K, …) to a number (…) that is positive where the first action has less risk than the second.

        It is ln(expected saving / expected extra loss), which with two classes is ±z plus a constant.
        """
        savings = self.losses[:, second] - self.losses[:, first]
        sides = [
            np.logaddexp.reduce((scores[side > 0].T + np.log(side[side > 0])).T, axis=0) for side in (savings, -savings)
        ]
        with np.errstate(invalid="ignore"):
            return np.where(sides[0] == sides[1], 0.0, sides[0] - sides[1])

    def threshold(self, first: int, second: int) -> float:
        """The log odds z at which deciding either class has the same risk. NaN if there is no such z."""
        if self.table is None:
            return float(self._log_costs[second] - self._log_costs[first])
        savings = self.table[:, second] - self.table[:, first]
        if np.delete(savings, [first, second]).any() or np.sign(savings[first]) * np.sign(savings[second]) >= 0:
            return np.nan
        return float(np.log(abs(savings[second])) - np.log(abs(savings[first])))

    def thresholds(self, first: int, second: int) -> list[float]:
        """The log odds at which the decision changes. Of more classes, those at which this pair changes places."""
        if self.by_risk and len(self.costs) == 2:
            return [z if first == 0 else -z for _action, z in self.stretches()[:-1]]
        z = self.threshold(first, second)
        return [] if np.isnan(z) else [z]

    def stretches(self) -> list[tuple[int, float]]:
        """With two classes: the actions taken as z rises, each with the z at which it ends. Declining is action 2.

        Each action's risk is a straight line in the posterior, and this follows the lowest of them.
        """
        at_one, at_zero = self.losses
        action = min(range(len(at_one)), key=lambda j: (at_zero[j], at_one[j]))
        found = []
        while later := np.flatnonzero(at_one < at_one[action]).tolist():
            odds = {j: (at_zero[j] - at_zero[action]) / (at_one[action] - at_one[j]) for j in later}
            first = min(odds.values())
            found.append((action, float(np.log(first))))
            action = min((j for j in later if odds[j] <= first * (1 + TIE)), key=at_one.__getitem__)
        return [*found, (action, np.inf)]

    @property
    def decisive_lead(self) -> float:
        """Once a class's score is this far ahead of every other, the decision no longer changes."""
        if not self.by_risk:
            return float(np.ptp(self._log_costs))
        margin = np.sort(self.regrets, axis=1)[:, 1:].min(initial=np.inf)
        return float(np.log(len(self.costs) * self.regrets.max() / margin)) if 0 < margin < np.inf else np.inf

    @cached_property
    def _log_costs(self) -> Floats:
        return np.log(self.costs)


def first_true(flags: Flags) -> NDArray[np.uint16]:
    """The first position along the first axis that is true, or its length. It is several times as quick as `argmax`."""
    found, waiting = np.zeros(flags.shape[1:], np.uint16), np.ones(flags.shape[1:], bool)
    for layer in flags:
        np.greater(waiting, layer, out=waiting)
        found += waiting
    return found
