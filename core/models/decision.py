"""From posteriors to a decision: choose the class with the largest cost × posterior."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats, Integers, ReadOnlyArrays
from ..caching import cached_property
from .options import Number

COSTS = Number("costs", "Costs", {}, by="class", above_low=True)

NO_ANSWER = -1
TIE = 1e-13  # scores this close, relative to their size, differ only by rounding


@dataclass(frozen=True, eq=False)
class Decision(ReadOnlyArrays):
    costs: Floats  # (K,): the cost of missing each class

    @cached_property
    def _log_costs(self) -> Floats:
        return np.log(self.costs)

    def action_scores(self, scores: Floats) -> Floats:
        """From the classes' scores (K, …) to one for each action (K, …), of which the largest is taken."""
        return scores + self._log_costs.reshape((-1,) + (1,) * (scores.ndim - 1))

    def choose(self, scores: Floats) -> Integers:
        """From the classes' scores (K, …) to the action taken (…): the earlier one in a tie, or NO_ANSWER."""
        actions = self.action_scores(scores)
        best = actions.max(axis=0)
        with np.errstate(invalid="ignore"):
            chosen = first_true(actions >= best - TIE * (1 + abs(best))).view(np.int16)
        chosen[~np.isfinite(best)] = NO_ANSWER
        return chosen

    def threshold(self, first: int, second: int) -> float:
        """The log odds z above which the first class is preferred to the second."""
        return float(self._log_costs[second] - self._log_costs[first])

    @property
    def decisive_lead(self) -> float:
        """A class whose score is this far ahead of every other is chosen."""
        return float(np.ptp(self._log_costs))


def first_true(flags: Flags) -> NDArray[np.uint16]:
    """The first position along the first axis that is true, or its length. It is several times as quick as `argmax`."""
    found, waiting = np.zeros(flags.shape[1:], np.uint16), np.ones(flags.shape[1:], bool)
    for layer in flags:
        np.greater(waiting, layer, out=waiting)
        found += waiting
    return found
