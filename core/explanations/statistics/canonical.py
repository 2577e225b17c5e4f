"""The canonical functions: how much each separates, and what it is made of."""

from __future__ import annotations

import numpy as np

from ...analysis import Analysis
from ...content.charts import Chart, Label, Series, linear_axis
from ...content.elements import Cell, Paragraph, ResultGrid
from ...content.numbers import aligned
from ...content.pages import Part, section
from ...language import N_, _
from ...models.canonical import Canonical
from ...notices import Notice, Remedy
from ...plane.fisher import function_title
from ...plane.histograms import histograms
from ...plane.loadings import strongest
from ...statistics.discriminant import Statistics, statistics_of
from ...statistics.rows import sample, scores
from .cells import SIGNIFICANT, by_function, p_cell, with_remedies

MOST_POINTS = 3000


def canonical_page(analysis: Analysis) -> list[Part]:
    statistics = statistics_of(analysis)
    if (found := statistics.canonical) is None:
        assert statistics.why_no_functions
        return with_remedies(statistics.why_no_functions)
    names = [statistics.features[j] for j in statistics.kept]
    raw = np.vstack([found.coefficients, found.constants])
    if len(found.eigenvalues) > 1:
        about_plot = _(
            "Classes that lie apart here are easy to tell apart; a large marker is a class's centroid, and an arrow "
            "shows the way in which a feature grows."
        )
    else:
        about_plot = _("The less the histograms overlap, the better the function tells the classes apart.")
    return [
        *section(
            _("Eigenvalues"),
            _eigenvalues(found),
            _("A function's share is how much of all the separation between the classes it carries."),
        ),
        *section("", canonical_chart(statistics), about_plot),
        *section(
            _("Wilks' Λ"),
            _wilks(statistics, found),
            _("A p under 0.05 says that these functions together separate the classes by more than chance would."),
        ),
        *_fewer_functions(analysis, statistics),
        *section(
            _("Standardised coefficients"),
            by_function("standardised", names, found.standardised),
            _("The larger a coefficient, whatever its sign, the more that feature adds to the others in a function."),
        ),
        *section(
            _("Structure matrix"),
            by_function("structure", names, found.structure),
            _("These are correlations within the classes: the features nearest to 1 or −1 say what a function means."),
        ),
        *section(
            _("Raw coefficients"),
            by_function("coefficients", [*names, _("(constant)")], raw, raw=True),
            _("To get a row's score, multiply each of its values by the coefficient, add up, and add the constant."),
        ),
        *section(
            _("Centroids"),
            by_function("centroids", statistics.classes, found.scores(statistics.moments.means)),
            _("Each class's mean score: a function tells apart the classes whose centroids on it differ most."),
        ),
        *_classification_functions(analysis),
        *(Paragraph(notice.message) for notice in statistics.notices if notice is not statistics.why_no_box_m),
    ]


def _eigenvalues(found: Canonical) -> ResultGrid:
    columns = np.column_stack([found.eigenvalues, found.shares, found.correlations]).tolist()
    rows: list[list[Cell]] = [[str(at + 1), *map(aligned, numbers)] for at, numbers in enumerate(columns)]
    return ResultGrid([_("Function"), _("Eigenvalue"), _("Share"), _("Correlation")], rows, "eigenvalues")


def _wilks(statistics: Statistics, found: Canonical) -> ResultGrid:
    assert statistics.bartlett
    count, rows = len(found.eigenvalues), list[list[Cell]]()
    for at, (log, chi2, df, p) in enumerate(zip(found.log_wilks, *statistics.bartlett, strict=True), 1):
        tested = f"{at}–{count}" if at < count else str(at)
        rows.append([tested, float(np.exp(log)), aligned(float(chi2), 2), int(df), p_cell(float(p))])
    return ResultGrid([_("Functions"), "Λ", "χ²", "df", "p"], rows, "wilks")


def _classification_functions(analysis: Analysis) -> list[Part]:
    """The model's own w and b for each class, if its scores are linear."""
    model = analysis.deciding()
    scores = [model.discriminant(k) for k in range(len(model.classes))] if model.probabilistic else [None]
    linear = [np.append(score.w, score.b) for score in scores if score and score.A is None]
    if len(linear) < len(scores) or model.bags:
        return []
    rows = [
        [name, *own] for name, own in zip((*model.features, _("(constant)")), np.array(linear).T.tolist(), strict=True)
    ]
    return section(
        _("Classification functions"),
        ResultGrid([_("Feature"), *model.classes], rows, "classification-functions"),
        _("Work out each class's score as for the raw coefficients: the largest belongs to the likeliest class."),
    )


def _fewer_functions(analysis: Analysis, statistics: Statistics) -> list[Part]:
    """Offers reduced-rank LDA if the later functions may be chance."""
    assert statistics.bartlett
    spec, p = analysis.document.spec, statistics.bartlett.p
    useful = int(np.cumprod(p < SIGNIFICANT).sum())
    if not 0 < useful < len(p) or "dimensions" not in spec.options or spec.dimensions:
        return []
    title = Notice("", N_("Classify on the significant functions only ({count})"), count=useful)
    return [Remedy(title, {"dimensions": useful})]


def canonical_chart(statistics: Statistics) -> Chart | None:
    """The rows on the first two functions; or, if there is only one, its histograms."""
    if (found := statistics.canonical) is None:
        return None
    dataset = statistics.data.features
    titles = [function_title(at, share) for at, share in enumerate(np.nan_to_num(found.shares[:2]).tolist())]
    if len(titles) == 1:
        return histograms(_("Canonical scores"), titles[0], scores(statistics)[:, 0], dataset.labels, dataset.classes)

    classes, values = sample(statistics, MOST_POINTS)
    places, centroids = found.scores(values)[:, :2], found.scores(statistics.moments.means)[:, :2]
    styles = [dataset.classes[k] for k in statistics.data.members]
    series = [Series(s.name, s.colour, places[classes == k], line=False, marker=s.marker) for k, s in enumerate(styles)]
    series += [
        Series("", s.colour, centroids[k : k + 1], line=False, marker=s.marker, centroid=True)
        for k, s in enumerate(styles)
    ]
    x, y = (linear_axis(titles[at], np.append(places[:, at], centroids[:, at]), 0.06) for at in (0, 1))

    loadings = found.structure[:, :2]
    shown = strongest(loadings)
    steps = loadings[shown] * [x.high - x.low, y.high - y.low]  # so that the angles are true on a square plot
    room = np.where(steps > 0, [x.high, y.high], [-x.low, -y.low])
    tips = steps * (0.7 * room / np.maximum(abs(steps), 1e-12)).min(initial=np.inf)
    arrows = [
        Label(statistics.features[statistics.kept[j]][:24], *tip) for j, tip in zip(shown, tips.tolist(), strict=True)
    ]
    return Chart(_("Canonical plot"), x, y, series, arrows=arrows)
