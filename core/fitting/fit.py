"""`fit`: everything that happens to a dataset before and after a model's own estimate."""

from dataclasses import replace

import numpy as np

from .. import limits
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..data.moments import Moments, class_moments, column_moments
from ..language import N_
from ..models.estimate import Estimate, Training
from ..models.factors import distribution
from ..models.generative import Generative
from ..models.registry import effective, model_kind
from ..models.spec import ModelSpec
from ..notices import Notice, Refusal
from .coding import Coding
from .model import Model
from .redundancy import redundant
from .selection import check_usable, chosen_features, left_out, with_chosen_classes


def fit(dataset: Dataset, spec: ModelSpec | None = None, *, lone_class: bool = False) -> Model:
    """Fits a model, or raises a `Refusal` that says why not.

    With `lone_class`, a generative model accepts a single class: it has a density, if nothing to decide.
    """
    spec = spec or ModelSpec()
    kind = model_kind(spec.model)
    if spec.costs and "costs" not in kind.settings:
        wording = N_("{model} gives scores, not probabilities, so it takes no costs.")
        raise Refusal("bad-setting", wording, model=spec.model)
    dataset.positions([*spec.categorical, *spec.bins, *spec.bernoulli, *spec.thresholds])
    spec = effective(spec)

    inputs = _inputs(dataset, spec)
    coding = Coding(inputs.columns, {} if kind.by_column else _levels_seen(inputs))
    moments, features = _moments(inputs, coding, kind, spec)
    members = np.flatnonzero(moments.counts).tolist()
    notices = [*left_out(dataset, spec), *_incomplete(inputs, moments)]
    _check_classes(inputs, members, notices, least=1 if lone_class and issubclass(kind, Generative) else 2)
    moments = moments.of_classes(members)

    if dataset.frame:
        spread = np.full(len(coding.features), dataset.frame / 10)
    else:
        continuous = [distribution(column, spec) == "gaussian" for column in coding.columns]
        relations, said = redundant(moments, continuous, coding.features)
        coding, notices = replace(coding, aside=tuple(relations)), notices + said
        if not coding.kept:
            wording = N_("No feature varies: {columns} has one value throughout. Choose other features.")
            raise Refusal("no-features", wording, columns=coding.features)
        if relations:
            moments, features = moments.of_columns(coding.kept), _without_aside(features, coding, kind)
        spread = moments.deviations

    training = Training(spec, features, members, moments, spread, notices)
    estimate = kind.fit(training)
    originals = dataset.originals and tuple(dataset.originals[k] for k in members)
    counts = tuple(moments.counts.tolist())
    return Model(
        spec,
        dataset.label,
        tuple(training.classes),
        counts,
        coding,
        estimate,
        tuple(notices),
        originals,
        moments,
        dataset.missing,
        dataset.header or (*dataset.names, dataset.label),
    )


def _inputs(dataset: Dataset, spec: ModelSpec) -> Dataset:
    if not len(dataset):
        raise Refusal("no-rows", N_("There are no rows to learn from."))
    chosen = chosen_features(dataset, spec)
    if not chosen:
        wording = N_(
            "There is no numeric feature to learn from. Use naive Bayes, which takes text, or choose "
            "features from {columns}."
        )
        raise Refusal("no-features", wording, columns=dataset.names)
    for j in chosen:
        check_usable(dataset.columns[j])
    return with_chosen_classes(dataset, spec).select(chosen)


def _levels_seen(inputs: Dataset) -> dict[int, tuple[int, ...]]:
    """For each text column, the levels in the rows that will be trained on."""
    seen = {j: np.zeros(len(column.levels), bool) for j, column in enumerate(inputs.columns) if column.levels}
    for block in inputs.blocks if seen else ():
        used = (block.labels != UNLABELLED) & (True if block.complete is None else block.complete)
        for j, flags in seen.items():
            flags[block.values[used, j].astype(int)] = True
    return {j: tuple(np.flatnonzero(flags).tolist()) or (0,) for j, flags in seen.items()}


def _moments(inputs: Dataset, coding: Coding, kind: type[Estimate], spec: ModelSpec) -> tuple[Moments, Dataset]:
    detail, width, classes = kind.detail(spec), len(coding.sources), len(inputs.classes)
    limits.check_shape(len(inputs), width)
    if detail != "diagonal":
        limits.check_covariances(width, int(np.count_nonzero(inputs.counts)) if detail == "full" else 1)
    if detail == "pooled" and classes * width**2 <= 10**6:
        detail = "full"  # while it is cheap, keep each class's own scatter for the working to show
    features = inputs.mapped(coding.columns, coding.expand) if coding.indicators else inputs
    moments = column_moments(features) if kind.by_column else class_moments(features, detail)
    with np.errstate(over="ignore", invalid="ignore"):
        deviations = moments.deviations
    for j in np.flatnonzero(~(deviations < 1e150) | ((deviations > 0) & (deviations < 1e-150))):
        wording = N_("The values of {column} are too large or too small to square. Change their unit.")
        raise Refusal("out-of-range", wording, column=coding.features[j])
    return moments, features


def _without_aside(features: Dataset, coding: Coding, kind: type[Estimate]) -> Dataset:
    """The kept features. A row whose only gap was in a feature set aside stays incomplete."""
    columns = tuple(features.columns[at] for at in coding.kept)
    if kind.by_column:
        return features.select(coding.kept)
    return features.mapped(
        columns, lambda values: np.where(np.isnan(values).any(1, keepdims=True), np.nan, values[:, coding.kept])
    )


def _incomplete(inputs: Dataset, moments: Moments) -> list[Notice]:
    lost = int(inputs.counts.sum() - moments.counts.sum())
    if not lost:
        return []
    gaps = np.any([np.isnan(block.values[block.labels != UNLABELLED]).any(axis=0) for block in inputs.blocks], axis=0)
    wording = N_("Rows left out of training for a missing value in {columns}: {count}.")
    notices = [Notice("incomplete-rows", wording, count=lost, columns=[inputs.names[j] for j in np.flatnonzero(gaps)])]
    if names := [inputs.class_names[k] for k in np.flatnonzero((inputs.counts > 0) & (moments.counts == 0))]:
        notices.append(Notice("class-lost", N_("No complete row is left of class {names}."), names=names))
    return notices


def _check_classes(inputs: Dataset, members: list[int], notices: list[Notice], least: int) -> None:
    if len(members) >= least:
        return
    if gaps := next((notice for notice in notices if notice.code == "incomplete-rows"), None):
        wording = N_("Fewer than two classes have complete rows. {gaps} Leave those columns out, or use naive Bayes.")
        raise Refusal("no-complete-rows", wording, gaps=gaps)
    if not members:
        raise Refusal("no-rows", N_("There are no rows with a class to learn from."))
    wording = N_(
        "Only class {name} has rows in {column}, so there is nothing to tell apart. Add another class, or choose "
        "another class column (--label)."
    )
    raise Refusal("one-class", wording, name=inputs.class_names[members[0]], column=inputs.label)
