"""A report for people: each of its sections, short or full, and the manuscript that they make."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import zip_longest

from ...analysis.document import ReportForm, ReportSection, Scheme
from ...analysis.evaluation.metrics import Metrics
from ...analysis.permutation import finished_test
from ...content.charts import Chart
from ...content.elements import Content, Heading, Paragraph, ResultGrid
from ...content.pages import Part, Results, as_content
from ...content.printing import packed_on_lines
from ...content.word import page_share
from ...explanations.losses import loss_content
from ...explanations.pages.compare import truth_content
from ...explanations.pages.correlations import correlation_sections
from ...explanations.pages.evaluate import confusion_grid, error_finding, errors_line, evaluation_results, scheme_title
from ...explanations.pages.permutation import permutation_section
from ...explanations.pages.principal import scree_results
from ...explanations.pages.probe import brief_probe_content, probe_content, probe_decision, probe_values
from ...explanations.pages.problem import roc_results
from ...explanations.pages.short import (
    LINE_WIDTH,
    data_content,
    is_textbook_sized,
    main_steps_content,
)
from ...explanations.pages.standard_errors import standard_errors_section
from ...explanations.pages.statistics import pages, selection_section
from ...explanations.pages.summary import changed_settings, parameter_content, settings_in_use
from ...explanations.pages.wide import with_tables, without_wide_matrices
from ...explanations.pages.working import derivation_content, without_proofs
from ...language import _
from ...notices import Notice, Remedy, naming_flags
from ...plane.probing import probed
from . import documents
from .pictures import Plot, figure_bytes
from .report import PROBE_IS_A_ROW, ROOMY_PAGE, Report
from .report_forms import SECTIONS

MOST_PIXELS = 100  # rows of a table that is printed whole
FIRST_PIXELS = 20
PAGE_INCHES = 12.6  # the height of a figure that would fill a page, once Word has scaled it
ADVICE = ("default-model", "few-rows", "identifier", "small-class")  # notices that do not bear on the numbers
FULL_ORDER: tuple[ReportSection, ...] = (
    *("settings", "data", "notices", "statistics", "working", "fisher", "parameters", "probe", "evaluation"),
)
PAPER_ORDER: tuple[ReportSection, ...] = (  # with statistics, the results come before the working
    *("settings", "data", "notices", "statistics", "evaluation", "working", "fisher", "parameters", "probe"),
)
SHORT_ORDER: tuple[ReportSection, ...] = (
    *("settings", "data", "working", "fisher", "parameters", "probe", "evaluation", "statistics", "notices"),
)


def manuscript(report: Report, self_contained: bool) -> documents.Manuscript:
    """The figure starts a full report, and ends a short one.

    Where pictures become files beside the document, a full report has them only if they were asked for.
    """
    known = {notice.message for notice in report.notices}
    report = report.for_people()
    notices = [notice for notice in (*report.notices, *report.omissions) if notice.message not in known]
    with naming_flags(named=False):  # its reader has no command line
        sections = report_sections(report, charts=self_contained or bool(report.statistics))
    if "figure" in report.sections and (self_contained or report.form != ReportForm()):
        png, font_notices = figure_bytes(_figure_after(report, sections))
        notices += font_notices
        picture = documents.embedded_picture(png, "" if report.form.short else report.model.title)
        if report.form.short and sections:
            last = list(sections)[-1]
            sections[last] = [*sections[last], picture]
        else:
            sections = {"": [picture], **sections}
    return documents.Manuscript(report.model.title, sections, report.scene.analysis.class_labels, notices)


def _figure_after(report: Report, sections: dict[str, Results]) -> Plot:
    """A short report's figure is small only for the sake of fitting on its first page."""
    figure = report.figure
    if not report.form.short:
        return figure
    filled = page_share({title: as_content(results) for title, results in sections.items()})
    fits = filled + figure.page.height / PAGE_INCHES <= 1
    return figure if fits else replace(figure, page=ROOMY_PAGE)


def report_sections(report: Report, charts: bool) -> dict[str, Results]:
    """Those that were chosen, but for the figure. `charts` says whether the evaluations and the Σs have theirs."""
    short = report.form.short
    makers: dict[ReportSection, Callable[[], Results]] = {
        "settings": lambda: _brief_settings(report) if short else _settings_section(report),
        "data": lambda: data_content(report.scene.analysis, report.may_list_rows),
        "notices": lambda: [Paragraph(notice.message) for notice in _notices_to_print(report)],
        "working": lambda: _working_section(report),
        "fisher": lambda: report.fisher if short or "working" not in report.sections else [],  # a full working has it
        "parameters": lambda: _parameters_section(report, charts),
        "probe": lambda: probe_section(report),
        "evaluation": lambda: _brief_evaluation(report) if short else _evaluation_section(report, charts),
    }
    order = FULL_ORDER
    if short:
        order = SHORT_ORDER
    elif report.statistics:
        order = PAPER_ORDER

    sections: dict[str, Results] = {}
    for name in order:
        if name == "statistics":
            sections |= statistics_sections(report) if report.statistics or "parameters" in report.sections else {}
        elif name in report.sections:
            title, results = _titled(name, makers[name](), short)
            sections[title] = [*sections.get(title, ()), *results]
    if short and "" in sections:
        sections[""] = _run_together(sections[""])
    return _without_repeats(sections, {notice.message for notice in report.notices})


def _titled(name: ReportSection, results: Results, short: bool) -> tuple[str, Results]:
    """The short form starts without a heading, and its answer is headed by the decision."""
    if short and name in ("settings", "data"):
        return "", results
    if short and name == "probe" and results and isinstance(results[0], Heading):
        return results[0].text, results[1:]
    return _(SECTIONS[name]), results


