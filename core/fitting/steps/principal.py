"""Principal components: the directions in which the rows spread most, whatever their classes.

    z = Vᵀ (x − m)

m is the mean of the training rows, and the columns of V are the leading eigenvectors of their covariance.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ... import limits
from ...arrays import Flags, Floats, read_only
from ...caching import cached_property
from ...data.blocks import UNLABELLED, Block
from ...data.class_scatters import anchor_of, evenly_spaced
from ...data.dataset import Column, Dataset
from ...language import N_
from ...notices import Refusal
from ...progress import tracked
from .step import FeatureStep

LARGEST = 1e300  # a component that would overflow is held here
NEAR_ORIGIN = 4  # standard deviations; rows with a mean this near 0 lose hardly a digit by going uncentred
IN_CACHE = 2**16  # values that are centred at a time, so that their product finds them in the processor's cache


@dataclass(frozen=True, eq=False)
class PrincipalComponents(FeatureStep):
    """Replaces D columns by their first N components. The other columns follow those, unchanged."""

    sources: tuple[int, ...]  # (D,): the columns that are replaced
    mean: Floats  # m: (D,)
    directions: Floats  # V: (D, N), orthonormal, each with its largest entry positive
    variances: Floats  # along every direction in which the rows spread, the largest first; at least N

    # Arrays cannot be compared as fields are, so a step equals only itself.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @classmethod
    def learn(cls, dataset: Dataset, sources: tuple[int, ...], count: int) -> PrincipalComponents:
        """From the rows that have a class and all these columns. It has fewer than `count` if they have no more."""
        return _leading(dataset, sources, count)

    def first(self, count: int) -> PrincipalComponents:
        return replace(self, directions=read_only(self.directions[:, :count].copy()))

    @property
    def count(self) -> int:
        return self.directions.shape[1]

    @property
    def source_names(self) -> list[str]:
        return [self.inputs[j].name for j in self.sources]

    @property
    def shares(self) -> Floats:
        """Of the total variance, for each of `variances`."""
        return self.variances / self.variances.sum()

    @property
    def left_out_variance(self) -> float:
        """σ², the mean variance of the D − N directions that are left out."""
        return float(self.variances[self.count :].sum()) / max(len(self.sources) - self.count, 1)

    @cached_property
    def others(self) -> list[int]:
        return sorted(set(range(len(self.inputs))) - set(self.sources))

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        others = [self.inputs[j] for j in self.others]
        taken = {column.name for column in others}
        prefix = "PC"
        while any(f"{prefix}{number}" in taken for number in range(1, self.count + 1)):
            prefix += "_"
        return (*(Column(f"{prefix}{number}") for number in range(1, self.count + 1)), *others)

    def centred(self, rows: Floats) -> Floats:
        """(n, D): x − m"""
        return (rows.take(self.sources, axis=1) if self.others else rows) - self.mean

    def apply(self, rows: Floats) -> Floats:
        """A gap in any source makes a gap of every component. fitting/principal_gaps.py answers such a row."""
        with np.errstate(over="ignore", invalid="ignore"):
            components = self._project(rows)
        components.clip(-LARGEST, LARGEST, out=components)
        return np.hstack([components, rows[:, self.others]]) if self.others else components

    def _project(self, rows: Floats) -> Floats:
        """z = Vᵀ (x − m). Near the origin, Vᵀx − Vᵀm is as exact, and saves a pass over the rows."""
        if not self.others and self.mean @ self.mean <= NEAR_ORIGIN**2 * self.variances.sum():
            return rows @ self.directions - self.mean @ self.directions
        components = np.empty((len(rows), self.count))
        step = max(IN_CACHE // len(self.sources), 256)
        for at in range(0, len(rows), step):
            components[at : at + step] = self.centred(rows[at : at + step]) @ self.directions
        return components

    def invert(self, rows: Floats) -> Floats:
        """x = m + V z"""
        inputs = np.empty((len(rows), len(self.inputs)))
        inputs[:, self.sources] = self.mean + rows[:, : self.count] @ self.directions.T
        inputs[:, self.others] = rows[:, self.count :]
        return inputs

    def position(self, j: int) -> int | None:
        return self.count + self.others.index(j) if j in self.others else None


def _leading(dataset: Dataset, sources: tuple[int, ...], count: int) -> PrincipalComponents:
    """With n rows X, the D × D matrix XᵀX and the n × n matrix XXᵀ have the same eigenvalues. It takes the smaller."""
    D = len(sources)
    used = np.concatenate([np.empty(0, bool), *(_training_flags(block, sources) for block in dataset.blocks)])
    n = int(used.sum())
    limits.check_covariances(min(n, D), matrices=1)
    with np.errstate(over="ignore", invalid="ignore"):
        if n < D:
            X = np.concatenate([np.empty((0, D)), *_training_rows(dataset, sources)])
            mean = anchor_of(X) if n else np.zeros(D)
            X -= mean
            products = X @ X.T
        else:
            sample = dataset.rows(evenly_spaced(np.flatnonzero(used))).take(sources, axis=1)
            mean, products = _mean_and_scatter(_training_rows(dataset, sources), _anchor(sample))
    if not np.isfinite(products).all():
        wording = N_("The values of {column} are too large or too small to square. Change their unit.")
        sizes = np.max([abs(rows).max(axis=0) for rows in _training_rows(dataset, sources)], axis=0)
        raise Refusal("out-of-range", wording, column=dataset.names[sources[sizes.argmax()]])

    eigenvalues, vectors = np.linalg.eigh(products)
    eigenvalues = eigenvalues[::-1]
    rounding = eigenvalues.max(initial=0) * np.finfo(float).eps * max(len(products), 10)
    rank = min(int(np.count_nonzero(eigenvalues > rounding)), max(n - 1, 0))
    directions = vectors[:, ::-1][:, : min(count, rank)]
    if n < D:
        directions = np.linalg.qr(X.T @ directions)[0]
    variances = eigenvalues[:rank] / n
    return PrincipalComponents(dataset.columns, sources, read_only(mean), _signed(directions), read_only(variances))


def _training_rows(dataset: Dataset, sources: tuple[int, ...]) -> Iterator[Floats]:
    """A block at a time, and not even that is copied if all of it is used."""
    for block in tracked(dataset.blocks):
        rows = block.values if len(sources) == len(dataset.columns) else block.values.take(sources, axis=1)
        used = _training_flags(block, sources)
        if used.any():
            yield rows if used.all() else rows[used]


def _training_flags(block: Block, sources: tuple[int, ...]) -> Flags:
    used = block.labels != UNLABELLED
    if not block.finite:
        used &= ~np.isnan(block.values.take(sources, axis=1)).any(axis=1)
    return used


def _anchor(sample: Floats) -> Floats:
    """A point near the mean of these rows. If the origin will do, as for pixels, no row needs to be moved."""
    mean = anchor_of(sample)
    is_near_origin = (abs(mean) <= NEAR_ORIGIN * sample.std(axis=0)).all()
    return np.zeros(len(mean)) if is_near_origin else mean


def _mean_and_scatter(tables: Iterator[Floats], anchor: Floats) -> tuple[Floats, Floats]:
    """In one pass. With an anchor a near the mean, and d = m − a, S = Σ (x − a)(x − a)ᵀ − n d dᵀ."""
    n = 0
    total = np.zeros(len(anchor))
    scatter = np.zeros((len(anchor), len(anchor)))
    for rows in tables:
        centred = rows - anchor if anchor.any() else rows
        n += len(rows)
        total += np.ones(len(rows)) @ centred
        scatter += centred.T @ centred
        del centred  # so that the next block takes its room
    offset = total / n
    scatter -= n * np.outer(offset, offset)
    return anchor + offset, scatter


def _signed(directions: Floats) -> Floats:
    """An eigenvector's sign is arbitrary. The largest entry is made positive, or the first of those that tie."""
    sizes = abs(directions)
    largest = (sizes >= (1 - 1e-9) * sizes.max(axis=0)).argmax(axis=0)
    return directions * np.sign(directions[largest, range(directions.shape[1])])
