"""Edits to a model's settings."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from ...data.dataset import Column
from ...data.numbers import as_fraction
from ...fitting.late import exact_forms
from ...fitting.losses import decision_of, gives_losses, threshold_costs, with_named_losses
from ...fitting.model import Model
from ...fitting.naming import resolve_names
from ...fitting.problems.problem import with_share
from ...fitting.problems.rules import RULE_SETTINGS
from ...fitting.selection import chosen_features, distribution_of, suited_distributions
from ...fitting.spec import ModelSpec, smoothing_options, variants
from ...fitting.subjects import other_names_of_subject, subject_column
from ...language import N_
from ...models.bayes import prior_weights
from ...models.options import Distribution, Number, Option
from ...notices import Refusal
from ..analysis import Analysis
from ..document import Document


def set_spec(document: Document, **settings: Any) -> Document:
    """Changes these settings, and clears any others that would contradict them."""
    before = document.spec
    spec = before.changed(**_settings_to_clear(before, settings) | settings)
    if spec.positive is None and "sensitivity" not in settings:
        spec = spec.changed(sensitivity=None)
    if isinstance(spec.loss, tuple):
        spec = spec.changed(loss=resolve_names(spec, document.dataset).loss)

    # Gaussians that were set by hand belong to one kind of model.
    blends = [option.name for option in smoothing_options() if option.outranks]
    kind_settings = {"model", "covariance", "shared", "features", "exclude", *blends}
    if "by_hand" not in settings and not kind_settings.isdisjoint(settings):
        spec = spec.changed(by_hand={})
    if before.tuned and not spec.tuned and "tune" not in settings:
        spec = spec.changed(tune=False)
    return document if spec == before else replace(document, spec=spec)


def _settings_to_clear(before: ModelSpec, settings: dict[str, Any]) -> dict[str, Any]:
    """The old settings that would overrule the new ones, each with the value that clears it."""
    cleared: dict[str, Any] = {}
    for option in smoothing_options():
        if option.outranks and option.outranks.name in settings:  # as pooling overrules the switch `shared`
            cleared[option.name] = None

    if settings.get("pca") and not before.pca and before.shrinkage == "auto":  # two cures for too few rows
        cleared["shrinkage"] = 0.0

    # Costs, a loss table and a sensitivity take each other's place.
    if settings.get("costs"):
        cleared["loss"] = None
    if settings.get("loss") is not None:
        cleared["costs"] = {}
    if "costs" in settings or gives_losses(before.changed(**cleared | settings)):
        cleared |= {"sensitivity": None, "threshold": None}
    if settings.get("sensitivity") or settings.get("threshold"):
        cleared["costs"] = {}

    # A problem has one rule, and only Bayes' rule can decline.
    if any(settings.get(name) for name in RULE_SETTINGS) or settings.get("reject") is not None:
        cleared |= dict.fromkeys(RULE_SETTINGS)
    return cleared


def start_tuning(document: Document) -> Document:
    """Leaves every smoothing setting of the model to the fit."""
    defaults = {option.name: option.default for option in document.spec.tunable}
    return set_spec(document, **defaults, tune=True, fixed=(), by_hand={})


def stop_tuning(document: Document, model: Model | None) -> Document:
    """Keeps the values that tuning chose for this model."""
    values = {}
    if model:
        values = {option.name: getattr(model.spec, option.name) for option in document.spec.tuned}
    return set_spec(document, **values, tune=False)


def set_column_choice(document: Document, names: Collection[str], option: Option, value: str | None) -> Document:
    """None takes the choice away from these columns."""
    choices = {name: old for name, old in getattr(document.spec, option.name).items() if name not in names}
    if value is not None:
        choices |= dict.fromkeys(names, value)
    return set_spec(document, **{option.name: choices})


def use_features(document: Document, names: Collection[str]) -> Document:
    if not names:
        raise Refusal("no-features", N_("A model needs at least one feature. Tick another first."))
    return set_spec(document, features=tuple(name for name in document.dataset.names if name in names), exclude=())


def use_all_features(document: Document) -> Document:
    """All but the subject, identifiers, and numbers with stray words among them."""
    dataset = document.dataset
    of_subject = {subject_column(dataset, document.spec), *other_names_of_subject(dataset, document.spec)}
    columns = (column for j, column in enumerate(dataset.columns) if j not in of_subject)
    return use_features(document, {column.name for column in columns if not (column.identifier or column.stray)})


def set_subject(document: Document, column: str | bool) -> Document:
    """False says that the rows are independent. A column that becomes the subject stops being a feature."""
    features = document.spec.features
    if features is not None:
        features = tuple(name for name in features if name != column)
    return set_spec(document, group=column, features=features)


def use_class(document: Document, k: int, used: bool) -> Document:
    names = document.dataset.class_names
    in_use = set(names if document.spec.classes is None else document.spec.classes)
    if used:
        in_use.add(names[k])
    else:
        in_use.discard(names[k])
    classes = tuple(name for name in names if name in in_use)
    if not classes:
        raise Refusal("no-rows", N_("A model needs at least one class. Tick another first."))
    return set_spec(document, classes=None if classes == names else classes)


def prior_shares(document: Document) -> dict[str, float]:
    """The priors of all classes, whether they take part or not."""
    dataset = document.dataset
    spec = document.spec
    if isinstance(spec.priors, dict):
        spec = spec.changed(priors=dict.fromkeys(dataset.class_names, 0.0) | spec.priors)
    counts = dataset.counts + (dataset.counts == 0)  # an empty class counts as one row
    weights = exact_forms.fractions(prior_weights(spec, dataset.class_names, counts))
    return dict(zip(dataset.class_names, map(float, weights / (weights.sum() or 1)), strict=True))


def set_prior(document: Document, name: str, share: float, kept: Collection[str] = ()) -> Document:
    """The other classes divide what is left, in the proportions that they had.

    Those in `kept` stay as they are if they can, so that 1/2, 1/3 and 1/6 can be typed one after another.
    """
    if not 0 <= share <= 1:
        raise Refusal("bad-setting", N_("A prior must be from 0 to 1, not {value}."), value=share)
    old = prior_shares(document)
    names = list(old)
    staying = [k for k, other in enumerate(names) if other in kept]
    priors = with_share(list(map(as_fraction, old.values())), names.index(name), as_fraction(share), staying)
    return set_spec(document, priors=dict(zip(names, map(float, priors), strict=True)) | {name: share})


def threshold(spec: ModelSpec, first: str, second: str) -> float:
    """The posterior above which the first of two classes is predicted."""
    if spec.threshold:
        return float(spec.threshold)
    first_cost = as_fraction(spec.costs.get(first, 1.0))
    second_cost = as_fraction(spec.costs.get(second, 1.0))
    return float(second_cost / (first_cost + second_cost))


def set_threshold(document: Document, first: str, second: str, level: float) -> Document:
    if not 0 < level < 1:
        raise Refusal("bad-setting", N_("A threshold must lie between 0 and 1, not at {value}."), value=level)
    if document.uses_rows:
        return set_spec(document, costs=threshold_costs(first, second, level))
    return set_spec(document, threshold=level, loss=None, reject=None)


def rule_name(spec: ModelSpec) -> str:
    """Of a problem: one of RULE_SETTINGS, or "" for Bayes' rule."""
    return next((name for name in RULE_SETTINGS if getattr(spec, name)), "")


