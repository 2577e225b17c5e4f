"""Everything that an export says about a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...analysis.document import Scheme
from ...analysis.evaluation.predictions import Predictions, answer_notices
from ...analysis.statistics import Statistics, statistics_of
from ...caching import cached_property
from ...content.pages import Results
from ...explanations.fractions import in_fractions, shown_model, why_decimals
from ...explanations.pages.statistics import PAGES, selection_section
from ...fitting.model import Model
from ...fitting.notices import small_class_notices
from ...language import N_, _
from ...notices import Notice, Refusal, about
from ...plane.scene import Scene
from ..origin import Origin
from ..saved.model import model_report
from ..saved.statistics import statistics_entries
from ..saved.versions import encode

REPORT_KEYS = {"train": "train", "holdout": "holdout", "test": "test", "folds": "cv", "loo": "cv"}


@dataclass(frozen=True, eq=False)
class Report:
    """A scene, with what else is known about its model."""

    scene: Scene
    remarks: Sequence[Notice] = ()  # about the files that were read
    evaluations: dict[Scheme, Predictions] = field(default_factory=dict)  # beyond the training rows
    exact: bool = False  # whether to give fractions even where they are too long for the window
    statistics: Statistics | None = None
    with_rows: bool = False  # whether a file may hold training rows: a kernel's, or a table's in the working

    @property
    def model(self) -> Model:
        return self._shown[0]

    @cached_property
    def _shown(self) -> tuple[Model, Notice | None]:
        """The model, in fractions if they are wanted; and why it is not."""
        analysis, view = self.scene.analysis, self.scene.view
        model = analysis.deciding()
        if not self.exact:
            return shown_model(analysis, view) or model, why_decimals(analysis, view)
        try:
            return in_fractions(model, analysis.document.dataset), None
        except Refusal as refusal:
            return model, refusal.notice

    @property
    def notices(self) -> list[Notice]:
        remarks = {notice.code: notice for counted in self.evaluations.values() for notice in counted.remarks}
        statistical = self.statistics.notices if self.statistics else []
        about_fractions = filter(None, [self._shown[1]])
        return [*self.remarks, *self.model.notices, *remarks.values(), *about_fractions, *statistical, *self.given_away]

    @property
    def of_a_table(self) -> bool:
        """A drawing's points and a problem's distributions are made up, so they are nobody's secret."""
        return not self.scene.analysis.document.is_made_up

    @property
    def given_away(self) -> list[Notice]:
        """Names the rows that can be read back even without `with_rows`."""
        return small_class_notices(self.model) if self.of_a_table else []

    @property
    def origin(self) -> Origin:
        return Origin.of(self.scene.analysis.document)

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
        """Or with a notice of why there are none."""
        try:
            return replace(self, statistics=statistics_of(self.scene.analysis))
        except Refusal as refusal:
            return replace(self, remarks=[*self.remarks, refusal.notice])

    @property
    def predictions_by_scheme(self) -> dict[Scheme, Predictions]:
        training = self.scene.analysis.predictions if self.model.is_estimated else None
        return ({Scheme("train"): training} if training else {}) | self.evaluations

    @property
    def evaluation(self) -> dict[str, Predictions]:
        return {REPORT_KEYS[scheme.kind]: predictions for scheme, predictions in self.predictions_by_scheme.items()}

    def json(self, with_rows: bool = False) -> bytes:
        """As it is printed, which is never with the rows; a file asks for those."""
        statistics = statistics_entries(self.statistics) if self.statistics else None
        return encode(model_report(self.model, self.notices, self.evaluation, statistics, with_rows, self.origin))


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
    if document.test is not None and (answered := evaluations.get(Scheme("test"))) is not None:
        said = answer_notices(scene.analysis.deciding(), document.test, answered)
        notices += [about(_("Test file"), notice) for notice in said]
    report = Report(scene, notices, evaluations)
    return report.with_held_out_error() if held_out else report


# The sections that `--statistics` and `--stepwise` add to a report.


def statistics_sections(report: Report) -> dict[str, Results]:
    if report.statistics:
        return {_(title): page(report.scene.analysis) for title, page in PAGES.values()}
    return {_("Features"): selection_section(report.model.selection)} if report.model.selection else {}
