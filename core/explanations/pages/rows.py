"""The dataset as a table of rows, each with the model's answer."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.evaluation.predictions import Predictions
from ...analysis.left_out import left_out_typicality
from ...arrays import Floats, Integers
from ...caching import cached_property
from ...content.elements import Exp
from ...content.numbers import number, value_text
from ...data.blocks import UNLABELLED
from ...data.conversion import cell_text
from ...fitting.model import Model
from ...language import _
from ...models.decision import DECLINED
from ...models.densities.density import ATYPICAL
from ...progress import tracked

CLASS = 0  # the positions of the first columns
PREDICTED = 1
FIRST_OUTPUT = 2

NO_NOTE = 0
OUTLYING = 1
LEFT_OUT = 2


@dataclass(frozen=True, eq=False)
class AnsweredRows:
    """The columns are the class, the prediction, the model's outputs and risks, the dataset's own, and then
    the typicality and a note, where there are any.
    """

    analysis: Analysis
    predictions: Predictions | None  # None while the answers are pending
    typicality: Floats | None = None  # (N,), as `typicality_of_rows` gives it; None while it is pending
    _last_outputs: dict[tuple[int, ...], Floats] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.analysis.document.dataset)

    @cached_property
    def headings(self) -> list[str]:
        dataset = self.analysis.document.dataset
        model = self._model
        return [
            dataset.label,
            _("predicted"),
            *(model.number_names if model and self.analysis.decides else ()),
            *dataset.names,
            *self._last_headings,
        ]

    @cached_property
    def _last_headings(self) -> list[str]:
        if self.has_typicality:
            return [_("typicality"), _("note")]
        return [_("note")] if len(self.analysis.document.dataset.left_out.rows) else []

    @property
    def has_typicality(self) -> bool:
        model = self.analysis.model
        return model is not None and model.has_typicality and not self.analysis.document.unanswered

    @property
    def typicality_column(self) -> int | None:
        return len(self.headings) - 2 if self.has_typicality else None

    @property
    def note_column(self) -> int | None:
        return len(self.headings) - 1 if self._last_headings else None

    @cached_property
    def outlying(self) -> Integers:
        """The rows that take part, and are not typical of their own class."""
        if self.typicality is None:
            return np.empty(0, int)
        has_class = self.analysis.document.dataset.labels != UNLABELLED
        return np.flatnonzero(has_class & (self.typicality < ATYPICAL))

    def notes(self, rows: Integers) -> Integers:
        """For each of these rows: `NO_NOTE`, `OUTLYING` or `LEFT_OUT`."""
        notes = np.full(len(rows), NO_NOTE)
        notes[np.isin(rows, self.outlying)] = OUTLYING
        notes[np.isin(rows, self.analysis.document.dataset.left_out.rows)] = LEFT_OUT
        return notes

    @cached_property
    def titles(self) -> list[str]:
        """The headings in the notation of the other tabs. A spreadsheet gets `headings`."""
        titles = list(self.headings)
        model = self._model
        if model and model.probabilistic and self.analysis.decides:
            outputs = [model.symbols.posterior(k) for k in range(len(model.classes))]
            if model.decision.by_risk:
                outputs += [model.symbols.risk(j) for j in range(len(model.classes))]
            titles[FIRST_OUTPUT : FIRST_OUTPUT + len(outputs)] = outputs
        return titles

    @cached_property
    def _model(self) -> Model | None:
        """The folds may know a class that has no complete row, and so is not the model's."""
        model = self.analysis.model
        predictions = self.predictions
        if model and predictions and predictions.classes != model.classes:
            return replace(model, classes=predictions.classes)
        return model

    @property
    def feature_columns(self) -> range:
        end = len(self.headings) - len(self._last_headings)
        return range(end - len(self.analysis.document.dataset.columns), end)

    def feature(self, column: int) -> int | None:
        """The dataset's column that stands here, if any."""
        features = self.feature_columns
        return column - features.start if column in features else None

    def wrong(self, row: int) -> bool:
        return bool(
            self.predictions
            and self.predictions.evaluated[row]
            and self.predictions.chosen[row] not in (self.predictions.truth[row], DECLINED)
        )

    def text(self, row: int, column: int, exact: bool = False) -> str:
        return self.texts(np.array([row]), range(column, column + 1), exact)[0][0]

    def texts(self, rows: Integers, columns: range, exact: bool) -> list[tuple[str, ...]]:
        """Some cells, row by row. `exact` is for a spreadsheet: every digit, and no class if a row is left out."""
        dataset = self.analysis.document.dataset
        values = dataset.rows(rows) if columns[-1] >= self.feature_columns.start else np.empty((len(rows), 0))
        as_text = cell_text if exact else value_text
        outputs = None
        by_column = []
        for column in tracked(columns):
            j = self.feature(column)
            if j is not None:
                by_column.append([as_text(dataset.columns[j], value) for value in values[:, j].tolist()])
            elif column == CLASS:
                names = (*dataset.class_names, "")  # UNLABELLED is the last
                labels = [dataset.row(row)[1] if exact else dataset.given_label(row) for row in rows.tolist()]
                by_column.append([names[label] for label in labels])
            elif column == self.typicality_column:
                by_column.append([self._typicality_text(row, exact) for row in rows.tolist()])
            elif column == self.note_column:
                words = {NO_NOTE: "", OUTLYING: _("outlying"), LEFT_OUT: _("left out")}
                by_column.append([words[note] for note in self.notes(rows).tolist()])
            elif self.predictions is None:
                by_column.append(["…" if self.analysis.decides else ""] * len(rows))
            elif column == PREDICTED:
                by_column.append([self.predictions.answer_name(row) for row in rows])
            else:
                if outputs is None:
                    outputs = self._outputs_of(tuple(rows.tolist()))
                numbers = outputs[:, column - FIRST_OUTPUT].tolist()
                by_column.append([self._output_text(value, column, exact) for value in numbers])
        return list(zip(*by_column, strict=True))

    def _typicality_text(self, row: int, exact: bool) -> str:
        if self.typicality is None:
            return "…"
        chance = float(self.typicality[row])
        if math.isnan(chance):
            return ""
        return repr(chance) if exact else number(chance)

    def _output_text(self, value: float, column: int, exact: bool) -> str:
        assert self.predictions
        if math.isnan(value):
            return ""
        if self.predictions.probabilistic and column - FIRST_OUTPUT < len(self.predictions.classes):
            return repr(math.exp(value)) if exact else number(Exp(value))
        return repr(value) if exact else number(value)

    def _outputs_of(self, rows: tuple[int, ...]) -> Floats:
        """The table asks for a row's cells one at a time, so the last answer is kept."""
        assert self.predictions
        outputs = self._last_outputs.get(rows)
        if outputs is None:
            outputs = self._outputs(self.predictions.scores_of(np.array(rows, int)))
            self._last_outputs.clear()
            self._last_outputs[rows] = outputs
        return outputs

    def order(self, column: int, descending: bool) -> Integers:
        """The rows sorted by a column, with gaps last."""
        dataset = self.analysis.document.dataset
        j = self.feature(column)
        if j is not None:
            keys = dataset.column(j)
        elif column == self.typicality_column and self.typicality is not None:
            keys = self.typicality
        elif column == self.note_column:
            keys = self.notes(np.arange(len(self))).astype(float)
            keys[keys == NO_NOTE] = np.nan
        elif column in (CLASS, self.typicality_column) or not self.predictions:
            labels = dataset.given_labels
            keys = np.where(labels < 0, np.nan, labels)
        elif column == PREDICTED:
            keys = np.array([*range(len(self.predictions.classes) + 1), np.nan])[self.predictions.chosen]
        else:
            batches = (slice(at, at + 2**14) for at in tracked(range(0, len(self), 2**14)))
            outputs = (self._outputs(self.predictions.scores_of(batch)) for batch in batches)
            keys = np.concatenate([of_batch[:, column - FIRST_OUTPUT].copy() for of_batch in outputs])
        return np.argsort(-keys if descending else keys, kind="stable")

    def _outputs(self, scores: Floats) -> Floats:
        """A posterior stays a logarithm, so that a tiny one is neither shown nor sorted as 0."""
        assert self._model
        if not self._model.probabilistic:
            return self._model.classifier.outputs(scores)
        with np.errstate(invalid="ignore"):
            logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        decision = self._model.decision
        return np.hstack([logs, decision.risks(np.exp(logs))]) if decision.by_risk else logs


