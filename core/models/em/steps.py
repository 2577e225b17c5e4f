"""The two steps of EM for a mixture of Gaussians.

    E:  γ_nm = π_m N(x_n | μ_m, Σ_m) / Σ_j π_j N(x_n | μ_j, Σ_j)
    M:  n_m = Σ_n γ_nm,  π_m = n_m / n,  μ_m = Σ_n γ_nm x_n / n_m,  Σ_m = Σ_n γ_nm (x_n − μ_m)(x_n − μ_m)ᵀ / n_m

Every array holds T trials of K classes with M components, which all take a step together. A class with fewer
components gives the others a weight of 0.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Flags, Floats
from ...caching import cached_property
from ...progress import advance
from ..covariance import SINGULAR
from ..densities.normal import LOG_2PI
from .history import History
from .rows import Piece, Problem

TINY = 1e-300
ROUNDING = 1e-26  # a variance under this, of rows scaled to a variance of 1, is what rounding left of 0

_any = np.count_nonzero  # on arrays this small, four times as quick as `any`


@dataclass(frozen=True, eq=False)
class Components:
    weights: Floats  # (T, K, M)
    means: Floats  # (T, K, M, D)
    covariances: Floats  # (T, K, M, D, D), or their diagonals (T, K, M, D)
    repaired: Flags  # (T, K, M, D): the features in which the covariance has an imaginary point

    @property
    def arrays(self) -> tuple[Any, ...]:
        return self.weights, self.means, self.covariances, self.repaired

    @cached_property
    def factors(self) -> Factors:
        return factorised(self.covariances)

    def where(self, kept: Flags, others: Components) -> Components:
        """Its own mixtures where `kept` (T, K), and elsewhere the others."""
        if kept.all():
            return self
        pairs = zip(self.arrays, others.arrays, strict=True)
        return Components(*(np.where(_widened(kept, own), own, other) for own, other in pairs))


class Sums(NamedTuple):
    """Over the rows, weighted by γ. They are taken about the present means, so that nothing large cancels."""

    counts: Floats  # Σ γ
    deviations: Floats  # Σ γ (x − μ)
    products: Floats  # Σ γ (x − μ)(x − μ)ᵀ, or its diagonal


def least_healthy(width: int) -> int:
    """Among several components, one with the weight of fewer rows has no estimate to be trusted."""
    return 2 * (width + 1)


def responsibilities(now: Components, piece: Piece) -> tuple[Floats, Floats, Floats]:
    """The E step: γ (T, c, M, n) times the rows' weights; x − μ (T, c, M, D, n); and Σ ln p(x), (T, c)."""
    own = (slice(None), piece.classes)
    deviations, whiteners = piece.rows - now.means[own][..., None], now.factors.whiteners[own]
    white = whiteners @ deviations if whiteners.ndim == 5 else whiteners[..., None] * deviations
    with np.errstate(divide="ignore"):
        peaks = np.log(now.weights[own]) - 0.5 * (now.factors.log_determinants[own] + white.shape[3] * LOG_2PI)
    terms = np.einsum("tkmdn,tkmdn->tkmn", white, white)
    terms *= -0.5
    terms += peaks[..., None]
    largest = terms.max(axis=2, keepdims=True)
    terms -= largest
    shares = np.exp(terms, out=terms)
    totals = shares.sum(axis=2, keepdims=True)
    shares *= piece.weights / totals
    return shares, deviations, np.vecdot(largest + np.log(totals), piece.weights)[..., 0]


def summed(shares: Floats, deviations: Floats, full: bool) -> Sums:
    weighted = deviations * shares[..., None, :]
    products = weighted @ deviations.swapaxes(-1, -2) if full else np.vecdot(weighted, deviations)
    return Sums(shares.sum(axis=-1), np.vecdot(deviations, shares[..., None, :]), products)


def gathered(problem: Problem, parts: Iterable[Iterable[Floats]]) -> list[Floats]:
    """Adds up arrays (T, c, …), given for each piece, into arrays (T, K, …)."""
    if len(problem.pieces) == 1:
        return list(next(iter(parts)))
    totals: list[Floats] = []
    for piece, arrays in zip(problem.pieces, map(list, parts), strict=True):
        totals = totals or [np.zeros((len(array), len(problem.rows), *array.shape[2:])) for array in arrays]
        for total, array in zip(totals, arrays, strict=True):
            total[:, piece.classes] += array
    return totals


