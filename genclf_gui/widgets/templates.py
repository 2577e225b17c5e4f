"""Reusing an equation's layout when only its digits have changed. In the face for mathematics, all are equally wide."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from core.content.elements import Matrix, Name, Rounded, Symbol, Term
from core.content.numbers import entries, figure

from .boxes import Box

_ZEROS = str.maketrans("123456789", "000000000")


def digit_pattern(terms: Sequence[Term], digits: int, most: int) -> tuple[object, list[str]]:
    """What is the same for equations that are laid out alike, and the decimal numbers that may differ."""
    decimals: list[str] = []

    def masked(text: str) -> str:
        if "." not in text:
            return text
        decimals.append(text)
        return text.translate(_ZEROS)

    pattern: list[object] = []
    for term in terms:
        if isinstance(term, Matrix):
            pattern.append(tuple([tuple([masked(str(one)) for one in row]) for row in entries(term, digits, most)]))
        elif isinstance(term, (float, Rounded)):
            pattern.append((float, masked(str(figure(term, digits)))))
        else:
            pattern.append((type(term), term) if isinstance(term, (str, int, Symbol, Name)) else object())
    return tuple(pattern), decimals


class Template(NamedTuple):
    box: Box
    slots: list[int]  # which of its words are the decimals

    @classmethod
    def of(cls, box: Box, decimals: list[str]) -> Template | None:
        """None if another word reads like one of the decimals."""
        wanted = set(decimals)
        slots = [at for at, word in enumerate(box.words) if word.text in wanted]
        return cls(box, slots) if [box.words[at].text for at in slots] == decimals else None

    def filled(self, decimals: list[str]) -> Box:
        words = list(self.box.words)
        for at, text in zip(self.slots, decimals, strict=True):
            words[at] = words[at]._replace(text=text, glyphs=text)
        return self.box._replace(words=words)
