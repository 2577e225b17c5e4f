"""Principal components in words: the scree plot, how they were found, and w and b for the raw columns."""

from __future__ import annotations

import numpy as np

from ...analysis.analysis import Analysis
from ...content.charts import Axis, Chart, Series
from ...content.elements import Cell, Content, Fold, Formula, Grid, Heading, Paragraph
from ...content.numbers import number
from ...content.pages import Results, captioned
from ...data.columns import COLOURS, MARKERS
from ...fitting.model import Model
from ...fitting.steps.principal import PrincipalComponents
from ...language import _, join_sentences
from ...notices import Refusal
from ...plane.principal import NO_PRINCIPAL_PLANE, principal_projection

FEWEST_PLOTTED = 10  # components, if there are so many
MOST_MARKED = 40
MOST_LISTED = 10


def scree_results(step: PrincipalComponents | None, chosen: bool = True) -> Results:
    """`chosen` says whether the model uses the step's components."""
    if step is None:
        return []
    if chosen:
        words = _finding(step)
    else:
        wording = _("The first two principal components hold {share} of the variance. The model uses every feature.")
        words = wording.format(share=_percent(step.shares[:2].sum()))
    caution = _("Components ignore the classes, so a small one may be the one that tells them apart.")
    return [Paragraph(words), *captioned(scree_chart(step, chosen), caution)]


def scree_of(analysis: Analysis) -> Chart:
    """Of the model's own components, or of those that it would have."""
    if analysis.model and analysis.model.principal:
        return scree_chart(analysis.model.principal)
    plane = principal_projection(analysis)
    if plane is None:
        raise Refusal("bad-setting", NO_PRINCIPAL_PLANE)
    return scree_chart(plane.step, chosen=False)


def scree_chart(step: PrincipalComponents, chosen: bool = True) -> Chart:
    count = min(len(step.shares), max(FEWEST_PLOTTED, 2 * step.count if chosen else 0))
    numbers = np.arange(1, count + 1)
    shares = step.shares[:count]
    cumulative = np.column_stack([numbers, shares.cumsum()])
    marked = count <= MOST_MARKED
    series = [
        Series(_("Each"), COLOURS[0], np.column_stack([numbers, shares]), marker=MARKERS[0] if marked else None),
        Series(_("Cumulative"), COLOURS[1], cumulative, marker=MARKERS[1] if marked else None),
    ]
    guides = []
    if chosen:
        name = _("Kept: {count}").format(count=step.count)
        series.append(Series(name, None, cumulative[[step.count - 1]], line=False, marker=MARKERS[0], centroid=True))
        guides.append(np.array([[step.count, 0.0], [step.count, 1.0]]))
    every = next(size for size in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000) if count / size <= 10)
    ticks = [(float(n), str(n)) for n in range(every, count + 1, every)]
    x = Axis(_("Principal component"), 0.5, count + 0.5, ticks)
    y = Axis(_("Share of the variance"), -0.04, 1.06, [(share, f"{share:.0%}") for share in (0, 0.25, 0.5, 0.75, 1)])
    return Chart(_("Scree plot"), x, y, series, guides)


def _finding(step: PrincipalComponents) -> str:
    wording = _("Principal components kept: {count}, with {share} of the variance of {features} features.")
    share = _percent(step.shares[: step.count].sum())
    return wording.format(count=step.count, share=share, features=number(len(step.sources)))


def _percent(share: float) -> str:
    """Only the whole is called 100%."""
    if share > 1 - 1e-12:
        return "100%"
    if share > 0.9999:
        return ">99.99%"
    return f"{share:.2%}" if share >= 0.0001 else "<0.01%"


def principal_working(model: Model) -> Content:
    """What comes before the first step of the model's own derivation."""
    step = model.principal
    if step is None:
        return []
    how = _(
        "Take the mean m of the training rows, and their covariance S, without regard to the classes and without "
        "standardising. The eigenvectors of S with the largest eigenvalues λ are the columns of V. Every fold of an "
        "evaluation finds its own."
    )
    rows: list[list[Cell]] = []
    for j in range(min(step.count, MOST_LISTED)):
        shares = _percent(step.shares[j]), _percent(step.shares[: j + 1].sum())
        rows.append([step.columns[j].name, float(step.variances[j]), *shares])
    if step.count > MOST_LISTED:
        rows.append(["⋮"] * 4)
    return [
        Heading(_("First, the principal components")),
        Paragraph(how),
        Formula(r"S=\frac{1}{N}\sum_n(x_n-m)(x_n-m)^T"),
        Formula(r"S\,v_j=\lambda_j v_j"),
        Formula(r"\mathrm{PC}_j=v_j^T(x-m)"),
        Grid(["", "λ", _("Share of the variance"), _("Cumulative")], rows),
        Paragraph(join_sentences(_finding(step), _("From here on, x stands for those components."))),
    ]


def raw_weights_content(model: Model, pair: tuple[int, int]) -> Content:
    """z on the raw columns, if it is linear in them."""
    z = model.on_raw_columns(model.contrast(*pair)) if model.principal else None
    if z is None:
        return []

    def table() -> Content:
        rows: list[list[Cell]] = [[name, w] for name, w in zip(model.raw_features, z.w.tolist(), strict=True)]
        words = _(
            "The same z, for rows as they stand in the table: the weights are V w, and the bias is {b} − (V w)·m."
        )
        grid = Grid([_("Feature"), "w"], [[_("(constant)"), z.b], *rows])
        return [Paragraph(words.format(b=model.symbols.bias)), grid]

    return [Fold(_("w and {b} for the raw columns").format(b=model.symbols.bias), table, "raw")]
