"""The seam before the command search and the choice of a page for F1. See core/seams.py."""

from typing import TYPE_CHECKING

from core.seams import LateModule

if TYPE_CHECKING:
    from . import help_page, search
else:
    help_page = LateModule(".help_page", __package__)
    search = LateModule(".search", __package__)
