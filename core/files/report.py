"""Everything that an export says about a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..caching import cached_property
from ..document import Scheme
from ..evaluation.cross_validation import refit_notices
from ..evaluation.predictions import Predictions, answer_notices
from ..explanations.in_fractions import in_fractions, shown_model, why_decimals
from ..fitting.model import Model
from ..language import _
from ..notices import Notice, Refusal, about
from ..plane.scene import Scene
from ..statistics.discriminant import Statistics, statistics_of
from .formats.versions import encode
from .model_file import model_report
from .statistics_entries import statistics_entries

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
        refitted = [notice for scheme in self.evaluations for notice in refit_notices(self.model.spec, scheme)]
        statistical = self.statistics.notices if self.statistics else []
        return [*self.remarks, *self.model.notices, *refitted[:1], *filter(None, [self._shown[1]]), *statistical]

    def with_statistics(self) -> Report:
        """Or with a notice of why there are none."""
        try:
            return replace(self, statistics=statistics_of(self.scene.analysis))
        except Refusal as refusal:
            return replace(self, remarks=[*self.remarks, refusal.notice])

    @property
    def predictions_by_scheme(self) -> dict[Scheme, Predictions]:
        training = None if self.model.given else self.scene.analysis.predictions
        return ({Scheme("train"): training} if training else {}) | self.evaluations

    @property
    def evaluation(self) -> dict[str, Predictions]:
        return {REPORT_KEYS[scheme.kind]: predictions for scheme, predictions in self.predictions_by_scheme.items()}

    def json(self, with_rows: bool = False) -> bytes:
        """As it is printed, which is never with the rows; a file asks for those."""
        statistics = statistics_entries(self.statistics) if self.statistics else None
        return encode(model_report(self.model, self.notices, self.evaluation, statistics, with_rows))


def evaluated_report(scene: Scene, remarks: Sequence[Notice], scheme: Scheme | None) -> Report:
    """With the model judged on its test rows, if it has any, and by a scheme, if its rows allow that."""
    document, evaluations, notices = scene.analysis.document, {}, list(remarks)
    for one in dict.fromkeys([*[Scheme("test")] * (document.test is not None), *filter(None, [scheme])]):
        try:
            evaluations[one] = scene.analysis.evaluation(one).predictions
        except Refusal as refusal:
            notices.append(refusal.notice)
    if document.test is not None and (answered := evaluations.get(Scheme("test"))) is not None:
        said = answer_notices(scene.analysis.deciding(), document.test, answered)
        notices += [about(_("Test file"), notice) for notice in said]
    return Report(scene, notices, evaluations)
