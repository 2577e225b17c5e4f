"""The upper tails of χ² and F. Every `predict` needs them, and SciPy takes longer to load than most take to run."""

import math

import numpy as np

from ..arrays import Floats

LARGEST = 1e300  # stands for infinity
MOST_STEPS = 10_000
CONVERGED = 1e-12


def chi2_tail(df: int, statistics: Floats) -> Floats:
    """With y = χ²/2, it is Σ e⁻ʸ yˢ / s! over s = df/2 − 1, df/2 − 2, … ≥ 0; plus erfc √y if df is odd."""
    y = np.clip(statistics / 2, 1 / LARGEST, LARGEST)
    powers = np.arange(df / 2 - 1, -0.25, -1)
    log_factorials = np.array([math.lgamma(s + 1) for s in powers])
    tails = np.exp(powers[:, None] * np.log(y) - y - log_factorials[:, None]).sum(axis=0)
    if df % 2:
        tails += np.fromiter(map(math.erfc, np.sqrt(y).tolist()), float, len(y))
    return np.minimum(tails, 1.0)


def f_tail(df1: int, df2: int, statistics: Floats) -> Floats:
    """It is the incomplete beta function I_x(df2/2, df1/2), at x = 1 / (1 + F df1/df2)."""
    odds = np.clip(statistics / df2, 1 / LARGEST, LARGEST) * df1
    a = df2 / 2
    b = df1 / 2
    tails = np.empty(len(odds))
    far = odds > (b + 1) / (a + 1)  # elsewhere it is the other tail that converges quickly
    tails[far] = _incomplete_beta(a, b, odds[far])
    tails[~far] = 1 - _incomplete_beta(b, a, 1 / odds[~far])
    return tails


def _incomplete_beta(a: float, b: float, odds: Floats) -> Floats:
    """I_x(a, b) at x = 1 / (1 + odds), as xᵃ (1 − x)ᵇ / (a B(a, b)) times a continued fraction, by Lentz's method."""
    if not len(odds):
        return odds
    x = 1 / (1 + odds)
    if len(x) == 1:  # as in the Probe; arithmetic on a number is much quicker than on an array of one
        x = x[0]
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    front = np.exp(-a * np.log1p(odds) - b * np.log1p(1 / odds) - log_beta) / a
    c = np.ones_like(x)
    d = 1 / (1 - (a + b) / (a + 1) * x)
    fraction = d.copy()
    for m in range(1, MOST_STEPS):
        even = m * (b - m) / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) / ((a + 2 * m) * (a + 2 * m + 1))
        before = fraction
        for coefficient in (even, odd):
            term = coefficient * x
            d = 1 / (1 + term * d)
            c = 1 + term / c
            fraction = fraction * c * d
        if not (abs(fraction - before) > CONVERGED * before).any():
            break
    return front * fraction
