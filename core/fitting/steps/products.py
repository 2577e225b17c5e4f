"""Adds the squares, cubes and products of some columns, after all the columns."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from ...arrays import Floats
from ...caching import cached_property
from ...data.dataset import Column
from .step import FeatureStep

POWERS = {1: "", 2: "²", 3: "³"}
LARGEST = 1e300  # a product that would overflow is held here


def product_count(columns: int, degree: int) -> int:
    """How many products of two or more factors there are."""
    return comb(columns + degree, degree) - columns - 1


@dataclass(frozen=True)
class Products(FeatureStep):
    factors: tuple[int, ...]  # the columns that are multiplied
    degree: int

    @cached_property
    def terms(self) -> list[tuple[int, ...]]:
        """The columns in each product: (0, 0) for x², then (0, 1) for x·y, and so on."""
        return [
            term for size in range(2, self.degree + 1) for term in combinations_with_replacement(self.factors, size)
        ]

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        names = (
            "·".join(self.inputs[j].name + POWERS[power] for j, power in Counter(term).items()) for term in self.terms
        )
        return (*self.inputs, *map(Column, names))

    def apply(self, rows: Floats) -> Floats:
        result = np.empty((len(self.columns), len(rows)))
        result[: len(self.inputs)] = rows.T
        factors = result[list(self.factors)]
        at = len(self.inputs)
        # Each product of one degree is multiplied by its own last factor, and by every later one.
        lower = list(enumerate(factors))
        with np.errstate(over="ignore"):
            for _degree in range(2, self.degree + 1):
                higher: list[tuple[int, Floats]] = []
                for last, product in lower:
                    made = result[at : at + len(factors) - last]
                    np.multiply(product, factors[last:], out=made)
                    np.clip(made, -LARGEST, LARGEST, out=made)
                    higher += enumerate(made, last)
                    at += len(made)
                lower = higher
        return np.ascontiguousarray(result.T)

    def invert(self, rows: Floats) -> Floats:
        return rows[:, : len(self.inputs)]

    def position(self, j: int) -> int | None:
        return None if j in self.factors else j
