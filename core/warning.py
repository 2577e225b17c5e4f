"""How notices reach a Python caller. Only the names that `import genclf` gives call this: never a command, the
window or a fit inside another.
"""

import inspect
import warnings
from collections.abc import Iterable

from .notices import Notice, NoticeWarning

# This package is loaded as `core` or as part of `genclf`. scikit-learn and joblib call it on the user's behalf.
_LIBRARIES = {__name__.partition(".")[0], "genclf", "sklearn", "joblib"}


def warn(notices: Iterable[Notice]) -> None:
    """Gives each notice as a `NoticeWarning` that points at the caller's own line."""
    for notice in notices:
        warnings.warn(NoticeWarning(notice), stacklevel=_library_frames() + 1)


def _library_frames() -> int:
    """The number of calls between `warn` and the user's code, with `warn` itself."""
    frame = inspect.currentframe()
    count = 0
    while frame is not None and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        frame = frame.f_back
        count += 1
    return count - 1
