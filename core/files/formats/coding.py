"""A model file's `coding`: the columns that a row must have, and how they become features."""

from typing import Self

from msgspec import Struct, field

from ...fitting.pipeline import Pipeline
from ...fitting.steps.drop import Relation
from ...fitting.steps.indicators import Indicators
from .columns import SavedColumn


class _Relation(Struct):
    feature: int
    offset: float
    weights: dict[int, float]


class SavedCoding(Struct):
    """The outcomes of naive Bayes's discrete columns are not here, but with their counts in `fitted`."""

    inputs: tuple[SavedColumn, ...]
    indicators: dict[int, tuple[int, ...]]
    dropped: tuple[_Relation, ...] = field(default=(), name="aside")

    @classmethod
    def of(cls, pipeline: Pipeline) -> Self:
        indicators = pipeline.step(Indicators)
        return cls(
            inputs=tuple(map(SavedColumn.of, pipeline.inputs)),
            indicators=indicators.levels if indicators else {},
            dropped=tuple(_Relation(r.feature, r.offset, r.weights) for r in pipeline.dropped),
        )

    def restored(self) -> Pipeline:
        inputs = tuple(column.restored() for column in self.inputs)
        steps = (Indicators(inputs, self.indicators),) if self.indicators else ()
        return Pipeline(inputs, steps, tuple(Relation(r.feature, r.offset, r.weights) for r in self.dropped))
