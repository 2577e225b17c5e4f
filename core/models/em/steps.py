"""The two steps of EM for a mixture of Gaussians.

    E:  γ_nm = π_m N(x_n | μ_m, Σ_m) / Σ_j π_j N(x_n | μ_j, Σ_j)
    M:  n_m = Σ_n γ_nm,  π_m = n_m / n,  μ_m = Σ_n γ_nm x_n / n_m,  Σ_m = Σ_n γ_nm (x_n − μ_m)(x_n − μ_m)ᵀ / n_m

Every array holds T trials of K classes with M components, which all take a step together. A class with fewer
components gives the others a weight of 0. On arrays this small, `np.count_nonzero` is four times as quick as `any`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats
from ...progress import advance
from ..covariance import SINGULAR
from ..densities.normal import LOG_2PI
from .components import Components
from .history import History
from .rows import Piece, ScaledRows

TINY = 1e-300
ROUNDING = 1e-26  # a variance under this, of rows scaled to a variance of 1, is what rounding left of 0


class Sums(NamedTuple):
    """Over the rows, weighted by γ. They are taken about the present means, so that nothing large cancels."""

    counts: Floats  # Σ γ
    deviations: Floats  # Σ γ (x − μ)
    products: Floats  # Σ γ (x − μ)(x − μ)ᵀ, or its diagonal


def run_em(data: ScaledRows, mixtures: Components, rounds: int, tolerance: float, history: History) -> Components:
    """EM until a step gains under `tolerance` a row, sped up by Varadhan and Roland's (2008) SQUAREM.

    A round takes two steps, leaps further along their path, and steps from there. A leap that would lower the
    likelihood is not taken.
    """
    least_gain = tolerance * (data.counts.sum() if data.shared else data.counts)
    reach = np.full(mixtures.weights.shape[:2], 4.0)
    for _ in range(rounds):
        advance(0.0)  # a chance to cancel
        before, first = _penalised_step(data, mixtures)
        after, second = _penalised_step(data, first)
        history.add("em", first)
        history.add("em", second)
        if (abs(after - before) < least_gain).all():
            return second
        leap = _extrapolate(data, mixtures, first, second, reach)
        at_leap, third = _penalised_step(data, leap)
        same_repairs = (third.repaired == second.repaired).all(axis=(2, 3))
        gained = _jointly(data, (at_leap >= after) & same_repairs)
        mixtures = third.where(gained, second)
        reach = np.where(gained, reach * 2, np.maximum(reach / 4, 2))
        history.add("leap", mixtures)
        history.add("leap", mixtures)
    return mixtures


def em_step(data: ScaledRows, mixtures: Components) -> tuple[Floats, Components]:
    """The log-likelihood (T, K) of the components as they are, and the components after a step."""

    def of_piece(piece: Piece) -> list[Floats]:
        shares, deviations, log_likelihood = e_step(mixtures, piece)
        return [log_likelihood, *weighted_sums(shares, deviations, data.full)]

    log_likelihood, *sums = add_up_pieces(data, map(of_piece, data.pieces))
    return log_likelihood, m_step(data, Sums(*sums), mixtures.means, mixtures.repaired)


def e_step(mixtures: Components, piece: Piece) -> tuple[Floats, Floats, Floats]:
    """The E step: γ (T, c, M, n) times the rows' weights; x − μ (T, c, M, D, n); and Σ ln p(x), (T, c)."""
    own = (slice(None), piece.classes)
    deviations = piece.rows - mixtures.means[own][..., None]
    whiteners = mixtures.factors.whiteners[own]
    if whiteners.ndim == 5:
        white = whiteners @ deviations
    else:
        white = whiteners[..., None] * deviations
    with np.errstate(divide="ignore"):
        log_weights = np.log(mixtures.weights[own])
    peaks = log_weights - 0.5 * (mixtures.factors.log_determinants[own] + white.shape[3] * LOG_2PI)
    terms = np.einsum("tkmdn,tkmdn->tkmn", white, white)
    terms *= -0.5
    terms += peaks[..., None]  # ln π_m N(x | μ_m, Σ_m)
    largest = terms.max(axis=2, keepdims=True)
    terms -= largest  # so that nothing underflows
    shares = np.exp(terms, out=terms)
    totals = shares.sum(axis=2, keepdims=True)
    shares *= piece.weights / totals  # γ
    log_likelihoods = np.vecdot(largest + np.log(totals), piece.weights)[..., 0]
    return shares, deviations, log_likelihoods


def weighted_sums(shares: Floats, deviations: Floats, full: bool) -> Sums:
    weighted = deviations * shares[..., None, :]
    if full:
        products = weighted @ deviations.swapaxes(-1, -2)
    else:
        products = np.vecdot(weighted, deviations)
    return Sums(shares.sum(axis=-1), np.vecdot(deviations, shares[..., None, :]), products)


