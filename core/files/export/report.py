"""The report of a fit: what it holds, its sections, and how it is written in each format."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

from ...analysis.analysis import shows_sheet
from ...analysis.document import ReportForm, ReportSection, Scheme, View
from ...analysis.evaluation.metrics import Metrics
from ...analysis.evaluation.predictions import Predictions, answer_notices
from ...analysis.permutation import finished_test
from ...analysis.standard_errors import standard_error_entries
from ...analysis.statistics import Statistics, statistics_of
from ...caching import cached_property
from ...content.charts import Chart
from ...content.elements import Content, Heading, Paragraph, ResultGrid
from ...content.pages import Part, Results
from ...content.printing import side_by_side
from ...explanations.fractions import in_fractions, shown_model, why_decimals
from ...explanations.losses import loss_content
from ...explanations.pages.compare import truth_content
from ...explanations.pages.correlations import correlation_sections
from ...explanations.pages.evaluate import confusion_grid, error_finding, errors_line, evaluation_results, scheme_title
from ...explanations.pages.permutation import permutation_section
from ...explanations.pages.principal import scree_results
from ...explanations.pages.probe import brief_probe_content, probe_content, probe_values
from ...explanations.pages.problem import roc_results
from ...explanations.pages.short import (
    LINE_WIDTH,
    data_content,
    has_simple_fractions,
    is_textbook_sized,
    main_steps_content,
)
from ...explanations.pages.standard_errors import standard_errors_section
from ...explanations.pages.statistics import pages, selection_section
from ...explanations.pages.summary import changed_settings, parameter_content, settings_in_use
from ...explanations.pages.wide import with_tables, without_wide_matrices
from ...explanations.pages.working import derivation_content, probes_a_row, without_proofs
from ...fitting.model import Model
from ...fitting.notices import small_class_notices
from ...language import N_, _
from ...notices import Notice, Refusal, Remedy, about, naming_flags
from ...pictures.sheets import sheet_of
from ...plane.build import build_scene
from ...plane.probing import probed
from ...plane.scene import Scene
from .. import spreadsheet
from ..disk import PathLike, write_bytes
from ..figures.options import Page
from ..origin import Origin
from ..saved.model import check_rows_allowed, model_report
from ..saved.problem import export_problem
from ..saved.statistics import statistics_entries
from ..saved.versions import encode
from . import documents
from .parameters import parameter_rows, statistics_rows
from .pictures import Plot, figure_bytes
from .python import python_module
from .report_forms import SECTIONS, usual_sections

REPORT_KEYS = {"train": "train", "holdout": "holdout", "test": "test", "folds": "cv", "loo": "cv"}  # by scheme
SMALL_PAGE = Page(width=4.6, height=2.0, dpi=220, font_size=8)  # of the short form's figure
MOST_PIXELS = 100  # rows of a table that is printed whole
FIRST_PIXELS = 20
ADVICE = ("default-model", "few-rows", "identifier", "small-class")  # notices that do not bear on the numbers
PROBE_IS_A_ROW = Notice(
    "probe-is-a-row",
    N_("The probe is one of the table's rows, so its answer is left out. Include the training rows to have it."),
)

ROWS_NOT_LISTED = Notice(
    "rows-not-listed", N_("The report does not list the rows. Include the training rows (--with-rows) to have them.")
)

FULL_ORDER: tuple[ReportSection, ...] = (
    *("settings", "data", "notices", "statistics", "working", "parameters", "probe", "evaluation"),
)
PAPER_ORDER: tuple[ReportSection, ...] = (  # with statistics, the results come before the working
    *("settings", "data", "notices", "statistics", "evaluation", "working", "parameters", "probe"),
)
SHORT_ORDER: tuple[ReportSection, ...] = (
    *("settings", "data", "working", "parameters", "probe", "evaluation", "statistics", "notices"),
)


@dataclass(frozen=True, eq=False)
class Report:
    """A scene, with what else is known about its model."""

    scene: Scene
    remarks: Sequence[Notice] = ()  # about the files that were read
    evaluations: dict[Scheme, Predictions] = field(default_factory=dict)  # beyond the training rows
    exact: bool = False  # whether to give fractions even where they are too long for the window
    statistics: Statistics | None = None
    with_rows: bool = False  # whether a file may hold training rows: a kernel's, the working's or the cases

    @property
    def form(self) -> ReportForm:
        return self.scene.view.report or ReportForm()

    @property
    def sections(self) -> frozenset[ReportSection]:
        """An evaluation that was asked for is among the usual ones. A real table's statistics replace its working."""
        if self.form.sections is not None:
            return self.form.sections
        document = self.scene.analysis.document
        usual = usual_sections(document, self.form.short)
        if self.statistics and not self.form.short and not is_textbook_sized(document):
            usual -= {"working"}
        return usual | {"evaluation"} if self.evaluations else usual

    @cached_property
    def view(self) -> View:
        """The scene's; but the short form has fractions wherever a book would."""
        if self.form.short and has_simple_fractions(self.scene.analysis):
            return replace(self.scene.view, exact=True)
        return self.scene.view

    @property
    def model(self) -> Model:
        model, _why_decimals = self._model_and_why_decimals
        return model

    @cached_property
    def _model_and_why_decimals(self) -> tuple[Model, Notice | None]:
        """The model, in fractions if they are wanted; and the reason, if it cannot have them."""
        analysis = self.scene.analysis
        view = self.view
        model = analysis.deciding()
        if not self.exact:
            return shown_model(analysis, view) or model, why_decimals(analysis, view)
        try:
            return in_fractions(model, analysis.document.dataset), None
        except Refusal as refusal:
            return model, refusal.notice

    @property
    def notices(self) -> list[Notice]:
        model, reason_for_decimals = self._model_and_why_decimals
        left_out = self.scene.analysis.document.dataset.left_out
        by_code = {notice.code: notice for predictions in self.evaluations.values() for notice in predictions.remarks}
        notices = [*self.remarks, *model.notices, *left_out.notices, *by_code.values()]
        if reason_for_decimals:
            notices.append(reason_for_decimals)
        if self.statistics:
            notices += self.statistics.notices
        return [*notices, *self.privacy_notices]

    @property
    def is_of_a_table(self) -> bool:
        """A drawing's points and a problem's distributions are made up, so they are nobody's secret."""
        return not self.scene.analysis.document.is_made_up

    @property
    def may_list_rows(self) -> bool:
        return self.with_rows or not self.is_of_a_table

    @property
    def hides_probe(self) -> bool:
        return not self.may_list_rows and probes_a_row(self.scene.analysis, self.scene.view)

    @property
    def omissions(self) -> list[Notice]:
        """Why a section that was chosen is not there, or a short answer lacks the few rows that it starts from."""
        if "probe" in self.sections and self.hides_probe:
            return [PROBE_IS_A_ROW]
        if "probe" in (self.form.sections or ()) and self.scene.view.probe is None:
            return [Notice("no-probe", N_("There is no probe, so the report has no answer for one."))]
        could_list = self.form.short and "data" in self.sections and is_textbook_sized(self.scene.analysis.document)
        return [ROWS_NOT_LISTED] if could_list and not self.may_list_rows else []

    @property
    def figure(self) -> Plot:
        """The plane stands in for a sheet of pictures that the model cannot give."""
        scene = replace(self.scene, view=replace(self.scene.view, side_by_side=()))  # a report is of one model
        if (
            shows_sheet(scene.analysis, scene.view)
            and sheet_of(scene.analysis, scene.view, self.may_list_rows).why_empty
        ):
            scene = build_scene(scene.analysis, replace(scene.view, sheet=None))
        if self.form.short:
            return Plot(_close_up(scene), SMALL_PAGE, self.may_list_rows)
        return Plot(scene, Page(), self.may_list_rows)

    @property
    def privacy_notices(self) -> list[Notice]:
        """Names the rows that can be read back even without `with_rows`."""
        return small_class_notices(self.model) if self.is_of_a_table else []

    @property
    def origin(self) -> Origin:
        return Origin.of(self.scene.analysis.document)

    @property
    def predictions_by_scheme(self) -> dict[Scheme, Predictions]:
        """The evaluations, after that on the training rows."""
        training = self.scene.analysis.predictions if self.model.is_estimated else None
        if not training:
            return self.evaluations
        return {Scheme("train"): training} | self.evaluations

    @property
    def predictions_by_key(self) -> dict[str, Predictions]:
        """The same, by their keys in JSON."""
        return {REPORT_KEYS[scheme.kind]: predictions for scheme, predictions in self.predictions_by_scheme.items()}

    @property
    def pair(self) -> tuple[int, int]:
        """The classes whose log odds are shown."""
        return self.scene.analysis.pair(self.scene.view.pair)

    def for_people(self) -> Report:
        """With what its sections need. An evaluation that people read always has a held-out error."""
        report = self
        if "statistics" in self.sections and not self.statistics:
            report = report.with_statistics()
        return report.with_held_out_error() if "evaluation" in self.sections else report

    def with_held_out_error(self) -> Report:
        """By five folds, unless it has one; or with a notice of why the rows do not allow it."""
        if not self.model.is_estimated or any(scheme.kind != "train" for scheme in self.evaluations):
            return self
        if any(notice.code == "no-held-out-error" for notice in self.remarks):
            return self
        scheme = Scheme(seed=self.scene.view.scheme.seed)
        try:
            predictions = self.scene.analysis.evaluation(scheme).predictions
        except Refusal as refusal:
            wording = N_("There is no held-out error, and the error on the training rows is too hopeful. {reason}")
            return replace(self, remarks=[*self.remarks, Notice("no-held-out-error", wording, reason=refusal.notice)])
        return replace(self, evaluations=self.evaluations | {scheme: predictions})

    def with_statistics(self) -> Report:
        """With the statistics of a discriminant analysis, or with a notice of why there are none."""
        try:
            return replace(self, statistics=statistics_of(self.scene.analysis))
        except Refusal as refusal:
            return replace(self, remarks=[*self.remarks, refusal.notice])

    def json(self, with_rows: bool = False) -> bytes:
        """The report for programs. What is printed never has the training rows; only a file may."""
        analysis = self.scene.analysis
        statistics = None
        if self.statistics:
            statistics = statistics_entries(analysis, with_rows) | standard_error_entries(analysis, self.pair)
        entries = model_report(self.model, self.notices, self.predictions_by_key, statistics, with_rows, self.origin)
        for scheme in self.evaluations:
            test = finished_test(analysis, scheme)
            if test:
                entries["evaluation"][REPORT_KEYS[scheme.kind]] |= test.entry()
        return encode(entries)


