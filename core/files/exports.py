"""Writes a fit in the format that a file's suffix names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..document import Scheme
from ..evaluation.tally import Tally
from ..language import N_
from ..models.model import Model
from ..notices import Notice, Refusal
from ..plane.scene import Scene
from .disk import PathLike, format_of, write_bytes
from .figures.page import Page, save_figure
from .model_file import model_json, parameter_rows, report
from .spreadsheet import write_csv

PARAMETER_FORMATS = (".json", ".csv")
REPORT_KEYS = {"train": "train", "holdout": "holdout", "test": "test", "folds": "cv", "loo": "cv"}


@dataclass(frozen=True, eq=False)
class Fit:
    """A scene, with what else is known about its model."""

    scene: Scene
    remarks: Sequence[Notice] = ()  # about the files that were read
    judged: dict[Scheme, Tally] = field(default_factory=dict)  # beyond the training rows

    @property
    def model(self) -> Model:
        analysis = self.scene.analysis
        if analysis.model is None or not analysis.decides:
            raise Refusal("no-model", N_("There is no model yet: two classes need points."))
        return analysis.model

    @property
    def notices(self) -> list[Notice]:
        return [*self.remarks, *self.model.notices]

    @property
    def tallies(self) -> dict[Scheme, Tally]:
        training = self.scene.analysis.tally
        return ({Scheme("train"): training} if training else {}) | self.judged

    @property
    def evaluation(self) -> dict[str, Tally]:
        return {REPORT_KEYS[scheme.kind]: tally for scheme, tally in self.tallies.items()}

    def json(self) -> bytes:
        return model_json(self.model, self.notices, self.evaluation)


def export_parameters(path: PathLike, fit: Fit) -> list[Notice]:
    suffix = format_of(path, PARAMETER_FORMATS)
    if suffix == ".csv":
        write_csv(path, parameter_rows(report(fit.model, fit.notices, {})))
    else:
        write_bytes(path, fit.json())
    return []


def export_figure(path: PathLike, scene: Scene, page: Page) -> list[Notice]:
    from .figures.plot import draw_plot

    return save_figure(path, lambda figure: draw_plot(figure, scene), page)
