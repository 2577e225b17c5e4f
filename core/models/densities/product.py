"""Independent groups of features: the density is the product of theirs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from .density import Density


@dataclass(frozen=True, eq=False)
class Product(Density):
    groups: tuple[list[int], ...]  # the features of each factor
    factors: tuple[Density, ...]

    def log_pdf(self, rows: Floats) -> Floats:
        return self.log_pdf_with_gaps(rows)

    def log_pdf_with_gaps(self, rows: Floats) -> Floats:
        total = np.zeros(len(rows))
        for group, factor in zip(self.groups, self.factors, strict=True):
            total += factor.log_pdf_with_gaps(rows[:, group])
        return total

    def marginal(self, columns: Sequence[int]) -> Product:
        places = {column: at for at, column in enumerate(columns)}
        groups, factors = [], []
        for group, factor in zip(self.groups, self.factors, strict=True):
            if kept := [at for at, column in enumerate(group) if column in places]:
                groups.append([places[group[at]] for at in kept])
                factors.append(factor.marginal(kept))
        return Product(tuple(groups), tuple(factors))

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        rows = np.empty((count, sum(map(len, self.groups))))
        for group, factor in zip(self.groups, self.factors, strict=True):
            rows[:, group] = factor.sample(count, random)
        return rows

    @property
    def parameter_count(self) -> int:
        return sum(factor.parameter_count for factor in self.factors)
