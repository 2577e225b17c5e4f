"""The sections that `--statistics` and `--stepwise` add to a report."""

from ..content.pages import Results
from ..explanations.pages.statistics import PAGES, selection_section
from ..language import _
from .report import Report


def statistics_sections(report: Report) -> dict[str, Results]:
    if report.statistics:
        return {_(title): page(report.scene.analysis) for title, page in PAGES.values()}
    return {_("Features"): selection_section(report.model.selection)} if report.model.selection else {}
