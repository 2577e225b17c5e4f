"""A mixture of Gaussians for each class, fitted by EM. The steps are in `em/steps.py`.

p(x | C_k) = Σ_m π_km N(x | μ_km, Σ_km)
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats, Integers, read_only
from ..caching import cached_property
from ..data.moments import Detail
from .bayes import Bayes, learnt_priors
from .classifier import MixtureTooWide, Size, Training
from .covariance import Covariance, free_entries
from .densities.mixture import Mixture, log_sum_exp
from .densities.normal import Normal
from .em.components import Components
from .em.history import History, Move
from .em.rows import ScaledRows
from .em.search import MOST_BY_BIC, find_mixtures, most_components
from .em.steps import least_healthy, run_em
from .gaussian import Gaussian, estimate
from .gaussian_settings import COVARIANCE, SHARED
from .options import UNLABELLED_ROWS, Number, Settings
from .quadratic import Quadratic

COMPONENTS = Number(
    "components",
    "Components",
    2,
    by="class",
    low=1,
    high=20,
    whole=True,
    rules={"auto": "Best BIC"},
    initial=2,
    slider=(1, 8),
    candidates=(1, 2, 3, 4),
)
MOST_FULL_FEATURES = 100
MOST_FEATURES = 500  # with a diagonal or spherical covariance
QUICK_ROUNDS = 1  # from a start that is nearly right


@dataclass(frozen=True, eq=False)
class GaussianMixture(Bayes):
    name = "mixture"
    title = "Gaussian mixture"
    options = (COMPONENTS, COVARIANCE, replace(SHARED, usual=False), *Bayes.options, UNLABELLED_ROWS)

    densities: tuple[Mixture, ...]

    @classmethod
    def fit(cls, training: Training) -> Self:
        spec = training.spec
        moments = training.moments
        width = len(training.spread)
        wanted = wanted_components(spec, training.classes)
        if most_components(wanted, moments.counts, width).max() == 1:
            normals = estimate(moments, spec.covariance, float(spec.shared), 0, training.spread)
            return cls(training.priors, tuple(Mixture(np.ones(1), (normal,)) for normal in normals))
        limit = MOST_FULL_FEATURES if spec.covariance == "full" else MOST_FEATURES
        if width > limit:
            raise MixtureTooWide(width, MOST_FULL_FEATURES, MOST_FEATURES)
        data = ScaledRows.of(training)
        start = training.start
        if isinstance(start, GaussianMixture) and start._can_start(data, wanted):
            found = run_em(data, start._as_components(data), QUICK_ROUNDS, 1e-10, History())
        else:
            found = find_mixtures(data, wanted, History())
        return cls(training.priors, _as_densities(data, found))

    def search_steps(self, training: Training) -> list[tuple[Move, Self]]:
        """The search that found this fit, made again: each state on its way, and what led to it."""
        data = ScaledRows.of(training)
        history = History(kept=True)
        find_mixtures(data, wanted_components(training.spec, training.classes), history)
        return [
            (move, replace(self, densities=_as_densities(data, state, heaviest_first=False)))
            for move, state in history.states
        ]

    def _can_start(self, data: ScaledRows, wanted: Integers | None) -> bool:
        """Whether it has the shape that EM needs of a start for these rows."""
        first = self.densities[0].normals[0]
        alike = (len(self.densities), len(first.mean)) == data.centres.shape
        most = MOST_BY_BIC if wanted is None else wanted
        return alike and first.covariance.diagonal != data.full and bool((self.sizes <= most).all())

    def _as_components(self, data: ScaledRows) -> Components:
        """Its parameters in the units of the scaled rows, as one trial."""
        places = np.arange(self.sizes.max())
        present = places < self.sizes[:, None]
        sources = (np.cumsum(self.sizes) - self.sizes)[:, None] + places * present
        normals = self._by_component.densities
        scale = data.scale
        weights = np.concatenate([mixture.weights for mixture in self.densities])[sources] * present
        means = (self._by_component.means[sources] - data.centres[:, None]) / scale
        covariances = np.array([normal.covariance.values for normal in normals])[sources]
        covariances /= np.outer(scale, scale) if data.full else scale**2
        return Components(weights[None], means[None], covariances[None], np.zeros((1, *means.shape), bool))

    @cached_property
    def sizes(self) -> Integers:
        """(K,): the components of each class."""
        return read_only(np.array([len(mixture.normals) for mixture in self.densities]))

    # Scores

    @cached_property
    def _by_component(self) -> Gaussian:
        """Every component as a class of its own. That model copes with gaps, distant rows and a shared Σ."""
        priors = [prior * mixture.weights for prior, mixture in zip(self.priors, self.densities, strict=True)]
        normals = tuple(normal for mixture in self.densities for normal in mixture.normals)
        return Gaussian(np.concatenate(priors), normals)

    def _by_class(self, terms: Floats) -> Floats:
        """From the logs of a term for each component to the logs of each class's sum, (N, K)."""
        terms_by_class = np.split(np.array(terms.T), np.cumsum(self.sizes)[:-1])
        return np.array([log_sum_exp(own) for own in terms_by_class]).T

    def scores(self, rows: Floats) -> Floats:
        return self._by_class(self._by_component.scores(rows))

    def log_densities(self, rows: Floats) -> Floats:
        weights = np.concatenate([mixture.weights for mixture in self.densities])
        return self._by_class(self._by_component.log_densities(rows) + np.log(weights))

    # Parameters. With one component a class, they are the Gaussian model's.

    def discriminant(self, k: int) -> Quadratic | None:
        if self.sizes.max() > 1:
            return None
        return self._by_component.discriminant(k)

    def contrast(self, first: int, second: int) -> Quadratic | None:
        if self.sizes.max() > 1:
            return None
        return self._by_component.contrast(first, second)

    def discriminants_about(self, origin: Floats) -> list[Quadratic] | None:
        if self.sizes.max() > 1:
            return None
        return self._by_component.discriminants_about(origin)

    def parameter_count(self, spec: Settings) -> int:
        M, D = self._by_component.means.shape  # the components of all classes
        K = len(self.densities)
        in_weights = M - K
        in_means = M * D
        covariances = 1 if spec.shared else M
        return in_weights + in_means + covariances * free_entries(spec.covariance, D) + learnt_priors(spec, K)

    # The model

    @classmethod
    def detail(cls, spec: Settings) -> Detail:
        return "full" if spec.covariance == "full" else "diagonal"

    @classmethod
    def cost(cls, spec: Settings, size: Size) -> float:
        if spec.components == "auto":
            most = MOST_BY_BIC
        elif isinstance(spec.components, Mapping):
            most = max([COMPONENTS.default, *spec.components.values()])
        else:
            most = spec.components
        return float(1 + (size.classes / 4 + size.rows * size.features**2 / 2000) * most**2 / 9)

    @classmethod
    def variants(cls) -> list[dict[str, object]]:
        return [{"covariance": "full"}]

    @classmethod
    def suits(cls, spec: Settings, size: Size) -> bool:
        """With the rows for two healthy components in an average class, and few enough features to be quick."""
        return size.features <= 20 and size.rows >= 2 * least_healthy(size.features) * size.classes