def _close_up(scene: Scene) -> Scene:
    """In a small figure of a drawing's whole frame, a few points would be specks. A range that was chosen stays."""
    dataset = scene.analysis.document.dataset
    if scene.view.bounds or dataset.frame is None or not scene.plane.plain or scene.plane.line:
        return scene
    bounds = scene.plane.extent(dataset)
    probe = scene.view.probe or {}
    x, y = (probe.get(column.name) for column in scene.plane.columns)
    if x is not None and y is not None and not (bounds.left < x < bounds.right and bounds.bottom < y < bounds.top):
        return scene
    return replace(scene, view=replace(scene.view, bounds=bounds))


def evaluated_report(scene: Scene, remarks: Sequence[Notice], scheme: Scheme | None, held_out: bool = False) -> Report:
    """With the model judged on its test rows, if it has any, and by a scheme, if its rows allow that.

    With `held_out` and neither of those, it is judged by five folds.
    """
    document = scene.analysis.document
    schemes = [Scheme("test")] if document.test is not None else []
    if scheme and scheme not in schemes:
        schemes.append(scheme)
    evaluations = {}
    notices = list(remarks)
    for one in schemes:
        try:
            evaluations[one] = scene.analysis.evaluation(one).predictions
        except Refusal as refusal:
            notices.append(refusal.notice)
    if document.test is not None and Scheme("test") in evaluations:
        of_test = answer_notices(scene.analysis.deciding(), document.test, evaluations[Scheme("test")])
        notices += [about(_("Test file"), notice) for notice in of_test]
    report = Report(scene, notices, evaluations)
    return report.with_held_out_error() if held_out else report


