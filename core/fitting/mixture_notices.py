"""What the user should know about a fitted mixture."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..language import N_
from ..models.densities.mixture import Mixture
from ..models.em.steps import least_healthy
from ..models.mixture import wanted_components
from ..notices import Notice
from .factors import Factor, with_dropped
from .fit_notices import density_notices
from .steps.drop import Drop
from .training_set import TrainingSet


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
