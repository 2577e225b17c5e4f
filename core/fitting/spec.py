"""A model's settings: its name, the features and classes that it uses, and a value for each option.

The options are declared by the models, and `ModelSpec` gets a field for each. `setting_checks.py` checks their values.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, fields
from functools import partial, wraps
from typing import Any, Literal, TypeVar

from ..caching import cached_property
from ..content.symbols import NOTATIONS, USUAL_NOTATION, Symbols
from ..data.dataset import Dataset
from ..language import N_
from ..models.classifier import Classifier
from ..models.mixture import GaussianMixture
from ..models.options import PCA, Columns, Distribution, Number, Option, Preset, Switch
from ..models.registry import MODELS, classifier_for, declared_options, options_of, special_settings
from ..notices import Notice, Refusal
from .setting_checks import as_names, check_setting, unknown_choice

C = TypeVar("C", bound=type)
T = TypeVar("T")

# The settings that are no model's option
SELECTIONS = ("model", "features", "classes", "exclude", "tune", "fixed", "stepwise", "positive", "group", "notation")
# Giving any of these names the model, so a table does not choose one for itself
NAMING = frozenset({"model", "covariance", "shared", "pooling", "shrinkage", "by_hand"})
TUNED_MODEL = N_("Tuned model")
_COMPATIBLE = {"categorical", "bins"}  # a column that is cut into bins is categorical too


def _with_a_field_for_each_option(cls: C) -> C:
    """Does what writing `shared: Any = None` in the class would do, for every option that holds a value."""
    options = {name: option for name, option in declared_options().items() if not isinstance(option, Preset)}
    for name, option in options.items():
        if isinstance(option.default, dict):  # each spec needs its own
            setattr(cls, name, field(default_factory=partial(copy, option.default)))
        else:
            setattr(cls, name, option.default)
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
    notation: str = USUAL_NOTATION  # the symbols that it is written in, and the direction of a `loss` given as rows
    extra: dict[str, Any] = field(default_factory=dict)  # the options of models from outside the package

    def __init__(self, model: str | None = None, **settings: Any) -> None:
        given = _with_presets_spelt_out({**settings.pop("extra", {}), **settings})
        if model is not None:
            given["model"] = model

        values = {name: copy(default) for name, default in _DEFAULTS.items()}
        values |= _selections_among(given)
        for name, value in _options_among(given, values["model"]).items():
            if name in _DEFAULTS:
                values[name] = copy(value)
            else:
                values["extra"][name] = value
        # The settings that were given, even at their defaults. It is no field, so it plays no part in equality.
        values["keywords"] = frozenset(name for name, value in given.items() if _counts_as_given(name, value))
        vars(self).update(values)  # as the class is frozen

        _check_distributions(self)
        if self.costs and self.loss:
            raise Refusal("bad-setting", N_("Give costs or a loss table, not both: costs are a simple loss table."))

    def __getattr__(self, name: str) -> Any:
        """A preset, or an option of a model that was added after this class was made."""
        option = declared_options().get(name)
        if option is None:
            raise AttributeError(name)
        if isinstance(option, Preset):
            return option.value_in(self)
        return self.extra.get(name, option.default)

    def __repr__(self) -> str:
        keywords = ", ".join(f"{name}={value!r}" for name, value in self.given.items())
        return f"ModelSpec({keywords})"

    @property
    def given(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        changed = {name: getattr(self, name) for name, usual in _DEFAULTS.items() if getattr(self, name) != usual}
        extra = changed.pop("extra", {})
        return changed | extra

    def changed(self, **settings: Any) -> ModelSpec:
        """A copy with these settings. Under `tune`, a smoothing option that is set here is no longer tuned."""
        settings = _with_presets_spelt_out(settings)
        given = self.given
        if settings.get("model", self.model) != self.model:
            for name in special_settings(self):
                del given[name]
        if isinstance(self.loss, tuple):
            given["loss"] = _convert_loss(self.loss, self.notation, settings.get("notation", self.notation))
        given |= settings
        if self.tune and "fixed" not in settings:
            given["fixed"] = (*(self.fixed or ()), *_fixed_by(settings))
        spec = ModelSpec(**given)
        vars(spec)["keywords"] = spec.keywords | self.keywords
        return spec

    @property
    def symbols(self) -> Symbols:
        return NOTATIONS[self.notation]

    @property
    def names_model(self) -> bool:
        """Whether the model or a setting of the Gaussian was given, even at its default."""
        return not self.keywords.isdisjoint(NAMING) or bool(special_settings(self))

    @cached_property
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
        if not self.tune:
            return ()
        given = {*self.given, *(self.fixed or ())}
        return tuple(option for option in self.tunable if option.name not in given)

    @property
    def searched(self) -> tuple[Number, ...]:
        """Those, and the number of principal components if that is left to the fit."""
        return (*self.tuned, PCA) if self.pca == "auto" else self.tuned

    @cached_property
    def tunable(self) -> list[Number]:
        return [option for option in self.options.values() if isinstance(option, Number) and option.candidates]

    @property
    def common_name(self) -> str:
        """What textbooks call the model, untranslated."""
        if self.tuned:
            return TUNED_MODEL
        return self.classifier.common_name(self.effective)

    @property
    def uses_incomplete_rows(self) -> bool:
        return self.classifier.detail(self) == "per-column"

    def named(self, kind: str) -> list[str]:
        """The names of the classes, or of the columns, that the options mention."""
        return list(self._named[kind])

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {"class": [], "column": []}
        for kind, names in named.items():
            for option in options_by(kind):
                names += _names_in(getattr(self, option.name))
        return named

    @cached_property
    def memo(self) -> dict[object, Any]:
        """What `cached_per_columns` keeps for these settings."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*_DEFAULTS, "keywords")}  # without what is cached


