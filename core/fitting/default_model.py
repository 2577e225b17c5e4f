"""The model that a table gets when none is named."""

from __future__ import annotations

from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..language import N_
from ..models.naive_bayes import NaiveBayes
from ..notices import Notice
from .derived import derived_width
from .selection import chosen_features, chosen_labels
from .spec import ModelSpec

MANY_FEATURES = 10
PLAIN_LDA = ("stepwise", "tune", "dimensions", "estimator")  # settings that no shrinkage is added to


def default_model(dataset: Dataset, spec: ModelSpec | None = None) -> tuple[ModelSpec, list[Notice]]:
    """The settings with a model that suits the table, unless they name one; and a notice, if it is not plain LDA."""
    spec = spec or ModelSpec()
    if spec.names_model or dataset.frame:
        return spec, []

    naive_bayes = spec.changed(model=NaiveBayes.name)
    columns = [dataset.columns[j] for j in chosen_features(dataset, naive_bayes)]
    sentences = [column.name for column in columns if column.sentences or column.name in spec.text]
    if sentences:
        wording = N_("{columns} holds sentences, so the model chosen for this table is naive Bayes on their words.")
        return naive_bayes, [Notice("default-model", wording, columns=sentences)]
    words = sum(not column.numeric for column in columns)
    if 2 * words > len(columns):
        wording = N_("Words fill {count} of the {columns} columns, so the model chosen for this table is naive Bayes.")
        return naive_bayes, [Notice("default-model", wording, count=words, columns=len(columns))]

    columns = [dataset.columns[j] for j in chosen_features(dataset, spec)]
    features = sum(1 if column.levels is None else len(column.levels) - 1 for column in columns)
    features += derived_width(columns, spec)
    rows = int((chosen_labels(dataset, spec) != UNLABELLED).sum())
    if features >= MANY_FEATURES and rows < 2 * features and not spec.keywords & set(PLAIN_LDA):
        wording = N_(
            "{rows} rows are too few for plain LDA in {count} features, so the model chosen for this table is LDA "
            "with shrinkage."
        )
        return spec.changed(shrinkage="auto"), [Notice("default-model", wording, rows=rows, count=features)]
    return spec, []
