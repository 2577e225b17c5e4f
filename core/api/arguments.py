"""What the Python functions share: checks and conversions of their arguments, and HTML for a notebook."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ..content.elements import Content
from ..content.html import Html
from ..data.columns import styled
from ..data.conversion import Texts, query_rows
from ..data.dataset import Dataset
from ..data.values import name_of, positions_among
from ..fitting.losses import with_threshold_as_costs
from ..fitting.model import Model
from ..fitting.naming import resolve_names
from ..fitting.setting_checks import unknown_choice
from ..fitting.spec import ModelSpec
from ..language import N_
from ..notices import Notice, Refusal

Names = str | float | Iterable[str | float]

# A notebook may be light or dark, so the colours follow its own text.
_HTML = Html(most=8, ink="currentColor", muted="inherit", rule="#8888")

# Notebooks stripe every table row, which would also stripe the matrices.
_STYLE = (
    "<style>.genclf table { width: auto; border: none; table-layout: auto; font-size: inherit }"
    " .genclf table tbody tr { background: none !important } .genclf td:empty { padding: 0 }</style>"
)


def as_names(given: Names) -> tuple[str, ...]:
    """One name or several. A number is written as it would be in a table."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    return tuple(name_of(item) or str(item) for item in given)


def check_type(argument: str, value: object, kind: type) -> None:
    if isinstance(value, kind):
        return
    if kind is Dataset:
        wording = N_("{argument} must be a Dataset, not {found}. Make one with read_table or Dataset.from_arrays.")
    else:
        wording = N_("{argument} must be of type {kind}, not {found}.")
    raise Refusal("wrong-type", wording, argument=argument, kind=kind.__name__, found=type(value).__name__)


def checked_spec(spec: ModelSpec | None, data: object) -> ModelSpec:
    """None stands for the default settings. On rows, a threshold becomes the costs that it stands for."""
    if spec is None:
        return ModelSpec()
    check_type("spec", spec, ModelSpec)
    if spec.threshold and isinstance(data, Dataset):
        return with_threshold_as_costs(resolve_names(spec, data), data)
    return spec


def check_choice(argument: str, value: object, options: Iterable[str]) -> None:
    options = tuple(options)
    if value not in options:
        raise unknown_choice(argument, value, options)


def matched_to(model: Model, data: Dataset, notices: list[Notice] | None = None) -> Dataset:
    """The rows with exactly the model's columns and levels, and with all its classes among their own.

    Two tables number their words and classes separately, so these are matched by name. New sentences become
    further levels. What is ignored or taken for a gap is added to `notices`.
    """
    if data.columns != model.input_columns:
        left_out = data.left_out.rows
        texts: Texts = dict.fromkeys(model.bags)
        rows = query_rows(data, model.input_columns, model.header, texts, notices)
        columns = list(model.input_columns)
        for name, own in texts.items():
            if own is not None:
                j = model.inputs.index(name)
                columns[j], rows[:, j] = columns[j].with_texts(own, rows[:, j])
        data = replace(data, columns=tuple(columns)).with_rows(rows, data.given_labels)
        data = data.leaving_out(left_out)
    found = positions_among(model.classes, data.class_names)
    own_names = list(data.class_names)
    for at, k in enumerate(found):
        if k is not None and model.classes[k] not in data.class_names:  # another spelling of the model's class
            own_names[at] = model.classes[k]
    if tuple(own_names) == data.class_names and set(model.classes) <= set(own_names):
        return data
    names = list(dict.fromkeys([*model.classes, *own_names]))
    return data.relabelled(styled(names), [names.index(name) for name in own_names])


def notebook_html(content: Content) -> str:
    # The two further classes keep MathJax from reading the $ in a user's names as mathematics.
    return f'<div class="genclf tex2jax_ignore mathjax_ignore">{_STYLE}{_HTML(content)}</div>'
