"""What a step from some columns to others provides."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...arrays import Floats
from ...data.blocks import NARROW, Block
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
        if (result := self.kept_result(block)) is None:
            result = Block(self.apply(block.values), block.labels)
            if len(self.columns) <= NARROW:
                block.memo[type(self)] = self, result
        return result
