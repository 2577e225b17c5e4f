"""Fills a row's gaps with what a generative model expects there, given the rest of the row.

    E[x_gap | x_rest] = Σ_k P(C_k | x_rest) E[x_gap | x_rest, C_k]

Under a Gaussian, the last term is a regression on the rest:

    E[x_gap | x_rest] = μ_gap + Σ_gap,rest Σ_rest⁻¹ (x_rest − μ_rest)

A mixture or a kernel density is a sum of Gaussians, each of which counts by how well it explains the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..language import N_
from ..models.classifier import softmax
from ..models.covariance import Covariance
from ..models.densities.categorical import Categorical, Multinomial
from ..models.densities.density import Density, grouped_by_gaps
from ..models.densities.kernel import KernelColumns, KernelDensity
from ..models.densities.words import BagOfWords
from ..models.predictive import StudentT
from ..notices import Notice, Refusal
from ..progress import tracked
from .factors import Factor
from .model import Model
from .principal_gaps import UNSEEN, Observation, lack_a_source, observed, scores_with_gaps
from .steps.derived import FUNCTIONS, Function, Transform
from .steps.discretise import Discretise
from .steps.step import Indicators

BATCH_NUMBERS = 2**21
NEGLIGIBLE = 1e-15  # a class with a smaller posterior adds no more than rounding does
DRAWS = 2000  # of the combinations of bumps that kernel columns are the sum of


def why_no_filling(model: Model) -> Notice | None:
    if model.bayes is None:
        wording = N_(
            "{model} learns only where the boundary is, not where points lie, so it cannot fill gaps. A generative "
            "model can (--model gaussian)."
        )
        return Notice("not-generative", wording, model=model.name)
    known = (Categorical, Multinomial, BagOfWords, KernelDensity, KernelColumns, StudentT)
    for factor in model.kept_factors:
        density = factor.densities[0]
        if not isinstance(density, known) and not density.components():
            wording = N_("{model} has no formula for a gap given the rest of its row, so it cannot fill gaps.")
            return Notice("cannot-fill", wording, model=model.name)
    return None


def fill_gaps(model: Model, rows: Floats) -> Floats:
    """(N, D): a copy of rows of `model.inputs`, with a number's expected value or a category's likeliest in each gap.

    A message stays a gap, and so does every gap of a row that all classes rule out.
    """
    reason = why_no_filling(model)
    if reason:
        raise Refusal(reason.code, reason.wording, **reason.values)
    model = _with_noise_of_ink(model)
    filled = rows.copy()
    gappy = np.flatnonzero(np.isnan(rows).any(axis=1))
    centres = sum(model.counts) if model.holds_rows else 0
    size = max(16, BATCH_NUMBERS // (len(model.raw_features) + centres))
    for at in tracked(range(0, len(gappy), size)):
        batch = gappy[at : at + size]
        expected = _Filler(model, rows[batch]).expected_inputs()
        filled[batch] = np.where(np.isnan(rows[batch]), expected, rows[batch])
    return filled


def _with_noise_of_ink(model: Model) -> Model:
    """Most of a picture's left-out directions are blank margin, so their mean variance is far below that of the ink.

    With so little noise, a regression on a few strokes overshoots. Here each direction counts by its own variance.
    """
    step = model.principal
    if model.picture is None or step is None or not step.left_out_variance:
        return model
    left_out = step.variances[step.count :]
    noise = np.full(len(step.sources) - step.count, np.average(left_out, weights=left_out))
    noisier = replace(step, variances=np.append(step.variances[: step.count], noise))
    steps = tuple(noisier if one is step else one for one in model.pipeline.steps)
    return replace(model, pipeline=replace(model.pipeline, steps=steps))


def unfilled_notices(model: Model, unfilled: Flags) -> list[Notice]:
    """`unfilled` (N, D) marks the gaps that are left."""
    if not unfilled.any():
        return []
    columns = [model.inputs[j] for j in np.flatnonzero(unfilled.any(axis=0))]
    wording = N_("Gaps left in {columns}: {count}. A message is never filled, nor a row that every class rules out.")
    return [Notice("not-filled", wording, columns=columns, count=int(unfilled.sum()))]


# Gaussians, and what a row says of them


class Bumps(NamedTuple):
    """Gaussians with one covariance."""

    weights: Floats  # (M,)
    centres: Floats  # (M, D)
    covariance: Covariance


def _bumps_of(density: Density) -> list[Bumps]:
    if isinstance(density, KernelDensity):
        return [Bumps(density.weights, density.centres, density.bump)]
    if isinstance(density, KernelColumns):
        random = np.random.default_rng(0)
        drawn = [random.choice(own.centres[:, 0], DRAWS, p=own.weights / own.weights.sum()) for own in density.columns]
        return [Bumps(np.ones(DRAWS), np.transpose(drawn), Covariance(density.bandwidths**2))]
    # Student's t has the same regression as the Gaussian of its scale.
    normals = density.ellipses() if isinstance(density, StudentT) else density.components()
    return [Bumps(np.array([weight]), normal.mean[None], normal.covariance) for weight, normal in normals]


@dataclass(frozen=True, eq=False)
class Present:
    """The plainest observation: some of the features, as they are."""

    features: list[int]

    def seen(self, z: Floats) -> Floats:
        return z[:, self.features]

    def blurred(self, sigma: Covariance) -> Covariance:
        return sigma.marginal(self.features)


@dataclass(frozen=True, eq=False)
class Question:
    """Rows with the same gaps. They show y of a factor's features z, and each gap is z · direction + offset."""

    observation: Present | Observation
    y: Floats  # (n, d)
    directions: Floats  # (D, gaps)
    offsets: Floats  # (n, gaps)
    functions: dict[int, Function]  # by gap, the transform that it is still under

    def expected(self, densities: tuple[Density, ...], posterior: Floats) -> Floats:
        """(n, gaps)"""
        D, gaps = self.directions.shape
        if gaps > D and not self.functions:  # as in a picture: it is less work to find the expected z first
            of_z = replace(self, directions=np.eye(D), offsets=np.zeros((len(self.y), D)))
            return self.offsets + of_z.expected(densities, posterior) @ self.directions

        regressions: dict[Covariance, Regression] = {}  # the classes may share one Σ
        total = np.zeros(self.offsets.shape)
        for k, density in enumerate(densities):
            if (posterior[:, k] < NEGLIGIBLE).all():
                continue
            parts = _bumps_of(density)
            for part in parts:
                if part.covariance not in regressions:
                    regressions[part.covariance] = self._regression(part.covariance)
            for part, shares in zip(parts, self._shares(parts, regressions), strict=True):
                total += self._weighted_sum(part, regressions[part.covariance], posterior[:, k, None] * shares)
        return total

    def _regression(self, sigma: Covariance) -> Regression:
        with_features = sigma.times(self.directions.T)  # (gaps, D): the covariance of each gap with z
        with_y = self.observation.seen(with_features)
        of_y = self.observation.blurred(sigma)
        slopes = of_y.solve(with_y) if with_y.size else with_y
        variances = (with_features * self.directions.T).sum(axis=1) - (slopes * with_y).sum(axis=1)
        return Regression(of_y, slopes.T, np.maximum(variances, 0))

    def _shares(self, parts: list[Bumps], regressions: dict[Covariance, Regression]) -> list[Floats]:
        """For each part (n, M): P(bump | y), within the class."""
        sizes = [len(part.weights) for part in parts]
        if sizes == [1]:
            return [np.ones((len(self.y), 1))]
        logs = []
        for part in parts:
            terms = np.tile(np.log(part.weights), (len(self.y), 1))
            if self.y.size:
                of_y = regressions[part.covariance].of_y
                centres = self.observation.seen(part.centres)
                u = of_y.whiten(self.y - centres[0])
                v = of_y.whiten(centres - centres[0])
                squares = (u**2).sum(axis=1, keepdims=True) - 2 * u @ v.T + (v**2).sum(axis=1)
                terms -= 0.5 * (squares + of_y.log_determinant)
            logs.append(terms)
        return np.split(softmax(np.hstack(logs)), np.cumsum(sizes)[:-1], axis=1)

    def _weighted_sum(self, part: Bumps, regression: Regression, shares: Floats) -> Floats:
        """(n, gaps): Σ share · E[gap | y, bump]. That mean is a term of the row plus a term of the bump."""
        centres = self.observation.seen(part.centres)
        of_rows = self.offsets + (self.y - centres[0]) @ regression.slopes
        of_bumps = part.centres @ self.directions - (centres - centres[0]) @ regression.slopes
        total = shares.sum(axis=1, keepdims=True) * of_rows + shares @ of_bumps
        for gap, function in self.functions.items():
            means = of_rows[:, gap, None] + of_bumps[:, gap]
            total[:, gap] = (shares * function.mean_of_inverse(means, regression.variances[gap])).sum(axis=1)
        return total


