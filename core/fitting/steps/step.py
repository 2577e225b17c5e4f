"""What a step from some columns to others provides, and the three simplest: `Choose`, `Drop` and `Indicators`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...caching import cached_property
from ...data.blocks import FEW_COLUMNS, Block, ColumnsOf
from ...data.dataset import Column, Dataset
from ...notices import Notice
from ...progress import tracked


class Cells(NamedTuple):
    """The intervals of a column within which a model's answer is the same."""

    edges: Floats  # between them
    values: Floats  # one inside each


@dataclass(frozen=True)
class FeatureStep(ABC):
    """A frozen dataclass. Equal steps do the same, so a block can keep the result of the last one."""

    inputs: tuple[Column, ...]

    @property
    @abstractmethod
    def columns(self) -> tuple[Column, ...]:
        """What it gives."""

    @abstractmethod
    def apply(self, rows: Floats) -> Floats: ...

    @abstractmethod
    def invert(self, rows: Floats) -> Floats:
        """Inputs that give these rows, or as near as any can."""

    @abstractmethod
    def position(self, j: int) -> int | None:
        """Where input j comes out, if it passes unchanged and nothing else is made from it."""

    def cells(self, j: int) -> Cells | None:
        return None

    def unseen(self, rows: Floats) -> dict[int, Floats]:
        """By input, the values that become gaps because training never met them."""
        return {}

    def notices(self, rows: Floats) -> list[Notice]:
        """What else the user should know about what it does to these rows."""
        return []

    def on(self, dataset: Dataset) -> Dataset:
        blocks = tuple(self._on_block(block) for block in tracked(dataset.blocks))
        return replace(dataset, columns=self.columns, blocks=blocks)

    def kept_result(self, block: Block) -> Block | None:
        step, result = block.memo.get(type(self), (None, None))
        return result if step == self else None

    def _on_block(self, block: Block) -> Block:
        """A narrow result is cached, and its moments with it, so that an edit redoes only its own block."""
        result = self.kept_result(block)
        if result is None:
            result = Block(self.apply(block.values), block.labels)
            if len(self.columns) <= FEW_COLUMNS:
                block.memo[type(self)] = self, result
        return result


@dataclass(frozen=True)
class Choose(FeatureStep):
    """Keeps some columns."""

    chosen: tuple[int, ...]

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(self.inputs[j] for j in self.chosen)

    def apply(self, rows: Floats) -> Floats:
        return rows.take(self.chosen, axis=1)

    def invert(self, rows: Floats) -> Floats:
        inputs = np.full((len(rows), len(self.inputs)), np.nan)
        inputs[:, self.chosen] = rows
        return inputs

    def position(self, j: int) -> int | None:
        return self.chosen.index(j) if j in self.chosen else None

    def on(self, dataset: Dataset) -> Dataset:
        return dataset if self._keeps_all else super().on(dataset)

    def rows_to_do(self, dataset: Dataset) -> int:
        """Those in the blocks that do not have the result yet."""
        if self._keeps_all:
            return 0
        return sum(len(block) for block in dataset.blocks if self.kept_result(block) is None)

    @property
    def _keeps_all(self) -> bool:
        return self.chosen == tuple(range(len(self.inputs)))


@dataclass(frozen=True)
class Relation:
    """A dropped feature is offset + Σ weight · (a kept feature)."""

    feature: int
    offset: float
    weights: dict[int, float]  # by position among the kept features; empty for a constant


@dataclass(frozen=True)
class Drop(FeatureStep):
    """Drops the features that add nothing."""

    relations: tuple[Relation, ...] = ()

    @cached_property
    def kept(self) -> list[int]:
        dropped = {relation.feature for relation in self.relations}
        return [j for j in range(len(self.inputs)) if j not in dropped]

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {j: at for at, j in enumerate(self.kept)}

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(self.inputs[j] for j in self.kept)

    def apply(self, rows: Floats) -> Floats:
        return rows.take(self.kept, axis=1) if self.relations else rows

    def _on_block(self, block: Block) -> Block:
        if self.relations and len(self.kept) > FEW_COLUMNS:
            return ColumnsOf(block, self.kept)
        return super()._on_block(block)

    def invert(self, rows: Floats) -> Floats:
        features = np.empty((len(rows), len(self.inputs)))
        features[:, self.kept] = rows
        for relation in self.relations:
            terms = rows[:, list(relation.weights)] @ list(relation.weights.values())
            features[:, relation.feature] = relation.offset + terms
        return features

    def position(self, j: int) -> int | None:
        return self._positions.get(j)

    def directions(self, features: list[int]) -> tuple[Floats, Floats]:
        """P (kept, features) and offsets, such that these features are (the kept ones) P + offsets."""
        relations = {relation.feature: relation for relation in self.relations}
        P = np.zeros((len(self.kept), len(features)))
        offsets = np.zeros(len(features))
        for at, j in enumerate(features):
            relation = relations.get(j)
            if relation:
                P[list(relation.weights), at] = list(relation.weights.values())
                offsets[at] = relation.offset
            else:
                P[self._positions[j], at] = 1.0
        return P, offsets


@dataclass(frozen=True)
class Indicators(FeatureStep):
    """Codes a text column as 0/1 indicators, one for each of its values but the first."""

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
        levels = {j: tuple(np.flatnonzero(flags).tolist()) or (0,) for j, flags in seen.items()}
        return cls(dataset.columns, levels)

    @cached_property
    def sources(self) -> list[tuple[int, int | None]]:
        """For each column that it gives: its input, and the level that it indicates."""
        found: list[tuple[int, int | None]] = []
        for j in range(len(self.inputs)):
            seen = self.levels.get(j)
            if seen is None:
                found.append((j, None))
            else:  # a column with a single level keeps its indicator
                found += [(j, level) for level in seen[1:] or seen]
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
            if level is None:
                columns.append(source)
            else:
                assert source.levels is not None
                columns.append(Column(f"{source.name}={source.levels[level]}"))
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
