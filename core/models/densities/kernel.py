"""Kernel densities: the mean of a Gaussian bump on every row.

p(x) = (1/n) Σ_i N(x | x_i, H),  H = diag(h²)
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Integers, read_only
from ...caching import cached_property
from ...progress import tracked
from ..covariance import Covariance
from .density import Density
from .normal import Normal

PAIRS_AT_ONCE = 2**15  # of a row and a bump, so that their exponents stay in the processor's cache
LEAST_EXPONENT = -700.0  # exp underflows below this
MODERATE = 1e3  # in bandwidths; within it |u|² − 2 u·v + |v|² gives |u − v|² to nine decimals
FARTHEST = 1e140  # in bandwidths; beyond it a squared distance could overflow


@dataclass(frozen=True, eq=False)
class KernelDensity(Density):
    centres: Floats  # x_i: (n, D)
    bump: Covariance  # H; it is `repaired` if r stood in for a standard deviation
    weights: Floats  # (n,): how many rows each centre stands for

    @property
    def bandwidths(self) -> Floats:
        """h: (D,), a bump's standard deviation along each feature."""
        return np.sqrt(self.bump.variances)

    @cached_property
    def middle(self) -> Floats:
        """(D,): distances are measured from here, so that a large offset cannot cancel."""
        return read_only(self.centres.min(axis=0) / 2 + self.centres.max(axis=0) / 2)

    @cached_property
    def whitened(self) -> Floats:
        """(n, D): the centres, in bandwidths from the middle."""
        return read_only(self.bump.whiten(self.centres - self.middle))

    @cached_property
    def log_heights(self) -> Floats:
        """(n,): ln of what each bump adds to p at its own centre."""
        return read_only(np.log(self.weights) + self._log_peak)

    def log_pdf(self, rows: Floats) -> Floats:
        if "at_centres" not in vars(self):
            return self._in_batches(rows)
        # The training log-likelihood has needed ln p at the class's own rows, and the error count asks for it again.
        found = self._order[np.searchsorted(self.centres[self._order[:-1], 0], rows[:, 0])]
        logs = self.at_centres[found]
        new = (self.centres[found] != rows).any(axis=1)
        logs[new] = self._in_batches(rows[new])
        return logs

    @cached_property
    def at_centres(self) -> Floats:
        """(n,): ln p(x_i). Two rows add the same to each other, so each pair is worked out once."""
        if self._radius > MODERATE:
            return read_only(self._in_batches(self.centres))
        v = self._expanded
        u = np.vstack([v[:-2], v[-1], v[-2]]).T  # each centre as a row (u, −½|u|², 1)
        w = self.weights
        sums = np.zeros(len(w))
        size = max(16, PAIRS_AT_ONCE // len(w))
        for start in tracked(range(0, len(w), size)):
            end = start + size
            terms = u[start:end] @ v[:, start:]
            np.maximum(terms, LEAST_EXPONENT, out=terms)
            np.exp(terms, out=terms)
            sums[start:end] += terms @ w[start:]
            sums[end:] += w[start:end] @ terms[:, size:]
        return read_only(np.log(sums) + self._log_peak)

    @cached_property
    def _log_peak(self) -> float:
        """ln of the height of one row's bump."""
        return Normal(self.middle, self.bump).log_peak - float(np.log(self.weights.sum()))

    @cached_property
    def _order(self) -> Integers:
        return np.argsort(self.centres[:, 0])

    def _in_batches(self, rows: Floats) -> Floats:
        logs = np.empty(len(rows))
        size = max(16, PAIRS_AT_ONCE // len(self.centres))
        with np.errstate(over="ignore", invalid="ignore"):
            for at in tracked(range(0, len(rows), size)):
                logs[at : at + size] = self._log_sums(rows[at : at + size])
        return logs

    def _log_sums(self, rows: Floats) -> Floats:
        """ln Σ_i exp(term_i). If a term could underflow, the largest is taken out first."""
        u = self.bump.whiten(rows - self.middle)
        squares = np.einsum("nd,nd->n", u, u)
        if self._radius > MODERATE or not squares.max() < FARTHEST**2:
            return self._log_sums_of_differences(rows)
        exponents = np.column_stack([u, -0.5 * squares, np.ones(len(u))]) @ self._expanded
        reach = np.sqrt(squares.max()) + self._radius
        shifts = np.zeros(len(u))
        if -0.5 * reach**2 < LEAST_EXPONENT:
            shifts = exponents.max(axis=1)
            exponents -= shifts[:, None]
            np.maximum(exponents, LEAST_EXPONENT, out=exponents)
        sums = np.exp(exponents, out=exponents) @ self.weights
        return shifts + np.log(sums) + self._log_peak

    @cached_property
    def _expanded(self) -> Floats:
        """(D + 2, n): a row (u, −½|u|², 1) times this is −½|u − v|² for every centre v."""
        v = self.whitened
        return np.vstack([v.T, np.ones(len(v)), -0.5 * np.einsum("nd,nd->n", v, v)])

    @cached_property
    def _radius(self) -> float:
        """The distance of the farthest centre from the middle, in bandwidths."""
        return float(np.sqrt(-2 * self._expanded[-1].min()))

    def _log_sums_of_differences(self, rows: Floats) -> Floats:
        """Slower, but exact for the narrowest spikes and the farthest rows."""
        u = self.bump.whiten(rows - self.middle)
        v = self.whitened
        terms = np.tile(self.log_heights, (len(u), 1))
        for d in range(u.shape[1]):
            terms -= 0.5 * (u[:, d, None] - v[:, d]) ** 2
        best = terms.max(axis=1)
        logs = best + np.log(np.exp(np.maximum(terms - best[:, None], LEAST_EXPONENT)).sum(axis=1))
        # Where the square overflows, any number that falls with the distance still ranks the classes.
        far = ~(best > -(FARTHEST**2))
        nearest = np.hypot.reduce(abs(u[far, None] - v), axis=2).min(axis=1)
        logs[far] = -(FARTHEST**2) * np.log(nearest)
        return logs

    def log_terms(self, x: Floats) -> Floats:
        """(n,): ln of what each bump adds to p at one row."""
        with np.errstate(over="ignore"):
            return self.log_heights - 0.5 * self.bump.squared_distances(x - self.centres)

    @property
    def log_likelihood(self) -> float:
        """Σ ln p over its own rows."""
        return float(self.weights @ self.at_centres)

    def marginal(self, columns: Sequence[int]) -> KernelDensity:
        if list(columns) == list(range(self.centres.shape[1])):
            return self
        return replace(self, centres=self.centres[:, list(columns)], bump=self.bump.marginal(columns))

    def projected(self, directions: Floats, offset: Floats) -> KernelDensity:
        return replace(self, centres=self.centres @ directions + offset, bump=self.bump.projected(directions))

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        chosen = random.choice(len(self.centres), count, p=self.weights / self.weights.sum())
        return self.centres[chosen] + self.bump.unwhiten(random.standard_normal((count, self.centres.shape[1])))

    @property
    def parameters(self) -> dict[str, Floats]:
        return {"bandwidths": self.bandwidths}

    @property
    def parameter_count(self) -> int:
        """It keeps every row, and a bandwidth for each feature."""
        return self.centres.size + self.centres.shape[1]


@dataclass(frozen=True, eq=False)
class KernelColumns(Density):
    """Independent features, each with a kernel density of its own."""

    columns: tuple[KernelDensity, ...]
    borrowed: tuple[bool, ...]  # whether the class has no value there, so that those of all classes stand in

    @property
    def bandwidths(self) -> Floats:
        return np.array([column.bandwidths[0] for column in self.columns])

    def log_terms(self, rows: Floats) -> Floats:
        """(N, D): ln p(x_j) for each feature, and 0 for a gap."""
        terms = np.zeros(rows.shape)
        for j in tracked(np.flatnonzero(~np.isnan(rows).all(axis=0)).tolist()):
            present = ~np.isnan(rows[:, j])
            values, places = np.unique(rows[present, j], return_inverse=True)
            terms[present, j] = self.columns[j].log_pdf(values[:, None])[places]
        return terms

    def log_pdf(self, rows: Floats) -> Floats:
        return self.log_terms(rows).sum(axis=1)

    def log_pdf_with_gaps(self, rows: Floats) -> Floats:
        return self.log_pdf(rows)

    @property
    def log_likelihood(self) -> float:
        """Σ ln p over the class's own values."""
        own = [column for column, borrowed in zip(self.columns, self.borrowed, strict=True) if not borrowed]
        return sum((column.log_likelihood for column in tracked(own)), 0.0)

    def marginal(self, columns: Sequence[int]) -> KernelColumns:
        return KernelColumns(tuple(self.columns[j] for j in columns), tuple(self.borrowed[j] for j in columns))

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        return np.hstack([column.sample(count, random) for column in self.columns])

    @property
    def parameters(self) -> dict[str, Floats]:
        return {"bandwidths": self.bandwidths}

    @property
    def parameter_count(self) -> int:
        return sum(column.parameter_count for column in self.columns)
