"""A problem from nested tables of its numbers, as a problem file or a Python caller gives them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from math import isfinite
from numbers import Integral, Real
from typing import Any

from ... import limits
from ...data.numbers import as_fraction, fraction_of
from ...language import N_
from ...notices import Notice, Refusal
from .checks import check_problem, check_size, check_weights
from .problem import Component, GivenClass, GivenGaussian, GivenMixture, GivenProblem, Vector, mixture_of

SPREADS = ("covariance", "variance")
PROBLEM_KEYS = ("features", "classes", *SPREADS)  # a spread at the top is shared by the classes
CLASS_KEYS = ("prior", "mean", *SPREADS, "components", "probabilities")
COMPONENT_KEYS = ("weight", "mean", *SPREADS)

Entries = Mapping[str, Any]
Tables = dict[str, dict[str, Fraction]]  # by feature, each value's probability


def problem_from(entries: Entries) -> tuple[GivenProblem, list[Notice]]:
    """The checked problem, and a notice of whatever was assumed."""
    _check_keys(entries, PROBLEM_KEYS, Notice("", N_("the top of the problem")))
    classes = _classes(entries.get("classes"))
    features = _features(entries.get("features"))
    priors, notices = _priors(classes)
    shared = {key: entries[key] for key in SPREADS if key in entries}
    class_keys = {key for table in classes.values() for key in table}
    if "probabilities" in class_keys:
        if shared or class_keys & {"mean", "components", *SPREADS}:
            wording = N_("A problem has either means and covariances or probabilities, never both.")
            raise Refusal("bad-problem", wording)
        problem = _categories(classes, priors, features, notices)
    else:
        gaussians = [_density(name, table, shared) for name, table in classes.items()]
        if features is None:
            features = tuple(f"x{j + 1}" for j in range(len(gaussians[0].components[0].gaussian.mean)))
        given = tuple(map(GivenClass, classes, priors.values(), gaussians))
        problem = GivenProblem(features, given, one_covariance=bool(shared))
    check_problem(problem)
    return problem, notices


def _check_keys(entries: Entries, known: Sequence[str], place: Notice) -> None:
    for key in map(str, entries):
        if key not in known:
            wording = N_("“{key}” is not a key of {place}. The keys are {known}.")
            close = get_close_matches(key.lower()[:100], known, 1)
            if close:
                wording = N_("“{key}” is not a key of {place}. Did you mean “{close}”?")
            if key == "features":
                wording = N_("“features” must stand at the top, above the first class.")
            raise Refusal("unknown-key", wording, key=key, place=place, known=known, close=close)


def _classes(given: object) -> dict[str, Entries]:
    if not (isinstance(given, Mapping) and given and all(isinstance(table, Mapping) for table in given.values())):
        raise Refusal("bad-problem", N_("Each class needs a table of its own, under a line such as [classes.first]."))
    limits.check_classes(len(given))
    classes = _by_name(given)
    for name, table in classes.items():
        _check_keys(table, CLASS_KEYS, Notice("", N_("class {name}"), name=name))
    return classes


def _by_name(given: Mapping[Any, Any]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for key, value in given.items():
        name = str(key).strip()
        if name in named:
            raise Refusal("bad-problem", N_("The name “{name}” is used twice. Change one of them."), name=name)
        named[name] = value
    return named


def _features(given: object) -> tuple[str, ...] | None:
    if given is None:
        return None
    names = _as_list(given)
    if not all(isinstance(name, str) for name in names):
        raise Refusal("bad-problem", N_('“features” must be a list of names in quotes, such as ["x1", "x2"].'))
    return tuple(name.strip() for name in names)


def _priors(classes: Mapping[str, Entries]) -> tuple[dict[str, Fraction], list[Notice]]:
    lacking = [name for name, table in classes.items() if "prior" not in table]
    if len(lacking) == len(classes):
        notice = Notice("equal-priors", N_("No class has a prior, so the priors are taken to be equal."))
        return dict.fromkeys(classes, Fraction(1, len(classes))), [notice]
    if lacking:
        raise _missing_key(lacking[0], "prior")
    return {name: _number(table["prior"], name, "prior") for name, table in classes.items()}, []


def _missing_key(name: str, key: str) -> Refusal:
    return Refusal("bad-problem", N_("Class {name} has no “{key}”. Add it."), name=name, key=key)


def _as_list(given: Any) -> list[Any]:
    """A single value is a list of one."""
    given = given.tolist() if hasattr(given, "tolist") else given
    return list(given) if isinstance(given, list | tuple) else [given]


def _number(given: object, name: str, key: str) -> Fraction:
    value = _as_number(given)
    if value is not None:
        return value
    if isinstance(given, list | tuple):
        found = "[…]"
    elif isinstance(given, Mapping):
        found = "{…}"
    else:
        found = f"“{given}”"
    wording = N_('In class {name}, “{key}” has {found} where a number belongs, such as 2, 0.5 or "1/3".')
    raise Refusal("bad-number", wording, name=name, key=key, found=found)


def _as_number(given: object) -> Fraction | None:
    if isinstance(given, bool):
        return None
    if isinstance(given, Fraction):
        return given
    if isinstance(given, str | Decimal):
        return fraction_of(str(given))
    if isinstance(given, Integral):
        return Fraction(int(given))
    if isinstance(given, Real) and isfinite(given):
        return as_fraction(float(given))
    return None


def _vector(given: object, name: str, key: str) -> Vector:
    return tuple(_number(value, name, key) for value in _as_list(given))


def _density(name: str, table: Entries, shared: Entries) -> GivenGaussian[Fraction] | GivenMixture:
    """A spread of the class is shared by its components. Without weights, they count equally."""
    if "components" not in table:
        return _gaussian(name, table, shared)
    parts = _as_list(table["components"])
    if "mean" in table or not parts or not all(isinstance(part, Mapping) for part in parts):
        wording = N_("In class {name}, each component needs a table with its own mean, under a line such as {example}.")
        raise Refusal("bad-problem", wording, name=name, example="[[classes.first.components]]")
    is_weighted = any("weight" in part for part in parts)
    components = []
    for part in parts:
        _check_keys(part, COMPONENT_KEYS, Notice("", N_("a component of class {name}"), name=name))
        if is_weighted and "weight" not in part:
            raise _missing_key(name, "weight")
        weight = _number(part["weight"], name, "weight") if is_weighted else Fraction(1, len(parts))
        components.append(Component(weight, _gaussian(name, part, table, shared)))
    check_weights(name, [weight for weight, _gaussian in components])
    return mixture_of(components)


def _gaussian(name: str, table: Entries, *outer: Entries) -> GivenGaussian[Fraction]:
    if "mean" not in table:
        raise _missing_key(name, "mean")
    rows = [_as_list(row) for row in _as_list(table["mean"])]  # a mean may be written as a column, [[3], [6]]
    mean = _vector([row[0] if len(row) == 1 else row for row in rows], name, "mean")

    spreads = [(key, entries[key]) for entries in (table, *outer) for key in SPREADS if key in entries]
    if not spreads:
        raise _missing_key(name, "covariance")
    if len(spreads) > 1:
        wording = N_("Class {name} is given more than one covariance or variance. Keep one.")
        raise Refusal("bad-problem", wording, name=name)
    key, spread = spreads[0]
    if key == "covariance":
        return GivenGaussian(mean, tuple(_vector(row, name, key) for row in _as_list(spread)))

    variances = _vector(spread, name, key)
    if len(variances) == 1:  # it holds for every feature
        variances *= len(mean)
    width = len(variances)
    check_size(width, ())
    diagonal = [tuple(variances[i] if i == j else Fraction(0) for j in range(width)) for i in range(width)]
    return GivenGaussian(mean, tuple(diagonal))


def _categories(
    classes: Mapping[str, Entries],
    priors: Mapping[str, Fraction],
    features: tuple[str, ...] | None,
    notices: list[Notice],
) -> GivenProblem:
    """A feature's values are all that any class lists. It adds a notice for each that a class leaves out."""
    by_class = {name: _tables(name, entries, features) for name, entries in classes.items()}
    if features is None:
        features = tuple(next(iter(by_class.values())))
    for name, tables in by_class.items():
        _check_features(name, tables, features)
    levels = []
    for feature in features:
        values = [value for tables in by_class.values() for value in tables[feature]]
        levels.append(tuple(dict.fromkeys(values)))
    check_size(len(features), levels)

    given = []
    for name, tables in by_class.items():
        probabilities = []
        for feature, all_values in zip(features, levels, strict=True):
            table = tables[feature]
            left_out = [value for value in all_values if value not in table]
            if left_out:
                wording = N_("Class {name} does not list {feature} = {values}, so the probability is taken to be 0.")
                notices.append(Notice("value-left-out", wording, name=name, feature=feature, values=left_out))
                _check_spelling(name, feature, left_out, [other[feature] for other in by_class.values()], table)
            probabilities.append(tuple(table.get(value, Fraction(0)) for value in all_values))
        given.append(GivenClass(name, priors[name], probabilities=tuple(probabilities)))
    return GivenProblem(features, tuple(given), tuple(levels))


