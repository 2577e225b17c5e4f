"""The generative base class of genclf 1.0, for models that were written against it. New ones use `Bayes`."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..caching import cached_property
from .bayes import Bayes
from .densities.density import Density
from .estimate import Estimate
from .options import Settings
from .priors import learnt_priors
from .training import Training


class Generative(Estimate):
    """It gives the densities of all classes at once."""

    generative = True

    priors: Floats  # (K,)

    @abstractmethod
    def log_densities(self, rows: Floats) -> Floats:
        """(N, K): ln p(x | C), with missing features integrated out."""

    @abstractmethod
    def sample(self, k: int, count: int, random: np.random.Generator) -> Floats:
        """(count, D): new rows of class k."""

    @cached_property
    def bayes(self) -> Bayes:
        return Bayes(self.priors, tuple(_OneClass(self, k) for k in range(len(self.priors))))

    @property
    def log_priors(self) -> Floats:
        return self.bayes.log_priors

    def prior_count(self, spec: Settings) -> int:
        return learnt_priors(spec, len(self.priors))


def class_priors(training: Training) -> Floats:
    return training.priors


@dataclass(frozen=True, eq=False)
class _OneClass(Density):
    model: Generative
    k: int
    columns: list[int] | None = None  # of a marginal

    def log_pdf(self, rows: Floats) -> Floats:
        if self.columns is not None:
            whole = np.full((len(rows), self.model.sample(self.k, 1, np.random.default_rng(0)).shape[1]), np.nan)
            whole[:, self.columns] = rows
            rows = whole
        return self.model.log_densities(rows)[:, self.k]

    def log_pdf_with_gaps(self, rows: Floats) -> Floats:
        return self.log_pdf(rows)

    def marginal(self, columns: Sequence[int]) -> Density:
        return replace(self, columns=[j if self.columns is None else self.columns[j] for j in columns])

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        rows = self.model.sample(self.k, count, random)
        return rows if self.columns is None else rows[:, self.columns]
