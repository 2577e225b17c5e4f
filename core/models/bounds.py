"""What a model raises when it cannot be fitted. Each error holds the numbers; `core.fitting` puts them into words."""

from dataclasses import dataclass


@dataclass
class TooManyBumps(Exception):
    rows: int
    features: int
    limit: int


@dataclass
class UnusableBandwidth(Exception):
    bandwidth: float


@dataclass
class MixtureTooWide(Exception):
    features: int
    full_limit: int
    diagonal_limit: int
