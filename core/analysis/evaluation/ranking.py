"""Every model on the same features and the same folds."""

from __future__ import annotations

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
from .cross_validation import Evaluation, SharedFolds, evaluate_scheme
from .intervals import SIGNIFICANCE, UNDEFINED, Interval, paired_p, share_interval
from .metrics import Metrics

BASELINE = N_("Baseline")
FIGURES = (
    "rows",
    "errors",
    "unanswered",
    "error_rate",
    "error_interval",
    "balanced_accuracy",
    "auc",
    "log_loss",
    "mean_loss",
    "p_against_best",
)


@dataclass(frozen=True)
class Rank:
    name: str  # untranslated
    spec: ModelSpec | None  # None for the baseline
    rows: int = 0
    error_rate: float = np.nan
    log_loss: float = np.nan
    failure: Notice | None = None
    mean_loss: float | None = None  # if losses or costs were given; the ranking is then by it
    errors: int = 0  # with the rows that got no answer
    unanswered: int = 0
    error_interval: Interval = UNDEFINED
    balanced_accuracy: float = np.nan
    auc: float = np.nan  # over the rows that got an answer
    p_against_best: float = np.nan  # of the paired test of the scores; NaN for the first, and on training rows

    @property
    def score(self) -> float:
        """What the ranking is by."""
        return self.error_rate if self.mean_loss is None else self.mean_loss

    def entry(self) -> dict[str, Any]:
        """For a report. A model that could not be judged has the reason in place of the figures."""
        entry: dict[str, Any] = {"name": self.name, "model": self.spec.model if self.spec else None}
        if self.failure:
            return entry | {"errors": None, "problem": {"code": self.failure.code, "message": self.failure.message}}
        return entry | {name: getattr(self, name) for name in FIGURES}


@dataclass(frozen=True)
class Ranking:
    ranks: list[Rank]  # the best first, with the baseline among them; then the models that could not be judged
    constant: str  # the class that the baseline always predicts
    remarks: tuple[Notice, ...]
    unseen: bool  # whether the rows were new to the models
    cross_validated: bool
    subject_count: int | None  # of the subjects, or sets of copies; None if the rows are independent

    @property
    def models(self) -> list[Rank]:
        """Those that could be judged, the best first."""
        return [rank for rank in self.ranks if rank.spec and not rank.failure]

    @property
    def baseline(self) -> Rank:
        return next(rank for rank in self.ranks if rank.spec is None)

    @property
    def best(self) -> Rank | None:
        """The model to recommend. None unless it beats the baseline by more than luck explains.

        Each model has its own chance to be lucky, so the level is divided among them, as Bonferroni does.
        """
        if self.baseline.p_against_best < SIGNIFICANCE / len(self.models):
            return self.ranks[0]
        return None

    @property
    def as_good(self) -> list[Rank]:
        """The other models that these rows cannot tell from the first."""
        return [rank for rank in self.models if rank.p_against_best >= SIGNIFICANCE]

    def entries(self) -> list[dict[str, Any]]:
        """For a report."""
        best = self.best
        approximate = {"intervals_approximate": self.cross_validated}
        return [rank.entry() | approximate | {"recommended": rank is best} for rank in self.ranks]


def rank_models(document: Document, scheme: Scheme) -> Ranking:
    """A row that a model cannot answer counts as wrong. If no model can be judged, the first one's reason is raised."""
    user_spec = resolve_names(document.spec, document.dataset)
    specs = suited_variants(document.dataset, document.spec)
    outcomes: dict[str, _Outcome] = {}
    refusals: dict[str, Refusal] = {}
    folds = SharedFolds()
    for name in tracked(list(specs)):
        try:
            spec = specs[name].changed(none_below=None)  # or a model could win by passing over the hard rows
            check_costs(spec.changed(costs={}, loss=None, reject=None))  # a sensitivity needs a threshold
            outcomes[name] = _outcome(evaluate_scheme(replace(document, spec=spec), scheme, folds.without))
        except Refusal as refusal:
            refusals[name] = refusal
    if not outcomes:
        raise next(iter(refusals.values()))

    judged = np.all([outcome.truth != UNLABELLED for outcome in outcomes.values()], axis=0)
    first = next(iter(outcomes.values()))
    constant = _best_constant(document, user_spec, first)
    outcomes[BASELINE] = first._replace(
        chosen=np.full(len(judged), constant), log_losses=np.full(len(judged), np.nan), auc=0.5
    )
    outcomes = {name: outcome.of_rows(judged) for name, outcome in outcomes.items()}
    ranks = [_rank(name, specs.get(name), outcome, user_spec) for name, outcome in outcomes.items()]
    ranks.sort(key=_sort_key)
    best = outcomes[ranks[0].name]
    if best.unseen and judged.any():
        best_losses = _losses(best, user_spec)
        for at, rank in enumerate(ranks[1:], start=1):
            p = paired_p(_losses(outcomes[rank.name], user_spec), best_losses, best.subjects)
            ranks[at] = replace(rank, p_against_best=p)
    ranks += [Rank(name, specs[name], failure=refusal.notice) for name, refusal in refusals.items()]
    subject_count = None if best.subjects is None else len(np.unique(best.subjects))
    return Ranking(ranks, best.classes[constant], best.remarks, best.unseen, best.cross_validated, subject_count)


