"""A table of predictions with its gaps filled, and a column `filled` that names what was made up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Flags, Floats
from ...data.conversion import cell_text
from ...data.dataset import Dataset
from ...data.numbers import as_number
from ...fitting.filling import fill_gaps, unfilled_notices
from ...fitting.model import Model
from ...notices import Notice
from ..spreadsheet import with_added

if TYPE_CHECKING:
    from ..queries import Query

Cells = Iterator[list[object]]


def filled_query_rows(model: Model, query: Query, cells: Cells) -> tuple[Cells, list[Notice]]:
    """A category that training never met counts as a gap, but it is the user's, so its cell stays."""
    return _filled(model.for_texts(query.columns), cells, query.rows, query.gaps, query.positions)


def filled_dataset_rows(model: Model, dataset: Dataset, cells: Cells) -> tuple[Cells, list[Notice]]:
    """`cells` has every row of the dataset, with its own columns first."""
    positions = dataset.positions(model.inputs)
    rows = dataset.select(positions).values
    return _filled(model, cells, rows, np.isnan(rows), positions)


def _filled(
    model: Model, cells: Cells, rows: Floats, gaps: Flags, positions: Sequence[int]
) -> tuple[Cells, list[Notice]]:
    """`positions` are those of the model's inputs among the cells."""
    filled = fill_gaps(model, rows)
    made_up = gaps & ~np.isnan(filled)
    changed = np.flatnonzero(made_up.any(axis=0)).tolist()

    def lines() -> Cells:
        header = [str(name) for name in next(cells)]
        at = header.index("predicted")
        yield [*with_added(header[:at], ["filled"]), *header[at:]]
        for line, values, is_made_up in zip(cells, filled, made_up, strict=True):
            for j in changed:
                column = model.input_columns[j]
                # A column with a unit or a decimal comma becomes plain numbers, so that it is written in one way.
                is_respelt = column.numeric and as_number(str(line[positions[j]])) != values[j]
                if is_made_up[j] or is_respelt:
                    line[positions[j]] = cell_text(column, float(values[j]))
            names = [model.inputs[j] for j in changed if is_made_up[j]]
            yield [*line[:at], ", ".join(names), *line[at:]]

    return lines(), unfilled_notices(model, gaps & ~made_up)
