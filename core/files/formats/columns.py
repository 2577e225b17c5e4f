"""A column, as both saved formats describe it."""

from typing import Self

from msgspec import Struct

from ...data.dataset import Column


class SavedColumn(Struct):
    name: str
    levels: tuple[str, ...] | None = None
    identifier: bool = False
    stray: tuple[int, str] | None = None
    sentences: bool = False

    @classmethod
    def of(cls, column: Column) -> Self:
        return cls(column.name, column.levels, column.identifier, column.stray, column.sentences)

    def restored(self) -> Column:
        return Column(self.name, self.levels, self.identifier, self.stray, self.sentences)
