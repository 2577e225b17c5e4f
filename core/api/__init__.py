"""What `import genclf` adds for Python callers: reading, evaluating, plotting and opening the window."""

from ..files.model_file import load_model
from ..notices import NoticeWarning
from .evaluating import EvaluationResult, evaluate
from .exact import exact_parameters
from .plotting import plot
from .reading import read_table
from .window import show

__all__ = [
    "EvaluationResult",
    "NoticeWarning",
    "evaluate",
    "exact_parameters",
    "load_model",
    "plot",
    "read_table",
    "show",
]
