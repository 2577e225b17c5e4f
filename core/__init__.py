"""The models, data and file formats of genclf. Nothing here needs Qt or a display."""

from importlib import import_module
from typing import TYPE_CHECKING

from .data.dataset import Dataset
from .fitting.spec import ModelSpec
from .notices import Notice, Refusal
from .version import __version__ as __version__

__all__ = ["Dataset", "Model", "ModelSpec", "Notice", "Refusal", "fit"]

if TYPE_CHECKING:
    from .api.model import fit
    from .fitting.model import Model
else:

    def __getattr__(name: str) -> object:
        """The code that fits is imported when it is first asked for, so that an empty window opens without it."""
        modules = {"fit": ".api.model", "Model": ".fitting.model"}
        if name not in modules:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(modules[name], __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
