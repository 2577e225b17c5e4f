"""Naive Bayes: within a class the columns are independent, each with a distribution of its own.

    ln p(x | C_k) = Σ_j ln p(x_j | C_k)

The Gaussian columns together are a diagonal `Gaussian`; every other column is a counted `Factor`. A missing
value drops one term, in training and in prediction.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats
from ..content.elements import Cell, Content, Grid, Heading
from ..data.blocks import UNLABELLED
from ..data.moments import Detail
from ..language import N_, _
from ..notices import Notice
from ..progress import tracked
from .estimate import Form, Training
from .factors import Factor, distribution
from .gaussian import Gaussian
from .generative import Generative, class_priors
from .spec import ModelSpec


@dataclass(frozen=True, eq=False)
class NaiveBayes(Generative):
    name = "naive-bayes"
    title = N_("Naive Bayes")
    settings = frozenset(
        {"shared", "estimator", "priors", "costs", "alpha", "categorical", "bins", "bernoulli", "thresholds"}
    )
    shares = False
    by_column = True

    priors: Floats
    continuous: list[int]  # the Gaussian columns
    gaussian: Gaussian | None
    factors: tuple[Factor, ...]
    log_likelihoods: Floats

    @classmethod
    def fit(cls, training: Training) -> Self:
        kinds = [distribution(column, training.spec) for column in training.dataset.columns]
        continuous = [j for j, kind in enumerate(kinds) if kind == "gaussian"]
        gaussian = _fit_gaussian(training, continuous) if continuous else None
        factors = _fit_factors(training, [j for j, kind in enumerate(kinds) if kind != "gaussian"])
        likelihoods = gaussian.log_likelihoods.copy() if gaussian else np.zeros(len(training.classes))
        for factor in factors:
            likelihoods += (factor.counts * np.where(factor.counts > 0, factor.logs[:, :-1], 0.0)).sum(axis=1)
        return cls(gaussian.priors if gaussian else class_priors(training), continuous, gaussian, factors, likelihoods)

    def log_densities(self, rows: Floats) -> Floats:
        counted = self._counted(rows)
        return counted + self.gaussian.log_densities(rows[:, self.continuous]) if self.gaussian else counted

    def scores(self, rows: Floats) -> Floats:
        if self.gaussian is None:
            return self._counted(rows) + self.log_priors
        if not self.factors:
            return self.gaussian.scores(rows)
        return self._counted(rows) + self.gaussian.scores(rows[:, self.continuous])

    def log_factors(self, row: Floats) -> Floats:
        """(D, K): ln p(x_j | C) for each column of one row."""
        logs = np.zeros((len(row), len(self.priors)))
        if self.gaussian:
            variances = np.array([self.gaussian.covariance(k).values for k in range(len(self.priors))])
            with np.errstate(over="ignore"):
                terms = -0.5 * (
                    (row[self.continuous] - self.gaussian.means) ** 2 / variances + np.log(2 * np.pi * variances)
                )
            logs[self.continuous] = np.where(np.isnan(terms), 0.0, terms).T
        for factor in self.factors:
            logs[factor.column] = factor.logs[:, factor.positions(row[[factor.column]])[0]]
        return logs

    def _counted(self, rows: Floats) -> Floats:
        total = np.zeros((len(self.priors), len(rows)))
        for factor in self.factors:
            total += factor.logs.take(factor.positions(rows[:, factor.column]), axis=1)
        return total.T

    def sample(self, k: int, count: int, random: np.random.Generator) -> Floats:
        rows = np.full((count, len(self.continuous) + len(self.factors)), np.nan)
        if self.gaussian:
            rows[:, self.continuous] = self.gaussian.sample(k, count, random)
        for factor in self.factors:
            if len(factor.outcomes):
                rows[:, factor.column] = random.choice(factor.stand_ins, count, p=factor.probabilities[k])
        return rows

    def form(self, k: int) -> Form | None:
        start = self.gaussian.form(k) if self.gaussian else Form(np.empty(0), self.log_priors[k])
        return self._with_factors(start, [factor.logs[k] for factor in self.factors])

    def contrast(self, first: int, second: int) -> Form | None:
        with np.errstate(invalid="ignore"):
            logs = [factor.logs[first] - factor.logs[second] for factor in self.factors]
            odds = Form(np.empty(0), self.log_priors[first] - self.log_priors[second])
        return self._with_factors(self.gaussian.contrast(first, second) if self.gaussian else odds, logs)

    def _with_factors(self, start: Form | None, logs: list[Floats]) -> Form | None:
        """A Bernoulli column adds ln P(0) + x ln [P(1) / P(0)], which is linear in its 0 or 1."""
        if start is None or any(factor.distribution != "bernoulli" for factor in self.factors):
            return None
        if not np.isfinite([start.b, *(value for log in logs for value in log)]).all():
            return None
        w, A = np.zeros((2, len(self.continuous) + len(self.factors)))
        w[self.continuous], A[self.continuous] = start.w, 0.0 if start.A is None else start.A
        w[[factor.column for factor in self.factors]] = [log[1] - log[0] for log in logs]
        return Form(w, float(start.b + sum(log[0] for log in logs)), None if start.A is None else A)

    def gaussian_part(self) -> tuple[list[int], Gaussian] | None:
        return (self.continuous, self.gaussian) if self.gaussian else None

    def cells(self, column: int) -> tuple[Floats, Floats] | None:
        return next((factor.cells() for factor in self.factors if factor.column == column), None)

    def unseen(self, rows: Floats) -> dict[int, Floats]:
        found = {}
        for factor in self.factors:
            values = rows[:, factor.column]
            found[factor.column] = values[(factor.positions(values) == len(factor.outcomes)) & ~np.isnan(values)]
        return found

    def parameter_count(self, spec: ModelSpec) -> int:
        counted = sum(len(self.priors) * max(len(factor.outcomes) - 1, 0) for factor in self.factors)
        rest = self.gaussian.parameter_count(replace(spec, covariance="diagonal")) if self.gaussian else None
        return counted + (self.prior_count(spec) if rest is None else rest)

    def tables(self, classes: tuple[str, ...], features: tuple[str, ...]) -> Content:
        content: Content = []
        for factor in self.factors:
            rows: list[list[Cell]] = [
                [name, *((int(count), float(p)) for count, p in zip(counts, probabilities, strict=True))]
                for name, counts, probabilities in zip(
                    factor.names, factor.counts.T, factor.probabilities.T, strict=True
                )
            ]
            content += [Grid([features[factor.column], *classes], rows)]
        title = _("Counts → P(value | class), with α = {alpha:g}")
        return [Heading(title.format(alpha=self.factors[0].alpha)), *content] if content else []

    def entries(self, k: int, features: tuple[str, ...]) -> dict[str, object]:
        def by_value(numbers: list[Floats]) -> dict[str, dict[str, float]]:
            pairs = zip(self.factors, numbers, strict=True)
            return {features[f.column]: dict(zip(f.names, row.tolist(), strict=True)) for f, row in pairs}

        if not self.factors:
            return {}
        return {
            "counts": by_value([factor.counts[k].astype(int) for factor in self.factors]),
            "probabilities": by_value([factor.probabilities[k] for factor in self.factors]),
        }

    @classmethod
    def detail(cls, spec: ModelSpec) -> Detail:
        return "diagonal"


def _fit_gaussian(training: Training, columns: list[int]) -> Gaussian:
    moments = training.moments.of_columns(columns)
    for k, j in np.argwhere(moments.present == 0):
        wording = N_("Class {name} has no value in {column}, so the whole column's mean and spread stand in.")
        column = training.dataset.columns[columns[j]].name
        training.notices.append(Notice("no-values", wording, name=training.classes[k], column=column))
    moments = replace(moments, means=np.where(moments.present > 0, moments.means, moments.centre))
    spec = replace(training.spec, covariance="diagonal")
    return Gaussian.fit(replace(training, spec=spec, moments=moments, spread=training.spread[columns]))


def _fit_factors(training: Training, columns: list[int]) -> tuple[Factor, ...]:
    factors, labels = [], training.labels() if columns else np.empty(0, int)
    for column in tracked(columns):
        values = training.dataset.column(column)
        used = (labels != UNLABELLED) & ~np.isnan(values)
        factors.append(Factor.fit(training, column, values[used], labels[used]))
    if zeros := [training.dataset.columns[f.column].name for f in factors if not f.probabilities.all()]:
        wording = N_(
            "A count of 0 in {columns} rules a class out for that value. The log odds are then infinite, "
            "so there is no w and b. An alpha above 0 smooths this."
        )
        training.notices.append(Notice("zero-count", wording, columns=zeros))
    return tuple(factors)
