"""Whether the classes are normal with one covariance, as LDA assumes; and what to do if they are not."""

from __future__ import annotations

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.outliers import OUTLYING, Distances, distances, helped_by_a_log
from ...analysis.statistics import Statistics, statistics_of
from ...arrays import Integers
from ...content.charts import Chart, Series, linear_axis
from ...content.elements import Cell, Heading, Paragraph, ResultGrid
from ...content.numbers import aligned, number
from ...content.pages import Part, section
from ...fitting.spec import ModelSpec
from ...language import N_, _
from ...notices import Notice, Remedy
from .cells import SIGNIFICANT, STRICT, p_cell, p_text

MOST_OUTLIERS = 200
MOST_POINTS = 2000
OWN_AND_SHRUNK = N_("Give each class its own, shrunk covariance")


def assumptions_page(analysis: Analysis) -> list[Part]:
    statistics, spec = statistics_of(analysis), analysis.document.spec
    page = _covariances(statistics, spec)
    if (found := distances(statistics)) is None:
        return page
    return [
        *page,
        *section("", quantile_chart(statistics, found), _about_quantiles(statistics, found)),
        *_outliers(statistics, found),
        *_skewed(statistics, spec),
    ]


def _covariances(statistics: Statistics, spec: ModelSpec) -> list[Part]:
    if (test := statistics.box_m) is None:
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


def _outliers(statistics: Statistics, found: Distances) -> list[Part]:
    far, expected = found.outlying, number(OUTLYING * len(found.rows), 2)
    if not len(far):
        words = _(
            "No row is outlying. The largest squared distance from a class's mean is {largest:.1f}, and it takes "
            "{limit:.1f} to reach p = 0.001."
        )
        return [Heading(_("Outlying rows")), Paragraph(words.format(largest=found.squares.max(), limit=found.limit))]
    listed = far[:MOST_OUTLIERS]
    rows: list[list[Cell]] = [
        [
            int(found.rows[at]) + 1,
            statistics.classes[found.classes[at]],
            aligned(float(found.squares[at]), 1),
            p_cell(p),
        ]
        for at, p in zip(listed.tolist(), found.p(listed).tolist(), strict=True)
    ]

    def row_behind(i: int, _j: int) -> Integers:
        return found.rows[listed[i : i + 1]]

    grid = ResultGrid([_("Row"), _("Class"), _("Distance²"), "p"], rows, "outliers", True, rows_behind=row_behind)
    words = _(
        "Rows whose squared distance from their class's mean is above {limit:.1f}, where p = 0.001: {count}. Chance "
        "alone would give about {expected}."
    ).format(limit=found.limit, count=number(len(far)), expected=expected)
    if len(listed) < len(far):
        words += " " + _("The furthest {count} are listed.").format(count=len(listed))
    return section(_("Outlying rows"), grid, words)


def _skewed(statistics: Statistics, spec: ModelSpec) -> list[Part]:
    if not (names := helped_by_a_log(statistics)):
        return []
    finding = Notice("", N_("A long upper tail, which a logarithm would even out: {columns}."), columns=names)
    remedy = _remedy(spec, N_("Take their logarithms"), transform=spec.transform | dict.fromkeys(names, "log"))
    return [Heading(_("Skewed features")), Paragraph(finding.message), *remedy]
