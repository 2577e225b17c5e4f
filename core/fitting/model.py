"""A fitted model as its users see it: rows in, posteriors and classes out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats, Integers
from ..data.conversion import as_rows, check_finite
from ..data.dataset import Column
from ..data.moments import Moments
from ..language import N_, _
from ..models.estimate import Estimate, Form
from ..models.gaussian import Gaussian
from ..models.generative import Generative
from ..models.spec import ModelSpec
from ..notices import Notice
from ..progress import tracked
from .coding import Coding

NO_ANSWER = -1
TIE = 1e-13  # scores this close, relative to their size, differ only by rounding


@dataclass(frozen=True, eq=False)
class Model:
    spec: ModelSpec  # as it took effect
    label: str  # the name of the class column
    classes: tuple[str, ...]  # those that had rows
    counts: tuple[int, ...]  # the rows trained on
    coding: Coding
    estimate: Estimate
    notices: tuple[Notice, ...] = ()
    originals: tuple[object, ...] | None = None  # the classes as a Python caller gave them
    moments: Moments | None = None  # of the kept features; a model read from a file has none
    missing: tuple[str, ...] | None = None  # as in its dataset, so that a second file is read the same way
    header: tuple[str, ...] = ()  # the training table's columns, for a second file that does not name its own

    def __repr__(self) -> str:
        return f"Model({self.name}, classes {self.classes}, features {self.features})"

    # What it is

    @property
    def name(self) -> str:
        return _(self.estimate.common_name(self.spec))

    @property
    def input_columns(self) -> tuple[Column, ...]:
        return self.coding.inputs

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that a row must have, in order."""
        return tuple(column.name for column in self.coding.inputs)

    @property
    def features(self) -> tuple[str, ...]:
        """The inputs, with each text column spelt out as its indicators where the model needs numbers."""
        return self.coding.features

    @property
    def parameter_count(self) -> int:
        return self.estimate.parameter_count(self.spec)

    @property
    def generative(self) -> Generative | None:
        return self.estimate if isinstance(self.estimate, Generative) else None

    @property
    def probabilistic(self) -> bool:
        return self.estimate.output == "posterior"

    @property
    def output_names(self) -> list[str]:
        """The heading of each column of `posterior`."""
        if self.estimate.output == "number":
            return ["score"]
        return [f"P({name})" if self.probabilistic else f"score({name})" for name in self.classes]

    @cached_property
    def log_costs(self) -> Floats:
        return np.log([self.spec.costs.get(name, 1.0) for name in self.classes])

    @cached_property
    def gaussians(self) -> tuple[list[int], Gaussian] | None:
        """The features that are Gaussian, even if set aside, and their means and covariances."""
        part = self.generative and self.generative.gaussian_part()
        if not part:
            return None
        columns, gaussian = part
        features = sorted([self.coding.kept[j] for j in columns] + [r.feature for r in self.coding.aside])
        if not self.coding.aside:
            return features, gaussian
        if not gaussian.covariances[0].diagonal:
            directions, offsets = zip(*map(self.coding.direction, features), strict=True)
            return features, gaussian.projected(np.array(directions).T, np.array(offsets))
        return features, _with_constants(gaussian, features, {r.feature: r.offset for r in self.coding.aside})

    def form(self, k: int) -> Form | None:
        """Class k's score as xᵀAx + w·x + b, with an entry for every feature."""
        return self.coding.padded(self.estimate.form(k))

    def contrast(self, first: int = 0, second: int = 1) -> Form | None:
        """The first class's score less the second's: z, the log odds, for a model with probabilities."""
        return self.coding.padded(self.estimate.contrast(first, second))

    # What it says

    def posterior(self, X: ArrayLike) -> Floats:
        """(N, K): P(class | row) in the order of `classes`; NaN where a row gets no answer.

        The regressions have no posterior, and give the scores that `output_names` names.
        """
        return self._in_batches(X, lambda rows: self.estimate.outputs(self.scores(rows)))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """(N,): each row's class, as the classes were given; None where a row gets no answer."""
        chosen, classes = self.choose(X), list(self.originals or self.classes)
        return np.array([*classes, None] if (chosen == NO_ANSWER).any() else classes)[chosen]

    def choose(self, X: ArrayLike) -> Integers:
        """(N,): each row's position in `classes`, or NO_ANSWER."""
        return self._in_batches(X, lambda rows: self.decide(self.scores(rows)))

    def scores(self, rows: Floats) -> Floats:
        return self.estimate.scores(self.coding.encode(rows))

    def decide(self, scores: Floats) -> Integers:
        """(N,): the class with the largest cost × posterior, the earlier one in a tie, or NO_ANSWER."""
        weighted = scores.T + self.log_costs[:, None]
        best = weighted.max(axis=0)
        chosen = np.full(len(best), NO_ANSWER, np.int16)
        with np.errstate(invalid="ignore"):
            floor = np.where(np.isfinite(best), best - TIE * (1 + abs(best)), np.nan)
        for k in reversed(range(len(weighted))):
            np.putmask(chosen, weighted[k] >= floor, k)
        return chosen

    def remarks(self, rows: Floats, chosen: Integers) -> list[Notice]:
        """What the user should know about the answers to these rows."""
        notices, coding = [], self.coding
        unseen = {j: rows[~np.isin(rows[:, j], seen), j] for j, seen in coding.indicators.items()}
        unseen |= {coding.sources[coding.kept[at]][0]: v for at, v in self.estimate.unseen(coding.encode(rows)).items()}
        for j, values in unseen.items():
            column, found = coding.inputs[j], np.unique(values[~np.isnan(values)]).tolist()
            if found:
                notices.append(
                    unseen_notice(column.name, [column.levels[int(v)] if column.levels else v for v in found])
                )
        if count := int((chosen == NO_ANSWER).sum()):
            if self.generative:
                wording = N_("Rows that every class rules out, and so get no answer: {count}. Use an alpha above 0.")
            else:
                wording = N_(
                    "Rows with a missing value, which this model cannot answer: {count}. A generative model can."
                )
            notices.append(Notice("no-answer", wording, count=count))
        return notices

    def _in_batches(self, X: ArrayLike, answer: Callable[[Floats], NDArray[Any]]) -> NDArray[Any]:
        names = [str(name) for name in getattr(X, "columns", ())]
        if names and set(self.inputs) <= set(names):  # a data frame's columns go by name
            X = np.asarray(X)[:, [names.index(name) for name in self.inputs]]
        rows = as_rows(X, len(self.inputs))
        check_finite(rows, self.inputs)
        size = max(256, 2**16 // rows.shape[1])  # a batch and its temporaries stay in the processor's cache
        first = answer(rows[:size])
        result = np.empty((len(rows), *first.shape[1:]), first.dtype)
        result[:size] = first
        for at in tracked(range(size, len(rows), size)):
            result[at : at + size] = answer(rows[at : at + size])
        return result


def unseen_notice(column: str, values: list[Any]) -> Notice:
    wording = N_("Never seen in training, so counted as missing in {column}: {values}.")
    return Notice("unseen-value", wording, column=column, values=values)


def _with_constants(gaussian: Gaussian, features: Sequence[int], constants: dict[int, float]) -> Gaussian:
    """A diagonal model widened to `features`, of which these are constant. It is for showing only."""
    own = [at for at, feature in enumerate(features) if feature not in constants]
    means = np.tile([constants.get(feature, 0.0) for feature in features], (len(gaussian.means), 1))
    variances = np.zeros((len(gaussian.covariances), len(features)))
    means[:, own], variances[:, own] = gaussian.means, [covariance.values for covariance in gaussian.covariances]
    covariances = (replace(old, values=new) for old, new in zip(gaussian.covariances, variances, strict=True))
    return replace(gaussian, means=means, covariances=tuple(covariances))
