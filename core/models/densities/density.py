"""What Bayes' rule needs of a density."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Floats, Integers, ReadOnlyArrays
from ..quadratic import Quadratic

if TYPE_CHECKING:
    from .normal import Normal


class Density(ReadOnlyArrays, ABC):
    """One class's p(x | C). A subclass is a frozen dataclass of its parameters, with these three methods."""

    @abstractmethod
    def log_pdf(self, rows: Floats) -> Floats:
        """(N,): ln p(x) for complete rows (N, D)."""

    @abstractmethod
    def marginal(self, columns: Sequence[int]) -> Density:
        """The density of these features, in this order, with the others integrated out."""

    @abstractmethod
    def sample(self, count: int, random: np.random.Generator) -> Floats:
        """(count, D): new rows."""

    # What it may offer too

    def quadratic(self, origin: Floats | None = None) -> Quadratic | None:
        """ln p as a function of x − origin, if it is linear or quadratic. It gives w and b, and a quick map."""
        return None

    def projected(self, directions: Floats, offset: Floats) -> Density | None:
        """The density of x · directions + offset. It gives a map on Fisher's plane."""
        return None

    def components(self) -> Sequence[tuple[float, Normal]]:
        """The weighted Gaussians that it is the sum of. They are drawn as ellipses."""
        return ()

    # What follows

    def log_pdf_with_gaps(self, rows: Floats) -> Floats:
        """(N,): a row with gaps gets the marginal density of the features that it has."""
        if not np.isnan(rows).any():
            return self.log_pdf(rows)
        logs = np.zeros(len(rows))
        for members, present in grouped_by_gaps(rows):
            if present:
                logs[members] = self.marginal(present).log_pdf(rows[members][:, present])
        return logs

    @property
    def parameters(self) -> dict[str, Floats]:
        """Its fields that are numbers or arrays, by name."""
        values: dict[str, object] = (
            {field.name: getattr(self, field.name) for field in fields(self)} if is_dataclass(self) else {}
        )
        return {name: np.asarray(value) for name, value in values.items() if isinstance(value, np.ndarray | float)}

    @property
    def parameter_count(self) -> int:
        return sum(value.size for value in self.parameters.values())


def grouped_by_gaps(rows: Floats) -> Iterator[tuple[Integers, list[int]]]:
    """Each group of rows that have the same features, with those features."""
    gaps = np.isnan(rows)
    groups = np.unique(np.packbits(gaps, axis=1), axis=0, return_inverse=True)[1].reshape(-1)
    order = np.argsort(groups, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        yield members, np.flatnonzero(~gaps[members[0]]).tolist()


# Independent groups of features: the density is the product of theirs.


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
