"""Finds a high maximum of a mixture's likelihood without chance.

Each class starts as one Gaussian. To add a component, every present one is cut in two in several directions, EM
runs briefly from each of these trials, and the best goes on.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Flags, Floats, Integers
from ...progress import tracked
from ..covariance import free_entries
from .components import Components
from .history import History
from .rows import Piece, ScaledRows
from .steps import (
    TINY,
    Sums,
    add_up_pieces,
    e_step,
    least_healthy,
    log_likelihoods,
    m_step,
    run_em,
    weighted_sums,
)

MOST_BY_BIC = 6
SEARCH_ROWS = 800  # of a class, or 10 for each feature: the trials see no more
TRIAL_ROUNDS = 3
FINALISTS = 2
FINAL_ROUNDS = 6
ROUNDS = 150
MANY_VALUES = 300_000  # rows × features: beyond this, EM stops sooner
MOST_CUT = 6  # only the heaviest components are cut


def find_mixtures(data: ScaledRows, wanted: Integers | None, history: History) -> Components:
    """Mixtures with the `wanted` (K,) components, or as many as the rows support. None leaves it to BIC."""
    sample = data.subsample(max(SEARCH_ROWS, 10 * data.width))
    most = most_components(wanted, data.counts, data.width)
    levels = [one_gaussian_each(sample)]
    history.add("em", levels[0])
    growths = []  # the path from each level to the next
    for count in tracked(range(2, int(most.max()) + 1)):
        growth = history.branch() if wanted is None else history
        growths.append(growth)
        levels.append(_add_component(sample, levels[-1], most >= count, growth))
    if wanted is None:
        best = _best_by_bic(data, levels, growths, history)
    else:
        best = levels[-1]
    if data.counts.sum() * data.width > MANY_VALUES:
        return _converge(data, best, ROUNDS // 10, 1e-4, history)
    return _converge(data, best, ROUNDS, 1e-10, history)


def most_components(wanted: Integers | None, counts: Floats | Integers, width: int) -> Integers:
    """(K,): each component must have D + 1 rows to itself, on average."""
    supported = np.maximum((counts + 1e-6) // (width + 1), 1).astype(int)
    return np.minimum(MOST_BY_BIC if wanted is None else wanted, supported)


def one_gaussian_each(data: ScaledRows) -> Components:
    """One Gaussian for each class."""
    parts = (weighted_sums(piece.weights[None], piece.rows[None], data.full) for piece in data.pieces)
    origin = np.zeros((1, len(data.rows), 1, data.width))
    sums = Sums(*add_up_pieces(data, parts))
    return m_step(data, sums, origin, np.zeros(origin.shape, bool))


def _converge(data: ScaledRows, mixtures: Components, rounds: int, tolerance: float, history: History) -> Components:
    """Runs EM to its end. A component that has died is dropped, and EM goes on without it."""
    mixtures = _without_repairs(mixtures)
    while True:
        mixtures = run_em(data, mixtures, rounds, tolerance, history)
        weakest = _to_drop(data, mixtures)
        if not weakest.any():
            return mixtures
        weights = np.where(weakest, 0.0, mixtures.weights)
        mixtures = replace(mixtures, weights=weights / weights.sum(axis=2, keepdims=True))
        history.add("drop", mixtures)


def _without_repairs(mixtures: Components) -> Components:
    """A component that was small only on the way gets its exact estimate again."""
    return replace(mixtures, repaired=np.zeros(mixtures.repaired.shape, bool))


def _to_drop(data: ScaledRows, mixtures: Components) -> Flags:
    """A class's lightest component, if it has next to no weight, or is small and has no Σ of its own to repair."""
    among_several = (mixtures.weights > 0) & (mixtures.weights < 1 - 1e-9)
    counts = np.where(among_several, mixtures.weights * data.counts[:, None], np.inf)
    lightest = np.arange(counts.shape[2]) == counts.argmin(axis=2)[..., None]
    fewest = least_healthy(data.width) if data.shared else 0.5
    return lightest & (counts < fewest)


def _sizes(mixtures: Components) -> Integers:
    return (mixtures.weights > 0).sum(axis=2)


def _healthy(data: ScaledRows, mixtures: Components) -> Flags:
    """(T, K): whether a mixture is one Gaussian, or has no component that is small or repaired."""
    weak = mixtures.weights * data.counts[:, None] < least_healthy(data.width)
    if not data.shared:
        weak |= mixtures.repaired.any(axis=3)
    return ~(weak & (mixtures.weights > 0)).any(axis=2) | (_sizes(mixtures) == 1)