def set_rule(document: Document, name: str) -> Document:
    """Starts a problem's rule at its usual value. Only Bayes' rule and minimax keep the losses."""
    if name == rule_name(document.spec):
        return document
    if not name:
        return set_spec(document, **dict.fromkeys(RULE_SETTINGS))
    if name == "minimax":
        return set_spec(document, minimax=True, reject=None)
    positive = document.spec.positive or document.dataset.class_names[0]
    usual = {"threshold": 0.5, "sensitivity": 0.95}
    return set_spec(document, positive=positive, loss=None, reject=None, **{name: usual[name]})


def set_distribution(document: Document, names: Collection[str], chosen: Distribution) -> Document:
    """Gives these columns a distribution, where it suits them. The others go back to their default."""
    spec = document.spec
    dataset = document.dataset
    in_use = tuple(dataset.columns[j].name for j in chosen_features(dataset, spec))
    changes: dict[str, Any] = {"features": spec.features if set(names) <= set(in_use) else in_use}

    # A column's first distribution is its default, for which no option lists it.
    columns = [column for column in dataset.columns if column.name in names]
    to_list = [column.name for column in columns if chosen in suited_distributions(column, spec)[1:]]
    for distribution in spec.classifier.distributions:
        option = distribution.chosen_by
        if not option:
            continue
        before = getattr(spec, option.name)
        after = [name for name in before if name not in names]
        if distribution is chosen:
            after += to_list
        if isinstance(option, Number):
            changes[option.name] = {name: before.get(name, option.initial) for name in after}
        else:
            changes[option.name] = after
    return set_spec(document, **changes)


