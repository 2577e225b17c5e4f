"""How far a Gaussian that is set by hand falls below the maximum of the likelihood."""

from dataclasses import replace
from typing import NamedTuple

from ..data.dataset import Dataset
from ..fitting.fit import fit
from ..fitting.model import Model


class Likelihood(NamedTuple):
    now: float  # Σ ln p(x | C)
    best: float
    rows: int

    @property
    def loss(self) -> float:
        return self.best - self.now

    @property
    def level(self) -> float:
        """From 1 at the maximum towards 0; a half when each row has lost 1."""
        return 1 / (1 + max(self.loss, 0.0) / self.rows)


def likelihood(model: Model, dataset: Dataset) -> Likelihood:
    best = fit(dataset, replace(model.spec, by_hand={}, estimator="ml"), lone_class=True).generative
    assert model.generative and best
    return Likelihood(
        float(model.generative.log_likelihoods.sum()), float(best.log_likelihoods.sum()), sum(model.counts)
    )