def _add_component(data: ScaledRows, mixtures: Components, growing: Flags, history: History) -> Components:
    """With one more component in each class that is `growing` (K,), if that raises its likelihood."""
    trials = _split_trials(data, mixtures)
    mixtures = _pad_components(mixtures, trials.weights.shape[2])
    trials = trials.where(growing[None], mixtures)
    path = history.branch()
    path.add("cut", trials)
    for rounds, tolerance, survivors in ((TRIAL_ROUNDS, 1e-5, FINALISTS), (FINAL_ROUNDS, 2e-5, 1)):
        trials = run_em(data, trials, rounds, tolerance, path)
        best = _best_trials(data, trials, survivors)
        trials = _pick_trials(trials, best)
        if data.shared:  # only a whole trial is a run of EM, so the path is that of the first class's
            trials = _with_one_covariance(trials, trials)
            path.narrow(partial(_pick_trials, chosen=best[:, :1].repeat(len(data.rows), axis=1)))
            path.add("join", trials)
        else:
            path.narrow(partial(_pick_trials, chosen=best))

    if data.shared:  # a class's own likelihood may fall as Σ comes to suit the others
        grows = _to_drop(data, trials).sum(axis=2) == 0
    else:
        gained = log_likelihoods(data, trials) > log_likelihoods(data, mixtures) + 1e-6
        grows = gained & growing & ~_to_drop(data, trials).any(axis=2)

    def accept(trial: Components) -> Components:
        accepted = trial.where(grows, mixtures)
        return _with_one_covariance(accepted, trial) if data.shared else accepted

    history.follow(path, accept)
    return accept(trials)


def _best_trials(data: ScaledRows, trials: Components, count: int) -> Integers:
    """(count, K): each class's best trials. Healthy ones come first, so that no needle through a few points can win."""
    scores = log_likelihoods(data, trials)
    unhealthy = ~_healthy(data, trials)
    dying = _to_drop(data, trials).any(axis=2)
    return np.lexsort((-scores, unhealthy, dying), axis=0)[:count]


def _pick_trials(trials: Components, chosen: Integers) -> Components:
    """`chosen` (T, K) has the numbers of the trials that each class takes."""
    return Components(*(array[chosen, np.arange(chosen.shape[1])] for array in trials.arrays))


def _with_one_covariance(mixtures: Components, source: Components) -> Components:
    sigma = source.covariances[:, :, :1].mean(axis=1, keepdims=True)
    repaired = source.repaired[:, :, :1].any(axis=1, keepdims=True)
    return replace(
        mixtures,
        covariances=np.broadcast_to(sigma, mixtures.covariances.shape),
        repaired=np.broadcast_to(repaired, mixtures.repaired.shape),
    )


def _pad_components(mixtures: Components, size: int) -> Components:
    """With components of weight 0, up to this many."""
    present = mixtures.weights.shape[2]
    padded = Components(*(array[:, :, np.minimum(np.arange(size), present - 1)] for array in mixtures.arrays))
    padded.weights[:, :, present:] = 0
    return padded


def _split_trials(data: ScaledRows, mixtures: Components) -> Components:
    """The trials: in each, a component gives the rows on one side of its mean to a new component."""
    size = mixtures.weights.shape[2]
    classes = np.arange(len(data.rows))
    by_weight = np.argsort(-mixtures.weights[0], axis=1, kind="stable")
    heaviest = by_weight[:, : min(MOST_CUT, _sizes(mixtures).max())]
    present = mixtures.weights[0][classes[:, None], heaviest] > 0
    heaviest = np.where(present, heaviest, heaviest[:, :1])  # a class with fewer components cuts its first again
    directions = _cut_directions(data, mixtures)  # (K, M, C, D)
    cuts = directions.shape[2]
    parents = heaviest.T.repeat(cuts, axis=0)  # (T, K)
    across = directions[classes, parents, np.arange(len(parents))[:, None] % cuts]  # (T, K, D)
    existing = np.broadcast_to(np.arange(size), (*parents.shape, size))
    sources = np.concatenate([existing, parents[..., None]], axis=2)  # (T, K, M + 1): what each component comes from

    def of_piece(piece: Piece) -> Sums:
        shares, deviations, _ = e_step(mixtures, piece)
        own = sources[:, piece.classes]
        places = (0, np.arange(own.shape[1])[:, None], own)
        shares = shares[places]
        deviations = deviations[places]
        # The cut is slightly blurred, so that rounding cannot decide the side of a row that lies on it.
        side = 0.5 + 0.5 * np.tanh(4 * across[:, piece.classes, None] @ deviations[:, :, -1])
        shares[:, :, -1:] *= side
        is_parent = own[:, :, :-1] == own[:, :, -1:]
        shares[:, :, :-1] *= 1 - side * is_parent[..., None]
        return weighted_sums(shares, deviations, data.full)

    means = mixtures.means[0, classes[:, None], sources]
    sums = Sums(*add_up_pieces(data, map(of_piece, data.pieces)))
    return m_step(data, sums, means, np.zeros(means.shape, bool))