def _run_together(given: Results) -> Results:
    """The settings and the classes share a line, where room is short."""
    match given:
        case [Paragraph(settings), Paragraph(classes), *rest]:
            return [Paragraph(_("; ").join([settings.rstrip(".。"), classes])), *rest]
    return given


def _without_repeats(sections: dict[str, Results], notices: set[str]) -> dict[str, Results]:
    """Each notice is told once, and no heading is doubled or left with nothing under it."""
    told: set[str] = set()
    kept: dict[str, Results] = {}
    for title, results in sections.items():
        printed = [part for part in results if not isinstance(part, Remedy)]
        parts: list[Part] = []
        for part, following in zip_longest(printed, printed[1:]):
            notice = part.text if isinstance(part, Paragraph) and part.text in notices else None
            if notice not in told:
                parts.append(part)
            elif parts and isinstance(parts[-1], Heading) and isinstance(following, Heading | Chart | None):
                parts.pop()
            if notice:
                told.add(notice)
        if parts and parts[0] == Heading(title):
            del parts[0]
        if parts:
            kept[title] = parts
    return kept


def probe_section(report: Report) -> Content:
    """What the Probe tab shows; or nothing, if there is no probe."""
    model, row = probed(report.model, report.scene.view)
    if row is None:
        return []
    if report.hides_probe:  # even a posterior could be solved for x
        return [probe_decision(model, row), Paragraph(PROBE_IS_A_ROW.message)]
    if report.form.short:
        decision, *reasons = brief_probe_content(model, row, report.pair)
        return [decision, *probe_values(model, row), *packed_on_lines(reasons, LINE_WIDTH)]
    return [*probe_values(model, row), *probe_content(model, row, report.pair)]


def statistics_sections(report: Report) -> dict[str, Results]:
    """The sections that `--statistics` and `--stepwise` add."""
    if report.statistics:
        analysis = report.scene.analysis
        sections: dict[str, Results] = {_("Standard errors"): standard_errors_section(analysis, report.pair)}
        sections |= {_(title): page(analysis) for title, page in pages(report.may_list_rows).values()}
        return {title: _with_few_pixels(results, report.model.pixels) for title, results in sections.items()}
    if report.model.selection:
        return {_("Features"): selection_section(report.model.selection)}
    return {}


def _with_few_pixels(results: Results, pixels: Collection[str]) -> Results:
    """Nobody reads a table with a row for each of hundreds of pixels, so only its start is printed."""
    parts: list[Part] = []
    for part in results:
        if isinstance(part, ResultGrid) and len(part.rows) > MOST_PIXELS and part.rows[0][0] in pixels:
            wording = _("These are the first {shown} of {count} rows. A .json report has the statistics in full.")
            parts.append(replace(part, rows=part.rows[:FIRST_PIXELS]))
            parts.append(Paragraph(wording.format(shown=FIRST_PIXELS, count=len(part.rows))))
        else:
            parts.append(part)
    return parts


def _settings_section(report: Report) -> Results:
    lines = report.origin.lines()
    credit = report.scene.analysis.document.credit
    if credit:
        lines.append(_(credit))
    return [*map(Paragraph, lines), *settings_in_use(report.model.for_saving())]


def _brief_settings(report: Report) -> Results:
    """The source of the data, the settings that are not the usual ones, and any losses."""
    document = report.scene.analysis.document
    lines = [changed_settings(report.model.for_saving(), document.spec.given), _(document.credit)]
    lists_rows = "data" in report.sections and report.may_list_rows and is_textbook_sized(document)
    if report.origin.data_file and not lists_rows:
        lines.insert(0, _("Data: {name}").format(name=report.origin.data_file))
    line = _("; ").join(filter(None, lines))
    return [*([Paragraph(line)] if line else []), *loss_content(report.model)]


def _notices_to_print(report: Report) -> list[Notice]:
    """The short form has only those that bear on its numbers."""
    if not report.form.short:
        return report.notices
    notices = [*report.model.notices, *report.scene.analysis.document.dataset.left_out.notices]
    return [notice for notice in notices if notice.code not in ADVICE]


def _working_section(report: Report) -> Results:
    analysis = report.scene.analysis
    if report.form.short:
        return main_steps_content(analysis, report.view, report.may_list_rows)
    working = derivation_content(analysis, report.view, with_rows=report.may_list_rows)
    return working if "algebra" in report.sections else without_wide_matrices(without_proofs(working))


def _parameters_section(report: Report, charts: bool) -> Results:
    parameters = with_tables(parameter_content(report.model), report.model)
    if report.form.short:
        return parameters
    section = [*scree_results(report.model.principal), *parameters]
    if charts:
        section += roc_results(report.model, report.scene.analysis.class_labels)
        section += correlation_sections(report.model)
    return section


def _evaluation_section(report: Report, charts: bool) -> Results:
    """Beside a held-out error, that on the training rows has only its counts."""
    analysis = report.scene.analysis
    by_scheme = report.predictions_by_scheme
    section: list[Part] = []
    for scheme, predictions in by_scheme.items():
        if scheme.kind == "train" and len(by_scheme) > 1:
            section += _findings(report, scheme)
        else:
            section += evaluation_results(scheme, predictions, analysis.document, charts and scheme.kind != "train")
        section += permutation_section(finished_test(analysis, scheme))
    return [*section, *truth_content(analysis)]


def _brief_evaluation(report: Report) -> Results:
    return [part for scheme in report.predictions_by_scheme for part in _findings(report, scheme)]


def _findings(report: Report, scheme: Scheme) -> Results:
    metrics = Metrics(report.predictions_by_scheme[scheme])
    heading = Heading(scheme_title(scheme, report.scene.analysis.document.test))
    return [heading, Paragraph(error_finding(metrics)), Paragraph(errors_line(metrics)), confusion_grid(metrics)]
