"""The `exercise` command: a sheet, its answer key, or a project to hand out."""

import sys
from argparse import Namespace
from pathlib import Path

from ..analysis.analysis import Analysis, analyse
from ..analysis.document import View
from ..content.plain import plain_text
from ..exercises.generate import fresh_seed, generate
from ..exercises.questions import with_questions
from ..exercises.sheet import sheet_content
from ..files.disk import check_apart, format_of
from ..files.export.handouts import SHEET_FORMATS, export_sheet
from ..files.project import SUFFIX, Project
from ..files.saved.project import save_project
from ..fitting.spec import SELECTIONS
from ..language import N_
from ..models.registry import declared_options
from ..notices import Notice, Refusal, concerning
from .options import open_and_fit
from .terminal import print_notices

NEW = "new:"


def run_exercise(arguments: Namespace) -> None:
    output, key = arguments.output, arguments.key
    for path, formats in ((output, (*SHEET_FORMATS, SUFFIX)), (key, SHEET_FORMATS)):
        if path is not None:
            format_of(path, formats)
            check_apart(path, arguments.file)
    if output and key and Path(output).resolve() == Path(key).resolve():
        raise Refusal("bad-setting", N_("The sheet and the answer key need different names."))
    analysis, view, notices = _new(arguments) if arguments.file.startswith(NEW) else _opened(arguments)
    with concerning(arguments.file):
        analysis = with_questions(analysis, view, arguments.ask or (), arguments.at or ())
        printed = plain_text(sheet_content(analysis, view))

    if output and Path(output).suffix.lower() == SUFFIX:
        save_project(output, Project(analysis.document, view))
    elif output:
        notices += export_sheet(output, analysis, view)
    if key:
        notices += export_sheet(key, analysis, view, key=True)
    print_notices(notices)
    sys.stdout.write(printed)


def _new(arguments: Namespace) -> tuple[Analysis, View, list[Notice]]:
    if any(getattr(arguments, name, None) is not None for name in (*SELECTIONS, *declared_options())):
        wording = N_("A new exercise has its own model. Save it as a project, and change the settings of that.")
        raise Refusal("bad-setting", wording)
    seed = fresh_seed() if arguments.seed is None else arguments.seed
    document, view = generate(arguments.file.removeprefix(NEW), seed)
    return analyse(document), view, []


def _opened(arguments: Namespace) -> tuple[Analysis, View, list[Notice]]:
    if arguments.seed is not None:
        raise Refusal("bad-setting", N_("A seed is for a new exercise, such as new:points."))
    opened, analysis, notices = open_and_fit(arguments)
    return analysis, opened.project.view, [*notices, *analysis.notices]
