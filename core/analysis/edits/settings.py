"""Edits to a model's settings."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from ...data.dataset import Column
from ...data.numbers import as_fraction
from ...fitting.losses import decision_of, gives_losses, threshold_costs, with_named_losses
from ...fitting.model import Model
from ...fitting.naming import resolved
from ...fitting.problems.exact import fractions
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
    before = document.spec
    blends = {option.name: option.outranks.name for option in smoothing_options() if option.outranks}
    # Or the switch would do nothing
    reset: dict[str, Any] = {name: None for name, switch in blends.items() if switch in settings}
    if settings.get("costs"):  # costs and a loss table take each other's place
        reset["loss"] = None
    if settings.get("loss") is not None:
        reset["costs"] = {}
    if "costs" in settings or gives_losses(before.changed(**reset | settings)):  # a sensitivity would overrule them
        reset["sensitivity"] = None
    if settings.get("sensitivity"):
        reset["costs"] = {}
    spec = before.changed(**reset | settings)
    if spec.positive is None and "sensitivity" not in settings:
        spec = spec.changed(sensitivity=None)
    if isinstance(spec.loss, tuple):
        spec = spec.changed(loss=resolved(spec, document.dataset).loss)
    if "by_hand" not in settings and {"model", "covariance", "shared", "features", "exclude", *blends} & set(settings):
        spec = spec.changed(by_hand={})  # Gaussians set by hand belong to one kind of model
    if before.tuned and not spec.tuned and "tune" not in settings:
        spec = spec.changed(tune=False)
    return document if spec == before else replace(document, spec=spec)


def start_tuning(document: Document) -> Document:
    """Leaves every smoothing setting of the model to the fit."""
    defaults = {option.name: option.default for option in document.spec.tunable}
    return set_spec(document, **defaults, tune=True, fixed=(), by_hand={})


def stop_tuning(document: Document, model: Model | None) -> Document:
    """Keeps the values that tuning chose for this model."""
    tuned = document.spec.tuned
    values = {o.name: getattr(model.spec, o.name) for o in tuned} if model else {}
    return set_spec(document, **values, tune=False)


def set_column_choice(document: Document, names: Collection[str], option: Option, value: str | None) -> Document:
    """None takes the choice away from these columns."""
    others = {name: old for name, old in getattr(document.spec, option.name).items() if name not in names}
    return set_spec(document, **{option.name: others if value is None else others | dict.fromkeys(names, value)})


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
    names, before = document.dataset.class_names, document.spec.classes
    chosen = tuple(name for at, name in enumerate(names) if (used if at == k else before is None or name in before))
    if not chosen:
        raise Refusal("no-rows", N_("A model needs at least one class. Tick another first."))
    return set_spec(document, classes=None if len(chosen) == len(names) else chosen)


def prior_shares(document: Document) -> dict[str, float]:
    """The priors of all classes, whether they take part or not."""
    dataset, spec = document.dataset, document.spec
    if isinstance(spec.priors, dict):
        spec = spec.changed(priors=dict.fromkeys(dataset.class_names, 0.0) | spec.priors)
    weights = fractions(prior_weights(spec, dataset.class_names, dataset.counts + (dataset.counts == 0)))
    return dict(zip(dataset.class_names, map(float, weights / (weights.sum() or 1)), strict=True))


def set_prior(document: Document, name: str, share: float, kept: Collection[str] = ()) -> Document:
    """The other classes divide what is left, in the proportions that they had.

    Those in `kept` stay as they are if they can, so that 1/2, 1/3 and 1/6 can be typed one after another.
    """
    if not 0 <= share <= 1:
        raise Refusal("bad-setting", N_("A prior must be from 0 to 1, not {value}."), value=share)
    others = {other: as_fraction(old) for other, old in prior_shares(document).items() if other != name}
    fixed = {other: old for other, old in others.items() if other in kept}
    if len(fixed) == len(others) or sum(fixed.values()) + as_fraction(share) > 1:
        fixed = {}
    free = {other: old for other, old in others.items() if other not in fixed}
    left, total = 1 - as_fraction(share) - sum(fixed.values()), sum(free.values())
    rest = {other: left * old / total if total else left / len(free) for other, old in free.items()}
    return set_spec(document, priors={**{other: float((fixed | rest)[other]) for other in others}, name: share})


def threshold(spec: ModelSpec, first: str, second: str) -> float:
    """The posterior above which the first of two classes is predicted."""
    mine, other = (as_fraction(spec.costs.get(name, 1.0)) for name in (first, second))
    return float(other / (mine + other))


def set_threshold(document: Document, first: str, second: str, level: float) -> Document:
    if not 0 < level < 1:
        raise Refusal("bad-setting", N_("A threshold must lie between 0 and 1, not at {value}."), value=level)
    return set_spec(document, costs=threshold_costs(first, second, level))


def set_distribution(document: Document, names: Collection[str], chosen: Distribution) -> Document:
    """Gives these columns a distribution, where it suits them. The others go back to their default."""
    spec, dataset = document.spec, document.dataset
    in_use = tuple(dataset.columns[j].name for j in chosen_features(dataset, spec))
    changes: dict[str, Any] = {"features": spec.features if set(names) <= set(in_use) else in_use}
    columns = (column for column in dataset.columns if column.name in names)
    added = [column.name for column in columns if chosen in suited_distributions(column, spec)[1:]]
    for offer in spec.classifier.distributions:
        if option := offer.chosen_by:
            before = getattr(spec, option.name)
            after = [name for name in before if name not in names] + (added if offer is chosen else [])
            if isinstance(option, Number):
                changes[option.name] = {name: before.get(name, option.initial) for name in after}
            else:
                changes[option.name] = after
    return set_spec(document, **changes)


def column_setting(analysis: Analysis, column: Column) -> tuple[Number, float] | None:
    """The option that tunes a column's distribution, such as its bins or its threshold, and the value in effect."""
    spec, model = analysis.document.spec.effective, analysis.model
    offer = distribution_of(column, spec)
    if not (offer and offer.tuned_by and column.numeric):
        return None
    value = getattr(spec, offer.tuned_by.name).get(column.name)
    if value is None and model:
        value = model.threshold(column.name)
    return offer.tuned_by, offer.tuned_by.initial if value is None else value


def set_column_setting(document: Document, columns: Sequence[Column], option: Number, value: float) -> Document:
    spec = document.spec
    names = [c.name for c in columns if (offer := distribution_of(c, spec)) and offer.tuned_by is option]
    return set_spec(document, **{option.name: getattr(spec, option.name) | dict.fromkeys(names, value)})


def adopt(document: Document, name: str) -> Document:
    """The model of this common name, on the features that are in use now."""
    spec = variants(document.spec)[name]
    in_use, after = (chosen_features(document.dataset, one.effective) for one in (document.spec, spec))
    if in_use != after:
        spec = spec.changed(features=tuple(document.dataset.names[j] for j in in_use))
    return document if spec.effective == document.spec.effective else replace(document, spec=spec)


# Edits to the loss table, and to the option to decline.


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
    """Starts at half the least risk of an even guess, so that a band shows."""
    table = loss_table(document)
    least = min(sum(row[decided] for row in table.values()) / len(table) for decided in table)
    return set_spec(document, reject=max(0.0, float(f"{least / 2:.2g}")))


def clear_losses(document: Document) -> Document:
    """Every error costs 1 again, and no row is declined."""
    return set_spec(document, loss=None, costs={}, reject=None)
