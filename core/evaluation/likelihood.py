"""How far a Gaussian that is set by hand falls below the maximum of the likelihood."""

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
    best = fit(dataset, model.spec.changed(by_hand={}, estimator="ml"), lone_class=True)
    assert model.log_likelihood is not None and best.log_likelihood is not None
    return Likelihood(model.log_likelihood, best.log_likelihood, sum(model.counts))
