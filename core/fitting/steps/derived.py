"""Derived features: a column's logarithm or square root in its place, and the products of columns after them all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats
from ...caching import cached_property
from ...data.dataset import Column
from ...language import N_
from ...notices import Notice
from .step import FeatureStep

LARGEST_EXPONENT = 700.0
LARGEST = 1e300  # a product that would overflow is held here
POWERS = {1: "", 2: "²", 3: "³"}


class Function(NamedTuple):
    pattern: str  # of the feature's name
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    outside: Callable[[Floats], Flags]  # the values for which it is not defined
    domain: str
    mean_of_inverse: Callable[[Floats, float], Floats]  # of a Gaussian with this mean and variance


FUNCTIONS = {
    "log": Function(
        "log({})",
        np.log,
        lambda y: np.exp(_bounded(y)),
        lambda x: x <= 0,
        N_("above 0"),
        lambda mean, variance: np.exp(_bounded(mean + variance / 2)),
    ),
    "log1p": Function(
        "log(1+{})",
        np.log1p,
        lambda y: np.expm1(_bounded(y)),
        lambda x: x <= -1,
        N_("above −1"),
        lambda mean, variance: np.expm1(_bounded(mean + variance / 2)),
    ),
    "sqrt": Function(
        "sqrt({})",
        np.sqrt,
        lambda y: np.maximum(y, 0) ** 2,
        lambda x: x < 0,
        N_("of 0 or more"),
        lambda mean, variance: mean**2 + variance,
    ),
}


def _bounded(exponents: Floats) -> Floats:
    return np.clip(exponents, -LARGEST_EXPONENT, LARGEST_EXPONENT)


@dataclass(frozen=True)
class Transform(FeatureStep):
    """Replaces a column by its logarithm or its square root."""

    functions: dict[int, str]  # by column, a key of FUNCTIONS

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        columns = list(self.inputs)
        for j, name in self.functions.items():
            columns[j] = Column(FUNCTIONS[name].pattern.format(columns[j].name))
        return tuple(columns)

    def apply(self, rows: Floats) -> Floats:
        """A value outside the function's domain becomes a gap."""
        result = rows.copy()
        for j, name in self.functions.items():
            function = FUNCTIONS[name]
            values = np.where(function.outside(rows[:, j]), np.nan, rows[:, j])
            result[:, j] = function.forward(values)
        return result

    def invert(self, rows: Floats) -> Floats:
        inputs = rows.copy()
        for j, name in self.functions.items():
            inputs[:, j] = FUNCTIONS[name].inverse(rows[:, j])
        return inputs

    def position(self, j: int) -> int | None:
        return None if j in self.functions else j

    def notices(self, rows: Floats) -> list[Notice]:
        wording = N_("{feature} needs values {domain}. Other values of {column}, which count as missing: {count}.")
        notices = []
        for j, name in self.functions.items():
            function = FUNCTIONS[name]
            count = int(function.outside(rows[:, j]).sum())
            if count:
                feature = self.columns[j].name
                column = self.inputs[j].name
                domain = Notice("", function.domain)
                notices.append(
                    Notice("outside-domain", wording, feature=feature, domain=domain, column=column, count=count)
                )
        return notices


def product_count(columns: int, degree: int) -> int:
    """How many products of two or more factors there are."""
    return comb(columns + degree, degree) - columns - 1


@dataclass(frozen=True)
class Products(FeatureStep):
    """Adds the squares, cubes and products of some columns, after all the columns."""

    factors: tuple[int, ...]  # the columns that are multiplied
    degree: int

    @cached_property
    def terms(self) -> list[tuple[int, ...]]:
        """The columns in each product: (0, 0) for x², then (0, 1) for x·y, and so on."""
        terms: list[tuple[int, ...]] = []
        for size in range(2, self.degree + 1):
            terms += combinations_with_replacement(self.factors, size)
        return terms

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        products = []
        for term in self.terms:
            powers = [self.inputs[j].name + POWERS[power] for j, power in Counter(term).items()]
            products.append(Column("·".join(powers)))
        return (*self.inputs, *products)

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
