"""The numbers and the symbols of each class's Gaussian, in fractions or in decimals."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ....arrays import Floats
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
from ...notation import is_indexed, mean_vector
from ...parameters import Parameters, ParametersInFractions
from ...steps import Subject

INVERSE = "−1"
MOST_ROWS = 6  # of a class, that are worked through one by one
FIRST_ROWS = 3  # of a larger class


def normals_of(subject: Subject, gaussian: Gaussian, positions: list[int], shape: str) -> Normals:
    exact = exact_gaussians(subject.parameters)
    if exact and not isinstance(gaussian.covariance(0), LowRank):
        return NormalsInFractions(subject, gaussian, positions, shape, exact)
    return Normals(subject, gaussian, positions, shape)


def exact_gaussians(parameters: Parameters) -> ExactGaussians | None:
    return parameters.exact.gaussians if isinstance(parameters, ParametersInFractions) else None


@dataclass(frozen=True, eq=False)
class Normals:
    """In decimals. A square matrix is given as its diagonal wherever the model keeps only that."""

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

    def typed(self, value: float) -> Values:
        """A setting or a constant, as the kind of number that is shown."""
        return float(value)

    def point(self, x: Floats) -> Values:
        return x

    # Symbols

    def sigma_symbol(self, k: int, above: str = "") -> Symbol:
        notation = self.subject.notation
        return Symbol("Σ", above=above, mark="ellipse") if notation.shared else notation.sigma(k, above)

    @property
    def with_own_sigma(self) -> list[int]:
        """The shown classes; or the first, if one Σ serves them all."""
        return list(self.subject.shown[:1] if self.subject.notation.shared else self.subject.shown)

    def variable(self, j: int, above: str = "") -> Symbol:
        """A feature that is called x3 is x₃, as it is everywhere else. Others are numbered in their order."""
        if self.width == 1:
            return Symbol("x", above=above)
        names = self.subject.model.pipeline.kept_names
        if all(map(is_indexed, names)):
            return Symbol("x", names[self.positions[j]].removeprefix("x"), above)
        return Symbol("x", str(j + 1), above)

    # Parameters

    def prior(self, k: int) -> Values:
        return float(self.gaussian.priors[k])

    def mean(self, k: int) -> Values:
        return clean_mean(self.gaussian.means[k], self.gaussian.covariance(k))

    def mean_term(self, k: int) -> Term:
        return mean_vector(self.gaussian.means[k], self.gaussian.covariance(k))

    def deviation(self, k: int) -> Values:
        return np.sqrt(self.gaussian.covariance(k).variances)

    def sigma(self, k: int) -> Values:
        covariance = self.gaussian.covariance(k)
        return covariance.variances if covariance.diagonal else clean_matrix(covariance.matrix)

    def inverse(self, k: int) -> Values:
        return clean_matrix(self.gaussian.covariance(k).precision)

    def determinant(self, k: int) -> Fraction | Exp:
        return Exp(self.gaussian.covariance(k).log_determinant)

    def without_noise(self, square: Values) -> Values:
        return clean_matrix(square)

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
        return clean_matrix(self.moments.scatters[k])

    def centre(self, k: int) -> Values:
        """The mean of the class's rows, even if its Gaussian has been moved by hand."""
        return denoised(self.moments.means[k], self.deviation(k))

    def first_rows(self, k: int) -> Values:
        """All the rows of a small class, and the first few of a large one."""
        return self._first_rows(k, self.count(k) if self.count(k) <= MOST_ROWS else FIRST_ROWS)

    def _first_rows(self, k: int, wanted: int) -> Values:
        found: list[Values] = []
        for rows, labels, _weights in self.subject.training.batches():
            own = rows[labels == k]
            if not self.subject.model.spec.uses_incomplete_rows:
                own = own[~np.isnan(own).any(axis=1)]
            found += list(own[: wanted - len(found), self.positions])
            if len(found) == wanted:
                break
        return np.array(found)


@dataclass(frozen=True, eq=False)
class NormalsInFractions(Normals):
    exact: ExactGaussians

    def typed(self, value: float) -> Values:
        return as_fraction(value)

    def point(self, x: Floats) -> Values:
        return self.subject.parameters.point(x)

    def prior(self, k: int) -> Values:
        return self.exact.priors[k]

    def mean(self, k: int) -> Values:
        return self.exact.means[k]

    def mean_term(self, k: int) -> Term:
        return as_term(self.mean(k))

    def sigma(self, k: int) -> Values:
        return self._in_shape(self.exact.covariances[k])

    def inverse(self, k: int) -> Values:
        return self._in_shape(self.exact.inverses[k])

    def determinant(self, k: int) -> Fraction:
        return Fraction(self.exact.determinants[k])

    def without_noise(self, square: Values) -> Values:
        return square

    def scatter(self, k: int) -> Values:
        residuals = self.exact.rows[self.exact.labels == k] - self.exact.means[k]
        return self._in_shape(residuals.T @ residuals)

    def centre(self, k: int) -> Values:
        return self.exact.means[k]

    def _first_rows(self, k: int, wanted: int) -> Values:
        return self.exact.rows[self.exact.labels == k][:wanted]

    def _in_shape(self, matrix: Values) -> Values:
        return np.diagonal(matrix) if self.gaussian.covariance(0).diagonal else matrix
