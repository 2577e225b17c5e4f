"""What a fit chose by itself, which its model keeps: settings by tuning.py, and columns by stepwise.py."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..models.canonical import StepwiseMove

Values = Mapping[str, float]  # by the option's name


@dataclass(frozen=True)
class Trial:
    settings: Values
    brier: float
    standard_error: float  # of that mean, over the rows


@dataclass(frozen=True)
class Tuning:
    chosen: Trial
    trials: tuple[Trial, ...]  # those that could be fitted, in the order of the candidates


@dataclass(frozen=True)
class Selection:
    candidates: tuple[str, ...]  # the features that a move's position is among
    moves: tuple[StepwiseMove, ...]
    kept: tuple[str, ...]  # the columns; a text column is kept if any of its indicators is
