"""Tables to export, and above all rows with a model's predictions. Each has its header first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.casewise import casewise
from ...analysis.document import Scheme
from ...analysis.evaluation.cross_validation import Evaluation
from ...analysis.evaluation.predictions import Predictions
from ...analysis.outliers import scores
from ...analysis.statistics import statistics_of
from ...arrays import Flags, Integers
from ...data.blocks import UNLABELLED
from ...data.dataset import Dataset, unknown_column
from ...fitting.folds import NO_FOLD
from ...fitting.model import Model
from ...fitting.naming import matching
from ...fitting.typicality import typicality_notices
from ...language import N_
from ...notices import Notice, Refusal
from ...plane.scene import Scene
from ...progress import tracked
from .. import spreadsheet
from ..disk import PathLike
from ..spreadsheet import CsvRows, point_rows, with_added

if TYPE_CHECKING:
    from ..queries import Query

BATCH = 4096  # rows that are turned into Python's own values at a time
ROW_NUMBER = -1  # stands for the position of a column that numbers the rows from 1


def offered_columns(header: Sequence[str]) -> dict[int, str]:
    """What can be chosen, by position: `row`, which numbers the rows unless a column has that name, and the columns."""
    columns = dict(enumerate(header))
    if "row" in header:
        return columns
    return {ROW_NUMBER: "row", **columns}


@dataclass(frozen=True, eq=False)
class ColumnChoice:
    """The columns that a file gets, and what they are called there."""

    columns: Sequence[tuple[int, str]]  # each one's position among `offered_columns`, and its name

    def __post_init__(self) -> None:
        if not self.columns:
            raise Refusal("no-columns", N_("Tick at least one column."))
        name, count = Counter(name for _position, name in self.columns).most_common(1)[0]
        if count > 1:
            raise Refusal("same-name", N_("Two columns are called “{name}”. Rename one of them."), name=name)

    @classmethod
    def typed(cls, entries: Sequence[str], header: Sequence[str]) -> ColumnChoice:
        """Each entry is a column's name, a pattern with `*`, or NAME=NEW."""
        positions = {name: j for j, name in offered_columns(header).items()}
        columns: list[tuple[int, str]] = []
        for entry in entries:
            renaming = _renaming(entry, positions)
            if renaming:
                columns.append(renaming)
                continue
            taken = {j for j, _name in columns}
            for name in matching(entry, header):
                if name not in positions:
                    raise unknown_column(name.rpartition("=")[0] or name, list(positions))
                if name == entry or positions[name] not in taken:
                    columns.append((positions[name], name))
        return cls(list(dict.fromkeys(columns)))

    def of(self, cells: CsvRows) -> Iterator[list[object]]:
        yield [name for _position, name in self.columns]
        for number, row in enumerate(islice(cells, 1, None), 1):
            yield [number if j == ROW_NUMBER else row[j] for j, _name in self.columns]


def _renaming(entry: str, positions: Mapping[str, int]) -> tuple[int, str] | None:
    """The position and the new name in NAME=NEW. A name may itself hold =, so the longest that fits is meant."""
    if entry in positions:
        return None
    parts = entry.split("=")
    for cut in reversed(range(1, len(parts))):
        name = "=".join(parts[:cut]).strip()
        if name in positions:
            new_name = "=".join(parts[cut:]).strip()
            return positions[name], new_name or name
    return None


@dataclass(frozen=True, eq=False)
class Rows:
    cells: CsvRows
    columns: ColumnChoice | None = None  # None keeps them all
    notices: Sequence[Notice] = ()  # about the cells


def write_csv(path: PathLike, rows: Rows) -> list[Notice]:
    spreadsheet.write_csv(path, rows.columns.of(rows.cells) if rows.columns else rows.cells)
    return list(rows.notices)


def prediction_rows(model: Model, query: Query) -> tuple[Iterator[list[object]], list[Notice]]:
    """The table's own columns, `predicted`, each class's posterior and risk, and `typicality`; and the notices."""
    model = model.for_texts(query.columns)
    outputs = model.numbers(model.outputs_of(query.rows))
    chosen = model.choices_of(query.rows)
    added = ["predicted", *model.number_names]
    notices = [*query.notices, *model.answer_notices(query.rows, chosen)]
    if model.has_typicality:
        typicality = model.typicality_of(query.rows)
        outputs = np.column_stack([outputs, typicality])
        added.append("typicality")
        notices += typicality_notices(typicality, model.spec)
    table = query.table
    names = model.answer_names

    def rows() -> Iterator[list[object]]:
        yield with_added(table.names, added)
        for start in tracked(range(0, len(table), BATCH)):
            batch = slice(start, start + BATCH)
            own_cells = zip(*(table.texts(j, batch).to_pylist() for j in range(len(table.names))), strict=True)
            for cells, k, numbers in zip(own_cells, chosen[batch].tolist(), outputs[batch].tolist(), strict=True):
                yield [*cells, names[k], *numbers]

    return rows(), notices


