"""Evaluation results as sheets."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.document import Scheme
from ..analysis.evaluation.metrics import Metrics
from ..arrays import Integers
from ..content.elements import Cell, Content, Grid, Heading, Paragraph, ResultGrid
from ..content.numbers import aligned, number
from ..fitting.losses import DECLINED_NAME
from ..language import _

if TYPE_CHECKING:
    from ..analysis.evaluation.ranking import Rank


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


def recall_line(metrics: Metrics) -> str:
    """For two classes. Only a class that the user named as positive has a sensitivity."""
    classes = metrics.predictions.classes
    recalls = [percent(recall) for recall in metrics.recall.tolist()]
    positive = metrics.predictions.positive
    if positive is None:
        wording = _("Recall: {first_recall} of {first}, and {second_recall} of {second}.")
        return wording.format(first=classes[0], first_recall=recalls[0], second=classes[1], second_recall=recalls[1])
    wording = _("With {name} as positive: sensitivity {found}, specificity {cleared}.")
    return wording.format(name=classes[positive], found=recalls[positive], cleared=recalls[1 - positive])


def confusion_grid(metrics: Metrics, selectable: bool = False) -> Grid:
    """A cell is shaded by its share of its row. `selectable` says that the rows are those of the dataset."""
    predictions = metrics.predictions
    classes, counts = predictions.classes, predictions.confusion
    declined = [DECLINED_NAME] if predictions.may_decline else []

    def rows_behind(true: int, column: int) -> Integers:
        return predictions.rows_in_cell(true, column - 1) if column else np.flatnonzero(predictions.truth == true)

    return ResultGrid(
        [_("true ↓  predicted →"), *classes, *declined],
        [[name, *row] for name, row in zip(classes, counts.tolist(), strict=True)],
        "confusion",
        shades=np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)),  # the root lets a few errors show
        rows_behind=rows_behind if selectable else None,
    )


def measures_grid(metrics: Metrics) -> Grid:
    measures = np.column_stack([metrics.precision, metrics.recall, metrics.f1]).tolist()
    rows = [[name, *map(aligned, own)] for name, own in zip(metrics.predictions.classes, measures, strict=True)]
    return ResultGrid([_("Class"), _("Precision"), _("Recall"), "F1"], rows, "measures", sortable=True)


def totals_grid(metrics: Metrics) -> Grid:
    rows: list[list[Cell]] = [
        [_("Error rate"), metrics.error_rate],
        [_("Balanced accuracy"), metrics.balanced_accuracy],
        [_("Cohen's kappa"), metrics.kappa],
        [_("Log loss"), metrics.log_loss],
        [_("Brier score"), metrics.brier],
        ["AUC", metrics.auc],
    ]
    if metrics.mean_loss is not None:
        rows.insert(1, [_("Mean loss"), metrics.mean_loss])
    return ResultGrid([_("Measure"), _("Value")], rows, "totals")


def result_content(title: str, metrics: Metrics, brief: bool = False, selectable: bool = False) -> Content:
    remarks = [Paragraph(notice.message) for notice in metrics.predictions.remarks]
    content: Content = [Heading(title), Paragraph(errors_line(metrics)), *remarks]
    if len(metrics.predictions.classes) == 2:
        content.append(Paragraph(recall_line(metrics)))
    content.append(confusion_grid(metrics, selectable))
    if unanswered := metrics.predictions.unanswered:
        content.append(Paragraph(_("Rows that got no answer, and are not counted: {count}.").format(count=unanswered)))
    return content if brief else [*content, *measures_content(metrics)]


def measures_content(metrics: Metrics) -> Content:
    about_classes = _(
        "Precision is how often a prediction of the class is right, recall is how many of its rows are found, and F1 "
        "combines the two."
    )
    about_totals = _(
        "Kappa is 0 for guessing and 1 for no errors; the log loss and the Brier score judge the posteriors, and lower "
        "is better."
    )
    return [measures_grid(metrics), Paragraph(about_classes), totals_grid(metrics), Paragraph(about_totals)]


def ranking_grid(ranks: Sequence[Rank]) -> Grid:
    header = [_("Model"), _("Error rate"), _("SE"), _("Log loss")]
    rows: list[list[Cell]] = [[_(rank.name), rank.error_rate, rank.standard_error, rank.log_loss] for rank in ranks]
    if any(rank.mean_loss is not None for rank in ranks):
        header.insert(1, _("Mean loss"))
        for cells, rank in zip(rows, ranks, strict=True):
            cells.insert(1, rank.mean_loss)
    if any(rank.unanswered for rank in ranks):
        header.append(_("Unanswered"))
        for cells, rank in zip(rows, ranks, strict=True):
            cells.append(rank.unanswered)
    return ResultGrid(header, rows, "ranking")
