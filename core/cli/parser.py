"""Every command and its arguments. The flags of declared options are made in flags.py."""

from __future__ import annotations

import argparse
import re
from typing import Any

from ..content.symbols import NOTATIONS
from ..files.export.exercises import Sheet
from ..files.export.formats import suffixes_for
from ..files.export.pictures import Animation, Plot
from ..files.export.report import Report
from ..files.export.report_forms import SECTIONS
from ..files.export.rows import Rows
from ..files.export.sample_pictures import SamplePictures
from ..files.figures.options import STYLE_OPTIONS, VIEW_OPTIONS
from ..files.location import Location
from ..files.options import name_list, parse_number
from ..files.project import Project
from ..files.tables.reading import FORMAT_OPTIONS, READING_OPTIONS
from ..language import LANGUAGES, N_, _
from ..models.registry import MODELS
from ..version import __version__
from .flags import add_file_flags, add_model_flags, flag_type
from .usage import Parser

SOURCE = N_("a table, a problem (.toml), a project, example:NAME or lesson:NAME")
SEVERAL = N_("{source}; or a file for each class, or a folder")


def build_parser() -> argparse.ArgumentParser:
    """Its texts are in the current language."""
    description = _("Generative classifiers. Without a command, opens the window on FILE: {source}.")
    parser = Parser(
        prog="genclf",
        usage="genclf [FILE ...] | genclf COMMAND ...",
        description=description.format(source=_(SOURCE)),
    )
    parser.add_argument(
        "--version", action="version", version=f"genclf {__version__}", help=_("show the version and exit")
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND", prog="genclf")

    _add_fit(commands.add_parser("fit", help=_("fit a model and report it")))
    _add_rank(commands.add_parser("rank", help=_("judge every model on the same folds; five, unless told otherwise")))
    _add_predict(commands.add_parser("predict", help=_("classify a table with a saved model")))
    _add_sample(commands.add_parser("sample", help=_("draw new rows from a saved model")))
    _add_plot(commands.add_parser("plot", help=_("draw a model")))
    _add_exercise(commands.add_parser("exercise", help=_("make an exercise sheet and its answer key")))
    _add_handout(commands.add_parser("handout", help=_("write a lesson for paper, with its answers at the end")))
    commands.add_parser("list", help=_("list the examples and lessons"))
    described = _("of help, messages and figures; on a terminal, the system's")
    for command in (parser, *commands.choices.values()):
        command.add_argument("--language", choices=list(LANGUAGES), help=described)
    return parser


def _add_fit(fit: argparse.ArgumentParser) -> None:
    _add_file_and_model(fit)
    add = fit.add_argument_group(_("evaluation and output")).add_argument
    tables = _(SEVERAL).format(source=_("a table to evaluate the model on"))
    add("--test", metavar="FILE", nargs="+", action=_Paths, help=tables)
    renamed = _("the class that each of its values is, if they are named differently")
    add("--test-classes", metavar="F=FEMALE,M=MALE", type=_classes_of_values, default={}, help=renamed)
    add("--test-sheet", metavar="NAME", help=_("its sheet, if that is not the one of --sheet"))
    add("--test-array", metavar="NAMES", help=_("its arrays, such as X_test,y_test"))
    add("--test-labels", metavar="FILE", help=_("its classes, if they are in a file of their own"))
    _add_scheme(add)
    shuffles = _("test against chance: repeat the evaluation with the classes shuffled N times, such as 99")
    add("--permutations", metavar="N", type=int, help=shuffles)
    add("--statistics", action="store_true", help=_("add the canonical analysis, Box's M and each feature's F"))
    add("--scores", metavar="OUT.csv", help=_("save each row with its canonical scores"))
    add("--casewise", metavar="OUT.csv", help=_("save each row with its prediction, distance, typicality and scores"))
    add("--predictions", metavar="OUT.csv", help=_("save each judged row with its prediction, posteriors and fold"))
    add("--exact", action="store_true", help=_("give the parameters as fractions, such as -3/2"))
    add("--probe", metavar="X1,X2", help=_("a sample to classify in the report; write --probe=-1,2 for a minus"))
    add("--short", action="store_true", help=_("report only the answer and its main steps, on about a page"))
    sections = _("the report's sections, from {names}").format(names=", ".join(SECTIONS))
    add("--sections", metavar="A,B", type=name_list, help=sections)
    add("--with-rows", action="store_true", help=_("let the output hold training rows, as a kernel model must"))
    add("--json", action="store_true", help=_("print the whole report as JSON"))
    add("-o", "--output", metavar="OUT", help=_("save as {formats}").format(formats=_any_format_of(Report, Project)))


def _add_rank(rank: argparse.ArgumentParser) -> None:
    _add_file_and_model(rank)
    add = rank.add_argument_group(_("evaluation and output")).add_argument
    _add_scheme(add)
    add("--json", action="store_true", help=_("print the ranking as JSON"))


def _add_predict(predict: argparse.ArgumentParser) -> None:
    predict.add_argument("model_file", metavar="MODEL.json", help=_("a model that genclf fit saved"))
    tables = _("{source}; or a folder of pictures or texts").format(source=_(SOURCE))
    predict.add_argument("file", metavar="FILE", nargs="+", action=_Paths, help=tables)
    formats = _("save as {formats} instead of printing").format(formats=_any_format_of(Rows))
    predict.add_argument("-o", "--output", metavar="OUT", help=formats)
    keep = _("only these output columns, in this order; = renames, and row numbers the rows: row=id,predicted=label")
    predict.add_argument("--keep", metavar="A,B", type=name_list, help=keep)
    none = _("predict (none) for a row whose typicality is under P, such as 0.001")
    predict.add_argument("--none-below", metavar="P", type=float, help=none)
    fill = _("write the model's expected value into each gap, and name those in a column filled")
    predict.add_argument("--fill", action="store_true", help=fill)
    add_file_flags(predict.add_argument_group(_("reading a table")), FORMAT_OPTIONS)


def _add_sample(sample: argparse.ArgumentParser) -> None:
    sample.add_argument("model_file", metavar="MODEL.json", help=_("a model that genclf fit saved"))
    sample.add_argument("--count", metavar="N", type=int, required=True, help=_("the rows of each class"))
    sample.add_argument("--seed", metavar="S", type=int, default=0, help=_("the same seed gives the same rows"))
    formats = _("save as {formats} instead of printing").format(formats=_any_format_of(Rows, SamplePictures))
    sample.add_argument("-o", "--output", metavar="OUT", help=formats)


def _add_plot(plot: argparse.ArgumentParser) -> None:
    _add_file_and_model(plot)
    figure = plot.add_argument_group(_("the figure"))
    wording = _("{formats}; with --animate, {animations}")
    formats = wording.format(formats=_any_format_of(Plot), animations=_any_format_of(Animation))
    figure.add_argument("-o", "--output", metavar="FIGURE", required=True, help=formats)
    add_file_flags(figure, VIEW_OPTIONS)
    add_file_flags(plot.add_argument_group(_("its style (a project's own is the default)")), STYLE_OPTIONS)


def _add_exercise(exercise: argparse.ArgumentParser) -> None:
    source = _("{source}; or new:KIND, where KIND is points, line, plane, threshold, boundary, categories or risk")
    _add_file_and_model(exercise, source.format(source=_(SOURCE)))
    add = exercise.add_argument_group(_("the exercise")).add_argument
    add("--seed", metavar="N", type=int, help=_("of a new exercise; the same seed gives the same problem"))
    asked = _("from mean, covariance, w, b, boundary, error, posterior, risk and decision")
    add("--ask", metavar="A,B", type=name_list, help=asked)
    add("--at", metavar="X1,X2", type=name_list, help=_("the point for the last three; write --at=-1,2 for a minus"))
    formats = _any_format_of(Sheet)
    sheet = _("save as {formats}, or as a .genclf project to work in the window").format(formats=formats)
    add("-o", "--output", metavar="SHEET", help=sheet)
    add("--key", metavar="KEY", help=_("save the answers and the working as {formats}").format(formats=formats))


def _add_handout(handout: argparse.ArgumentParser) -> None:
    handout.add_argument("file", metavar="FILE", help=_("lesson:NAME, or a project that has notes"))
    handout.add_argument("-o", "--output", metavar="OUT", required=True, help=_("a .docx, .html, .tex or .md file"))


# What several commands share


def _add_file_and_model(parser: argparse.ArgumentParser, source: str = "") -> None:
    tables = source or _(SEVERAL).format(source=_(SOURCE))
    parser.add_argument("file", metavar="FILE", nargs="+", action=_Paths, help=tables)
    data = _("with a project: take the rows from this table, and keep the analysis")
    parser.add_argument("--data", metavar="FILE", nargs="+", help=data)
    add_file_flags(parser.add_argument_group(_("reading a table")), READING_OPTIONS)
    group = parser.add_argument_group(_("the model (a project's own settings are the defaults)"))
    add = group.add_argument
    add("--model", choices=[kind.name for kind in MODELS], help=_("the kind of model"))
    add("--features", metavar="A,B", type=name_list, help=_("the columns to use"))
    add("--exclude", metavar="A,B", type=name_list, help=_("columns to leave out; * matches as in file names"))
    add("--leave-out", metavar="I,J", type=name_list, help=_("rows to leave out of the fit, numbered from 1"))
    add("--classes", metavar="A,B", type=name_list, help=_("the classes to use"))
    add("--group", metavar="COLUMN", help=_("the subject: rows with the same value in it are held out together"))
    add("--no-group", action="store_const", const=False, dest="group", help=_("no column is the subject"))
    add("--positive", metavar="CLASS", help=_("the class that z, w, b, the threshold and the ROC curve are of"))
    _add_notation(add)
    add_model_flags(group)
    add("--stepwise", action=argparse.BooleanOptionalAction, help=_("select among the features by their partial F"))
    add(
        "--tune",
        action=argparse.BooleanOptionalAction,
        help=_("choose the smoothing settings that are not given, by cross-validation on the training rows"),
    )


def _add_notation(add: Any) -> None:
    described = _("the symbols: dhs is Duda, Hart and Stork's, in which the rows of --loss are the decisions")
    add("--notation", choices=list(NOTATIONS), help=described)


def _add_scheme(add: Any) -> None:
    add("--folds", metavar="K|loo", type=_folds, help=_("stratified cross-validation, or leave one out"))
    add("--holdout", metavar="SHARE", type=flag_type(parse_number), help=_("a stratified hold-out, such as 0.3"))
    add("--seed", metavar="N", type=int, default=0, help=_("for the folds and the hold-out"))


class _Paths(argparse.Action):
    """Keeps a FILE argument as one `Location`."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, flag: str | None = None) -> None:
        setattr(namespace, self.dest, Location.of(values))


def _classes_of_values(text: str) -> dict[str, str]:
    classes = {}
    for pair in name_list(text):
        parts = re.split(r"(?<![<>])=", pair)  # the = in a name such as <=50K separates nothing
        if len(parts) != 2 or not parts[0]:
            raise argparse.ArgumentTypeError(_("“{text}” should be VALUE=CLASS, such as M=MALE").format(text=pair))
        classes[parts[0].strip()] = parts[1].strip()
    return classes


def _folds(text: str) -> str:
    text = text.lower()
    if text != "loo" and not (text.isdecimal() and int(text) >= 2):
        raise argparse.ArgumentTypeError(_("“{text}” should be a number from 2 up, or loo").format(text=text))
    return text


def _any_format_of(*kinds: type) -> str:
    """Such as “.png, .svg or .pdf”."""
    *others, last = suffixes_for(*kinds)
    if not others:
        return last
    return _(", ").join(others) + _(" or ") + last
