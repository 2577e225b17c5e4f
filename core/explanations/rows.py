"""The dataset as a table of rows, each with the model's answer."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..analysis import Analysis
from ..arrays import Floats, Integers
from ..content.elements import Exp
from ..content.numbers import number
from ..data.blocks import UNLABELLED
from ..data.cells import cell_text
from ..evaluation.predictions import Predictions
from ..language import _
from ..models.decision import NO_ANSWER

CLASS, PREDICTED = 0, 1


@dataclass(frozen=True, eq=False)
class Rows:
    """The columns are the class, the prediction, the model's outputs, and then the dataset's own."""

    analysis: Analysis
    predictions: Predictions | None  # None while the answers are pending

    def __len__(self) -> int:
        return len(self.analysis.document.dataset)

    @cached_property
    def headings(self) -> list[str]:
        dataset, model = self.analysis.document.dataset, self.analysis.model
        return [
            dataset.label,
            _("predicted"),
            *(model.output_names if model and self.analysis.decides else ()),
            *dataset.names,
        ]

    def feature(self, column: int) -> int | None:
        """The dataset's column that stands here, if any."""
        at = column - len(self.headings) + len(self.analysis.document.dataset.columns)
        return at if at >= 0 else None

    def wrong(self, row: int) -> bool:
        return bool(
            self.predictions
            and self.predictions.evaluated[row]
            and self.predictions.truth[row] != self.predictions.chosen[row]
        )

    def text(self, row: int, column: int, exact: bool = False) -> str:
        dataset, model = self.analysis.document.dataset, self.analysis.model
        values, label = dataset.row(row)
        if (j := self.feature(column)) is not None:
            text = cell_text(dataset.columns[j], float(values[j]))
            return text if exact or len(text) < 11 or not dataset.columns[j].numeric else f"{values[j]:.10g}"
        if column == CLASS:
            return "" if label == UNLABELLED else dataset.class_names[label]
        if not (self.predictions and model):
            return "…" if self.analysis.decides else ""
        if self.predictions.chosen[row] == NO_ANSWER:
            return ""
        if column == PREDICTED:
            return model.classes[self.predictions.chosen[row]]
        value = float(self._outputs(self.predictions.scores[row : row + 1])[0, column - 2])
        shown = Exp(value) if model.probabilistic else value
        return repr(math.exp(value) if model.probabilistic else value) if exact else number(shown)

    def order(self, column: int, descending: bool) -> Integers:
        """The rows sorted by a column, with gaps last."""
        dataset = self.analysis.document.dataset
        if (j := self.feature(column)) is not None:
            keys = dataset.column(j)
        elif column == CLASS or not self.predictions:
            keys = np.where(dataset.labels < 0, np.nan, dataset.labels)
        elif column == PREDICTED:
            keys = np.where(self.predictions.chosen < 0, np.nan, self.predictions.chosen)
        else:
            keys = self._outputs(self.predictions.scores)[:, column - 2]
        return np.argsort(-keys if descending else keys, kind="stable")

    def _outputs(self, scores: Floats) -> Floats:
        """A posterior stays a logarithm, so that a tiny one is neither shown nor sorted as 0."""
        assert self.analysis.model
        if not self.analysis.model.probabilistic:
            return self.analysis.model.classifier.outputs(scores)
        with np.errstate(invalid="ignore"):
            return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
