"""The steps that `transform`, `degree` and `pca` ask for, and what they refuse."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .. import limits
from ..arrays import Floats
from ..caching import cached_per_dataset
from ..data.blocks import UNLABELLED, Block
from ..data.dataset import Column, Dataset
from ..data.moments import Moments, class_moments
from ..language import N_
from ..notices import Notice, Refusal
from .checks import check_size
from .selection import chosen_labels, distribution_of
from .spec import ModelSpec
from .steps.derived import FUNCTIONS, Products, Transform, product_count
from .steps.pipeline import Pipeline
from .steps.principal import PrincipalComponents
from .steps.step import FeatureStep

FOUND_AT_ONCE = 100  # principal components
MOST_KEPT_VALUES = 1_000_000  # of the rows' components, or of their moments; each step of undo may hold as many


def derived_steps(dataset: Dataset, inputs: Dataset, spec: ModelSpec) -> tuple[FeatureStep, ...]:
    """`inputs` has the chosen columns and classes of `dataset`. Nothing is computed until the limits are checked."""
    steps: list[FeatureStep] = []
    columns = inputs.columns
    functions = {j: spec.transform[column.name] for j, column in enumerate(columns) if column.name in spec.transform}
    if functions:
        transform = Transform(columns, functions)
        _check_transform(transform, dataset, spec)
        steps.append(transform)
        columns = transform.columns
    if spec.degree > 1:
        factors = continuous_columns(inputs.columns, spec)
        if factors:
            steps.append(Products(columns, factors, spec.degree))
            _check_products(Pipeline(inputs.columns, tuple(steps)), inputs, spec)
    if (steps or spec.pca) and spec.by_hand:
        wording = N_(
            "A Gaussian that is set by hand lies on the original axes, so it cannot be used with derived features. "
            "Estimate it from the points again, or do without them."
        )
        raise Refusal("bad-setting", wording)
    return tuple(steps)


class _Request(NamedTuple):
    """All that a dataset's principal components depend on."""

    inputs: tuple[str, ...]
    derived: tuple[str, ...]
    sources: tuple[int, ...]
    classes: tuple[str, ...] | None
    most: int


class Components(NamedTuple):
    """A dataset's principal components, and what is known already of its rows after them."""

    step: PrincipalComponents
    rows: Dataset | None = None
    moments: Moments | None = None  # with each class's full scatter

    def first(self, count: int) -> Components:
        """Fewer components are a slice of the same rows and moments."""
        step = self.step.first(count)
        kept = [*range(step.count), *range(self.step.count, len(self.step.columns))]
        if self.rows is None or self.moments is None:
            return Components(step)
        blocks = tuple(Block(block.values.take(kept, axis=1), block.labels) for block in self.rows.blocks)
        return Components(step, replace(self.rows, columns=step.columns, blocks=blocks), self.moments.of_columns(kept))


@cached_per_dataset
def _found_components(dataset: Dataset) -> dict[_Request, Components]:
    """The latest that were found for these rows, so that trying one number after another takes one decomposition."""
    return {}


def has_components_ready(dataset: Dataset, columns: Sequence[Column], spec: ModelSpec) -> bool:
    """Whether an earlier fit has left the rows' components, of which this one needs only a slice."""
    if spec.transform or spec.degree > 1:
        return False
    names = tuple(column.name for column in columns)
    request = _Request(names, names, continuous_columns(columns, spec), spec.classes, max(spec.pca, FOUND_AT_ONCE))
    found = _found_components(dataset).get(request)
    return found is not None and found.rows is not None


def _find_components(dataset: Dataset, derived: Dataset, request: _Request) -> Components:
    known = _found_components(dataset)
    found = known.get(request)
    if found is None:
        step = PrincipalComponents.learn(derived, request.sources, request.most)
        found = Components(step)
        width = len(step.columns)
        if step.count and max(len(derived), len(derived.classes) * width) * width <= MOST_KEPT_VALUES:
            rows = step.on(derived)
            found = Components(step, rows, class_moments(rows, "full"))
        known.clear()
        known[request] = found
    return found


def principal_components(dataset: Dataset, inputs: Dataset, derived: Dataset, spec: ModelSpec) -> Components:
    """`inputs` is of `dataset`, and `derived` is `inputs` after any transform, with any products at its end."""
    products = range(len(inputs.columns), len(derived.columns))
    sources = (*continuous_columns(inputs.columns, spec), *products)
    if not sources:
        refusal = Refusal("bad-setting", N_("Principal components (--pca) need numeric features, and there are none."))
        refusal.notice.offering(Notice("", N_("Do without components")), pca=None)
        raise refusal
    request = _Request(inputs.names, derived.names, sources, spec.classes, max(spec.pca, FOUND_AT_ONCE))
    components = _find_components(dataset, derived, request).first(spec.pca)
    step = components.step
    if step.count == spec.pca:
        return components

    if spec.pca > len(sources) == step.count:
        wording = N_(
            "{wanted} principal components (--pca) were asked for, but there are only {most} numeric features."
        )
    else:
        wording = N_(
            "{wanted} principal components (--pca) were asked for, but the complete training rows spread in only "
            "{most} directions. Use fewer, and leave room for the rows that a fold holds out."
        )
    refusal = Refusal("too-many-components", wording, wanted=spec.pca, most=step.count)
    if step.count:
        refusal.notice.offering(Notice("", N_("Choose the number automatically")), pca="auto")
    refusal.notice.offering(Notice("", N_("Do without components")), pca=None)
    raise refusal


