"""Finds the columns of 0 and 1, or of a few whole numbers, that a generative model takes for measurements.

They may be measurements after all, so the model is left as it is, and a notice offers to count them.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..data.dataset import Dataset
from ..data.moments import Moments
from ..language import N_
from ..models.naive_bayes import NaiveBayes
from ..notices import Notice
from .selection import chosen_features, distribution_of
from .spec import ModelSpec

FEW_VALUES = 7  # as on the longest of the usual rating scales
ROWS_PER_VALUE = 3  # with fewer, they are more likely the coordinates of a few points
FIRST_ROWS = 100  # are enough to rule out most columns


def whole_number_notices(dataset: Dataset, features: Dataset, moments: Moments, spec: ModelSpec) -> list[Notice]:
    """At most one. `features` are those of the model, and `moments` are theirs."""
    binary = _still_gaussian(_binary_columns(features, moments), dataset, features, spec)
    categories = _offered_as_categories(dataset, features, spec)
    if not set(binary).issuperset(categories):
        wording = N_(
            "Only a few whole numbers occur in {columns}. If they are categories, naive Bayes can count them "
            "(--model naive-bayes --categorical)."
        )
        notice = Notice("few-values", wording, columns=categories)
        title = Notice("", N_("Count as categories"))
        return [notice.offering(title, model=NaiveBayes.name, categorical=(*spec.categorical, *categories))]
    if binary:
        wording = N_(
            "Only 0 and 1 occur in {columns}, which a Gaussian fits poorly. Naive Bayes can take such a column as "
            "Bernoulli (--model naive-bayes --bernoulli)."
        )
        inputs = [dataset.names[j] for j in chosen_features(dataset, spec)]
        remedy = {"model": NaiveBayes.name, "bernoulli": (*spec.bernoulli, *binary), "features": inputs}
        return [Notice("binary-column", wording, columns=binary).offering(Notice("", N_("Use Bernoulli")), **remedy)]
    return []


def _offered_as_categories(dataset: Dataset, features: Dataset, spec: ModelSpec) -> list[str]:
    """Another model is worth giving up only for a table that has words, and no measurement at all."""
    if dataset.picture:
        return []
    if spec.classifier is NaiveBayes:
        return _still_gaussian(_few_valued_columns(features), dataset, features, spec)
    if all(column.numeric for column in dataset.columns):
        return []
    columns = [dataset.columns[j] for j in chosen_features(dataset, spec.changed(model=NaiveBayes.name))]
    numeric = [column.name for column in columns if column.numeric]
    if len(numeric) == len(columns):
        return []
    names = _still_gaussian(_few_valued_columns(features), dataset, features, spec)
    return names if set(names) == set(numeric) else []


def _still_gaussian(positions: list[int], dataset: Dataset, features: Dataset, spec: ModelSpec) -> list[str]:
    """The names of those features that are the table's own columns, and have no other distribution."""
    if not positions:
        return []
    own = set(dataset.columns)
    names = []
    for j in positions:
        column = features.columns[j]
        offer = distribution_of(column, spec)
        if column.numeric and column in own and (offer is None or offer.name == "gaussian"):
            names.append(column.name)
    return names


def _binary_columns(features: Dataset, moments: Moments) -> list[int]:
    # A column of 0 and 1 with mean m has the variance m (1 − m), so the moments find the few that need reading.
    variances = moments.deviations**2
    likely = np.flatnonzero((variances > 0) & (abs(variances - moments.centre * (1 - moments.centre)) < 1e-8))
    return [j for j in likely.tolist() if features.columns[j].numeric and _is_binary(features.column(j))]


def _is_binary(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1) | np.isnan(values)).all())


def _few_valued_columns(features: Dataset) -> list[int]:
    first_rows = features.blocks[0].values[:FIRST_ROWS]
    whole = ((first_rows == first_rows.round()) | np.isnan(first_rows)).all(axis=0)
    found = []
    for j in np.flatnonzero(whole).tolist():
        may_be_few = features.columns[j].numeric and len(_distinct(first_rows[:, j])) <= FEW_VALUES
        if may_be_few and _has_few_values(features.column(j)):
            found.append(j)
    return found


def _has_few_values(values: Floats) -> bool:
    distinct = _distinct(values)
    most = min(FEW_VALUES, int(np.count_nonzero(~np.isnan(values))) // ROWS_PER_VALUE)
    return 1 < len(distinct) <= most and bool((distinct == distinct.round()).all())


def _distinct(values: Floats) -> Floats:
    return np.unique(values[~np.isnan(values)])
