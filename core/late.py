"""The seam before the parts of the core that few commands and Python programs need. See seams.py."""

from typing import TYPE_CHECKING

from .seams import LateModule

if TYPE_CHECKING:
    from .exercises import answers as exercise_answers
    from .exercises import generate as exercise_generator
    from .exercises import marking as exercise_marking
    from .exercises import questions as exercise_questions
    from .exercises import sheet as exercise_sheet
    from .files import queries, reloading
    from .files.export import exercises as export_exercises
    from .files.export import formats as exports
    from .files.export import report_forms
else:
    exercise_answers = LateModule(".exercises.answers", __package__)
    exercise_generator = LateModule(".exercises.generate", __package__)
    exercise_marking = LateModule(".exercises.marking", __package__)
    exercise_questions = LateModule(".exercises.questions", __package__)
    exercise_sheet = LateModule(".exercises.sheet", __package__)
    exports = LateModule(".files.export.formats", __package__)
    export_exercises = LateModule(".files.export.exercises", __package__)
    queries = LateModule(".files.queries", __package__)
    report_forms = LateModule(".files.export.report_forms", __package__)
    reloading = LateModule(".files.reloading", __package__)
