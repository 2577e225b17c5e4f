"""A model's predictions for a table, as rows to write."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from ...analysis.evaluation.cross_validation import Evaluation
from ...analysis.evaluation.predictions import Predictions
from ...arrays import Flags, Integers
from ...data.blocks import UNLABELLED
from ...data.dataset import Dataset, unknown_column
from ...fitting.folds import NO_FOLD
from ...fitting.model import Model
from ...fitting.naming import matching_all
from ...notices import Notice
from ...progress import tracked
from ..spreadsheet import point_rows, with_added

if TYPE_CHECKING:
    from ..tables.queries import Query

BATCH = 4096


def prediction_rows(model: Model, query: Query) -> tuple[Iterator[list[object]], list[Notice]]:
    """The table's own columns, `predicted`, and then each class's posterior and risk; and the notices about them."""
    model = model.for_texts(query.columns)
    outputs = model.numbers(model.outputs_of(query.rows))
    chosen = model.choices_of(query.rows)
    table = query.table
    names = model.answer_names

    def rows() -> Iterator[list[object]]:
        yield with_added(table.names, ["predicted", *model.number_names])
        for at in tracked(range(0, len(table), BATCH)):
            cells = zip(*(column[at : at + BATCH].to_pylist() for column in table.columns), strict=True)
            answers = zip(chosen[at : at + BATCH].tolist(), outputs[at : at + BATCH].tolist(), strict=True)
            yield from ([*given, names[k], *numbers] for given, (k, numbers) in zip(cells, answers, strict=True))

    return rows(), [*query.notices, *model.answer_notices(query.rows, chosen)]


def answered_rows(
    model: Model, dataset: Dataset, predictions: Predictions, folds: Integers | None = None, wanted: Flags | None = None
) -> Iterator[list[object]]:
    """A dataset's own columns and class, `predicted`, the posteriors, and any folds; of every row, or those wanted."""
    model = replace(model, classes=predictions.classes)  # the folds may know a class that has no complete row
    rows, names = point_rows(dataset), model.answer_names
    yield with_added(map(str, next(rows)), ["predicted", *model.number_names, *([] if folds is None else ["fold"])])
    for at in tracked(range(0, len(dataset), BATCH)):
        numbers = model.numbers(model.classifier.outputs(predictions.scores_of(slice(at, at + BATCH))))
        for row, own in enumerate(numbers.tolist(), at):
            cells = next(rows)
            if wanted is None or wanted[row]:
                fold = [] if folds is None else ["" if folds[row] == NO_FOLD else int(folds[row]) + 1]
                yield [*cells, names[predictions.chosen[row]], *own, *fold]


def judged_rows(model: Model, dataset: Dataset, evaluation: Evaluation) -> Iterator[list[object]]:
    """The rows that were judged. `fold` counts from 1, and is empty for rows that were in none."""
    folds = np.full(len(dataset), NO_FOLD) if evaluation.folds is None else evaluation.folds
    return answered_rows(model, dataset, evaluation.predictions, folds, evaluation.predictions.truth != UNLABELLED)


def only_columns(rows: Iterator[list[object]], patterns: Sequence[str]) -> Iterator[list[object]]:
    """In the order given. A name that the header lacks is refused at once."""
    header = [str(name) for name in next(rows)]
    names = matching_all(patterns, header)
    for name in names:
        if name not in header:
            raise unknown_column(name, header)
    positions = [header.index(name) for name in names]
    return chain([list[object](names)], ([row[j] for j in positions] for row in rows))
