"""A column, as both saved formats describe it."""

from typing import Annotated, Literal, Self

import msgspec
from msgspec import Meta, Struct

from ...data.dataset import Column
from ...data.notation import Notation


class SavedNotation(Struct, omit_defaults=True):
    unit: str | None = ""
    decimal: Literal[".", ","] | None = None
    guessed: bool = False
    digits: Annotated[int, Meta(ge=0, le=308)] = 0
    gap_codes: tuple[float, ...] = ()
    value_codes: tuple[float, ...] = ()


class SavedColumn(Struct):
    name: str
    levels: tuple[str, ...] | None = None
    identifier: bool = False
    stray: tuple[int, str] | None = None
    sentences: bool = False
    notation: SavedNotation | None = None

    @classmethod
    def of(cls, column: Column) -> Self:
        notation = msgspec.convert(column.notation, SavedNotation | None, from_attributes=True)
        return cls(column.name, column.levels, column.identifier, column.stray, column.sentences, notation)

    def restored(self) -> Column:
        notation = msgspec.convert(self.notation, Notation | None, from_attributes=True)
        return Column(self.name, self.levels, self.identifier, self.stray, self.sentences, notation)
