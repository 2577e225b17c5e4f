"""The seam before the lesson editor and a lesson's numbers, which only lessons need. See core/seams.py."""

from typing import TYPE_CHECKING

from core.seams import LateModule

if TYPE_CHECKING:
    from . import lesson_editor
    from . import lesson_numbers as lesson_numbers
else:
    lesson_editor = LateModule(".lesson_editor", __package__)
    lesson_numbers = LateModule(".lesson_numbers", __package__)
