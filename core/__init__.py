"""The models, data and file formats of genclf. Nothing here needs Qt or a display.

This file is the top layer, and a seam: api/ is loaded only when `fit` is asked for, or a model is saved or shown.
"""

from typing import TYPE_CHECKING

from .data.dataset import Dataset
from .fitting.model import Model
from .fitting.spec import ModelSpec
from .notices import Notice, Refusal
from .seams import LateModule
from .version import __version__ as __version__

__all__ = ["Dataset", "Model", "ModelSpec", "Notice", "Refusal", "fit"]

if TYPE_CHECKING:
    from .api import model as _api_model
    from .api.model import fit
else:
    _api_model = LateModule(".api.model", __name__)

    def __getattr__(name: str) -> object:
        if name == "fit":
            return _api_model.fit
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


# Python runs this file before any other of the package, so even a model that is read from a pickle has its presenter.
Model.presenter = _api_model
