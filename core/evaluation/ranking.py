"""Every model on the same features and the same folds."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Flags
from ..document import Document, Scheme
from ..fitting.selection import chosen_features
from ..fitting.spec import ModelSpec, variants
from ..notices import Notice, Refusal
from ..progress import tracked
from .cross_validation import Evaluation, evaluate_scheme
from .metrics import Metrics


@dataclass(frozen=True)
class Rank:
    name: str  # untranslated
    spec: ModelSpec
    rows: int = 0
    error_rate: float = np.nan
    standard_error: float = np.nan
    log_loss: float = np.nan
    problem: Notice | None = None


def rank_models(document: Document, scheme: Scheme) -> list[Rank]:
    """Best first, evaluated on the rows that every model answers."""
    features = [document.dataset.columns[j].name for j in chosen_features(document.dataset, document.spec)]
    evaluations, failed = {}, []
    for name, spec in tracked(list(variants(document.spec.changed(features=features)).items())):
        try:
            evaluations[name] = spec, evaluate_scheme(replace(document, spec=spec), scheme)
        except Refusal as refusal:
            failed.append(Rank(name, spec, problem=refusal.notice))
    common = np.all([evaluation.predictions.evaluated for _, evaluation in evaluations.values()], axis=0)
    ranks = [_rank(name, spec, evaluation, common, scheme) for name, (spec, evaluation) in evaluations.items()]
    return sorted(ranks, key=lambda rank: (rank.error_rate, np.nan_to_num(rank.log_loss, nan=np.inf))) + failed


def _rank(name: str, spec: ModelSpec, evaluation: Evaluation, common: Flags, scheme: Scheme) -> Rank:
    predictions = replace(evaluation.predictions, truth=np.where(common, evaluation.predictions.truth, -1))
    metrics = Metrics(predictions)
    rate = metrics.error_rate
    error = np.sqrt(rate * (1 - rate) / max(predictions.rows, 1))
    if scheme.kind == "folds" and evaluation.folds is not None:
        sizes = np.bincount(evaluation.folds[common])
        rates = np.bincount(evaluation.folds[predictions.wrong], minlength=len(sizes))[sizes > 0] / sizes[sizes > 0]
        error = rates.std(ddof=1) / np.sqrt(len(rates)) if len(rates) > 1 else error
    return Rank(name, spec, predictions.rows, rate, float(error), metrics.log_loss)
