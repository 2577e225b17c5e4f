"""Stepwise selection as part of a fit: the model then sees only the columns that were kept."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ..data.dataset import Dataset
from ..language import N_
from ..models.canonical import F_TO_ENTER, kept_by, stepwise
from ..models.densities.normal import log_likelihoods
from ..models.gaussian import Gaussian
from ..notices import Notice
from .choices import Selection
from .measurements import is_words, measurements
from .model import Model
from .selection import chosen_features, left_out, naming_only_inputs
from .spec import ModelSpec

DECIDING = (
    "classes",
    "priors",
    "alpha",
    "costs",
    "loss",
    "reject",
    "positive",
    "notation",
)  # what matters without features


def stepwise_fit(dataset: Dataset, spec: ModelSpec, fit: Callable[[Dataset, ModelSpec], Model]) -> Model:
    """Products are made afterwards, of the columns that were kept. Columns of words always stay."""
    plain = spec.changed(stepwise=False)
    chosen = chosen_features(dataset, spec)
    words = {dataset.columns[j].name for j in chosen if is_words(dataset, j, spec)}
    if len(words) == len(chosen):  # there is nothing to select from
        return fit(dataset, plain)
    found = measurements(dataset, plain.changed(degree=1))
    if len(found.members) < 2:  # there is nothing to tell apart
        return fit(dataset, plain)

    moves = stepwise(found.moments)
    entered = words | {found.sources[j] for j in kept_by(moves)}
    kept = tuple(name for name in dataset.names if name in entered)
    if kept:
        model = fit(dataset, naming_only_inputs(dataset, plain.changed(features=kept, by_hand={})))
    else:
        first_varying = int((found.moments.deviations > 0).argmax())
        model = _priors_alone(dataset, spec, found.sources[first_varying], fit)
    selection = Selection(found.features.names, tuple(moves), kept)
    return replace(model, selection=selection, notices=(*left_out(dataset, spec), *model.notices))


def _priors_alone(
    dataset: Dataset, spec: ModelSpec, column: str | None, fit: Callable[[Dataset, ModelSpec], Model]
) -> Model:
    """Every class gets the same density, on any one column, so that the posterior is the prior."""
    deciding = {name: getattr(spec, name) for name in DECIDING}
    model = fit(dataset, ModelSpec(features=[column], **deciding))
    lda = model.classifier
    assert isinstance(lda, Gaussian) and model.moments
    same = replace(lda.densities[0], mean=model.moments.centre)
    wording = N_("No feature reaches the F of {f} that it takes to enter, so the priors alone decide.")
    densities = (same,) * len(lda.densities)
    return replace(
        model,
        classifier=replace(lda, densities=densities, dimensions=0),
        log_likelihoods=tuple(log_likelihoods(densities, model.moments).tolist()),
        notices=(Notice("nothing-selected", wording, f=F_TO_ENTER),),
    )
