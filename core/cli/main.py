"""Runs a command. The short ones are here: predict, sample, handout and list."""

import sys
from argparse import Namespace
from collections.abc import Sequence

from ..files.disk import all_or_none
from ..files.export.filled import filled_query_rows
from ..files.export.formats import export
from ..files.export.handouts import Handout
from ..files.export.rows import Rows, only_columns, prediction_rows
from ..files.export.sample_pictures import SamplePictures
from ..files.saved.model import load_model
from ..files.sources import bundled, open_source
from ..files.spreadsheet import point_rows, print_csv
from ..fitting.sampling import sample_each_class, sample_notices
from ..language import N_, _, language, set_language
from ..late import queries
from ..notices import Notice, Refusal, concerning, naming_flags
from .arguments import check_output, reading_of
from .exercise import run_exercise
from .fit import run_fit, run_rank
from .parser import build_parser
from .plot import run_plot
from .terminal import default_language, prepare_streams, print_notices, progress, silence_streams, until_pipe_closes
from .usage import argparse_translated, language_flag


@naming_flags()
def run(argv: Sequence[str]) -> int:
    prepare_streams()
    before = language()
    try:
        with until_pipe_closes():
            return _run(argv)
        return 0
    except OSError as error:  # an error of a file would be a refusal, so this one is from the standard output
        wording = N_("The output cannot be printed: {reason}. No file was changed.")
        print_notices([Notice("unwritable", wording, reason=error.strerror or error)])
        silence_streams()
        return 2
    finally:
        set_language(before)


def _run(argv: Sequence[str]) -> int:
    set_language(language_flag(argv) or default_language())
    try:
        with argparse_translated():
            arguments = build_parser().parse_args(argv)
    except SystemExit as stop:
        sys.stdout.flush()
        return int(stop.code or 0)
    try:
        with all_or_none(), until_pipe_closes():
            COMMANDS[arguments.command](arguments)
            sys.stdout.flush()
    except Refusal as refusal:
        print_notices([refusal.notice])
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _predict(arguments: Namespace) -> None:
    check_output(arguments, arguments.output, Rows)
    model = load_model(arguments.model_file)
    if arguments.none_below is not None:
        model = model.with_none_below(arguments.none_below)
    with progress(_("Predicting")):
        with concerning(arguments.file):
            table = queries.second_table(arguments.file, model, reading_of(arguments, model.missing))
            query = queries.as_query(table, model)
        rows, notices = prediction_rows(model, query)
        if arguments.fill:
            rows, unfilled = filled_query_rows(model, query, rows)
            notices += unfilled
        if arguments.keep:
            rows = only_columns(rows, arguments.keep)
        if arguments.output:
            export(arguments.output, Rows(rows))
    print_notices(notices)
    if not arguments.output:
        print_csv(sys.stdout, rows)


def _sample(arguments: Namespace) -> None:
    check_output(arguments, arguments.output, Rows, SamplePictures)
    if arguments.count < 1 or arguments.seed < 0:
        raise Refusal("bad-setting", N_("--count must be 1 or more, and --seed 0 or more."))
    model = load_model(arguments.model_file)
    with progress(_("Drawing samples")):
        samples = sample_each_class(model, arguments.count, arguments.seed)
        notices = sample_notices(model)
        if arguments.output:
            notices += export(arguments.output, Rows(point_rows(samples)), SamplePictures(model, samples))
    print_notices(notices)
    if not arguments.output:
        print_csv(sys.stdout, point_rows(samples))


def _handout(arguments: Namespace) -> None:
    check_output(arguments, arguments.output, Handout)
    project = open_source(arguments.file).project
    with progress(_("Exporting")), concerning(arguments.file):
        notices = export(arguments.output, Handout(project))
    print_notices(notices)


def _list(_arguments: Namespace) -> None:
    for source, title in bundled().items():
        print(f"{source:<28}  {title}")


COMMANDS = {
    "fit": run_fit,
    "rank": run_rank,
    "predict": _predict,
    "sample": _sample,
    "plot": run_plot,
    "handout": _handout,
    "exercise": run_exercise,
    "list": _list,
}