class Regression(NamedTuple):
    of_y: Covariance
    slopes: Floats  # (d, gaps)
    variances: Floats  # (gaps,): what y leaves unexplained


# From a model's inputs to its factors, and back


class _Filler:
    """It works on `raw_features`: the features, with the sources of any principal components in their place."""

    def __init__(self, model: Model, rows: Floats) -> None:
        self._model = model
        self._rows = rows
        self._drop = model.pipeline.drop
        self._features = model.pipeline.expand(rows)
        self._kept = self._drop.apply(self._features)
        if model.bayes and lack_a_source(model.pipeline, self._kept).all():  # which saves a pass over the classes
            self._posterior = softmax(scores_with_gaps(model.bayes, model.pipeline, rows))
        else:
            self._posterior = model.outputs_of(rows)
        self._raw = self._features
        self._shift = 0  # from a feature's position to its position among the raw features
        step = model.principal
        if step:
            derived = rows
            for earlier in model.pipeline.steps[: model.pipeline.steps.index(step)]:
                derived = earlier.apply(derived)
            self._raw = np.hstack([derived[:, step.sources], self._features[:, step.count :]])
            self._shift = len(step.sources) - step.count
        self._inputs = _input_of_raw_features(model)
        transform = model.pipeline.step(Transform)
        names = transform.functions if transform else {}
        self._functions = {at: FUNCTIONS[names[j]] for at, j in enumerate(self._inputs) if j in names}
        self._expected = np.full(self._raw.shape, np.nan)  # with any transform undone

    def expected_inputs(self) -> Floats:
        for relation in self._drop.relations:
            if not relation.weights:
                at = relation.feature + self._shift
                self._expected[:, at] = self._untransformed(at, np.array(relation.offset))
        for factor in self._factors():
            first = factor.densities[0]
            if isinstance(first, Categorical):
                self._fill_outcomes(factor)
            elif isinstance(first, Multinomial):
                self._fill_counts(factor)
            elif not isinstance(first, BagOfWords):
                self._fill_measurements(factor)

        inputs = np.full(self._rows.shape, np.nan)
        own = np.flatnonzero(self._inputs < np.size(inputs, axis=1))  # a product is no input
        inputs[:, self._inputs[own]] = self._expected[:, own]
        self._choose_levels(inputs)
        inputs[np.isnan(self._posterior[:, 0]), :] = np.nan
        return np.where(np.isfinite(inputs), inputs, np.nan)

    def _factors(self) -> Iterator[Factor[Density]]:
        """Kernel columns are a factor each, unless principal components tie them together."""
        for factor in self._model.kept_factors:
            kernels = [density for density in factor.densities if isinstance(density, KernelColumns)]
            if not kernels or self._has_components(factor):
                yield factor
                continue
            for at, position in enumerate(factor.positions):
                yield Factor([position], (factor.columns[at],), tuple(own.columns[at] for own in kernels))

    def _has_components(self, factor: Factor[Density]) -> bool:
        return self._model.principal is not None and factor.positions[0] == 0

    def _untransformed(self, at: int, values: Floats) -> Floats:
        return self._functions[at].inverse(values) if at in self._functions else values

    def _fill_outcomes(self, factor: Factor[Density]) -> None:
        """A category gets its likeliest value. A number that was cut into pieces gets the mean of their values."""
        discretise = self._model.pipeline.step(Discretise)
        densities = [density for density in factor.densities if isinstance(density, Categorical)]
        for j, position in enumerate(factor.positions):
            feature = self._drop.kept[position]
            at = feature + self._shift
            chances = self._posterior @ [own.probabilities[own.outcomes_of(j)] for own in densities]
            if not chances.size:
                continue
            if discretise is None:  # a problem's categories are given as outcomes
                self._expected[:, at] = chances.argmax(axis=1)
                continue
            outcomes = discretise.outcomes[feature]
            values = self._untransformed(at, np.array(outcomes.examples))
            if outcomes.distribution == "categorical" or outcomes.examples == (0, 1):
                self._expected[:, at] = values[chances.argmax(axis=1)]
            else:
                self._expected[:, at] = chances @ values

    def _fill_counts(self, factor: Factor[Density]) -> None:
        """A missing count is in proportion to those that are there; without any, it is the class's mean."""
        counts = self._kept[:, factor.positions]
        present = ~np.isnan(counts)
        expected = np.zeros(counts.shape)
        for k, density in enumerate(factor.densities):
            assert isinstance(density, Multinomial)
            share_present = present @ density.probabilities
            lengths = np.full(len(counts), density.counts.sum() / max(density.rows, 1))
            np.divide(np.nansum(counts, axis=1), share_present, out=lengths, where=share_present > 0)
            expected += np.outer(self._posterior[:, k] * lengths, density.probabilities)
        for j, position in enumerate(factor.positions):
            at = self._drop.kept[position] + self._shift
            self._expected[:, at] = self._untransformed(at, expected[:, j])

    def _fill_measurements(self, factor: Factor[Density]) -> None:
        step = self._model.principal if self._has_components(factor) else None
        own = set(factor.positions)
        features = [self._drop.kept[position] for position in factor.positions[step.count if step else 0 :]]
        totals = [one.feature for one in self._drop.relations if one.weights and one.weights.keys() <= own]
        sources = len(step.sources) if step else 0
        places = np.array([*range(sources), *(feature + self._shift for feature in features + totals)], int)

        for members, present in tracked(list(grouped_by_gaps(self._raw[:, places]))):
            gaps = np.delete(places, present)
            if not len(gaps):
                continue
            directions, offset = self._drop.directions((gaps[gaps >= sources] - self._shift).tolist())
            directions = directions[factor.positions]
            offsets = np.tile(offset, (len(members), 1))
            if (gaps < sources).any():
                source_directions, source_offsets = self._source_gaps(
                    self._raw[members, :sources], len(factor.positions)
                )
                directions = np.hstack([source_directions, directions])
                offsets = np.hstack([source_offsets, offsets])
            observation, y = self._observe(factor, members.tolist(), totals)
            functions = {gap: self._functions[at] for gap, at in enumerate(gaps.tolist()) if at in self._functions}
            question = Question(observation, y, directions, offsets, functions)
            with np.errstate(over="ignore", invalid="ignore"):
                self._expected[np.ix_(members, gaps)] = question.expected(factor.densities, self._posterior[members])

    def _source_gaps(self, sources: Floats, width: int) -> tuple[Floats, Floats]:
        """The directions and offsets of the gaps among the sources of principal components.

        z = V_restᵀ (x − m)_rest + V_gapᵀ (x − m)_gap. This solves it for the gaps, with no more noise than it needs.
        """
        step = self._model.principal
        assert step
        missing = np.isnan(sources[0])
        V = step.directions[missing]
        lambdas, Q = np.linalg.eigh(V.T @ V)
        Q = Q[:, lambdas > UNSEEN]
        inverse = (Q / lambdas[lambdas > UNSEEN]) @ Q.T @ V.T  # (N, gaps)
        of_rest = np.nan_to_num(sources - step.mean) @ step.directions
        directions = np.zeros((width, len(V)))
        directions[: step.count] = inverse
        return directions, step.mean[missing] - of_rest @ inverse

    def _observe(
        self, factor: Factor[Density], members: list[int], totals: list[int]
    ) -> tuple[Present | Observation, Floats]:
        """What these rows show of the factor. A total that was set aside counts if it tells something of a gap."""
        z = self._kept[members][:, factor.positions]
        if self._has_components(factor):
            for _members, observation, y in observed(self._model.pipeline, self._rows[members], z):
                return observation, y
            return Present([]), z[:, :0]

        missing = np.isnan(z[0])
        present = np.flatnonzero(~missing).tolist()
        known = [feature for feature in totals if not np.isnan(self._features[members[0], feature])]
        directions, offsets = self._drop.directions(known)
        directions = directions[factor.positions]
        telling = self._telling(factor, directions, missing)
        if not telling:
            return Present(present), z[:, present]
        directions = np.hstack([np.eye(len(missing))[:, present], directions[:, telling]])
        y = np.hstack([z[:, present], (self._features[members][:, known] - offsets)[:, telling]])
        d = y.shape[1]
        return Observation(directions, np.zeros(d), np.zeros((d, d))), y

    @staticmethod
    def _telling(factor: Factor[Density], directions: Floats, missing: Flags) -> list[int]:
        """The totals that each say something new of the missing features, whatever their units."""
        if not directions.size:
            return []
        scaled = directions * np.sqrt(_bumps_of(factor.densities[0])[0].covariance.variances)[:, None]
        scaled /= np.linalg.norm(scaled, axis=0)
        telling: list[int] = []
        for total in range(scaled.shape[1] if missing.any() else 0):
            if np.linalg.matrix_rank(scaled[missing][:, [*telling, total]], tol=1e-5) > len(telling):
                telling.append(total)
        return telling

    def _choose_levels(self, inputs: Floats) -> None:
        """An indicator's expected value is the chance of its level, and the first level has what is left."""
        indicators = self._model.pipeline.step(Indicators)
        if indicators is None:
            return
        for j, seen in indicators.levels.items():
            column = self._model.inputs.index(indicators.inputs[j].name)
            chances = self._expected[:, self._inputs == column]
            likeliest = np.column_stack([1 - chances.sum(axis=1), chances]).argmax(axis=1)
            inputs[:, column] = np.take(seen, likeliest, mode="clip")


def _input_of_raw_features(model: Model) -> Integers:
    """The input that each comes from. Products are numbered on from the last input."""
    step = model.principal
    indicators = model.pipeline.step(Indicators)
    if indicators:
        coded = np.array([j for j, _level in indicators.sources])
    else:
        coded = np.arange(len(model.features))
    if step is None:
        return coded
    others = np.array(step.others, int)
    return np.append(step.sources, others[coded[step.count :] - step.count])
