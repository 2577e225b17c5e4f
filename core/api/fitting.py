"""`fit` for a Python caller, who is warned of whatever the fit drops or ignores."""

from ..data.dataset import Dataset
from ..fitting.fit import fit as fit_quietly
from ..fitting.model import Model
from ..fitting.problems.problem import GivenProblem
from ..fitting.spec import ModelSpec
from ..language import N_
from ..notices import Notice, warn

# These tell of the fitted numbers. Nothing was dropped or ignored, so they are only in `Model.notices`.
_REMARKS = {
    "binary-column",
    "by-hand",
    "default-model",
    "few-rows",
    "flat-class",
    "priors-scaled",
    "separable",
    "small-class",
    "small-component",
    "subject",
    "threshold",
    "zero-count",
    "zero-prior",
}


def fit(dataset: Dataset | GivenProblem, spec: ModelSpec | None = None, *, lone_class: bool = False) -> Model:
    """Fits a model, or raises a `Refusal` that says why not.

    Each column, row or setting that the fit does not use gives a `NoticeWarning`.
    With `lone_class`, a generative model accepts a single class: it has a density, if nothing to decide.
    """
    model = fit_quietly(dataset, spec, lone_class=lone_class)
    warn(unused_notices(dataset, spec or ModelSpec(), model))
    return model


def unused_notices(dataset: Dataset | GivenProblem, spec: ModelSpec, model: Model) -> list[Notice]:
    """The columns, rows and settings that the fit of `spec` did not use."""
    notices = [notice for notice in model.notices if notice.code not in _REMARKS]
    if isinstance(dataset, GivenProblem):
        return notices
    unlabelled = len(dataset) - int(dataset.counts.sum())
    if unlabelled and not model.spec.unlabelled:
        wording = N_("Rows without a class, which are predicted but not trained on: {count}.")
        notices.append(Notice("unlabelled-rows", wording, count=unlabelled))
    chosen = spec.changed(model=model.spec.model)
    idle = [name for name in chosen.given if name not in chosen.effective.given]
    if idle:
        wording = N_("These settings have no effect on {model}: {settings}.")
        notices.append(Notice("idle-setting", wording, settings=idle, model=model.name))
    return notices
