"""The models, data and file formats of genclf. Nothing here needs Qt or a display."""

from .data.dataset import Dataset
from .fitting.fit import fit
from .fitting.model import Model
from .fitting.spec import ModelSpec
from .notices import Notice, Refusal

__all__ = ["Dataset", "Model", "ModelSpec", "Notice", "Refusal", "fit"]
__version__ = "2.0.0"
