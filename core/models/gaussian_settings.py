"""What the Gaussian model offers: its options, its names in the textbooks, and its entries in the gallery.

The mathematics is in `gaussian.py`.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..data.moments import Detail
from .bayes import Bayes
from .classifier import Size
from .options import UNLABELLED_ROWS, Choice, Number, Option, Settings, Switch

COVARIANCE = Choice(
    "covariance", "Covariance", "full", choices={"full": "Full", "diagonal": "Diagonal", "spherical": "Spherical"}
)
SHARED = Switch("shared", "Shared covariance", usual=True, off_flag="per-class")
POOLING = Number(
    "pooling",
    "Pooling",
    None,
    high=1,
    slider=(0, 1),
    advanced=True,
    outranks=SHARED,
    candidates=(1, 0.75, 0.5, 0.25, 0),
)
SHRINKAGE = Number(
    "shrinkage",
    "Shrinkage",
    0.0,
    high=1,
    rules={"auto": "Ledoit–Wolf"},
    slider=(0, 1),
    advanced=True,
    applies=lambda spec: spec.covariance == "full",
    candidates=(0, 0.0001, 0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1),
    least_if_wide=0.0001,
)
DIMENSIONS = Number(
    "dimensions",
    "Dimensions",
    None,
    low=1,
    whole=True,
    advanced=True,
    applies=lambda spec: spec.covariance == "full" and pooling_of(spec) == 1,
)
# Its title names what it estimates, since the priors have a rule of their own.
ESTIMATOR = Choice("estimator", "μ and Σ", "ml", choices={"ml": "Maximum likelihood", "unbiased": "Unbiased"})
GAUSSIAN_ESTIMATOR = replace(ESTIMATOR, choices={**ESTIMATOR.choices, "predictive": "Predictive"})  # see predictive.py
DDOF = {"ml": 0, "unbiased": 1}  # each estimator divides a class's scatter by n − ddof
BY_HAND = Option("by_hand", "", {}, by="class")  # a mean and a covariance, which are dragged on the canvas

NAMES = {  # by the shape of Σ, and whether it is shared
    ("full", True): "LDA",
    ("full", False): "QDA",
    ("diagonal", True): "Diagonal LDA",
    ("diagonal", False): "Gaussian naive Bayes",
    ("spherical", True): "Spherical LDA",
    ("spherical", False): "Spherical QDA",
}
REDUCED_RANK = "Reduced-rank LDA"


@dataclass(frozen=True, eq=False)
class GaussianModel(Bayes):
    """`--model gaussian`. A subclass estimates the densities."""

    name = "gaussian"
    title = "Gaussian"
    options = (
        COVARIANCE,
        SHARED,
        POOLING,
        SHRINKAGE,
        DIMENSIONS,
        GAUSSIAN_ESTIMATOR,
        *Bayes.options,
        UNLABELLED_ROWS,
        BY_HAND,
    )

    @classmethod
    def detail(cls, spec: Settings) -> Detail:
        if spec.covariance != "full":
            return "diagonal"
        if pooling_of(spec) == 1:
            return "pooled"
        return "full"

    @classmethod
    def detail_at(cls, spec: Settings, size: Size) -> Detail:
        if spec.covariance == "full" and spec.shrinkage != 0 and size.rows < size.features:
            return "residuals"
        return cls.detail(spec)

    @classmethod
    def cost(cls, spec: Settings, size: Size) -> float:
        return 0.0  # it needs only the moments

    @classmethod
    def variants(cls) -> list[dict[str, object]]:
        unshrunk: list[dict[str, object]] = [{"covariance": shape, "shared": shared} for shape, shared in NAMES]
        return [*unshrunk, {"shrinkage": "auto"}]

    @classmethod
    def suits(cls, spec: Settings, size: Size) -> bool:
        return size.features > 1 or not spec.shrinkage  # one feature has no correlation to shrink

    @classmethod
    def common_name(cls, spec: Settings) -> str:
        if spec.dimensions:
            return REDUCED_RANK
        return gaussian_name(spec.covariance, pooling_of(spec), spec.shrinkage)


def pooling_of(spec: Settings) -> float:
    """1 if the classes share Σ, and 0 if each has its own. A pooling that is given outranks `shared`."""
    if spec.pooling is not None:
        return float(spec.pooling)
    return 0.0 if spec.shared is False else 1.0


def gaussian_name(shape: str, pooling: float, shrinkage: float | str) -> str:
    if 0 < pooling < 1:
        return "Regularised Gaussian"
    shared = pooling == 1
    if shape != "full" or shrinkage == 0:
        return NAMES[shape, shared]
    if shrinkage == 1:
        return NAMES["diagonal", shared]
    return "Shrunk LDA" if shared else "Shrunk QDA"
