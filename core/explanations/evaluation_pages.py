"""The evaluations that the window offers, each as a sheet with charts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis import Analysis
from ..content.elements import Content, Heading, Paragraph
from ..content.pages import Part, Results, section
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..data.numbers import short_name
from ..document import Scheme
from ..evaluation.cross_validation import refit_notices
from ..evaluation.learning import learning_curves
from ..evaluation.metrics import Metrics
from ..evaluation.predictions import Predictions
from ..evaluation.ranking import Rank, rank_models
from ..evaluation.thresholds import ThresholdCurve, level_of
from ..fitting.unanswered import no_answer_notice
from ..language import _
from .charts import calibration_chart, learning_chart, roc_chart, threshold_chart
from .results import measures_content, percent, ranking_grid, result_content, scheme_title
from .tuning import tuning_chart, tuning_content


@dataclass(frozen=True, eq=False)
class EvaluationPage:
    results: Results
    best: str | None = None  # a model's untranslated name
    curve: ThresholdCurve | None = None


def model_page(analysis: Analysis, scheme: Scheme) -> EvaluationPage:
    document, predictions = analysis.document, analysis.evaluation(scheme).predictions
    page = evaluation_results(scheme, predictions, document.dataset)
    evaluated = document.test if scheme.kind == "test" and document.test is not None else document.dataset
    names = [name for j in analysis.inputs if (name := document.dataset.names[j]) in evaluated.names]
    inputs = evaluated.select(evaluated.positions(names)).values
    gappy = np.isnan(inputs).any(axis=1)

    remarks: list[Part] = [Paragraph(notice.message) for notice in refit_notices(document.spec, scheme)]
    if count := int((gappy & predictions.evaluated).sum()):
        remarks.append(Paragraph(_("Rows that are answered in spite of gaps: {count}.").format(count=count)))
    if predictions.unanswered and analysis.model and tuple(names) == analysis.model.inputs:
        notice = no_answer_notice(analysis.model, inputs[(predictions.truth != UNLABELLED) & ~predictions.evaluated])
        remarks += [Paragraph(notice.message), *notice.remedies]
    return EvaluationPage([*page[:2], *remarks, *page[2:]], curve=ThresholdCurve.of(predictions))


def evaluation_results(scheme: Scheme, predictions: Predictions, dataset: Dataset, charts: bool = True) -> list[Part]:
    metrics, class_labels = Metrics(predictions), {label.name: label for label in dataset.classes}
    counts = result_content(scheme_title(scheme), metrics, brief=True, selectable=scheme.kind != "test")
    counts.append(
        Paragraph(_("Each line is a true class, and each column a prediction: mistakes are off the diagonal."))
    )
    if curve := ThresholdCurve.of(predictions):
        counts.insert(2, Paragraph(threshold_line(curve)))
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
        *section("", roc_chart(metrics, class_labels, curve), about_roc),
        *section(
            "",
            threshold_chart(curve, class_labels) if curve else None,
            _("A lower threshold misses fewer rows of the positive class, and more of the other."),
        ),
        Heading(_("Measures")),
        *measures_content(metrics),
        *section(
            "",
            calibration_chart(metrics, class_labels),
            _("Points near the diagonal mean that the posteriors can be taken at their word."),
        ),
    ]


def threshold_line(curve: ThresholdCurve) -> str:
    words = _("With {name} as positive and a threshold of {level}: sensitivity {found}, specificity {cleared}.")
    level = float(level_of(curve.present))
    if curve.present:
        words += " " + _("If the threshold was chosen on these rows, new ones may do a little worse.")
    return words.format(
        name=curve.positive,
        level=short_name(level, 3 if level < 0.99 else 15),
        found=percent(1 - float(curve.missed(curve.present))),
        cleared=percent(1 - float(curve.false_alarms(curve.present))),
    )


def ranking_page(analysis: Analysis, scheme: Scheme) -> EvaluationPage:
    return page_of_ranks(rank_models(analysis.document, scheme), scheme)


def page_of_ranks(ranks: Sequence[Rank], scheme: Scheme) -> EvaluationPage:
    ranked = [rank for rank in ranks if rank.problem is None]
    if not ranked and (problem := ranks[0].problem):
        return EvaluationPage([Paragraph(problem.message)])
    words = _(
        "Every model has the same features, and is judged on the same {rows} rows. SE is the standard error of the "
        "error rate: a gap of less than two of them may be chance."
    )
    by_loss = _("The threshold, costs or losses that are set apply to every model, so they are ranked by mean loss.")
    failures = [
        Paragraph(_("{source}: {message}").format(source=_(r.name), message=r.problem.message))
        for r in ranks
        if r.problem
    ]
    content: Content = [
        Heading(scheme_title(scheme)),
        ranking_grid(ranked),
        Paragraph(words.format(rows=ranked[0].rows)),
        *([] if ranked[0].mean_loss is None else [Paragraph(by_loss)]),
        *failures,
    ]
    return EvaluationPage(content, best=ranked[0].name)


def learning_page(analysis: Analysis, scheme: Scheme) -> EvaluationPage:
    curves = learning_curves(analysis.document, scheme)
    words = _(
        "The mean of {repeats} hold-outs of {share:.0%}, with its standard error as a band. Generative models have "
        "solid lines."
    )
    return EvaluationPage([learning_chart(curves), Paragraph(words.format(repeats=curves.repeats, share=scheme.share))])


def tuning_page(analysis: Analysis) -> EvaluationPage:
    model = analysis.deciding()
    if model.tuning:
        return EvaluationPage([*tuning_content(model.tuning, model.spec), tuning_chart(model.tuning, model.spec)])
    if notices := [notice for notice in model.notices if notice.code == "not-tuned"]:
        return EvaluationPage([Paragraph(notices[0].message)])
    if not model.spec.tunable:
        return EvaluationPage([Paragraph(_("This model has no smoothing setting to tune."))])
    words = _("Tuning chooses {settings} by cross-validation on the training rows, and plots the score of each value.")
    titles = _(", ").join(_(option.title) for option in model.spec.tunable)
    return EvaluationPage([Paragraph(words.format(settings=titles))])
