"""The seam before the parts of the core that an empty window does not need. See core/seams.py."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from core.seams import LateModule

if TYPE_CHECKING:
    from core.analysis import standard_errors
    from core.api import window as api_window
    from core.content import clipboard as rich_copies
    from core.content import formulas, latex
    from core.content import notes as notes_markup
    from core.explanations.pages import spoken
    from core.files import preview as table_preview
    from core.files import reloading
    from core.files.export import formats as exports
    from core.files.export import pictures as export_pictures
    from core.files.export import report as reports
    from core.files.figures import options as figure_options
else:
    api_window = LateModule("core.api.window")
    standard_errors = LateModule("core.analysis.standard_errors")
    exports = LateModule("core.files.export.formats")
    export_pictures = LateModule("core.files.export.pictures")
    figure_options = LateModule("core.files.figures.options")
    reloading = LateModule("core.files.reloading")
    reports = LateModule("core.files.export.report")
    table_preview = LateModule("core.files.preview")
    spoken = LateModule("core.explanations.pages.spoken")
    rich_copies = LateModule("core.content.clipboard")
    latex = LateModule("core.content.latex")
    formulas = LateModule("core.content.formulas")
    notes_markup = LateModule("core.content.notes")


def load_before_the_first_click() -> None:
    """Called once the window is up, so that the first boundary is drawn without a pause."""
    for name in ("contourpy", "core.fitting.em", "core.plane.surfaces.choice"):
        import_module(name)
    if sys.platform == "win32":  # loading its font library on a worker thread can deadlock with the window's timers
        import_module("matplotlib")
