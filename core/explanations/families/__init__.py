"""How each density's numbers are shown. `dispatch.py` serves any density, and the other files improve on it."""

from ..family import likelihood_terms, linear_form_note, parameter_tables, probe_details
from . import kernel, mixture  # noqa: F401 (they register themselves)
from .gaussian import tables as normal  # noqa: F401 (they register themselves)
from .naive_bayes import tables as categorical  # noqa: F401 (they register themselves)
from .naive_bayes import tables as product
from .naive_bayes import words

__all__ = ["likelihood_terms", "linear_form_note", "parameter_tables", "probe_details"]
