"""Which models the gallery and the ranking show for a dataset."""

from collections.abc import Collection, Sequence

from ..data.dataset import Column, Dataset
from ..models.classifier import Size
from .naming import resolved
from .selection import chosen_features, distribution_of
from .spec import ModelSpec, variants


def suited_variants(dataset: Dataset, spec: ModelSpec, wanted: Collection[str] = ()) -> dict[str, ModelSpec]:
    """The variants that suit the features in use, each model once. The current model and those `wanted` always stay."""
    columns = [dataset.columns[j] for j in chosen_features(dataset, spec.effective)]
    every = variants(resolved(spec, dataset).changed(features=[column.name for column in columns]))
    kept = {spec.common_name, *wanted}
    found = {name: one for name, one in every.items() if name in kept or _suits(one.effective, dataset, columns)}
    for name, one in list(found.items()):
        twin = (other := equivalent(one.effective, columns)) and other.common_name
        if twin in found and not {name, twin} <= kept:
            del found[twin if name in kept else name]
    return found


def size_of(dataset: Dataset, columns: Sequence[Column], spec: ModelSpec) -> Size:
    """A model that needs numbers has about one feature for each value of a text column."""
    from .derived import derived_width

    width = len(columns) if spec.classifier.distributions else sum(len(c.levels or ()) or 1 for c in columns)
    return Size(len(dataset), width + derived_width(columns, spec), len(dataset.classes))


def _suits(spec: ModelSpec, dataset: Dataset, columns: Sequence[Column]) -> bool:
    if not spec.classifier.distributions and any(column.sentences for column in columns):
        return False  # they would become an indicator for nearly every row
    return spec.classifier.suits(spec, size_of(dataset, columns, spec))


def equivalent(spec: ModelSpec, columns: Sequence[Column]) -> ModelSpec | None:
    """The settings of another model that is the same as this one on these columns, where they have no gaps."""
    offers = {distribution_of(column, spec) for column in columns} if spec.classifier.distributions else set()
    if len(offers) == 1 and (offer := offers.pop()) and offer.equivalent and not spec.tuned:
        return spec.changed(**offer.equivalent)
    return None