def _cut_directions(data: ScaledRows, mixtures: Components) -> Floats:
    """(K, M, C, D): the normals of each component's C cuts, in its own standard deviations.

    They are the features along which its rows look most like two clumps, by a low kurtosis, and its longest axis.
    """
    width = data.width
    variances = mixtures.covariances.diagonal(0, 3, 4) if data.full else mixtures.covariances
    inverse = variances[0, :, :, None] ** -0.5
    if width == 1:
        return inverse
    if width == 2:  # along both axes and both diagonals
        return inverse * np.array([[1, 0], [0, 1], [0.7, 0.7], [0.7, -0.7]])
    directions = np.zeros((*mixtures.weights.shape[1:], 4, width))
    for k, (rows, weights) in enumerate(zip(data.rows, data.weights, strict=True)):
        shares, deviations, _ = e_step(mixtures, Piece(slice(k, k + 1), rows.T[None, None], weights[None, None]))
        for m, (share, deviation) in enumerate(zip(shares[0, 0], deviations[0, 0], strict=True)):
            z = deviation * inverse[k, m].T
            share = share / (share.sum() + TINY)
            variance = z**2 @ share
            fourth_moment = (z**2) ** 2 @ share
            kurtosis = np.where(variance > 1e-9, fourth_moment / np.maximum(variance, 1e-9) ** 2, np.inf)
            flattest = np.argsort(kurtosis.round(9), kind="stable")[:3]
            directions[k, m, range(3), flattest] = 1
            axis = directions[k, m, 0]
            for _ in range(10):  # the power method
                axis = z @ (share * (axis @ z))
                axis /= np.linalg.norm(axis) + TINY
            directions[k, m, 3] = axis
    return directions * inverse


def _best_by_bic(
    data: ScaledRows, levels: Sequence[Components], growths: Sequence[History], history: History
) -> Components:
    """For each class, the healthy mixture with the least BIC = −2 ln L + parameters · ln n."""
    padded = [_pad_components(level, len(levels)) for level in levels]
    by_parameter = zip(*(level.arrays for level in padded), strict=True)
    trials = Components(*map(np.concatenate, by_parameter))  # one trial for each number of components
    width = data.width
    classes = np.arange(len(data.rows))
    per_component = 1 + width  # π and μ
    if not data.shared:
        per_component += free_entries(data.shape, width)

    def bic(trials: Components) -> Floats:
        return -2 * log_likelihoods(data, trials) + per_component * _sizes(trials) * np.log(data.counts)

    def least_in_total(trials: Components, allowed: Flags | bool) -> Integers:
        """(1, K): one trial, for every class."""
        totals = np.where(allowed, bic(trials).sum(axis=1), np.inf)
        return np.full((1, len(classes)), totals.argmin())

    def follow_growth_to(chosen: Integers) -> None:
        """Each class grows until it reaches its chosen level."""
        reached = _pick_trials(trials, chosen)
        for level, growth in enumerate(growths[: chosen.max()]):
            growth.narrow(partial(_pad_components, size=len(levels)))
            history.follow(growth, partial(Components.where, kept=chosen > level, others=reached))

    if not data.shared:
        path = history.branch()
        sample = data.subsample(max(SEARCH_ROWS, 10 * width))
        refined = run_em(sample, _without_repairs(trials), FINAL_ROUNDS, 1e-6, path)
        chosen = np.where(_healthy(data, refined), bic(refined), np.inf).argmin(axis=0)[None]
        follow_growth_to(chosen)
        history.follow(path, partial(_pick_trials, chosen=chosen))
        return _pick_trials(refined, chosen)

    chosen = least_in_total(trials, allowed=True)
    follow_growth_to(chosen)
    best = _pick_trials(trials, chosen)
    for k in classes:  # one Σ ties the classes together, so each chooses in turn while the others keep theirs
        varied = _with_one_covariance(trials.where(np.tile(classes == k, (len(levels), 1)), best), best)
        path = history.branch()
        path.add("bic", varied)
        varied = run_em(data, varied, FINAL_ROUNDS, 1e-6, path)
        chosen = least_in_total(varied, allowed=_healthy(data, varied)[:, k])
        history.follow(path, partial(_pick_trials, chosen=chosen))
        best = _pick_trials(varied, chosen)
    return best
