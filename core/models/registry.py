"""The models on offer. A new one is a subclass of `Estimate` and a place in this list."""

from dataclasses import fields, replace

from .coded_regression import CodedRegression
from .estimate import Estimate
from .gaussian import Gaussian
from .least_squares import LeastSquares
from .logistic import Logistic
from .naive_bayes import NaiveBayes
from .spec import ModelSpec, unknown_choice

MODELS: list[type[Estimate]] = [Gaussian, NaiveBayes, Logistic, LeastSquares, CodedRegression]


def model_kind(name: str) -> type[Estimate]:
    for kind in MODELS:
        if kind.name == name:
            return kind
    raise unknown_choice("model", name, tuple(kind.name for kind in MODELS))


def settings_of(spec: ModelSpec) -> set[str]:
    """The names of the settings that have an effect on this model."""
    settings = {"model", "features", "classes", *model_kind(spec.model).settings}
    return settings | {"alpha"} if "priors" in settings and spec.priors == "smoothed" else settings


def effective(spec: ModelSpec) -> ModelSpec:
    """The settings with `shared` decided, and those that do not apply back at their defaults."""
    kept, kind = settings_of(spec), model_kind(spec.model)
    chosen = {field.name: getattr(spec, field.name) for field in fields(spec) if field.name in kept}
    if "shared" in kept and spec.shared is None:
        chosen["shared"] = kind.shares
    return ModelSpec(**chosen)


def variants(spec: ModelSpec) -> dict[str, ModelSpec]:
    """Every model and variant with the other settings of `spec`, by its untranslated common name."""
    found = {}
    for kind in MODELS:
        for changes in kind.variants():
            settings = {"model": kind.name, "shared": None, "by_hand": {}, **changes}
            variant = replace(spec, **settings)  # type: ignore[arg-type]
            found[kind.common_name(variant)] = variant
    return found
