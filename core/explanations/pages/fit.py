"""Does the model fit? For one feature, each class's histogram under its fitted density, and what they show."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.marginals import (
    FEW_VALUES,
    ClassFit,
    FeatureFit,
    has_two_humps,
    marginals_of,
    shares_of,
    skewness,
)
from ...arrays import Floats
from ...content.charts import Axis, Chart, Series, linear_axis
from ...content.elements import Heading, Paragraph
from ...content.numbers import number, percent
from ...content.pages import Part, captioned
from ...data.columns import ClassLabel
from ...fitting.setting_checks import unknown_choice
from ...language import N_, _, join_sentences
from ...models.densities.categorical import Categorical
from ...notices import Refusal
from .correlations import covariances_of
from .principal import scree_of

MOST_PANELS = 12
MOST_OUTCOMES = 8
LETTERS_ACROSS = 44  # that the names of the outcomes share
OTHER_SPREAD = 1.2  # the ratio of two standard deviations that is worth a word
HEADROOM = 1.4  # above the highest bar or curve, for the name of the class
MODEL_CHARTS = ("fit", "correlations", "scree")


class FitPage(NamedTuple):
    features: Sequence[str]  # from the worst fit to the best
    shown: str
    parts: list[Part]


def fit_page(analysis: Analysis) -> list[Part]:
    return fit_page_of(analysis, "").parts


def fit_page_of(analysis: Analysis, wanted: str) -> FitPage:
    """Of a feature, or of a column that features are made from; with "", of the feature that fits worst."""
    heading = Heading(_("Does the model fit?"))
    try:
        marginals = marginals_of(analysis)
    except Refusal as refusal:
        return FitPage([], "", [heading, Paragraph(refusal.notice.message)])
    names = list(marginals.features)
    fit = marginals.made_from(wanted)
    sentences = []
    if wanted and fit is None:
        sentences.append(_("The model has no density for {feature}.").format(feature=wanted))
    fit = fit or marginals.features[names[0]]
    if len(names) > 1 and fit.column.name == names[0]:
        wording = _("Of {count} features, {feature} fits worst.")
        sentences.append(wording.format(count=len(names), feature=names[0]))
    sentences += _findings(fit, marginals.model.classes)
    chart = fit_chart(fit, analysis.class_labels)
    parts = [heading, Paragraph(join_sentences(*sentences)), *captioned(chart, _caption(fit, marginals.sampled))]
    return FitPage(names, fit.column.name, parts)


def model_chart(analysis: Analysis, kind: str, features: Sequence[str], of: str | None) -> Chart:
    """One of `MODEL_CHARTS`: the fit of a feature, or else of the worst; the correlations of a class, or the first."""
    if kind == "scree":
        return scree_of(analysis)
    if kind == "correlations":
        return _correlations(analysis, of)
    if len(features) > 1:
        raise Refusal("bad-setting", N_("The chart of the fit shows one feature."))
    marginals = marginals_of(analysis)
    name = next(iter(features or marginals.features))
    fit = marginals.made_from(name)
    if fit is None:
        raise unknown_choice("axes", name, list(marginals.features))
    return fit_chart(fit, analysis.class_labels)


def _correlations(analysis: Analysis, of: str | None) -> Chart:
    model = analysis.deciding()
    covariances = covariances_of(model)
    if not covariances:
        raise Refusal("bad-setting", N_("{model} has no covariance with correlations here."), model=model.name)
    for covariance in covariances:
        if of in (None, covariance.owner) or of in covariance.classes:
            return covariance.chart()
    raise unknown_choice("of", str(of), model.classes)


# In words


def _findings(fit: FeatureFit, classes: Sequence[str]) -> list[str]:
    worst = fit.classes[fit.worst]
    values = {"name": classes[fit.worst], "gap": percent(worst.gap, 0)}
    if fit.discrete:
        wording = _(
            "The fitted probabilities are the observed shares, after any smoothing. In {name} they differ by up to "
            "{gap} of the rows."
        )
        return [wording.format(**values)]
    if worst.excess <= 0:
        wording = _(
            "No class departs clearly from its curve. The nearest to doing so is “{name}”, with a gap of {gap}, "
            "which could be chance with this much data."
        )
        return [wording.format(**values), *_missed_humps(fit, classes)]
    wording = _("The class that departs most from its curve is “{name}”, with a gap of {gap}.")
    return [wording.format(**values), *_departures(worst, fit)]


def _missed_humps(fit: FeatureFit, classes: Sequence[str]) -> list[str]:
    """A gap is slow to notice them."""
    names = [
        name
        for name, own in zip(classes, fit.classes, strict=True)
        if has_two_humps(own.values, fit.step) and not has_two_humps(own.draws(), fit.step)
    ]
    if not names:
        return []
    wording = _("Even so, the rows form two or more humps under a curve with one, in {names}.")
    return [wording.format(names=_(", ").join(names[:MOST_PANELS]))]


def _departures(fit: ClassFit, feature: FeatureFit) -> list[str]:
    """How the rows differ from the curve."""
    values = fit.values
    distinct, counts = np.unique(values, return_counts=True)
    if counts.max() > 0.4 * len(values):
        wording = _("The one value {value} holds {share} of its rows, which a smooth curve cannot follow.")
        return [wording.format(value=number(distinct[counts.argmax()]), share=percent(counts.max() / len(values), 0))]
    if len(distinct) <= FEW_VALUES:
        return [_("Its rows take only {count} values, which a smooth curve cannot follow.").format(count=len(distinct))]

    draws = fit.draws()
    sentences = []
    if has_two_humps(values, feature.step):
        sentences.append(_("Its rows form two or more humps."))
    elif skewness(values) > max(skewness(draws), 0) + 0.5:
        sentences.append(_("Its rows are skewed, with a long tail to the right."))
    elif skewness(values) < min(skewness(draws), 0) - 0.5:
        sentences.append(_("Its rows are skewed, with a long tail to the left."))
    spreads = {"rows": number(values.std(), 2), "curve": number(draws.std(), 2)}
    ratio = values.std() / draws.std()
    if ratio > OTHER_SPREAD:
        wording = _("The rows spread wider than the curve: their standard deviation is {rows}, against about {curve}.")
        sentences.append(wording.format(**spreads))
    elif ratio < 1 / OTHER_SPREAD:
        wording = _("The rows lie closer than the curve: their standard deviation is {rows}, against about {curve}.")
        sentences.append(wording.format(**spreads))
    if feature.shares_spread and max(ratio, 1 / ratio) > OTHER_SPREAD:
        sentences.append(_("This model gives every class the same spread."))
    if abs(values.mean() - draws.mean()) > 0.3 * draws.std():
        sentences.append(_("The curve is not centred on the rows."))
    return sentences or [_("The centre and the spread agree, but the shape does not.")]


def _caption(fit: FeatureFit, sampled: bool) -> str:
    sentences = []
    if not fit.discrete:
        sentences.append(
            _(
                "Each curve is the model's density for this feature alone. The gap is the most by which the share of "
                "a class's rows below some value differs from the model's."
            )
        )
    elif len(fit.column.levels or ()) > MOST_OUTCOMES:
        sentences.append(_("Only the {count} commonest values are shown.").format(count=MOST_OUTCOMES))
    if len(fit.classes) > MOST_PANELS:
        sentences.append(_("Only the {count} classes that depart most are shown.").format(count=MOST_PANELS))
    if sampled:
        sentences.append(_("Of a large class, a random sample is used."))
    sentences.append(_("Features that each fit may still not fit together."))
    return join_sentences(*sentences)


# As a chart


def fit_chart(fit: FeatureFit, labels: Sequence[ClassLabel]) -> Chart:
    """A panel for each class."""
    by_excess = sorted(range(len(labels)), key=lambda k: -fit.classes[k].excess)
    shown = [(labels[k], fit.classes[k]) for k in sorted(by_excess[:MOST_PANELS])]
    if fit.discrete:
        panels = _share_panels(fit, shown)
    else:
        panels = _histogram_panels(fit, shown)
    rows, model = panels[0].series
    nothing = np.empty((0, 2))
    keys = [Series(rows.name, None, nothing, line=False, filled=True), Series(model.name, None, nothing)]
    title = _("The fit of {feature}").format(feature=fit.column.name)
    return Chart(title, panels[0].x, Axis(panels[0].y.title, 0, 1, []), keys, panels=panels)


def _histogram_panels(fit: FeatureFit, shown: Sequence[tuple[ClassLabel, ClassFit]]) -> list[Chart]:
    """Each has its own height, so that a narrow class does not flatten the others."""
    bodies = [np.quantile(own.draws(), np.linspace(0.02, 0.98, 49)) for _label, own in shown]
    span = np.concatenate([*bodies, *(own.values for _label, own in shown)])
    edges = [_bin_edges(own.values, fit.step, float(np.ptp(span)) or 1.0) for _label, own in shown]
    x = linear_axis(fit.column.name, np.concatenate([span, *edges]))
    panels = []
    for (label, own), body, own_edges in zip(shown, bodies, edges, strict=True):
        counts, _edges = np.histogram(own.values, own_edges)
        heights = counts / max(len(own.values), 1) / np.diff(own_edges)
        places = np.union1d(np.linspace(x.low, x.high, 200), body)  # so that a narrow peak is not stepped over
        curve = np.exp(own.density.log_pdf(places[:, None]))
        series = [
            Series(_("Observed"), label.colour, _bars(own_edges[:-1], own_edges[1:], heights), line=False, filled=True),
            Series(_("Fitted density"), None, np.column_stack([places, curve])),
        ]
        y = Axis(_("Density"), 0, HEADROOM * max(heights.max(initial=0), curve.max()), [])
        panels.append(Chart(_panel_title(label, own), x, y, series))
    return panels


def _bin_edges(values: Floats, step: float, span: float) -> Floats:
    """A bin is a whole number of steps wide, or else rounded values would make a comb."""
    if not len(values):
        return np.empty(0)
    width = span / 60
    if step:
        extent = values[-1] - values[0]
        width = max(width, extent / np.clip(1.5 * np.sqrt(len(values)), 4, 40))
        width = step * max(1, round(width / step))
    start = values[0] - (step or width) / 2
    return start + width * np.arange(int((values[-1] - start) / width) + 2)


def _share_panels(fit: FeatureFit, shown: Sequence[tuple[ClassLabel, ClassFit]]) -> list[Chart]:
    names = fit.column.levels or ()
    every_value = np.concatenate([own.values for own in fit.classes]).astype(int)
    commonest = np.argsort(-np.bincount(every_value, minlength=len(names)), kind="stable")
    outcomes = np.sort(commonest[:MOST_OUTCOMES])
    places = np.arange(len(outcomes), dtype=float)
    letters = LETTERS_ACROSS // len(outcomes)
    texts = [names[v] if len(names[v]) <= letters else names[v][: letters - 1] + "…" for v in outcomes]
    x = Axis(fit.column.name, -0.5, len(outcomes) - 0.5, list(zip(places.tolist(), texts, strict=True)))
    y = Axis(_("Share of the class"), 0, HEADROOM, [(0, "0"), (1, "1")])
    panels = []
    for label, own in shown:
        assert isinstance(own.density, Categorical)
        observed = _bars(places - 0.32, places - 0.02, shares_of(own.values, own.density)[outcomes])
        fitted = _bars(places + 0.02, places + 0.32, own.density.probabilities[outcomes])
        series = [
            Series(_("Observed"), label.colour, observed, line=False, filled=True),
            Series(_("Fitted probability"), None, fitted),
        ]
        panels.append(Chart(_panel_title(label, own), x, y, series))
    return panels


def _bars(lefts: Floats, rights: Floats, heights: Floats) -> Floats:
    """Their outline, which returns to 0 after each."""
    xs = np.column_stack([lefts, lefts, rights, rights])
    ys = heights[:, None] * [0, 1, 1, 0]
    return np.column_stack([xs.ravel(), ys.ravel()])


def _panel_title(label: ClassLabel, fit: ClassFit) -> str:
    return f"{label.name}  (n = {number(len(fit.values))})"
