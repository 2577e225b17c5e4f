"""Why some rows get no answer, and the ways out."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..language import N_
from ..models.gaussian import Gaussian
from ..notices import Notice

if TYPE_CHECKING:
    from .model import Model


def no_answer_notice(model: Model, rows: Floats) -> Notice:
    """`rows` are the model's inputs, for the rows that it could not answer."""
    if model.given:
        wording = N_("Rows that have the probability 0 in every class, and so get no answer: {count}.")
        return Notice("no-answer", wording, count=len(rows))
    if model.bayes:
        wording = N_("Rows that every class rules out, and so get no answer: {count}. Use an alpha above 0.")
        return Notice("no-answer", wording, count=len(rows)).offering(Notice("", N_("Use α = 1")), alpha=1.0)

    gappy = [model.inputs[j] for j in np.flatnonzero(np.isnan(rows).any(axis=0))]
    can_exclude = 0 < len(gappy) < len(model.inputs)
    wording = N_(
        "Rows with a missing value, which this model cannot answer: {count}. A generative model can (--model gaussian)."
    )
    if can_exclude:
        wording = N_(
            "Rows with a missing value, which this model cannot answer: {count}. A generative model can (--model "
            "gaussian), or fit this one without {columns} (--exclude)."
        )
    notice = Notice("no-answer", wording, count=len(rows), columns=gappy)
    notice.offering(Notice("", N_("Use a Gaussian model")), model=Gaussian.name)
    if can_exclude:
        notice.offering(Notice("", N_("Exclude")), exclude=(*model.spec.exclude, *gappy))
    return notice
