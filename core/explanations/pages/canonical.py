"""The canonical functions: how much each separates, and what it is made of."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.outliers import sample, scores
from ...analysis.statistics import Statistics, statistics_of
from ...arrays import Floats, Integers
from ...content.charts import Chart, Label, Series, linear_axis
from ...content.elements import Cell, Paragraph, Percent, Precise, ResultGrid, Rounded
from ...content.numbers import DIGITS, aligned, number, with_same_places
from ...content.pages import Part, captioned, folded_section, section
from ...content.plain import cell_text
from ...language import N_, _, join_sentences
from ...models.canonical import Canonical
from ...notices import Notice, Remedy
from ...plane.arrows import strongest
from ...plane.charts import histograms
from ...plane.fisher import function_title
from ..digits import Digits
from ..families.table import family_of
from .parameters import coefficient_grid, coefficient_notes

MOST_POINTS = 3000
SCORE_STEP = 0.001  # the centroids that a score is compared with have three decimal places
SIGNIFICANT = 0.05
STRICT = 0.001  # the level that is usual for Box's M, which is very sensitive
SMALLEST_P = 1e-300
MOST_LISTED = 10_000  # rows of a table of cases, or of pairs of classes
TEST_NAMES = {"wilks": "Wilks", "pillai": "Pillai", "hotelling": "Hotelling", "roy": "Roy"}


def canonical_page(analysis: Analysis) -> list[Part]:
    statistics = statistics_of(analysis)
    functions = statistics.canonical
    if functions is None:
        assert statistics.why_no_functions
        return with_remedies(statistics.why_no_functions)
    names = [statistics.features[j] for j in statistics.kept]
    centroids = functions.scores(statistics.moments.means)
    if len(functions.eigenvalues) > 1:
        about_plot = _(
            "The rows' scores on the first two functions. A large marker is a class's centroid, and an arrow shows a "
            "feature's correlations with the two functions."
        )
    else:
        about_plot = _("The rows' scores on the function, with a histogram for each class.")
    about_standardised = _("Given the other features, {feature} weighs most in function 1.")
    about_structure = _(
        "These are correlations within the classes. Function 1 is most closely correlated with {feature}."
    )
    told_elsewhere = (statistics.why_no_box_m, statistics.why_no_p)
    return [
        Paragraph(_finding(statistics)),
        *(Paragraph(notice.message) for notice in statistics.notices if notice not in told_elsewhere),
        *section(_("Eigenvalues"), _eigenvalues(functions), _about_eigenvalues(functions)),
        *captioned(canonical_chart(statistics), about_plot),
        *_fewer_functions(analysis, statistics),
        *folded_section(_("Wilks' Λ"), _wilks(statistics, functions), _about_wilks(statistics)),
        *_multivariate_tests(statistics),
        *_class_distances(statistics),
        *folded_section(
            _("Standardised coefficients"),
            by_function("standardised", names, functions.standardised),
            about_standardised.format(feature=names[abs(functions.standardised[:, 0]).argmax()]),
        ),
        *folded_section(
            _("Structure matrix"),
            by_function("structure", names, functions.structure),
            about_structure.format(feature=names[abs(functions.structure[:, 0]).argmax()]),
        ),
        *folded_section(
            _("Raw coefficients"),
            _raw_coefficients(statistics, functions, names),
            _("To get a row's score, multiply each of its values by the coefficient, add up, and add the constant."),
        ),
        *folded_section(
            _("Centroids"),
            by_function("centroids", statistics.classes, centroids),
            _about_centroids(statistics.classes, centroids[:, 0]),
        ),
        *_classification_functions(analysis),
    ]


def _finding(statistics: Statistics) -> str:
    """Whether the classes differ, and which two are hardest to tell apart."""
    assert statistics.manova and statistics.class_distances
    squares = statistics.class_distances.squares
    i, j = _pairs_by_distance(squares)[0]
    if len(squares) == 2:
        words = _("The means of {first} and {second} are {distance:.2f} within-class standard deviations apart.")
    else:
        words = _(
            "The closest classes are {first} and {second}, whose means lie {distance:.2f} within-class standard "
            "deviations apart."
        )
    closest = words.format(first=statistics.classes[i], second=statistics.classes[j], distance=squares[i, j] ** 0.5)
    if statistics.why_no_p:
        return join_sentences(closest, statistics.why_no_p.message)
    p = statistics.manova["wilks"].p  # with few rows, its F is far more accurate than Bartlett's χ²
    if p < SIGNIFICANT:
        verdict = _("The classes' means differ significantly (Wilks' F, {p}).")
    else:
        verdict = _("These rows do not show that the classes' means differ (Wilks' F, {p}).")
    return join_sentences(verdict.format(p=p_text(p)), closest)


def _multivariate_tests(statistics: Statistics) -> list[Part]:
    assert statistics.manova
    rows: list[list[Cell]] = []
    for name, test in statistics.manova.items():
        title = TEST_NAMES[name] + "*" * test.f_is_upper_bound
        value = Precise(test.value, 0.005)
        if math.isnan(test.f):
            rows.append([title, value, None, None, None, None])
        else:
            rows.append([title, value, aligned(test.f, 2), df_cell(test.df1), df_cell(test.df2), p_cell(test.p)])
    grid = ResultGrid([_("Statistic"), _("Value"), "F", "df₁", "df₂", "p"], rows, "manova")

    verdicts = {test.p < SIGNIFICANT for test in statistics.manova.values() if not math.isnan(test.p)}
    if statistics.why_no_p:
        finding = statistics.why_no_p.message
    elif len(verdicts) > 1:
        finding = _("The tests disagree at the 0.05 level. Pillai's trace depends least on the assumptions.")
    elif verdicts == {True}:
        finding = _("The tests agree that the classes' means differ, with p under 0.05.")
    else:
        finding = _("No test shows that the classes' means differ: no p is under 0.05.")
    if statistics.manova["roy"].f_is_upper_bound:
        finding = join_sentences(finding, _("Roy's F (*) is an upper bound, so its p is a lower bound."))
    return folded_section(_("Multivariate tests"), grid, finding)


def _pairs_by_distance(squares: Floats) -> Integers:
    """(pairs, 2): every pair of classes, the closest first."""
    first, second = np.triu_indices(len(squares), 1)
    return np.column_stack([first, second])[np.argsort(squares[first, second], kind="stable")]


def _class_distances(statistics: Statistics) -> list[Part]:
    tests = statistics.class_distances
    assert tests
    pairs = _pairs_by_distance(tests.squares)
    rows: list[list[Cell]] = []
    for i, j in pairs[:MOST_LISTED].tolist():
        names = f"{statistics.classes[i]} – {statistics.classes[j]}"
        square = float(tests.squares[i, j])
        rows.append([names, aligned(square), aligned(float(tests.f[i, j]), 2), p_cell(float(tests.p[i, j]))])
    grid = ResultGrid([_("Between"), _("Distance²"), "F", "p"], rows, "class-distances", sortable=True)

    words = _("These are squared Mahalanobis distances between the means. F has {df1} and {df2} degrees of freedom.")
    sentences = [words.format(df1=tests.df1, df2=tests.df2)]
    if statistics.why_no_p:
        sentences.append(statistics.why_no_p.message)
    elif len(pairs) > 1:
        significant = int(np.count_nonzero(tests.p[pairs[:, 0], pairs[:, 1]] < SIGNIFICANT))
        words = _(
            "Pairs with p under 0.05: {count} of {pairs}, where chance alone would give about {expected:g}. No p is "
            "corrected for the number of pairs."
        )
        expected = SIGNIFICANT * len(pairs)
        sentences.insert(0, words.format(count=number(significant), pairs=number(len(pairs)), expected=expected))
    if len(pairs) > MOST_LISTED:
        sentences.append(_("The closest {count} pairs are listed.").format(count=number(MOST_LISTED)))
    return folded_section(_("Distances between the classes"), grid, join_sentences(*sentences))


def _about_eigenvalues(functions: Canonical) -> str:
    words = _("The classes account for {share:.1%} of the variance of function 1, which is its correlation squared.")
    explained = words.format(share=functions.correlations[0] ** 2)
    if len(functions.eigenvalues) == 1 or not functions.eigenvalues.any():
        return explained
    share = _("Function 1 carries {share:.1%} of the separation between the classes.").format(share=functions.shares[0])
    return join_sentences(share, explained)


def _about_wilks(statistics: Statistics) -> str:
    assert statistics.bartlett
    if statistics.why_no_p:
        return statistics.why_no_p.message
    p = statistics.bartlett.p.tolist()
    significant = _significant_functions(statistics)
    if significant == 0:
        words = _("{p} is not under 0.05, so these rows do not show that the classes' means differ.")
        return words.format(p=p_text(p[0]))
    differ = _("{p} is under 0.05, so the classes' means differ significantly.").format(p=p_text(p[0]))
    if len(p) == 1:
        return differ
    if significant == len(p):
        return join_sentences(differ, _("Every function adds significantly to those before it."))
    words = _("What is left after function {number} may be chance ({p}).")
    return join_sentences(differ, words.format(number=significant, p=p_text(p[significant])))


def _about_centroids(classes: Sequence[str], centroids: Floats) -> str:
    order = np.argsort(centroids, kind="stable")
    words = _(
        "A centroid is a class's mean score. On function 1 they span {distance:.2f} within-class standard deviations, "
        "from {lowest} to {highest}."
    )
    return words.format(distance=np.ptp(centroids), lowest=classes[order[0]], highest=classes[order[-1]])


def _significant_functions(statistics: Statistics) -> int:
    """The tests are taken in order, up to the first that is not significant."""
    assert statistics.bartlett
    return int(np.cumprod(statistics.bartlett.p < SIGNIFICANT).sum())


def _raw_coefficients(statistics: Statistics, functions: Canonical, names: Sequence[str]) -> ResultGrid:
    digits = Digits.of_rows(statistics.moments)
    digits = replace(digits, step=min(digits.step, SCORE_STEP))
    columns = list(map(digits.linear, functions.coefficients.T, functions.constants.tolist()))
    rows = list(zip([*names, _("(constant)")], *columns, strict=True))
    return ResultGrid(function_header(len(columns)), with_same_places(rows), "coefficients")


def _eigenvalues(functions: Canonical) -> ResultGrid:
    columns = [functions.eigenvalues, functions.shares, functions.cumulative_shares, functions.correlations]
    rows: list[list[Cell]] = []
    for at, (eigenvalue, share, cumulative, correlation) in enumerate(np.column_stack(columns).tolist(), 1):
        rows.append([str(at), aligned(eigenvalue), Percent(share), Percent(cumulative), aligned(correlation)])
    return ResultGrid([_("Function"), "λ", _("Share"), _("Cumulative"), _("Correlation")], rows, "eigenvalues")


def _wilks(statistics: Statistics, functions: Canonical) -> ResultGrid:
    assert statistics.bartlett
    count = len(functions.eigenvalues)
    rows: list[list[Cell]] = []
    for at, (log, chi2, df, p) in enumerate(zip(functions.log_wilks, *statistics.bartlett, strict=True), 1):
        tested = f"{at}–{count}" if at < count else str(at)
        rows.append([tested, float(np.exp(log)), aligned(float(chi2), 2), int(df), p_cell(float(p))])
    return ResultGrid([_("Functions"), "Λ", "χ²", "df", "p"], rows, "wilks")


def _classification_functions(analysis: Analysis) -> list[Part]:
    """The model's own w and b for each class, if its scores are linear."""
    model = analysis.deciding()
    scores = [model.discriminant(k) for k in range(len(model.classes))] if model.probabilistic else [None]
    if not family_of(model).weight_for_each_feature or not all(score and score.A is None for score in scores):
        return []
    grid = coefficient_grid(model, scores)
    return [
        *folded_section(
            _("Classification functions"),
            ResultGrid(grid.header, grid.rows, "classification-functions"),
            _("Work out each class's score as for the raw coefficients: the largest belongs to the likeliest class."),
        ),
        *coefficient_notes(model, scores),
    ]


