"""Keeps some columns."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...caching import cached_property
from ...data.dataset import Column, Dataset
from .step import FeatureStep


@dataclass(frozen=True)
class Choose(FeatureStep):
    chosen: tuple[int, ...]

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(self.inputs[j] for j in self.chosen)

    def apply(self, rows: Floats) -> Floats:
        return rows.take(self.chosen, axis=1)

    def invert(self, rows: Floats) -> Floats:
        whole = np.full((len(rows), len(self.inputs)), np.nan)
        whole[:, self.chosen] = rows
        return whole

    def position(self, j: int) -> int | None:
        return self.chosen.index(j) if j in self.chosen else None

    def on(self, dataset: Dataset) -> Dataset:
        return dataset if self.chosen == tuple(range(len(self.inputs))) else super().on(dataset)
