"""The pages of statistics: whether LDA's assumptions hold, which features matter, and the list of all such pages."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.outliers import Distances, distances, helped_by_a_log
from ...analysis.statistics import Statistics, statistics_of
from ...arrays import Floats, Integers
from ...content.charts import Axis, Chart, Series, correlation_chart, linear_axis
from ...content.elements import Cell, FoldedHeading, Heading, Paragraph, Precise, ResultGrid
from ...content.numbers import aligned, number, with_same_places
from ...content.pages import Part, captioned, folded_section, section
from ...fitting.choices import Selection
from ...fitting.spec import ModelSpec
from ...language import N_, _, join_sentences
from ...models.densities.density import ATYPICAL
from ...notices import Notice, Remedy
from .canonical import SIGNIFICANT, STRICT, canonical_chart, canonical_page, df_cell, p_cell, p_text
from .cases import cases_page
from .fit import fit_page

MOST_OUTLIERS = 200
MOST_POINTS = 2000
MOST_BARS = 15
FEW_CORRELATED = 6  # more features get a heat map
MOST_CORRELATED = 100  # features in the table of correlations
BAR_COLOURS = ("#4477aa", "#ddaa33")
OWN_AND_SHRUNK = N_("Give each class its own, shrunk covariance")


# Whether the classes are normal with one covariance, and what to do if they are not.


def assumptions_page(analysis: Analysis) -> list[Part]:
    statistics = statistics_of(analysis)
    spec = analysis.document.spec
    page = _covariances(statistics, spec)
    found = distances(statistics)
    details = [*_box_f(statistics), *_determinants(statistics)]
    if found is None:
        return [*page, *details]
    return [
        *page,
        *captioned(quantile_chart(statistics, found), _about_quantiles(statistics, found)),
        *_outliers(statistics, found),
        *_skewed(statistics, spec),
        *details,
    ]


def _covariances(statistics: Statistics, spec: ModelSpec) -> list[Part]:
    test = statistics.box_m
    if test is None:
        assert statistics.why_no_box_m
        notice = statistics.why_no_box_m
        shrink = _remedy(spec, N_("Classify with shrinkage instead"), shrinkage="auto")
        if statistics.within:  # only some class's own covariance is singular
            shrink = _remedy(spec, OWN_AND_SHRUNK, shared=False, shrinkage="auto")
        return [Heading(_("Box's M")), Paragraph(notice.message), *notice.remedies, *shrink]
    grid = ResultGrid(
        ["M", "χ²", "df", "p"], [[aligned(test.m, 2), aligned(test.chi2, 2), test.df, p_cell(test.p)]], "box-m"
    )
    if statistics.dependence:
        return section(_("Box's M"), grid, statistics.dependence.message)
    finding = _about_box_m(test.p).format(p=p_text(test.p))
    if test.p >= SIGNIFICANT:
        return section(_("Box's M"), grid, finding)
    remedies = _remedy(spec, N_("Give each class its own covariance"), shared=False)
    if statistics.moments.counts.min() < 5 * len(statistics.kept):  # too few for a whole covariance of their own
        remedies += _remedy(spec, OWN_AND_SHRUNK, shared=False, shrinkage="auto")
    return [*section(_("Box's M"), grid, finding), *remedies]


def _box_f(statistics: Statistics) -> list[Part]:
    test = statistics.box_m
    if test is None:
        return []
    row = [aligned(test.m), aligned(test.f), test.df, df_cell(test.df2), p_cell(test.f_p)]
    grid = ResultGrid(["M", "F", "df₁", "df₂", "p"], [row], "box-f")
    if statistics.dependence:
        finding = statistics.dependence.message
    else:
        finding = _about_box_m(test.f_p).format(p=p_text(test.f_p))
    advice = _("With few rows in a class, F is a closer approximation than χ².")
    return folded_section(_("Box's M, tested by F"), grid, join_sentences(finding, advice))


def _determinants(statistics: Statistics) -> list[Part]:
    if statistics.determinants is None:
        return []
    by_class, pooled = statistics.determinants
    rows: list[list[Cell]] = []
    for name, (rank, log) in zip([*statistics.classes, _("(pooled)")], [*by_class, pooled], strict=True):
        rows.append([name, rank, None if math.isnan(log) else aligned(log)])
    grid = ResultGrid([_("Class"), _("Matrix rank"), "ln |Σ|"], rows, "log-determinants")

    logs = np.array([own.log_determinant for own in by_class])
    if np.isnan(logs).any():
        words = _("Classes whose covariance has a rank under {features}, and so no log determinant: {count}.")
        finding = words.format(features=len(statistics.kept), count=np.count_nonzero(np.isnan(logs)))
    elif np.ptp(logs) < 0.001:
        finding = _("The classes' rows fill equal volumes.")
    else:
        words = _("The rows of class {widest} fill the largest volume, and those of class {tightest} the smallest.")
        finding = words.format(widest=statistics.classes[logs.argmax()], tightest=statistics.classes[logs.argmin()])
    return folded_section(_("Log determinants"), grid, finding)


def _about_box_m(p: float) -> str:
    if p >= SIGNIFICANT:
        return _("{p} is not under 0.05, so these rows do not show that the classes' covariances differ.")
    if p >= STRICT:
        return _(
            "{p} is under 0.05, so there is some evidence that the classes' covariances differ. It is not under 0.001, "
            "the stricter level that is often used for this test."
        )
    return _("{p} is under 0.001, so the classes' covariances differ, or the classes are not normal.")


def _remedy(spec: ModelSpec, title: str, **settings: object) -> list[Remedy]:
    """Nothing if the model does not take these settings, or has them already."""
    wanted = set(settings) <= set(spec.options) and spec.changed(**settings).effective != spec.effective
    return [Remedy(Notice("", title), settings)] if wanted else []


def _about_quantiles(statistics: Statistics, found: Distances) -> str:
    means = np.bincount(found.classes, found.squares) / np.bincount(found.classes)
    order = np.argsort(means, kind="stable")
    words = _(
        "The dashed line is where the rows would lie if the classes were normal with one covariance. Each class's mean "
        "squared distance would then be about {expected}. Here it runs from {low} ({tightest}) to {high} ({widest})."
    )
    return words.format(
        expected=found.features,
        low=number(means[order[0]]),
        tightest=statistics.classes[order[0]],
        high=number(means[order[-1]]),
        widest=statistics.classes[order[-1]],
    )


def quantile_chart(statistics: Statistics, found: Distances) -> Chart:
    styles = [statistics.data.features.classes[k] for k in statistics.data.members]
    most = max(20, MOST_POINTS // len(styles))
    series = [Series(s.name, s.colour, found.quantiles(k, most), False, s.marker) for k, s in enumerate(styles)]
    points = np.concatenate([one.points for one in series])
    x = linear_axis(_("χ² quantile"), points[:, 0], from_zero=True)
    y = linear_axis(_("Squared Mahalanobis distance"), points[:, 1], from_zero=True)
    return Chart(_("χ² quantile plot"), x, y, series, [np.array([[0, 0], [1, 1]]) * min(x.high, y.high)])


def _quantiles_if_any(statistics: Statistics) -> Chart | None:
    found = distances(statistics)
    return None if found is None else quantile_chart(statistics, found)


def _outliers(statistics: Statistics, found: Distances) -> list[Part]:
    far = found.outlying
    expected = number(ATYPICAL * len(found.rows), 2)
    if np.isnan(found.typicality).all():
        return [Heading(_("Outlying rows")), Paragraph(_("The rows are too few to judge each by the others."))]
    if not len(far):
        words = _("No row is outlying. Judged by the other rows, the least typical has {p}, which is not under 0.001.")
        least = p_text(float(np.nanmin(found.typicality)))
        return [Heading(_("Outlying rows")), Paragraph(words.format(p=least))]
    listed = far[:MOST_OUTLIERS]
    rows: list[list[Cell]] = [
        [
            int(found.rows[at]) + 1,
            statistics.classes[found.classes[at]],
            aligned(float(found.left_out[at]), 1),
            p_cell(p),
        ]
        for at, p in zip(listed.tolist(), found.typicality[listed].tolist(), strict=True)
    ]

    def row_behind(i: int, _j: int) -> Integers:
        return found.rows[listed[i : i + 1]]

    grid = ResultGrid([_("Row"), _("Class"), _("Distance²"), "p"], rows, "outliers", True, rows_behind=row_behind)
    words = _(
        "Rows whose typicality p for their own class is under 0.001: {count}. Chance alone would give about "
        "{expected}. Each is judged by a mean and a pooled covariance that were found without it."
    ).format(count=number(len(far)), expected=expected)
    gross = _("A notice counts only gross ones: under 0.001 / N, even if their class is wider than the model says.")
    words = join_sentences(words, gross)
    if len(listed) < len(far):
        words = join_sentences(words, _("The furthest {count} are listed.").format(count=len(listed)))
    leave_out = Remedy(Notice("", N_("Leave out of the fit")), {}, rows=tuple(found.rows[far].tolist()))
    return [*section(_("Outlying rows"), grid, words), leave_out]


def _skewed(statistics: Statistics, spec: ModelSpec) -> list[Part]:
    names = helped_by_a_log(statistics)
    if not names:
        return []
    finding = Notice("", N_("A long upper tail, which a logarithm would even out: {columns}."), columns=names)
    remedy = _remedy(spec, N_("Take their logarithms"), transform=spec.transform | dict.fromkeys(names, "log"))
    return [Heading(_("Skewed features")), Paragraph(finding.message), *remedy]


# Which features matter: each by itself, beside the others, and in stepwise selection.


def features_page(analysis: Analysis) -> list[Part]:
    statistics = statistics_of(analysis)
    selection = analysis.deciding().selection
    about_bars = _("Each feature's F by itself.")
    if statistics.within:
        about_bars = _("Each feature's F by itself, and its F to remove, given all the others.")
    about_weights = _("Each feature's standardised coefficients, from the largest in function 1 down.")
    page = [
        *section(_("Features"), _table(statistics), _about_tests(statistics)),
        *captioned(f_chart(statistics), about_bars),
        *captioned(weights_chart(statistics), about_weights),
    ]
    details = [
        FoldedHeading(_("Class means")),
        _by_class(statistics, "means", statistics.data.moments.means),
        *folded_section(
            _("Standard deviations"),
            _by_class(statistics, "deviations", statistics.deviations),
            _about_deviations(statistics),
        ),
        *_correlations(statistics),
    ]
    if selection:
        return [*selection_section(selection), *page, *details]
    if len(analysis.candidates) > 2:
        page.append(Remedy(Notice("", N_("Select features stepwise")), {"stepwise": True}))
    return [*page, *details]


def _correlations(statistics: Statistics) -> list[Part]:
    correlations = statistics.correlations
    if correlations is None:
        return []
    sizes = np.triu(np.nan_to_num(abs(correlations)), 1)
    if np.count_nonzero(~np.isnan(correlations.diagonal())) < 2:
        return []
    names = statistics.features
    i, j = np.unravel_index(sizes.argmax(), sizes.shape)
    words = _("Within the classes, {first} and {second} are the most closely correlated: r = {r}.")
    finding = words.format(first=names[i], second=names[j], r=number(aligned(float(correlations[i, j]))))
    if not sizes.any():
        finding = _("Within the classes, no two features are correlated.")
    parts: list[Part] = [FoldedHeading(_("Correlations within the classes")), Paragraph(finding)]
    if len(names) > FEW_CORRELATED:
        parts.append(correlation_chart(_("Pooled correlations"), names, correlations))
    if len(names) > MOST_CORRELATED:
        return parts
    rows: list[list[Cell]] = []
    for name, own in zip(names, correlations.tolist(), strict=True):
        rows.append([name, *(None if math.isnan(r) else aligned(r) for r in own)])
    return [*parts, ResultGrid([_("Feature"), *names], rows, "correlations")]


def _about_tests(statistics: Statistics) -> str:
    f, p = statistics.one_way
    sentences = []
    if not np.isnan(f).all():
        words = _("By itself, {feature} separates the classes best: it has the largest F.")
        sentences.append(words.format(feature=statistics.features[np.nanargmax(f)]))
    tested = np.count_nonzero(~np.isnan(p))
    if statistics.why_no_p:
        sentences.append(statistics.why_no_p.message)
    elif tested:
        words = _("Features with p under 0.05: {count} of {tested}, where chance alone would give about {expected:g}.")
        count = np.count_nonzero(p < SIGNIFICANT)
        sentences.append(words.format(count=count, tested=tested, expected=SIGNIFICANT * tested))
    if len(statistics.kept) > 1 and not np.isnan(statistics.f_to_remove).all():
        words = _("Given the others, {feature} adds most: it has the largest F to remove.")
        sentences.append(words.format(feature=statistics.features[np.nanargmax(statistics.f_to_remove)]))
    return join_sentences(*sentences)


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
    return join_sentences(assumption, finding)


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
    return ResultGrid([_("Feature"), *statistics.classes], [with_same_places([row])[0] for row in rows], name)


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
    bars = {"F": statistics.one_way[0]}
    if statistics.within:
        bars[_("F to remove")] = statistics.f_to_remove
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
    heights = -np.arange(len(order))
    thickness = 0.76 / len(bars)
    series = []
    for at, (name, values) in enumerate(bars.items()):
        ends = np.column_stack([np.nan_to_num(values[order], posinf=0), heights + 0.38 - (at + 0.5) * thickness])
        series.append(Series(name if len(bars) > 1 else "", BAR_COLOURS[at], ends, line=False, bars=thickness))
    x = linear_axis(along, np.concatenate([one.points[:, 0] for one in series]), from_zero=True)
    ticks = [(-float(at), names[j] if len(names[j]) <= 22 else names[j][:21] + "…") for at, j in enumerate(order)]
    return Chart(title, x, Axis("", 0.4 - max(len(order), 1), 0.6, ticks), series, names=[names[j] for j in order])


# The pages of statistics, and their charts by name.


def pages(with_rows: bool) -> dict[str, tuple[str, Callable[[Analysis], list[Part]]]]:
    """By name: each page's title, and what makes it. `with_rows` says whether the training rows may be listed."""
    return {
        "canonical": (N_("Canonical analysis"), canonical_page),
        "assumptions": (N_("Assumptions"), assumptions_page),
        "importance": (N_("Features"), features_page),
        "fit": (N_("Fit"), fit_page),
        "cases": (N_("Cases"), partial(cases_page, with_rows=with_rows)),
    }


CHARTS: dict[str, Callable[[Statistics], Chart | None]] = {
    "canonical": canonical_chart,
    "quantiles": _quantiles_if_any,
    "f": f_chart,
    "weights": weights_chart,
}
