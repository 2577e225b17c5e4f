"""A small problem's parameters as fractions."""

from typing import Any

from ..data.dataset import Dataset
from ..files.saved.model import exact_entries
from ..fitting.model import Model
from ..fitting.problems.exact import exact_model
from ..language import N_
from ..notices import Refusal


def exact_parameters(model: Model, data: Dataset | None = None) -> dict[str, Any]:
    """The report's `exact`, with `Fraction`s for its numbers. `data` is what the model was fitted to.

    b keeps its logarithms: `str` writes them, and `float` works them out.
    """
    if model.given:
        data = model.given.dataset()
    if not isinstance(data, Dataset):
        raise Refusal("wrong-arguments", N_("exact_parameters needs the Dataset that the model was fitted to."))
    return exact_entries(model, exact_model(model, data))
