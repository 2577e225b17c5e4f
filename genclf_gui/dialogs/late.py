"""The seam before the large dialogs, each of which is loaded when it is first opened. See core/seams.py."""

from typing import TYPE_CHECKING

from core.seams import LateModule

if TYPE_CHECKING:
    from . import exercise as exercise_dialogs
    from . import figure as figure_dialog
    from . import help as help_dialogs
    from . import notes as notes_dialog
    from . import preview as preview_dialogs
else:
    exercise_dialogs = LateModule(".exercise", __package__)
    figure_dialog = LateModule(".figure", __package__)
    help_dialogs = LateModule(".help", __package__)
    notes_dialog = LateModule(".notes", __package__)
    preview_dialogs = LateModule(".preview", __package__)
