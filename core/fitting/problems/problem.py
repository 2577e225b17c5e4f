"""Distributions that a person gives, as in a textbook's exercise, in place of rows to estimate them from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Generic, TypeVar

import numpy as np

from ...data.columns import styled
from ...data.dataset import Column, Dataset
from ...language import N_
from ...models.covariance import Covariance
from ...models.densities.normal import Normal
from ...notices import Refusal

Real = TypeVar("Real", float, Fraction)
Vector = tuple[Fraction, ...]
TOO_FEW_CLASSES = N_("A problem needs two or more classes.")


@dataclass(frozen=True)
class GivenGaussian(Generic[Real]):
    """A Gaussian that was chosen, not estimated: a problem's, the truth behind some data, or one set by hand.

    Its numbers are fractions if they were typed, and floats if they were dragged or computed.
    """

    mean: tuple[Real, ...]  # (D,)
    covariance: tuple[tuple[Real, ...], ...]  # (D, D)

    @staticmethod
    def in_plane(mean: Sequence[float], covariance: Sequence[Sequence[float]]) -> GivenGaussian[float]:
        """A Gaussian of two features, in floats. A matrix that is no covariance is refused."""
        x, y = map(float, mean)
        a, b = map(float, covariance[0])
        c, d = map(float, covariance[1])
        finite = all(abs(value) < 1e150 for value in (x, y, a, b, c, d))
        positive_definite = a > 0 and d > 0 and b * c < a * d * (1 - 1e-10)
        if not (finite and b == c and positive_definite):
            wording = N_("A covariance needs positive variances and a correlation strictly between −1 and 1.")
            raise Refusal("bad-setting", wording)
        return GivenGaussian((x, y), ((a, b), (c, d)))

    @property
    def in_floats(self) -> bool:
        return any(isinstance(value, float) for value in self.mean)

    def density(self) -> Normal:
        return Normal(np.array(self.mean, float), Covariance(np.array(self.covariance, float)))

    def marginal(self, features: Sequence[int]) -> GivenGaussian[Real]:
        """The Gaussian of these features alone: their entries of μ, and their rows and columns of Σ."""
        mean = tuple(self.mean[j] for j in features)
        covariance = tuple(tuple(self.covariance[i][j] for j in features) for i in features)
        return GivenGaussian(mean, covariance)


NO_GAUSSIAN: GivenGaussian[Fraction] = GivenGaussian((), ())


@dataclass(frozen=True)
class GivenClass:
    """A prior, with either a Gaussian or a table of probabilities for each feature."""

    name: str
    prior: Fraction  # a weight: the priors need not add up to 1
    gaussian: GivenGaussian[Any] = NO_GAUSSIAN  # in fractions, in a problem
    probabilities: tuple[Vector, ...] = ()  # for each feature, P(value | class) in the order of its levels

    @property
    def mean(self) -> Vector:
        return self.gaussian.mean

    @property
    def covariance(self) -> tuple[Vector, ...]:
        return self.gaussian.covariance

    def with_mean(self, mean: Vector) -> GivenClass:
        return replace(self, gaussian=GivenGaussian(mean, self.covariance))

    def with_covariance(self, covariance: tuple[Vector, ...]) -> GivenClass:
        return replace(self, gaussian=GivenGaussian(self.mean, covariance))

    def marginal(self, features: Sequence[int]) -> GivenClass:
        """Its distribution over these features alone."""
        if self.probabilities:
            return replace(self, probabilities=tuple(self.probabilities[j] for j in features))
        return replace(self, gaussian=self.gaussian.marginal(features))


@dataclass(frozen=True)
class GivenProblem:
    """Classes whose distributions are given. Its numbers are exact fractions."""

    features: tuple[str, ...]
    classes: tuple[GivenClass, ...]
    levels: tuple[tuple[str, ...], ...] = ()  # each feature's values, if the features are categories
    one_covariance: bool = False  # whether the user asked for one Σ, so that an edit to it is an edit to every class's

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(given.name for given in self.classes)

    @property
    def shared(self) -> bool:
        """Whether the classes are Gaussians with one Σ."""
        return not self.levels and len({given.covariance for given in self.classes}) == 1

    @property
    def priors(self) -> Vector:
        """The classes' priors, scaled to add up to 1."""
        return shares_of([given.prior for given in self.classes])

    @property
    def label(self) -> str:
        """The name of the class column, which no feature has."""
        name = "class"
        while name in self.features:
            name += "_"
        return name

    def dataset(self) -> Dataset:
        """Its columns and classes, with no rows."""
        levels = self.levels or (None,) * len(self.features)
        columns = tuple(map(Column, self.features, levels))
        return Dataset(columns, styled(self.class_names), label=self.label)

    def marginal(self, features: Sequence[int]) -> GivenProblem:
        """The problem over these features alone."""
        return replace(
            self,
            features=tuple(self.features[j] for j in features),
            classes=tuple(given.marginal(features) for given in self.classes),
            levels=tuple(self.levels[j] for j in features) if self.levels else (),
        )

    def with_priors(self, priors: Sequence[Fraction]) -> GivenProblem:
        classes = [replace(given, prior=prior) for given, prior in zip(self.classes, priors, strict=True)]
        return replace(self, classes=tuple(classes))

    def with_class_names(self, names: Sequence[str]) -> GivenProblem:
        """The same classes in the same order, under these names."""
        classes = [replace(given, name=name) for given, name in zip(self.classes, names, strict=True)]
        return replace(self, classes=tuple(classes))

    def with_classes(self, names: Sequence[str]) -> GivenProblem:
        """These of its classes, in this order. The priors keep their ratios."""
        if len(names) < 2:
            raise Refusal("last-class", TOO_FEW_CLASSES)
        by_name = {given.name: given for given in self.classes}
        problem = replace(self, classes=tuple(by_name[name] for name in names))
        if len(names) < len(self.classes):
            return problem.with_priors(problem.priors)
        return problem

    def with_new_class(self, name: str) -> GivenProblem:
        """The new class takes an equal share of the priors. It is like the last, and stands to the right of all."""
        share = Fraction(1, len(self.classes) + 1)
        added = replace(self.classes[-1], name=name, prior=share)
        if self.levels:
            uniform = [(Fraction(1, len(values)),) * len(values) for values in self.levels]
            added = replace(added, probabilities=tuple(uniform))
        else:
            deviation = float(added.covariance[0][0]) ** 0.5
            gap = Fraction(f"{3 * deviation:.1g}")
            rightmost = max(given.mean[0] for given in self.classes)
            added = added.with_mean((rightmost + gap, *self.classes[0].mean[1:]))
        others = self.with_priors([prior * (1 - share) for prior in self.priors])
        return replace(self, classes=(*others.classes, added))


def shares_of(weights: Sequence[Fraction]) -> Vector:
    """Shares in proportion to the weights, or equal shares if they are all 0."""
    total = sum(weights)
    if total == 0:
        return tuple(Fraction(1, len(weights)) for _weight in weights)
    return tuple(Fraction(weight, total) for weight in weights)
