"""Naive Bayes's likelihood of a sample, factor by factor."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...arrays import Floats
from ...content.elements import Cell, Content, Equation, Exp, Grid, Heading, Name, Paragraph, Ratio, Term
from ...content.numbers import number
from ...data.numbers import as_fraction
from ...fitting.model import Model
from ...fitting.noise import denoised
from ...language import _
from ...models.densities.density import Product
from ..in_fractions import fractions_of, ln
from ..notation import Notation, joined, prior_ratio
from .dispatch import FeatureLikelihood, likelihood_note, likelihood_terms, probe_details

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
