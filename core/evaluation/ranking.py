"""Every model on the same features and the same folds."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Flags
from ..document import Document, Scheme
from ..models.registry import variants
from ..models.spec import ModelSpec
from ..notices import Notice, Refusal
from ..progress import tracked
from .folds import Judgement, in_use, judge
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
    """Best first, judged on the rows that every model answers."""
    features = in_use(document.dataset, document.spec)[1].features
    judged, failed = {}, []
    for name, spec in tracked(list(variants(replace(document.spec, features=features)).items())):
        try:
            judged[name] = spec, judge(replace(document, spec=spec), scheme)
        except Refusal as refusal:
            failed.append(Rank(name, spec, problem=refusal.notice))
    common = np.all([judgement.tally.judged for _, judgement in judged.values()], axis=0)
    ranks = [_rank(name, spec, judgement, common, scheme) for name, (spec, judgement) in judged.items()]
    return sorted(ranks, key=lambda rank: (rank.error_rate, np.nan_to_num(rank.log_loss, nan=np.inf))) + failed


def _rank(name: str, spec: ModelSpec, judgement: Judgement, common: Flags, scheme: Scheme) -> Rank:
    tally = replace(judgement.tally, truth=np.where(common, judgement.tally.truth, -1))
    metrics = Metrics(tally)
    rate = metrics.error_rate
    error = np.sqrt(rate * (1 - rate) / max(tally.rows, 1))
    if scheme.kind == "folds" and judgement.folds is not None:
        sizes = np.bincount(judgement.folds[common])
        rates = np.bincount(judgement.folds[tally.wrong], minlength=len(sizes))[sizes > 0] / sizes[sizes > 0]
        error = rates.std(ddof=1) / np.sqrt(len(rates)) if len(rates) > 1 else error
    return Rank(name, spec, tally.rows, rate, float(error), metrics.log_loss)