_DEFAULTS: dict[str, Any] = {
    each.name: each.default_factory() if callable(each.default_factory) else each.default for each in fields(ModelSpec)
}


def variants(spec: ModelSpec) -> dict[str, ModelSpec]:
    """Every model and variant, by its untranslated common name. The model of `spec` is among them, as it is.

    The others keep its settings, but for those that tell one variant from another: LDA is never shrunk or tuned.
    """
    every: list[dict[str, Any]] = []
    for model in MODELS:
        every += [{"model": model.name, **changes} for changes in model.variants()]

    distinguishing = {"tune", "fixed", "by_hand", "dimensions", *special_settings(spec)}
    distinguishing.update(name for changes in every for name in changes)
    distinguishing.update(option.name for option in smoothing_options() if option.outranks)
    kept = {name: value for name, value in spec.given.items() if name not in distinguishing}

    found: dict[str, ModelSpec] = {}
    for changes in every:
        variant = ModelSpec(**kept | changes)
        found.setdefault(variant.common_name, variant)
    found[spec.common_name] = spec.changed(by_hand={})
    return found


def _convert_loss(rows: Sequence[Sequence[float]], source: str, target: str) -> list[list[float]]:
    """A loss table that is written in one notation, as another writes it."""
    return NOTATIONS[_check_notation(target)].loss_rows(NOTATIONS[source].loss_rows(rows))


def uses_em(spec: ModelSpec) -> bool:
    return issubclass(spec.classifier, GaussianMixture) or bool(spec.effective.unlabelled)


def options_by(kind: str) -> list[Option]:
    """The options whose values name classes, or columns."""
    found = []
    for option in declared_options().values():
        lists_columns = kind == "column" and isinstance(option, Columns)
        if option.by == kind or lists_columns:
            found.append(option)
    return found


def smoothing_options() -> list[Number]:
    """The options of any model that tuning can choose."""
    found = {}
    for model in MODELS:
        for option in model.options:
            if isinstance(option, Number) and option.candidates:
                found[option.name] = option
    return list(found.values())


def cached_per_columns(function: Callable[[ModelSpec, Dataset], T]) -> Callable[[ModelSpec, Dataset], T]:
    """For a result that depends on the columns and classes but not on the rows. Each edit asks for it many times."""

    @wraps(function)
    def cached(spec: ModelSpec, dataset: Dataset) -> T:
        columns, classes, result = spec.memo.get(function, (None, None, None))
        if columns is not dataset.columns or classes is not dataset.classes:
            result = function(spec, dataset)
            spec.memo[function] = (dataset.columns, dataset.classes, result)
        return result

    return cached


# From keywords to a spec's values


def _with_presets_spelt_out(given: Mapping[str, Any]) -> dict[str, Any]:
    """Each preset gives way to the settings that it stands for. One that is given beside it outranks it."""
    settings: dict[str, Any] = {}
    for name, value in given.items():
        option = declared_options().get(name)
        if not isinstance(option, Preset):
            settings[name] = value
        elif value is not None:
            settings = {**option.stands_for[check_setting(option, value)], **settings}
    return settings


