"""New rows from a fitted model, which only a generative model can give."""

import numpy as np

from .. import limits
from ..arrays import Floats
from ..data.dataset import Dataset
from ..language import N_
from ..notices import Refusal
from ..progress import tracked
from .model import Model

BATCH_ROWS = 2000
BATCH_NUMBERS = 500_000
CANNOT_SAMPLE = N_("{model} learns only where the boundary is, not where points lie, so it cannot draw new ones.")


def sample(model: Model, like: Dataset, count: int, seed: int, at_most: int | None = None) -> Dataset:
    """Draws each row's class from the priors, then the row from that class. The classes are `like`'s.

    With `at_most`, it stops after the first batch, which has that many rows or fewer.
    """
    if model.bayes is None:
        raise Refusal("not-generative", CANNOT_SAMPLE, model=model.name)
    batch = max(1, min(BATCH_ROWS, BATCH_NUMBERS // len(model.features)))
    if at_most is not None:
        count = min(count, batch, at_most)
    limits.check_shape(count, len(model.inputs))
    limits.check_bytes(8 * count * len(model.features))
    random = np.random.default_rng(seed)
    positions = [like.class_names.index(name) for name in model.classes]
    rows = np.empty((count, len(model.inputs)))
    labels = np.empty(count, np.int16)
    for at in tracked(range(0, count, batch)):
        counts = random.multinomial(min(batch, count - at), model.bayes.priors)
        drawn = [density.sample(int(n), random) for density, n in zip(model.bayes.densities, counts, strict=True)]
        rows[at : at + batch] = model.pipeline.decode(np.concatenate(drawn))
        labels[at : at + batch] = np.repeat(positions, counts)
    return Dataset(model.input_columns, like.classes, label=like.label).with_rows(rows, labels)


def class_samples(model: Model, k: int, count: int, seed: int) -> Floats:
    """(count, inputs): new rows of class k. Each class has its own random numbers, so it does not move with another."""
    if model.bayes is None:
        raise Refusal("not-generative", CANNOT_SAMPLE, model=model.name)
    return model.pipeline.decode(model.bayes.densities[k].sample(count, np.random.default_rng([seed, k])))
