"""μ and Σ."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....arrays import Floats
from ....content.elements import Content, Equation, Heading, Matrix, Paragraph, Symbol, Term
from ....fitting.factors import Factor
from ....fitting.model import Model
from ....fitting.problems.exact import ExactGaussians, fractions
from ....language import _
from ....models.densities.normal import Normal
from ....models.low_rank import LowRank
from ...family import (
    FeatureLikelihood,
    Tables,
    continuous_terms,
    feature_order,
    likelihood_terms,
    linear_form_note,
    parameter_tables,
    probe_details,
)
from ...fractions import fractions_of
from ...notation import GAP, NARROW, SIGMA, Notation, X, covariance_matrix, mean_vector
from ...odds import exact_at


def narrowed(names: Sequence[str], shown: Sequence[str]) -> tuple[list[int] | None, Content]:
    """Of many features, the positions of those that are shown; and a line that says which these are."""
    picked = [names.index(name) for name in shown if name in names] if len(names) > NARROW else []
    if not picked:
        return None, feature_order(names)
    wording = _("μ and Σ for {features}, out of {count} features.")
    return picked, [Paragraph(wording.format(features=_(", ").join(names[j] for j in picked), count=len(names)))]


@parameter_tables.register(Normal)
def _tables(density: Normal, factor: Factor[Normal], model: Model, shown: Sequence[str]) -> Tables:
    if (exact := fractions_of(model)) and exact.gaussians:
        return _exact_tables(exact.gaussians, factor.names, Notation(model))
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


def _exact_tables(exact: ExactGaussians, names: Sequence[str], notation: Notation) -> Tables:
    def matrices(sigma: Symbol, k: int) -> Content:
        inverse: list[Term] = [replace(sigma, above="−1"), "=", Matrix(exact.inverses[k])]
        return [Equation([sigma, "=", Matrix(exact.covariances[k]), GAP, *inverse])]

    def of_class(k: int) -> Content:
        mean = Equation([notation.mean(k), "=", Matrix(exact.means[k])])
        return [mean] if notation.shared else [mean, *matrices(notation.sigma(k), k)]

    after: Content = [Heading(_("Shared covariance")), *matrices(SIGMA, 0)] if notation.shared else []
    return Tables(feature_order(names), of_class, after)


@probe_details.register(Normal)
def _distances(density: Normal, model: Model, x: Floats, pair: tuple[int, int]) -> Content:
    """With the fractions, where the likelihoods above them can only be decimals."""
    exact, present = exact_at(model, x), np.flatnonzero(~np.isnan(x)).tolist()
    if not (exact and exact.gaussians and present):
        return []
    gaussians, point, notation = exact.gaussians.marginal(present), fractions(x[present]), Notation(model)
    content: Content = [Heading(_("Squared Mahalanobis distances"))]
    for k in range(len(model.classes)):
        inverse = replace(SIGMA, above="−1") if notation.shared else notation.sigma(k, "−1")
        gap: list[Term] = [X, "−", notation.mean(k)]
        content.append(
            Equation(
                ["(", *gap, Symbol(")", above="T"), inverse, "(", *gap, ")", "=", gaussians.squared_distance(k, point)]
            )
        )
    return content


@linear_form_note.register(Normal)
def _note(density: Normal, linear: bool) -> str:
    if linear or not isinstance(density.covariance, LowRank):
        return ""
    return _("Each class has its own Σ, so z is quadratic. With more features than rows, its terms are not listed.")


@likelihood_terms.register(Normal)
def _terms(density: Normal, factor: Factor[Normal], x: Floats) -> list[FeatureLikelihood]:
    with np.errstate(over="ignore"):
        return continuous_terms(factor, x, np.array([normal.log_terms(x) for normal in factor.densities]))
