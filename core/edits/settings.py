"""Edits to a model's settings."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from ..analysis import Analysis
from ..data.dataset import Column, Dataset
from ..document import Document
from ..fitting.selection import chosen_features
from ..language import N_
from ..models.factors import Distribution, distribution
from ..models.generative import prior_weights
from ..models.registry import MODELS, effective, variants
from ..models.spec import ModelSpec
from ..notices import Refusal

USUAL_BINS = 4


def set_spec(document: Document, **settings: Any) -> Document:
    spec = replace(document.spec, **settings)
    if "by_hand" not in settings and {"model", "covariance", "shared", "features"} & set(settings):
        spec = replace(spec, by_hand={})  # Gaussians set by hand belong to one kind of model
    return document if spec == document.spec else replace(document, spec=spec)


def suited_spec(dataset: Dataset, features: Sequence[str] | None = None) -> ModelSpec:
    """The default model, or for a table with nothing but text one that takes text."""
    spec = ModelSpec(features=None if features is None else tuple(features))
    if any(dataset.columns[j].numeric for j in chosen_features(dataset, spec)):
        return spec
    return replace(spec, model=next(kind.name for kind in MODELS if kind.by_column))


def use_features(document: Document, names: Collection[str]) -> Document:
    if not names:
        raise Refusal("no-features", N_("A model needs at least one feature. Tick another first."))
    return set_spec(document, features=tuple(name for name in document.dataset.names if name in names))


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
        spec = replace(spec, priors=dict.fromkeys(dataset.class_names, 0.0) | spec.priors)
    weights = prior_weights(spec, dataset.class_names, dataset.counts + (dataset.counts == 0))
    return dict(zip(dataset.class_names, (weights / (weights.sum() or 1)).tolist(), strict=True))


def set_prior(document: Document, name: str, share: float) -> Document:
    """The other classes divide what is left, in the proportions that they had."""
    if not 0 <= share <= 1:
        raise Refusal("bad-setting", N_("A prior must be from 0 to 1, not {value}."), value=share)
    others = {other: old for other, old in prior_shares(document).items() if other != name}
    total = sum(others.values())
    rest = {other: (1 - share) * (old / total if total else 1 / len(others)) for other, old in others.items()}
    return set_spec(document, priors={**rest, name: share})


def threshold(spec: ModelSpec, first: str, second: str) -> float:
    """The posterior above which the first of two classes is predicted."""
    mine, other = (spec.costs.get(name, 1.0) for name in (first, second))
    return other / (mine + other)


def set_threshold(document: Document, first: str, second: str, level: float) -> Document:
    if not 0 < level < 1:
        raise Refusal("bad-setting", N_("A threshold must lie between 0 and 1, not at {value}."), value=level)
    costs = {first: (1 - level) / level} if level < 0.5 else {second: level / (1 - level)} if level > 0.5 else {}
    return set_spec(document, costs=costs)


def set_distribution(document: Document, names: Collection[str], kind: Distribution) -> Document:
    spec, dataset = document.spec, document.dataset
    numeric = [column.name for column in dataset.columns if column.name in names and column.numeric]
    in_use = tuple(dataset.names[j] for j in chosen_features(dataset, effective(spec)))

    def without(listed: Sequence[str]) -> list[str]:
        return [name for name in listed if name not in names]

    bins = {name: count for name, count in spec.bins.items() if name not in names}
    return set_spec(
        document,
        features=spec.features if set(names) <= set(in_use) else in_use,
        categorical=without(spec.categorical) + numeric * (kind == "categorical"),
        bernoulli=without(spec.bernoulli) + list(names) * (kind == "bernoulli"),
        bins=bins | {name: spec.bins.get(name, USUAL_BINS) for name in numeric if kind == "bins"},
    )


def cut_of(analysis: Analysis, column: Column) -> float | None:
    """The number of bins that a column is cut into, or its threshold; None if it is not cut."""
    spec, model = effective(analysis.document.spec), analysis.model
    if distribution(column, spec) == "bins":
        return spec.bins[column.name]
    if not (column.numeric and column.name in spec.bernoulli):
        return None
    names = model.coding.kept_names if model else ()
    cells = model.estimate.cells(names.index(column.name)) if model and column.name in names else None
    return float(cells[0][0]) if cells else spec.thresholds.get(column.name, 0.0)


def set_cut(document: Document, names: Collection[str], value: float) -> Document:
    spec = document.spec
    bins = {name: int(value) if value.is_integer() else value for name in names if name in spec.bins}
    thresholds = {name: value for name in names if name in spec.bernoulli}
    return set_spec(document, bins={**spec.bins, **bins}, thresholds={**spec.thresholds, **thresholds})


def adopt(document: Document, name: str) -> Document:
    """The model of this common name, on the features that are in use now."""
    spec = variants(document.spec)[name]
    in_use, after = (chosen_features(document.dataset, effective(one)) for one in (document.spec, spec))
    if in_use != after:
        spec = replace(spec, features=tuple(document.dataset.names[j] for j in in_use))
    return document if effective(spec) == effective(document.spec) else replace(document, spec=spec)
