"""New rows from a fitted model, which only a generative model can give."""

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..language import N_
from ..notices import Refusal
from .model import Model

CANNOT_SAMPLE = N_("{model} learns only where the boundary is, not where points lie, so it cannot draw new ones.")


def sample(model: Model, like: Dataset, count: int, seed: int) -> Dataset:
    """Draws each row's class from the priors, then the row from that class. The classes are `like`'s."""
    if model.bayes is None:
        raise Refusal("not-generative", CANNOT_SAMPLE, model=model.name)
    limits.check_shape(count, len(model.inputs))
    limits.check_bytes(8 * count * len(model.features))
    random = np.random.default_rng(seed)
    counts = random.multinomial(count, model.bayes.priors)
    rows = np.concatenate(
        [density.sample(int(n), random) for density, n in zip(model.bayes.densities, counts, strict=True)]
    )
    labels = np.repeat([like.class_names.index(name) for name in model.classes], counts)
    return Dataset(model.input_columns, like.classes, label=like.label).with_rows(model.pipeline.decode(rows), labels)