def rows_without_components(components: Dataset, spec: ModelSpec) -> list[Notice]:
    """Only a model that learns from incomplete rows needs this, since any other says that it leaves them out."""
    if not spec.uses_incomplete_rows:
        return []
    count = int((np.isnan(components.column(0)) & (components.labels != UNLABELLED)).sum())
    wording = N_("Rows with a missing number, which take no part in the principal components: {count}.")
    return [Notice("incomplete-rows", wording, count=count)] if count else []


def continuous_columns(columns: Sequence[Column], spec: ModelSpec) -> tuple[int, ...]:
    if not spec.classifier.distributions:
        return tuple(j for j, column in enumerate(columns) if column.numeric)
    return tuple(j for j, column in enumerate(columns) if _continuous(column, spec))


def source_count(columns: Sequence[Column], spec: ModelSpec) -> int:
    """How many features principal components would replace."""
    return len(continuous_columns(columns, spec)) + derived_width(columns, spec)


def derived_width(columns: Sequence[Column], spec: ModelSpec) -> int:
    """How many features the products add."""
    if spec.degree == 1:
        return 0
    factors = sum(_continuous(column, spec) for column in columns)
    return product_count(factors, spec.degree)


def _continuous(column: Column, spec: ModelSpec) -> bool:
    """Whether the model takes it as a measurement, not as categories, pieces or counts."""
    offer = distribution_of(column, spec)
    return column.numeric and (offer is None or offer.chosen_by is None or offer.name == "kernel")


def _check_transform(transform: Transform, dataset: Dataset, spec: ModelSpec) -> None:
    trained_on = chosen_labels(dataset, spec) != UNLABELLED
    for j, name in transform.functions.items():
        column = transform.inputs[j]
        function = FUNCTIONS[name]
        if not _continuous(column, spec):
            wording = N_(
                "{column} cannot be transformed, since it is taken as text, categories, bins, 0 and 1, or counts. "
                "Remove its transform (--transform), or use it as a plain number."
            )
            raise Refusal("bad-setting", wording, column=column.name)
        values = dataset.column(dataset.positions([column.name])[0])
        rows = np.flatnonzero(function.outside(values) & trained_on)
        if len(rows):
            wording = N_(
                "{feature} needs values {domain}, but {column} is {value} in row {row} of the data, not counting a "
                "header (such rows: {count}). Correct them, or choose another transform (--transform)."
            )
            raise Refusal(
                "outside-domain",
                wording,
                feature=transform.columns[j].name,
                domain=Notice("", function.domain),
                column=column.name,
                value=float(values[rows[0]]),
                row=int(rows[0]) + 1,
                count=len(rows),
            )


def _check_products(pipeline: Pipeline, inputs: Dataset, spec: ModelSpec) -> None:
    width = len(inputs.columns) + derived_width(inputs.columns, spec)
    try:
        limits.check_shape(len(inputs), width)  # before the products are even named
        if spec.pca:  # the model sees only their components
            limits.check_cells(len(inputs), width)
        else:
            check_size(pipeline, inputs, spec)
    except Refusal as refusal:
        wording = N_("Degree {degree} makes {count} features. {why} Or lower the degree (--degree).")
        raise Refusal("too-many-features", wording, degree=spec.degree, count=width, why=refusal.notice) from refusal


def with_derived(distributions: list[str], steps: Sequence[FeatureStep], spec: ModelSpec) -> list[str]:
    """Each feature's distribution. A derived one has that of its sources if they agree, or else the model's default."""
    if not distributions:
        return []
    usual = next(offer.name for offer in spec.classifier.distributions if offer.numbers)

    def common(features: Sequence[int]) -> str:
        found = {distributions[j] for j in features}
        return found.pop() if len(found) == 1 else usual

    for step in steps:
        if isinstance(step, Products):
            distributions = distributions + [common(term) for term in step.terms]
        if isinstance(step, PrincipalComponents):
            distributions = [common(step.sources)] * step.count + [distributions[j] for j in step.others]
    return distributions


def drawing_spread(frame: float, pipeline: Pipeline) -> Floats:
    """r for each feature of a drawing: a tenth of the range that it has over the frame."""
    spread = np.full(len(pipeline.features), frame / 10)
    transform = pipeline.step(Transform)
    products = pipeline.step(Products)
    if pipeline.step(PrincipalComponents) or not (transform or products):
        return spread
    inputs = len(pipeline.inputs)
    values: Floats = np.linspace(-frame / 2, frame / 2, 201)[:, None].repeat(inputs, axis=1)
    if transform:
        values = transform.apply(values)
    spread[:inputs] = (np.nanmax(values, axis=0) - np.nanmin(values, axis=0)) / 10
    if products:  # for a product, a tenth of the largest absolute value that it takes in the frame
        largest = products.apply(np.nanmax(abs(values), axis=0)[None])[0]
        spread[inputs : len(largest)] = largest[inputs:] / 10
    return spread
