"""The page that plots the errors against a setting."""

from __future__ import annotations

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.document import Scheme
from ...analysis.setting_curve import SettingCurve, setting_curve
from ...content.charts import Axis, Chart, Series
from ...content.elements import Paragraph
from ...content.numbers import percent, setting
from ...content.pages import Part
from ...data.columns import COLOURS, MARKERS
from ...language import N_, _
from ...models.options import Number
from ...notices import Notice, Remedy
from .charts import error_axis
from .evaluate import EvaluationPage

MOST_TICK_LETTERS = 30  # along the axis


def setting_page(analysis: Analysis, option: Number, scheme: Scheme) -> EvaluationPage:
    curve = setting_curve(analysis, option, scheme)
    names = {"setting": _(option.title), "value": setting(curve.best)}
    finding = _("The held-out error is lowest, {error}, with {setting} = {value}.")
    if curve.held_out.min() >= curve.baseline:
        finding = _("No value beats the baseline. The held-out error is lowest, {error}, with {setting} = {value}.")
    caption = _(
        "Where the training error lies far below the held-out error, the model overfits. The lowest of several errors "
        "is too hopeful, since it was chosen on the rows that judge it."
    )
    results: list[Part] = [
        Paragraph(finding.format(error=percent(float(curve.held_out.min())), **names)),
        setting_chart(curve),
        Paragraph(caption),
    ]
    if curve.refused:
        values = _(", ").join(map(setting, curve.refused))
        reason = next(iter(curve.refused.values())).message
        results.append(Paragraph(_("Not plotted: {values}. {reason}").format(values=values, reason=reason)))
    results += [Paragraph(notice.message) for notice in curve.remarks]
    if curve.best != curve.present:
        results.append(Remedy(Notice("", N_("Use {setting} = {value}"), **names), {option.name: curve.best}))
    return EvaluationPage(results)


def setting_chart(curve: SettingCurve) -> Chart:
    """The values are spaced evenly, since many settings run from 0 through several powers of ten."""
    places = np.arange(len(curve.values), dtype=float)
    texts = [setting(value) for value in curve.values]
    stride = sum(len(text) + 1 for text in texts) // MOST_TICK_LETTERS + 1
    ticks = list(zip(places.tolist(), texts, strict=True))[::stride]
    x = Axis(_(curve.option.title), -0.4, len(places) - 0.6, ticks, steps=curve.values)
    y = error_axis(_("Error"), float(np.nanmax([*curve.training, *curve.held_out, curve.baseline])))

    baseline = np.column_stack([places, np.full(len(places), curve.baseline)])
    series = [
        Series(_("Training rows"), COLOURS[0], np.column_stack([places, curve.training]), marker=MARKERS[0]),
        Series(_("Held-out rows"), COLOURS[1], np.column_stack([places, curve.held_out]), marker=MARKERS[1]),
        Series(_("Baseline"), None, baseline, dashed=True),
    ]
    guides = []
    if curve.present is not None and curve.present in curve.values:
        at = curve.values.index(curve.present)
        place = np.array([[at, curve.held_out[at]]])
        series.append(Series(_("Present value"), None, place, line=False, marker=MARKERS[2]))
        guides.append(np.array([[at, y.low], [at, y.high]]))
    return Chart(_("Error against {setting}").format(setting=x.title), x, y, series, guides)
