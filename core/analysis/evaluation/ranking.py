"""Every model on the same features and the same folds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Integers
from ...data.blocks import UNLABELLED
from ...fitting.checks import check_costs
from ...fitting.losses import decision_of, gives_losses
from ...fitting.naming import resolve_names
from ...fitting.spec import ModelSpec
from ...fitting.suited import suited_variants
from ...language import N_
from ...models.decision import DECLINED, NO_ANSWER
from ...notices import Notice, Refusal
from ...progress import tracked
from ..document import Document, Scheme
from .cross_validation import Evaluation, evaluate_scheme
from .metrics import Metrics

BASELINE = N_("Baseline")


@dataclass(frozen=True)
class Rank:
    name: str  # untranslated
    spec: ModelSpec | None  # None for the baseline
    rows: int = 0
    error_rate: float = np.nan
    standard_error: float = np.nan
    log_loss: float = np.nan
    failure: Notice | None = None
    mean_loss: float | None = None  # if losses or costs were given; the ranking is then by it
    errors: int = 0  # with the rows that got no answer
    unanswered: int = 0

    @property
    def score(self) -> float:
        """What the ranking is by."""
        return self.error_rate if self.mean_loss is None else self.mean_loss

    def entry(self) -> dict[str, Any]:
        """For a report. A model that could not be judged has the reason in place of the figures."""
        entry: dict[str, Any] = {"name": self.name, "model": self.spec.model if self.spec else None}
        if self.failure:
            return entry | {"errors": None, "problem": {"code": self.failure.code, "message": self.failure.message}}
        figures = ("rows", "errors", "unanswered", "error_rate", "standard_error", "log_loss", "mean_loss")
        return entry | {name: getattr(self, name) for name in figures}


@dataclass(frozen=True)
class Ranking:
    ranks: list[Rank]  # the best first, with the baseline among them; then the models that could not be judged
    constant: str  # the class that the baseline always predicts
    remarks: tuple[Notice, ...]

    @property
    def baseline(self) -> Rank:
        return next(rank for rank in self.ranks if rank.spec is None)

    @property
    def best(self) -> Rank | None:
        """None if no model beats the baseline."""
        return self.ranks[0] if self.ranks[0].spec else None


def rank_models(document: Document, scheme: Scheme) -> Ranking:
    """A row that a model cannot answer counts as wrong. If no model can be judged, the first one's reason is raised."""
    user_spec = resolve_names(document.spec, document.dataset)
    specs = suited_variants(document.dataset, document.spec)
    outcomes: dict[str, _Outcome] = {}
    refusals: dict[str, Refusal] = {}
    for name in tracked(list(specs)):
        try:
            check_costs(specs[name].changed(costs={}, loss=None, reject=None))  # a sensitivity needs a threshold
            outcomes[name] = _outcome(evaluate_scheme(replace(document, spec=specs[name]), scheme))
        except Refusal as refusal:
            refusals[name] = refusal
    if not outcomes:
        raise next(iter(refusals.values()))

    judged = np.all([outcome.truth != UNLABELLED for outcome in outcomes.values()], axis=0)
    first = next(iter(outcomes.values()))
    constant = _best_constant(document, user_spec, first.classes)
    baseline = first._replace(chosen=np.full(len(judged), constant), log_losses=np.full(len(judged), np.nan))
    ranks = [_rank(BASELINE, None, baseline, judged, user_spec, scheme)]
    ranks += [_rank(name, specs[name], outcome, judged, user_spec, scheme) for name, outcome in outcomes.items()]
    ranks.sort(key=_sort_key)
    ranks += [Rank(name, specs[name], failure=refusal.notice) for name, refusal in refusals.items()]
    return Ranking(ranks, first.classes[constant], first.remarks)


def _sort_key(rank: Rank) -> tuple[float, ...]:
    """A model that only ties with the baseline comes after it."""
    return rank.score, rank.spec is not None, rank.error_rate, np.nan_to_num(rank.log_loss, nan=np.inf)


class _Outcome(NamedTuple):
    """What is kept of a model's evaluation while the others run: a few numbers for each row, and no scores."""

    classes: tuple[str, ...]
    truth: Integers
    chosen: Integers
    log_losses: Floats
    folds: Integers | None
    remarks: tuple[Notice, ...]


def _outcome(evaluation: Evaluation) -> _Outcome:
    predictions = evaluation.predictions
    log_losses = np.full(len(predictions.truth), np.nan)
    if predictions.probabilistic:
        log_losses[predictions.evaluated] = Metrics(predictions).losses
    return _Outcome(
        predictions.classes, predictions.truth, predictions.chosen, log_losses, evaluation.folds, predictions.remarks
    )


def _best_constant(document: Document, user_spec: ModelSpec, classes: Sequence[str]) -> int:
    """The commonest training class; or the one with the least loss; or the only one that reaches a sensitivity."""
    if user_spec.sensitivity and user_spec.positive in classes:
        return classes.index(user_spec.positive)
    dataset = document.dataset
    counts = dataset.counts[[dataset.class_names.index(name) for name in classes]]
    losses = decision_of(user_spec, classes).losses[:, : len(classes)]
    return int((counts @ losses).argmin())


def _rank(
    name: str, spec: ModelSpec | None, outcome: _Outcome, judged: Flags, user_spec: ModelSpec, scheme: Scheme
) -> Rank:
    truth = outcome.truth[judged]
    chosen = outcome.chosen[judged]
    if not len(truth):
        return Rank(name, spec)
    answered = chosen != NO_ANSWER
    wrong = (truth != chosen) & (chosen != DECLINED)
    folds = outcome.folds[judged] if scheme.kind == "folds" and outcome.folds is not None else None
    mean_loss = None
    if (
        gives_losses(user_spec) or user_spec.costs
    ):  # every model is charged these, even one that takes no notice of them
        losses = decision_of(user_spec, outcome.classes).losses
        charged = losses[truth, np.where(chosen == DECLINED, len(losses), chosen)]
        mean_loss = float(np.where(answered, charged, losses.max(axis=1)[truth]).mean())
    return Rank(
        name,
        spec,
        rows=len(truth),
        errors=int(wrong.sum()),
        unanswered=int((~answered).sum()),
        error_rate=float(wrong.mean()),
        standard_error=_standard_error(wrong, folds),
        log_loss=float(outcome.log_losses[judged][answered].mean()) if answered.any() else np.nan,
        mean_loss=mean_loss,
    )


def _standard_error(wrong: Flags, folds: Integers | None) -> float:
    """Of the error rate: from its spread over the folds, or else the binomial one."""
    if folds is not None:
        sizes = np.bincount(folds)
        rates = np.bincount(folds, wrong)[sizes > 0] / sizes[sizes > 0]
        if len(rates) > 1:
            return float(rates.std(ddof=1) / np.sqrt(len(rates)))
    rate = wrong.mean()
    return float(np.sqrt(rate * (1 - rate) / len(wrong)))
