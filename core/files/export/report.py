"""The report of a fit: what is known about its model, and the files that give it to programs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from ...analysis.analysis import shows_sheet
from ...analysis.document import ReportForm, ReportSection, Scheme, View
from ...analysis.evaluation.predictions import Predictions, answer_notices
from ...analysis.permutation import finished_test
from ...analysis.standard_errors import standard_error_entries
from ...analysis.statistics import Statistics, statistics_of
from ...caching import cached_property
from ...content.elements import Content
from ...explanations.fractions import in_fractions, shown_model, why_decimals
from ...explanations.pages.short import fisher_content, has_simple_fractions, is_textbook_sized
from ...explanations.pages.working import probes_a_row
from ...fitting.model import Model
from ...fitting.notices import small_class_notices
from ...language import N_, _
from ...notices import Notice, Refusal, about
from ...pictures.sheets import sheet_of
from ...plane.build import build_scene
from ...plane.scene import Scene
from .. import spreadsheet
from ..disk import PathLike, write_bytes
from ..figures.options import Page
from ..origin import Origin
from ..saved.model import check_rows_allowed, model_report
from ..saved.problem import export_problem
from ..saved.statistics import statistics_entries
from ..saved.versions import encode
from .parameters import parameter_rows, statistics_rows
from .pictures import Plot
from .python import python_module
from .report_forms import usual_sections

REPORT_KEYS = {"train": "train", "holdout": "holdout", "test": "test", "folds": "cv", "loo": "cv"}  # by scheme
SMALL_PAGE = Page(width=4.6, height=2.0, dpi=220, font_size=8)  # of the short form's figure
SMALL_BANDS_PAGE = replace(SMALL_PAGE, width=5.4, height=2.8)  # along one feature, it has one plot above another
ROOMY_PAGE = Page(width=6.5, height=4.2)  # for either, where the answer leaves no room on its first page
PROBE_IS_A_ROW = Notice(
    "probe-is-a-row",
    N_(
        "The probe is one of the table's rows, so its values and its working are left out. Include the training rows "
        "to have them."
    ),
)
NO_FISHER = Notice(
    "no-fisher", N_("The report has no Fisher's direction, which needs Gaussians of 2 to 30 features with a full Σ.")
)
ROWS_NOT_LISTED = Notice(
    "rows-not-listed", N_("The report does not list the rows. Include the training rows (--with-rows) to have them.")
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
        notices = []
        could_list = self.form.short and "data" in self.sections and is_textbook_sized(self.scene.analysis.document)
        if "probe" in self.sections and self.hides_probe:
            notices.append(PROBE_IS_A_ROW)
        elif "probe" in (self.form.sections or ()) and self.scene.view.probe is None:
            notices.append(Notice("no-probe", N_("There is no probe, so the report has no answer for one.")))
        elif could_list and not self.may_list_rows:
            notices.append(ROWS_NOT_LISTED)
        if "fisher" in self.sections and not self.fisher:
            notices.append(NO_FISHER)
        return notices

    @cached_property
    def fisher(self) -> Content:
        return fisher_content(self.scene.analysis, self.view, self.may_list_rows)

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
            page = SMALL_BANDS_PAGE if scene.plane.line else SMALL_PAGE
            return Plot(_close_up(scene), page, self.may_list_rows)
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
