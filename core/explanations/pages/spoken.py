"""The canvas and the charts in words, for a screen reader."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.document import View
from ...arrays import Floats
from ...content.charts import Axis, Chart, Series
from ...content.numbers import number
from ...fitting.noise import Noise
from ...language import _, join_sentences
from ...models.decision import DECLINED, NO_ANSWER, NONE_OF_THESE
from ...plane.misleading import has_warnings, plane_warnings
from ...plane.probing import probed
from ...plane.scene import Scene
from ..digits import Digits
from ..notation import MOST_ACROSS
from .correlations import correlation_range
from .readout import count_line

MOST_CLASSES = 12  # that are named
MOST_POINTS = 12  # of a series that is read out in full
STOPS = 9  # along a longer curve


def picture_sentences(scene: Scene, has_predictions: bool) -> list[str]:
    """One fact to a sentence, so that after an edit only those that changed need be said."""
    analysis = scene.analysis
    if analysis.document.is_blank:
        return [_("There are no points yet.")]
    sentences = [_axes_sentence(scene)]
    model = analysis.model
    if model:
        classes = _listed(model.classes[:MOST_CLASSES])
        if len(model.classes) > MOST_CLASSES:
            classes += "…"
        sentences.append(
            _("The model is {model}, and its classes are {classes}.").format(model=model.name, classes=classes)
        )
    if scene.em:
        return [*sentences, _sentence(scene.em.title), scene.em.summary]
    sentences.append(_sentence(count_line(analysis, has_predictions)))
    if not analysis.decides:
        return [*sentences, analysis.why_no_model.message]
    if not scene.hides_answers:
        sentences += [_form_sentence(analysis, scene.view), _probe_sentence(analysis, scene.view), scene.caption]
    return [sentence for sentence in sentences if sentence]


def notice_sentences(scene: Scene) -> list[str]:
    """The notices about a model. Why there is none is among `picture_sentences`."""
    analysis = scene.analysis
    notices = list(analysis.hints)
    if analysis.model:
        notices += analysis.notices
    if has_warnings(scene):
        notices += plane_warnings(scene)
    return [notice.message for notice in notices]


def _axes_sentence(scene: Scene) -> str:
    across, up = scene.plane.titles
    if scene.plane.line or scene.chart:
        return _("The plot has {across} across.").format(across=across)
    return _("The plot has {across} across and {up} up.").format(across=across, up=up)


def _form_sentence(analysis: Analysis, view: View) -> str:
    """Whether z is linear, with w and b if they are few enough to listen to."""
    model = analysis.deciding()
    if model.classifier.output == "number":
        return ""
    first, second = analysis.pair(view.pair)
    names = {"first": model.classes[first], "second": model.classes[second], "bias": model.symbols.bias}
    z = Noise.of(model).form(model.contrast(first, second))
    if z is None:
        return _("For class {first} against class {second}, there is no w and {bias}.").format(**names)
    if z.A is not None:
        return _("For class {first} against class {second}, z is quadratic.").format(**names)
    if len(z.w) > MOST_ACROSS:
        return _("For class {first} against class {second}, z is linear.").format(**names)
    *w, b = map(number, Digits.of(model).for_function(z).linear(z.w, z.b))
    wording = _("For class {first} against class {second}, z is linear, with w = ({w}) and {bias} = {b}.")
    return wording.format(w=", ".join(w), b=b, **names)


def _probe_sentence(analysis: Analysis, view: View) -> str:
    model, sample = probed(analysis.deciding(), view)
    if sample is None:
        return ""
    chosen = int(model.choices_of(sample[None])[0])
    if chosen == NO_ANSWER:
        return _("The probe gets no answer.")
    if chosen in (DECLINED, NONE_OF_THESE):
        return _("The probe is declined.")
    name = model.classes[chosen]
    if not model.probabilistic:
        return _("The probe is put in class {name}.").format(name=name)
    posterior = number(float(model.outputs_of(sample[None])[0, chosen]))
    return _("The probe is put in class {name}, with posterior {posterior}.").format(name=name, posterior=posterior)


def chart_description(chart: Chart) -> str:
    """Its axes, and then each series."""
    if chart.heat:
        size = _("A heat map of the correlations of {count} features.").format(count=len(chart.heat.names))
        return join_sentences(size, correlation_range(chart.heat))
    if chart.names:
        sentences = [_("Bars of {quantity}.").format(quantity=chart.x.title)]
    else:
        sentences = [_("The plot has {across} across and {up} up.").format(across=chart.x.title, up=chart.y.title)]
    for series in chart.series:
        if len(series.points):
            sentences.append(_named(_series_name(chart, series), _series_description(chart, series)))
    for panel in chart.panels:
        for series in panel.series:
            if len(series.points):
                sentences.append(_named(_listed([panel.title, series.name]), _series_description(panel, series)))
    for arrow in chart.arrows:
        place = _places(chart, np.array([[arrow.x, arrow.y]]))
        sentences.append(_named(arrow.text, _("an arrow to {place}").format(place=place)))
    if chart.mark:
        sentences.append(_("The left and right arrow keys move the threshold."))
    return join_sentences(*sentences)


def _series_name(chart: Chart, series: Series) -> str:
    if series.centroid:  # only its colour says whose it is
        owners = [other.name for other in chart.series if other.name and other.colour == series.colour]
        return _("Centroid of {name}").format(name=_listed(owners))
    return series.name or chart.title


def _series_description(chart: Chart, series: Series) -> str:
    points = series.points
    if chart.names:
        lengths = points[:, 0].tolist()
        return _listed(f"{name} {number(length)}" for name, length in zip(chart.names, lengths, strict=True))
    low = points.min(axis=0).tolist()
    high = points.max(axis=0).tolist()
    across = {"left": _value(chart.x, low[0]), "right": _value(chart.x, high[0])}
    if series.filled:
        peak = _places(chart, points[points[:, 1] == high[1]][:2].mean(axis=0)[None])  # the middle of the tallest bin
        return _("from {left} to {right}, and highest at {peak}").format(peak=peak, **across)
    if len(points) <= MOST_POINTS:
        return _places(chart, points)
    if series.line:
        return _("a curve through {places}").format(places=_places(chart, _stops(chart, points)))
    wording = _("{count} marks, from {left} to {right} across, and from {bottom} to {top} up")
    return wording.format(count=len(points), bottom=_value(chart.y, low[1]), top=_value(chart.y, high[1]), **across)


def _stops(chart: Chart, curve: Floats) -> Floats:
    """Some of its points, evenly spread along its length, so that a sharp corner is not passed over."""
    sides = [chart.x.high - chart.x.low, chart.y.high - chart.y.low]
    steps = np.linalg.norm(np.diff(curve, axis=0) / sides, axis=1)
    lengths = np.concatenate([[0], steps.cumsum()])
    wanted = np.linspace(0, lengths[-1], STOPS)
    nearest = abs(lengths - wanted[:, None]).argmin(axis=1)
    return curve[np.unique(nearest)]


def _places(chart: Chart, points: Floats) -> str:
    return _listed(f"({_value(chart.x, x)}, {_value(chart.y, y)})" for x, y in points.tolist())


def _value(axis: Axis, place: float) -> str:
    """With enough digits to tell it from its neighbours on this axis."""
    for tick, text in axis.ticks:
        if tick == place and text.startswith(("≤", "≥")):  # all that lies beyond is drawn here
            return text
    value = axis.value_at(place)
    if axis.log_odds:
        return number(value, resolution=1 - value)
    if float(value).is_integer() and abs(value) < 1e6:
        return number(int(value))
    return number(value, resolution=(axis.high - axis.low) / 100)


def _listed(items: Iterable[str]) -> str:
    return _(", ").join(items)


def _named(name: str, text: str) -> str:
    return _sentence(_("{name}: {text}").format(name=name, text=text))


def _sentence(text: str) -> str:
    return _("{text}.").format(text=text)
