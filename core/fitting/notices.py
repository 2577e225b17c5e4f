"""What the user should know about a fit. A classifier or a density adds its own by registering here."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import singledispatch

import numpy as np

from ..language import N_
from ..models.bayes import Bayes
from ..models.classifier import Classifier
from ..models.densities.categorical import Categorical
from ..models.densities.density import Density
from ..models.densities.kernel import KernelColumns, KernelDensity
from ..models.densities.mixture import Mixture
from ..models.densities.normal import Normal
from ..models.em.steps import least_healthy
from ..models.gaussian import Gaussian
from ..models.logistic import Logistic
from ..models.mixture import wanted_components
from ..notices import Notice
from .factors import Factor, factors_of, with_dropped
from .model import Model
from .steps.step import Drop
from .suited import MANY_FEATURES
from .training_set import TrainingSet
from .unlabelled import unlabelled_notices

FEWEST_ROWS = 3  # a mean is one row, and a mean with a covariance gives both of two


def fit_notices(classifier: Classifier, training: TrainingSet) -> Iterator[Notice]:
    spec = training.spec
    if isinstance(spec.priors, dict) and (names := [name for name in training.classes if spec.priors[name] == 0]):
        wording = N_("A prior of 0 rules out {names}. The log odds are then infinite, so there is no w and b.")
        yield Notice("zero-prior", wording, names=names)
    if names := [name for name in training.classes if name in spec.by_hand]:
        yield Notice("by-hand", N_("The Gaussian of class {names} is set by hand, not estimated."), names=names)
    yield from unlabelled_notices(training)
    yield from classifier_notices(classifier, training)
    if isinstance(classifier, Bayes):
        for factor in factors_of(classifier, training.dataset.columns):
            yield from density_notices(factor.densities[0], factor, training)


@singledispatch
def classifier_notices(classifier: Classifier, training: TrainingSet) -> Iterator[Notice]:
    yield from ()


@singledispatch
def density_notices(density: Density, factor: Factor[Density], training: TrainingSet) -> Iterator[Notice]:
    yield from ()


@classifier_notices.register(Logistic)
def _separable(classifier: Logistic, training: TrainingSet) -> Iterator[Notice]:
    if classifier.l2 != training.spec.l2:
        wording = N_(
            "The classes are separable, wholly or in part, so the likelihood has no maximum. "
            "A slight penalty, λ = 0.0001, keeps w finite."
        )
        yield Notice("separable", wording)


@classifier_notices.register(Gaussian)
def _gaussian(classifier: Gaussian, training: TrainingSet) -> Iterator[Notice]:
    spec, counts, width = training.spec, training.moments.counts, classifier.means.shape[1]
    if spec.dimensions and spec.dimensions > (functions := min(width, len(counts) - 1)):
        wording = N_("The canonical functions number only {count}, so all are used, and this is plain LDA.")
        yield Notice("all-dimensions", wording, count=functions)
    rows = (1 - classifier.pooling) * counts.min() + classifier.pooling * counts.sum()
    if spec.covariance == "full" and spec.shrinkage == 0 and width >= MANY_FEATURES and rows < 2 * width:
        wording = N_(
            "A full covariance of {count} features rests on only {rows} rows, so its correlations are largely "
            "chance, and new rows may be classified badly. Shrinkage (--shrinkage auto) usually helps."
        )
        notice = Notice("few-rows", wording, count=width, rows=int(rows))
        yield notice.offering(Notice("", N_("Use shrinkage")), shrinkage="auto")


@density_notices.register(Normal)
def _normal(density: Normal, factor: Factor[Normal], training: TrainingSet) -> Iterator[Notice]:
    classes, present = training.classes, training.moments.present
    for k, j in () if present.all() else np.argwhere(present[:, factor.positions] == 0):
        wording = N_("Class {name} has no value in {column}, so the mean and spread of the whole column are used.")
        yield Notice("no-values", wording, name=classes[k], column=factor.columns[j].name)

    if names := [name for name, normal in zip(classes, factor.densities, strict=True) if normal.covariance.repaired]:
        if all(normal.covariance is density.covariance for normal in factor.densities) and len(classes) > 1:
            wording = N_(
                "The points of class {names} do not spread in every direction, so the shared covariance is partly "
                "assumed. More points will settle it."
            )
        else:
            wording = N_(
                "The points of class {names} do not spread in every direction, so the covariance there is "
                "partly assumed. Add points, or share the covariance."
            )
        yield Notice("flat-class", wording, names=names)


@density_notices.register(Categorical)
def _zero_counts(density: Categorical, factor: Factor[Categorical], training: TrainingSet) -> Iterator[Notice]:
    if density.alpha > 0:
        return
    possible = np.all([own.probabilities > 0 for own in factor.densities], axis=0)
    if columns := [name for j, name in enumerate(factor.names) if not possible[density.outcomes_of(j)].all()]:
        wording = N_(
            "A count of 0 in {columns} rules a class out for that value. The log odds are then infinite, "
            "so there is no w and b. An alpha above 0 smooths this."
        )
        yield Notice("zero-count", wording, columns=columns)


# What the user should know about a fit of kernel densities.


@density_notices.register(KernelDensity)
def _kernel(density: KernelDensity, factor: Factor[KernelDensity], training: TrainingSet) -> Iterator[Notice]:
    yield from _flat([own.bump.repaired for own in factor.densities], training)


@density_notices.register(KernelColumns)
def _columns(density: KernelColumns, factor: Factor[KernelColumns], training: TrainingSet) -> Iterator[Notice]:
    for name, own in zip(training.classes, factor.densities, strict=True):
        if columns := [column for column, borrowed in zip(factor.names, own.borrowed, strict=True) if borrowed]:
            wording = N_("Class {name} has no value in {columns}, so the values of all classes are used.")
            yield Notice("no-values", wording, name=name, columns=columns)
    yield from _flat([any(column.bump.repaired for column in own.columns) for own in factor.densities], training)


def _flat(flags: list[bool], training: TrainingSet) -> Iterator[Notice]:
    if names := [name for name, flat in zip(training.classes, flags, strict=True) if flat]:
        wording = N_(
            "The points of class {names} do not spread along every feature, so the width of their bumps is partly "
            "assumed. More points will settle it."
        )
        yield Notice("flat-class", wording, names=names)


# What the user should know about a fitted mixture.


@density_notices.register(Mixture)
def _notices(density: Mixture, factor: Factor[Mixture], training: TrainingSet) -> Iterator[Notice]:
    mixtures, least = dict(zip(training.classes, factor.densities, strict=True)), least_healthy(len(factor.columns))
    wanted = wanted_components(training.spec, training.classes)
    if wanted is not None:
        sizes = zip(mixtures.items(), wanted, strict=True)
        if names := [name for (name, mixture), size in sizes if len(mixture.normals) < size]:
            wording = N_(
                "There are fewer components than were asked for in class {names}, where the points support no more. "
                "A component needs the weight of about {least} points."
            )
            yield Notice("dropped-component", wording, names=names, least=least)

    repaired = [name for name, own in mixtures.items() if any(normal.covariance.repaired for normal in own.normals)]
    if names := [name for name in repaired if training.spec.shared or len(mixtures[name].normals) == 1]:
        wording = N_(
            "The points of class {names} do not spread in every direction, so the covariance is partly assumed. "
            "More points will settle it."
        )
        yield Notice("flat-class", wording, names=names)
    if names := [name for name in repaired if name not in names]:
        wording = N_(
            "A component of class {names} is flat or has the weight of under {least} points, so its covariance is "
            "partly assumed. Add points, or use fewer components."
        )
        yield Notice("small-component", wording, names=names, least=least)


@with_dropped.register(Mixture)
def _with_dropped(density: Mixture, factor: Factor[Mixture], drop: Drop) -> Factor[Mixture]:
    """Each component takes in the features that were set aside, as a single Gaussian does."""
    widened = [
        with_dropped(own.normals[0], Factor(factor.positions, factor.columns, own.normals), drop)
        for own in factor.densities
    ]
    pairs = zip(factor.densities, widened, strict=True)
    mixtures = tuple(replace(own, normals=wide.densities) for own, wide in pairs)  # type: ignore[arg-type]
    return Factor(widened[0].positions, widened[0].columns, mixtures)


def small_class_notices(model: Model) -> list[Notice]:
    """Names the classes whose rows can be worked out from the model's numbers."""
    if not model.is_estimated:
        return []
    notices = []
    small = [name for name, count in zip(model.classes, model.counts, strict=True) if count < FEWEST_ROWS]
    if small:
        wording = N_(
            "Class {names} has only one or two rows, which a model's numbers can give away. If they are private, "
            "leave the class out (--classes)."
        )
        notices.append(Notice("small-class", wording, names=small))
    thin = [name for k, name in enumerate(model.classes) if name not in small and _has_small_component(model, k)]
    if thin:
        wording = N_(
            "A component of class {names} has only one or two rows, which its mean gives away. If they are private, "
            "use fewer components (--components)."
        )
        notices.append(Notice("component-gives-rows", wording, names=thin))
    return notices


def _has_small_component(model: Model, k: int) -> bool:
    components = model.bayes.densities[k].components() if model.bayes else ()
    return any(round(weight * model.counts[k]) < FEWEST_ROWS for weight, _normal in components)
