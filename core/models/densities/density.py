"""What Bayes' rule needs of a density, and the product of independent ones."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Protocol

import numpy as np

from ...arrays import Floats, Integers, ReadOnlyArrays
from ...caching import cached_property
from ...progress import tracked
from ..covariance import Covariance
from ..quadratic import Quadratic

ATYPICAL = 0.001  # under this typicality a row is unlike its class
SAMPLES = 20_000  # so that 20 of them decide a typicality of 0.001
KEPT_REFERENCES = 16  # sets of features for which a density remembers its samples


class Component(Protocol):
    """What is read of a `Normal` that is a part of a density."""

    @property
    def mean(self) -> Floats: ...

    @property
    def covariance(self) -> Covariance: ...

    @property
    def log_peak(self) -> float: ...

    def log_pdf(self, rows: Floats) -> Floats: ...

    def log_pdf_with_gaps(self, rows: Floats) -> Floats: ...

    def squared_distances(self, rows: Floats) -> Floats: ...

    def tail_beyond(self, squares: Floats, D: int) -> Floats: ...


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

    @property
    def parameter_count(self) -> int:
        """The free numbers that were learnt from the rows. Without it, a model is shown with no count.

        Its fields cannot tell: one may be a setting, a symmetric matrix, or probabilities that add up to 1.
        """
        raise NotImplementedError(f"{type(self).__name__} does not count its parameters")

    def quadratic(self, origin: Floats | None = None) -> Quadratic | None:
        """ln p as a function of x − origin, if it is linear or quadratic. It gives w and b, and a quick map."""
        return None

    def projected(self, directions: Floats, offset: Floats) -> Density | None:
        """The density of x · directions + offset. It gives a map on Fisher's plane."""
        return None

    def components(self) -> Sequence[tuple[float, Component]]:
        """The weighted Gaussians that it is exactly the sum of."""
        return ()

    def ellipses(self) -> Sequence[tuple[float, Component]]:
        """The weighted Gaussians whose ellipses are drawn for it. They need only have its shape, not its values."""
        return self.components()

    @property
    def has_typicality(self) -> bool:
        """Whether ln p of one row can be compared with that of another."""
        return True

    def typicality(self, rows: Floats) -> Floats:
        """(N,): the chance that a new member is no likelier than the row, in the features that the row has."""
        chances = np.ones(len(rows))
        for members, present in tracked(list(grouped_by_gaps(rows))):
            if present:
                chances[members] = self._tail(rows[members][:, present], present)
        return chances

    def as_normal(self, columns: list[int]) -> Component | None:
        """The density of these features, if it is one Gaussian."""
        return None

    def _tail(self, rows: Floats, columns: list[int]) -> Floats:
        """The typicality of rows that have just these features. Without a formula, it is a share of seeded samples."""
        normal = self.as_normal(columns)
        if normal:
            return normal.tail_beyond(normal.squared_distances(rows), len(columns))
        marginal = self.marginal(columns)
        reference = self._references.get(tuple(columns))
        if reference is None:
            samples = marginal.sample(SAMPLES, np.random.default_rng(0))
            reference = np.sort(marginal.log_pdf_with_gaps(samples))
            if len(self._references) < KEPT_REFERENCES:
                self._references[tuple(columns)] = reference
        with np.errstate(over="ignore", invalid="ignore"):
            logs = np.nan_to_num(marginal.log_pdf(rows), nan=-np.inf)
        rounding = 1e-9  # equally likely outcomes count, or the rarest category would have no chance at all
        return np.searchsorted(reference, logs + rounding) / SAMPLES

    @cached_property
    def _references(self) -> dict[tuple[int, ...], Floats]:
        """By the features that they have, ln p of the samples in rising order."""
        return {}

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
        """All the numbers in its fields, by name. Those of a density within it are named `field.name`."""
        if not is_dataclass(self):
            raise TypeError(f"{type(self).__name__} must be a dataclass of its parameters")
        found: dict[str, Floats] = {}
        for field in fields(self):
            found |= _numbers_in(getattr(self, field.name), field.name)
        return found


def _numbers_in(value: object, name: str) -> dict[str, Floats]:
    """The arrays in one field of a density. A type that is not known raises, so that no parameter is passed over."""
    if value is None or isinstance(value, str):
        return {}
    if isinstance(value, Covariance):
        return {name: value.matrix}
    if isinstance(value, Density):
        return {f"{name}.{inner}": numbers for inner, numbers in value.parameters.items()}
    if isinstance(value, np.ndarray | np.generic | int | float):
        return {name: np.asarray(value)}
    if not isinstance(value, tuple | list):
        raise TypeError(f"the field {name} is a {type(value).__name__}, so its density must define `parameters`")
    if all(isinstance(item, np.number | int | float) for item in value):
        return {name: np.asarray(value)}
    found: dict[str, Floats] = {}
    for position, item in enumerate(value, 1):
        found |= _numbers_in(item, f"{name}.{position}")
    return found


def grouped_by_gaps(rows: Floats) -> Iterator[tuple[Integers, list[int]]]:
    """Each group of rows that have the same features, with those features."""
    gaps = np.isnan(rows)
    if not gaps.any():
        yield np.arange(len(rows)), list(range(rows.shape[1]))
        return
    if len(rows) == 1:
        yield np.arange(1), np.flatnonzero(~gaps[0]).tolist()
        return
    patterns = np.packbits(gaps, axis=1)
    _, groups = np.unique(patterns, axis=0, return_inverse=True)
    groups = groups.reshape(-1)
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order])) + 1
    for members in np.split(order, starts):
        yield members, np.flatnonzero(~gaps[members[0]]).tolist()


@dataclass(frozen=True, eq=False)
class Product(Density):
    """Independent groups of features: the density is the product of theirs."""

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
        groups = []
        factors = []
        for group, factor in zip(self.groups, self.factors, strict=True):
            kept = [at for at, column in enumerate(group) if column in places]
            if kept:
                groups.append([places[group[at]] for at in kept])
                factors.append(factor.marginal(kept))
        return Product(tuple(groups), tuple(factors))

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        rows = np.empty((count, sum(map(len, self.groups))))
        for group, factor in zip(self.groups, self.factors, strict=True):
            rows[:, group] = factor.sample(count, random)
        return rows

    @property
    def has_typicality(self) -> bool:
        return all(factor.has_typicality for factor in self.factors)

    def as_normal(self, columns: list[int]) -> Component | None:
        for group, factor in zip(self.groups, self.factors, strict=True):
            if set(columns) <= set(group):
                return factor.as_normal([group.index(column) for column in columns])
        return None

    @property
    def parameter_count(self) -> int:
        return sum(factor.parameter_count for factor in self.factors)
