"""The numbers and the symbols of each class's Gaussian, in fractions or in decimals."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ....caching import cached_property
from ....content.elements import Exp, Symbol, Term
from ....data.moments import Moments
from ....data.numbers import as_fraction
from ....fitting.noise import clean_matrix, clean_mean, denoised
from ....fitting.problems.exact import ExactGaussians
from ....models.gaussian import Gaussian
from ....models.gaussian_settings import DDOF
from ....models.low_rank import LowRank
from ...arithmetic import Values, as_term
from ...notation import mean_vector
from ...steps import Subject

INVERSE = "−1"
MOST_ROWS = 6  # of a class, that are worked through one by one
FIRST_ROWS = 3  # of a larger class


@dataclass(frozen=True, eq=False)
class Normals:
    """A square matrix is given as its diagonal wherever the model keeps only that."""

    subject: Subject
    gaussian: Gaussian
    positions: list[int]  # of its features, among the model's
    shape: str

    @property
    def width(self) -> int:
        return len(self.positions)

    @property
    def low_rank(self) -> bool:
        return isinstance(self.gaussian.covariance(0), LowRank)

    @property
    def exact(self) -> ExactGaussians | None:
        return self.subject.exact.gaussians if self.subject.exact and not self.low_rank else None

    def typed(self, value: float) -> Values:
        """A setting or a constant, as the kind of number that is shown."""
        return as_fraction(value) if self.exact else float(value)

    # Symbols

    def sigma_symbol(self, k: int, above: str = "") -> Symbol:
        notation = self.subject.notation
        return Symbol("Σ", above=above, mark="ellipse") if notation.shared else notation.sigma(k, above)

    @property
    def with_own_sigma(self) -> list[int]:
        """The shown classes; or the first, if one Σ serves them all."""
        return list(self.subject.shown[:1] if self.subject.notation.shared else self.subject.shown)

    def variable(self, j: int, above: str = "") -> Symbol:
        return Symbol("x", str(j + 1) if self.width > 1 else "", above)

    # Parameters

    def prior(self, k: int) -> Values:
        return self.exact.priors[k] if self.exact else float(self.gaussian.priors[k])

    def mean(self, k: int) -> Values:
        return self.exact.means[k] if self.exact else clean_mean(self.gaussian.means[k], self.gaussian.covariance(k))

    def mean_term(self, k: int) -> Term:
        if self.exact or (self.width == 1 and abs(self.mean(k)[0]) < 10 * self.deviation(k)[0]):
            return as_term(self.mean(k))
        return mean_vector(self.gaussian.means[k], self.gaussian.covariance(k))

    def deviation(self, k: int) -> Values:
        return np.sqrt(self.gaussian.covariance(k).variances)

    def sigma(self, k: int) -> Values:
        if self.exact:
            return self._in_shape(self.exact.covariances[k])
        covariance = self.gaussian.covariance(k)
        return covariance.variances if covariance.diagonal else clean_matrix(covariance.matrix)

    def inverse(self, k: int) -> Values:
        if self.exact:
            return self._in_shape(self.exact.inverses[k])
        return clean_matrix(self.gaussian.covariance(k).precision)

    def determinant(self, k: int) -> Fraction | Exp:
        return Fraction(self.exact.determinants[k]) if self.exact else Exp(self.gaussian.covariance(k).log_determinant)

    def _in_shape(self, matrix: Values) -> Values:
        return np.diagonal(matrix) if self.gaussian.covariance(0).diagonal else matrix

    # The rows that they were estimated from

    @cached_property
    def moments(self) -> Moments:
        moments = self.subject.moments
        if self.positions != list(range(moments.means.shape[1])):
            moments = moments.of_columns(self.positions)
        return moments.with_scatters()

    @property
    def ddof(self) -> int:
        return DDOF[self.subject.model.spec.estimator]

    @property
    def blended(self) -> bool:
        return 0 < self.gaussian.pooling < 1 or self.gaussian.shrinkage > 0

    @property
    def itemised(self) -> bool:
        """Not with gaps, where each column has its own n; nor with so many features that only one scatter is kept."""
        moments = self.moments
        return bool((moments.present == moments.counts[:, None]).all()) and len(moments.scatters) == len(moments.counts)

    def count(self, k: int) -> int:
        return int(self.moments.counts[k])

    def scatter(self, k: int) -> Values:
        if self.exact:
            residuals = self.exact.rows[self.exact.labels == k] - self.exact.means[k]
            return self._in_shape(residuals.T @ residuals)
        return clean_matrix(self.moments.scatters[k])

    def centre(self, k: int) -> Values:
        """The mean of the class's rows, even if its Gaussian has been moved by hand."""
        return self.exact.means[k] if self.exact else denoised(self.moments.means[k], self.deviation(k))

    def first_rows(self, k: int) -> Values:
        """All the rows of a small class, and the first few of a large one."""
        wanted = self.count(k) if self.count(k) <= MOST_ROWS else FIRST_ROWS
        if self.exact:
            return self.exact.rows[self.exact.labels == k][:wanted]
        found: list[Values] = []
        for rows, labels, _weights in self.subject.training.batches():
            own = rows[labels == k]
            if not self.subject.model.spec.uses_incomplete_rows:
                own = own[~np.isnan(own).any(axis=1)]
            found += list(own[: wanted - len(found), self.positions])
            if len(found) == wanted:
                break
        return np.array(found)