def _fewer_functions(analysis: Analysis, statistics: Statistics) -> list[Part]:
    """Offers reduced-rank LDA if the later functions may be chance."""
    assert statistics.bartlett
    spec = analysis.document.spec
    useful = _significant_functions(statistics)
    if not 0 < useful < len(statistics.bartlett.p) or "dimensions" not in spec.options or spec.dimensions:
        return []
    title = Notice("", N_("Classify on the significant functions only ({count})"), count=useful)
    return [Remedy(title, {"dimensions": useful})]


def canonical_chart(statistics: Statistics) -> Chart | None:
    """The rows on the first two functions; or, if there is only one, its histograms."""
    functions = statistics.canonical
    if functions is None:
        return None
    dataset = statistics.data.features
    titles = [function_title(at, share) for at, share in enumerate(np.nan_to_num(functions.shares[:2]).tolist())]
    if len(titles) == 1:
        return histograms(_("Canonical scores"), titles[0], scores(statistics)[:, 0], dataset.labels, dataset.classes)

    classes, values = sample(statistics, MOST_POINTS)
    places = functions.scores(values)[:, :2]
    centroids = functions.scores(statistics.moments.means)[:, :2]
    styles = [dataset.classes[k] for k in statistics.data.members]
    series = [Series(s.name, s.colour, places[classes == k], line=False, marker=s.marker) for k, s in enumerate(styles)]
    series += [
        Series("", s.colour, centroids[k : k + 1], line=False, marker=s.marker, centroid=True)
        for k, s in enumerate(styles)
    ]
    x, y = (linear_axis(titles[at], np.append(places[:, at], centroids[:, at]), 0.06) for at in (0, 1))

    loadings = functions.structure[:, :2]
    shown = strongest(loadings)
    steps = loadings[shown] * [x.high - x.low, y.high - y.low]  # so that the angles are true on a square plot
    room = np.where(steps > 0, [x.high, y.high], [-x.low, -y.low])
    tips = steps * (0.7 * room / np.maximum(abs(steps), 1e-12)).min(initial=np.inf)
    arrows = [
        Label(statistics.features[statistics.kept[j]][:24], *tip) for j, tip in zip(shown, tips.tolist(), strict=True)
    ]
    return Chart(_("Canonical plot"), x, y, series, arrows=arrows)


