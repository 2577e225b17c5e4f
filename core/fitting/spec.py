"""A model's settings: its name, the features and classes that it uses, and a value for each option."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, fields
from functools import partial, singledispatch
from numbers import Real
from typing import Any, Literal, TypeVar

import numpy as np

from ..caching import cached_property
from ..data.conversion import typed_number
from ..language import N_
from ..models.classifier import Classifier
from ..models.mixture import GaussianMixture
from ..models.options import Choice, Columns, Distribution, Loss, LossTable, Number, Option, Switch
from ..models.registry import MODELS, classifier_for, declared_options, options_of
from ..notices import Notice, Refusal

T = TypeVar("T", bound=type)

# The settings that are no model's option
SELECTIONS = ("model", "features", "classes", "exclude", "tune", "fixed", "stepwise", "positive", "group")
# Giving any of these names the model, so a table does not choose one for itself
NAMING = frozenset({"model", "covariance", "shared", "pooling", "shrinkage", "by_hand"})
TUNED_MODEL = N_("Tuned model")
_COMPATIBLE = {"categorical", "bins"}  # a column that is cut into bins is categorical too


def _with_a_field_for_each_option(cls: T) -> T:
    options = declared_options()
    for name, option in options.items():
        mutable = isinstance(option.default, dict)
        setattr(cls, name, field(default_factory=partial(copy, option.default)) if mutable else option.default)
    order = dict.fromkeys(["model", *options, *cls.__annotations__])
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
    tune: bool = False  # whether the fit chooses the smoothing settings that were not given
    fixed: tuple[str, ...] | None = None  # with `tune`: those that count as given even at their defaults
    stepwise: bool = False  # whether the fit selects among the features
    positive: str | None = None  # the class that z, w, b, the threshold and the ROC curve are of; None: the first
    group: str | Literal[False] | None = None  # the column of subjects; False: there is none; None: look for one
    extra: dict[str, Any] = field(default_factory=dict)  # the options of models from outside the package

    def __init__(self, model: str | None = None, **settings: Any) -> None:
        given = {**settings.pop("extra", {}), **settings}
        if model is not None:
            given["model"] = model
        values: dict[str, Any] = {name: copy(default) for name, default in _DEFAULTS.items()}
        # The settings that were given, even at their defaults. It is no field, so it plays no part in equality.
        values["keywords"] = frozenset(name for name, value in given.items() if _counts_as_given(name, value))
        values["model"] = given.pop("model", "gaussian")
        values["group"] = _checked_group(given.pop("group", None))
        for name in ("features", "classes"):
            chosen = given.pop(name, None)
            values[name] = None if chosen is None else names(chosen)

        excluded = given.pop("exclude", None)
        values["exclude"] = () if excluded is None else names(excluded)

        for name in ("tune", "stepwise"):
            values[name] = bool(checked(Switch(name, ""), given.pop(name, False)))
        positive = given.pop("positive", None)
        values["positive"] = None if positive is None else str(positive)
        # A caller that lists `fixed`, such as dataclasses.replace, passes every field, so being passed means nothing.
        named = {name: value for name, value in given.items() if "fixed" not in given or value != _DEFAULTS.get(name)}
        fixed = given.pop("fixed", None)
        if values["tune"]:
            values["fixed"] = _fixed_by(named) if fixed is None else _checked_fixed(fixed)

        options = dict(declared_options())
        for classifier in MODELS:
            if classifier.name == values["model"]:
                options |= {option.name: option for option in classifier.options}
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
        if values["costs"] and values["loss"]:
            raise Refusal("bad-setting", N_("Give costs or a loss table, not both: costs are a simple loss table."))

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
        given = self.given | settings
        if self.tune and "fixed" not in settings:
            given["fixed"] = (*(self.fixed or ()), *_fixed_by(settings))
        spec = ModelSpec(**given)
        vars(spec)["keywords"] = spec.keywords | self.keywords
        return spec

    @property
    def names_model(self) -> bool:
        """Whether the model or a setting of the Gaussian was given, even at its default."""
        return not self.keywords.isdisjoint(NAMING)

    @property
    def classifier(self) -> type[Classifier]:
        """The class that declares the model."""
        classifier = classifier_for(self)
        if classifier is None:
            raise unknown_choice("model", self.model, [model.name for model in MODELS])
        return classifier

    @cached_property
    def options(self) -> dict[str, Option]:
        """The options that have an effect, by name, in the model's order."""
        declared = options_of(self.classifier)
        return {option.name: option for option in declared if option.applies is None or option.applies(self)}

    @cached_property
    def effective(self) -> ModelSpec:
        """The settings with the model named, every switch decided, and those without effect back at their defaults."""
        kept = {*SELECTIONS, *self.options}
        settings = {name: value for name, value in self.given.items() if name in kept}
        for name, option in self.options.items():
            if isinstance(option, Switch):
                settings.setdefault(name, option.usual)
        if settings == self.given and self.names_model:
            return self
        return ModelSpec(**{"model": self.model} | settings)

    @cached_property
    def tuned(self) -> tuple[Number, ...]:
        """The options whose values the fit is to choose."""
        given = {*self.given, *(self.fixed or ())}
        return tuple(option for option in self.tunable if self.tune and option.name not in given)

    @cached_property
    def tunable(self) -> list[Number]:
        return [option for option in self.options.values() if isinstance(option, Number) and option.candidates]

    @property
    def common_name(self) -> str:
        """What textbooks call the model, untranslated."""
        return TUNED_MODEL if self.tuned else self.classifier.common_name(self.effective)

    @property
    def uses_incomplete_rows(self) -> bool:
        return self.classifier.detail(self) == "per-column"

    def named(self, kind: str) -> list[str]:
        """The names of the classes, or of the columns, that the options mention."""
        return list(self._named[kind])

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        return {kind: [name for o in options_by(kind) for name in _keys(getattr(self, o.name))] for kind in _LISTS}

    @cached_property
    def memo(self) -> dict[object, Any]:
        """What other modules have worked out for these settings."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*_DEFAULTS, "keywords")}  # without what is cached


def uses_em(spec: ModelSpec) -> bool:
    return issubclass(spec.classifier, GaussianMixture) or bool(spec.effective.unlabelled)


def options_by(kind: str) -> list[Option]:
    """The options whose values name classes, or columns."""
    return [option for option in declared_options().values() if option.by == kind or isinstance(option, _LISTS[kind])]


def smoothing_options() -> list[Number]:
    every = (option for model in MODELS for option in model.options)
    return list({option.name: option for option in every if isinstance(option, Number) and option.candidates}.values())


def _fixed_by(settings: Mapping[str, object]) -> tuple[str, ...]:
    """The smoothing options that these settings give, either directly or by a switch."""
    given = {name for name, value in settings.items() if value is not None}
    return tuple(o.name for o in smoothing_options() if o.name in given or (o.outranks and o.outranks.name in given))


def _counts_as_given(name: str, value: object) -> bool:
    """Not if it only says that a setting is off, as in `tune=False`."""
    if isinstance(value, dict):
        return bool(value)
    return value is not None and not (value is False and _DEFAULTS.get(name) is False)


def _checked_group(group: object) -> str | Literal[False] | None:
    if group is None or group is False:
        return group
    if group is True or not isinstance(group, str | int):
        raise Refusal("bad-setting", N_("group takes the name of the column of subjects, or False if there is none."))
    return str(group)


def _checked_fixed(fixed: Any) -> tuple[str, ...]:
    known, listed = [option.name for option in smoothing_options()], names(fixed)
    for name in listed:
        if name not in known:
            raise unknown_choice("fixed", name, known)
    return tuple(name for name in known if name in listed)


def _keys(value: object) -> list[str]:
    return list(value) if isinstance(value, dict | tuple) else []


_LISTS = {"class": (), "column": (Columns,)}
_DEFAULTS = {f.name: f.default_factory() if callable(f.default_factory) else f.default for f in fields(ModelSpec)}


def variants(spec: ModelSpec) -> dict[str, ModelSpec]:
    """Every model and variant, by its untranslated common name. The model of `spec` is among them, as it is.

    The others keep its settings, but for those that tell one variant from another: LDA is never shrunk or tuned.
    """
    every: list[dict[str, Any]] = [{"model": model.name, **changes} for model in MODELS for changes in model.variants()]
    telling = {name for changes in every for name in changes} | {o.name for o in smoothing_options() if o.outranks}
    telling |= {"tune", "fixed", "by_hand", "dimensions"}
    kept = {name: value for name, value in spec.given.items() if name not in telling}
    found: dict[str, ModelSpec] = {}
    for changes in every:
        variant = ModelSpec(**kept | changes)
        found.setdefault(variant.common_name, variant)
    return found | {spec.common_name: spec.changed(by_hand={})}


# Checks a setting's value against what its option declares.

LARGEST = 1e150  # of a single number; its square must stay finite
_ANY_NUMBER = Number("", "", 0.0, low=-math.inf)


def checked(option: Option, value: Any) -> Any:
    """The value in its usual type, as a copy. Classes and columns may be named by numbers."""
    rule = isinstance(option, Number) and option.rules and isinstance(value, str)
    one_for_all = isinstance(option, Number) and option.takes_one_number and not isinstance(value, Mapping)
    if option.by is None or rule or one_for_all:
        return _checked(option, value, option.name)
    if not isinstance(value, Mapping):
        wording = N_("{setting} needs names with a value for each, not {value}.")
        raise Refusal("bad-setting", wording, setting=option.name, value=repr(value))
    return {
        str(name): _checked(option, item, Notice("", N_("{setting} of {name}"), setting=option.name, name=name))
        for name, item in value.items()
    }


def names(items: object) -> tuple[str, ...]:
    """One name, or several. A class or a column may be named by a number."""
    if isinstance(items, str) or not isinstance(items, Iterable):
        return (str(items),)
    return tuple(dict.fromkeys(map(str, items)))


def unknown_choice(setting: object, value: object, options: Iterable[str]) -> Refusal:
    wording = N_("{setting} cannot be “{value}”. Choose from {options}.")
    return Refusal("bad-setting", wording, setting=setting, value=str(value), options=list(options))


@singledispatch
def _checked(option: Option, value: Any, setting: object) -> Any:
    """`setting` is how a message refers to the value."""
    return value


@_checked.register
def _choice(option: Choice, value: Any, setting: object) -> Any:
    if not isinstance(value, str) or value not in option.choices:
        raise unknown_choice(setting, value, option.choices)
    return value


@_checked.register
def _switch(option: Switch, value: Any, setting: object) -> Any:
    if value not in (None, True, False):
        raise unknown_choice(setting, value, ("True", "False"))
    return None if value is None else bool(value)


@_checked.register
def _columns(option: Columns, value: Any, setting: object) -> Any:
    return () if value is None else names(value)


@_checked.register
def _number(option: Number, value: Any, setting: object) -> Any:
    if value is None and option.default is None:
        return None
    if isinstance(value, str) and option.rules and isinstance(setting, str):
        if value not in option.rules:
            raise unknown_choice(setting, value, option.rules)
        return value
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    if not isinstance(value, Real):
        value = repr(value)
    number = math.nan if isinstance(value, str) else float(value)
    finite = math.isfinite(number) if option.by else abs(number) < LARGEST
    above = number > option.low if option.above_low else number >= option.low
    if not (finite and above and number <= option.high) or (option.whole and not number.is_integer()):
        wording = N_("{setting} must be {range}, not {value}.")
        raise Refusal("bad-setting", wording, setting=setting, range=allowed_range(option), value=value)
    return int(number) if option.whole else number


@_checked.register
def _loss(option: Loss, value: Any, setting: object) -> Any:
    if value is None:
        return None
    return _number(Number(option.name, "", 0.0), _read(value, option.name), setting)


@_checked.register
def _loss_table(option: LossTable, value: Any, setting: object) -> Any:
    """By name if it was given so; else as a tuple of rows, which may have been written as in “0,1;6,0”."""
    if value is None:
        return None
    if hasattr(value, "columns") and hasattr(value, "index"):  # a data frame, whose labels must not be passed over
        labelled = list(value.columns) != list(range(len(value.columns)))
        value = value.to_dict("index") if labelled else value.to_numpy()
    if isinstance(value, Mapping) and all(isinstance(row, Mapping) for row in value.values()):
        return {str(k): {str(j): _entry(item, k, j) for j, item in row.items()} for k, row in value.items()} or None
    if isinstance(value, str):
        lines = unicodedata.normalize("NFKC", value).strip().removesuffix(";").split(";")
        value = [line.split(",") if "," in line else line.split() for line in lines]
    rows = value.tolist() if isinstance(value, np.ndarray) else value
    if not (isinstance(rows, list | tuple) and rows and all(isinstance(r, list | tuple | np.ndarray) for r in rows)):
        wording = N_("A loss table has a row for each true class and a column for each decision, as in 0,1;6,0.")
        raise Refusal("bad-setting", wording)
    for k, row in enumerate(rows, 1):
        if len(row) != len(rows):
            wording = N_(
                "A loss table is square, as in 0,1;6,0. Rows in this one: {rows}; numbers in row {row}: {count}."
            )
            raise Refusal("bad-setting", wording, rows=len(rows), row=k, count=len(row))
    return tuple(tuple(_entry(item, k, j) for j, item in enumerate(row, 1)) for k, row in enumerate(rows, 1))


def _entry(value: Any, row: object, column: object) -> Any:
    place = Notice("", N_("The loss in row {row}, column {column}"), row=row, column=column)
    return _number(_ANY_NUMBER, _read(value, place), place)


def _read(value: Any, name: Notice | str) -> Any:
    """A number may be written as text, such as 1/3."""
    if not (isinstance(value, str) and value.strip()):
        return value
    return typed_number(value, name if isinstance(name, str) else name.message)


def allowed_range(option: Number) -> Notice:
    if option.whole and option.high < math.inf:
        wording = N_("a whole number from {low} to {high}")
    elif option.whole:
        wording = N_("a whole number of {low} or more")
    elif option.high < math.inf:
        wording = N_("a number above {low}, up to {high}") if option.above_low else N_("a number from {low} to {high}")
    elif option.low > -math.inf:
        wording = N_("a finite number above {low}") if option.above_low else N_("a finite number of {low} or more")
    else:
        wording = N_("a finite number")
    return Notice("", wording, low=option.low, high=option.high)
