"""Telling rounding noise from a number that is really small."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..models.covariance import Covariance

NOISE = 1e-13  # of the size of a sum's terms: a few hundred roundings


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
    sizes = np.sqrt(np.abs(np.diagonal(matrix)))
    return np.asarray(denoised(matrix, np.outer(sizes, sizes)))


def clean_mean(mean: Floats, covariance: Covariance) -> Floats:
    """A mean near 0 is a sum of values that are about a standard deviation in size."""
    return np.asarray(denoised(mean, np.sqrt(covariance.variances)))
