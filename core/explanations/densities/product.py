"""Naive Bayes's likelihood of a sample, factor by factor."""

from __future__ import annotations

import math
from fractions import Fraction

from ...arrays import Floats
from ...content.elements import Cell, Content, Equation, Exp, Grid, Heading, Name, Ratio, Term
from ...fitting.model import Model
from ...language import _
from ...models.densities.product import Product
from ..notation import Notation, joined, prior_ratio
from .dispatch import FeatureLikelihood, likelihood_terms, probe_details

MOST_FACTORS = 8  # in one line; the table below it has them all
MOST_CLASSES = 12


def feature_likelihoods(model: Model, x: Floats) -> list[FeatureLikelihood]:
    """For the kept features x, in their order."""
    found = []
    for factor in model.kept_factors:
        found += likelihood_terms(factor.densities[0], factor, x[factor.positions])
    return sorted(found, key=lambda likelihood: likelihood.position)


@probe_details.register(Product)
def _details(density: Product, model: Model, x: Floats, pair: tuple[int, int]) -> Content:
    assert model.bayes
    likelihoods, notation = feature_likelihoods(model, x), Notation(model)
    log_joints = model.bayes.log_priors + sum(likelihood.logs for likelihood in likelihoods)
    content: Content = [Heading(_("Prior × each feature's likelihood"))]
    for k in range(len(model.classes)) if len(model.classes) <= MOST_CLASSES else pair:
        factors = [prior_ratio(model, k), *(likelihood.term(k) for likelihood in likelihoods)]
        total = [*_in_lowest_terms(factors), "=", Exp(float(log_joints[k]))]
        content.append(Equation([Name(f"{notation.title(k)}:"), *joined(factors, "·", MOST_FACTORS), *total]))
    if len(model.classes) < 2 or not likelihoods:
        return content
    return [*content, Heading(_("Which way each feature pushes")), _pushes(model, likelihoods, *pair)]


def _pushes(model: Model, likelihoods: list[FeatureLikelihood], first: int, second: int) -> Grid:
    rows: list[list[Cell]] = []
    for likelihood in likelihoods:
        push = likelihood.logs[first].item() - likelihood.logs[second].item()
        favoured = model.classes[first if push > 0 else second] if abs(push) > 0 else None
        feature = f"{model.pipeline.kept_names[likelihood.position]}: {likelihood.value}"
        rows.append([feature, Equation([likelihood.term(first)]), Equation([likelihood.term(second)]), push, favoured])
    return Grid([_("Feature"), model.classes[first], model.classes[second], _("adds to z"), _("favours")], rows)


def _in_lowest_terms(factors: list[Term]) -> list[Term]:
    """The product, if every factor is a fraction and the result is short enough to read."""
    ratios = [factor for factor in factors if isinstance(factor, Ratio)]
    if len(ratios) < len(factors) or len(ratios) > 40:
        return []
    product = math.prod((Fraction(r.numerator) / Fraction(r.denominator) for r in ratios), start=Fraction(1))
    return ["=", Ratio(product.numerator, product.denominator)] if 1 < product.denominator < 10**7 else []
