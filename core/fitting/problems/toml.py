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
from .checks import check_problem, check_size
from .problem import GivenClass, GivenGaussian, GivenProblem, Vector

SPREADS = ("covariance", "variance")
PROBLEM_KEYS = ("features", "classes", *SPREADS)  # a spread at the top is shared by the classes
CLASS_KEYS = ("prior", "mean", *SPREADS, "probabilities")

Entries = Mapping[str, Any]
Tables = dict[str, dict[str, Fraction]]  # by feature, each value's probability


def problem_from(entries: Entries) -> tuple[GivenProblem, list[Notice]]:
    """The checked problem, and a notice of whatever was assumed."""
    _check_keys(entries, PROBLEM_KEYS, Notice("", N_("the top of the problem")))
    classes = _classes(entries.get("classes"))
    features = _features(entries.get("features"))
    priors, notices = _priors(classes)
    shared = {key: entries[key] for key in SPREADS if key in entries}
    if any("probabilities" in own for own in classes.values()):
        if shared or any(key in own for own in classes.values() for key in ("mean", *SPREADS)):
            wording = N_("A problem has either means and covariances or probabilities, never both.")
            raise Refusal("bad-problem", wording)
        problem = _categories(classes, priors, features, notices)
    else:
        gaussians = tuple(_gaussian(name, priors[name], own, shared) for name, own in classes.items())
        numbered = tuple(f"x{j + 1}" for j in range(len(gaussians[0].mean)))
        problem = GivenProblem(numbered if features is None else features, gaussians, one_covariance=bool(shared))
    check_problem(problem)
    return problem, notices


def _check_keys(entries: Entries, known: Sequence[str], place: Notice) -> None:
    for key in map(str, entries):
        if key not in known:
            wording = N_("“{key}” is not a key of {place}. The keys are {known}.")
            if close := get_close_matches(key.lower()[:100], known, 1):
                wording = N_("“{key}” is not a key of {place}. Did you mean “{close}”?")
            if key == "features":
                wording = N_("“features” must stand at the top, above the first class.")
            raise Refusal("unknown-key", wording, key=key, place=place, known=known, close=close)


def _classes(given: object) -> dict[str, Entries]:
    if not (isinstance(given, Mapping) and given and all(isinstance(own, Mapping) for own in given.values())):
        raise Refusal("bad-problem", N_("Each class needs a table of its own, under a line such as [classes.first]."))
    limits.check_classes(len(given))
    classes = _by_name(given)
    for name, own in classes.items():
        _check_keys(own, CLASS_KEYS, Notice("", N_("class {name}"), name=name))
    return classes


