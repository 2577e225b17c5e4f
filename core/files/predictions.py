"""A model's predictions for a table, as rows to write."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ..fitting.model import Model
from ..notices import Notice
from ..progress import tracked

if TYPE_CHECKING:
    from .tables.queries import Query

BATCH = 4096


def prediction_header(model: Model, names: Iterable[str]) -> list[object]:
    """The input's columns and the added ones. An input column with the name of an added one is renamed."""
    added = ["predicted", *model.number_names]
    return [*(f"{name} (input)" if name in added else name for name in names), *added]


def prediction_rows(model: Model, query: Query) -> tuple[Iterator[list[object]], list[Notice]]:
    """The table's own columns, `predicted`, and then each class's posterior and risk; and the notices about them."""
    model = model.for_texts(query.columns)
    outputs = model.numbers(model.posterior(query.rows))
    chosen = model.choose(query.rows)
    table = query.table
    names = model.answer_names

    def rows() -> Iterator[list[object]]:
        yield prediction_header(model, table.names)
        for at in tracked(range(0, len(table), BATCH)):
            cells = zip(*(column[at : at + BATCH].to_pylist() for column in table.columns), strict=True)
            answers = zip(chosen[at : at + BATCH].tolist(), outputs[at : at + BATCH].tolist(), strict=True)
            yield from ([*given, names[k], *numbers] for given, (k, numbers) in zip(cells, answers, strict=True))

    return rows(), [*query.notices, *model.answer_notices(query.rows, chosen)]
