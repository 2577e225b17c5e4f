"""The settings of a model."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from ..language import N_
from ..notices import Refusal

Shape = Literal["full", "diagonal", "spherical"]
Estimator = Literal["ml", "unbiased"]
PriorRule = Literal["frequency", "equal", "smoothed"]

MOST_BINS = 100
_CHOICES = {"covariance": get_args(Shape), "estimator": get_args(Estimator), "priors": get_args(PriorRule)}


@dataclass(frozen=True)
class GivenGaussian:
    """One Gaussian that a person chose."""

    mean: tuple[float, float]
    covariance: tuple[tuple[float, float], tuple[float, float]]

    def __post_init__(self) -> None:
        (a, b), (c, d) = self.covariance
        finite = all(abs(value) < 1e150 for value in (*self.mean, a, b, c, d))
        if not (finite and a > 0 and d > 0 and b == c and b * c < a * d * (1 - 1e-10)):
            wording = N_("A covariance needs positive variances and a correlation strictly between −1 and 1.")
            raise Refusal("bad-setting", wording)


@dataclass(frozen=True)
class ModelSpec:
    model: str = "gaussian"
    covariance: Shape = "full"
    shared: bool | None = None  # None: as is usual for the model
    estimator: Estimator = "ml"
    priors: PriorRule | dict[str, float] = "frequency"  # a rule, or a weight for each class
    costs: dict[str, float] = field(default_factory=dict)  # the cost of missing a class; 1 if not named
    alpha: float = 1.0
    l2: float = 0.0
    features: tuple[str, ...] | None = None  # None: every column that suits the model
    classes: tuple[str, ...] | None = None  # None: every class
    categorical: tuple[str, ...] = ()  # numeric columns in which each value is a category
    bins: dict[str, int] = field(default_factory=dict)  # numeric columns that are cut into equal bins
    bernoulli: tuple[str, ...] = ()
    thresholds: dict[str, float] = field(default_factory=dict)  # a Bernoulli column is 1 above this
    by_hand: dict[str, GivenGaussian] = field(default_factory=dict)  # Gaussians that replace the estimates

    def __post_init__(self) -> None:
        # Callers may pass lists, and classes as numbers; copies keep the settings immutable.
        for name in ("features", "classes", "categorical", "bernoulli"):
            if (items := getattr(self, name)) is not None:
                listed = [items] if isinstance(items, str) else items
                object.__setattr__(self, name, tuple(dict.fromkeys(map(str, listed))))
        for name in ("priors", "costs", "bins", "thresholds", "by_hand"):
            if isinstance(mapping := getattr(self, name), Mapping):
                object.__setattr__(self, name, {str(key): value for key, value in mapping.items()})
        self._check_choices()
        self._check_numbers()

    def _check_choices(self) -> None:
        for name, options in _CHOICES.items():
            value = getattr(self, name)
            if value not in options and not (name == "priors" and isinstance(value, dict)):
                raise unknown_choice(name, value, options)
        for name in set(self.bernoulli) & {*self.categorical, *self.bins}:
            wording = N_("{column} cannot be both categorical and Bernoulli. Choose one.")
            raise Refusal("bad-setting", wording, column=name)

    def _check_numbers(self) -> None:
        for name in ("alpha", "l2"):
            if not 0 <= (value := getattr(self, name)) < 1e150:
                wording = N_("{setting} must be a finite number of 0 or more, not {value}.")
                raise Refusal("bad-setting", wording, setting=name, value=value)
        for name, value in self.priors.items() if isinstance(self.priors, dict) else ():
            if not 0 <= value < math.inf:
                wording = N_("The prior of {name} must be a finite number of 0 or more, not {value}.")
                raise Refusal("bad-setting", wording, name=name, value=value)
        for name, value in self.costs.items():
            if not 0 < value < math.inf:
                wording = N_("The cost of {name} must be a finite number above 0, not {value}.")
                raise Refusal("bad-setting", wording, name=name, value=value)
        for name, value in self.bins.items():
            if value not in range(2, MOST_BINS + 1):
                wording = N_("{column} can be cut into 2 to {limit} bins, not {value}.")
                raise Refusal("bad-setting", wording, column=name, limit=MOST_BINS, value=value)
        for name, value in self.thresholds.items():
            if not math.isfinite(value):
                raise Refusal("bad-setting", N_("The threshold of {column} must be finite."), column=name)


def unknown_choice(setting: str, value: object, options: tuple[str, ...]) -> Refusal:
    wording = N_("{setting} cannot be “{value}”. Choose from {options}.")
    return Refusal("bad-setting", wording, setting=setting, value=str(value), options=options)