def maximised(problem: Problem, sums: Sums, means: Floats, repaired: Flags) -> Components:
    """The M step. A small or flat component gets Σ = (S + diag(r²)) / (n + 1), and stays `repaired` from then on."""
    full, (counts, deviations, products) = problem.full, sums
    weights = counts / problem.counts[:, None]
    shifts = deviations / np.maximum(counts, TINY)[..., None]
    scatters = products - (deviations[..., None] * shifts[..., None, :] if full else deviations * shifts)
    if problem.shared:
        scatters, products, counts = (a.sum(axis=(1, 2), keepdims=True) for a in (scatters, products, counts))
        repaired = repaired[:, :1, :1]
    elif _any(small := counts < least_healthy(problem.width)):
        repaired = repaired | (small & (weights < 1 - 1e-9))[..., None]

    n = counts[..., None]
    squares, uncentred = (scatters.diagonal(0, 3, 4), products.diagonal(0, 3, 4)) if full else (scatters, products)
    if _any(flat := squares <= SINGULAR * uncentred + ROUNDING * n):
        if problem.shape == "spherical":
            flat = np.asarray(flat.all(axis=3, keepdims=True))
        repaired = repaired | (flat.any(axis=3, keepdims=True) if full else flat)

    def estimate(repaired: Flags) -> Components:
        if not _any(repaired):
            sigma = scatters / (n[..., None] if full else n)
        elif full:  # far from the other rows, r could be rounded away
            added = repaired * np.maximum(problem.imaginary, 4 * problem.width * SINGULAR * uncentred)
            sigma = (scatters + added[..., None] * np.eye(problem.width)) / (n + repaired)[..., None]
        else:
            sigma = (scatters + repaired * problem.imaginary) / (n + repaired)
        if problem.shape == "spherical":
            sigma[:] = sigma.mean(axis=3, keepdims=True)
        if problem.shared:
            sigma = np.broadcast_to(sigma, weights.shape + sigma.shape[3:])
            repaired = np.broadcast_to(repaired, means.shape)
        return Components(weights, means + shifts, sigma, repaired)

    result = estimate(repaired)
    if _any(singular := result.factors.singular):
        return estimate(repaired | singular[:, : n.shape[1], : n.shape[2], None])
    return result


def step(problem: Problem, now: Components) -> tuple[Floats, Components]:
    """The log-likelihood (T, K) of the components as they are, and the components after a step."""

    def of_piece(piece: Piece) -> list[Floats]:
        shares, deviations, log_likelihood = responsibilities(now, piece)
        return [log_likelihood, *summed(shares, deviations, problem.full)]

    log_likelihood, *sums = gathered(problem, map(of_piece, problem.pieces))
    return log_likelihood, maximised(problem, Sums(*sums), now.means, now.repaired)


def log_likelihoods(problem: Problem, now: Components) -> Floats:
    """(T, K): Σ ln p(x) over each class's rows, in each trial."""
    return gathered(problem, (responsibilities(now, piece)[2:] for piece in problem.pieces))[0]


def climbed(problem: Problem, now: Components, rounds: int, tolerance: float, history: History) -> Components:
    """EM until a step gains under `tolerance` a row, sped up by Varadhan and Roland's SQUAREM.

    A round takes two steps, leaps further along their path, and steps from there. A leap that would lower the
    likelihood is not taken.
    """
    least_gain = tolerance * (problem.counts.sum() if problem.shared else problem.counts)
    reach = np.full(now.weights.shape[:2], 4.0)
    for _ in range(rounds):
        advance(0.0)  # a chance to cancel
        before, first = _rising_step(problem, now)
        after, second = _rising_step(problem, first)
        history.add("em", first)
        history.add("em", second)
        if (abs(after - before) < least_gain).all():
            return second
        leap = _leap(problem, now, first, second, reach)
        there, third = _rising_step(problem, leap)
        gained = _jointly(problem, (there >= after) & (third.repaired == second.repaired).all(axis=(2, 3)))
        now, reach = third.where(gained, second), np.where(gained, reach * 2, np.maximum(reach / 4, 2))
        history.add("leap", now)
    return now


