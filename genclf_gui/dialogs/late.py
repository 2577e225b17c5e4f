"""The seam before the large dialogs, each of which is loaded when it is first opened. See core/seams.py."""

from typing import TYPE_CHECKING

from core.seams import LateModule

if TYPE_CHECKING:
    from . import exercise as exercise_dialogs
    from . import export as export_dialog
    from . import export_offers
    from . import help as help_dialogs
    from . import picture_shape as picture_shape_dialog
    from . import preview as preview_dialogs
else:
    exercise_dialogs = LateModule(".exercise", __package__)
    export_dialog = LateModule(".export", __package__)
    export_offers = LateModule(".export_offers", __package__)
    help_dialogs = LateModule(".help", __package__)
    picture_shape_dialog = LateModule(".picture_shape", __package__)
    preview_dialogs = LateModule(".preview", __package__)
