"""Naive Bayes's likelihood of a sample, factor by factor."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from ....arrays import Floats
from ....content.elements import Cell, Content, Equation, Exp, Grid, Heading, Name, Paragraph, Ratio, Term
from ....content.numbers import number
from ....data.numbers import as_fraction, short_name
from ....fitting.factors import Factor
from ....fitting.model import Model
from ....fitting.noise import denoised
from ....language import _
from ....models.densities.categorical import Bernoulli, Categorical
from ....models.densities.density import Product
from ...family import (
    FeatureLikelihood,
    Tables,
    likelihood_note,
    likelihood_terms,
    linear_form_note,
    parameter_tables,
    probe_details,
)
from ...fractions import fractions_of, ln
from ...notation import Notation, joined, prior_ratio

MOST_FACTORS = 12  # in one product
MOST_CLASSES = 12
MOST_ROWS = 40


def feature_likelihoods(model: Model, x: Floats) -> list[FeatureLikelihood]:
    """For the kept features x, in their order."""
    found = []
    for factor in model.kept_factors:
        found += likelihood_terms(factor.densities[0], factor, x[factor.positions])
    if exact := fractions_of(model):
        for at, own in enumerate(found):
            if own.position in exact.tables:
                found[at] = replace(own, term=exact.tables[own.position][:, int(x[own.position])].item)
    return sorted(found, key=lambda likelihood: likelihood.position)


@probe_details.register(Product)
def _details(density: Product, model: Model, x: Floats, pair: tuple[int, int]) -> Content:
    assert model.bayes
    likelihoods, notation = feature_likelihoods(model, x), Notation(model)
    log_joints = model.bayes.log_priors + sum(likelihood.logs for likelihood in likelihoods)
    content: Content = [Heading(_("Prior × each feature's likelihood"))]
    for k in range(len(model.classes)) if len(model.classes) <= MOST_CLASSES else pair:
        shown = likelihoods if len(likelihoods) <= MOST_ROWS else [*likelihoods[:MOST_FACTORS], likelihoods[-1]]
        factors = [prior_ratio(model, k), *(likelihood.term(k) for likelihood in shown)]
        total = [*(_in_lowest_terms(factors) if shown is likelihoods else ()), "=", Exp(float(log_joints[k]))]
        content.append(Equation([Name(f"{notation.title(k)}:"), *joined(factors, "·", MOST_FACTORS), *total]))
    notes = (likelihood_note(factor.densities[0], factor, x[factor.positions]) for factor in model.kept_factors)
    content += map(Paragraph, filter(None, notes))
    if len(model.classes) < 2 or not likelihoods:
        return content
    first, second = (model.classes[k] for k in pair)
    wording = _(
        "The table gives each likelihood under the two classes. The logarithm of their ratio is added to z, the log "
        "odds of {first} against {second}."
    )
    title = _("Which way each word pushes") if model.bags else _("Which way each feature pushes")
    content += [Heading(title), Paragraph(wording.format(first=first, second=second))]
    if len(likelihoods) > MOST_ROWS:
        wording = _("The {shown} strongest of {count} features are shown.")
        content.append(Paragraph(wording.format(shown=MOST_ROWS, count=number(len(likelihoods)))))
        with np.errstate(invalid="ignore"):
            strengths = abs(np.diff([likelihood.logs[list(pair)] for likelihood in likelihoods])[:, 0])
        likelihoods = [likelihoods[at] for at in np.argsort(-strengths, kind="stable")[:MOST_ROWS]]
    return [*content, _pushes(model, likelihoods, *pair)]


def _pushes(model: Model, likelihoods: list[FeatureLikelihood], first: int, second: int) -> Grid:
    rows: list[list[Cell]] = []
    for likelihood in likelihoods:
        push = likelihood.logs[first].item() - likelihood.logs[second].item()
        push = denoised(push, 1 + abs(likelihood.logs[first]))
        top, bottom = likelihood.term(first), likelihood.term(second)
        added: Cell = push
        if isinstance(top, Fraction) and isinstance(bottom, Fraction) and top and bottom:
            added = Equation(ln(top / bottom)) if top != bottom else 0
        favoured = model.classes[first if push > 0 else second] if abs(push) > 0 else None
        value = likelihood.value if isinstance(likelihood.value, str) else number(likelihood.value, 4)
        feature = likelihood.label or f"{model.pipeline.kept_names[likelihood.position]}: {value}"
        rows.append([feature, Equation([top]), Equation([bottom]), added, favoured])
    title = _("Word") if model.bags else _("Feature")
    return Grid([title, model.classes[first], model.classes[second], _("adds to z"), _("favours")], rows)


def _in_lowest_terms(factors: list[Term]) -> list[Term]:
    """The product, if every factor is a fraction and the result is short enough to read."""
    product = Fraction(1)
    for factor in factors:
        if not isinstance(factor, Ratio | Fraction):
            return []
        product *= (
            as_fraction(factor.numerator) / as_fraction(factor.denominator) if isinstance(factor, Ratio) else factor
        )
    if all(isinstance(factor, Fraction) for factor in factors):
        return ["=", product]
    return ["=", Ratio(product.numerator, product.denominator)] if 1 < product.denominator < 10**7 else []


# Counts, and the fractions that they give.

MOST_TABLES = 255


def count_ratio(factor: Factor[Categorical], j: int, outcome: int, k: int) -> Ratio:
    """P(feature j has this outcome | class k), as the fraction that was counted."""
    counts = factor.densities[k].smoothed_counts[factor.densities[k].outcomes_of(j)]
    return Ratio(float(counts[outcome]), float(counts.sum()))


@parameter_tables.register(Categorical)
def _tables(density: Categorical, factor: Factor[Categorical], model: Model, shown: Sequence[str]) -> Tables:
    title = _("Counts → P(value | class), with α = {alpha}").format(alpha=short_name(density.alpha, 6))
    content: Content = [Heading(title if model.is_estimated else _("P(value | class)"))]
    exact = fractions_of(model)
    for j, column in enumerate(factor.columns[:MOST_TABLES]):
        own = density.outcomes_of(j)
        by_class: list[list[Cell]] = []
        for k, counted in enumerate(factor.densities):
            shares = (exact.tables[factor.positions[j]][k] if exact else counted.probabilities[own]).tolist()
            pairs = zip(counted.counts[own].round().astype(int).tolist(), shares, strict=True)
            by_class.append(
                [Equation([n, "→", p]) if exact else (n, p) for n, p in pairs] if model.is_estimated else shares
            )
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
