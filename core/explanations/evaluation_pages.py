"""The evaluations that the window offers, each as a sheet with charts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis import Analysis
from ..content.charts import Chart
from ..content.elements import Content, Heading, Paragraph
from ..document import Document, Scheme
from ..evaluation.cross_validation import evaluate_scheme, refit_notices
from ..evaluation.learning import learning_curves
from ..evaluation.metrics import Metrics
from ..evaluation.ranking import rank_models
from ..language import _
from .charts import calibration_chart, learning_chart, roc_chart
from .results import ranking_grid, result_content, scheme_title
from .tuning import tuning_chart, tuning_content


@dataclass(frozen=True, eq=False)
class EvaluationPage:
    content: Content
    charts: Sequence[Chart] = ()
    best: str | None = None  # a model's untranslated name


def model_page(document: Document, scheme: Scheme) -> EvaluationPage:
    metrics, class_labels = (
        Metrics(evaluate_scheme(document, scheme).predictions),
        {label.name: label for label in document.dataset.classes},
    )
    charts = [chart for chart in (roc_chart(metrics, class_labels), calibration_chart(metrics, class_labels)) if chart]
    content, analysis = result_content(scheme_title(scheme), metrics), Analysis(document, None)
    evaluated = document.test if scheme.kind == "test" and document.test is not None else document.dataset
    names = [document.dataset.names[j] for j in analysis.inputs]
    if gappy := int(
        (
            np.isnan(evaluated.select(evaluated.positions(names)).values).any(axis=1) & metrics.predictions.evaluated
        ).sum()
    ):
        content.insert(2, Paragraph(_("Rows that are answered in spite of gaps: {count}.").format(count=gappy)))
    content[1:1] = [Paragraph(notice.message) for notice in refit_notices(document.spec, scheme)]
    return EvaluationPage(content, charts)


def ranking_page(document: Document, scheme: Scheme) -> EvaluationPage:
    ranks = rank_models(document, scheme)
    ranked = [rank for rank in ranks if rank.problem is None]
    if not ranked and (problem := ranks[0].problem):
        return EvaluationPage([Paragraph(problem.message)])
    words = _(
        "Every model has the same features, and is judged on the same {rows} rows. SE is the standard error of the "
        "error rate: a gap of less than two of them may be chance."
    )
    failures = [
        Paragraph(_("{source}: {message}").format(source=_(r.name), message=r.problem.message))
        for r in ranks
        if r.problem
    ]
    content: Content = [
        Heading(scheme_title(scheme)),
        ranking_grid(ranked),
        Paragraph(words.format(rows=ranked[0].rows)),
        *failures,
    ]
    return EvaluationPage(content, best=ranked[0].name)


def learning_page(document: Document, scheme: Scheme) -> EvaluationPage:
    curves = learning_curves(document, scheme)
    words = _(
        "The mean of {repeats} hold-outs of {share:.0%}, with its standard error as a band. Generative models have "
        "solid lines."
    )
    return EvaluationPage(
        [Paragraph(words.format(repeats=curves.repeats, share=scheme.share))], [learning_chart(curves)]
    )


def tuning_page(analysis: Analysis) -> EvaluationPage:
    model = analysis.deciding()
    if model.tuning:
        return EvaluationPage(tuning_content(model.tuning, model.spec), [tuning_chart(model.tuning, model.spec)])
    if notices := [notice for notice in model.notices if notice.code == "not-tuned"]:
        return EvaluationPage([Paragraph(notices[0].message)])
    if not model.spec.tunable:
        return EvaluationPage([Paragraph(_("This model has no smoothing setting to tune."))])
    words = _("Tuning chooses {settings} by cross-validation on the training rows, and plots the score of each value.")
    titles = _(", ").join(_(option.title) for option in model.spec.tunable)
    return EvaluationPage([Paragraph(words.format(settings=titles))])
