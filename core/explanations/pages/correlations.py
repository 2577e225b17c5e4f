"""A model's covariances as heat maps of correlations, where they have too many features to be read as numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...content.charts import Chart, HeatMap, correlation_chart
from ...content.elements import Paragraph
from ...content.numbers import aligned, number
from ...content.pages import Part
from ...fitting.model import Model
from ...language import _, join_sentences
from ...models.covariance import Covariance
from ...models.densities.density import Density
from ...models.predictive import StudentT
from ..notation import MOST_ACROSS

MOST_FEATURES = 1024
MOST_IN_A_REPORT = 6


class NamedCovariance(NamedTuple):
    owner: str  # a class, or a component of one; "" if all share it
    classes: Sequence[str]  # that have it
    features: Sequence[str]
    covariance: Covariance

    def chart(self) -> Chart:
        """Of very many features, every second, third and so on."""
        shown = range(0, len(self.features), math.ceil(len(self.features) / MOST_FEATURES))
        sigma = self.covariance.marginal(shown).matrix
        deviations = np.sqrt(sigma.diagonal())
        title = _("Correlations of the shared Σ")
        if self.owner:
            title = _("Correlations in {name}").format(name=self.owner)
        if len(shown) < len(self.features):
            title = _("{title}: one feature in {step}").format(title=title, step=shown.step)
        return correlation_chart(title, [self.features[j] for j in shown], sigma / deviations / deviations[:, None])

    def section(self) -> list[Part]:
        chart = self.chart()
        assert chart.heat
        meaning = _(
            "In the model, red pairs rise together within a class; in blue pairs, one falls as the other rises."
        )
        return [chart, Paragraph(join_sentences(meaning, correlation_range(chart.heat)))]


def covariances_of(model: Model) -> list[NamedCovariance]:
    """Those that have correlations: the shared one, or each class's, or each component's."""
    found = []
    for factor in model.kept_factors:
        features = factor.names
        for name, density in zip(model.classes, factor.densities, strict=True):
            covariances = _covariances(density)
            for m, covariance in enumerate(covariances, 1):
                owner = name if len(covariances) == 1 else _("{name}, component {m}").format(name=name, m=m)
                if len(features) > 1 and not covariance.diagonal:
                    found.append(NamedCovariance(owner, [name], features, covariance))
    if len(found) > 1 and all(found[0].covariance.equals(other.covariance) for other in found):
        return [found[0]._replace(owner="", classes=model.classes)]
    return found


def _covariances(density: Density) -> list[Covariance]:
    if isinstance(density, StudentT):
        return [density.covariance]
    return [normal.covariance for _weight, normal in density.components()]


def wide_covariances(model: Model | None) -> list[NamedCovariance]:
    """Only if they are too wide to be written out."""
    if model is None or len(model.features) <= MOST_ACROSS:
        return []
    return covariances_of(model)


def correlation_sections(model: Model) -> list[Part]:
    covariances = wide_covariances(model)
    parts = [part for covariance in covariances[:MOST_IN_A_REPORT] for part in covariance.section()]
    if len(covariances) > MOST_IN_A_REPORT:
        wording = _("These are the first {shown} of {count} covariances.")
        parts.append(Paragraph(wording.format(shown=MOST_IN_A_REPORT, count=len(covariances))))
    return parts


def correlation_range(heat: HeatMap) -> str:
    pairs = [
        _("{r} ({first} and {second})").format(first=first, second=second, r=number(aligned(r, 2)))
        for first, second, r in heat.extremes()
    ]
    if not pairs:
        return ""
    return _("The correlations run from {lowest} to {highest}.").format(highest=pairs[0], lowest=pairs[1])
