"""What may leave the program of a model: all that its answers need, and no more of its training data."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ..data.dataset import Column
from ..language import N_
from ..models.classifier import Classifier
from ..models.gaussian import Gaussian
from ..models.low_rank import as_eigenvectors
from ..notices import Notice
from .spec import ModelSpec
from .steps.discretise import Discretise
from .steps.pipeline import Pipeline
from .steps.step import Indicators
from .texts import with_rare_words_hashed

if TYPE_CHECKING:
    from .model import Model

FEWEST_ROWS = 3  # a mean is one row, and a mean with a covariance gives both of two


def for_saving(model: Model) -> Model:
    """The model as a file, a script or a pickle has it. Its answers are the same. Kernels still are their rows."""
    if not model.is_estimated:
        return model
    model = model.for_texts(Column(name, (), sentences=True) for name in model.bags)
    return replace(
        model,
        spec=_naming_only(model.classes, model.spec),
        pipeline=_without_unused_values(model.pipeline),
        classifier=with_rare_words_hashed(_without_residuals(model.classifier)),
        moments=None,
    )


def _without_residuals(classifier: Classifier) -> Classifier:
    if not isinstance(classifier, Gaussian):
        return classifier
    sigmas = as_eigenvectors([normal.covariance for normal in classifier.densities])
    normals = [replace(normal, covariance=sigma) for normal, sigma in zip(classifier.densities, sigmas, strict=True)]
    return replace(classifier, densities=tuple(normals))


def _without_unused_values(pipeline: Pipeline) -> Pipeline:
    """A text column also has the values of deleted rows, and of classes that were left out.

    Each becomes an empty text. It keeps its place, since an array of numbers gives a value by its position.
    """
    inputs = list(pipeline.inputs)
    for j, used in _used_positions(pipeline).items():
        levels = inputs[j].levels
        if levels is not None:
            kept = tuple(level if at in used else "" for at, level in enumerate(levels))
            inputs[j] = replace(inputs[j], levels=kept)
    return pipeline.with_inputs(tuple(inputs))


def _used_positions(pipeline: Pipeline) -> dict[int, set[float]]:
    """By column, the values that the model has numbers for."""
    if indicators := pipeline.step(Indicators):
        return {j: set(seen) for j, seen in indicators.levels.items()}
    if discretise := pipeline.step(Discretise):
        return {j: set(outcomes.keys) for j, outcomes in discretise.outcomes.items() if j < len(pipeline.inputs)}
    return {}


def _naming_only(classes: tuple[str, ...], spec: ModelSpec) -> ModelSpec:
    """The settings without the priors, costs and losses of any other class."""

    def kept(value: object) -> object:
        if not isinstance(value, dict):
            return value
        return {name: kept(entry) for name, entry in value.items() if name in classes}

    by_class = {name: kept(getattr(spec, name)) for name, option in spec.options.items() if option.by == "class"}
    return spec.changed(**by_class)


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
