"""How much Gaussian classes overlap: the share of points that even Bayes' rule gets wrong.

error = 1 − ∫ max_k P(C_k) p(x | C_k) dx
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations, count, pairwise
from math import copysign, erfc, inf, log, sqrt
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...libraries import scipy_special
from ...models.gaussian import Gaussian
from ...progress import advance

ACCURACY = 0.0005  # of an error that is integrated numerically
REPEATS = 12  # shifted copies of the points, whose disagreement measures the accuracy
BATCH = 1024  # points of each copy
MOST_BATCHES = 1024
GENERATOR = 17797  # of a Korobov lattice


class Region(NamedTuple):
    """An interval of the line, and the position of the class that is chosen in it."""

    low: float
    high: float
    choice: int


def has_closed_form(gaussian: Gaussian) -> bool:
    possible = np.flatnonzero(gaussian.priors)
    shared = gaussian.covariance(possible[0]).equals(gaussian.covariance(possible[-1]))
    return gaussian.means.shape[1] == 1 or (len(possible) <= 2 and shared)


def overlap(gaussian: Gaussian) -> float:
    """The Bayes error. It is exact if it `has_closed_form`, and otherwise within ACCURACY."""
    possible = np.flatnonzero(gaussian.priors).tolist()
    if len(possible) == 1:
        return 0.0
    if gaussian.means.shape[1] == 1:
        regions = line_regions(gaussian)
        masses = region_masses(gaussian, regions)
        wrong = np.arange(len(masses))[:, None] != [region.choice for region in regions]
        return float(masses[wrong].sum())
    if has_closed_form(gaussian):
        return _two_with_one_sigma(gaussian, *possible)
    return integrate_risk(gaussian)


def normal_cdf(z: float) -> float:
    """Φ(z)"""
    return 0.5 * erfc(-z / sqrt(2))


def _two_with_one_sigma(gaussian: Gaussian, first: int, second: int) -> float:
    """In either class z is normal, with variance Δ² and mean ln (P_1 / P_2) ± Δ²/2. Δ is the Mahalanobis distance."""
    p_1, p_2 = gaussian.priors[[first, second]].tolist()
    gap = gaussian.means[[first]] - gaussian.means[[second]]
    delta = sqrt(gaussian.covariance(first).squared_distances(gap)[0])
    if delta == 0:
        return float(min(p_1, p_2))
    shift = log(p_1 / p_2) / delta
    return float(p_1 * normal_cdf(-delta / 2 - shift) + p_2 * normal_cdf(-delta / 2 + shift))


# One dimension


def line_regions(gaussian: Gaussian) -> list[Region]:
    """From left to right, where each class is the most probable."""
    return regions_between(gaussian, sorted(set(crossings(gaussian))), lambda scores: scores.argmax(axis=1))


def regions_between(gaussian: Gaussian, cuts: Sequence[float], choose: Callable[[Floats], Integers]) -> list[Region]:
    """The intervals between the cuts, with what is chosen from the scores in each. Like neighbours become one."""
    reach = float(max(abs(gaussian.means).max(), *map(abs, cuts), *deviations(gaussian)))
    ends = [cuts[0] - reach, *cuts, cuts[-1] + reach] if cuts else [-reach, 1.5 * reach]
    middles = np.array([[(low + high) / 2] for low, high in pairwise(ends)])
    choices = choose(gaussian.scores(middles)).tolist()
    regions: list[Region] = []
    for (low, high), choice in zip(pairwise([-inf, *cuts, inf]), choices, strict=True):
        if regions and regions[-1].choice == choice:
            low = regions.pop().low
        regions.append(Region(low, high, choice))
    return regions


def deviations(gaussian: Gaussian) -> list[float]:
    return [sqrt(normal.covariance.variances[0]) for normal in gaussian.densities]


def crossings(gaussian: Gaussian, z: float = 0.0) -> list[float]:
    """Every x at which the log odds of a class against a later one are z."""
    sigma = deviations(gaussian)
    mu = gaussian.means[:, 0].tolist()
    priors = gaussian.priors.tolist()
    xs: list[float] = []
    for pair in combinations(np.flatnonzero(priors).tolist(), 2):
        i, j = sorted(pair, key=sigma.__getitem__)  # i is the narrower
        ratio = sigma[i] / sigma[j]
        gap = (mu[j] - mu[i]) / sigma[j]
        signed_z = z if i < j else -z
        log_odds = log(priors[j] / priors[i] * ratio) + signed_z

        # With x = μ_i + σ_i t, the equation is a t² + 2 h t + c = 0.
        a = 1 - ratio**2
        h = ratio * gap
        c = 2 * log_odds - gap**2
        discriminant = gap**2 - 2 * a * log_odds
        if discriminant > 0:
            q = -(h + copysign(sqrt(discriminant), h))  # the form of the roots in which nothing cancels
            roots = [c / q, q / a] if a else [c / q]
            xs += [mu[i] + sigma[i] * t for t in roots]
    return xs


def region_masses(gaussian: Gaussian, regions: Sequence[Region]) -> Floats:
    """(K, regions): the probability that a point is of each class and falls in each region."""
    masses = np.empty((len(gaussian.priors), len(regions)))
    for k, (mu, sigma) in enumerate(zip(gaussian.means[:, 0].tolist(), deviations(gaussian), strict=True)):
        for at, region in enumerate(regions):
            low = (region.low - mu) / sigma
            high = (region.high - mu) / sigma
            # A far right tail would be rounded away beside 1, so its mirror image is taken.
            share = normal_cdf(-low) - normal_cdf(-high) if low > 0 else normal_cdf(high) - normal_cdf(low)
            masses[k, at] = gaussian.priors[k] * share
    return masses


# Any dimension


def integrate_risk(gaussian: Gaussian, losses: Floats | None = None) -> float:
    """The mean of 1 − max_k P(C_k | x) over evenly spread points of each class, with more until it is accurate.

    Unlike a count of mistakes, that is continuous in x, so it settles far sooner. With losses (K, A) of size
    up to 1, it is the mean of the least conditional risk.
    """
    possible = np.flatnonzero(gaussian.priors).tolist()
    width = gaussian.means.shape[1]
    coefficients = [_score_coefficients(gaussian, k, possible) for k in possible]
    priors = gaussian.priors[possible]
    if losses is not None:
        losses = losses[possible]

    sums = np.zeros((len(possible), REPEATS))
    batches = np.zeros(len(possible), int)
    uncertain = np.arange(len(possible))  # the classes whose points are doubled next
    for doubling in count():
        for at, k in enumerate(uncertain.tolist()):
            doubled = max(1, 2 * batches[k])
            for batch in range(batches[k], doubled):
                advance(1 - 0.5**doubling * (1 - 0.5 * at / len(uncertain)))  # a round takes half of what is left
                risks = _least_risks(coefficients[k] @ _monomials(width, batch), losses)
                sums[k] += risks.reshape(REPEATS, BATCH).mean(axis=1)
            batches[k] = doubled
        shares = priors[:, None] * sums / batches[:, None]
        standard_error = shares.sum(axis=0).std(ddof=1) / sqrt(REPEATS)
        if 6 * standard_error <= ACCURACY or batches.max() >= MOST_BATCHES:
            break
        spreads = shares.std(axis=1)
        uncertain = np.flatnonzero(spreads >= spreads.max() / 2)
    return float(shares.sum(axis=0).mean())


def _least_risks(scores: Floats, losses: Floats | None) -> Floats:
    """(N,): the conditional risk of the best decision, from scores (K, N), which are overwritten."""
    scores -= scores.max(axis=0)
    np.maximum(scores, -50, out=scores)
    odds = np.exp(scores, out=scores)  # against the most probable class
    total = odds.sum(axis=0)
    if losses is None:
        return (total - 1) / total
    return (losses.T @ odds).min(axis=0) / total


def _score_coefficients(gaussian: Gaussian, k: int, classes: Sequence[int]) -> Floats:
    """Each class's ln P(C) p(x | C) at x = μ_k + L_k u, as its coefficients of 1, the u_i and the u_i u_j."""
    advance(0.0)  # a chance to cancel
    width = gaussian.means.shape[1]
    upper = np.triu_indices(width + 1)
    # x − μ_j is (1, u) times a matrix: the row μ_k − μ_j above the rows of L_kᵀ.
    axes = gaussian.covariance(k).unwhiten(np.eye(width))
    rows = []
    for j in classes:
        white = gaussian.covariance(j).whiten(np.vstack([gaussian.means[k] - gaussian.means[j], axes]))
        form = -(white @ white.T) * (1 - np.eye(width + 1) / 2)  # a term off the diagonal occurs twice
        form[0, 0] += gaussian.log_priors[j] + gaussian.densities[j].log_peak
        rows.append(form[upper])
    return np.array(rows)


@lru_cache(maxsize=4)
def _monomials(width: int, batch: int) -> Floats:
    """1, the u_i and the u_i u_j, for a batch of points u that are spread evenly under a standard Gaussian."""
    # A lattice fills the unit cube evenly, and so does each doubling of it when its points are taken with their
    # binary digits reversed. Folding the cube joins its opposite faces.
    numbers = np.arange(batch * BATCH, (batch + 1) * BATCH)
    reversed_digits = sum((numbers >> digit & 1) / 2 ** (digit + 1) for digit in range(20))
    steps = np.array([pow(GENERATOR, d, 2**20) for d in range(width)])[:, None, None] * reversed_digits
    cube = (steps + np.random.default_rng(0).random((width, REPEATS, 1))).reshape(width, -1) % 1
    points = np.vstack([np.ones(REPEATS * BATCH), scipy_special.ndtri(abs(2 * cube - 1).clip(1e-12, 1 - 1e-12))])
    first, second = np.triu_indices(width + 1)
    return points[first] * points[second]
