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
from .history import History
from .rows import Piece, Problem
from .steps import (
    TINY,
    Components,
    Sums,
    climbed,
    gathered,
    least_healthy,
    log_likelihoods,
    maximised,
    responsibilities,
    summed,
)

MOST_BY_BIC = 6
SEARCH_ROWS = 800  # of a class, or 10 for each feature: the trials see no more
TRIAL_ROUNDS = 3
FINALISTS = 2
FINAL_ROUNDS = 6
ROUNDS = 150
MANY_VALUES = 300_000  # rows × features: beyond this, EM stops sooner
MOST_CUT = 6  # only the heaviest components are cut


def searched(problem: Problem, wanted: Integers | None, history: History) -> Components:
    """Mixtures with the `wanted` (K,) components, or as many as the rows support. None leaves it to BIC."""
    sample = problem.thinned(max(SEARCH_ROWS, 10 * problem.width))
    most = most_components(wanted, problem.counts, problem.width)
    levels = [single(sample)]
    history.add("em", levels[0])
    growths = []  # the way from each level to the next
    for count in tracked(range(2, int(most.max()) + 1)):
        growths.append(history if wanted is not None else history.branch())
        levels.append(_grown(sample, levels[-1], most >= count, growths[-1]))
    best = levels[-1] if wanted is not None else _best_by_bic(problem, levels, growths, history)
    if problem.counts.sum() * problem.width > MANY_VALUES:
        return _settled(problem, best, ROUNDS // 10, 1e-4, history)
    return _settled(problem, best, ROUNDS, 1e-10, history)


def most_components(wanted: Integers | None, counts: Floats | Integers, width: int) -> Integers:
    """(K,): each component must have D + 1 rows to itself, on average."""
    supported = np.maximum((counts + 1e-6) // (width + 1), 1).astype(int)
    return np.minimum(MOST_BY_BIC if wanted is None else wanted, supported)


def single(problem: Problem) -> Components:
    """One Gaussian for each class."""
    parts = (summed(piece.weights[None], piece.rows[None], problem.full) for piece in problem.pieces)
    origin = np.zeros((1, len(problem.rows), 1, problem.width))
    return maximised(problem, Sums(*gathered(problem, parts)), origin, origin != 0)


def _settled(problem: Problem, now: Components, rounds: int, tolerance: float, history: History) -> Components:
    now = climbed(problem, _released(now), rounds, tolerance, history)
    while (weakest := _to_drop(problem, now)).any():
        weights = np.where(weakest, 0.0, now.weights)
        now = replace(now, weights=weights / weights.sum(axis=2, keepdims=True))
        history.add("drop", now)
        now = climbed(problem, now, rounds, tolerance, history)
    return now


def _released(now: Components) -> Components:
    """A component that was small only on the way gets its exact estimate again."""
    return replace(now, repaired=np.zeros(now.repaired.shape, bool))


def _to_drop(problem: Problem, now: Components) -> Flags:
    """A class's lightest component, if it has next to no weight, or is small and has no Σ of its own to repair."""
    counts = np.where((now.weights > 0) & (now.weights < 1 - 1e-9), now.weights * problem.counts[:, None], np.inf)
    lightest = np.arange(counts.shape[2]) == counts.argmin(axis=2)[..., None]
    return lightest & (counts < (least_healthy(problem.width) if problem.shared else 0.5))


def _sizes(now: Components) -> Integers:
    return (now.weights > 0).sum(axis=2)


def _healthy(problem: Problem, now: Components) -> Flags:
    """(T, K)"""
    weak = now.weights * problem.counts[:, None] < least_healthy(problem.width)
    if not problem.shared:
        weak |= now.repaired.any(axis=3)
    return ~(weak & (now.weights > 0)).any(axis=2) | (_sizes(now) == 1)


def _grown(problem: Problem, now: Components, growing: Flags, history: History) -> Components:
    """With one more component in each class that is `growing` (K,), if that raises its likelihood."""
    trials = _cut(problem, now)
    now = _padded(now, trials.weights.shape[2])
    trials = trials.where(growing[None], now)
    way = history.branch()
    way.add("cut", trials)
    for rounds, tolerance, survivors in ((TRIAL_ROUNDS, 1e-5, FINALISTS), (FINAL_ROUNDS, 2e-5, 1)):
        trials = climbed(problem, trials, rounds, tolerance, way)
        best = _best(problem, trials, survivors)
        trials = _picked(trials, best)
        if problem.shared:  # only a whole trial is a run of EM, so the way is that of the first class's
            trials = _with_one_covariance(trials, trials)
            way.narrow(partial(_picked, chosen=best[:, :1].repeat(len(problem.rows), axis=1)))
            way.add("join", trials)
        else:
            way.narrow(partial(_picked, chosen=best))

    if problem.shared:  # a class's own likelihood may fall as Σ comes to suit the others
        grows = _to_drop(problem, trials).sum(axis=2) == 0
    else:
        gained = log_likelihoods(problem, trials) > log_likelihoods(problem, now) + 1e-6
        grows = gained & growing & ~_to_drop(problem, trials).any(axis=2)

    def accept(trial: Components) -> Components:
        accepted = trial.where(grows, now)
        return _with_one_covariance(accepted, trial) if problem.shared else accepted

    history.follow(way, accept)
    return accept(trials)


def _best(problem: Problem, trials: Components, count: int) -> Integers:
    """(count, K): each class's best trials. Healthy ones come first, so that no needle through a few points can win."""
    scores = log_likelihoods(problem, trials)
    return np.lexsort((-scores, ~_healthy(problem, trials), _to_drop(problem, trials).any(axis=2)), axis=0)[:count]


def _picked(trials: Components, chosen: Integers) -> Components:
    """`chosen` (T, K) has the numbers of the trials that each class takes."""
    return Components(*(array[chosen, np.arange(chosen.shape[1])] for array in trials.arrays))


def _with_one_covariance(now: Components, source: Components) -> Components:
    sigma = source.covariances[:, :, :1].mean(axis=1, keepdims=True)
    repaired = source.repaired[:, :, :1].any(axis=1, keepdims=True)
    return replace(
        now,
        covariances=np.broadcast_to(sigma, now.covariances.shape),
        repaired=np.broadcast_to(repaired, now.repaired.shape),
    )


def _padded(now: Components, size: int) -> Components:
    """With components of weight 0, up to this many."""
    present = now.weights.shape[2]
    padded = Components(*(array[:, :, np.minimum(np.arange(size), present - 1)] for array in now.arrays))
    padded.weights[:, :, present:] = 0
    return padded


def _cut(problem: Problem, now: Components) -> Components:
    """The trials: in each, a component gives the rows on one side of its mean to a new component."""
    size, classes = now.weights.shape[2], np.arange(len(problem.rows))
    heaviest = np.argsort(-now.weights[0], axis=1, kind="stable")[:, : min(MOST_CUT, _sizes(now).max())]
    heaviest = np.where(now.weights[0][classes[:, None], heaviest] > 0, heaviest, heaviest[:, :1])
    directions = _directions(problem, now)  # (K, M, C, D)
    cuts = directions.shape[2]
    parents = heaviest.T.repeat(cuts, axis=0)  # (T, K)
    across = directions[classes, parents, np.arange(len(parents))[:, None] % cuts]  # (T, K, D)
    sources = np.concatenate([np.broadcast_to(np.arange(size), (*parents.shape, size)), parents[..., None]], axis=2)

    def of_piece(piece: Piece) -> Sums:
        shares, deviations, _ = responsibilities(now, piece)
        own = sources[:, piece.classes]
        places = (0, np.arange(own.shape[1])[:, None], own)
        shares, deviations = shares[places], deviations[places]
        # The cut is slightly blurred, so that rounding cannot decide the side of a row that lies on it.
        side = 0.5 + 0.5 * np.tanh(4 * across[:, piece.classes, None] @ deviations[:, :, -1])
        shares[:, :, -1:] *= side
        shares[:, :, :-1] *= 1 - side * (own[:, :, :-1] == own[:, :, -1:])[..., None]
        return summed(shares, deviations, problem.full)

    means = now.means[0, classes[:, None], sources]
    sums = Sums(*gathered(problem, map(of_piece, problem.pieces)))
    return maximised(problem, sums, means, np.zeros(means.shape, bool))


def _directions(problem: Problem, now: Components) -> Floats:
    """(K, M, C, D): the normals of each component's C cuts, in its own standard deviations.

    They are the features along which its rows look most like two clumps, by a low kurtosis, and its longest axis.
    """
    width = problem.width
    inverse = (now.covariances.diagonal(0, 3, 4) if problem.full else now.covariances)[0, :, :, None] ** -0.5
    if width <= 2:
        return inverse * (np.array([[1, 0], [0, 1], [0.7, 0.7], [0.7, -0.7]]) if width == 2 else 1)
    directions = np.zeros((*now.weights.shape[1:], 4, width))
    for k, (rows, weights) in enumerate(zip(problem.rows, problem.weights, strict=True)):
        shares, deviations, _ = responsibilities(now, Piece(slice(k, k + 1), rows.T[None, None], weights[None, None]))
        for m, (share, deviation) in enumerate(zip(shares[0, 0], deviations[0, 0], strict=True)):
            z, share = deviation * inverse[k, m].T, share / (share.sum() + TINY)
            second = z**2 @ share
            kurtosis = np.where(second > 1e-9, (z**2) ** 2 @ share / np.maximum(second, 1e-9) ** 2, np.inf)
            directions[k, m, range(3), np.argsort(kurtosis.round(9), kind="stable")[:3]] = 1
            axis = directions[k, m, 0]
            for _ in range(10):  # the power method
                axis = z @ (share * (axis @ z))
                axis /= np.linalg.norm(axis) + TINY
            directions[k, m, 3] = axis
    return directions * inverse


def _best_by_bic(
    problem: Problem, levels: Sequence[Components], growths: Sequence[History], history: History
) -> Components:
    """For each class, the healthy mixture with the least BIC = −2 ln L + parameters · ln n."""
    padded = [_padded(level, len(levels)) for level in levels]
    trials = Components(*(np.concatenate(arrays) for arrays in zip(*(level.arrays for level in padded), strict=True)))
    width, classes = problem.width, np.arange(len(problem.rows))
    in_sigma = {"full": width * (width + 1) // 2, "diagonal": width, "spherical": 1}[problem.shape]
    each = 1 + width + (0 if problem.shared else in_sigma)

    def bic(trials: Components) -> Floats:
        return -2 * log_likelihoods(problem, trials) + each * _sizes(trials) * np.log(problem.counts)

    def least_in_total(trials: Components, allowed: Flags | bool) -> Integers:
        """(1, K): one trial, for every class."""
        return np.full((1, len(classes)), np.where(allowed, bic(trials).sum(axis=1), np.inf).argmin())

    def follow_growth_to(chosen: Integers) -> None:
        """Each class grows until it reaches its chosen level."""
        reached = _picked(trials, chosen)
        for level, growth in enumerate(growths[: chosen.max()]):
            growth.narrow(partial(_padded, size=len(levels)))
            history.follow(growth, partial(Components.where, kept=chosen > level, others=reached))

    if not problem.shared:
        way = history.branch()
        sample = problem.thinned(max(SEARCH_ROWS, 10 * width))
        refined = climbed(sample, _released(trials), FINAL_ROUNDS, 1e-6, way)
        chosen = np.where(_healthy(problem, refined), bic(refined), np.inf).argmin(axis=0)[None]
        follow_growth_to(chosen)
        history.follow(way, partial(_picked, chosen=chosen))
        return _picked(refined, chosen)

    chosen = least_in_total(trials, allowed=True)
    follow_growth_to(chosen)
    best = _picked(trials, chosen)
    for k in classes:  # one Σ ties the classes together, so each chooses in turn while the others keep theirs
        varied = _with_one_covariance(trials.where(np.tile(classes == k, (len(levels), 1)), best), best)
        way = history.branch()
        way.add("bic", varied)
        varied = climbed(problem, varied, FINAL_ROUNDS, 1e-6, way)
        chosen = least_in_total(varied, allowed=_healthy(problem, varied)[:, k])
        history.follow(way, partial(_picked, chosen=chosen))
        best = _picked(varied, chosen)
    return best