def wanted_components(spec: Settings, classes: Sequence[str]) -> Integers | None:
    """(K,), or None if BIC is to choose."""
    if spec.components == "auto":
        return None
    if isinstance(spec.components, Mapping):
        return np.array([spec.components.get(name, COMPONENTS.default) for name in classes], int)
    return np.full(len(classes), int(spec.components))


def _as_densities(data: ScaledRows, found: Components, heaviest_first: bool = True) -> tuple[Mixture, ...]:
    """In the user's units."""
    scale = data.scale
    means = data.centres[:, None] + found.means[0] * scale
    sigmas = found.covariances[0]
    if data.full:
        sigmas = (sigmas + sigmas.swapaxes(2, 3)) / 2 * np.outer(scale, scale)
    else:
        sigmas = sigmas * scale**2
    repaired = found.repaired[0].any(axis=2).tolist()
    common = Covariance(sigmas[0, 0], repaired[0][0]) if data.shared else None
    mixtures = []
    for k, weights in enumerate(found.weights[0]):
        kept = np.flatnonzero(weights > 0)
        if heaviest_first:  # equal weights go by their means
            kept = kept[np.lexsort((*means[k, kept].T[::-1], -weights[kept].round(9)))]
        normals = [Normal(means[k, m], common or Covariance(sigmas[k, m], repaired[k][m])) for m in kept.tolist()]
        mixtures.append(Mixture(weights[kept] / weights[kept].sum(), tuple(normals)))
    return tuple(mixtures)
