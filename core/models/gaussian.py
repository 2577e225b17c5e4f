"""A Gaussian for each class: LDA, QDA and their diagonal and spherical relatives.

    ln p(x | C_k) = −½ (x − μ_k)ᵀ Σ_k⁻¹ (x − μ_k) − ½ ln |Σ_k| − (D/2) ln 2π

When the classes share Σ the term −½ xᵀ Σ⁻¹ x is the same for all, so it cancels in Bayes' rule and the
log odds of two classes are linear: z = w·x + b, with w = Σ⁻¹ (μ_1 − μ_2).
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats
from ..data.moments import Detail, Moments
from ..language import N_
from ..notices import Notice, Refusal
from .covariance import Covariance
from .estimate import Form, Training
from .generative import Generative, class_priors
from .spec import ModelSpec

LOG_2PI = float(np.log(2 * np.pi))

NAMES = {
    ("full", True): N_("LDA"),
    ("full", False): N_("QDA"),
    ("diagonal", True): N_("Diagonal LDA"),
    ("diagonal", False): N_("Gaussian naive Bayes"),
    ("spherical", True): N_("Spherical LDA"),
    ("spherical", False): N_("Spherical QDA"),
}


@dataclass(frozen=True, eq=False)
class Gaussian(Generative):
    name = "gaussian"
    title = N_("Gaussian")
    settings = frozenset({"covariance", "shared", "estimator", "priors", "costs", "by_hand"})

    priors: Floats  # (K,)
    means: Floats  # (K, D)
    covariances: tuple[Covariance, ...]  # one that is shared, or one for each class
    log_likelihoods: Floats

    # Learning

    @classmethod
    def fit(cls, training: Training) -> Self:
        spec, moments = training.spec, training.moments
        spent = 1 if spec.estimator == "unbiased" else 0  # the rows that each estimated mean uses up
        if spec.shared:  # Σ = (S_1 + … + S_K) / N, or / (N − K)
            scatter, rows, classes = moments.scatters.sum(0), moments.present.sum(0), (moments.present > 0).sum(0)
            covariances = [Covariance.estimate(scatter, rows, spent * classes, spec.covariance, training.spread)]
        else:  # Σ_k = S_k / n_k, or / (n_k − 1)
            covariances = [
                Covariance.estimate(scatter, rows, spent, spec.covariance, training.spread)
                for scatter, rows in zip(moments.scatters, moments.present, strict=True)
            ]
        fitted = cls(class_priors(training), moments.means, tuple(covariances), np.empty(0))
        fitted = fitted._with_hand_set(training) if spec.by_hand else fitted
        training.notices.extend(fitted._flat_notices(training))
        return replace(fitted, log_likelihoods=fitted.likelihoods_of(moments))

    def likelihoods_of(self, moments: Moments) -> Floats:
        """(K,): Σ ln p(x | C_k) over the rows of class k, from their moments alone.

        Pooled scatters cannot be told apart, so their term is dealt out by the size of the classes.
        """
        totals = np.empty(len(self.means))
        pooled = len(moments.scatters) < len(self.means)
        together = self.covariances[0].scatter_distance(moments.scatters[0]) if pooled else 0.0
        for k, (count, present) in enumerate(zip(moments.counts, moments.present, strict=True)):
            covariance = self.covariance(k)
            share = together * count / moments.counts.sum()
            within = share if pooled else covariance.scatter_distance(moments.scatters[k])
            shift = covariance.distances(np.sqrt(present[None]) * (moments.means[k] - self.means[k]))[0]
            size = present @ np.log(covariance.values) if covariance.diagonal else count * covariance.log_determinant
            totals[k] = -0.5 * (within + shift + size + present.sum() * LOG_2PI)
        return totals

    def _with_hand_set(self, training: Training) -> Self:
        if self.means.shape[1] != 2:
            raise Refusal("bad-setting", N_("A Gaussian can be set by hand only with exactly two features."))
        means, covariances = self.means.copy(), list(self.covariances)
        names = [name for name in training.classes if name in training.spec.by_hand]
        for name in names:
            k, gaussian = training.classes.index(name), training.spec.by_hand[name]
            matrix, means[k] = np.array(gaussian.covariance), gaussian.mean
            values = matrix if training.spec.covariance == "full" else np.diagonal(matrix)
            covariances[0 if training.spec.shared else k] = Covariance(values)
        if names:
            wording = N_("The Gaussian of class {names} is set by hand, not estimated.")
            training.notices.append(Notice("by-hand", wording, names=names))
        return replace(self, means=means, covariances=tuple(covariances))

    def _flat_notices(self, training: Training) -> list[Notice]:
        names = [name for k, name in enumerate(training.classes) if self.covariance(k).flat]
        if training.spec.shared:
            wording = N_(
                "The points of class {names} do not spread in every direction, so the shared covariance is partly "
                "assumed. More points will settle it."
            )
        else:
            wording = N_(
                "The points of class {names} do not spread in every direction, so the covariance there is "
                "partly assumed. Add points, or share the covariance."
            )
        return [Notice("flat-class", wording, names=names)] if names else []

    # Using

    def covariance(self, k: int) -> Covariance:
        return self.covariances[k if len(self.covariances) > 1 else 0]

    @cached_property
    def linear(self) -> bool:
        """Whether every class has the same Σ, by sharing or by chance."""
        return all(np.array_equal(other.values, self.covariances[0].values) for other in self.covariances[1:])

    def log_densities(self, rows: Floats) -> Floats:
        return self._integrating_gaps(rows, Gaussian._log_densities)

    def scores(self, rows: Floats) -> Floats:
        return self._integrating_gaps(rows, Gaussian._scores)

    def _log_densities(self, rows: Floats) -> Floats:
        densities = np.empty((len(self.means), len(rows)))
        for k, mean in enumerate(self.means):
            covariance = self.covariance(k)
            densities[k] = covariance.distances(rows - mean) + (covariance.log_determinant + len(mean) * LOG_2PI)
        return -0.5 * densities.T

    def _scores(self, rows: Floats) -> Floats:
        if not self.linear:
            return self._log_densities(rows) + self.log_priors
        origin, W, b = self._around_first
        scores = (W @ (rows - origin).T + b[:, None]).T
        possible = self.priors > 0
        if len(self.means) > 2 and (b[possible] - self.log_priors[possible]).min() < -1e4:
            # Seen from a distant class, two neighbours' scores are huge and their difference is lost.
            nearest = scores.argmax(axis=1)
            for k in np.unique(nearest):
                origin, W, b = self.around(int(k))
                scores[nearest == k] = (rows[nearest == k] - origin) @ W.T + b
        return scores

    def around(self, k: int) -> tuple[Floats, Floats, Floats]:
        """With one Σ, the scores as W (x − μ_k) + b. Measuring from a mean keeps values near 1e9 exact."""
        gaps = self.means - self.means[k]
        W = self.covariances[0].solve(gaps)
        return self.means[k], W, self.log_priors - 0.5 * (W * gaps).sum(axis=1)

    @cached_property
    def _around_first(self) -> tuple[Floats, Floats, Floats]:
        return self.around(0)

    def _integrating_gaps(self, rows: Floats, evaluate: Callable[[Gaussian, Floats], Floats]) -> Floats:
        """A Gaussian without some features is the Gaussian over the rest, so rows go by their gaps."""
        with np.errstate(over="ignore", invalid="ignore"):
            result = evaluate(self, rows)
            if np.isfinite(result.T.max(axis=0).sum()):
                return result
        odd = np.flatnonzero(~np.isfinite(result.max(axis=1)))
        # Past 1e140 deviations the squares overflow. Only the direction matters there, so step back.
        gaps = rows[odd] - self.means[0]
        limit = 1e140 * np.sqrt(np.min([covariance.variances for covariance in self.covariances], axis=0))
        with np.errstate(over="ignore"):
            excess = np.fmax.reduce(abs(gaps) / limit, axis=1, initial=1.0, keepdims=True)
        queries = np.where(excess > 1, self.means[0] + gaps / excess, rows[odd])
        patterns, groups = np.unique(np.packbits(np.isnan(queries), axis=1), axis=0, return_inverse=True)
        order = np.argsort(groups.reshape(-1), kind="stable")
        for members in np.split(order, np.searchsorted(groups.reshape(-1)[order], range(1, len(patterns)))):
            kept = np.flatnonzero(~np.isnan(queries[members[:1]]).any(axis=0)).tolist()
            result[odd[members]] = evaluate(self.marginal(kept), queries[members][:, kept])
        return result

    def marginal(self, columns: Sequence[int]) -> Gaussian:
        covariances = tuple(covariance.marginal(columns) for covariance in self.covariances)
        return replace(self, means=self.means[:, list(columns)], covariances=covariances)

    def projected(self, directions: Floats, offset: Floats) -> Gaussian:
        """The model of x P + offset, with every other direction integrated out."""
        covariances = tuple(covariance.projected(directions) for covariance in self.covariances)
        return replace(self, means=self.means @ directions + offset, covariances=covariances)

    def sample(self, k: int, count: int, random: np.random.Generator) -> Floats:
        return self.means[k] + self.covariance(k).colour(random.standard_normal((count, self.means.shape[1])))

    # Describing

    def form(self, k: int) -> Form | None:
        if self.priors[k] == 0:
            return None
        covariance = self.covariance(k)
        w = covariance.solve(self.means[k])
        b = float(-0.5 * w @ self.means[k] + self.log_priors[k])
        if self.linear:
            return Form(w, b)
        return Form(w, b - 0.5 * covariance.log_determinant, -0.5 * covariance.precision)

    def contrast(self, first: int, second: int) -> Form | None:
        if not self.linear or not self.priors[[first, second]].all():
            return super().contrast(first, second)
        # The textbook's −½ μ_1ᵀΣ⁻¹μ_1 + ½ μ_2ᵀΣ⁻¹μ_2, factorised so that two large terms do not cancel.
        w = self.covariances[0].solve(self.means[first] - self.means[second])
        midpoint = (self.means[first] + self.means[second]) / 2
        return Form(w, float(-w @ midpoint + self.log_priors[first] - self.log_priors[second]))

    def gaussian_part(self) -> tuple[list[int], Gaussian]:
        return list(range(self.means.shape[1])), self

    def parameter_count(self, spec: ModelSpec) -> int:
        width = self.means.shape[1]
        each = {"full": width * (width + 1) // 2, "diagonal": width, "spherical": 1}[spec.covariance]
        return self.means.size + each * len(self.covariances) + self.prior_count(spec)

    @classmethod
    def detail(cls, spec: ModelSpec) -> Detail:
        return "diagonal" if spec.covariance != "full" else "pooled" if spec.shared else "full"

    @classmethod
    def variants(cls) -> list[dict[str, object]]:
        return [{"covariance": shape, "shared": shared} for shape, shared in NAMES]

    @classmethod
    def common_name(cls, spec: ModelSpec) -> str:
        return NAMES[spec.covariance, spec.shared is not False]
