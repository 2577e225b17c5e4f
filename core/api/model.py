"""A model for a Python caller: fitted with warnings, saved to a file, printed, or shown in a notebook."""

from __future__ import annotations

from ..content.elements import Content, Heading, Paragraph
from ..content.plain import plain_text
from ..data.dataset import Dataset
from ..explanations.pages.summary import parameter_content, settings_content
from ..files.disk import PathLike, checked_suffix, write_bytes
from ..files.saved.model import check_rows_allowed, model_json
from ..fitting.fit import fit as fit_quietly
from ..fitting.model import Model
from ..fitting.notices import small_class_notices
from ..fitting.problems.problem import GivenProblem
from ..fitting.spec import ModelSpec
from ..language import N_, _
from ..notices import Notice, warn
from .arguments import notebook_html

# These tell of the fitted numbers. Nothing was dropped or ignored, so they are only in `Model.notices`.
_REMARKS = {
    "binary-column",
    "by-hand",
    "default-model",
    "few-rows",
    "few-values",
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
    notices += dataset.left_out.notices
    unlabelled = dataset.unlabelled_count
    if unlabelled and not model.spec.unlabelled:
        wording = N_("Rows without a class, which are predicted but not trained on: {count}.")
        notices.append(Notice("unlabelled-rows", wording, count=unlabelled))
    chosen = spec.changed(model=model.spec.model, threshold=None)  # the fit has made costs of it
    idle = [name for name in chosen.given if name not in chosen.effective.given]
    if idle:
        wording = N_("These settings have no effect on {model}: {settings}.")
        notices.append(Notice("idle-setting", wording, settings=idle, model=model.name))
    return notices


def save_model(model: Model, path: PathLike, with_rows: bool = False) -> None:
    """Writes the `.json` file that `load_model` and `genclf predict` read. Kernels need `with_rows`."""
    checked_suffix(path, (".json",))
    check_rows_allowed(path, model.spec, with_rows)
    privacy_notices = small_class_notices(model)
    write_bytes(path, model_json(model, [*model.notices, *privacy_notices], {}, with_rows))
    warn(privacy_notices)


def model_text(model: Model) -> str:
    return plain_text(_content(model)).rstrip("\n")


def model_html(model: Model) -> str:
    return notebook_html(_content(model))


def _content(model: Model) -> Content:
    content = [*settings_content(model), *parameter_content(model)]
    if model.notices:
        content.append(Heading(_("Notices")))
        content += [Paragraph(notice.message) for notice in model.notices]
    return content
