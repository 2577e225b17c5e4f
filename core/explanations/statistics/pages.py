"""The pages of statistics, and their charts by name."""

from collections.abc import Callable

from ...analysis.analysis import Analysis
from ...analysis.outliers import distances
from ...analysis.statistics import Statistics
from ...content.charts import Chart
from ...content.pages import Part
from ...language import N_
from .assumptions import assumptions_page, quantile_chart
from .canonical import canonical_chart, canonical_page
from .features import f_chart, features_page, weights_chart

PAGES: dict[str, tuple[str, Callable[[Analysis], list[Part]]]] = {
    "canonical": (N_("Canonical analysis"), canonical_page),
    "assumptions": (N_("Assumptions"), assumptions_page),
    "importance": (N_("Features"), features_page),
}
CHARTS: dict[str, Callable[[Statistics], Chart | None]] = {
    "canonical": canonical_chart,
    "quantiles": lambda statistics: (found := distances(statistics)) and quantile_chart(statistics, found),
    "f": f_chart,
    "weights": weights_chart,
}
