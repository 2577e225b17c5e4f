"""The seam before the code that fits and samples, which an empty window does not need. See core/seams.py."""

from typing import TYPE_CHECKING

from ..seams import LateModule

if TYPE_CHECKING:
    from . import em as em_fitting
    from . import fit as fitting
    from . import sampling as sampling
    from .problems import exact as exact_forms
else:
    fitting = LateModule(".fit", __package__)
    em_fitting = LateModule(".em", __package__)
    sampling = LateModule(".sampling", __package__)
    exact_forms = LateModule(".problems.exact", __package__)
