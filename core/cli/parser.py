"""Every command and its arguments. The flags of declared options are made in flags.py."""

from __future__ import annotations

import argparse
from typing import Any, NoReturn

from ..files.export.formats import suffixes_for
from ..files.export.pictures import Animation, Plot
from ..files.export.report import Report
from ..files.export.rows import Rows
from ..files.export.sheets import Sheet
from ..files.figures.options import STYLE_OPTIONS, VIEW_OPTIONS
from ..files.options import name_list, parse_number
from ..files.project import Project
from ..files.tables.reading import FORMAT_OPTIONS, READING_OPTIONS
from ..language import LANGUAGES
from ..models.registry import MODELS
from ..version import __version__
from .flags import add_file_flags, add_model_flags, flag_type

SOURCE = "a table, a problem (.toml), a project, example:NAME or lesson:NAME"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options, allow_abbrev=False)  # a flag added later must not break a short form

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See: {self.prog} --help\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="genclf",
        usage="genclf [FILE] | genclf COMMAND ...",
        description=f"Generative classifiers. Without a command, opens the window on FILE: {SOURCE}.",
    )
    parser.add_argument("--version", action="version", version=f"genclf {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND", prog="genclf")

    _add_fit(commands.add_parser("fit", help="fit a model and report it"))
    _add_rank(commands.add_parser("rank", help="judge every model on the same folds; five, unless told otherwise"))
    _add_predict(commands.add_parser("predict", help="classify a table with a saved model"))
    _add_plot(commands.add_parser("plot", help="draw a model"))
    _add_exercise(commands.add_parser("exercise", help="make an exercise sheet and its answer key"))
    _add_handout(commands.add_parser("handout", help="write a lesson as one web page, with a figure for each step"))
    commands.add_parser("list", help="list the examples and lessons")
    described = "of messages and figures; on a terminal, the system's"
    for command in commands.choices.values():
        command.add_argument("--language", choices=list(LANGUAGES), help=described)
    return parser


def _add_fit(fit: argparse.ArgumentParser) -> None:
    _add_file_and_model(fit)
    add = fit.add_argument_group("evaluation and output").add_argument
    add("--test", metavar="FILE", help="a table to evaluate the model on")
    add("--test-sheet", metavar="NAME", help="its sheet, if that is not the one of --sheet")
    add("--test-labels", metavar="FILE", help="its classes, if they are in a file of their own")
    _add_scheme(add)
    add("--statistics", action="store_true", help="add the canonical analysis, Box's M and each feature's F")
    add("--scores", metavar="OUT.csv", help="save each row with its canonical scores")
    add("--predictions", metavar="OUT.csv", help="save each judged row with its prediction, posteriors and fold")
    add("--exact", action="store_true", help="give the parameters as fractions, such as -3/2")
    add("--with-rows", action="store_true", help="let the output hold training rows, as a kernel model must")
    add("--json", action="store_true", help="print the whole report as JSON")
    add("-o", "--output", metavar="OUT", help=f"save as {_any_format_of(Report, Project)}")


def _add_rank(rank: argparse.ArgumentParser) -> None:
    _add_file_and_model(rank)
    add = rank.add_argument_group("evaluation and output").add_argument
    _add_scheme(add)
    add("--json", action="store_true", help="print the ranking as JSON")


def _add_predict(predict: argparse.ArgumentParser) -> None:
    predict.add_argument("model_file", metavar="MODEL.json")
    predict.add_argument("file", metavar="FILE", help=SOURCE)
    predict.add_argument("-o", "--output", metavar="OUT", help=f"save as {_any_format_of(Rows)} instead of printing")
    predict.add_argument("--keep", metavar="A,B", type=name_list, help="only these output columns, in this order")
    add_file_flags(predict.add_argument_group("reading a table"), FORMAT_OPTIONS)


def _add_plot(plot: argparse.ArgumentParser) -> None:
    _add_file_and_model(plot)
    figure = plot.add_argument_group("the figure")
    formats = f"{_any_format_of(Plot)}; with --animate, {_any_format_of(Animation)}"
    figure.add_argument("-o", "--output", metavar="FIGURE", required=True, help=formats)
    add_file_flags(figure, VIEW_OPTIONS)
    add_file_flags(plot.add_argument_group("its style (a project's own is the default)"), STYLE_OPTIONS)


def _add_exercise(exercise: argparse.ArgumentParser) -> None:
    _add_file_and_model(
        exercise, source=f"{SOURCE}; or new:KIND, where KIND is points, line, plane, categories or risk"
    )
    add = exercise.add_argument_group("the exercise").add_argument
    add("--seed", metavar="N", type=int, help="of a new exercise; the same seed gives the same problem")
    add("--ask", metavar="A,B", type=name_list, help="from mean, covariance, w, b, posterior, risk and decision")
    add("--at", metavar="X1,X2", type=name_list, help="the point for the last three; write --at=-1,2 for a minus")
    formats = f"save as {_any_format_of(Sheet)}, or as a .genclf project to work in the window"
    add("-o", "--output", metavar="SHEET", help=formats)
    add("--key", metavar="KEY", help=f"save the answers and the working as {_any_format_of(Sheet)}")


def _add_handout(handout: argparse.ArgumentParser) -> None:
    handout.add_argument("file", metavar="FILE", help="lesson:NAME, or a project that has notes")
    handout.add_argument("-o", "--output", metavar="OUT.html", required=True)


# What several commands share


def _add_file_and_model(parser: argparse.ArgumentParser, source: str = SOURCE) -> None:
    parser.add_argument("file", metavar="FILE", help=source)
    add_file_flags(parser.add_argument_group("reading a table"), READING_OPTIONS)
    group = parser.add_argument_group("the model (a project's own settings are the defaults)")
    add = group.add_argument
    add("--model", choices=[kind.name for kind in MODELS])
    add("--features", metavar="A,B", type=name_list)
    add("--exclude", metavar="A,B", type=name_list, help="columns to leave out; * matches as in file names")
    add("--classes", metavar="A,B", type=name_list)
    add("--group", metavar="COLUMN", help="the subject: rows with the same value in it are held out together")
    add("--no-group", action="store_const", const=False, dest="group", help="no column is the subject")
    add("--positive", metavar="CLASS", help="the class that z, w, b, the threshold and the ROC curve are of")
    add(
        "--threshold",
        metavar="P",
        type=flag_type(parse_number),
        help="with two classes: the posterior above which it is predicted",
    )
    add_model_flags(group)
    add("--stepwise", action=argparse.BooleanOptionalAction, help="select among the features by their partial F")
    add(
        "--tune",
        action=argparse.BooleanOptionalAction,
        help="choose the smoothing settings that are not given, by cross-validation on the training rows",
    )


def _add_scheme(add: Any) -> None:
    add("--folds", metavar="K|loo", type=_folds, help="stratified cross-validation, or leave one out")
    add("--holdout", metavar="SHARE", type=flag_type(parse_number), help="a stratified hold-out, such as 0.3")
    add("--seed", metavar="N", type=int, default=0, help="for the folds and the hold-out")


def _folds(text: str) -> str:
    text = text.lower()
    if text != "loo" and not (text.isdecimal() and int(text) >= 2):
        raise argparse.ArgumentTypeError(f"“{text}” should be a number from 2 up, or loo")
    return text


def _any_format_of(*kinds: type) -> str:
    """Such as “.png, .svg or .pdf”."""
    *others, last = suffixes_for(*kinds)
    return f"{', '.join(others)} or {last}" if others else last
