"""What the user should know about a fit.

A fit carries its notices, so they are found here and not in the families, which are in a higher layer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..arrays import Flags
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
from .checks import USE_COMPONENTS
from .factors import Factor, factors_of
from .model import Model
from .semi_supervised import unlabelled_notices
from .suited import MANY_FEATURES
from .training_set import TrainingSet

FEWEST_ROWS = 3  # a mean is one row, and a mean with a covariance gives both of two


def fit_notices(classifier: Classifier, training: TrainingSet) -> Iterator[Notice]:
    spec = training.spec
    if isinstance(spec.priors, dict):
        ruled_out = [name for name in training.classes if spec.priors[name] == 0]
        if ruled_out:
            wording = N_("A prior of 0 rules out {names}. The log odds are then infinite, so there are no weights.")
            yield Notice("zero-prior", wording, names=ruled_out)
    by_hand = [name for name in training.classes if name in spec.by_hand]
    if by_hand:
        yield Notice("by-hand", N_("The Gaussian of class {names} is set by hand, not estimated."), names=by_hand)
    yield from unlabelled_notices(training)
    if isinstance(classifier, Logistic):
        yield from _logistic(classifier, training)
    if isinstance(classifier, Gaussian):
        yield from _gaussian(classifier, training)
    if isinstance(classifier, Bayes):
        for factor in factors_of(classifier, training.dataset.columns):
            for kind, notices in _BY_DENSITY.items():
                if isinstance(factor.densities[0], kind):
                    yield from notices(factor, training)


def _logistic(classifier: Logistic, training: TrainingSet) -> Iterator[Notice]:
    if classifier.l2 != training.spec.l2:
        wording = N_(
            "The classes are separable, wholly or in part, so the likelihood has no maximum. "
            "A slight penalty, λ = 0.0001, keeps w finite."
        )
        yield Notice("separable", wording)


def _gaussian(classifier: Gaussian, training: TrainingSet) -> Iterator[Notice]:
    spec = training.spec
    counts = training.moments.counts
    width = classifier.means.shape[1]
    functions = min(width, len(counts) - 1)
    if spec.dimensions and spec.dimensions > functions:
        wording = N_("The canonical functions number only {count}, so all are used, and this is plain LDA.")
        yield Notice("all-dimensions", wording, count=functions)
    rows = (1 - classifier.pooling) * counts.min() + classifier.pooling * counts.sum()
    if spec.covariance == "full" and spec.shrinkage == 0 and width >= MANY_FEATURES and rows < 2 * width:
        wording = N_(
            "A full covariance of {count} features rests on only {rows} rows, so its correlations are largely "
            "chance, and new rows may be classified badly. Shrinkage (--shrinkage auto) usually helps."
        )
        notice = Notice("few-rows", wording, count=width, rows=int(rows))
        notice.offering(Notice("", N_("Use shrinkage")), shrinkage="auto")
        yield notice if spec.pca else notice.offering(USE_COMPONENTS, pca="auto")


def _normals(factor: Factor[Normal], training: TrainingSet) -> Iterator[Notice]:
    classes = training.classes
    present = training.moments.present
    if not present.all():
        wording = N_("Where a class has no value, the mean and spread of the whole column are used: {gaps}.")
        yield from _no_values(wording, classes, factor.names, present[:, factor.positions] == 0)

    sigmas = [normal.covariance for normal in factor.densities]
    names = [name for name, sigma in zip(classes, sigmas, strict=True) if sigma.repaired]
    if names:
        if len(classes) > 1 and all(sigma is sigmas[0] for sigma in sigmas):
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


def _no_values(wording: str, classes: Sequence[str], columns: Sequence[str], empty: Flags) -> Iterator[Notice]:
    """`empty` (K, D) says which classes have no value in which columns."""
    gaps = [
        Notice("", N_("class {name} in {column}"), name=classes[k], column=columns[j]) for k, j in np.argwhere(empty)
    ]
    if gaps:
        yield Notice("no-values", wording, gaps=gaps)


def _zero_counts(factor: Factor[Categorical], training: TrainingSet) -> Iterator[Notice]:
    first = factor.densities[0]
    if first.alpha > 0:
        return
    possible = np.all([density.probabilities > 0 for density in factor.densities], axis=0)
    columns = [name for j, name in enumerate(factor.names) if not possible[first.outcomes_of(j)].all()]
    if columns:
        wording = N_(
            "A count of 0 in {columns} rules a class out for that value. The log odds are then infinite, "
            "so there are no weights. An alpha above 0 smooths this."
        )
        notice = Notice("zero-count", wording, columns=columns)
        yield notice.offering(Notice("", N_("Use Laplace's correction")), counting="laplace")


def _kernels(factor: Factor[KernelDensity], training: TrainingSet) -> Iterator[Notice]:
    yield from _flat_bumps([density.bump.repaired for density in factor.densities], training)


def _kernel_columns(factor: Factor[KernelColumns], training: TrainingSet) -> Iterator[Notice]:
    borrowed = np.array([density.borrowed for density in factor.densities])
    wording = N_("Where a class has no value, the values of all classes are used: {gaps}.")
    yield from _no_values(wording, training.classes, factor.names, borrowed)
    flat = [any(column.bump.repaired for column in density.columns) for density in factor.densities]
    yield from _flat_bumps(flat, training)


def _flat_bumps(flags: list[bool], training: TrainingSet) -> Iterator[Notice]:
    names = [name for name, flat in zip(training.classes, flags, strict=True) if flat]
    if names:
        wording = N_(
            "The points of class {names} do not spread along every feature, so the width of their bumps is partly "
            "assumed. More points will settle it."
        )
        yield Notice("flat-class", wording, names=names)


def _mixtures(factor: Factor[Mixture], training: TrainingSet) -> Iterator[Notice]:
    mixtures = dict(zip(training.classes, factor.densities, strict=True))
    least = least_healthy(len(factor.columns))
    wanted = wanted_components(training.spec, training.classes)
    if wanted is not None:
        names = [name for name, size in zip(mixtures, wanted, strict=True) if len(mixtures[name].normals) < size]
        if names:
            wording = N_(
                "There are fewer components than were asked for in class {names}, where the points support no more. "
                "A component needs the weight of about {least} points."
            )
            notice = Notice("dropped-component", wording, names=names, least=least)
            if len(factor.columns) >= MANY_FEATURES and not training.spec.pca:
                notice.offering(USE_COMPONENTS, pca="auto")
            yield notice

    flat = []
    with_small_component = []
    for name, mixture in mixtures.items():
        if not any(normal.covariance.repaired for normal in mixture.normals):
            continue
        if training.spec.shared or len(mixture.normals) == 1:
            flat.append(name)
        else:
            with_small_component.append(name)
    if flat:
        wording = N_(
            "The points of class {names} do not spread in every direction, so the covariance is partly assumed. "
            "More points will settle it."
        )
        yield Notice("flat-class", wording, names=flat)
    if with_small_component:
        wording = N_(
            "A component of class {names} is flat or has the weight of under {least} points, so its covariance is "
            "partly assumed. Add points, or use fewer components."
        )
        yield Notice("small-component", wording, names=with_small_component, least=least)


_BY_DENSITY: dict[type[Density], Callable[[Factor[Any], TrainingSet], Iterator[Notice]]] = {
    Normal: _normals,
    Categorical: _zero_counts,
    KernelDensity: _kernels,
    KernelColumns: _kernel_columns,
    Mixture: _mixtures,
}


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
