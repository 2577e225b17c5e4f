"""`statistics`: the tables of a discriminant analysis."""

from __future__ import annotations

from typing import Any

from ..analysis.analysis import Analysis
from ..analysis.document import Document
from ..analysis.outliers import scores
from ..analysis.standard_errors import standard_error_entries
from ..analysis.statistics import statistics_of
from ..arrays import Floats
from ..content.elements import Content
from ..content.pages import as_content
from ..content.plain import plain_text
from ..data.dataset import Dataset
from ..explanations.pages.standard_errors import standard_errors_section
from ..explanations.pages.statistics import pages
from ..files.saved.statistics import casewise_entries, statistics_entries
from ..fitting.fit import fit
from ..fitting.spec import ModelSpec
from ..fitting.suited import default_model
from ..notices import warn
from .arguments import check_type, checked_spec, notebook_html
from .model import unused_notices


class StatisticsResult(dict[str, Any]):
    """The `statistics` of a report, which prints as its tables."""

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(statistics_entries(analysis))
        self.update(standard_error_entries(analysis, analysis.deciding().pair))
        self._analysis = analysis

    @property
    def scores(self) -> Floats | None:
        """(N, R): every row's canonical scores; NaN for a row with a gap, and None if there are no functions."""
        found = statistics_of(self._analysis)
        return scores(found) if found.canonical else None

    @property
    def casewise(self) -> dict[str, Any]:
        """By column: every row's `class`, `predicted`, `posterior`, `distance2`, `typicality` and `scores`."""
        return casewise_entries(self._analysis)

    def _content(self) -> Content:
        content = as_content(standard_errors_section(self._analysis, self._analysis.deciding().pair))
        for _title, page in pages(with_rows=False).values():
            content += as_content(page(self._analysis))
        return content

    def __repr__(self) -> str:
        return plain_text(self._content()).rstrip("\n")

    def _repr_html_(self) -> str:
        return notebook_html(self._content())


def statistics(data: Dataset, spec: ModelSpec | None = None) -> StatisticsResult:
    """The canonical analysis, its tests, Box's M, each feature's F and the cases. Each notice is a `NoticeWarning`.

    spec: chooses the features and the classes. Logistic regression adds its standard errors, under "logistic".
    """
    check_type("data", data, Dataset)
    spec = checked_spec(spec, data)
    model = fit(data, spec)
    full_spec, _notices = default_model(data, spec)
    analysis = Analysis(Document(data, full_spec), model)
    warn([*unused_notices(data, spec, model), *statistics_of(analysis).notices])
    return StatisticsResult(analysis)