# The sections of a report for people


def report_sections(report: Report, charts: bool) -> dict[str, Results]:
    """Those that were chosen, but for the figure. `charts` says whether the evaluations and the Σs have theirs."""
    short = report.form.short
    makers: dict[ReportSection, Callable[[], Results]] = {
        "settings": lambda: _brief_settings(report) if short else _settings_section(report),
        "data": lambda: data_content(report.scene.analysis, report.may_list_rows),
        "notices": lambda: [Paragraph(notice.message) for notice in _notices_to_print(report)],
        "working": lambda: _working_section(report),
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
    if report.hides_probe:
        return [Paragraph(PROBE_IS_A_ROW.message)]
    if report.form.short:
        decision, *reasons = brief_probe_content(model, row, report.pair)
        return [decision, *probe_values(model, row), *side_by_side(reasons, LINE_WIDTH)]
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


# The writers, which formats.py lists. Each returns the notices that `report.notices` does not have.


def write_json(path: PathLike, report: Report) -> list[Notice]:
    check_rows_allowed(path, report.model.spec, report.with_rows)
    write_bytes(path, report.json(report.with_rows))
    return []


def write_csv(path: PathLike, report: Report) -> list[Notice]:
    parameters = parameter_rows(model_report(report.model, report.notices, {}, origin=report.origin))
    statistics = statistics_rows(report.scene.analysis) if report.statistics else ()
    spreadsheet.write_csv(path, chain(parameters, statistics))
    return []


def write_python(path: PathLike, report: Report) -> list[Notice]:
    write_bytes(path, python_module(report.model, report.notices, report.origin).encode())
    return []


def write_problem(path: PathLike, report: Report) -> list[Notice]:
    return export_problem(path, report.model, report.scene.analysis.document.dataset, report.origin)


def paper(report: Report, self_contained: bool) -> documents.Paper:
    """The figure starts a full report, and ends a short one.

    Where pictures become files beside the document, a full report has them only if they were asked for.
    """
    known = {notice.message for notice in report.notices}
    report = report.for_people()
    notices = [notice for notice in (*report.notices, *report.omissions) if notice.message not in known]
    with naming_flags(named=False):  # its reader has no command line
        sections = report_sections(report, charts=self_contained or bool(report.statistics))
    if "figure" in report.sections and (self_contained or report.form != ReportForm()):
        png, font_notices = figure_bytes(report.figure)
        notices += font_notices
        picture = documents.embedded_picture(png, "" if report.form.short else report.model.title)
        if report.form.short and sections:
            last = list(sections)[-1]
            sections[last] = [*sections[last], picture]
        else:
            sections = {"": [picture], **sections}
    return documents.Paper(report.model.title, sections, report.scene.analysis.class_labels, notices)
