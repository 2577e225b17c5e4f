"""The commands' arguments."""

from __future__ import annotations

import argparse
import csv
from collections.abc import Callable
from functools import partial, singledispatch
from typing import Any, NoReturn, get_args

from ..analysis.document import Layer
from ..data.numbers import fraction_of
from ..explanations.pages.statistics import CHARTS
from ..files.export.formats import PARAMETER_FORMATS
from ..files.figures.page import PRESETS
from ..files.tables.table import MISSING, SEPARATORS
from ..fitting.spec import allowed_range
from ..language import LANGUAGES
from ..models.options import Choice, Columns, Loss, LossTable, Number, Option, Switch
from ..models.registry import MODELS, declared_options
from ..plane.maps import MAP_TITLES
from ..plane.sweeps import EM, Sweep
from ..version import __version__

SOURCE = "a table, a problem (.toml), a project, example:NAME or lesson:NAME"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options, allow_abbrev=False)  # a flag added later must not break a short form

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See: {self.prog} --help\n")


def _folds(text: str) -> str:
    text = text.lower()
    if text != "loo" and not (text.isdecimal() and int(text) >= 2):
        raise argparse.ArgumentTypeError(f"“{text}” should be a number from 2 up, or loo")
    return text


def _number(text: str) -> float:
    if (value := fraction_of(text)) is None:
        raise argparse.ArgumentTypeError(f"“{text}” should be a number, such as 0.3 or 1/3")
    return float(value)


def _functions(text: str) -> tuple[int, ...]:
    numbers = name_list(text)
    if not (1 <= len(set(numbers)) == len(numbers) <= 2 and all(n.isdecimal() and int(n) > 0 for n in numbers)):
        raise argparse.ArgumentTypeError(f"“{text}” should be one or two numbers from 1 up, such as 1,3")
    return tuple(int(n) - 1 for n in numbers)


def _direction(text: str) -> float | str:
    return text if text == "w" else _number(text) % 360


def _angle(text: str) -> tuple[float, float]:
    numbers = list(map(_number, name_list(text)))
    if len(numbers) != 2 or not 0 <= numbers[1] < 90:
        raise argparse.ArgumentTypeError(f"“{text}” should look like 30,25, with a height from 0 to 89")
    return numbers[0] % 360, numbers[1]


def _sweep(text: str) -> Sweep:
    if text == EM:
        return Sweep(EM)
    setting, _equals, ends = text.partition("=")
    if ends.count(":") != 1:
        raise argparse.ArgumentTypeError(f"“{text}” should be em, or look like shrinkage=0:1")
    start, end = map(_number, ends.split(":"))
    return Sweep(setting.strip(), start, end)


def _layers(text: str) -> frozenset[str]:
    if unknown := [name for name in name_list(text) if name not in get_args(Layer)]:
        raise argparse.ArgumentTypeError(f"“{unknown[0]}” should be one of {', '.join(get_args(Layer))}")
    return frozenset(name_list(text))


def _separator(text: str) -> str:
    separator = SEPARATORS.get(text, text.replace("\\t", "\t"))
    if len(separator) != 1 or separator in '"\r\n':
        raise argparse.ArgumentTypeError(f"“{text}” should be one character, or one of {', '.join(SEPARATORS)}")
    return separator


def _size(text: str) -> tuple[float, float]:
    try:
        width, height = map(_number, text.lower().split("x"))
    except (ValueError, argparse.ArgumentTypeError):
        raise argparse.ArgumentTypeError(f"“{text}” should look like 6.5x5") from None
    return width, height


def _add_reading(parser: argparse.ArgumentParser) -> Any:
    add = parser.add_argument_group("reading a table").add_argument
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--encoding", metavar="NAME", help="such as utf-8, gb18030 or cp1250")
    add("--separator", metavar="S", type=_separator, help=f"{', '.join(SEPARATORS)}, or a character")
    add("--decimal", choices=("point", "comma"), help="the decimal mark")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip", metavar="N", type=int, help="the lines above the table")
    add(
        "--missing",
        metavar="A,B",
        type=name_list,
        default=(),
        help=f"texts that mean a gap, beside {','.join(MISSING)}",
    )
    add(
        "--not-missing",
        metavar="A,B",
        type=name_list,
        default=(),
        help="those, or codes like -999, that are values",
    )
    return add


