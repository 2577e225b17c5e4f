"""Checks that a column's values suit its distribution."""

from collections.abc import Iterator

import numpy as np

from ..data.dataset import Dataset
from ..data.moments import Moments
from ..language import N_
from ..notices import Notice, Refusal
from .selection import distribution_of
from .spec import ModelSpec


def check_counts(dataset: Dataset, spec: ModelSpec) -> None:
    if not spec.multinomial:
        return
    columns = [j for j in dataset.positions(spec.multinomial) if dataset.columns[j].numeric]
    for block, start in zip(dataset.blocks if columns else (), dataset.starts.tolist(), strict=False):
        negative = np.argwhere(block.values.take(columns, axis=1) < 0)
        if len(negative):
            row, j = negative[0].tolist()
            wording = N_("Row {row} of {column} is {value}, but a count cannot be negative.")
            name, value = dataset.columns[columns[j]].name, float(block.values[row, columns[j]])
            raise Refusal("bad-setting", wording, row=start + row + 1, column=name, value=value)


def binary_columns(inputs: Dataset, features: Dataset, moments: Moments, spec: ModelSpec) -> Iterator[Notice]:
    """Offers Bernoulli for the columns of 0 and 1 that a generative model takes for measurements."""
    # A column of 0 and 1 with mean m has the variance m (1 − m), so the moments find the few that need reading.
    variances = moments.deviations**2
    likely = np.flatnonzero((variances > 0) & (abs(variances - moments.centre * (1 - moments.centre)) < 1e-8))
    own, names = set(inputs.columns) if len(likely) else set(), []
    for j in likely.tolist():
        column, offer = features.columns[j], distribution_of(features.columns[j], spec)
        if column.numeric and column in own and (offer is None or offer.name == "gaussian"):
            values = features.column(j)
            if not ((values != 0) & (values != 1) & ~np.isnan(values)).any():
                names.append(column.name)
    if names:
        wording = N_(
            "Only 0 and 1 occur in {columns}, which a Gaussian fits poorly. Naive Bayes can take such a column as "
            "Bernoulli (--model naive-bayes --bernoulli)."
        )
        remedy = {"model": "naive-bayes", "bernoulli": (*spec.bernoulli, *names), "features": inputs.names}
        yield Notice("binary-column", wording, columns=names).offering(Notice("", N_("Use Bernoulli")), **remedy)
