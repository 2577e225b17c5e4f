"""What a fit refuses, and what it says about the rows that it cannot use."""

from collections.abc import Sequence

import numpy as np

from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..data.moments import Moments
from ..language import N_
from ..notices import Notice, Refusal
from .spec import ModelSpec
from .training_set import TrainingSet


def check_costs(spec: ModelSpec) -> None:
    if "costs" not in spec.options and spec.costs:
        wording = N_("{model} gives scores, not probabilities, so it takes no costs.")
        raise Refusal("bad-setting", wording, model=spec.model)


def check_magnitudes(moments: Moments, names: Sequence[str]) -> None:
    with np.errstate(over="ignore", invalid="ignore"):
        deviations = moments.deviations
    squarable = (deviations == 0) | ((deviations >= 1e-150) & (deviations < 1e150))
    if not squarable.all():
        wording = N_("The values of {column} are too large or too small to square. Change their unit.")
        raise Refusal("out-of-range", wording, column=names[int(squarable.argmin())])


def incomplete_rows(inputs: Dataset, moments: Moments) -> list[Notice]:
    lost = int(inputs.counts.sum() - moments.counts.sum())
    if not lost:
        return []
    gaps = np.any([np.isnan(block.values[block.labels != UNLABELLED]).any(axis=0) for block in inputs.blocks], axis=0)
    wording = N_("Rows left out of training for a missing value in {columns}: {count}.")
    notices = [Notice("incomplete-rows", wording, count=lost, columns=[inputs.names[j] for j in np.flatnonzero(gaps)])]
    if names := [inputs.class_names[k] for k in np.flatnonzero((inputs.counts > 0) & (moments.counts == 0))]:
        notices.append(Notice("class-lost", N_("No complete row is left of class {names}."), names=names))
    return notices


def check_classes(inputs: Dataset, members: list[int], notices: list[Notice], least: int) -> None:
    if len(members) >= least:
        return
    if gaps := next((notice for notice in notices if notice.code == "incomplete-rows"), None):
        wording = N_("Fewer than two classes have complete rows. {gaps} Leave those columns out, or use naive Bayes.")
        raise Refusal("no-complete-rows", wording, gaps=gaps)
    if not members:
        raise Refusal("no-rows", N_("There are no rows with a class to learn from."))
    wording = N_(
        "Only class {name} has rows in {column}, so there is nothing to tell apart. Add another class, or choose "
        "another class column (--label)."
    )
    raise Refusal("one-class", wording, name=inputs.class_names[members[0]], column=inputs.label)


def check_settings(training: TrainingSet) -> None:
    """The settings that can be judged only against the data."""
    spec = training.spec
    if isinstance(spec.priors, dict):
        if absent := [name for name in training.classes if name not in spec.priors]:
            wording = N_("No prior is given for {names}. Give every class a weight; 0 rules a class out.")
            raise Refusal("bad-setting", wording, names=absent)
        if not any(spec.priors[name] for name in training.classes):
            raise Refusal("bad-setting", N_("Every prior is 0. Give at least one class with points a prior above 0."))
    if spec.by_hand and len(training.dataset.columns) != 2:
        raise Refusal("bad-setting", N_("A Gaussian can be set by hand only with exactly two features."))