def _add_model(parser: argparse.ArgumentParser, source: str = SOURCE) -> None:
    parser.add_argument("file", metavar="FILE", help=source)
    add = _add_reading(parser)
    add("--label", metavar="COLUMN", help="the class column: a name, or a position from 1")
    add("--labels", metavar="FILE", help="the classes, if they are in a file of their own")
    add("--numeric", metavar="A,B", type=name_list, default=(), help="columns that must be numbers")
    add("--keep-case", action="store_const", const=True, help="keep apart spellings that differ in case or spaces")
    add("--merge-case", action="store_const", const=False, dest="keep_case", help="read such spellings as one")
    group = parser.add_argument_group("the model (a project's own settings are the defaults)")
    add = group.add_argument
    add("--model", choices=[kind.name for kind in MODELS])
    add("--features", metavar="A,B", type=name_list)
    add("--exclude", metavar="A,B", type=name_list, help="columns to leave out; * matches as in file names")
    add("--classes", metavar="A,B", type=name_list)
    add("--group", metavar="COLUMN", help="the subject: rows with the same value in it are held out together")
    add("--no-group", action="store_const", const=False, dest="group", help="no column is the subject")
    add("--positive", metavar="CLASS", help="the class that z, w, b, the threshold and the ROC curve are of")
    add("--threshold", metavar="P", type=_number, help="with two classes: the posterior above which it is predicted")
    add_option_flags(group)
    add("--stepwise", action=argparse.BooleanOptionalAction, help="select among the features by their partial F")
    add(
        "--tune",
        action=argparse.BooleanOptionalAction,
        help="choose the smoothing settings that are not given, by cross-validation on the training rows",
    )


def _add_scheme(add: Any) -> None:
    add("--folds", metavar="K|loo", type=_folds, help="stratified cross-validation, or leave one out")
    add("--holdout", metavar="SHARE", type=_number, help="a stratified hold-out, such as 0.3")
    add("--seed", metavar="N", type=int, default=0, help="for the folds and the hold-out")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="genclf",
        usage="genclf [FILE] | genclf COMMAND ...",
        description=f"Generative classifiers. Without a command, opens the window on FILE: {SOURCE}.",
    )
    parser.add_argument("--version", action="version", version=f"genclf {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND", prog="genclf")

    fit = commands.add_parser("fit", help="fit a model and report it")
    _add_model(fit)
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
    add("-o", "--output", metavar="OUT", help=f"save as {', '.join(PARAMETER_FORMATS)}, .toml or .genclf")

    rank = commands.add_parser("rank", help="judge every model on the same folds; five, unless told otherwise")
    _add_model(rank)
    add = rank.add_argument_group("evaluation and output").add_argument
    _add_scheme(add)
    add("--json", action="store_true", help="print the ranking as JSON")

    predict = commands.add_parser("predict", help="classify a table with a saved model")
    predict.add_argument("model_file", metavar="MODEL.json")
    predict.add_argument("file", metavar="FILE", help=SOURCE)
    predict.add_argument("-o", "--output", metavar="OUT", help="save as .csv instead of printing")
    predict.add_argument("--keep", metavar="A,B", type=name_list, help="only these output columns, in this order")
    _add_reading(predict)

    plot = commands.add_parser("plot", help="draw a model")
    _add_model(plot)
    add = plot.add_argument_group("the figure").add_argument
    add("-o", "--output", metavar="FIGURE", required=True, help=".png, .svg or .pdf; with --animate, .gif")
    add("--axes", metavar="A,B", type=name_list, help="the one or two features to show")
    add("--fisher", action="store_true", help="show Fisher's discriminant plane")
    add("--functions", metavar="I,J", type=_functions, help="the canonical functions to show; one gives histograms")
    add("--loadings", action=argparse.BooleanOptionalAction, help="on Fisher's plane, the features as arrows")
    add("--chart", choices=list(CHARTS), help="draw a chart of the statistics instead")
    add("--map", choices=list(MAP_TITLES), help="what the colours show")
    add("--of", metavar="CLASS", help="the class for --map class and --map likelihood")
    add("--gallery", action="store_true", help="show every model side by side")
    add("--project", metavar="w|DEGREES", type=_direction, help="project on to a line, with each class's histogram")
    add("--surface", action="store_true", help="show the map as a 3-D surface")
    add(
        "--angle",
        metavar="ROUND,ABOVE",
        type=_angle,
        help="in degrees, for the surface; write --angle=-30,28 for a minus",
    )
    add(
        "--animate", metavar="em|SETTING=FROM:TO", type=_sweep, help="the steps of EM, or a sweep such as shrinkage=0:1"
    )
    add = plot.add_argument_group("its style (a project's own is the default)").add_argument
    add("--preset", choices=list(PRESETS), action="append", help="it may be given twice, as for a grey column")
    for flag in ("--title", "--xlabel", "--ylabel", "--caption"):
        add(flag, metavar="TEXT")
    add("--hide", metavar="A,B", type=_layers, help=f"layers to leave out, from {','.join(get_args(Layer))}")
    add("--legend", action=argparse.BooleanOptionalAction)
    add("--font-size", metavar="POINTS", type=_number)
    add("--size", metavar="WxH", type=_size, help="in inches")
    add("--dpi", metavar="N", type=int)

    exercise = commands.add_parser("exercise", help="make an exercise sheet and its answer key")
    _add_model(exercise, source=f"{SOURCE}; or new:KIND, where KIND is points, line, plane, categories or risk")
    add = exercise.add_argument_group("the exercise").add_argument
    add("--seed", metavar="N", type=int, help="of a new exercise; the same seed gives the same problem")
    add("--ask", metavar="A,B", type=name_list, help="from mean, covariance, w, b, posterior, risk and decision")
    add("--at", metavar="X1,X2", type=name_list, help="the point for the last three; write --at=-1,2 for a minus")
    add("-o", "--output", metavar="SHEET", help="save as .tex or .html, or as a .genclf project to work in the window")
    add("--key", metavar="KEY", help="save the answers and the working as .tex or .html")

    handout = commands.add_parser("handout", help="write a lesson as one web page, with a figure for each step")
    handout.add_argument("file", metavar="FILE", help="lesson:NAME, or a project that has notes")
    handout.add_argument("-o", "--output", metavar="OUT.html", required=True)

    listing = commands.add_parser("list", help="list the examples and lessons")
    for command in (fit, rank, predict, plot, exercise, handout, listing):
        command.add_argument(
            "--language", choices=list(LANGUAGES), help="of messages and figures; on a terminal, the system's"
        )
    return parser


