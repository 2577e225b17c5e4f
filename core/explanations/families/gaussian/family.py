"""What a Gaussian model says, and a Gaussian factor of naive Bayes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ....arrays import Floats
from ....content.elements import GAP, Content, Equation, Heading, Paragraph, Symbol, Term
from ....fitting.factors import Factor
from ....fitting.model import Model
from ....fitting.problems.exact import ExactGaussians
from ....language import _
from ....models.densities.density import Density
from ....models.densities.normal import Normal
from ....models.gaussian import Gaussian
from ....models.low_rank import LowRank
from ... import proofs
from ...arithmetic import as_term, is_exact, quotient
from ...family import (
    Code,
    Family,
    FeatureLikelihood,
    Tables,
    WeightWorking,
    by_feature,
    continuous_terms,
    feature_order,
)
from ...notation import MOST_ACROSS, SIGMA, Notation, X, covariance_matrix, mean_vector
from ...parameters import Pair
from ...steps import MOST_COLUMNS, DerivationStep, Subject
from .derivation import density_step, gaussian_steps
from .estimates import estimate_steps
from .normals import INVERSE, Normals, exact_gaussians, normals_of
from .saved import SavedGaussianFit, normals_code

LARGEST_REPORT = 2 * 10**7  # past this many covariance entries, only `fitted` has them


class GaussianFamily(Family[Gaussian, Normal]):
    struct = SavedGaussianFit

    def derivation(self, subject: Subject) -> Iterator[DerivationStep]:
        return gaussian_steps(subject, self.classifier)

    def factor_tables(self, factor: Factor[Normal], shown: Sequence[str]) -> Tables:
        notation = Notation(self.model)
        exact = exact_gaussians(self.parameters)
        if exact:
            return _tables_in_fractions(exact, factor.names, notation)
        if isinstance(factor.densities[0].covariance, LowRank) and not set(shown) & set(factor.names):
            shown = factor.names[:MOST_ACROSS]  # Σ is never written out in full
        picked, before = pick_features(factor.names, shown)

        def normal_of(k: int) -> Normal:
            return factor.densities[k] if picked is None else factor.densities[k].marginal(picked)

        def of_class(k: int) -> Content:
            normal = normal_of(k)
            mean: list[Term] = [notation.mean(k), "=", mean_vector(normal.mean, normal.covariance)]
            if notation.shared:
                return [Equation(mean)]
            sigma: list[Term] = [notation.sigma(k), "=", covariance_matrix(normal.covariance)]
            if len(normal.mean) <= 2:
                return [Equation([*mean, GAP, *sigma])]
            return [Equation(mean), Equation(sigma)]

        if not notation.shared:
            return Tables(before, of_class)
        shared = Equation([SIGMA, "=", covariance_matrix(normal_of(0).covariance)])
        return Tables(before, of_class, [Heading(_("Shared covariance")), shared])

    def linear_form_note(self, factor: Factor[Normal], linear: bool) -> str:
        if linear or not isinstance(factor.densities[0].covariance, LowRank):
            return ""
        return _("Each class has its own Σ, so z is quadratic. With more features than rows, its terms are not listed.")

    def density_details(self, x: Floats, pair: Pair) -> Content:
        """The distances are fractions, where the likelihoods above them can only be decimals."""
        exact = exact_gaussians(self.parameters)
        present = np.flatnonzero(~np.isnan(x)).tolist()
        if not (exact and present):
            return []
        point = self.parameters.point(x[present])
        if not is_exact(point):
            return []
        gaussians = exact.marginal(present)
        notation = Notation(self.model)
        content: Content = [Heading(_("Squared Mahalanobis distances"))]
        for k in range(len(self.model.classes)):
            inverse = replace(SIGMA, above=INVERSE) if notation.shared else notation.sigma(k, INVERSE)
            gap: list[Term] = [X, "−", notation.mean(k)]
            distance = gaussians.squared_distance(k, point)
            content.append(Equation(["(", *gap, Symbol(")", above="T"), inverse, "(", *gap, ")", "=", distance]))
        return content

    def factor_entries(self, factor: Factor[Normal], k: int) -> dict[str, Any]:
        return normal_entries(factor.densities[k], factor, self.model, k)

    def factor_code(self, factor: Factor[Normal]) -> Code:
        return normals_code(factor)

    # As a factor of naive Bayes

    def likelihood_terms(self, factor: Factor[Normal], x: Floats) -> list[FeatureLikelihood]:
        with np.errstate(over="ignore"):
            logs = np.array([normal.log_terms(x) for normal in factor.densities])
        return continuous_terms(factor, x, logs)

    def estimate_steps(self, factor: Factor[Normal], subject: Subject) -> Iterator[DerivationStep]:
        normals = _independent_normals(factor, subject)
        yield density_step(normals)
        yield from estimate_steps(normals)

    def weight_working(self, factor: Factor[Normal], subject: Subject) -> WeightWorking:
        normals = _independent_normals(factor, subject)
        terms: list[list[Term]] = []
        for j in range(min(len(factor.positions), MOST_COLUMNS)):
            first, second = (quotient(normals.mean(k)[j], normals.sigma(k)[j]) for k in subject.pair)
            terms.append([*first, "−", *second])
        formula = r"w_j=\frac{\mu_{#1j}}{\sigma_{#1j}^2}-\frac{\mu_{#2j}}{\sigma_{#2j}^2}"
        return WeightWorking([formula], terms, [proofs.normal_weight])


def pick_features(names: Sequence[str], shown: Sequence[str]) -> tuple[list[int] | None, Content]:
    """Of many features, the positions of those that are shown, or None for all; and a line that says which."""
    picked = [names.index(name) for name in shown if name in names]
    if len(names) <= MOST_ACROSS or not picked:
        return None, feature_order(names)
    wording = _("μ and Σ for {features}, out of {count} features.")
    return picked, [Paragraph(wording.format(features=_(", ").join(names[j] for j in picked), count=len(names)))]


def normal_entries(normal: Normal, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    covariance = normal.covariance
    entries: dict[str, Any] = {
        "mean": by_feature(normal.mean, factor, model),
        "variances": by_feature(covariance.variances, factor, model),
    }
    if not isinstance(covariance, LowRank) and len(model.classes) * len(model.features) ** 2 <= LARGEST_REPORT:
        entries["covariance"] = by_feature(covariance.matrix, factor, model)
    if model.is_estimated:
        entries["flat"] = covariance.repaired
        entries["by_hand"] = model.classes[k] in model.spec.by_hand
    return entries


def _tables_in_fractions(exact: ExactGaussians, names: Sequence[str], notation: Notation) -> Tables:
    def matrices(sigma: Symbol, k: int) -> Content:
        inverse: list[Term] = [replace(sigma, above=INVERSE), "=", as_term(exact.inverses[k])]
        return [Equation([sigma, "=", as_term(exact.covariances[k]), GAP, *inverse])]

    def of_class(k: int) -> Content:
        mean = Equation([notation.mean(k), "=", as_term(exact.means[k])])
        return [mean] if notation.shared else [mean, *matrices(notation.sigma(k), k)]

    after: Content = [Heading(_("Shared covariance")), *matrices(SIGMA, 0)] if notation.shared else []
    return Tables(feature_order(names), of_class, after)


def _independent_normals(factor: Factor[Normal], subject: Subject) -> Normals:
    gaussian = Gaussian(np.ones(len(factor.densities)), factor.densities)
    return normals_of(subject, gaussian, factor.positions, "diagonal")
