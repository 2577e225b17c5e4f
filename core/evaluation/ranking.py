"""Every model on the same features and the same folds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..document import Document, Scheme
from ..fitting.losses import decision_of, gives_losses
from ..fitting.naming import resolved
from ..fitting.spec import ModelSpec
from ..fitting.suited import suited_variants
from ..models.decision import DECLINED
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
    mean_loss: float | None = None  # if losses or costs were given; the ranking is then by it
    errors: int = 0

    def entry(self) -> dict[str, Any]:
        """For a report. A model that could not be judged has its `problem` in place of the figures."""
        entry: dict[str, Any] = {"name": self.name, "model": self.spec.model}
        if self.problem:
            return entry | {"errors": None, "problem": {"code": self.problem.code, "message": self.problem.message}}
        figures = ("rows", "errors", "error_rate", "standard_error", "log_loss", "mean_loss")
        return entry | {name: getattr(self, name) for name in figures}


def rank_models(document: Document, scheme: Scheme) -> list[Rank]:
    """Best first, evaluated on the rows that every model answers."""
    outcomes, failed = {}, []
    judge = resolved(document.spec, document.dataset)
    for name, spec in tracked(list(suited_variants(document.dataset, document.spec).items())):
        try:
            outcomes[name] = spec, _outcome(evaluate_scheme(replace(document, spec=spec), scheme), judge)
        except Refusal as refusal:
            failed.append(Rank(name, spec, problem=refusal.notice))
    common = np.all([outcome.evaluated for _, outcome in outcomes.values()], axis=0)
    ranks = [_rank(name, spec, outcome, common, scheme) for name, (spec, outcome) in outcomes.items()]
    return sorted(ranks, key=_standing) + failed


def _standing(rank: Rank) -> tuple[float, ...]:
    return rank.mean_loss or 0.0, rank.error_rate, np.nan_to_num(rank.log_loss, nan=np.inf)


class _Outcome(NamedTuple):
    """What is kept of a model's evaluation while the others run: a few numbers for each row, and no scores."""

    evaluated: Flags
    wrong: Flags
    losses: Floats
    folds: Integers | None
    incurred: Floats | None  # the loss of each decision, if losses or costs were given


def _outcome(evaluation: Evaluation, judge: ModelSpec) -> _Outcome:
    """Every model is charged the losses of `judge`, even one that takes no notice of them."""
    predictions = evaluation.predictions
    losses = np.full(len(predictions.truth), np.nan)
    if predictions.probabilistic:
        losses[predictions.evaluated] = Metrics(predictions).losses
    declined, incurred = predictions.chosen == DECLINED, None
    if gives_losses(judge) or judge.costs:
        table = decision_of(judge, predictions.classes).losses
        incurred = table[predictions.truth, np.where(declined, len(table), predictions.chosen)]
    wrong = (predictions.truth != predictions.chosen) & ~declined
    return _Outcome(predictions.evaluated, wrong, losses, evaluation.folds, incurred)


def _rank(name: str, spec: ModelSpec, outcome: _Outcome, common: Flags, scheme: Scheme) -> Rank:
    wrong = outcome.wrong[common]
    if not len(wrong):
        return Rank(name, spec)
    rate = float(wrong.mean())
    error = np.sqrt(rate * (1 - rate) / len(wrong))
    if scheme.kind == "folds" and outcome.folds is not None:
        sizes = np.bincount(outcome.folds[common])
        rates = np.bincount(outcome.folds[common], wrong)[sizes > 0] / sizes[sizes > 0]
        if len(rates) > 1:
            error = rates.std(ddof=1) / np.sqrt(len(rates))
    mean_loss = None if outcome.incurred is None else float(outcome.incurred[common].mean())
    log_loss = float(outcome.losses[common].mean())
    return Rank(name, spec, len(wrong), rate, float(error), log_loss, mean_loss=mean_loss, errors=int(wrong.sum()))
