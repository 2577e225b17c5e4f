"""A model's answers to the rows of a dataset, and the errors among them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Flags, Floats, Integers
from ...caching import cached_property
from ...data.blocks import UNLABELLED
from ...data.dataset import Dataset
from ...fitting.losses import DECLINED_NAME, NONE_NAME
from ...fitting.model import Model
from ...fitting.spec import ModelSpec
from ...models.decision import DECLINED, NO_ANSWER, Decision
from ...notices import Notice
from ...progress import tracked

Rows = Integers | slice
FEW_ROWS = 2000  # for more, what a view may ask is worked out beforehand
MOST_KEPT_SCORES = 2**20  # more are worked out again when they are asked for


@dataclass(frozen=True, eq=False)
class Predictions:
    classes: tuple[str, ...]
    truth: Integers  # (N,): positions in `classes`; UNLABELLED for a row that is not evaluated
    chosen: Integers  # (N,): the same, or DECLINED, or NO_ANSWER
    scores_of: Callable[[Rows], Floats]  # (n, K), for some of the rows
    probabilistic: bool
    margins: Floats | None = None  # (N,): how far the true class's score is ahead of the chosen one's
    decision: Decision | None = None  # among `classes`
    positive: int | None = None  # the position of the positive class, if one was named
    remarks: tuple[Notice, ...] = ()  # what must be said wherever its error is shown
    like_none: Flags | None = None  # (N,): which of the declined rows are so for being like no class
    commonest: int = 0  # the position of the commonest training class, which the baseline always predicts
    unseen: bool = False  # whether the rows are new to the model. Only then does an error rate have an interval.
    cross_validated: bool = False  # whether several fits, which share training rows, gave the answers
    groups: Integers | None = None  # (N,): equal for a subject's rows, and for copies; None if rows are independent

    @property
    def scores(self) -> Floats:
        """(N, K). Many rows by many classes are not kept, so prefer `scores_of`."""
        return self.scores_of(slice(None))

    @cached_property
    def evaluated(self) -> Flags:
        return (self.truth != UNLABELLED) & (self.chosen != NO_ANSWER)

    @cached_property
    def wrong(self) -> Integers:
        """The rows that are misclassified. A declined row is not."""
        return np.flatnonzero(self.evaluated & (self.truth != self.chosen) & (self.chosen != DECLINED))

    @cached_property
    def confusion(self) -> Integers:
        """(K, K): a row for each true class, a column for each predicted one; and one more if rows may be declined."""
        size = len(self.classes)
        chosen = self.chosen[self.evaluated]
        width = size + self.may_decline
        if self.may_decline:
            chosen[chosen == DECLINED] = size
        cells = self.truth[self.evaluated].astype(int) * width + chosen
        return np.bincount(cells, minlength=size * width).reshape(size, width)

    @property
    def may_decline(self) -> bool:
        return self.decision is not None and self.decision.may_decline

    @property
    def declined_name(self) -> str:
        """The heading of the last column of `confusion`."""
        assert self.decision
        if self.decision.none_below is None:
            return DECLINED_NAME
        return NONE_NAME if self.decision.reject is None else f"{DECLINED_NAME} {NONE_NAME}"

    def answer_name(self, row: int) -> str:
        """What a table writes for this row's prediction."""
        if self.like_none is not None and self.like_none[row]:
            return NONE_NAME
        return (*self.classes, DECLINED_NAME, "")[self.chosen[row]]  # DECLINED and NO_ANSWER count from the end

    @property
    def rejected(self) -> int:
        return int(self.confusion[:, len(self.classes) :].sum())

    @property
    def rows(self) -> int:
        return int(np.count_nonzero(self.evaluated))

    @property
    def errors(self) -> int:
        return len(self.wrong)

    @property
    def unanswered(self) -> int:
        return int((self.truth != UNLABELLED).sum()) - self.rows

    def rows_in_cell(self, true: int, predicted: int) -> Integers:
        """The rows that a cell of `confusion` counts."""
        decided = DECLINED if predicted == len(self.classes) else predicted
        return np.flatnonzero((self.truth == true) & (self.chosen == decided))

    def worst(self, count: int) -> Integers:
        """At most so many of the misclassified rows: those that the model is surest of."""
        wrong = self.wrong
        if len(wrong) <= count:
            return wrong
        if self.margins is None:
            margins = _margins(self.scores_of(wrong), self.truth[wrong], self.chosen[wrong])
        else:
            margins = self.margins[wrong]
        return wrong[np.argpartition(margins, count)[:count]]


