"""Evaluation results as sheets."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..content.elements import Cell, Content, Grid, Heading, Paragraph
from ..content.numbers import number
from ..document import Scheme
from ..evaluation.metrics import Metrics
from ..evaluation.ranking import Rank
from ..fitting.losses import DECLINED_NAME
from ..language import _


def scheme_title(scheme: Scheme) -> str:
    titles = {
        "train": _("Training rows"),
        "holdout": _("Hold-out of {share:.0%}, seed {seed}"),
        "test": _("Test file"),
        "folds": _("{folds}-fold cross-validation, seed {seed}"),
        "loo": _("Leave one out"),
    }
    return titles[scheme.kind].format(share=scheme.share, folds=scheme.folds, seed=scheme.seed)


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{100 * share:.{2 if 0 < share < 0.001 else 1}f}%"


def errors_line(metrics: Metrics) -> str:
    predictions = metrics.predictions
    line = _("{errors} of {rows} wrong ({rate})").format(
        errors=number(predictions.errors), rows=number(predictions.rows), rate=percent(metrics.error_rate)
    )
    if predictions.may_decline:
        line = _("{counts}, {count} declined").format(counts=line, count=number(predictions.rejected))
    if metrics.mean_loss is not None:
        line = _("{counts}; mean loss {loss}").format(counts=line, loss=number(metrics.mean_loss))
    return line


def confusion_grid(metrics: Metrics) -> Grid:
    classes = metrics.predictions.classes
    declined = [DECLINED_NAME] if metrics.predictions.may_decline else []
    return Grid(
        [_("true ↓  predicted →"), *classes, *declined],
        [[name, *row] for name, row in zip(classes, metrics.predictions.confusion.tolist(), strict=True)],
    )


def measures_grid(metrics: Metrics) -> Grid:
    rows = zip(metrics.predictions.classes, metrics.precision.tolist(), metrics.recall.tolist(), strict=True)
    return Grid([_("Class"), _("Precision"), _("Recall")], list(rows))


def totals_grid(metrics: Metrics) -> Grid:
    rows: list[list[Cell]] = [
        [_("Error rate"), metrics.error_rate],
        [_("Log loss"), metrics.log_loss],
        ["AUC", metrics.auc],
    ]
    if metrics.mean_loss is not None:
        rows.insert(1, [_("Mean loss"), metrics.mean_loss])
    return Grid([], rows)


def result_content(title: str, metrics: Metrics, brief: bool = False) -> Content:
    content: Content = [Heading(title), Paragraph(errors_line(metrics)), confusion_grid(metrics)]
    if unanswered := metrics.predictions.unanswered:
        content.append(Paragraph(_("Rows that got no answer, and are not counted: {count}.").format(count=unanswered)))
    return content if brief else [*content, measures_grid(metrics), totals_grid(metrics)]


def ranking_grid(ranks: Sequence[Rank]) -> Grid:
    header = [_("Model"), _("Error rate"), _("SE"), _("Log loss")]
    rows: list[list[Cell]] = [[_(rank.name), rank.error_rate, rank.standard_error, rank.log_loss] for rank in ranks]
    if any(rank.mean_loss is not None for rank in ranks):
        header.insert(1, _("Mean loss"))
        for cells, rank in zip(rows, ranks, strict=True):
            cells.insert(1, rank.mean_loss)
    return Grid(header, rows)
