"""A model's settings, as both saved formats hold them."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from ...fitting.spec import SELECTIONS, GivenGaussian, ModelSpec
from ...models.registry import declared_options

SavedSettings = dict[str, Any]  # those of version 1, and by its name any other option that is not at its default


class SavedGaussian(Struct):
    mean: tuple[float, float]
    covariance: tuple[tuple[float, float], tuple[float, float]]


class _Version1(Struct):
    model: str = "gaussian"
    covariance: Literal["full", "diagonal", "spherical"] = "full"
    shared: bool | None = None
    estimator: Literal["ml", "unbiased"] = "ml"
    priors: Literal["frequency", "equal", "smoothed"] | dict[str, float] = "frequency"
    costs: dict[str, float] = {}
    alpha: float = 1.0
    l2: float = 0.0
    features: tuple[str, ...] | None = None
    classes: tuple[str, ...] | None = None
    categorical: tuple[str, ...] = ()
    bins: dict[str, int] = {}
    bernoulli: tuple[str, ...] = ()
    thresholds: dict[str, float] = {}
    by_hand: dict[str, SavedGaussian] = {}


_VERSION_1 = _Version1.__struct_fields__


def saved_settings(spec: ModelSpec) -> SavedSettings:
    saved = {name: getattr(spec, name) for name in _VERSION_1} | spec.given
    saved["by_hand"] = {name: SavedGaussian(given.mean, given.covariance) for name, given in spec.by_hand.items()}
    return saved


def restored_settings(saved: SavedSettings) -> ModelSpec:
    settings = msgspec.structs.asdict(msgspec.convert(saved, _Version1))
    settings["by_hand"] = {name: GivenGaussian(g.mean, g.covariance) for name, g in settings["by_hand"].items()}
    known = {*SELECTIONS, *declared_options()} - set(_VERSION_1)
    later = {name: value for name, value in saved.items() if name in known}
    return ModelSpec(**settings, **later)