def _by_name(given: Mapping[Any, Any]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for key, value in given.items():
        if (name := str(key).strip()) in named:
            raise Refusal("bad-problem", N_("The name “{name}” is used twice. Change one of them."), name=name)
        named[name] = value
    return named


def _features(given: object) -> tuple[str, ...] | None:
    if given is None:
        return None
    names = _listed(given)
    if not all(isinstance(name, str) for name in names):
        raise Refusal("bad-problem", N_('“features” must be a list of names in quotes, such as ["x1", "x2"].'))
    return tuple(name.strip() for name in names)


def _priors(classes: Mapping[str, Entries]) -> tuple[dict[str, Fraction], list[Notice]]:
    lacking = [name for name, own in classes.items() if "prior" not in own]
    if len(lacking) == len(classes):
        notice = Notice("equal-priors", N_("No class has a prior, so the priors are taken to be equal."))
        return dict.fromkeys(classes, Fraction(1, len(classes))), [notice]
    if lacking:
        raise _lacks(lacking[0], "prior")
    return {name: _number(own["prior"], name, "prior") for name, own in classes.items()}, []


def _lacks(name: str, key: str) -> Refusal:
    return Refusal("bad-problem", N_("Class {name} has no “{key}”. Add it."), name=name, key=key)


def _listed(given: Any) -> list[Any]:
    """A single value is a list of one."""
    given = given.tolist() if hasattr(given, "tolist") else given
    return list(given) if isinstance(given, list | tuple) else [given]


def _number(given: object, name: str, key: str) -> Fraction:
    value = None
    if isinstance(given, Fraction):
        value = given
    elif isinstance(given, str | Decimal):
        value = fraction_of(str(given))
    elif isinstance(given, Integral):
        value = None if isinstance(given, bool) else Fraction(int(given))
    elif isinstance(given, Real) and isfinite(given):
        value = as_fraction(float(given))
    if value is None:
        wording = N_('In class {name}, “{key}” has {found} where a number belongs, such as 2, 0.5 or "1/3".')
        found = "[…]" if isinstance(given, list | tuple) else "{…}" if isinstance(given, Mapping) else f"“{given}”"
        raise Refusal("bad-number", wording, name=name, key=key, found=found)
    return value


def _vector(given: object, name: str, key: str) -> Vector:
    return tuple(_number(value, name, key) for value in _listed(given))


def _gaussian(name: str, prior: Fraction, own: Entries, shared: Entries) -> GivenClass:
    if "mean" not in own:
        raise _lacks(name, "mean")
    # A mean may be written as a column, [[3], [6]].
    mean = _vector([row[0] if len(row) == 1 else row for row in map(_listed, _listed(own["mean"]))], name, "mean")
    spreads = [(key, entries[key]) for entries in (own, shared) for key in SPREADS if key in entries]
    if not spreads:
        raise _lacks(name, "covariance")
    if len(spreads) > 1:
        wording = N_("Class {name} is given more than one covariance or variance. Keep one.")
        raise Refusal("bad-problem", wording, name=name)
    key, spread = spreads[0]
    if key == "covariance":
        return GivenClass(name, prior, GivenGaussian(mean, tuple(_vector(row, name, key) for row in _listed(spread))))
    variances = _vector(spread, name, key)
    variances *= len(mean) if len(variances) == 1 else 1
    check_size(len(variances), ())
    rows = (tuple(value * (i == j) for j in range(len(variances))) for i, value in enumerate(variances))
    return GivenClass(name, prior, GivenGaussian(mean, tuple(rows)))


def _categories(
    classes: Mapping[str, Entries],
    priors: Mapping[str, Fraction],
    features: tuple[str, ...] | None,
    notices: list[Notice],
) -> GivenProblem:
    tables = {name: _tables(name, own, features) for name, own in classes.items()}
    if features is None:
        features = tuple(next(iter(tables.values())))
    for name, own in tables.items():
        if unknown := [feature for feature in own if feature not in features]:
            wording = N_("Class {name} has probabilities for “{feature}”, but the features are {features}.")
            raise Refusal("bad-probabilities", wording, name=name, feature=unknown[0], features=features)
        if absent := [feature for feature in features if feature not in own]:
            wording = N_("Class {name} has no probabilities for {feature}. Add them.")
            raise Refusal("bad-probabilities", wording, name=name, feature=absent[0])
    levels = {f: tuple(dict.fromkeys(level for own in tables.values() for level in own[f])) for f in features}
    check_size(len(features), tuple(levels[feature] for feature in features))
    given = []
    for name, own in tables.items():
        for feature in features:
            if left_out := [level for level in levels[feature] if level not in own[feature]]:
                wording = N_("Class {name} does not list {feature} = {values}, so the probability is taken to be 0.")
                notices.append(Notice("value-left-out", wording, name=name, feature=feature, values=left_out))
                _check_spelling(name, feature, left_out, [other[feature] for other in tables.values()], own[feature])
        rows = (tuple(own[f].get(level, Fraction()) for level in levels[f]) for f in features)
        given.append(GivenClass(name, priors[name], probabilities=tuple(rows)))
    return GivenProblem(features, tuple(given), tuple(levels[feature] for feature in features))


def _tables(name: str, own: Entries, features: tuple[str, ...] | None) -> Tables:
    if "probabilities" not in own:
        raise _lacks(name, "probabilities")
    given = own["probabilities"]
    flat = isinstance(given, Mapping) and not any(isinstance(table, Mapping) for table in given.values())
    if flat and len(features or "x") == 1:  # the values of the only feature need not stand under its name
        given = {features[0] if features else "x": given}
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
        if close := get_close_matches(level.casefold()[:100], rare, 1, 0.75):
            wording = N_(
                "Class {name} has {feature} = “{own}” where another has “{other}”. "
                "Spell them alike, or list both in every class, with 0 where a value cannot occur."
            )
            raise Refusal("bad-probabilities", wording, name=name, feature=feature, own=rare[close[0]], other=level)
