"""A model's settings: its name, the features and classes that it uses, and a value for each option."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, TypeVar

from ..caching import cached_property
from ..language import N_
from ..models.classifier import Classifier
from ..models.options import Columns, Distribution, Option, Switch
from ..models.registry import MODELS, declared_options, options_of
from ..notices import Notice, Refusal
from .validation import checked, names, unknown_choice

T = TypeVar("T", bound=type)

SELECTIONS = ("model", "features", "classes", "exclude")  # the settings that are no model's option
_COMPATIBLE = {"categorical", "bins"}  # a column that is cut into bins is categorical too

# The order of the positional arguments is a promise. Fields that are not named here come after these.
_POSITIONAL = (
    *("model", "covariance", "shared", "estimator", "priors", "costs", "alpha", "l2", "features", "classes"),
    *("categorical", "bins", "bernoulli", "thresholds", "by_hand"),
)


def _with_a_field_for_each_option(cls: T) -> T:
    options = declared_options()
    for name, option in options.items():
        mutable = isinstance(option.default, dict)
        setattr(cls, name, field(default_factory=partial(copy, option.default)) if mutable else option.default)
    order = dict.fromkeys([*_POSITIONAL, *options, *cls.__annotations__])
    cls.__annotations__ = {name: cls.__annotations__.get(name, "Any") for name in order}
    return cls


@dataclass(frozen=True, init=False, repr=False)
@_with_a_field_for_each_option
class ModelSpec:
    """Every option that a model declares is a keyword and an attribute, as in `ModelSpec(shared=False).shared`."""

    model: str = "gaussian"
    features: tuple[str, ...] | None = None  # None: every column that suits the model
    classes: tuple[str, ...] | None = None  # None: every class
    exclude: tuple[str, ...] = ()  # columns that are not features, whatever `features` says
    extra: dict[str, Any] = field(default_factory=dict)  # the options of models from outside the package

    def __init__(self, *positional: Any, **settings: Any) -> None:
        if len(positional) > len(_POSITIONAL) or set(_POSITIONAL[: len(positional)]) & set(settings):
            raise TypeError("ModelSpec() got too many arguments, or one of them twice")
        given = {**settings.pop("extra", {}), **dict(zip(_POSITIONAL, positional, strict=False)), **settings}
        values: dict[str, Any] = {name: copy(default) for name, default in _DEFAULTS.items()}
        values["model"] = given.pop("model", "gaussian")
        for name in ("features", "classes"):
            chosen = given.pop(name, None)
            values[name] = None if chosen is None else names(chosen)

        excluded = given.pop("exclude", None)
        values["exclude"] = () if excluded is None else names(excluded)

        options = dict(declared_options())
        for model in MODELS:
            if model.name == values["model"]:
                options |= {option.name: option for option in model.options}
        for name, value in given.items():
            if name not in options:
                raise TypeError(f"ModelSpec() got an unexpected keyword argument {name!r}")
            option = options[name]
            if value is not option.default:
                value = checked(option, value)
            if name in values:
                values[name] = copy(value)
            elif value != option.default:
                values["extra"][name] = value
        vars(self).update(values)
        self._check_distributions()

    def _check_distributions(self) -> None:
        for model in MODELS:
            chosen: dict[str, Distribution] = {}
            for offer in model.distributions:
                for name in _keys(getattr(self, offer.chosen_by.name)) if offer.chosen_by else ():
                    other = chosen.setdefault(name, offer)
                    if other is not offer and {other.name, offer.name} != _COMPATIBLE:
                        wording = N_("{column} cannot have two distributions, {first} and {second}. Choose one.")
                        first, second = Notice("", other.title), Notice("", offer.title)
                        raise Refusal("bad-setting", wording, column=name, first=first, second=second)

    def __getattr__(self, name: str) -> Any:
        if name not in declared_options():
            raise AttributeError(name)
        return self.extra.get(name, declared_options()[name].default)

    def __repr__(self) -> str:
        return f"ModelSpec({', '.join(f'{name}={value!r}' for name, value in self.given.items())})"

    @property
    def given(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        changed = {name: getattr(self, name) for name, usual in _DEFAULTS.items() if getattr(self, name) != usual}
        extra = changed.pop("extra", {})
        return changed | extra

    def changed(self, **settings: Any) -> ModelSpec:
        return ModelSpec(**self.given | settings)

    @property
    def classifier(self) -> type[Classifier]:
        """The class that declares the model."""
        for model in MODELS:
            if model.name == self.model:
                return model
        raise unknown_choice("model", self.model, [model.name for model in MODELS])

    @cached_property
    def options(self) -> dict[str, Option]:
        """The options that have an effect, by name, in the model's order."""
        declared = options_of(self.classifier)
        return {option.name: option for option in declared if option.applies is None or option.applies(self)}

    @cached_property
    def effective(self) -> ModelSpec:
        """The settings with every switch decided, and those that have no effect back at their defaults."""
        kept = {*SELECTIONS, *self.options}
        settings = {name: value for name, value in self.given.items() if name in kept}
        for name, option in self.options.items():
            if isinstance(option, Switch):
                settings.setdefault(name, option.usual)
        return self if settings == self.given else ModelSpec(**settings)

    @property
    def common_name(self) -> str:
        """What textbooks call the model, untranslated."""
        return self.classifier.common_name(self.effective)

    @property
    def uses_incomplete_rows(self) -> bool:
        return self.classifier.detail(self) == "per-column"

    def named(self, kind: str) -> list[str]:
        """The names of the classes, or of the columns, that the options mention."""
        return [name for option in options_by(kind) for name in _keys(getattr(self, option.name))]

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _DEFAULTS}  # without what is cached


def options_by(kind: str) -> list[Option]:
    """The options whose values name classes, or columns."""
    return [option for option in declared_options().values() if option.by == kind or isinstance(option, _LISTS[kind])]


def _keys(value: object) -> list[str]:
    return list(value) if isinstance(value, dict | tuple) else []


_LISTS = {"class": (), "column": (Columns,)}
_DEFAULTS = {f.name: f.default_factory() if callable(f.default_factory) else f.default for f in fields(ModelSpec)}


def variants(spec: ModelSpec) -> dict[str, ModelSpec]:
    """Every model and variant with the other settings of `spec`, by its untranslated common name."""
    found = {}
    for model in MODELS:
        for changes in model.variants():
            variant = spec.changed(**{"model": model.name, "shared": None, "by_hand": {}, **changes})
            found[variant.common_name] = variant
    return found
