"""Telling rounding noise from a number that is really small."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..models.covariance import Covariance
from ..models.densities.normal import Normal
from ..models.quadratic import Quadratic
from .model import Model

NOISE = 1e-13  # of the size of a sum's terms: a few hundred roundings
LEAST_CORRELATION = 1e-11  # rows such as 2020.1 are rounded by far more than their spread is
LEAST_SCORE = 1e-9  # a score or a log odds above this is never taken for noise


def denoised(values: ArrayLike, scale: ArrayLike) -> Any:
    """With 0 for what is only rounding. `scale` is the size of the terms that were added up to give each value."""
    with np.errstate(invalid="ignore"):
        noise = (np.abs(values) <= NOISE * np.abs(scale)) & np.isfinite(scale)
    cleaned = np.where(noise, 0.0, values)
    return cleaned if cleaned.ndim else float(cleaned)


def clean_sum(*terms: ArrayLike) -> Any:
    """The sum of numbers or of arrays, with 0 where they cancel."""
    return denoised(sum(map(np.asarray, terms)), sum(map(np.abs, terms)))


def clean_product(left: ArrayLike, right: ArrayLike) -> Any:
    """left @ right, with 0 where its terms cancel."""
    return denoised(np.matmul(left, right), np.abs(left) @ np.abs(right))


def clean_matrix(matrix: Floats) -> Floats:
    """A covariance, a scatter or an inverse, with 0 for each correlation that is only rounding."""
    if matrix.ndim == 1:
        return matrix
    sizes = np.sqrt(LEAST_CORRELATION * abs(matrix.diagonal()))
    return np.where(abs(matrix) < sizes * sizes[:, None], 0.0, matrix)


def clean_mean(mean: Floats, covariance: Covariance) -> Floats:
    """A mean near 0 is a sum of values that are about a standard deviation in size."""
    return np.where(abs(mean) <= NOISE * np.sqrt(covariance.variances), 0.0, mean)


@dataclass(frozen=True, eq=False)
class Noise:
    """The rounding in a model's scores. They have no units, so a weight is judged by its feature's spread."""

    spreads: Floats  # for each of the model's `terms`; infinite where it is not known
    level: float

    @classmethod
    def of(cls, model: Model) -> Noise:
        """A score's terms are about (μ / σ)² in size."""
        spreads = np.full(len(model.features), 1.0 if model.bayes else np.inf)
        centres = np.zeros(len(model.features))
        kept = np.array(model.pipeline.drop.kept)
        if model.moments and not model.bayes:
            spreads[kept] = model.moments.deviations
            centres[kept] = np.abs(model.moments.means).max(axis=0)
        for factor in model.kept_factors:
            normals = [density for density in factor.densities if isinstance(density, Normal)]
            if normals:
                own = kept[factor.positions]
                spreads[own] = np.sqrt(np.array([normal.covariance.variances for normal in normals]).max(axis=0))
                centres[own] = np.abs([normal.mean for normal in normals]).max(axis=0)
        standardised = centres / np.where(spreads > 0, spreads, np.inf)  # μ / σ
        distance = min(float(standardised.max()), 1e9)
        if model.bags:
            others = [j for j, name in enumerate(model.features) if name not in model.bags]
            spreads = np.append(spreads[others], np.ones(len(model.terms) - len(others)))
        return cls(spreads, min(NOISE * (1 + distance) ** 2, LEAST_SCORE))

    def score(self, value: float) -> float:
        return 0.0 if abs(value) <= self.level else value

    def form(self, function: Quadratic | None) -> Quadratic | None:
        """With 0 for each coefficient that is only rounding, and no A if all of A is."""
        if function is None:
            return None
        A = function.A
        with np.errstate(invalid="ignore", over="ignore"):
            w = np.where(np.abs(function.w) * self.spreads <= self.level, 0.0, function.w)
            if A is not None:
                row_spreads = self.spreads if A.ndim == 1 else self.spreads[:, None]
                A = np.where(np.abs(A) * self.spreads * row_spreads <= self.level, 0.0, A)
        if A is not None and not A.any():
            A = None
        return Quadratic(w, self.score(function.b), A)
