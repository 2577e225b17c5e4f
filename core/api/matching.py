"""Other rows in a model's own terms."""

from dataclasses import replace

from ..data.columns import styled
from ..data.conversion import Texts, query_rows
from ..data.dataset import Dataset
from ..data.values import positions_among
from ..fitting.model import Model
from ..notices import Notice


def matched_to(model: Model, data: Dataset, notices: list[Notice] | None = None) -> Dataset:
    """The rows with exactly the model's columns and levels, and with all its classes among their own.

    Two tables number their words and classes separately, so these are matched by name. New sentences become
    further levels. What is ignored or taken for a gap is added to `notices`.
    """
    if data.columns != model.input_columns:
        texts: Texts = dict.fromkeys(model.bags)
        rows = query_rows(data, model.input_columns, model.header, texts, notices)
        columns = list(model.input_columns)
        for name, own in texts.items():
            if own is not None:
                j = model.inputs.index(name)
                columns[j], rows[:, j] = columns[j].with_texts(own, rows[:, j])
        data = replace(data, columns=tuple(columns)).with_rows(rows, data.labels)
    found = positions_among(model.classes, data.class_names)
    own_names = list(data.class_names)
    for at, k in enumerate(found):
        if k is not None and model.classes[k] not in data.class_names:  # another spelling of the model's class
            own_names[at] = model.classes[k]
    if tuple(own_names) == data.class_names and set(model.classes) <= set(own_names):
        return data
    names = list(dict.fromkeys([*model.classes, *own_names]))
    return data.relabelled(styled(names), [names.index(name) for name in own_names])
