"""From the columns that the user chose to the numbers that a classifier works on.

inputs → (steps that code them) → features → (some are dropped) → kept features
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from ...arrays import Floats
from ...caching import cached_property
from ...data.conversion import cell_text, unseen_notice
from ...data.dataset import Column
from ...notices import Notice
from .step import Cells, Drop, FeatureStep, Relation

S = TypeVar("S", bound=FeatureStep)


@dataclass(frozen=True, eq=False)
class Pipeline:
    inputs: tuple[Column, ...]
    steps: tuple[FeatureStep, ...] = ()
    dropped: tuple[Relation, ...] = ()

    @cached_property
    def drop(self) -> Drop:
        return Drop(self.steps[-1].columns if self.steps else self.inputs, self.dropped)

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.drop.inputs)

    @cached_property
    def kept_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.drop.columns)

    def step(self, kind: type[S]) -> S | None:
        return next((step for step in self.steps if isinstance(step, kind)), None)

    def with_inputs(self, inputs: tuple[Column, ...]) -> Pipeline:
        """The same steps, for columns that differ only in their texts."""
        steps: list[FeatureStep] = []
        columns = inputs
        for step in self.steps:
            steps.append(replace(step, inputs=columns))
            columns = steps[-1].columns
        return replace(self, inputs=inputs, steps=tuple(steps))

    def expand(self, rows: Floats) -> Floats:
        """Inputs to features."""
        for step in self.steps:
            rows = step.apply(rows)
        return rows

    def encode(self, rows: Floats) -> Floats:
        """Inputs to kept features."""
        return self.drop.apply(self.expand(rows))

    def decode(self, rows: Floats) -> Floats:
        """Kept features to inputs."""
        for step in (self.drop, *reversed(self.steps)):
            rows = step.invert(rows)
        return rows

    def feature_of(self, j: int) -> int | None:
        """The feature that input j is, if the classifier sees it unchanged and nothing else that is made from it."""
        for step in self.steps:
            position = step.position(j)
            if position is None:
                return None
            j = position
        return j

    def cells(self, j: int) -> Cells | None:
        """For an input of which only the word, the bin or the side of a threshold counts."""
        levels = self.inputs[j].levels
        if levels is not None:
            return Cells(np.arange(len(levels) - 1) + 0.5, np.arange(max(len(levels), 1), dtype=float))
        for step in self.steps:
            position = step.position(j)
            if position is None:
                return step.cells(j)
            j = position
        return None

    def unseen_notices(self, rows: Floats) -> list[Notice]:
        notices = []
        for step in self.steps:
            for j, values in step.unseen(rows).items():
                column = step.inputs[j]
                found = np.unique(values[~np.isnan(values)]).tolist()
                if column.levels is not None:  # a test file's sentences go beyond the training levels
                    found = [value for value in found if value < len(column.levels)]
                if found:
                    shown = [cell_text(column, value) for value in found] if column.levels else found
                    notices.append(unseen_notice(column.name, shown))
            notices += step.notices(rows)
            if step is not self.steps[-1]:  # the last may give thousands of products, which nothing here needs
                rows = step.apply(rows)
        return notices