# A flag for each option that a model declares.


def name_list(text: str) -> tuple[str, ...]:
    """A,B or "A, with a comma",B"""
    return tuple(name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip())


def flag_of(name: str, value: object = None) -> str:
    option = declared_options()[name]
    if isinstance(option, Switch) and value is False:
        return "--" + (option.off_flag or f"no-{name}").replace("_", "-")
    return "--" + name.replace("_", "-")


def add_option_flags(group: Any) -> None:
    for option in declared_options().values():
        _add_flag(option, group)


@singledispatch
def _add_flag(option: Option, group: Any) -> None:
    """An option of no particular kind cannot be typed."""


@_add_flag.register
def _switch(option: Switch, group: Any) -> None:
    either = group.add_mutually_exclusive_group()
    either.add_argument(flag_of(option.name), action="store_true", default=None, help=_help(option))
    either.add_argument(flag_of(option.name, False), dest=option.name, action="store_false", default=None)


@_add_flag.register
def _choice(option: Choice, group: Any) -> None:
    if option.by:
        example = f"A={next(iter(option.choices))}"
        read = partial(_by_name, read=str.strip, example=example)
        group.add_argument(flag_of(option.name), metavar=example, type=read, help=_help(option, *option.choices))
    else:
        group.add_argument(flag_of(option.name), choices=list(option.choices), help=_help(option))


@_add_flag.register
def _columns(option: Columns, group: Any) -> None:
    group.add_argument(flag_of(option.name), metavar="A,B", type=name_list, help=_help(option))


@_add_flag.register
def _number_flag(option: Number, group: Any) -> None:
    single = option.takes_one_number
    forms = [*option.rules, *(["N"] if single else []), *(["A=3,B=7"] if option.by else [])]
    example = " or ".join(forms)

    def read(text: str) -> object:
        if text in option.rules:
            return text
        if option.by and ("=" in text or not single):
            return _by_name(text, _number_of, example)
        try:
            return _number_of(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"“{text}” should be {' or '.join([*option.rules, 'a number'])}") from None

    described = allowed_range(option).message + (f" for each {option.by}" if option.by else "")
    group.add_argument(flag_of(option.name), metavar="|".join(forms), type=read, help=_help(option, described))


@_add_flag.register
def _loss_table(option: LossTable, group: Any) -> None:
    described = "loss table: a row for each true class and a column for each decision, in the classes' order"
    group.add_argument(flag_of(option.name), metavar="'0,1;6,0'", help=described)


@_add_flag.register
def _loss(option: Loss, group: Any) -> None:
    group.add_argument(flag_of(option.name), metavar="C", help="decline a row whose least risk is above C")


def _number_of(text: str) -> float:
    """It may be a fraction. NaN and the infinities go on to the option's own check, which says what is allowed."""
    value = fraction_of(text)
    return float(text if value is None else value)


def _by_name(text: str, read: Callable[[str], object], example: str) -> dict[str, object]:
    try:
        return {name.strip(): read(value) for name, value in (item.rsplit("=", 1) for item in name_list(text))}
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{text}” should look like {example}") from None


def _help(option: Option, *values: str) -> str:
    text = option.title[0].lower() + option.title[1:] + (": " + ", ".join(values) if values else "")
    return text.replace("%", "%%")
