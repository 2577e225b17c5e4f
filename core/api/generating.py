"""What a generative model makes up: new rows, and the values that a row lacks."""

from __future__ import annotations

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..data.columns import styled
from ..data.conversion import cell_text
from ..data.dataset import Dataset
from ..fitting import sampling
from ..fitting.filling import fill_gaps, unfilled_notices
from ..fitting.fit import fit
from ..fitting.model import Model
from ..fitting.problems.problem import GivenProblem
from ..language import N_
from ..notices import Refusal, warn
from .arguments import check_type


def sample(model: GivenProblem | Model, count: int, seed: int = 0, *, each_class: bool = False) -> Dataset:
    """New rows: each one's class is drawn from the priors, and then its features from that class.

    With `each_class` there are `count` rows of each class, as `genclf sample` gives them.
    """
    if isinstance(model, GivenProblem):
        model = fit(model)
    check_type("model", model, Model)
    if not all(isinstance(number, Integral) and number >= 0 for number in (count, seed)):
        raise Refusal("bad-setting", N_("count and seed must be whole numbers, 0 or more."))
    if each_class:
        samples = sampling.sample_each_class(model, count, seed)
    else:
        like = Dataset(model.input_columns, styled(model.classes), label=model.label)
        samples = sampling.sample(model, like, count, seed)
    warn(sampling.sample_notices(model))
    return samples


def fill(model: Model, X: ArrayLike | Dataset) -> NDArray[Any]:
    """X's columns in the order of `model.inputs`, with a number's expected value or a category's likeliest in each gap.

    It is an array of objects if a column has texts.
    """
    check_type("model", model, Model)
    model, rows, notices = model.query(X)
    filled = fill_gaps(model, rows)
    warn([*notices, *unfilled_notices(model, np.isnan(filled))])
    if all(column.numeric for column in model.input_columns):
        return filled
    cells = filled.astype(object)
    for j, column in enumerate(model.input_columns):
        if not column.numeric:
            cells[:, j] = [cell_text(column, value) or None for value in filled[:, j].tolist()]
    return cells
