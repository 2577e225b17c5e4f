"""A small problem's parameters as exact fractions."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from numpy.typing import NDArray

Fractions = NDArray[Any]  # of `Fraction` objects, so that @, + and * stay exact


@dataclass(frozen=True)
class WithLogs:
    """rational + the sum of factor · ln(argument)"""

    rational: Fraction
    logs: tuple[tuple[Fraction, Fraction], ...] = ()  # (factor, argument)


@dataclass(frozen=True, eq=False)
class ExactLogOdds:
    """z = xᵀAx + w·x + b"""

    A: Fractions | None  # (D, D)
    w: Fractions  # (D,)
    b: WithLogs


@dataclass(frozen=True, eq=False)
class ExactGaussians:
    priors: Fractions  # (K,)
    means: Fractions  # (K, D)
    covariances: Fractions  # (K, D, D)
    inverses: Fractions  # (K, D, D)
    determinants: Fractions  # (K,)
    rows: Fractions  # (N, D): the training rows; none if the distributions were given
    labels: NDArray[Any]  # (N,): each row's position among the model's classes
