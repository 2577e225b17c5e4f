"""`fit` for a Python caller, who is warned of whatever the fit drops or ignores."""

from ..data.dataset import Dataset
from ..fitting.fit import fit as fit_quietly
from ..fitting.model import Model
from ..fitting.problem import GivenProblem
from ..fitting.spec import ModelSpec
from ..language import N_
from ..notices import Notice
from ..warning import warn

# These tell of the fitted numbers. Nothing was dropped or ignored, so they are only in `Model.notices`.
_REMARKS = {
    "binary-column",
    "by-hand",
    "default-model",
    "few-rows",
    "flat-class",
    "priors-scaled",
    "separable",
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
    notices = [notice for notice in model.notices if notice.code not in _REMARKS]
    if isinstance(dataset, Dataset):
        notices += _unused(dataset, spec or model.spec, model)
    warn(notices)
    return model


def _unused(dataset: Dataset, spec: ModelSpec, model: Model) -> list[Notice]:
    """Rows without a class, and settings that mean nothing to the model."""
    notices = []
    unlabelled = len(dataset) - int(dataset.counts.sum())
    if unlabelled and not model.spec.unlabelled:
        wording = N_("Rows without a class, which are predicted but not trained on: {count}.")
        notices.append(Notice("unlabelled-rows", wording, count=unlabelled))
    idle = [name for name in spec.given if name not in spec.effective.given]
    if idle:
        wording = N_("These settings have no effect on {model}: {settings}.")
        notices.append(Notice("idle-setting", wording, settings=idle, model=model.name))
    return notices
