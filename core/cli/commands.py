"""fit, predict, plot and list."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..content.elements import Content, Paragraph
from ..content.text import plain_text
from ..document import Scheme
from ..evaluation.cross_validation import evaluate_scheme
from ..evaluation.metrics import Metrics
from ..evaluation.predictions import answer_notices, predict_rows
from ..explanations.results import result_content, scheme_title
from ..explanations.summary import parameter_content, settings_content
from ..files.disk import check_apart, format_of
from ..files.exports import GALLERY_PAGE, PARAMETER_FORMATS, export_figure, export_gallery, export_parameters
from ..files.figures.page import FIGURE_FORMATS, Page
from ..files.model_file import load_model
from ..files.predictions import prediction_rows
from ..files.problem_file import PROBLEM_SUFFIX
from ..files.project import SUFFIX, Project, save_project
from ..files.report import Report, evaluated_report
from ..files.sources import Opened, bundled
from ..files.spreadsheet import print_csv, write_csv
from ..language import N_, _, language, set_language
from ..notices import Refusal, about, concerning, naming_flags
from ..plane.fisher import fisher_columns
from ..plane.overlays import build_scene
from .options import open_and_fit, reading_of, view_of
from .parser import build_parser
from .terminal import print_notices, progress, use_utf8


@naming_flags()
def run(argv: Sequence[str]) -> int:
    use_utf8()
    try:
        arguments = build_parser().parse_args(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    before = language()
    set_language(arguments.language)
    try:
        commands = {"fit": _fit, "predict": _predict, "plot": _plot, "exercise": _exercise, "list": _list}
        commands[arguments.command](arguments)
        sys.stdout.flush()
    except Refusal as refusal:
        print_notices([refusal.notice])
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `genclf predict … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        set_language(before)
    return 0


def _check_output(arguments: Namespace, formats: tuple[str, ...]) -> None:
    """Before any work, so that a slip costs no time and no data."""
    if arguments.output is None:
        return
    if format_of(arguments.output, formats) != SUFFIX:
        for source in filter(None, (arguments.file, getattr(arguments, "test", None))):
            check_apart(arguments.output, source)


def _fit(arguments: Namespace) -> None:
    _check_output(arguments, (*PARAMETER_FORMATS, PROBLEM_SUFFIX, SUFFIX))
    schemes = []
    if arguments.holdout is not None:
        schemes.append(Scheme("holdout", arguments.holdout, seed=arguments.seed))
    if arguments.folds:
        schemes.append(
            Scheme("loo")
            if arguments.folds == "loo"
            else Scheme("folds", folds=int(arguments.folds), seed=arguments.seed)
        )
    with progress(_("Reading and fitting")):
        opened, analysis, remarks = open_and_fit(arguments)
    document, model, evaluations = analysis.document, analysis.model, {}
    assert model
    with progress(_("Evaluating")):
        if arguments.test:
            from ..files.tables.queries import as_test, second_table

            choices = replace(reading_of(arguments, model.missing), sheet=arguments.test_sheet or arguments.sheet)
            if opened.reading and opened.reading.header:  # its names find the test file's, whatever stands above
                choices = replace(choices, skip=None)
            with concerning(arguments.test):
                test, said = as_test(second_table(arguments.test, model, choices), model, document.dataset)
            document = replace(document, test=test)
            answered = evaluations[Scheme("test")] = predict_rows(model, test, training=False)
            remarks += [about(arguments.test, notice) for notice in (*said, *answer_notices(model, test, answered))]
        with concerning(arguments.file):
            evaluations |= {scheme: evaluate_scheme(document, scheme).predictions for scheme in schemes}
        view = replace(opened.project.view, exact=arguments.exact or opened.project.view.exact)
        scene = build_scene(analysis, view)
        report = (
            Report(scene, remarks) if arguments.test else evaluated_report(scene, remarks, None)
        )  # with a project's test
        report = replace(report, evaluations=report.evaluations | evaluations, exact=arguments.exact)
        printed = report.json().decode() if arguments.json else plain_text(_summary(report, opened))

    notices = report.notices
    if arguments.output and Path(arguments.output).suffix.lower() == SUFFIX:
        save_project(arguments.output, Project(document, view))
    elif arguments.output:
        notices += export_parameters(arguments.output, report)
    print_notices(notices)
    sys.stdout.write(printed)


def _summary(report: Report, opened: Opened) -> Content:
    content = settings_content(report.model)
    if opened.reading:
        content.append(Paragraph(opened.reading.described()))
    if credit := opened.project.document.credit:
        content.append(Paragraph(credit))
    content += parameter_content(report.model)
    for scheme, counted in report.predictions_by_scheme.items():
        content += result_content(scheme_title(scheme), Metrics(counted), brief=scheme.kind == "train")
    return content


def _predict(arguments: Namespace) -> None:
    from ..files.tables.queries import as_query, second_table

    _check_output(arguments, (".csv",))
    model = load_model(arguments.model_file)
    with progress(_("Predicting")):
        with concerning(arguments.file):
            table = second_table(arguments.file, model, reading_of(arguments, model.missing))
            rows, notices = prediction_rows(model, as_query(table, model))
        if arguments.output:
            write_csv(arguments.output, rows)
    print_notices(notices)
    if not arguments.output:
        print_csv(sys.stdout, rows)


def _plot(arguments: Namespace) -> None:
    _check_output(arguments, FIGURE_FORMATS)
    usual = GALLERY_PAGE if arguments.gallery else Page()
    width, height = arguments.size or (usual.width, usual.height)
    page = Page(width, height, usual.dpi if arguments.dpi is None else arguments.dpi)
    with progress(_("Reading and fitting")):
        opened, analysis, notices = open_and_fit(arguments)
        if arguments.fisher and not fisher_columns(analysis):
            raise Refusal("bad-setting", N_("Fisher's plane needs three or more numeric features and two classes."))
        scene = build_scene(analysis, view_of(arguments, opened.project.view, analysis))
        notices += analysis.notices
        notices += (export_gallery if arguments.gallery else export_figure)(arguments.output, scene, page)
    print_notices(notices)


def _exercise(arguments: Namespace) -> None:
    from .exercise import run_exercise  # imported late, for a quick start

    run_exercise(arguments)


def _list(_arguments: Namespace) -> None:
    for source, title in bundled().items():
        print(f"{source:<28}  {title}")
