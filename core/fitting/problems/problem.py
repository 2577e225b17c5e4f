"""Distributions that a person gives, as in a textbook's exercise, in place of rows to estimate them from."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from ...data.columns import styled
from ...data.dataset import Column, Dataset
from ...language import N_
from ...models.covariance import Covariance
from ...models.densities.mixture import Mixture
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

    @property
    def components(self) -> tuple[Component, ...]:
        """It is a mixture of one."""
        return (Component(Fraction(1), self),)

    def density(self) -> Normal:
        return Normal(np.array(self.mean, float), Covariance(np.array(self.covariance, float)))

    def right_of(self, others: Sequence[GivenGaussian[Any]]) -> GivenGaussian[Any]:
        """Moved along the first feature, to about three standard deviations beyond all of these."""
        deviation = float(self.covariance[0][0]) ** 0.5
        gap = Fraction(f"{3 * deviation:.1g}")
        rightmost = max(other.mean[0] for other in others)
        return GivenGaussian((rightmost + gap, *self.mean[1:]), self.covariance)

    def marginal(self, features: Sequence[int]) -> GivenGaussian[Real]:
        """The Gaussian of these features alone: their entries of μ, and their rows and columns of Σ."""
        mean = tuple(self.mean[j] for j in features)
        covariance = tuple(tuple(self.covariance[i][j] for j in features) for i in features)
        return GivenGaussian(mean, covariance)


class Component(NamedTuple):
    weight: Fraction
    gaussian: GivenGaussian[Any]


@dataclass(frozen=True)
class GivenMixture:
    """A weighted sum of two or more Gaussians, in fractions. Its mean and covariance are those of the whole."""

    components: tuple[Component, ...]

    in_floats: ClassVar[bool] = False

    @property
    def mean(self) -> Vector:
        parts = [weight * np.array(gaussian.mean) for weight, gaussian in self.components]
        return tuple(np.sum(parts, axis=0))

    @property
    def covariance(self) -> tuple[Vector, ...]:
        """Σ_m π_m (Σ_m + (μ_m − μ)(μ_m − μ)ᵀ)"""
        parts = []
        for weight, gaussian in self.components:
            gap = np.array(gaussian.mean) - self.mean
            parts.append(weight * (np.array(gaussian.covariance) + np.outer(gap, gap)))
        return tuple(map(tuple, np.sum(parts, axis=0)))

    def density(self) -> Mixture:
        weights = np.array([weight for weight, _gaussian in self.components], float)
        return Mixture(weights, tuple(gaussian.density() for _weight, gaussian in self.components))

    def marginal(self, features: Sequence[int]) -> GivenMixture:
        return GivenMixture(tuple(Component(weight, own.marginal(features)) for weight, own in self.components))


def mixture_of(components: Sequence[Component]) -> GivenGaussian[Any] | GivenMixture:
    """One component is a plain Gaussian."""
    return components[0].gaussian if len(components) == 1 else GivenMixture(tuple(components))


NO_GAUSSIAN: GivenGaussian[Fraction] = GivenGaussian((), ())


@dataclass(frozen=True)
class GivenClass:
    """A prior, with either a Gaussian, or a mixture of them, or a table of probabilities for each feature."""

    name: str
    prior: Fraction  # a weight: the priors need not add up to 1
    gaussian: GivenGaussian[Any] | GivenMixture = NO_GAUSSIAN  # in fractions, in a problem
    probabilities: tuple[Vector, ...] = ()  # for each feature, P(value | class) in the order of its levels

    @property
    def mean(self) -> Vector:
        return self.gaussian.mean

    @property
    def covariance(self) -> tuple[Vector, ...]:
        return self.gaussian.covariance

    @property
    def components(self) -> tuple[Component, ...]:
        return self.gaussian.components

    def with_components(self, components: Sequence[Component]) -> GivenClass:
        return replace(self, gaussian=mixture_of(components))

    def with_each_gaussian(self, change: Callable[[GivenGaussian[Any]], GivenGaussian[Any]]) -> GivenClass:
        return self.with_components([Component(weight, change(gaussian)) for weight, gaussian in self.components])

    def with_component(self, m: int, gaussian: GivenGaussian[Any]) -> GivenClass:
        components = list(self.components)
        components[m] = components[m]._replace(gaussian=gaussian)
        return self.with_components(components)

    def with_weights(self, weights: Sequence[Fraction]) -> GivenClass:
        return self.with_components(list(map(Component, weights, (own.gaussian for own in self.components))))

    def with_covariance(self, covariance: tuple[Vector, ...]) -> GivenClass:
        """For every component."""
        return self.with_each_gaussian(lambda gaussian: replace(gaussian, covariance=covariance))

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
        """Whether the classes are Gaussians, or mixtures of them, with one Σ."""
        return not self.levels and len({gaussian.covariance for gaussian in self.gaussians}) == 1

    @property
    def gaussians(self) -> list[GivenGaussian[Any]]:
        """Every component of every class."""
        return [gaussian for given in self.classes for _weight, gaussian in given.components]

    @property
    def has_mixtures(self) -> bool:
        return any(isinstance(given.gaussian, GivenMixture) for given in self.classes)

    @property
    def model_name(self) -> str:
        """Of the model that has such distributions."""
        if self.levels:
            return "naive-bayes"
        return "mixture" if self.has_mixtures else "gaussian"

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
            like = GivenGaussian(self.gaussians[0].mean, self.gaussians[-1].covariance)
            added = replace(added, gaussian=like.right_of(self.gaussians))
        others = self.with_priors([prior * (1 - share) for prior in self.priors])
        return replace(self, classes=(*others.classes, added))


def shares_of(weights: Sequence[Fraction]) -> Vector:
    """Shares in proportion to the weights, or equal shares if they are all 0."""
    total = sum(weights)
    if total == 0:
        return tuple(Fraction(1, len(weights)) for _weight in weights)
    return tuple(Fraction(weight, total) for weight in weights)


def with_share(shares: Sequence[Fraction], at: int, share: Fraction, kept: Collection[int] = ()) -> list[Fraction]:
    """One share is set, and the others divide the rest in their old proportions. Those `kept` stay if they can."""
    others = [k for k in range(len(shares)) if k != at]
    fixed = [k for k in others if k in kept]
    if fixed == others or share + sum(shares[k] for k in fixed) > 1:
        fixed = []
    free = [k for k in others if k not in fixed]
    left = 1 - share - sum(shares[k] for k in fixed)
    changed = list(shares)
    changed[at] = share
    for k, part in zip(free, shares_of([shares[k] for k in free]), strict=True):
        changed[k] = left * part
    return changed