def _margins(scores: Floats, truth: Integers, chosen: Integers) -> Floats:
    rows = np.arange(len(scores))
    with np.errstate(all="ignore"):
        return scores[rows, truth] - scores[rows, chosen]


def named_positive(spec: ModelSpec, classes: Sequence[str]) -> int | None:
    return classes.index(spec.positive) if spec.positive in classes else None


def answer_notices(model: Model, test: Dataset, answered: Predictions) -> list[Notice]:
    """What the user should know about this model's answers to the test rows."""
    test = with_known_categories(test, model)
    return model.answer_notices(test.select(test.positions(model.inputs)).values, answered.chosen)


def with_known_categories(test: Dataset, model: Model) -> Dataset:
    """A test file's column may have further values after those of training. To the model they are gaps."""
    known = {}
    trained = {column.name: column.levels for column in model.input_columns if column.name not in model.bags}
    for j, column in enumerate(test.columns):
        levels = trained.get(column.name)
        if levels and len(column.levels or ()) > len(levels):
            known[j] = len(levels)
    if not known:
        return test
    values = test.values.copy()
    for j, count in known.items():
        values[values[:, j] >= count, j] = np.nan
    return test.with_rows(values, test.labels)


def predict_rows(
    model: Model, dataset: Dataset, training: bool = True, remarks: tuple[Notice, ...] = ()
) -> Predictions:
    """Answers every row. Of training data, only the rows that were trained on are evaluated."""
    columns = dataset.positions(model.inputs)
    model = model.for_texts(dataset.columns)
    uses_every_column = columns == list(range(len(dataset.columns)))
    positions = [model.classes.index(name) if name in model.classes else UNLABELLED for name in dataset.class_names]
    truth = np.array([*positions, UNLABELLED], np.int16)[dataset.labels]

    N = len(dataset)
    K = len(model.classes)
    chosen = np.empty(N, np.int16)
    like_none = np.zeros(N, bool) if model.spec.none_below else None
    kept_scores = np.empty((K, N)).T if N * K <= MOST_KEPT_SCORES else None
    margins = np.zeros(N, np.float32) if N > FEW_ROWS else None
    start = 0
    for batch in dataset.batches():
        here = slice(start, start + len(batch))
        rows = batch.values if uses_every_column else batch.values.take(columns, axis=1)
        scores = model.scores(rows)
        chosen[here] = model.decide(scores)
        if like_none is not None:
            unlike = start + model.like_none(rows)
            like_none[unlike] = True
            chosen[unlike] = DECLINED
        if kept_scores is not None:
            kept_scores[here] = scores
        if training and not model.spec.uses_incomplete_rows and batch.complete is not None:
            truth[here][np.isnan(rows).any(axis=1)] = UNLABELLED
        if margins is not None:
            wrong = np.flatnonzero((truth[here] != chosen[here]) & (chosen[here] != DECLINED))
            with np.errstate(over="ignore"):
                margins[here][wrong] = _margins(scores[wrong], truth[here][wrong], chosen[here][wrong])
        start += len(batch)

    scores_of = partial(_scores_again, model, dataset) if kept_scores is None else kept_scores.__getitem__
    positive = named_positive(model.spec, model.classes)
    result = Predictions(
        model.classes,
        truth,
        chosen,
        scores_of,
        model.probabilistic,
        margins,
        model.decision,
        positive,
        remarks,
        like_none,
        commonest=_commonest_class(model),
    )
    if N > FEW_ROWS:
        result.confusion, result.wrong  # noqa: B018 (cached now, so that the GUI thread need not count them)
    return result


def _commonest_class(model: Model) -> int:
    """A problem has no rows, so its priors decide."""
    if model.bayes and not any(model.counts):
        return int(model.bayes.priors.argmax())
    return model.counts.index(max(model.counts))


def _scores_again(model: Model, dataset: Dataset, rows: Rows) -> Floats:
    wanted = np.arange(*rows.indices(len(dataset))) if isinstance(rows, slice) else rows
    columns = dataset.positions(model.inputs)
    scores = np.empty((len(model.classes), len(wanted))).T
    for at in tracked(range(0, len(wanted), 4096)):
        scores[at : at + 4096] = model.scores(dataset.rows(wanted[at : at + 4096]).take(columns, axis=1))
    return scores
