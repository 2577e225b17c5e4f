"""What `genclf.sklearn.Classifier` needs of a model, apart from scikit-learn itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats, Integers
from ..data.dataset import Dataset
from ..data.frames import as_array as as_array
from ..data.frames import frame_names
from ..data.values import is_gap
from ..fitting.fit import fit
from ..fitting.losses import losses_by_name
from ..fitting.model import Model
from ..fitting.spec import ModelSpec
from ..language import N_
from ..models.classifier import Classifier
from ..models.decision import NO_ANSWER
from ..models.options import Preset
from ..models.registry import declared_options
from ..notices import Refusal, warn
from .model import unused_notices

# A preset, such as `counting`, is a keyword of `ModelSpec` but no field of it.
_PRESETS = [name for name, option in declared_options().items() if isinstance(option, Preset)]
PARAMETERS = [field.name for field in fields(ModelSpec)] + _PRESETS


def declared_model(name: object) -> type[Classifier]:
    """The model of that name; the usual one for None, and for a wrong name, which the fit refuses."""
    try:
        return ModelSpec(model=str(name)).classifier
    except Refusal:
        return ModelSpec().classifier


def spec_from(parameters: Mapping[str, Any], data: Dataset) -> ModelSpec:
    """None means that a parameter was not given. Numbers without names are in scikit-learn's order of the classes."""
    settings = {name: value for name, value in parameters.items() if value is not None}
    by_value = sorted(zip(data.originals or data.class_names, data.class_names, strict=True))
    classes = [name for _value, name in by_value]
    for name in ("priors", "costs"):
        if isinstance(settings.get(name), list | tuple | np.ndarray):
            settings[name] = _by_class(name, settings[name], classes)
    losses = ModelSpec(loss=settings.get("loss"), notation=settings.get("notation"))
    if isinstance(losses.loss, tuple):
        settings["loss"] = losses_by_name(losses, classes)
    return ModelSpec(**settings)


def fit_model(data: Dataset, parameters: Mapping[str, Any]) -> Model:
    spec = spec_from(parameters, data)
    model = fit(data, spec)
    if not model.classifier.generative:
        check_no_gaps(model, data.select(data.positions(model.inputs)).values)
    warn(unused_notices(data, spec, model))
    return model


def _by_class(setting: str, numbers: Any, classes: Sequence[str]) -> dict[str, Any]:
    numbers = np.array(numbers, object)
    if numbers.shape != (len(classes),):
        wording = N_("{setting} needs one number for each of the classes, {classes}.")
        raise Refusal("bad-setting", wording, setting=setting, classes=classes)
    return dict(zip(classes, numbers.tolist(), strict=True))


def has_class(labels: NDArray[Any]) -> Flags:
    """Which rows have a class."""
    if labels.dtype.kind in "biu":
        return np.ones(len(labels), bool)
    return np.array([not is_gap(label) for label in labels.tolist()], bool)


def sorted_classes(model: Model, dtype: np.dtype[Any]) -> tuple[NDArray[Any], Integers]:
    """The classes as NumPy sorts them, which puts "10" before "9", and the position of each in `model.classes`."""
    classes = np.array(model.originals or model.classes, dtype)
    order = np.argsort(classes, kind="stable")
    return classes[order], order


def input_table(model: Model, table: Any, names: Sequence[str]) -> Any:
    """For the model to read, from a table with the training table's columns in order, whatever it calls them."""
    if hasattr(table, "iloc"):
        return table.set_axis(list(names), axis=1)
    if frame_names(table) is not None:
        return table
    if table.dtype.kind in "biuf" and not all(column.numeric for column in model.input_columns):
        table = table.astype(object)  # here a number is a category's own value, never its position
    if model.inputs != tuple(names):
        table = table[:, [names.index(name) for name in model.inputs]]
    return table


def answers(model: Model, table: Any, answer: Callable[[Model, Floats], NDArray[Any]]) -> NDArray[Any]:
    """`answer` is `Model.choices_of` or `Model.outputs_of`. scikit-learn has no way to leave a row unanswered."""
    model, rows, notices = model.query(table)
    if not model.classifier.generative:
        check_no_gaps(model, rows)
    result = answer(model, rows)
    if result.ndim == 1:
        unanswered = result == NO_ANSWER
    else:
        unanswered = np.isnan(result).any(axis=1)
    if unanswered.any():
        raise Refusal("no-answer", "{message}", message=model.no_answer_notice(rows[unanswered]))
    warn(notices)
    return result


def check_no_gaps(model: Model, rows: Floats) -> None:
    """Only a generative model can use an incomplete row. `rows` (N, D) are the model's inputs."""
    columns = [model.inputs[j] for j in np.flatnonzero(np.isnan(rows).any(axis=0))]
    if columns:
        wording = N_(
            "X has NaN, or a word never seen in training, in {columns}. {model} cannot use such a row: fill the gaps, "
            "or choose a generative model."
        )
        raise Refusal("missing-value", wording, columns=columns, model=model.name)
