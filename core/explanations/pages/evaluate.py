"""The evaluations that the window offers, each as a page with charts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.document import Document, Scheme
from ...analysis.evaluation.learning_curves import learning_curves
from ...analysis.evaluation.metrics import Metrics, ThresholdCurve
from ...analysis.evaluation.predictions import Predictions
from ...analysis.evaluation.ranking import Rank, Ranking, rank_models
from ...arrays import Integers
from ...content.elements import Cell, Content, Grid, Heading, Paragraph, Percent, ResultGrid
from ...content.numbers import number, percent, setting, with_same_places
from ...content.pages import Part, Results, captioned
from ...data.blocks import UNLABELLED
from ...data.dataset import Dataset
from ...fitting.losses import DECLINED_NAME
from ...fitting.sensitivity import level_of
from ...language import _
from ...notices import about
from .charts import calibration_chart, learning_chart, roc_chart, threshold_chart
from .tuning import tuning_chart, tuning_content


@dataclass(frozen=True, eq=False)
class EvaluationPage:
    results: Results
    best: str | None = None  # a model's untranslated name


def model_page(analysis: Analysis, scheme: Scheme) -> EvaluationPage:
    document = analysis.document
    predictions = analysis.evaluation(scheme).predictions
    page = evaluation_results(scheme, predictions, document)
    evaluated = document.test if scheme.kind == "test" and document.test is not None else document.dataset
    names = [document.dataset.names[j] for j in analysis.inputs]
    names = [name for name in names if name in evaluated.names]
    inputs = evaluated.select(evaluated.positions(names)).values
    gappy = np.isnan(inputs).any(axis=1)

    remarks: list[Part] = []
    if document.spec.costs and len(predictions.classes) == 2:
        remarks.append(Paragraph(_("If the threshold was chosen on these rows, new ones may do a little worse.")))
    count = int((gappy & predictions.evaluated).sum())
    if count:
        remarks.append(Paragraph(_("Rows that are answered in spite of gaps: {count}.").format(count=count)))
    if predictions.unanswered and analysis.model and tuple(names) == analysis.model.inputs:
        notice = analysis.model.no_answer_notice(inputs[(predictions.truth != UNLABELLED) & ~predictions.evaluated])
        remarks += [Paragraph(notice.message), *notice.remedies]
    heading, errors, *details = page
    return EvaluationPage([heading, errors, *remarks, *details])


def evaluation_results(scheme: Scheme, predictions: Predictions, document: Document, charts: bool = True) -> list[Part]:
    metrics = Metrics(predictions)
    class_labels = {label.name: label for label in document.dataset.classes}
    title = scheme_title(scheme, document.test)
    counts = result_content(title, metrics, brief=True, selectable=scheme.kind != "test")
    counts.append(
        Paragraph(_("Each line is a true class, and each column a prediction: mistakes are off the diagonal."))
    )
    curve = ThresholdCurve.of(predictions)
    if not charts:
        return [*counts, *measures_content(metrics)]
    about_roc = _(
        "The nearer the curve comes to the top left corner, the better; the ring is the present threshold, which "
        "can be dragged in the window."
    )
    if curve is None:
        about_roc = _("The nearer a class's curve comes to the top left corner, the better it is told from the rest.")
    return [
        *counts,
        *captioned(roc_chart(metrics, class_labels, curve), about_roc),
        *captioned(
            threshold_chart(curve, class_labels) if curve else None,
            _threshold_caption(curve) if curve else "",
        ),
        Heading(_("Measures")),
        *measures_content(metrics),
        *captioned(
            calibration_chart(metrics, class_labels),
            _("Points near the diagonal mean that the posteriors can be taken at their word."),
        ),
    ]


def _threshold_caption(curve: ThresholdCurve) -> str:
    level = float(level_of(curve.present))
    wording = _("The threshold is {level}. A lower one misses fewer rows of {name}, and more of {other}.")
    return wording.format(level=setting(level, 3 if level < 0.99 else 15), name=curve.positive, other=curve.negative)


def ranking_page(analysis: Analysis, scheme: Scheme) -> EvaluationPage:
    return page_of_ranks(rank_models(analysis.document, scheme), scheme, analysis.document.test)


def page_of_ranks(ranking: Ranking, scheme: Scheme, test: Dataset | None = None) -> EvaluationPage:
    ranked = [rank for rank in ranking.ranks if rank.failure is None]
    method = _(
        "Every model has the same features, and is judged on the same {rows} rows. The baseline always predicts "
        "{name}. SE is the standard error of the error rate."
    )
    texts = [method.format(rows=ranking.baseline.rows, name=ranking.constant)]
    texts += [notice.message for notice in ranking.remarks]
    unanswered = [f"{_(rank.name)} ({rank.unanswered})" for rank in ranked if rank.unanswered]
    if unanswered:
        wording = _("Rows that a model cannot answer count as wrong: {models}.")
        texts.append(wording.format(models=_(", ").join(unanswered)))
    if ranking.baseline.mean_loss is not None:
        texts.append(
            _("The threshold, costs or losses that are set apply to every model, so they are ranked by mean loss.")
        )
    texts += [about(_(rank.name), rank.failure).message for rank in ranking.ranks if rank.failure]
    title = scheme_title(scheme, test)
    content: Content = [Heading(title), Paragraph(_ranking_finding(ranking)), ranking_grid(ranked)]
    content += map(Paragraph, texts)
    return EvaluationPage(content, best=ranking.best.name if ranking.best else None)


def _ranking_finding(ranking: Ranking) -> str:
    best = ranking.best
    baseline = ranking.baseline
    if best is None:
        return _("No model does better than always predicting {name}.").format(name=ranking.constant)
    if best.mean_loss is not None:
        wording = _("{model} has the least mean loss: {loss}, against {baseline} for the baseline.")
        return wording.format(model=_(best.name), loss=number(best.score), baseline=number(baseline.score))
    wording = _("{model} has the lowest error: {rate}, against {baseline} for the baseline.")
    finding = wording.format(model=_(best.name), rate=percent(best.score), baseline=percent(baseline.score))
    reach = best.score + 2 * best.standard_error
    if baseline.score <= best.score + 2 * max(best.standard_error, baseline.standard_error):
        wording = _("{finding} That gap is within two standard errors, so no model clearly beats the baseline.")
        return wording.format(finding=finding)
    close = [_(rank.name) for rank in ranking.ranks[1:] if rank.score <= reach]
    if not close:
        return finding
    wording = _("{finding} Within two standard errors of it, so perhaps as good: {models}.")
    return wording.format(finding=finding, models=_(", ").join(close))


def learning_page(analysis: Analysis, scheme: Scheme) -> EvaluationPage:
    curves = learning_curves(analysis.document, scheme)
    words = _(
        "The mean of {repeats} hold-outs of {share:.0%}, with its standard error as a band. Generative models have "
        "solid lines."
    )
    texts = [words.format(repeats=curves.repeats, share=scheme.share), *(notice.message for notice in curves.remarks)]
    return EvaluationPage([learning_chart(curves), *map(Paragraph, texts)])


def tuning_page(analysis: Analysis) -> EvaluationPage:
    model = analysis.deciding()
    if model.tuning:
        return EvaluationPage([*tuning_content(model.tuning, model.spec), tuning_chart(model.tuning, model.spec)])
    notices = [notice for notice in model.notices if notice.code == "not-tuned"]
    if notices:
        return EvaluationPage([Paragraph(notices[0].message)])
    if not model.spec.tunable:
        return EvaluationPage([Paragraph(_("This model has no smoothing setting to tune."))])
    words = _("Tuning chooses {settings} by cross-validation on the training rows, and plots the score of each value.")
    titles = _(", ").join(_(option.title) for option in model.spec.tunable)
    return EvaluationPage([Paragraph(words.format(settings=titles))])


# The lines and tables that the pages are made of


def scheme_title(scheme: Scheme, test: Dataset | None = None) -> str:
    if scheme.kind == "test" and test is not None and test.source:
        return _("Test file {name}").format(name=test.source)
    titles = {
        "train": _("Training rows"),
        "holdout": _("Hold-out of {share:.0%}, seed {seed}"),
        "test": _("Test file"),
        "folds": _("{folds}-fold cross-validation, seed {seed}"),
        "loo": _("Leave one out"),
    }
    return titles[scheme.kind].format(share=scheme.share, folds=scheme.folds, seed=scheme.seed)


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


def training_errors_content(analysis: Analysis, has_predictions: bool) -> Content:
    """One line, whatever the stage of a drawing. Nothing for a problem, which has no rows."""
    if not analysis.document.uses_rows:
        return []
    counts = "–"
    predictions = analysis.predictions if has_predictions else None
    if predictions and predictions.rows:
        counts = _("{errors} of {rows} ({rate})").format(
            errors=number(predictions.errors),
            rows=number(predictions.rows),
            rate=percent(predictions.errors / predictions.rows),
        )
    elif analysis.decides:
        counts = "…"
    return [Heading(_("Training errors"), remark=counts)]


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
    classes = predictions.classes
    counts = predictions.confusion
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
    rows: list[list[Cell]] = [
        [name, *map(Percent, own)] for name, own in zip(metrics.predictions.classes, measures, strict=True)
    ]
    return ResultGrid([_("Class"), _("Precision"), _("Recall"), "F1"], rows, "measures", sortable=True)


def totals_grid(metrics: Metrics) -> Grid:
    rows: list[list[Cell]] = [
        [_("Error rate"), Percent(metrics.error_rate)],
        [_("Balanced accuracy"), Percent(metrics.balanced_accuracy)],
        [_("Cohen's kappa"), metrics.kappa],
        [_("Log loss"), metrics.log_loss],
        [_("Brier score"), metrics.brier],
        ["AUC", metrics.auc],
    ]
    if metrics.mean_loss is not None:
        rows.insert(1, [_("Mean loss"), metrics.mean_loss])
    return ResultGrid([_("Measure"), _("Value")], with_same_places(rows), "totals")


def result_content(title: str, metrics: Metrics, brief: bool = False, selectable: bool = False) -> Content:
    remarks = [Paragraph(notice.message) for notice in metrics.predictions.remarks]
    content: Content = [Heading(title), Paragraph(errors_line(metrics)), *remarks]
    if len(metrics.predictions.classes) == 2:
        content.append(Paragraph(recall_line(metrics)))
    content.append(confusion_grid(metrics, selectable))
    unanswered = metrics.predictions.unanswered
    if unanswered:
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
    rows: list[list[Cell]] = [
        [_(rank.name), Percent(rank.error_rate), Percent(rank.standard_error), rank.log_loss] for rank in ranks
    ]
    if any(rank.mean_loss is not None for rank in ranks):
        header.insert(1, _("Mean loss"))
        for cells, rank in zip(rows, ranks, strict=True):
            cells.insert(1, rank.mean_loss)
    return ResultGrid(header, with_same_places(rows), "ranking")