def column_setting(analysis: Analysis, column: Column) -> tuple[Number, float] | None:
    """The option that tunes a column's distribution, such as its bins or its threshold, and the value in effect."""
    spec = analysis.document.spec.effective
    distribution = distribution_of(column, spec)
    if not (distribution and distribution.tuned_by and column.numeric):
        return None
    option = distribution.tuned_by
    value = getattr(spec, option.name).get(column.name)
    if value is None and analysis.model:
        value = analysis.model.threshold(column.name)
    if value is None:
        value = option.initial
    return option, value


def set_column_setting(document: Document, columns: Sequence[Column], option: Number, value: float) -> Document:
    """Sets it for those of the columns whose distribution has this option."""
    values = dict(getattr(document.spec, option.name))
    for column in columns:
        distribution = distribution_of(column, document.spec)
        if distribution and distribution.tuned_by is option:
            values[column.name] = value
    return set_spec(document, **{option.name: values})


def adopt(document: Document, name: str) -> Document:
    """Changes to the model of this common name, on the features that are in use now."""
    spec = variants(document.spec)[name]
    in_use = chosen_features(document.dataset, document.spec.effective)
    if chosen_features(document.dataset, spec.effective) != in_use:
        spec = spec.changed(features=tuple(document.dataset.names[j] for j in in_use))
    return document if spec.effective == document.spec.effective else replace(document, spec=spec)


# The loss table, and the option to decline


def loss_table(document: Document) -> dict[str, dict[str, float]]:
    """By true class and then by decision, for all classes. Without a table of its own, it is that of the costs."""
    names = document.dataset.class_names
    rows = decision_of(with_named_losses(document.spec, document.dataset), names).losses.tolist()
    return {true: dict(zip(names, row, strict=False)) for true, row in zip(names, rows, strict=True)}


def set_loss(document: Document, true: str, decided: str, loss: float) -> Document:
    table = loss_table(document)
    if table[true][decided] == loss:
        return document
    table[true][decided] = loss
    return set_spec(document, loss=table)


def allow_declining(document: Document) -> Document:
    """Declining starts at half the least risk of an even guess, so that the canvas shows a declined band."""
    table = loss_table(document)
    risks = [sum(row[decided] for row in table.values()) / len(table) for decided in table]
    cost = float(f"{min(risks) / 2:.2g}")
    return set_spec(document, reject=max(0.0, cost))


def clear_losses(document: Document) -> Document:
    """Every error costs 1 again, and no row is declined."""
    return set_spec(document, loss=None, costs={}, reject=None, none_below=None)