def scene_rows(scene: Scene, positions: Integers | None = None) -> Iterator[list[object]]:
    """The dataset's own rows, or only those at these positions, each with the prediction that the scene shows."""
    analysis = scene.analysis
    model = analysis.deciding()
    dataset = analysis.document.dataset
    folds = analysis.evaluation(scene.view.held_out_scheme).folds if scene.view.held_out else None
    assert scene.predictions
    if positions is None:
        return _answered_rows(model, dataset, scene.predictions, folds)
    return _numbered_rows(model, dataset, scene.predictions, folds, positions)


def mistaken_test_rows(analysis: Analysis, scheme: Scheme) -> Iterator[list[object]]:
    """The rows of the test file that the model gets wrong."""
    predictions = analysis.evaluation(replace(scheme, kind="test")).predictions
    assert analysis.document.test is not None
    return _numbered_rows(analysis.deciding(), analysis.document.test, predictions, None, predictions.wrong)


def _numbered_rows(
    model: Model, dataset: Dataset, predictions: Predictions, folds: Integers | None, positions: Integers
) -> Iterator[list[object]]:
    wanted = np.isin(np.arange(len(dataset)), positions)
    rows = _answered_rows(model, dataset, predictions, folds, wanted)
    heading = "#" if "row" in dataset.names else "row"
    numbers = [heading, *(np.unique(positions) + 1).tolist()]  # so that each row can be found again
    return ([number, *cells] for number, cells in zip(numbers, rows, strict=True))


def judged_rows(model: Model, dataset: Dataset, evaluation: Evaluation) -> Iterator[list[object]]:
    """The rows that were judged. `fold` counts from 1, and is empty for rows that were in none."""
    folds = np.full(len(dataset), NO_FOLD) if evaluation.folds is None else evaluation.folds
    judged = evaluation.predictions.truth != UNLABELLED
    return _answered_rows(model, dataset, evaluation.predictions, folds, judged)


def _answered_rows(
    model: Model, dataset: Dataset, predictions: Predictions, folds: Integers | None, wanted: Flags | None = None
) -> Iterator[list[object]]:
    """A dataset's own columns and class, `predicted`, the posteriors, and any folds; of every row, or those wanted."""
    model = replace(model, classes=predictions.classes)  # the folds may know a class that has no complete row
    own_rows = point_rows(dataset)
    added = ["predicted", *model.number_names]
    if folds is not None:
        added.append("fold")
    yield with_added(map(str, next(own_rows)), added)
    for start in tracked(range(0, len(dataset), BATCH)):
        class_scores = predictions.scores_of(slice(start, start + BATCH))
        outputs = model.numbers(model.classifier.outputs(class_scores))
        for i, numbers in enumerate(outputs.tolist(), start):
            cells = next(own_rows)
            if wanted is not None and not wanted[i]:
                continue
            row = [*cells, predictions.answer_name(i), *numbers]
            if folds is not None:
                row.append("" if folds[i] == NO_FOLD else int(folds[i]) + 1)
            yield row


def score_rows(analysis: Analysis) -> Iterator[list[object]]:
    """The dataset's own columns, and then the canonical scores: LD1, LD2 and so on, as R calls them."""
    statistics = statistics_of(analysis)
    reason = statistics.why_no_functions
    if reason:
        raise Refusal(reason.code, reason.wording, **reason.values)
    canonical = scores(statistics)
    own_rows = point_rows(analysis.document.dataset)
    header = with_added(map(str, next(own_rows)), [f"LD{r + 1}" for r in range(canonical.shape[1])])
    rows = ([*cells, *numbers.tolist()] for cells, numbers in zip(own_rows, canonical, strict=True))
    return chain([header], rows)


def casewise_rows(analysis: Analysis) -> Iterator[list[object]]:
    """The dataset's own columns and class, and then the casewise statistics."""
    cases = casewise(analysis)
    own_rows = point_rows(analysis.document.dataset)
    functions = [f"LD{r + 1}" for r in range(cases.scores.shape[1])]
    header = with_added(map(str, next(own_rows)), ["predicted", "posterior", "distance2", "typicality", *functions])
    numbers = np.column_stack([cases.posterior, cases.distance2, cases.typicality, cases.scores])
    answers = zip(own_rows, cases.predicted, numbers, strict=True)
    rows = ([*cells, predicted or "", *own.tolist()] for cells, predicted, own in answers)
    return chain([header], rows)


def only_columns(rows: Iterator[list[object]], entries: Sequence[str]) -> Iterator[list[object]]:
    """In the order given, as `ColumnChoice.typed` reads them. A name that the header lacks is refused at once."""
    header = next(rows)
    choice = ColumnChoice.typed(entries, [str(name) for name in header])
    return choice.of(chain([header], rows))
