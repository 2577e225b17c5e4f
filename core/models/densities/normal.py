"""The normal density.

ln p(x) = −½ (x − μ)ᵀ Σ⁻¹ (x − μ) − ½ ln |Σ| − (D/2) ln 2π
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...data.moments import Moments
from ..covariance import Covariance
from ..low_rank import LowRank
from ..quadratic import Quadratic
from .density import Density

LOG_2PI = float(np.log(2 * np.pi))


@dataclass(frozen=True, eq=False)
class Normal(Density):
    mean: Floats  # μ: (D,)
    covariance: Covariance  # Σ

    @property
    def log_peak(self) -> float:
        """ln p(μ)"""
        return -0.5 * (self.covariance.log_determinant + len(self.mean) * LOG_2PI)

    def log_pdf(self, rows: Floats) -> Floats:
        return self.log_peak - 0.5 * self.covariance.squared_distances(rows - self.mean)

    def log_terms(self, x: Floats) -> Floats:
        """(D,): ln p(x_j) for each feature of one row. Under a diagonal Σ they add up to ln p(x)."""
        variances = self.covariance.variances
        return -0.5 * ((x - self.mean) ** 2 / variances + np.log(variances) + LOG_2PI)

    def marginal(self, columns: Sequence[int]) -> Normal:
        return Normal(self.mean[list(columns)], self.covariance.marginal(columns))

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        return self.mean + self.covariance.unwhiten(random.standard_normal((count, len(self.mean))))

    def quadratic(self, origin: Floats | None = None) -> Quadratic | None:
        if isinstance(self.covariance, LowRank):  # A would be D × D
            return None
        mean = self.mean if origin is None else self.mean - origin
        at_origin = self.log_peak - 0.5 * self.covariance.squared_distances(mean[None])[0]
        return Quadratic(self.covariance.solve(mean), float(at_origin), -0.5 * self.covariance.precision)

    def projected(self, directions: Floats, offset: Floats) -> Normal:
        return Normal(self.mean @ directions + offset, self.covariance.projected(directions))

    def components(self) -> Sequence[tuple[float, Normal]]:
        return [(1.0, self)]

    @property
    def parameter_count(self) -> int:
        width = len(self.mean)
        return width + (width if self.covariance.diagonal else width * (width + 1) // 2)


def log_likelihoods(normals: Sequence[Normal], moments: Moments) -> Floats:
    """(K,): Σ ln p(x) over each class's rows, from their moments alone.

    The squared distances of n rows with mean m and scatter S add up to tr(Σ⁻¹ S) + n (m − μ)ᵀ Σ⁻¹ (m − μ).
    If only the pooled scatter is known, each class takes its share of that by its rows.
    """
    if moments.residuals is not None:
        own = (moments.residuals[moments.labels == k] for k in range(len(normals)))
        within = np.array(
            [normal.covariance.squared_distances(e).sum() for normal, e in zip(normals, own, strict=True)]
        )
    elif len(moments.scatters) < len(normals):
        within = normals[0].covariance.trace_with(moments.scatters[0]) * moments.counts / moments.counts.sum()
    else:
        within = np.array(
            [normal.covariance.trace_with(S) for normal, S in zip(normals, moments.scatters, strict=True)]
        )
    totals = np.empty(len(normals))
    for k, normal in enumerate(normals):
        sigma, n = normal.covariance, moments.present[k]  # under a diagonal Σ each feature may have its own n
        shift = sigma.squared_distances(np.sqrt(n[None]) * (moments.means[k] - normal.mean))[0]
        size = n @ np.log(sigma.variances) if sigma.diagonal else moments.counts[k] * sigma.log_determinant
        totals[k] = -0.5 * (within[k] + shift + size + n.sum() * LOG_2PI)
    return totals
