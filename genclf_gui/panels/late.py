"""The seam before the lesson editor, which is loaded when a lesson is first written. See core/seams.py."""

from typing import TYPE_CHECKING

from core.seams import LateModule

if TYPE_CHECKING:
    from . import lesson_editor
else:
    lesson_editor = LateModule(".lesson_editor", __package__)
