"""Which features matter: each by itself, beside the others, and in stepwise selection."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.statistics import Statistics, statistics_of
from ...arrays import Floats
from ...content.charts import Axis, Chart, Series, linear_axis
from ...content.elements import Cell, Heading, Paragraph, Precise, ResultGrid
from ...content.numbers import aligned, number
from ...content.pages import Part, section
from ...fitting.stepwise import Selection
from ...language import N_, _
from ...notices import Notice, Remedy
from .cells import SIGNIFICANT, p_cell

MOST_BARS = 15
BAR_COLOURS = ("#4477aa", "#ddaa33")


def features_page(analysis: Analysis) -> list[Part]:
    statistics, selection = statistics_of(analysis), analysis.deciding().selection
    about_bars = _("Each feature's F by itself.")
    if statistics.within:
        about_bars = _("Each feature's F by itself, and its F to remove, given all the others.")
    about_weights = _("Each feature's standardised coefficients, from the largest in function 1 down.")
    page = [
        *section(_("Features"), _table(statistics), _about_tests(statistics)),
        *section("", f_chart(statistics), about_bars),
        *section("", weights_chart(statistics), about_weights),
        Heading(_("Class means")),
        _by_class(statistics, "means", statistics.data.moments.means),
        *section(
            _("Standard deviations"),
            _by_class(statistics, "deviations", statistics.deviations),
            _about_deviations(statistics),
        ),
    ]
    if selection:
        return [*selection_section(selection), *page]
    offer = Remedy(Notice("", N_("Select features stepwise")), {"stepwise": True})
    return [*page, offer] if len(analysis.candidates) > 2 else page


def _about_tests(statistics: Statistics) -> str:
    f, p = statistics.one_way
    sentences = []
    if not np.isnan(f).all():
        words = _("By itself, {feature} separates the classes best: it has the largest F.")
        sentences.append(words.format(feature=statistics.features[np.nanargmax(f)]))
    if statistics.why_no_p:
        sentences.append(statistics.why_no_p.message)
    elif tested := np.count_nonzero(~np.isnan(p)):
        words = _("Features with p under 0.05: {count} of {tested}, where chance alone would give about {expected:g}.")
        count = np.count_nonzero(p < SIGNIFICANT)
        sentences.append(words.format(count=count, tested=tested, expected=SIGNIFICANT * tested))
    if len(statistics.kept) > 1 and not np.isnan(statistics.f_to_remove).all():
        words = _("Given the others, {feature} adds most: it has the largest F to remove.")
        sentences.append(words.format(feature=statistics.features[np.nanargmax(statistics.f_to_remove)]))
    return " ".join(sentences)


def _about_deviations(statistics: Statistics) -> str:
    """Names the feature whose spread differs most between two classes."""
    deviations = statistics.deviations
    largest = np.fmax.reduce(deviations)
    smallest = np.fmin.reduce(deviations)
    ratios = np.divide(smallest, largest, out=np.ones_like(largest), where=largest > 0)
    j = int(ratios.argmin())
    assumption = _("LDA assumes that a feature has the same standard deviation in every class.")
    if ratios[j] > 1 - 1e-9:
        return assumption
    words = _("Here they differ most for {feature}: from {low} in {tightest} to {high} in {widest}.")
    finding = words.format(
        feature=statistics.features[j],
        low=number(smallest[j]),
        tightest=statistics.classes[np.nanargmin(deviations[:, j])],
        high=number(largest[j]),
        widest=statistics.classes[np.nanargmax(deviations[:, j])],
    )
    return f"{assumption} {finding}"


def _table(statistics: Statistics) -> ResultGrid:
    f, p = statistics.one_way
    header = [_("Feature"), "F"]
    columns: list[Sequence[Cell]] = [[aligned(value, 2) for value in f.tolist()]]
    if not statistics.why_no_p:
        header.append("p")
        columns.append([p_cell(value) for value in p.tolist()])
    if statistics.canonical:
        header += [_("F to remove"), _("Std. weight")]
        weights = statistics.by_feature(statistics.canonical.standardised[:, 0])
        columns += [
            [aligned(value, 2) for value in statistics.f_to_remove.tolist()],
            list(map(aligned, weights.tolist())),
        ]
    return ResultGrid(header, list(zip(statistics.features, *columns, strict=True)), "feature-tests", sortable=True)


def _by_class(statistics: Statistics, name: str, values: Floats) -> ResultGrid:
    """The digits show a tenth of the spread within the classes, so that means of 1.517 and 1.519 are not both 1.52."""
    moments = statistics.data.moments
    resolutions = np.sqrt(moments.squares.sum(axis=0) / statistics.rows) / 10
    rows: list[list[Cell]] = [
        [feature, *(Precise(value, resolution) for value in own)]
        for feature, own, resolution in zip(statistics.features, values.T.tolist(), resolutions.tolist(), strict=True)
    ]
    return ResultGrid([_("Feature"), *statistics.classes], rows, name)


def selection_section(selection: Selection) -> list[Part]:
    if not selection.moves:
        return [Heading(_("Stepwise selection")), Paragraph(_("No feature has an F of 3.84 or more, so none entered."))]
    rows: list[list[Cell]] = [
        [step, f"{'+' if move.entered else '−'} {selection.candidates[move.feature]}", aligned(move.f, 2), move.wilks]
        for step, move in enumerate(selection.moves, 1)
    ]
    return section(
        _("Stepwise selection"),
        ResultGrid([_("Step"), _("In or out"), "F", _("Wilks' Λ")], rows, "steps"),
        _("A feature enters (+) if its F is 3.84 or more, and leaves (−) if its F falls under 2.71."),
    )


def f_chart(statistics: Statistics) -> Chart:
    bars = {"F": statistics.one_way[0]} | ({_("F to remove"): statistics.f_to_remove} if statistics.within else {})
    return _bars(_("F of the features"), "F", statistics.features, bars)


def weights_chart(statistics: Statistics) -> Chart | None:
    if statistics.canonical is None:
        return None
    weights = statistics.by_feature(statistics.canonical.standardised).T[:2]
    bars = {_("Function {number}").format(number=at + 1): own for at, own in enumerate(weights)}
    return _bars(_("Standardised weights"), _("Weight"), statistics.features, bars)


def _bars(title: str, along: str, names: Sequence[str], bars: Mapping[str, Floats]) -> Chart:
    """The features with the longest first bars, from the top down."""
    first = next(iter(bars.values()))
    order = [j for j in np.argsort(-abs(first), kind="stable").tolist() if np.isfinite(first[j])][:MOST_BARS]
    if len(order) == MOST_BARS < len(names):
        title = _("{title}: the top {count}").format(title=title, count=MOST_BARS)
    heights, thickness, series = -np.arange(len(order)), 0.76 / len(bars), []
    for at, (name, values) in enumerate(bars.items()):
        ends = np.column_stack([np.nan_to_num(values[order], posinf=0), heights + 0.38 - (at + 0.5) * thickness])
        series.append(Series(name if len(bars) > 1 else "", BAR_COLOURS[at], ends, line=False, bars=thickness))
    x = linear_axis(along, np.concatenate([one.points[:, 0] for one in series]), from_zero=True)
    ticks = [(-float(at), names[j] if len(names[j]) <= 22 else names[j][:21] + "…") for at, j in enumerate(order)]
    return Chart(title, x, Axis("", 0.4 - max(len(order), 1), 0.6, ticks), series, names=[names[j] for j in order])
