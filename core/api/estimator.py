"""What `genclf.sklearn.Classifier` needs of a model, apart from scikit-learn itself."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats, Integers
from ..data.conversion import query_rows
from ..data.frames import as_array as as_array
from ..data.frames import frame_names
from ..data.values import is_gap
from ..fitting.model import Model
from ..fitting.spec import ModelSpec
from ..language import N_
from ..notices import Notice, Refusal


def is_probabilistic(name: object) -> bool:
    try:
        return ModelSpec(model=str(name)).classifier.output == "posterior"
    except Refusal:  # the real fit says what is wrong
        return True


def present(labels: NDArray[Any]) -> Flags:
    """Which rows have a class."""
    if labels.dtype.kind in "biu":
        return np.ones(len(labels), bool)
    return np.array([not is_gap(label) for label in labels.tolist()], bool)


def sorted_classes(model: Model, dtype: np.dtype[Any]) -> tuple[NDArray[Any], Integers]:
    """The classes as NumPy sorts them, which puts "10" before "9", and the position of each in `model.classes`."""
    classes = np.array(model.originals or model.classes, dtype)
    order = np.argsort(classes, kind="stable")
    return classes[order], order


def input_rows(model: Model, table: Any, names: Sequence[str]) -> Floats:
    """The model's inputs, from a table with the training table's columns in order, whatever it calls them."""
    if hasattr(table, "iloc"):
        return query_rows(table.set_axis(list(names), axis=1), model.input_columns)
    if frame_names(table) is not None:
        return query_rows(table, model.input_columns)
    if table.dtype.kind in "biuf" and not all(column.numeric for column in model.input_columns):
        table = table.astype(object)  # here a number is a category's own value, never its position
    if model.inputs != tuple(names):
        table = table[:, [names.index(name) for name in model.inputs]]
    return query_rows(table, model.input_columns)


def fallback_notice(count: int) -> Notice:
    wording = N_(
        "Rows that this model cannot answer, and that get the commonest class instead: {count}. "
        "Fill their gaps, or use a generative model with an alpha above 0."
    )
    return Notice("no-answer", wording, count=count)
