"""Which features matter: each by itself, beside the others, and in stepwise selection."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ...analysis import Analysis
from ...arrays import Floats
from ...content.charts import Axis, Chart, Series, linear_axis
from ...content.elements import Cell, Heading, Paragraph, ResultGrid
from ...content.numbers import aligned
from ...content.pages import Part, section
from ...fitting.stepwise import Selection
from ...language import N_, _
from ...notices import Notice, Remedy
from ...statistics.discriminant import Statistics, statistics_of
from .cells import p_cell

MOST_BARS = 15
BAR_COLOURS = ("#4477aa", "#ddaa33")


def features_page(analysis: Analysis) -> list[Part]:
    statistics, selection = statistics_of(analysis), analysis.deciding().selection
    about_table = _(
        "F says how well a feature separates the classes by itself, F to remove how much would be lost without it "
        "(under 4 is little), and the last column is its standardised coefficient in function 1."
    )
    about_f = _("A feature with a long first bar and a short second one repeats what the others say.")
    about_weights = _("The longer a bar, on either side, the more that feature counts in the function.")
    about_means = _("A feature helps where its means differ by much more than its standard deviations, below.")
    about_deviations = _("LDA assumes that the numbers along each line are about equal.")
    page = [
        *section(_("Features"), _table(statistics), about_table),
        *section("", f_chart(statistics), about_f if statistics.within else _("The longer a bar, the better.")),
        *section("", weights_chart(statistics), about_weights),
        *section(_("Class means"), _by_class(statistics, "means", statistics.data.moments.means), about_means),
        *section(
            _("Standard deviations"), _by_class(statistics, "deviations", statistics.deviations), about_deviations
        ),
    ]
    if selection:
        return [*selection_section(selection), *page]
    offer = Remedy(Notice("", N_("Select features stepwise")), {"stepwise": True})
    return [*page, offer] if len(analysis.candidates) > 2 else page


def _table(statistics: Statistics) -> ResultGrid:
    f, p = statistics.one_way
    header = [_("Feature"), "F", "p"]
    columns: list[Sequence[Cell]] = [
        [aligned(value, 2) for value in f.tolist()],
        [p_cell(value) for value in p.tolist()],
    ]
    if statistics.canonical:
        header += [_("F to remove"), _("Std. weight")]
        weights = statistics.by_feature(statistics.canonical.standardised[:, 0])
        columns += [
            [aligned(value, 2) for value in statistics.f_to_remove.tolist()],
            list(map(aligned, weights.tolist())),
        ]
    return ResultGrid(header, list(zip(statistics.features, *columns, strict=True)), "feature-tests", sortable=True)


def _by_class(statistics: Statistics, name: str, values: Floats) -> ResultGrid:
    rows = [[feature, *own] for feature, own in zip(statistics.features, values.T.tolist(), strict=True)]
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
        _(
            "A feature enters (+) at an F of 3.84 and leaves (−) under 2.71; since the features were picked for their "
            "F, their p values are too small, so trust the cross-validation, which selects afresh in each fold."
        ),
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
