"""fit and rank."""

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ..analysis.analysis import Analysis
from ..analysis.document import Scheme
from ..analysis.evaluation.cross_validation import Evaluation, predict_test
from ..analysis.evaluation.metrics import Metrics
from ..analysis.evaluation.predictions import answer_notices
from ..analysis.evaluation.ranking import rank_models
from ..content.elements import Content, Paragraph
from ..content.pages import as_content
from ..content.plain import plain_text
from ..data.dataset import Dataset
from ..explanations.pages.evaluate import page_of_ranks, result_content, scheme_title
from ..explanations.pages.summary import parameter_content, settings_content
from ..files.export.formats import DOCUMENT_FORMATS, PARAMETER_FORMATS, export_parameters
from ..files.export.predictions import judged_rows
from ..files.export.report import Report, evaluated_report
from ..files.project import SUFFIX, Project
from ..files.saved.model import check_rows_allowed
from ..files.saved.problem import PROBLEM_SUFFIX
from ..files.saved.project import save_project
from ..files.saved.statistics import score_rows
from ..files.saved.versions import encode
from ..files.sources import Opened, source_name
from ..files.spreadsheet import write_csv
from ..language import N_, _
from ..notices import Notice, Refusal, about, concerning
from ..plane.build import build_scene
from .options import check_output, open_and_fit, reading_of, schemes_of
from .terminal import print_notices, progress


def run_fit(arguments: Namespace) -> None:
    _check_outputs(arguments)
    schemes = schemes_of(arguments)
    with progress(_("Reading and fitting")):
        opened, analysis, remarks = open_and_fit(arguments)
    if arguments.output:
        check_rows_allowed(arguments.output, analysis.document.spec, arguments.with_rows)
    if analysis.document.spec.sensitivity:
        schemes = schemes or [Scheme(seed=arguments.seed)]
    document, model, evaluations = analysis.document, analysis.deciding(), {}
    with progress(_("Evaluating")):
        if arguments.test:
            test, said = _test_rows(arguments, opened, analysis)
            document = replace(document, test=test)
            answered = evaluations[Scheme("test")] = predict_test(model, document.dataset, test)
            remarks += [about(arguments.test, notice) for notice in (*said, *answer_notices(model, test, answered))]
        with concerning(arguments.file):
            evaluations |= {scheme: analysis.evaluation(scheme).predictions for scheme in schemes}
            scores = score_rows(analysis) if arguments.scores else None
        view = replace(opened.project.view, exact=arguments.exact or opened.project.view.exact)
        scene = build_scene(analysis, view)
        report = Report(scene, remarks)
        if not arguments.test:  # a project may have a test file of its own
            report = evaluated_report(scene, remarks, None)
        report = replace(report, evaluations=report.evaluations | evaluations, exact=arguments.exact)
        report = replace(report, with_rows=arguments.with_rows)
        if arguments.statistics:
            report = report.with_statistics()
        if Path(arguments.output or "").suffix.lower() in DOCUMENT_FORMATS:
            report = report.with_held_out_error()
        printed = report.json().decode() if arguments.json else plain_text(_summary(report, opened))

    notices = report.notices
    if arguments.predictions:
        write_csv(arguments.predictions, judged_rows(model, *_judged(report, document.test, schemes)))
    if scores:
        write_csv(arguments.scores, scores)
    if arguments.output and Path(arguments.output).suffix.lower() == SUFFIX:
        save_project(arguments.output, Project(document, view))
    elif arguments.output:
        notices += export_parameters(arguments.output, report)
    print_notices(notices)
    sys.stdout.write(printed)


def _check_outputs(arguments: Namespace) -> None:
    check_output(arguments, arguments.output, (*PARAMETER_FORMATS, PROBLEM_SUFFIX, SUFFIX))
    for table in (arguments.predictions, arguments.scores):
        check_output(arguments, table, (".csv",))
    outputs = [os.path.realpath(name) for name in (arguments.output, arguments.predictions, arguments.scores) if name]
    if len(set(outputs)) < len(outputs):
        raise Refusal("bad-setting", N_("Two outputs have one name. Give each a file of its own."))
    if arguments.test_labels and not arguments.test:
        raise Refusal("bad-setting", N_("There is no test file (--test) for those classes to belong to."))


def _test_rows(arguments: Namespace, opened: Opened, analysis: Analysis) -> tuple[Dataset, list[Notice]]:
    from ..files.tables.queries import as_test, second_table

    model = analysis.deciding()
    choices = reading_of(arguments, model.missing)
    choices = replace(choices, sheet=arguments.test_sheet or arguments.sheet, labels=arguments.test_labels)
    if opened.reading and opened.reading.header:  # its names find the test file's, whatever stands above
        choices = replace(choices, skip=None)
    with concerning(arguments.test):
        test, notices = as_test(second_table(arguments.test, model, choices), model, analysis.document.dataset)
    return replace(test, source=source_name(arguments.test)), notices


def _judged(report: Report, test: Dataset | None, schemes: list[Scheme]) -> tuple[Dataset, Evaluation]:
    """The folds if there are any; else the hold-out, the test file, or the training rows."""
    analysis = report.scene.analysis
    if not schemes and test is not None and Scheme("test") in report.evaluations:
        return test, Evaluation(report.evaluations[Scheme("test")])
    return analysis.document.dataset, analysis.evaluation(schemes[-1] if schemes else Scheme("train"))


def _summary(report: Report, opened: Opened) -> Content:
    content = settings_content(report.model)
    if opened.reading:
        content.append(Paragraph(opened.reading.described()))
    if credit := opened.project.document.credit:
        content.append(Paragraph(credit))
    content += parameter_content(report.model)
    if report.statistics or report.model.selection:
        from ..files.export.report import statistics_sections  # imported late, for a quick start

        content += [element for parts in statistics_sections(report).values() for element in as_content(parts)]
    for scheme, counted in report.predictions_by_scheme.items():
        content += result_content(scheme_title(scheme), Metrics(counted), brief=scheme.kind == "train")
    return content


def run_rank(arguments: Namespace) -> None:
    scheme = (schemes_of(arguments) or [Scheme(seed=arguments.seed)])[-1]
    with progress(_("Evaluating")):
        _opened, analysis, notices = open_and_fit(arguments)
        with concerning(arguments.file):
            ranking = rank_models(analysis.document, scheme)
    notices += analysis.notices
    print_notices(notices)
    if arguments.json:
        entries = {
            "scheme": scheme_title(scheme),
            "models": [rank.entry() for rank in ranking.ranks],
            "recommended": ranking.best.name if ranking.best else None,
            "notices": [{"code": notice.code, "message": notice.message} for notice in (*notices, *ranking.remarks)],
        }
        sys.stdout.write(encode(entries).decode())
    else:
        sys.stdout.write(plain_text(as_content(page_of_ranks(ranking, scheme).results)))
