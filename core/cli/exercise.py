"""The `exercise` command: a sheet, its answer key, or a project to hand out."""

import sys
from argparse import Namespace
from pathlib import Path

from ..analysis.analysis import Analysis, analyse
from ..analysis.document import View
from ..analysis.edits.settings import set_spec
from ..content.plain import plain_text
from ..exercises.generate import fresh_seed, generate
from ..exercises.questions import with_questions
from ..exercises.sheet import sheet_content
from ..files.disk import check_apart
from ..files.export.exercises import Sheet
from ..files.export.formats import export, format_of
from ..files.project import Project
from ..language import N_
from ..notices import Notice, Refusal, concerning
from .arguments import given_settings, open_and_fit
from .terminal import print_notices

NEW = "new:"


def run_exercise(arguments: Namespace) -> None:
    _check_outputs(arguments)
    if str(arguments.file).startswith(NEW):
        analysis, view, notices = _generate(arguments)
    else:
        analysis, view, notices = _open(arguments)
    with concerning(arguments.file):
        analysis = with_questions(analysis, view, arguments.ask or (), arguments.at or ())
        printed = plain_text(sheet_content(analysis, view))

    if arguments.output:
        notices += export(arguments.output, Sheet(analysis, view), Project(analysis.document, view))
    if arguments.key:
        notices += export(arguments.key, Sheet(analysis, view, key=True))
    print_notices(notices)
    sys.stdout.write(printed)


def _check_outputs(arguments: Namespace) -> None:
    output = arguments.output
    key = arguments.key
    if output is not None:
        format_of(output, Sheet, Project)
        for path in arguments.file.paths:
            check_apart(output, path)
    if key is not None:
        format_of(key, Sheet)
        for path in arguments.file.paths:
            check_apart(key, path)
    if output and key and Path(output).resolve() == Path(key).resolve():
        raise Refusal("bad-setting", N_("The sheet and the answer key need different names."))


def _generate(arguments: Namespace) -> tuple[Analysis, View, list[Notice]]:
    if given_settings(arguments).keys() - {"notation"}:
        wording = N_("A new exercise has its own model. Save it as a project, and change the settings of that.")
        raise Refusal("bad-setting", wording)
    seed = fresh_seed() if arguments.seed is None else arguments.seed
    document, view = generate(str(arguments.file).removeprefix(NEW), seed)
    return analyse(set_spec(document, notation=arguments.notation)), view, []


def _open(arguments: Namespace) -> tuple[Analysis, View, list[Notice]]:
    if arguments.seed is not None:
        raise Refusal("bad-setting", N_("A seed is for a new exercise, such as new:points."))
    opened, analysis, notices = open_and_fit(arguments)
    return analysis, opened.project.view, [*notices, *analysis.notices]
