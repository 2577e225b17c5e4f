"""Which columns and classes of a dataset a model uses."""

from ..data.blocks import UNLABELLED
from ..data.dataset import Column, Dataset
from ..language import N_
from ..models.registry import model_kind
from ..models.spec import ModelSpec
from ..notices import Notice, Refusal


def chosen_features(dataset: Dataset, spec: ModelSpec) -> list[int]:
    """The positions of the columns that were asked for, or else of all that suit the model."""
    if spec.features is not None:
        return dataset.positions(spec.features)
    text = model_kind(spec.model).by_column
    named = {*spec.categorical, *spec.bins, *spec.bernoulli} if text else set()
    return [
        j
        for j, column in enumerate(dataset.columns)
        if column.name in named or (not column.identifier and (text or column.numeric))
    ]


def left_out(dataset: Dataset, spec: ModelSpec) -> list[Notice]:
    """Names the columns that the default choice of features passes over."""
    if spec.features is not None:
        return []
    chosen = set(chosen_features(dataset, spec))
    rest = [column for j, column in enumerate(dataset.columns) if j not in chosen]
    notices = []
    if names := [column.name for column in rest if column.identifier]:
        notices.append(Notice("identifier", N_("Left out as identifiers: {columns}."), columns=names))
    if names := [column.name for column in rest if not column.identifier]:
        wording = N_("Left out as text: {columns}. Choose them as features, or use naive Bayes, to include them.")
        notices.append(Notice("text-column", wording, columns=names))
    return notices


def check_usable(column: Column) -> None:
    if column.stray:
        wording = N_(
            "Row {row} of {column} is “{text}”, which is not a finite number. Correct the file, declare that text "
            "missing (--missing), read the column as text (--categorical), or leave the column out."
        )
        raise Refusal("stray-text", wording, row=column.stray[0], column=column.name, text=column.stray[1])


def with_chosen_classes(dataset: Dataset, spec: ModelSpec) -> Dataset:
    """The dataset with the rows of every other class unlabelled."""
    names = dataset.class_names
    for name in (*(spec.classes or ()), *spec.costs, *(spec.priors if isinstance(spec.priors, dict) else ())):
        if name not in names:
            wording = N_("There is no class “{name}”. The classes are {names}.")
            raise Refusal("unknown-class", wording, name=name, names=names)
    if spec.classes is None or len(spec.classes) == len(names):
        return dataset
    targets = [k if name in spec.classes else UNLABELLED for k, name in enumerate(names)]
    return dataset.relabelled(dataset.classes, targets)
