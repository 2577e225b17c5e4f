"""What a model learns from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

from ..arrays import Floats, Integers
from ..data.moments import Moments
from ..data.words import WordCounts
from .options import Settings

if TYPE_CHECKING:
    from .classifier import Classifier


class Training(Protocol):
    """K classes, which all have rows, and D features, which are all numbers."""

    @property
    def spec(self) -> Settings: ...

    @property
    def classes(self) -> Sequence[str]: ...

    @property
    def priors(self) -> Floats:
        """(K,): P(C), by the rule in the settings."""

    @property
    def moments(self) -> Moments:
        """Each class's count, mean and scatter."""

    @property
    def spread(self) -> Floats:
        """(D,): r, the spread of the imaginary point that repairs a singular covariance."""

    @property
    def distributions(self) -> Sequence[str]:
        """(D,): the name of each feature's distribution, for a model that offers several."""

    @property
    def outcomes(self) -> Integers:
        """(D,): V for a discrete feature, whose values are 0 to V − 1."""

    @property
    def start(self) -> Classifier | None:
        """A fit to nearly the same rows, from which EM may start and stop early. One of another shape is ignored."""

    def word_counts(self, feature: int) -> WordCounts:
        """For a feature of texts, whose values are rows of this table."""

    def arrays(self) -> tuple[Floats, Integers]:
        """The complete rows (N, D) that have a class, and those classes (N,)."""

    def batches(self) -> Iterator[tuple[Floats, Integers, Floats | None]]:
        """The same in pieces, with the incomplete rows too, and each row's weight unless all are 1. A gap is NaN."""
