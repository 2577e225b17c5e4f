"""Replaces a column by its logarithm or its square root."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats
from ...caching import cached_property
from ...data.dataset import Column
from ...language import N_
from ...notices import Notice
from .step import FeatureStep

LARGEST_EXPONENT = 700.0


class Function(NamedTuple):
    pattern: str  # of the feature's name
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    outside: Callable[[Floats], Flags]  # the values for which it is not defined
    domain: str


FUNCTIONS = {
    "log": Function("log({})", np.log, lambda y: np.exp(_bounded(y)), lambda x: x <= 0, N_("above 0")),
    "log1p": Function("log(1+{})", np.log1p, lambda y: np.expm1(_bounded(y)), lambda x: x <= -1, N_("above −1")),
    "sqrt": Function("sqrt({})", np.sqrt, lambda y: np.maximum(y, 0) ** 2, lambda x: x < 0, N_("of 0 or more")),
}


def _bounded(exponents: Floats) -> Floats:
    return np.clip(exponents, -LARGEST_EXPONENT, LARGEST_EXPONENT)


@dataclass(frozen=True)
class Transform(FeatureStep):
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
            result[:, j] = function.forward(np.where(function.outside(rows[:, j]), np.nan, rows[:, j]))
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
        return [
            Notice(
                "outside-domain",
                wording,
                feature=self.columns[j].name,
                domain=Notice("", FUNCTIONS[name].domain),
                column=self.inputs[j].name,
                count=count,
            )
            for j, name in self.functions.items()
            if (count := int(FUNCTIONS[name].outside(rows[:, j]).sum()))
        ]