def typicality_of_rows(analysis: Analysis, training: bool = True) -> Floats:
    """(N,): for a row's own class; or, if that is none of the model's, for the class that it is most like.

    A training row is judged without itself, which may take further fits, so ask off the GUI thread.
    """
    dataset = analysis.document.dataset
    assert analysis.model
    model = analysis.model.for_texts(dataset.columns)
    names = (*dataset.class_names, None)
    positions = np.array([model.classes.index(name) if name in model.classes else UNLABELLED for name in names])
    if training:
        typicality = left_out_typicality(model, dataset).typicality
        unseen = np.flatnonzero(positions[dataset.labels] == UNLABELLED)
    else:
        typicality = np.empty(len(dataset))
        unseen = np.arange(len(dataset))
    by_class = model.class_typicality_of(dataset.rows(unseen).take(dataset.positions(model.inputs), axis=1))
    own = positions[dataset.given_labels[unseen]]
    typicality[unseen] = np.where(own == UNLABELLED, by_class.max(axis=1), by_class[np.arange(len(own)), own])
    return typicality


def rows_of_test_file(analysis: Analysis) -> AnsweredRows:
    """The test file's rows in place of the dataset's, still without their predictions. They are only for listing."""
    document = analysis.document
    assert document.test is not None
    return AnsweredRows(Analysis(replace(document, dataset=document.test), analysis.model), None)
