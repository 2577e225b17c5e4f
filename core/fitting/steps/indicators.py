"""Codes a text column as 0/1 indicators, one for each of its values but the first."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...caching import cached_property
from ...data.dataset import Column, Dataset
from .step import FeatureStep


@dataclass(frozen=True)
class Indicators(FeatureStep):
    levels: dict[int, tuple[int, ...]]  # for each text column, its levels that training met; the first is all zeros

    @classmethod
    def learn(cls, dataset: Dataset) -> Indicators | None:
        """From the rows that will be trained on. None if there is no text."""
        seen = {j: np.zeros(len(column.levels), bool) for j, column in enumerate(dataset.columns) if column.levels}
        if not seen:
            return None
        for block in dataset.blocks:
            used = block.usable
            for j, flags in seen.items():
                flags[block.values[used, j].astype(int)] = True
        return cls(dataset.columns, {j: tuple(np.flatnonzero(flags).tolist()) or (0,) for j, flags in seen.items()})

    @cached_property
    def sources(self) -> list[tuple[int, int | None]]:
        """For each column that it gives: its input, and the level that it indicates."""
        found: list[tuple[int, int | None]] = []
        for j in range(len(self.inputs)):
            seen = self.levels.get(j)
            found += [(j, None)] if seen is None else [(j, level) for level in seen[1:] or seen]
        return found

    @cached_property
    def _starts(self) -> list[int]:
        """The first column that each input gives, and then the number of columns."""
        return np.searchsorted([j for j, _ in self.sources], range(len(self.inputs) + 1)).tolist()

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        columns = []
        for j, level in self.sources:
            source = self.inputs[j]
            columns.append(source if level is None else Column(f"{source.name}={(source.levels or ())[level]}"))
        return tuple(columns)

    def apply(self, rows: Floats) -> Floats:
        coded = rows.take([j for j, _ in self.sources], axis=1)
        for j, seen in self.levels.items():
            indicators = coded[:, self._starts[j] : self._starts[j + 1]]
            indicators[:] = rows[:, j, None] == (seen[1:] or seen)
            indicators[~np.isin(rows[:, j], seen)] = np.nan
        return coded

    def invert(self, rows: Floats) -> Floats:
        inputs = rows.take(self._starts[:-1], axis=1)
        for j, seen in self.levels.items():
            indicators = rows[:, self._starts[j] : self._starts[j + 1]]
            nearest = np.column_stack([np.full(len(rows), 0.5), indicators]).argmax(axis=1)
            inputs[:, j] = np.take(seen, nearest, mode="clip")
        return inputs

    def position(self, j: int) -> int | None:
        return None if j in self.levels else self._starts[j]

    def unseen(self, rows: Floats) -> dict[int, Floats]:
        return {j: rows[~np.isin(rows[:, j], seen), j] for j, seen in self.levels.items()}
