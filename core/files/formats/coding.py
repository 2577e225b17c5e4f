"""A model file's `coding`: the columns that a row must have, and how they become features."""

from typing import Self

from msgspec import Struct, field

from ... import limits
from ...fitting.steps.derived import Products, Transform, product_count
from ...fitting.steps.pipeline import Pipeline
from ...fitting.steps.step import FeatureStep, Indicators, Relation
from .columns import SavedColumn


class _Relation(Struct):
    feature: int
    offset: float
    weights: dict[int, float]


class _Products(Struct):
    factors: tuple[int, ...]
    degree: int


class SavedCoding(Struct):
    """The outcomes of naive Bayes's discrete columns are not here, but with their counts in `fitted`."""

    inputs: tuple[SavedColumn, ...]
    indicators: dict[int, tuple[int, ...]]
    dropped: tuple[_Relation, ...] = field(default=(), name="aside")
    transforms: dict[int, str] = {}
    products: _Products | None = None

    @classmethod
    def of(cls, pipeline: Pipeline) -> Self:
        indicators = pipeline.step(Indicators)
        transform, products = pipeline.step(Transform), pipeline.step(Products)
        return cls(
            inputs=tuple(map(SavedColumn.of, pipeline.inputs)),
            indicators=indicators.levels if indicators else {},
            dropped=tuple(_Relation(r.feature, r.offset, r.weights) for r in pipeline.dropped),
            transforms=transform.functions if transform else {},
            products=_Products(products.factors, products.degree) if products else None,
        )

    def restored(self) -> Pipeline:
        inputs = tuple(column.restored() for column in self.inputs)
        steps: list[FeatureStep] = [Transform(inputs, self.transforms)] if self.transforms else []
        if products := self.products:
            if products.degree not in (2, 3) or product_count(len(products.factors), products.degree) > limits.COLUMNS:
                raise ValueError("the products are beyond the limits")
            steps.append(Products(steps[-1].columns if steps else inputs, products.factors, products.degree))
        if self.indicators:
            steps.append(Indicators(steps[-1].columns if steps else inputs, self.indicators))
        return Pipeline(inputs, tuple(steps), tuple(Relation(r.feature, r.offset, r.weights) for r in self.dropped))
