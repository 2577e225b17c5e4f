"""Solves H s = g for a Hessian that is too large to write down, from products H v alone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..progress import tracked
from .covariance import Covariance

MOST_PRODUCTS = 300
HEAVY_ROWS = 300  # of each class, which a preconditioner keeps whole
MOST_HEAVY_VALUES = 2**23  # in those of all classes
ROUNDING = 1e-6  # of single precision, with room to spare


class Solution(NamedTuple):
    value: Floats
    products: int
    converged: bool


def conjugate_gradients(
    times_hessian: Callable[[Floats], Floats], roughly_solve: Callable[[Floats], Floats], g: Floats, tolerance: float
) -> Solution:
    """Stops when the residual r = g − H s has shrunk to `tolerance` of g.

    `roughly_solve` is the preconditioner M⁻¹. The residual is measured as √(rᵀ M⁻¹ r), which no change of units alters.
    """
    s = np.zeros(g.shape)
    residual = g
    direction = roughly_solve(residual)
    error = np.vdot(residual, direction)
    allowed = tolerance**2 * error
    for products in tracked(range(MOST_PRODUCTS)):
        if error <= allowed:
            return Solution(s, products, converged=True)
        response = times_hessian(direction)
        curvature = np.vdot(direction, response)
        if curvature <= 0:  # flat, to rounding
            return Solution(s, products, converged=False)
        length = error / curvature
        s += length * direction
        residual = residual - length * response
        correction = roughly_solve(residual)
        previous = error
        error = np.vdot(residual, correction)
        direction = correction + error / previous * direction
    return Solution(s, MOST_PRODUCTS, converged=False)


@dataclass(frozen=True, eq=False)
class Preconditioner:
    """Roughly inverts each class's own block of a Hessian, H_k = diag(penalty) + Σ_n w_kn x_n x_nᵀ.

    Few rows lie near a class's boundary, and they have nearly all the weight. They are kept whole, as U, and of the
    others only the diagonal. In units that make the diagonal 1, Woodbury's identity gives

        (I + UᵀU)⁻¹ = I − Uᵀ (I + UUᵀ)⁻¹ U = I − VᵀV,    where V = L⁻¹ U and L Lᵀ = I + UUᵀ
    """

    units: Floats  # (K, d)
    corrections: list[Floats]  # each class's V: (m, d)

    @classmethod
    def of(cls, rows: Floats, weights: Floats, penalty: Floats) -> Preconditioner:
        """From the rows (N, d) and their weights (K, N), in single precision, and the penalty (d,)."""
        classes = len(weights)
        width = rows.shape[1]
        count = max(1, min(HEAVY_ROWS, width, len(rows) // classes, MOST_HEAVY_VALUES // (classes * width)))
        squares = rows**2
        heaviest = np.argpartition(weights * squares.sum(axis=1), -count, axis=1)[:, -count:]
        light = weights.copy()
        np.put_along_axis(light, heaviest, 0.0, axis=1)
        diagonal = penalty + (light + ROUNDING * weights) @ squares
        units = 1 / np.sqrt(diagonal + 1e-60)

        corrections = []
        for k in tracked(range(classes)):
            U = rows[heaviest[k]]
            U *= np.sqrt(weights[k, heaviest[k], None])
            U *= units[k].astype(np.float32)
            products = U @ U.T
            products[np.diag_indices(count)] += 1 + ROUNDING * products.trace()
            inverse_root = Covariance(products.astype(float)).whitener.T  # L⁻¹
            corrections.append(inverse_root.astype(np.float32) @ U)
        return cls(units, corrections)

    def solve(self, vectors: Floats) -> Floats:
        """(K, d): about H_k⁻¹ v_k for each class."""
        scaled = vectors * self.units
        for v, V in zip(scaled, self.corrections, strict=True):
            v -= V @ v.astype(np.float32) @ V
        return scaled * self.units
