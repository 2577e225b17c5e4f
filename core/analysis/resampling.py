"""The same model fitted to other data: fresh samples if the true distributions are known, and else the bootstrap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Integers
from ..data.dataset import Dataset
from ..fitting.fit import refit
from ..fitting.folds import Groups, groups_of
from ..fitting.model import Model
from ..fitting.sampling import sample
from ..fitting.selection import only_chosen_classes
from ..fitting.spec import ModelSpec
from ..fitting.subjects import subject_column
from ..fitting.suited import suited_variants
from ..models.decision import DECLINED, NO_ANSWER
from ..notices import Refusal
from ..progress import tracked
from .analysis import Analysis
from .document import Document, ProblemDocument, Resampling
from .edits.problem import with_samples
from .evaluation.cross_validation import for_refitting
from .evaluation.truth import true_model

PROBLEM_ROWS = 40  # in a sample from a problem, until the user chooses
JUDGED_ROWS = 2000  # on which the fits are compared


@dataclass(frozen=True, eq=False)
class Refits:
    source: Literal["truth", "rows", "subjects"]  # what is drawn from
    name: str  # the model's untranslated common name
    rows: int  # in each sample from the truth, or in the data
    models: list[Model]
    failures: int  # resamples that the model could not be fitted to
    disagreement: float  # the share of points on which two of the models differ, averaged over all pairs; or NaN
    bias: float | None = None  # the share of points on which their majority differs from the true rule


def refits_of(analysis: Analysis, resampling: Resampling) -> Refits:
    """It fits many models, so ask off the GUI thread. The result is kept."""
    if resampling not in analysis.memo:
        document = analysis.document
        truth = truth_of(analysis)
        if truth:
            analysis.memo[resampling] = _from_truth(document, truth, resampling)
        else:
            analysis.memo[resampling] = _from_rows(document, resampling.count)
    refits: Refits = analysis.memo[resampling]
    return refits


def truth_of(analysis: Analysis) -> Model | None:
    """Bayes' rule on the distributions that fresh samples can be drawn from."""
    document = analysis.document
    if not document.uses_rows:
        return analysis.model
    return true_model(document) if document.truth else None


def sample_size(document: Document, resampling: Resampling) -> int:
    return resampling.rows or int(document.dataset.counts.sum()) or PROBLEM_ROWS


def model_choices(document: Document) -> dict[str, ModelSpec]:
    """The models that a sample may be given, by common name. The usual one comes first."""
    if not isinstance(document, ProblemDocument):
        return {document.spec.common_name: document.spec.changed(by_hand={})}
    usual = with_samples(document, document.dataset).spec
    return {usual.common_name: usual} | suited_variants(document.dataset, usual)


def chosen_model(document: Document, resampling: Resampling) -> ModelSpec:
    choices = model_choices(document)
    return choices.get(resampling.model) or next(iter(choices.values()))


def _from_truth(document: Document, truth: Model, resampling: Resampling) -> Refits:
    spec = chosen_model(document, resampling)
    rows = sample_size(document, resampling)
    samples = (sample(truth, document.dataset, rows, seed) for seed in tracked(range(1, resampling.count + 1)))
    models = _fitted(samples, spec)
    points = sample(truth, document.dataset, JUDGED_ROWS, seed=0)
    votes = _votes(models, points)
    bias = None
    if models:
        bias = float(np.mean(votes.argmax(axis=1) != _votes([truth], points).argmax(axis=1)))
    failures = resampling.count - len(models)
    return Refits("truth", spec.common_name, rows, models, failures, disagreement(votes), bias)


def _from_rows(document: Document, count: int) -> Refits:
    dataset, spec = for_refitting(document.dataset, document.spec)
    dataset = only_chosen_classes(dataset, spec)
    groups = groups_of(dataset, spec)
    draws = (bootstrap_rows(groups, seed) for seed in tracked(range(count)))
    models = _fitted((_some_rows(dataset, rows) for rows in draws), spec)
    judged = np.random.default_rng(0).permutation(len(dataset))[:JUDGED_ROWS]
    votes = _votes(models, _some_rows(dataset, np.sort(judged)))
    source: Literal["rows", "subjects"] = "rows" if subject_column(dataset, spec) is None else "subjects"
    return Refits(source, document.spec.common_name, len(dataset), models, count - len(models), disagreement(votes))


def bootstrap_rows(groups: Groups, seed: int) -> Integers:
    """From each class, as many groups as it has, drawn with replacement. A group brings all its rows."""
    random = np.random.default_rng(seed)
    drawn = []
    for stratum in np.unique(groups.strata):
        members = np.flatnonzero(groups.strata == stratum)
        drawn.append(random.choice(members, len(members)))
    times = np.bincount(np.concatenate(drawn), minlength=len(groups.strata))
    if groups.ids is not None:
        times = times[groups.ids]
    return np.repeat(np.arange(len(times)), times)


def _some_rows(dataset: Dataset, rows: Integers) -> Dataset:
    return dataset.with_rows(dataset.rows(rows), dataset.labels[rows])


def _fitted(samples: Iterator[Dataset], spec: ModelSpec) -> list[Model]:
    models = []
    for one in samples:
        with suppress(Refusal):  # the caller counts those that are missing
            models.append(refit(one, spec))
    return models


def _votes(models: Sequence[Model], points: Dataset) -> Integers:
    """(n, K + 2): how many of the models give each point each class, decline it, or have no answer."""
    votes = np.zeros((len(points), len(points.classes) + 2), int)
    for model in tracked(models):
        choices = model.choices_of(points.values[:, points.positions(model.inputs)])
        answers = np.array([*map(points.class_names.index, model.classes), DECLINED, NO_ANSWER])
        votes[np.arange(len(points)), answers[choices]] += 1
    return votes


def disagreement(votes: Integers) -> float:
    """The chance that two different voters give a point different answers."""
    voters = int(votes[0].sum())
    if voters < 2:
        return np.nan
    agreeing_pairs = (votes * (votes - 1)).sum(axis=1)
    return float(1 - agreeing_pairs.mean() / (voters * (voters - 1)))