def _selections_among(given: Mapping[str, Any]) -> dict[str, Any]:
    """The checked values of the settings that are no model's option."""
    values: dict[str, Any] = {}
    if "model" in given:
        values["model"] = given["model"]
    values["group"] = _check_group(given.get("group"))
    for name in ("features", "classes", "exclude"):
        if given.get(name) is not None:
            values[name] = as_names(given[name])
    for name in ("tune", "stepwise"):
        if name in given:
            values[name] = bool(check_setting(Switch(name, ""), given[name]))
    if given.get("positive") is not None:
        values["positive"] = str(given["positive"])
    values["notation"] = _check_notation(given.get("notation"))
    if values.get("tune"):
        values["fixed"] = _fixed_among(given)
    return values


def _options_among(given: Mapping[str, Any], model: str) -> dict[str, Any]:
    """The checked values of the options, without the defaults of those that have no field."""
    options = dict(declared_options())
    for classifier in MODELS:
        if classifier.name == model:  # its own form of an option may have another range
            options |= {option.name: option for option in classifier.options}
    values = {}
    for name, value in given.items():
        if name in SELECTIONS:
            continue
        if name not in options:
            raise TypeError(f"ModelSpec() got an unexpected keyword argument {name!r}")
        option = options[name]
        if value is not option.default:
            value = check_setting(option, value)
        if name in _DEFAULTS or value != option.default:
            values[name] = value
    return values


def _fixed_among(given: Mapping[str, Any]) -> tuple[str, ...]:
    """The smoothing options that tuning must leave alone."""
    if "fixed" not in given:
        return _fixed_by(given)
    if given["fixed"] is None:
        # A caller that lists `fixed`, such as dataclasses.replace, passes every field, so being passed means nothing.
        options = {name: value for name, value in given.items() if name not in SELECTIONS}
        return _fixed_by({name: value for name, value in options.items() if value != _DEFAULTS.get(name)})
    known = [option.name for option in smoothing_options()]
    listed = as_names(given["fixed"])
    for name in listed:
        if name not in known:
            raise unknown_choice("fixed", name, known)
    return tuple(name for name in known if name in listed)


def _fixed_by(settings: Mapping[str, object]) -> tuple[str, ...]:
    """The smoothing options that these settings give, either directly or by a switch."""
    given = {name for name, value in settings.items() if value is not None}
    fixed = []
    for option in smoothing_options():
        by_switch = option.outranks is not None and option.outranks.name in given
        if option.name in given or by_switch:
            fixed.append(option.name)
    return tuple(fixed)


def _counts_as_given(name: str, value: object) -> bool:
    """Not if it only says that a setting is off, as in `tune=False`."""
    if isinstance(value, dict):
        return bool(value)
    if value is False:
        return _DEFAULTS.get(name) is not False
    return value is not None


def _check_notation(name: object) -> str:
    if name is None:
        return USUAL_NOTATION
    if not isinstance(name, str) or name not in NOTATIONS:
        raise unknown_choice("notation", name, NOTATIONS)
    return name


def _check_group(group: object) -> str | Literal[False] | None:
    if group is None or group is False:
        return group
    if group is True or not isinstance(group, str | int):
        raise Refusal("bad-setting", N_("group takes the name of the column of subjects, or False if there is none."))
    return str(group)


def _check_distributions(spec: ModelSpec) -> None:
    """Refuses a column that is given two distributions."""
    for model in MODELS:
        chosen: dict[str, Distribution] = {}
        for distribution in model.distributions:
            if distribution.chosen_by is None:
                continue
            for column in _names_in(getattr(spec, distribution.chosen_by.name)):
                earlier = chosen.setdefault(column, distribution)
                if earlier is not distribution and {earlier.name, distribution.name} != _COMPATIBLE:
                    wording = N_("{column} cannot have two distributions, {first} and {second}. Choose one.")
                    first = Notice("", earlier.title)
                    second = Notice("", distribution.title)
                    raise Refusal("bad-setting", wording, column=column, first=first, second=second)


def _names_in(value: object) -> list[str]:
    """The classes or columns that an option's value mentions."""
    return list(value) if isinstance(value, dict | tuple) else []
