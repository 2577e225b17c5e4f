"""New rows from a fitted model, which only a generative model can give."""

from dataclasses import replace

import numpy as np

from .. import limits
from ..arrays import Floats, Integers
from ..data.columns import styled
from ..data.dataset import Column, Dataset
from ..data.words import text_of
from ..language import N_
from ..models.bayes import Bayes
from ..notices import Notice, Refusal
from ..progress import tracked
from .model import Model

BATCH_ROWS = 2000
BATCH_NUMBERS = 500_000
CANNOT_SAMPLE = N_("{model} learns only where the boundary is, not where points lie, so it cannot draw new ones.")


def why_no_samples(model: Model) -> Notice | None:
    if model.bayes is None:
        return Notice("not-generative", CANNOT_SAMPLE, model=model.name)
    if len(model.bags) == len(model.inputs) and model.rare_terms.all():
        wording = N_("Every word is in fewer than three messages, and such words are private. Add more messages.")
        return Notice("only-rare-words", wording)
    return None


def sample_notices(model: Model) -> list[Notice]:
    """For samples that leave the program."""
    if not model.holds_rows:
        return []
    wording = N_("A kernel's sample is a training value plus noise. Keep these samples as private as the rows.")
    return [Notice("near-rows", wording)]


def sample(model: Model, like: Dataset, count: int, seed: int, at_most: int | None = None) -> Dataset:
    """Draws each row's class from the priors, then the row from that class. The classes are `like`'s.

    With `at_most`, it stops after the first batch, which has that many rows or fewer.
    """
    bayes = _generative(model)
    batch = max(1, min(BATCH_ROWS, BATCH_NUMBERS // len(model.features)))
    if at_most is not None:
        count = min(count, batch, at_most)
    _check_size(model, count)
    random = np.random.default_rng(seed)
    rows = np.empty((count, len(model.inputs)))
    classes = np.empty(count, np.int16)
    for at in tracked(range(0, count, batch)):
        counts = random.multinomial(min(batch, count - at), bayes.priors)
        drawn = [density.sample(int(n), random) for density, n in zip(bayes.densities, counts, strict=True)]
        rows[at : at + batch] = model.pipeline.decode(np.concatenate(drawn))
        classes[at : at + batch] = np.repeat(range(len(counts)), counts)
    columns = _write_messages(model, rows, classes, seed)
    positions = np.array([like.class_names.index(name) for name in model.classes], np.int16)
    return Dataset(columns, like.classes, label=like.label).with_rows(rows, positions[classes])


def sample_each_class(model: Model, count: int, seed: int) -> Dataset:
    """So many rows of the first class, then of the second, and so on."""
    K = len(model.classes)
    _check_size(model, K * count)
    rows = np.concatenate([class_samples(model, k, count, seed) for k in tracked(range(K))])
    classes = np.repeat(np.arange(K, dtype=np.int16), count)
    columns = _write_messages(model, rows, classes, seed)
    return Dataset(columns, styled(model.classes), label=model.label).with_rows(rows, classes)


class _FeatureByFeature(np.random.Generator):
    """Fills a table of noise one column at a time, so that a further feature leaves the earlier ones their noise.

    A Cholesky factor is nested in the same way. So one more principal component only adds detail to a sample.
    """

    def standard_normal(self, size: tuple[int, int]) -> Floats:  # type: ignore[override]
        count, features = size
        return super().standard_normal((features, count)).T


def class_samples(model: Model, k: int, count: int, seed: int) -> Floats:
    """(count, inputs): new rows of class k. Each class has its own random numbers, so it does not move with another."""
    density = _generative(model).densities[k]
    return model.pipeline.decode(density.sample(count, _FeatureByFeature(np.random.PCG64([seed, k]))))


def _generative(model: Model) -> Bayes:
    reason = why_no_samples(model)
    if reason:
        raise Refusal(reason.code, reason.wording, **reason.values)
    assert model.bayes
    return model.bayes


def _check_size(model: Model, count: int) -> None:
    words = sum(max(bag.mean_length for bag in bags) for bags in model.bags.values())
    numbers = max(len(model.inputs), len(model.features)) + round(words)
    if count > limits.ROWS or 8 * count * numbers > limits.FILE_BYTES:
        most = min(limits.ROWS, limits.FILE_BYTES // (8 * numbers))
        wording = N_("That would be {count} rows in all, and the limit for this model is {limit}. Ask for fewer.")
        raise Refusal("too-many-rows", wording, count=count, limit=most)


def _write_messages(model: Model, rows: Floats, classes: Integers, seed: int) -> tuple[Column, ...]:
    """Puts a new message into each cell of a column of words. Returns the columns, which have those messages."""
    columns = list(model.input_columns)
    for name, bags in model.bags.items():
        j = model.inputs.index(name)
        levels: dict[str, int] = {}
        for k, bag in enumerate(bags):
            random = np.random.default_rng([seed, k, j + 1])
            for i in tracked(np.flatnonzero(classes == k).tolist()):
                text = text_of(bag.sample_words(random))
                rows[i, j] = levels.setdefault(text, len(levels)) if text else np.nan
        columns[j] = replace(columns[j], levels=tuple(levels), sentences=True)
    return tuple(columns)
