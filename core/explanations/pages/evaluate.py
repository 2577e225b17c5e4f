"""The evaluations that the window offers, each as a page with charts."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.document import Document, Scheme
from ...analysis.evaluation.intervals import SIGNIFICANCE, Interval
from ...analysis.evaluation.learning_curves import learning_curves
from ...analysis.evaluation.metrics import Metrics, ThresholdCurve
from ...analysis.evaluation.predictions import Predictions, with_known_categories
from ...arrays import Integers
from ...content.elements import Cell, Content, Fold, Grid, Heading, Hint, Paragraph, Percent, ResultGrid
from ...content.numbers import number, percent, setting, with_same_places
from ...content.pages import Part, Results, captioned
from ...data.blocks import UNLABELLED
from ...data.dataset import Dataset
from ...fitting.sensitivity import level_of
from ...language import _
from .charts import calibration_chart, learning_chart, roc_chart, threshold_chart
from .tuning import tuning_chart, tuning_content

MOST_CLASSES_UNFOLDED = 5  # the percentages of more are wider than a panel


@dataclass(frozen=True, eq=False)
class EvaluationPage:
    results: Results
    best: str | None = None  # a model's untranslated name


def model_page(analysis: Analysis, scheme: Scheme) -> EvaluationPage:
    document = analysis.document
    predictions = analysis.evaluation(scheme).predictions
    page = evaluation_results(scheme, predictions, document)
    evaluated = document.dataset
    if scheme.kind == "test" and document.test is not None:
        evaluated = with_known_categories(document.test, analysis.deciding())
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
    heading, finding, errors, *details = page
    return EvaluationPage([heading, finding, errors, *remarks, *details])


def evaluation_results(scheme: Scheme, predictions: Predictions, document: Document, charts: bool = True) -> list[Part]:
    metrics = Metrics(predictions)
    class_labels = {label.name: label for label in document.dataset.classes}
    title = scheme_title(scheme, document.test)
    counts = result_content(title, metrics, brief=True, selectable=scheme.kind != "test")
    curve = ThresholdCurve.of(predictions)
    if not charts:
        return [*counts, *measures_content(metrics)]
    about_roc = _("The nearer the curve comes to the top left corner, the better; the ring is the present threshold.")
    if curve is None:
        about_roc = _("The nearer a class's curve comes to the top left corner, the better it is told from the rest.")
    symbols = document.spec.symbols.for_classes(predictions.classes)
    return [
        *counts,
        *captioned(roc_chart(metrics, class_labels, curve), about_roc),
        *([Hint(_("Drag the ring to change the threshold."))] if curve else []),
        *captioned(
            threshold_chart(curve, class_labels, symbols) if curve else None,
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


def learning_page(analysis: Analysis, scheme: Scheme, models: Collection[str] | None = None) -> EvaluationPage:
    curves = learning_curves(analysis.document, scheme, models)
    words = _(
        "The mean of {repeats} hold-outs of {share:.0%}, with its standard error as a band. They reuse the same rows, "
        "so other data could fall well outside it. Generative models have solid lines."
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


def error_finding(metrics: Metrics) -> str:
    """The error rate in one sentence, with its interval and its baseline."""
    predictions = metrics.predictions
    if not predictions.rows:
        return _("No row could be judged.")
    if not predictions.unseen:
        wording = _("The error on the training rows is {rate}, which is optimistic: the model has seen them.")
        return wording.format(rate=percent(metrics.error_rate))
    if not _aims_at_fewest_errors(predictions):
        wording = _("The error is {rate} ({interval}), against {baseline} for always predicting {name}.")
    elif metrics.error_rate >= metrics.baseline_rate:
        wording = _("The error is {rate} ({interval}), no better than the {baseline} of always predicting {name}.")
    elif metrics.baseline_p < SIGNIFICANCE:
        wording = _("The error is {rate} ({interval}), clearly below the {baseline} of always predicting {name}.")
    else:
        wording = _("The error is {rate} ({interval}), not clearly below the {baseline} of always predicting {name}.")
    return wording.format(
        rate=percent(metrics.error_rate),
        interval=interval_phrase(metrics.error_interval, predictions.cross_validated),
        baseline=percent(metrics.baseline_rate),
        name=predictions.classes[predictions.commonest],
    )


def _aims_at_fewest_errors(predictions: Predictions) -> bool:
    """With costs, losses or declining, to have fewer errors than the baseline is not the point."""
    decision = predictions.decision
    return decision is None or not (decision.by_risk or np.ptp(decision.costs))


def interval_phrase(interval: Interval, approximate: bool) -> str:
    wording = _("approximate 95% interval {low} to {high}") if approximate else _("95% interval {low} to {high}")
    return wording.format(low=percent(interval.low), high=percent(interval.high))


def interval_cell(interval: Interval) -> Cell:
    if np.isnan(interval.low):
        return None
    return f"{percent(interval.low).rstrip('%')}–{percent(interval.high)}"


def interval_notes(subject_count: int | None, cross_validated: bool) -> Content:
    """What the intervals rest on, where that is not simply the rows."""
    notes: Content = []
    if subject_count:
        wording = _("The intervals come from a bootstrap of {count} whole subjects or sets of copies.")
        notes.append(Paragraph(wording.format(count=number(subject_count))))
    if cross_validated:
        wording = _(
            "Folds share their training rows, so the intervals are approximate: on a small table they hold the true "
            "value about 85 times in 100."
        )
        notes.append(Paragraph(wording))
    return notes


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


def confusion_grid(metrics: Metrics, selectable: bool = False) -> ResultGrid:
    """A cell is shaded by its share of its row. `selectable` says that the rows are those of the dataset."""
    predictions = metrics.predictions
    classes = predictions.classes
    counts = predictions.confusion
    declined = [predictions.declined_name] if predictions.may_decline else []

    def rows_behind(true: int, column: int) -> Integers:
        return predictions.rows_in_cell(true, column - 1) if column else np.flatnonzero(predictions.truth == true)

    return ResultGrid(
        [_("true ↓  predicted →"), *classes, *declined],
        [[name, *row] for name, row in zip(classes, counts.tolist(), strict=True)],
        "confusion",
        shades=np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)),  # the root lets a few errors show
        rows_behind=rows_behind if selectable else None,
    )


def row_percentages(metrics: Metrics) -> Content:
    """The confusion matrix with each line as shares of its true class."""
    counts = confusion_grid(metrics)
    shares = metrics.confusion_shares.tolist()
    rows: list[list[Cell]] = [
        [name, *map(Percent, own)] for name, own in zip(metrics.predictions.classes, shares, strict=True)
    ]
    grid = replace(counts, rows=rows, name="confusion-shares")
    if len(rows) > MOST_CLASSES_UNFOLDED:
        return [Fold(_("Row percentages"), [grid])]
    return [Paragraph(_("The same, as percentages of each true class:")), grid]


def measures_grid(metrics: Metrics) -> Grid:
    header = [_("Class"), _("Precision"), _("Recall"), "F1"]
    measures = np.column_stack([metrics.precision, metrics.recall, metrics.f1]).tolist()
    rows: list[list[Cell]] = [
        [name, *map(Percent, own)] for name, own in zip(metrics.predictions.classes, measures, strict=True)
    ]
    if metrics.predictions.unseen:
        header.insert(3, _("Its interval"))
        for cells, interval in zip(rows, metrics.recall_interval, strict=True):
            cells.insert(3, interval_cell(interval))
    return ResultGrid(header, rows, "measures", sortable=True)


def totals_grid(metrics: Metrics) -> Grid:
    low, high = metrics.auc_interval
    auc_interval = None if np.isnan(low) else f"{low:.3f}–{high:.3f}"
    rows: list[list[Cell]] = [
        [_("Error rate"), Percent(metrics.error_rate), interval_cell(metrics.error_interval)],
        [_("The baseline's error rate"), Percent(metrics.baseline_rate), ""],
        [_("Balanced accuracy"), Percent(metrics.balanced_accuracy), ""],
        [_("Cohen's kappa"), metrics.kappa, ""],
        [_("Log loss"), metrics.log_loss, ""],
        [_("Brier score"), metrics.brier, ""],
        ["AUC", metrics.auc, auc_interval or ""],
    ]
    if metrics.mean_loss is not None:
        rows.insert(2, [_("Mean loss"), metrics.mean_loss, ""])
    header = [_("Measure"), _("Value"), _("95% interval")]
    width = 3 if metrics.predictions.unseen else 2
    return ResultGrid(header[:width], with_same_places([cells[:width] for cells in rows]), "totals")


def result_content(title: str, metrics: Metrics, brief: bool = False, selectable: bool = False) -> Content:
    predictions = metrics.predictions
    content: Content = [Heading(title), Paragraph(error_finding(metrics)), Paragraph(errors_line(metrics))]
    content += [Paragraph(notice.message) for notice in predictions.remarks]
    if predictions.unanswered:
        wording = _("Rows that got no answer, and are not counted: {count}.")
        content.append(Paragraph(wording.format(count=predictions.unanswered)))
    if len(predictions.classes) == 2:
        content.append(Paragraph(recall_line(metrics)))
    content += [
        confusion_grid(metrics, selectable),
        Paragraph(_("Each line is a true class, and each column a prediction: mistakes are off the diagonal.")),
        *row_percentages(metrics),
    ]
    if predictions.unseen:
        content += interval_notes(metrics.subject_count, predictions.cross_validated)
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
