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
        return dataset if self._keeps_all else super().on(dataset)

    def rows_to_do(self, dataset: Dataset) -> int:
        """Those in the blocks that do not have the result yet."""
        return 0 if self._keeps_all else sum(len(block) for block in dataset.blocks if self.kept_result(block) is None)

    @property
    def _keeps_all(self) -> bool:
        return self.chosen == tuple(range(len(self.inputs)))