# What the tables of statistics have in common.


def p_cell(p: float) -> Cell:
    """A p is never rounded on to a level that it is compared with, and one that is too small to compute is not 0."""
    if math.isnan(p):
        return None
    if p < SMALLEST_P:
        return "< 10⁻³⁰⁰"
    if p < STRICT:
        return Precise(p, STRICT - p)
    places = 3
    while round(p, places) in (SIGNIFICANT, STRICT) and round(p, places) != p:
        places += 1
    return aligned(p, places)


def df_cell(df: float) -> Cell:
    """The degrees of freedom of an approximation need not be whole."""
    return int(df) if float(df).is_integer() else Rounded(df, 2)


def p_text(p: float) -> str:
    """Such as "p = 0.079", with the digits of its cell."""
    return f"p {p_cell(p)}" if p < SMALLEST_P else f"p = {cell_text(p_cell(p), DIGITS)}"


def by_function(name: str, rows: Sequence[str], values: Floats) -> ResultGrid:
    cells = [[row, *map(aligned, own)] for row, own in zip(rows, values.tolist(), strict=True)]
    return ResultGrid(function_header(values.shape[1]), cells, name, sortable=True)


def function_header(count: int) -> list[str]:
    return [_("Function:"), *(str(at + 1) for at in range(count))]


def with_remedies(notice: Notice) -> list[Part]:
    return [Paragraph(notice.message), *notice.remedies]
