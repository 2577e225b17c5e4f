"""The seam before the code that shades a plane and finds the true model, which an empty plane does not need.

See core/seams.py.
"""

from typing import TYPE_CHECKING

from ..seams import LateModule

if TYPE_CHECKING:
    from ..analysis import resampling
    from ..analysis.evaluation import truth as truths
    from .surfaces import choice as surface_choice
else:
    resampling = LateModule("..analysis.resampling", __package__)
    surface_choice = LateModule(".surfaces.choice", __package__)
    truths = LateModule("..analysis.evaluation.truth", __package__)