def _rising_step(problem: Problem, now: Components) -> tuple[Floats, Components]:
    """A step, with what it cannot lower: the log-likelihood of the rows and of any imaginary points."""
    objective, following = step(problem, now)
    if _any(now.repaired):
        whiteners, log_determinants, _ = now.factors
        if problem.full:
            terms = (whiteners**2).sum(axis=3) * problem.imaginary + log_determinants[..., None] / problem.width
        else:
            terms = whiteners**2 * problem.imaginary + np.log(now.covariances)
        penalties = 0.5 * (terms * now.repaired).sum(axis=3)
        objective = objective - (penalties[:, :1, 0] / len(problem.rows) if problem.shared else penalties.sum(axis=2))
    return (objective.sum(axis=1, keepdims=True) if problem.shared else objective), following


def _leap(problem: Problem, now: Components, first: Components, second: Components, reach: Floats) -> Components:
    """θ + 2a r + a² v, where r is the first step, v is how the second differs from it, and a = |r| / |v|."""
    shape = now.weights.shape
    start, middle, end = (
        np.concatenate([array.reshape(*shape, -1) for array in each.arrays[:3]], axis=3)
        for each in (now, first, second)
    )
    r = middle - start
    v = end - middle - r
    axes = (1, 2, 3) if problem.shared else (2, 3)
    ratio = np.sqrt((r * r).sum(axis=axes, keepdims=True) / ((v * v).sum(axis=axes, keepdims=True) + 1e-200))
    a = np.minimum(np.maximum(ratio, 1), reach[..., None, None])
    far, cut = start + a * (2 * r + a * v), problem.width + 1
    weights = far[..., 0] / far[..., 0].sum(axis=2, keepdims=True)
    leap = Components(weights, far[..., 1:cut], far[..., cut:].reshape(now.covariances.shape), second.repaired)
    invalid = leap.factors.singular | ((weights <= 0) & (now.weights > 0))
    return leap.where(_jointly(problem, ~invalid.any(axis=2)), second)


def _jointly(problem: Problem, flags: Flags) -> Flags:
    """Classes that share Σ move together or not at all."""
    return np.asarray(flags.all(axis=1, keepdims=True)) if problem.shared else flags


def _widened(flags: Flags, like: Floats) -> Flags:
    return flags.reshape(flags.shape + (1,) * (like.ndim - flags.ndim))


# Factorises the covariances of all of EM's components at once. A singular one is flagged, and raises no error.


class Factors(NamedTuple):
    whiteners: Floats  # W, with WᵀW = Σ⁻¹, in the shape of the covariances
    log_determinants: Floats  # (T, K, M)
    singular: Flags  # (T, K, M): where the other two mean nothing


def factorised(covariances: Floats) -> Factors:
    """`covariances` is (T, K, M, D, D), or their diagonals (T, K, M, D)."""
    if covariances.ndim == 4:
        return _of_variances(covariances)
    return _of_two_features(covariances) if covariances.shape[3] == 2 else _of_matrices(covariances)


def _of_variances(variances: Floats) -> Factors:
    positive = variances > 0
    variances = np.where(positive, variances, 1.0)
    return Factors(variances**-0.5, np.log(variances).sum(axis=3), np.asarray(~positive.all(axis=3)))


def _of_matrices(covariances: Floats) -> Factors:
    """Through the correlations, so that no unit matters."""
    inverse, log_variances, singular = _of_variances(covariances.diagonal(0, 3, 4))
    values, vectors = np.linalg.eigh(covariances * inverse[..., None] * inverse[..., None, :])
    singular = singular | (values[..., 0] < SINGULAR)
    values = np.maximum(values, SINGULAR)
    whiteners = vectors.swapaxes(-1, -2) * (values[..., None] ** -0.5 * inverse[..., None, :])
    return Factors(whiteners, log_variances + np.log(values).sum(axis=3), singular)


def _of_two_features(covariances: Floats) -> Factors:
    """For Σ = [[a, b], [b, c]], the inverse of the Cholesky factor is [[√|Σ|, 0], [−b, a]] / √(a |Σ|)."""
    a, b, _, c = covariances.reshape(-1, 4).T
    ac = a * c
    determinants = ac - b * b
    singular = (determinants <= 2 * SINGULAR * ac) | (a <= 0)  # |Σ| / ac = 1 − ρ²
    if np.count_nonzero(singular):
        a, determinants = np.where(singular, 1.0, a), np.where(singular, 1.0, determinants)
    whiteners = np.array([np.sqrt(determinants), np.zeros(len(a)), -b, a]) / np.sqrt(a * determinants)
    shape = covariances.shape
    return Factors(
        whiteners.T.copy().reshape(shape), np.log(determinants).reshape(shape[:3]), singular.reshape(shape[:3])
    )
