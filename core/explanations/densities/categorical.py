"""Counts, and the fractions that they give."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from ...arrays import Floats
from ...content.elements import Cell, Content, Equation, Grid, Heading, Ratio
from ...data.numbers import short_name
from ...fitting.factors import Factor
from ...fitting.model import Model
from ...language import _
from ...models.densities.categorical import Bernoulli, Categorical
from ..in_fractions import fractions_of
from .dispatch import FeatureLikelihood, Tables, likelihood_terms, linear_form_note, parameter_tables

MOST_TABLES = 255


def count_ratio(factor: Factor[Categorical], j: int, outcome: int, k: int) -> Ratio:
    """P(feature j has this outcome | class k), as the fraction that was counted."""
    counts = factor.densities[k].smoothed_counts[factor.densities[k].outcomes_of(j)]
    return Ratio(float(counts[outcome]), float(counts.sum()))


@parameter_tables.register(Categorical)
def _tables(density: Categorical, factor: Factor[Categorical], model: Model, shown: Sequence[str]) -> Tables:
    title = _("Counts → P(value | class), with α = {alpha}").format(alpha=short_name(density.alpha, 6))
    content: Content = [Heading(_("P(value | class)") if model.given else title)]
    exact = fractions_of(model)
    for j, column in enumerate(factor.columns[:MOST_TABLES]):
        own = density.outcomes_of(j)
        by_class: list[list[Cell]] = []
        for k, counted in enumerate(factor.densities):
            shares = (exact.tables[factor.positions[j]][k] if exact else counted.probabilities[own]).tolist()
            pairs = zip(counted.counts[own].round().astype(int).tolist(), shares, strict=True)
            by_class.append(shares if model.given else [Equation([n, "→", p]) if exact else (n, p) for n, p in pairs])
        rows: list[Sequence[Cell]] = list(zip(column.levels or (), *by_class, strict=True))
        content.append(Grid([column.name, *model.classes], rows))
    return Tables(after=content)


@linear_form_note.register(Categorical)
def _note(density: Categorical, linear: bool) -> str:
    return _("A categorical column adds one term for each of its values, so z is not w·x + b.")


@linear_form_note.register(Bernoulli)
def _bernoulli_note(density: Bernoulli, linear: bool) -> str:
    return _("A Bernoulli feature enters as 0 or 1.") if linear else ""


@likelihood_terms.register(Categorical)
def _terms(density: Categorical, factor: Factor[Categorical], x: Floats) -> list[FeatureLikelihood]:
    logs = np.column_stack([counted.log_terms(x[None])[0] for counted in factor.densities])
    terms = []
    for j, value in enumerate(x.tolist()):
        if not math.isnan(value):
            name = (factor.columns[j].levels or ())[int(value)]
            terms.append(
                FeatureLikelihood(factor.positions[j], name, logs[j], partial(count_ratio, factor, j, int(value)))
            )
    return terms