def _check_features(name: str, tables: Tables, features: Sequence[str]) -> None:
    for feature in tables:
        if feature not in features:
            wording = N_("Class {name} has probabilities for “{feature}”, but the features are {features}.")
            raise Refusal("bad-probabilities", wording, name=name, feature=feature, features=features)
    for feature in features:
        if feature not in tables:
            wording = N_("Class {name} has no probabilities for {feature}. Add them.")
            raise Refusal("bad-probabilities", wording, name=name, feature=feature)


def _tables(name: str, entries: Entries, features: tuple[str, ...] | None) -> Tables:
    if "probabilities" not in entries:
        raise _missing_key(name, "probabilities")
    given = entries["probabilities"]
    features = features or ("x",)
    is_flat = isinstance(given, Mapping) and not any(isinstance(table, Mapping) for table in given.values())
    if is_flat and len(features) == 1:  # the values of the only feature need not stand under its name
        given = {features[0]: given}
    if not (isinstance(given, Mapping) and all(isinstance(table, Mapping) for table in given.values())):
        wording = N_("In class {name}, “probabilities” must look like {example}.")
        example = '{ colour = { blue = "4/5", green = "1/5" } }'
        raise Refusal("bad-probabilities", wording, name=name, example=example)
    return {
        feature: {level: _number(value, name, f"{feature} = {level}") for level, value in _by_name(table).items()}
        for feature, table in _by_name(given).items()
    }


def _check_spelling(
    name: str, feature: str, left_out: Sequence[str], tables: Sequence[Entries], own: Mapping[str, Fraction]
) -> None:
    """A value that one class lacks, beside a very like one that another class lacks, is most likely a slip."""
    rare = {level.casefold()[:100]: level for level in own if not all(level in table for table in tables)}
    for level in left_out:
        close = get_close_matches(level.casefold()[:100], rare, 1, 0.75)
        if close:
            wording = N_(
                "Class {name} has {feature} = “{own}” where another has “{other}”. "
                "Spell them alike, or list both in every class, with 0 where a value cannot occur."
            )
            raise Refusal("bad-probabilities", wording, name=name, feature=feature, own=rare[close[0]], other=level)
