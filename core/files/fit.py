"""Everything that an export says about a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..document import Scheme
from ..evaluation.folds import judge, refit_notices
from ..evaluation.tally import Tally, answer_notices
from ..language import _
from ..models.model import Model
from ..notices import Notice, Refusal, about
from ..plane.scene import Scene
from .model_file import model_json

REPORT_KEYS = {"train": "train", "holdout": "holdout", "test": "test", "folds": "cv", "loo": "cv"}


@dataclass(frozen=True, eq=False)
class Fit:
    """A scene, with what else is known about its model."""

    scene: Scene
    remarks: Sequence[Notice] = ()  # about the files that were read
    judged: dict[Scheme, Tally] = field(default_factory=dict)  # beyond the training rows

    @property
    def model(self) -> Model:
        return self.scene.analysis.deciding()

    @property
    def notices(self) -> list[Notice]:
        refitted = [notice for scheme in self.judged for notice in refit_notices(self.model.spec, scheme)]
        return [*self.remarks, *self.model.notices, *refitted[:1]]

    @property
    def tallies(self) -> dict[Scheme, Tally]:
        training = self.scene.analysis.tally
        return ({Scheme("train"): training} if training else {}) | self.judged

    @property
    def evaluation(self) -> dict[str, Tally]:
        return {REPORT_KEYS[scheme.kind]: tally for scheme, tally in self.tallies.items()}

    def json(self) -> bytes:
        return model_json(self.model, self.notices, self.evaluation)


def judged_fit(scene: Scene, remarks: Sequence[Notice], scheme: Scheme | None) -> Fit:
    """With the model judged on its test rows, if it has any, and by a scheme, if its rows allow that."""
    document, judged, notices = scene.analysis.document, {}, list(remarks)
    for one in dict.fromkeys([*[Scheme("test")] * (document.test is not None), *filter(None, [scheme])]):
        try:
            judged[one] = judge(document, one).tally
        except Refusal as refusal:
            notices.append(refusal.notice)
    if document.test is not None and (answered := judged.get(Scheme("test"))) is not None:
        said = answer_notices(scene.analysis.deciding(), document.test, answered)
        notices += [about(_("Test file"), notice) for notice in said]
    return Fit(scene, notices, judged)
