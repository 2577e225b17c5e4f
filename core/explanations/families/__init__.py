"""How each density's numbers are shown. `dispatch.py` serves any density, and the other files improve on it."""

from ..family import likelihood_terms, linear_form_note, parameter_tables, probe_details
from . import kernel, mixture  # noqa: F401
from .gaussian import tables as _gaussian  # noqa: F401
from .naive_bayes import tables, words  # noqa: F401

__all__ = ["likelihood_terms", "linear_form_note", "parameter_tables", "probe_details"]
