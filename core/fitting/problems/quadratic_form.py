"""The distribution of a quadratic function of a Gaussian, such as the log odds of two Gaussian classes.

    Q = c + Σ_j (a_j u_j² + b_j u_j),  where the u_j are independent standard Gaussians

Its tail is one integral of its moment generating function M(s) = E exp(sQ), up the complex plane:

    P(Q > t) = 1/(2πi) ∫ M(s) exp(−st) / s ds
"""

from __future__ import annotations

from dataclasses import dataclass
from math import cos, pi, sin, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats
from ...models.densities.normal import Normal
from .overlap import log_density_form, normal_cdf

# The path is a hyperbola, which leans from the vertical so that the integrand dies away where it would oscillate.
LEAN = pi / 8
STEP = 0.08  # of the trapezoid rule, whose error is then about exp(−2π LEAN / STEP)
NODES = np.arange(0, 30, STEP)
NEGLIGIBLE = -32.0  # the log of the integrand, relative to its start
STARTS = np.geomspace(0.1, 1e14, 400)  # among which the saddle point is sought


@dataclass(frozen=True, eq=False)
class QuadraticForm:
    a: Floats  # (D,)
    b: Floats  # (D,)
    c: float

    @classmethod
    def log_ratio(cls, first: Normal, second: Normal, within: Normal) -> QuadraticForm:
        """ln first(x) − ln second(x), where x is drawn from `within`."""
        form = log_density_form(first, within) - log_density_form(second, within)
        a, axes = np.linalg.eigh(form[1:, 1:])  # turning the u leaves them standard, and removes their products
        return cls(a, 2 * form[0, 1:] @ axes, float(form[0, 0]))

    @property
    def mean(self) -> float:
        return self.c + float(self.a.sum())

    @property
    def deviation(self) -> float:
        return sqrt(2 * self.a @ self.a + self.b @ self.b)

    def at(self, points: Floats) -> Floats:
        """Its values at the u (N, D)."""
        return points**2 @ self.a + points @ self.b + self.c

    def times(self, factor: float) -> QuadraticForm:
        return QuadraticForm(factor * self.a, factor * self.b, factor * self.c)

    def minus(self, other: QuadraticForm) -> QuadraticForm:
        """The difference of two that are independent."""
        return QuadraticForm(np.append(self.a, -other.a), np.append(self.b, -other.b), self.c - other.c)

    def below(self, level: float) -> float:
        """P(Q < level)"""
        return self.times(-1).above(-level)

    def above(self, level: float) -> float:
        """P(Q > level), to about twelve digits."""
        if self.deviation == 0 or np.isinf(level):
            return float(self.c > level)
        if not self.a.any():
            return normal_cdf((self.c - level) / self.deviation)
        excess = QuadraticForm(self.a, self.b, self.c - level).times(1 / self.deviation)
        if excess.mean > 0:
            return 1 - excess.times(-1)._above_zero()
        return excess._above_zero()

    def _log_integrand(self, s: NDArray[Any]) -> NDArray[Any]:
        """ln (M(s) / s)"""
        shrunk = 1 - 2 * self.a[:, None] * s
        terms = (self.b[:, None] * s) ** 2 / shrunk - np.log(shrunk)
        return self.c * s + terms.sum(axis=0) / 2 - np.log(s)

    def _above_zero(self) -> float:
        """For a form whose deviation is 1, and whose mean is not above 0."""
        # The path starts at the saddle point, where the integrand is least on the real axis. Then nothing cancels.
        starts = 1 / (1 / STARTS + 2 * max(0.0, self.a.max()))  # M(s) is finite up to s = 1/(2a)
        heights = self._log_integrand(starts)
        saddle = int(heights.argmin())
        if saddle == len(starts) - 1 or heights[saddle] < -700:  # Q never reaches 0, or nearly never
            return 0.0
        start = starts[saddle]
        shrunk = 1 - 2 * self.a * start
        curvature = (2 * (self.a / shrunk) ** 2 + self.b**2 / shrunk**3).sum() + 1 / start**2
        width = 1 / sqrt(curvature)

        # Either lean gives the same integral. The one with the smaller terms gives it accurately.
        paths = [self._terms(start, width, lean) for lean in (LEAN, -LEAN)]
        terms = min(paths, key=lambda terms: abs(terms).sum())
        integral = STEP * (terms.sum() - terms[0] / 2).imag / pi  # the lower half of the path mirrors the upper
        return float(np.clip(np.exp(heights[saddle]) * width * integral, 0, 1))

    def _terms(self, start: float, width: float, lean: float) -> NDArray[Any]:
        """The integrand along the upper half of the path, relative to its start, until it is negligible."""
        path = sin(lean) * (np.cosh(NODES) - 1) + 1j * cos(lean) * np.sinh(NODES)
        velocity = sin(lean) * np.sinh(NODES) + 1j * cos(lean) * np.cosh(NODES)
        logs = self._log_integrand(start + width * path)
        logs = logs - logs[0] + np.log(velocity)
        logs = logs[np.minimum.accumulate(logs.real) > NEGLIGIBLE]
        return np.exp(np.minimum(logs.real, 100) + 1j * logs.imag)
