"""How often each decision is made within a Gaussian, where the regions have no formula.

In that Gaussian's own standard coordinates u, a point is a direction and a distance r, and r² is χ². Along a ray every
log density is a quadratic in r, so the places where the decision changes are easily found, and the probability between
them is exact. What is left is the mean over the directions.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import pi, sqrt

import numpy as np

from ...arrays import Floats, Integers
from ...models.bayes import Bayes
from ...models.decision import Decision
from ...models.densities.normal import Normal
from ...models.tails import chi2_tail
from ...progress import advance
from .overlap import ACCURACY, REPEATS, changes_between, class_scores, component_counts, score_forms, standard_points

DISTANCES = np.array([*np.arange(0, 5, 0.5), 5, 6, 7, 9])  # at which every ray is probed
FINE_DISTANCES = np.array([*np.arange(0, 4, 0.04), *np.arange(4, 6, 0.2), 6, 7, 9])  # the same, for full accuracy
MOST_RIVALS = 6  # components for which a ray is probed once more, where each comes nearest to the lead
PANELS = 128  # into which the circle of directions is cut at first
FEW_COMPONENTS = 12  # up to which the mean over the circle is taken to full accuracy
MOST_BATCHES = 16  # of directions, in three or more dimensions
BATCH_NUMBERS = 2**14  # rays × components that are worked on at once


def decision_shares(bayes: Bayes, decision: Decision, within: Normal) -> tuple[Floats, float]:
    """(K + 1,): the probability of deciding each class, and of declining. And its accuracy, which is 0 if exact."""
    forms = score_forms(bayes, within)
    rays = _Rays(bayes, decision, _in_fewest_dimensions(forms), DISTANCES)
    finely = replace(rays, distances=FINE_DISTANCES)  # a ray may only graze the corner of a region
    if rays.width == 1:
        return finely.shares(np.array([[1.0], [-1.0]])).mean(axis=0), 0.0
    if rays.width > 2:
        return _mean_over_sphere(rays)
    if len(forms) <= FEW_COMPONENTS:
        return _mean_over_circle(finely, 1e-10), 0.0
    return _mean_over_circle(rays, 1e-5), ACCURACY


def _in_fewest_dimensions(forms: Floats) -> Floats:
    """Without the directions in which all the scores change alike. With one Σ, K classes leave at most K − 1."""
    width = forms.shape[1] - 1
    rows = (forms - forms[0])[:, :, 1:].reshape(-1, width)
    _left, sizes, axes = np.linalg.svd(rows, full_matrices=False)
    rank = max(1, int((sizes > 1e-10).sum()))
    turn = np.zeros((width + 1, rank + 1))
    turn[0, 0] = 1
    turn[1:, 1:] = axes[:rank].T
    return turn.T @ forms @ turn


@dataclass(frozen=True, eq=False)
class _Rays:
    bayes: Bayes
    decision: Decision
    forms: Floats  # (components, 1 + width, 1 + width), as `score_forms` gives them
    distances: Floats  # at which every ray is probed

    @property
    def width(self) -> int:
        return self.forms.shape[1] - 1

    def shares(self, directions: Floats) -> Floats:
        """(N, K + 1): the probability of each decision, along each of these unit vectors."""
        batches = np.array_split(directions, 1 + len(directions) * len(self.forms) // BATCH_NUMBERS)
        return np.concatenate([self._shares(batch) for batch in batches])

    def _shares(self, directions: Floats) -> Floats:
        advance(0.0)  # a chance to cancel
        # Each component's score is a r² + b r + c. These are (components, N).
        a = ((self.forms[:, 1:, 1:] @ directions.T) * directions.T).sum(axis=1)
        b = 2 * self.forms[:, 0, 1:] @ directions.T
        c = self.forms[:, 0, :1]
        declining = len(self.bayes.priors)

        def decide(rays: Integers, r: Floats) -> Integers:
            scores = (a[:, rays] * r + b[:, rays]) * r + c
            chosen = self.decision.choose(class_scores(self.bayes, scores))
            return np.where(chosen < 0, declining, chosen)

        log_costs = self.decision.log_costs.repeat(component_counts(self.bayes))[:, None]
        probes = _probes(a, b, c + log_costs, self.distances)
        changes = changes_between(probes, decide, halvings=32 if self.width <= 2 else 7)

        # All of a ray starts with the decision at its origin, and each change moves what lies beyond it.
        rays = np.arange(len(directions))
        shares = np.zeros((len(rays), declining + 1))
        shares[rays, decide(rays, probes[:, 0])] = 1
        beyond = chi2_tail(self.width, changes.places**2)
        np.subtract.at(shares, (changes.lines, changes.before), beyond)
        np.add.at(shares, (changes.lines, changes.after), beyond)
        return shares


def _probes(a: Floats, b: Floats, c: Floats, distances: Floats) -> Floats:
    """(N, probes), in order. A thin region lies where its score comes nearest to that of the ray's own Gaussian."""
    with np.errstate(divide="ignore", invalid="ignore"):
        turning = np.nan_to_num(-b / (2 * a + 1)).clip(0, distances[-1])  # its own score is −r²/2
    leads = ((a + 0.5) * turning + b) * turning + c
    rivals = np.argsort(-leads, axis=0)[:MOST_RIVALS]
    usual = np.tile(distances, (a.shape[1], 1))
    return np.sort(np.hstack([usual, np.take_along_axis(turning, rivals, axis=0).T]), axis=1)


def _mean_over_circle(rays: _Rays, tolerance: float) -> Floats:
    """By Simpson's rule. A panel is halved until that changes its part by less than the tolerance."""
    size = 1 / PANELS  # of a whole turn
    starts = np.arange(PANELS) * size
    total = np.zeros(len(rays.bayes.priors) + 1)
    while len(starts):
        angles = 1 + 2 * pi * (starts[:, None] + np.linspace(0, size, 5)).ravel()  # from 1, to avoid the axes
        shares = rays.shares(np.column_stack([np.cos(angles), np.sin(angles)])).reshape(len(starts), 5, -1)
        whole = size * np.array([1, 0, 4, 0, 1]) / 6 @ shares
        halves = size * np.array([1, 4, 2, 4, 1]) / 12 @ shares
        settled = abs(halves - whole).max(axis=1) < tolerance
        total += halves[settled].sum(axis=0)
        size /= 2
        starts = np.concatenate([starts[~settled], starts[~settled] + size])
    return total


def _mean_over_sphere(rays: _Rays) -> tuple[Floats, float]:
    """Over evenly spread directions, with more until the shifted copies of them agree."""
    sums = np.zeros((REPEATS, len(rays.bayes.priors) + 1))
    for batch in range(MOST_BATCHES):
        points = standard_points(rays.width, batch)
        shares = rays.shares(points / np.linalg.norm(points, axis=1, keepdims=True))
        sums += shares.reshape(REPEATS, -1, sums.shape[1]).mean(axis=1)
        means = sums / (batch + 1)
        accuracy = 3.5 * float(means.std(axis=0, ddof=1).max()) / sqrt(REPEATS)
        if accuracy <= ACCURACY:
            break
    return means.mean(axis=0), max(accuracy, ACCURACY)