def m_step(data: ScaledRows, sums: Sums, means: Floats, repaired: Flags) -> Components:
    """The M step. A small or flat component gets Σ = (S + diag(r²)) / (n + 1), and stays `repaired` from then on."""
    counts, deviations, products = sums
    weights = counts / data.counts[:, None]
    shifts = deviations / np.maximum(counts, TINY)[..., None]
    new_means = means + shifts
    if data.full:
        scatters = products - deviations[..., None] * shifts[..., None, :]
    else:
        scatters = products - deviations * shifts

    if data.shared:
        scatters = scatters.sum(axis=(1, 2), keepdims=True)
        products = products.sum(axis=(1, 2), keepdims=True)
        counts = counts.sum(axis=(1, 2), keepdims=True)
        repaired = repaired[:, :1, :1]
    else:
        small = counts < least_healthy(data.width)
        if np.count_nonzero(small):
            among_several = weights < 1 - 1e-9
            repaired = repaired | (small & among_several)[..., None]

    n = counts[..., None]
    squares = scatters.diagonal(0, 3, 4) if data.full else scatters
    uncentred = products.diagonal(0, 3, 4) if data.full else products
    flat = squares <= SINGULAR * uncentred + ROUNDING * n
    if np.count_nonzero(flat):
        if data.shape == "spherical":  # a sphere is flat only if it is so in every feature
            flat = np.asarray(flat.all(axis=3, keepdims=True))
        elif data.full:  # a full Σ is repaired in all its features at once
            flat = np.asarray(flat.any(axis=3, keepdims=True))
        repaired = repaired | flat

    def components(repaired: Flags) -> Components:
        sigma = _covariances(data, scatters, n, uncentred, repaired)
        if data.shared:
            sigma = np.broadcast_to(sigma, weights.shape + sigma.shape[3:])
            repaired = np.broadcast_to(repaired, means.shape)
        return Components(weights, new_means, sigma, repaired)

    result = components(repaired)
    singular = result.factors.singular
    if np.count_nonzero(singular):
        return components(repaired | singular[:, : n.shape[1], : n.shape[2], None])
    return result


def _covariances(data: ScaledRows, scatters: Floats, n: Floats, uncentred: Floats, repaired: Flags) -> Floats:
    """Σ = S / n, with an imaginary point where it is `repaired`."""
    if not np.count_nonzero(repaired):
        sigma = scatters / (n[..., None] if data.full else n)
    elif data.full:  # far from the other rows, r could be rounded away
        added = repaired * np.maximum(data.squared_spread, 4 * data.width * SINGULAR * uncentred)
        sigma = (scatters + added[..., None] * np.eye(data.width)) / (n + repaired)[..., None]
    else:
        sigma = (scatters + repaired * data.squared_spread) / (n + repaired)
    if data.shape == "spherical":
        sigma[:] = sigma.mean(axis=3, keepdims=True)
    return sigma


def log_likelihoods(data: ScaledRows, mixtures: Components) -> Floats:
    """(T, K): Σ ln p(x) over each class's rows, in each trial."""
    return add_up_pieces(data, (e_step(mixtures, piece)[2:] for piece in data.pieces))[0]


def least_healthy(width: int) -> int:
    """Among several components, one with the weight of fewer rows has no estimate to be trusted."""
    return 2 * (width + 1)


def add_up_pieces(data: ScaledRows, parts: Iterable[Iterable[Floats]]) -> list[Floats]:
    """Adds up arrays (T, c, …), given for each piece, into arrays (T, K, …)."""
    if len(data.pieces) == 1:
        return list(next(iter(parts)))
    totals: list[Floats] = []
    for piece, arrays in zip(data.pieces, map(list, parts), strict=True):
        if not totals:
            totals = [np.zeros((len(array), len(data.rows), *array.shape[2:])) for array in arrays]
        for total, array in zip(totals, arrays, strict=True):
            total[:, piece.classes] += array
    return totals


def _penalised_step(data: ScaledRows, mixtures: Components) -> tuple[Floats, Components]:
    """A step, with what it cannot lower: the log-likelihood of the rows and of any imaginary points."""
    objective, following = em_step(data, mixtures)
    if np.count_nonzero(mixtures.repaired):
        whiteners, log_determinants, _ = mixtures.factors
        if data.full:
            terms = (whiteners**2).sum(axis=3) * data.squared_spread + log_determinants[..., None] / data.width
        else:
            terms = whiteners**2 * data.squared_spread + np.log(mixtures.covariances)
        penalties = 0.5 * (terms * mixtures.repaired).sum(axis=3)
        if data.shared:  # the one imaginary point is divided among the classes
            objective = objective - penalties[:, :1, 0] / len(data.rows)
        else:
            objective = objective - penalties.sum(axis=2)
    if data.shared:
        objective = objective.sum(axis=1, keepdims=True)
    return objective, following


def _extrapolate(
    data: ScaledRows, mixtures: Components, first: Components, second: Components, reach: Floats
) -> Components:
    """θ + 2a r + a² v, where r is the first step, v is how the second differs from it, and a = |r| / |v|."""
    start = _as_vectors(mixtures)
    middle = _as_vectors(first)
    r = middle - start
    v = _as_vectors(second) - middle - r
    axes = (1, 2, 3) if data.shared else (2, 3)
    ratio = np.sqrt((r * r).sum(axis=axes, keepdims=True) / ((v * v).sum(axis=axes, keepdims=True) + 1e-200))
    a = np.minimum(np.maximum(ratio, 1), reach[..., None, None])
    theta = start + a * (2 * r + a * v)
    weights = theta[..., 0] / theta[..., 0].sum(axis=2, keepdims=True)
    means = theta[..., 1 : data.width + 1]
    covariances = theta[..., data.width + 1 :].reshape(mixtures.covariances.shape)
    leap = Components(weights, means, covariances, second.repaired)
    invalid = leap.factors.singular | ((weights <= 0) & (mixtures.weights > 0))
    return leap.where(_jointly(data, ~invalid.any(axis=2)), second)


def _as_vectors(mixtures: Components) -> Floats:
    """θ: each component's π, μ and Σ in one row."""
    shape = mixtures.weights.shape
    parts = (mixtures.weights, mixtures.means, mixtures.covariances)
    return np.concatenate([part.reshape(*shape, -1) for part in parts], axis=3)


def _jointly(data: ScaledRows, flags: Flags) -> Flags:
    """Classes that share Σ move together or not at all."""
    return np.asarray(flags.all(axis=1, keepdims=True)) if data.shared else flags
