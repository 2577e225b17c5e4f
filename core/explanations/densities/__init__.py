"""How each density's numbers are shown. `dispatch.py` serves any density, and the other files improve on it."""

from . import categorical, kernel, mixture, normal, product, words  # noqa: F401 (they register themselves)
from .dispatch import likelihood_terms, linear_form_note, parameter_tables, probe_details

__all__ = ["likelihood_terms", "linear_form_note", "parameter_tables", "probe_details"]
