"""μ and Σ."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...content.elements import Content, Equation, Heading, Paragraph, Term
from ...fitting.factors import Factor
from ...fitting.model import Model
from ...language import _
from ...models.densities.normal import Normal
from ...models.low_rank import LowRank
from ..notation import GAP, NARROW, SIGMA, Notation, covariance_matrix, mean_vector
from .dispatch import (
    FeatureLikelihood,
    Tables,
    continuous_terms,
    feature_order,
    likelihood_terms,
    linear_form_note,
    parameter_tables,
)


def narrowed(names: Sequence[str], shown: Sequence[str]) -> tuple[list[int] | None, Content]:
    """Of many features, the positions of those that are shown; and a line that says which these are."""
    picked = [names.index(name) for name in shown if name in names] if len(names) > NARROW else []
    if not picked:
        return None, feature_order(names)
    wording = _("μ and Σ for {features}, out of {count} features.")
    return picked, [Paragraph(wording.format(features=_(", ").join(names[j] for j in picked), count=len(names)))]


@parameter_tables.register(Normal)
def _tables(density: Normal, factor: Factor[Normal], model: Model, shown: Sequence[str]) -> Tables:
    if isinstance(density.covariance, LowRank) and not set(shown) & set(factor.names):
        shown = factor.names[:NARROW]  # Σ is never written out in full
    picked, before = narrowed(factor.names, shown)
    notation = Notation(model)

    def normal(k: int) -> Normal:
        return factor.densities[k] if picked is None else factor.densities[k].marginal(picked)

    def of_class(k: int) -> Content:
        own = normal(k)
        mean: list[Term] = [notation.mean(k), "=", mean_vector(own.mean, own.covariance)]
        if notation.shared:
            return [Equation(mean)]
        sigma: list[Term] = [notation.sigma(k), "=", covariance_matrix(own.covariance)]
        return [Equation([*mean, GAP, *sigma])] if len(own.mean) <= 2 else [Equation(mean), Equation(sigma)]

    if not notation.shared:
        return Tables(before, of_class)
    shared = Equation([SIGMA, "=", covariance_matrix(normal(0).covariance)])
    return Tables(before, of_class, [Heading(_("Shared covariance")), shared])


@linear_form_note.register(Normal)
def _note(density: Normal, linear: bool) -> str:
    if linear or not isinstance(density.covariance, LowRank):
        return ""
    return _("Each class has its own Σ, so z is quadratic. With more features than rows, its terms are not listed.")


@likelihood_terms.register(Normal)
def _terms(density: Normal, factor: Factor[Normal], x: Floats) -> list[FeatureLikelihood]:
    with np.errstate(over="ignore"):
        return continuous_terms(factor, x, np.array([normal.log_terms(x) for normal in factor.densities]))
