"""Where Gaussian classes, or mixtures, are decided on a line, and how much they overlap in any dimension.

error = 1 − ∫ max_k P(C_k) p(x | C_k) dx
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, count, pairwise
from math import copysign, erfc, inf, log, sqrt
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...libraries import scipy_special
from ...models.bayes import Bayes
from ...models.decision import Decision
from ...models.densities.density import Density
from ...models.densities.mixture import Mixture, log_sum_exp
from ...models.densities.normal import Normal
from ...models.gaussian import Gaussian
from ...progress import advance

ACCURACY = 0.0005  # of an error that is integrated numerically
REPEATS = 12  # shifted copies of the points, whose disagreement measures the accuracy
BATCH = 1024  # points of each copy
MOST_BATCHES = 1024
REACH = 40  # standard deviations from a mean, beyond which no threshold is sought by bisection
ZOOMS = 7  # each by a factor of ten, on a place where a thin region may lie
RULED_OUT = -1e300  # stands for the log of a prior of 0, which would make products undefined
GENERATOR = 17797  # of a Korobov lattice


class Region(NamedTuple):
    """An interval of the line, and the position of the class that is chosen in it."""

    low: float
    high: float
    choice: int


def normal_cdf(z: float) -> float:
    """Φ(z)"""
    return 0.5 * erfc(-z / sqrt(2))


def component_counts(bayes: Bayes) -> list[int]:
    """Of each class. A Gaussian is a mixture of one."""
    return [len(density.components()) for density in bayes.densities]


def weighted_normals(density: Density) -> Sequence[tuple[float, Normal]]:
    assert isinstance(density, Normal | Mixture)
    return density.components()


def as_mixture(density: Density) -> Mixture:
    weights, normals = zip(*weighted_normals(density), strict=True)
    return Mixture(np.array(weights), normals)


def _normals(bayes: Bayes) -> list[Normal]:
    return [normal for density in bayes.densities for _weight, normal in weighted_normals(density)]


# One dimension


def decision_regions(line: Bayes, decision: Decision) -> list[Region]:
    """From left to right, where each class is decided, or the point is DECLINED."""
    if isinstance(line, Gaussian) and len(line.priors) == 2:
        cuts = [x for z in decision.thresholds(0, 1) for x in crossings(line, z)]
    elif isinstance(line, Gaussian) and not decision.by_risk:
        cuts = crossings(replace(line, priors=line.priors * decision.costs))
    else:
        cuts = _thresholds_by_bisection(line, decision)
    return _regions_between(line, sorted(set(cuts)), decision)


def _regions_between(line: Bayes, cuts: Sequence[float], decision: Decision) -> list[Region]:
    """The intervals between the cuts, with what is decided in each. Like neighbours become one."""
    means = [abs(normal.mean[0]) for normal in _normals(line)]
    reach = float(max(*means, *map(abs, cuts), *deviations(line)))
    ends = [cuts[0] - reach, *cuts, cuts[-1] + reach] if cuts else [-reach, 1.5 * reach]
    middles = np.array([[(low + high) / 2] for low, high in pairwise(ends)])
    choices = decision.choose(line.scores(middles).T).tolist()
    regions: list[Region] = []
    for (low, high), choice in zip(pairwise([-inf, *cuts, inf]), choices, strict=True):
        if regions and regions[-1].choice == choice:
            low = regions.pop().low
        regions.append(Region(low, high, choice))
    return regions


def deviations(line: Bayes) -> list[float]:
    """Of every component."""
    return [sqrt(normal.covariance.variances[0]) for normal in _normals(line)]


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


def _thresholds_by_bisection(line: Bayes, decision: Decision) -> list[float]:
    """The risk of three or more classes is a sum, and so is a mixture. Their thresholds have no formula."""
    normals = tuple(_normals(line))
    priors = np.repeat(line.priors, component_counts(line))
    weights = [weight for density in line.densities for weight, _normal in density.components()]
    components = Gaussian(priors * weights, normals)
    steps = np.linspace(-REACH, REACH, 20 * REACH + 1)
    around_means = components.means + np.outer(deviations(line), steps)
    grid = np.unique([*around_means.ravel(), *crossings(components)])

    def decide(_lines: Integers, xs: Floats) -> Integers:
        return np.concatenate([decision.choose(scores) for scores in _scores_in_batches(line, xs)])

    grid = np.union1d(grid, _closest_calls(line, decision, grid))
    return changes_between(grid[None], decide, halvings=50).places.tolist()


def _scores_in_batches(line: Bayes, xs: Floats) -> Iterator[Floats]:
    for batch in np.array_split(xs[:, None], len(xs) // 2**14 + 1):
        yield line.scores(batch).T


def _closest_calls(line: Bayes, decision: Decision, grid: Floats) -> Floats:
    """Where a decision comes nearest to losing its lead. A region too thin for the grid can only lie there."""

    def risks_at(xs: Floats) -> Floats:
        """(N, actions), each row up to a factor."""
        batches = [np.exp(scores - scores.max(axis=0)).T @ decision.regrets for scores in _scores_in_batches(line, xs)]
        return np.concatenate(batches)

    def closeness(risks: Floats, chosen: Integers) -> Floats:
        """The chosen action's risk, over the least of the others'."""
        is_chosen = np.arange(risks.shape[1]) == chosen[:, None]
        with np.errstate(all="ignore"):
            return np.nan_to_num(risks[is_chosen] / np.where(is_chosen, inf, risks).min(axis=1))

    risks = risks_at(grid)
    chosen = risks.argmin(axis=1)
    close = closeness(risks, chosen)
    peaks = 1 + np.flatnonzero((close[1:-1] > np.maximum(close[:-2], 0.5)) & (close[1:-1] >= close[2:]))
    places = grid[peaks]
    reach = np.maximum(places - grid[peaks - 1], grid[peaks + 1] - places)
    steps = np.linspace(-1, 1, 21)
    for zoom in range(ZOOMS if len(peaks) else 0):
        tried = places[:, None] + np.outer(reach / 10**zoom, steps)
        close = closeness(risks_at(tried.ravel()), chosen[peaks].repeat(len(steps)))
        places = tried[np.arange(len(peaks)), close.reshape(tried.shape).argmax(axis=1)]
    return places


class Changes(NamedTuple):
    """The places on some lines at which the decision changes. Each of these has an entry for every change."""

    lines: Integers
    places: Floats
    before: Integers
    after: Integers


def changes_between(probes: Floats, decide: Callable[[Integers, Floats], Integers], halvings: int) -> Changes:
    """`probes` (lines, n) are places in order along each line, and `decide` takes lines and a place on each."""
    lines = np.indices(probes.shape)[0]
    choices = decide(lines.ravel(), probes.ravel()).reshape(probes.shape)

    # Intervals, with the choice at each end. One whose ends differ holds a change, and is halved.
    differs = choices[:, :-1] != choices[:, 1:]
    lines = lines[:, 1:][differs]
    low = probes[:, :-1][differs]
    high = probes[:, 1:][differs]
    before = choices[:, :-1][differs]
    after = choices[:, 1:][differs]
    for _halving in range(halvings if len(lines) else 0):
        middle = (low + high) / 2
        choice = decide(lines, middle)
        left = before != choice
        right = choice != after
        lines = np.concatenate([lines[left], lines[right]])
        low = np.concatenate([low[left], middle[right]])
        high = np.concatenate([middle[left], high[right]])
        before = np.concatenate([before[left], choice[right]])
        after = np.concatenate([choice[left], after[right]])
    return Changes(lines, (low + high) / 2, before, after)


def region_shares(line: Bayes, regions: Sequence[Region]) -> Floats:
    """(K, regions): the share of each class that falls in each region."""
    shares = np.zeros((len(line.priors), len(regions)))
    for k, density in enumerate(line.densities):
        for weight, normal in density.components():
            mu = float(normal.mean[0])
            sigma = sqrt(normal.covariance.variances[0])
            for at, region in enumerate(regions):
                low = (region.low - mu) / sigma
                high = (region.high - mu) / sigma
                # A far right tail would be rounded away beside 1, so its mirror image is taken.
                share = normal_cdf(-low) - normal_cdf(-high) if low > 0 else normal_cdf(high) - normal_cdf(low)
                shares[k, at] += weight * share
    return shares


# Any dimension


def integrate_risk(bayes: Bayes, losses: Floats) -> float:
    """The mean of the least conditional risk over evenly spread points of each class, with more until it is accurate.

    Unlike a count of mistakes, that is continuous in x, so it settles far sooner. No loss (K, A) is above 1 in size.
    """
    sources = []  # the components that points are drawn from, each with its share of all points
    for prior, density in zip(bayes.priors, bayes.densities, strict=True):
        sources += [(prior * weight, normal) for weight, normal in weighted_normals(density) if prior]
    priors = np.array([share for share, _normal in sources])
    width = len(sources[0][1].mean)
    rows, columns = np.triu_indices(width + 1)
    occurrences = np.where(rows == columns, 1, 2)  # a term off the diagonal occurs twice
    coefficients = [occurrences * score_forms(bayes, normal)[:, rows, columns] for _share, normal in sources]

    sums = np.zeros((len(sources), REPEATS))
    batches = np.zeros(len(sources), int)
    uncertain = np.arange(len(sources))  # those whose points are doubled next
    for doubling in count():
        for at, k in enumerate(uncertain.tolist()):
            doubled = max(1, 2 * batches[k])
            for batch in range(batches[k], doubled):
                advance(1 - 0.5**doubling * (1 - 0.5 * at / len(uncertain)))  # a round takes half of what is left
                risks = _least_risks(class_scores(bayes, coefficients[k] @ _monomials(width, batch)), losses)
                sums[k] += risks.reshape(REPEATS, BATCH).mean(axis=1)
            batches[k] = doubled
        shares = priors[:, None] * sums / batches[:, None]
        standard_error = shares.sum(axis=0).std(ddof=1) / sqrt(REPEATS)
        if 6 * standard_error <= ACCURACY or batches.max() >= MOST_BATCHES:
            break
        spreads = shares.std(axis=1)
        uncertain = np.flatnonzero(spreads >= spreads.max() / 2)
    return float(shares.sum(axis=0).mean())


def _least_risks(scores: Floats, losses: Floats) -> Floats:
    """(N,): the conditional risk of the best decision, from scores (K, N), which are overwritten."""
    scores -= scores.max(axis=0)
    np.maximum(scores, -50, out=scores)
    odds = np.exp(scores, out=scores)  # against the most probable class
    return (losses.T @ odds).min(axis=0) / odds.sum(axis=0)


def log_density_form(normal: Normal, within: Normal) -> Floats:
    """The matrix F with ln normal(x) = (1, u)ᵀ F (1, u), where u is standard within the other: x = μ + L u."""
    # x − μ_normal is (1, u) times a matrix: the row μ − μ_normal above the rows of Lᵀ.
    axes = within.covariance.unwhiten(np.eye(len(within.mean)))
    white = normal.covariance.whiten(np.vstack([within.mean - normal.mean, axes]))
    form = -(white @ white.T) / 2
    form[0, 0] += normal.log_peak
    return form


def score_forms(bayes: Bayes, within: Normal) -> Floats:
    """The same for ln P(C) π N(x), for each component of each class."""
    advance(0.0)  # a chance to cancel
    forms = []
    for log_prior, density in zip(bayes.log_priors.clip(min=RULED_OUT), bayes.densities, strict=True):
        for weight, normal in weighted_normals(density):
            form = log_density_form(normal, within)
            form[0, 0] += log_prior + log(weight)
            forms.append(form)
    return np.array(forms)


def class_scores(bayes: Bayes, scores: Floats) -> Floats:
    """From the components' scores (components, N) to the classes' (K, N)."""
    if len(scores) == len(bayes.priors):
        return scores
    by_class = np.split(scores, np.cumsum(component_counts(bayes))[:-1])
    return np.array([log_sum_exp(own) for own in by_class])


@lru_cache(maxsize=4)
def _monomials(width: int, batch: int) -> Floats:
    """1, the u_i and the u_i u_j, for a batch of standard points u."""
    points = np.vstack([np.ones(REPEATS * BATCH), standard_points(width, batch).T])
    first, second = np.triu_indices(width + 1)
    return points[first] * points[second]


@lru_cache(maxsize=4)
def standard_points(width: int, batch: int) -> Floats:
    """(REPEATS × BATCH, width): shifted copies of points that are spread evenly under a standard Gaussian."""
    # A lattice fills the unit cube evenly, and so does each doubling of it when its points are taken with their
    # binary digits reversed. Folding the cube joins its opposite faces.
    numbers = np.arange(batch * BATCH, (batch + 1) * BATCH)
    reversed_digits = sum((numbers >> digit & 1) / 2 ** (digit + 1) for digit in range(20))
    steps = np.array([pow(GENERATOR, d, 2**20) for d in range(width)])[:, None, None] * reversed_digits
    cube = (steps + np.random.default_rng(0).random((width, REPEATS, 1))).reshape(width, -1) % 1
    return scipy_special.ndtri(abs(2 * cube - 1).clip(1e-12, 1 - 1e-12)).T
