"""A histogram for each class, of the rows' places along one direction."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Integers
from ..content.charts import Chart, Series, linear_axis
from ..data.columns import ClassLabel
from ..language import _


def histograms(title: str, along: str, places: Floats, labels: Integers, classes: Sequence[ClassLabel]) -> Chart:
    """`labels` are positions in `classes`. A row with any other label, or without a place, is left out."""
    used = ~np.isnan(places) & (labels >= 0)
    places, labels = places[used], labels[used]
    edges = np.histogram_bin_edges(places, int(np.clip(2.5 * np.sqrt(len(places)), 10, 60)))
    series = []
    for k, label in enumerate(classes):
        if (counts := np.histogram(places[labels == k], edges)[0]).any():
            first, last = np.flatnonzero(counts)[[0, -1]]
            outline = np.column_stack(
                [edges[first : last + 2].repeat(2), np.pad(counts[first : last + 1].repeat(2), 1)]
            )
            series.append(Series(label.name, label.colour, outline, filled=True))
    heights = np.concatenate([[5.0], *(one.points[:, 1] for one in series)])
    return Chart(title, linear_axis(along, edges), linear_axis(_("Rows"), heights, from_zero=True), series)
