"""The plane of two classes' log-likelihoods, for rows that have no place of their own, such as messages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..fitting.model import Model
from ..models.bayes import Bayes
from ..models.densities.density import Density
from ..models.quadratic import Quadratic


@dataclass(frozen=True, eq=False)
class Likelihoods:
    model: Model
    pair: tuple[int, int]

    @property
    def titles(self) -> tuple[str, str]:
        first, second = (f"ln {self.model.symbols.likelihood_title(k)}" for k in self.pair)
        return first, second

    def places(self, rows: Floats) -> Floats:
        """(N, 2), from the model's inputs. A row that either class rules out has no place."""
        assert self.model.bayes
        features = self.model.pipeline.encode(rows)
        places = np.column_stack([self.model.bayes.densities[k].log_pdf_with_gaps(features) for k in self.pair])
        return np.where(np.isfinite(places), places, np.nan)

    def classifier(self, priors: Floats) -> Bayes:
        """Bayes' rule on this plane, where a place's coordinates are the log densities."""
        axes = {k: axis for axis, k in enumerate(self.pair)}
        return Bayes(priors, tuple(_Coordinate(axes.get(k)) for k in range(len(priors))))


@dataclass(frozen=True, eq=False)
class _Coordinate(Density):
    """A density whose logarithm is one coordinate of the place."""

    axis: int | None  # None for a class outside the pair, which takes no part

    def log_pdf(self, rows: Floats) -> Floats:
        if self.axis is None:
            return np.full(len(rows), -np.inf)
        return rows[:, self.axis]

    def quadratic(self, origin: Floats | None = None) -> Quadratic:
        if self.axis is None:
            return Quadratic(np.zeros(2), -np.inf)
        return Quadratic(np.eye(2)[self.axis], 0.0 if origin is None else float(origin[self.axis]))

    def marginal(self, columns: Sequence[int]) -> Density:
        raise NotImplementedError("the plane has no other features")

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        raise NotImplementedError("a place on this plane is not a row")
