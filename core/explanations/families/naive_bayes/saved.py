"""What a model file holds of naive Bayes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from msgspec import Meta, Struct

from ....arrays import Floats
from ....data.columns import Column
from ....fitting.model import Model
from ....fitting.spec import ModelSpec
from ....fitting.steps.discretise import Discretise, Outcomes
from ....fitting.steps.pipeline import Pipeline
from ....models.classifier import Classifier
from ....models.densities.categorical import Bernoulli, Categorical, Multinomial
from ....models.densities.density import Density
from ....models.densities.kernel import KernelColumns
from ....models.densities.words import FEWEST_TEXTS, BagOfWords
from ....models.gaussian import Gaussian
from ....models.naive_bayes import BAGS, NaiveBayes
from ..gaussian.saved import SavedGaussianFit
from ..kernel import SavedKernelColumns


class _Counted(Struct):
    column: int  # among the kept features
    distribution: Literal["categorical", "bins", "bernoulli"]
    edges: tuple[float, ...]
    outcomes: tuple[float, ...]
    names: tuple[str, ...]
    stand_ins: tuple[float, ...]
    counts: Floats  # (K, V)
    alpha: float


class _Multinomial(Struct):
    columns: list[int]
    counts: Floats  # (K, V)
    rows: list[float]


_Length = Annotated[int, Meta(gt=0, le=10**9)]
_Texts = Annotated[float, Meta(gt=0)]


class _Words(Struct):
    column: int
    vocabulary: tuple[str, ...]
    counts: Floats  # (K, V)
    texts: list[float]
    salt: str = ""  # of the hashes in the vocabulary, which start with #
    lengths: list[list[tuple[_Length, _Texts]]] = []  # for each class; versions before 3 have none

    def restored(self, spec: ModelSpec, column: Column) -> list[BagOfWords]:
        # Versions before 3 have no hashes, and do not say how many texts had a word. Few occurrences mean few texts.
        rare = self.counts.sum(axis=0).round() < FEWEST_TEXTS
        rare |= np.array([entry.startswith("#") for entry in self.vocabulary], bool)
        table = column.word_counts.over(self.vocabulary, self.salt)
        lengths = self.lengths or [[] for _class in self.texts]
        return [
            BAGS[spec.words](self.vocabulary, counts, texts, spec.alpha, table, rare, self.salt, dict(own))
            for counts, texts, own in zip(self.counts, self.texts, lengths, strict=True)
        ]


class _Kernels(Struct):
    columns: list[int]
    densities: SavedKernelColumns


class SavedNaiveBayesFit(Struct, omit_defaults=True):
    priors: Floats
    continuous: list[int]  # the Gaussian features
    gaussian: SavedGaussianFit | None
    factors: list[_Counted]
    log_likelihoods: Floats
    kernels: _Kernels | None = None
    multinomial: _Multinomial | None = None
    words: list[_Words] = []

    @classmethod
    def of(cls, model: Model) -> Self:
        assert isinstance(model.classifier, NaiveBayes)
        saved = cls(model.classifier.priors, [], None, [], np.array(model.log_likelihoods))
        for group, part in model.classifier.parts:
            densities: Sequence[Any] = part.densities
            first = densities[0]
            if isinstance(part, Gaussian):
                saved.continuous = group
                saved.gaussian = SavedGaussianFit.of_gaussian(part, bool(model.spec.shared), np.empty(0))
            elif isinstance(first, Categorical):
                saved.factors = _saved_counts(group, densities, model.pipeline)
            elif isinstance(first, Multinomial):
                counts = np.array([density.counts for density in densities])
                saved.multinomial = _Multinomial(group, counts, [density.rows for density in densities])
            elif isinstance(first, BagOfWords):
                counts = np.array([bag.counts for bag in densities])
                texts = [bag.texts for bag in densities]
                lengths = [list(bag.lengths.items()) for bag in densities]
                saved.words.append(_Words(group[0], first.vocabulary, counts, texts, first.salt, lengths))
            elif isinstance(first, KernelColumns):
                saved.kernels = _Kernels(group, SavedKernelColumns.of(densities))
            else:
                raise TypeError(f"a model file has no place for a {type(first).__name__} factor of naive Bayes")
        return saved

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        factors: list[tuple[list[int], Sequence[Density]]] = []
        if self.gaussian:
            factors.append((self.continuous, self.gaussian.normals()))
        if self.factors:
            factors.append(([saved.column for saved in self.factors], _restored_counts(self.factors)))
            outcomes = {
                pipeline.drop.kept[f.column]: Outcomes(f.distribution, f.edges, f.outcomes, f.names, f.stand_ins)
                for f in self.factors
            }
            pipeline = replace(pipeline, steps=(*pipeline.steps, Discretise(pipeline.drop.inputs, outcomes)))
        if self.kernels:
            factors.append((self.kernels.columns, self.kernels.densities.restored()))
        if self.multinomial:
            totals = zip(self.multinomial.counts, self.multinomial.rows, strict=True)
            multinomials = [Multinomial.from_counts(counts, n, spec.alpha) for counts, n in totals]
            factors.append((self.multinomial.columns, multinomials))
        for words in self.words:
            factors.append(([words.column], words.restored(spec, pipeline.drop.columns[words.column])))
        return NaiveBayes.of_factors(self.priors, factors), pipeline


def _saved_counts(group: list[int], densities: Sequence[Categorical], pipeline: Pipeline) -> list[_Counted]:
    step = pipeline.step(Discretise)
    counts = np.array([density.counts for density in densities])
    saved = []
    assert step
    for j, column in enumerate(group):
        outcomes = step.outcomes[pipeline.drop.kept[column]]
        saved.append(
            _Counted(
                column=column,
                distribution=outcomes.distribution,
                edges=outcomes.edges,
                outcomes=outcomes.keys,
                names=outcomes.names,
                stand_ins=outcomes.examples,
                counts=counts[:, densities[0].outcomes_of(j)],
                alpha=densities[0].alpha,
            )
        )
    return saved


def _restored_counts(saved: list[_Counted]) -> list[Categorical]:
    if not all(len(f.outcomes) == len(f.names) == len(f.stand_ins) == f.counts.shape[-1] for f in saved):
        raise ValueError("the counts do not match the values")
    kind = Bernoulli if all(f.distribution == "bernoulli" for f in saved) else Categorical
    sizes = np.array([len(f.outcomes) for f in saved])
    return [kind(counts, sizes, saved[0].alpha) for counts in np.hstack([f.counts for f in saved])]