def _sort_key(rank: Rank) -> tuple[float, ...]:
    """A model that only ties with the baseline comes after it."""
    return rank.score, rank.spec is not None, rank.error_rate, np.nan_to_num(rank.log_loss, nan=np.inf)


class _Outcome(NamedTuple):
    """What is kept of a model's evaluation while the others run: a few numbers for each row, and no scores."""

    classes: tuple[str, ...]
    truth: Integers
    chosen: Integers
    log_losses: Floats
    subjects: Integers | None
    auc: float
    commonest: int
    unseen: bool
    cross_validated: bool
    remarks: tuple[Notice, ...]

    @property
    def wrong(self) -> Flags:
        """With the rows that got no answer."""
        return (self.truth != self.chosen) & (self.chosen != DECLINED)

    def of_rows(self, rows: Flags) -> _Outcome:
        subjects = None if self.subjects is None else self.subjects[rows]
        return self._replace(
            truth=self.truth[rows], chosen=self.chosen[rows], log_losses=self.log_losses[rows], subjects=subjects
        )


def _outcome(evaluation: Evaluation) -> _Outcome:
    predictions = evaluation.predictions
    metrics = Metrics(predictions)
    log_losses = np.full(len(predictions.truth), np.nan)
    if predictions.probabilistic:
        log_losses[predictions.evaluated] = metrics.losses
    return _Outcome(
        classes=predictions.classes,
        truth=predictions.truth,
        chosen=predictions.chosen,
        log_losses=log_losses,
        subjects=predictions.groups,
        auc=metrics.auc,
        commonest=predictions.commonest,
        unseen=predictions.unseen,
        cross_validated=predictions.cross_validated,
        remarks=predictions.remarks,
    )


def _is_by_loss(user_spec: ModelSpec) -> bool:
    """Every model is charged the user's losses or costs, even one that takes no notice of them."""
    return gives_losses(user_spec) or bool(user_spec.costs)


def _best_constant(document: Document, user_spec: ModelSpec, outcome: _Outcome) -> int:
    """The commonest training class; or the one with the least loss; or the only one that reaches a sensitivity."""
    classes = outcome.classes
    if user_spec.sensitivity and user_spec.positive in classes:
        return classes.index(user_spec.positive)
    if not _is_by_loss(user_spec):
        return outcome.commonest
    dataset = document.dataset
    counts = dataset.counts[[dataset.class_names.index(name) for name in classes]]
    losses = decision_of(user_spec, classes).losses[:, : len(classes)]
    return int((counts @ losses).argmin())


def _losses(outcome: _Outcome, user_spec: ModelSpec) -> Floats:
    """What each row adds to the score that the ranking is by. An unanswered row costs the most that it could."""
    if not _is_by_loss(user_spec):
        return outcome.wrong.astype(float)
    losses = decision_of(user_spec, outcome.classes).losses
    actions = np.where(outcome.chosen == DECLINED, len(losses), outcome.chosen)
    return np.where(outcome.chosen == NO_ANSWER, losses.max(axis=1)[outcome.truth], losses[outcome.truth, actions])


def _rank(name: str, spec: ModelSpec | None, outcome: _Outcome, user_spec: ModelSpec) -> Rank:
    truth = outcome.truth
    if not len(truth):
        return Rank(name, spec)
    answered = outcome.chosen != NO_ANSWER
    wrong = outcome.wrong
    sizes = np.bincount(truth)
    found = np.bincount(truth, outcome.chosen == truth)
    return Rank(
        name,
        spec,
        rows=len(truth),
        errors=int(wrong.sum()),
        unanswered=int((~answered).sum()),
        error_rate=float(wrong.mean()),
        error_interval=share_interval(wrong, outcome.subjects) if outcome.unseen else UNDEFINED,
        balanced_accuracy=float(np.mean(found[sizes > 0] / sizes[sizes > 0])),
        auc=outcome.auc,
        log_loss=float(outcome.log_losses[answered].mean()) if answered.any() else np.nan,
        mean_loss=float(_losses(outcome, user_spec).mean()) if _is_by_loss(user_spec) else None,
    )
