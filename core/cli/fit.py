"""The `fit` command, which reports one model, and `rank`, which compares them all."""

import os
import sys
from argparse import Namespace
from dataclasses import replace

from ..analysis.analysis import Analysis
from ..analysis.document import ReportForm, Scheme
from ..analysis.evaluation.cross_validation import Evaluation, predict_test
from ..analysis.evaluation.metrics import Metrics
from ..analysis.evaluation.predictions import Predictions, answer_notices
from ..analysis.evaluation.ranking import rank_models
from ..analysis.first_view import first_view
from ..analysis.left_out import outlier_notices
from ..analysis.permutation import check_shuffles, finished_test, permutation_test
from ..content.elements import Content, Heading, Paragraph
from ..content.pages import as_content
from ..content.plain import plain_text
from ..data.dataset import Dataset
from ..explanations.pages.evaluate import result_content, scheme_title
from ..explanations.pages.permutation import permutation_section
from ..explanations.pages.ranking import page_of_ranks
from ..explanations.pages.summary import parameter_content, settings_content
from ..files.export.formats import export, format_of
from ..files.export.report import Report, evaluated_report
from ..files.export.report_forms import chosen_form
from ..files.export.report_sections import probe_section, report_sections, statistics_sections
from ..files.export.rows import Rows, casewise_rows, judged_rows, score_rows
from ..files.project import Project
from ..files.saved.model import check_rows_allowed
from ..files.saved.versions import encode
from ..files.sources import Opened, source_name
from ..language import N_, _
from ..late import queries
from ..notices import Notice, Refusal, about, concerning
from ..plane.build import build_scene
from ..plane.probing import with_typed_probe
from ..plane.scene import Scene
from .arguments import check_output, open_and_fit, reading_of, schemes_of
from .terminal import print_notices, progress


def run_fit(arguments: Namespace) -> None:
    _check_outputs(arguments)
    form = _form_of(arguments)
    schemes = schemes_of(arguments)
    if arguments.permutations is not None:
        check_shuffles(arguments.permutations)
    with progress(_("Reading and fitting")):
        opened, analysis, remarks = open_and_fit(arguments)
    document = analysis.document
    if arguments.output:
        check_rows_allowed(arguments.output, document.spec, arguments.with_rows)
    estimates_threshold = document.uses_rows and document.spec.sensitivity
    if (estimates_threshold or arguments.permutations) and not schemes:
        schemes = [Scheme(seed=arguments.seed)]
    model = analysis.deciding()
    view = opened.project.view
    if opened.reading and not arguments.data and _writes_a_document(arguments):
        view = first_view(document.dataset, document.spec)  # so its figure is what the window would show
    if arguments.exact:
        view = replace(view, exact=True)
    if form:
        view = replace(view, report=form)
    if arguments.probe is not None:
        view = with_typed_probe(view, model, arguments.probe)

    if arguments.permutations:
        with progress(_("Shuffling the classes")), concerning(arguments.file):
            permutation_test(analysis, schemes[-1], arguments.permutations)

    evaluations = {}
    with progress(_("Evaluating")):
        remarks += outlier_notices(analysis)
        if arguments.test:
            test, of_test = _read_test(arguments, opened, analysis)
            document = replace(document, test=test)
            predictions = predict_test(model, document.dataset, test)
            evaluations[Scheme("test")] = predictions
            of_test += answer_notices(model, test, predictions)
            remarks += [about(str(arguments.test), notice) for notice in of_test]
        with concerning(arguments.file):
            for scheme in schemes:
                evaluations[scheme] = analysis.evaluation(scheme).predictions
            scores = score_rows(analysis) if arguments.scores else None
            cases = casewise_rows(analysis) if arguments.casewise else None
        report = _report(arguments, build_scene(analysis, view), remarks, evaluations)
        if arguments.json:
            printed = report.json().decode()
        elif form:
            printed = plain_text(_chosen_sections(report))
        else:
            printed = plain_text(_summary(report, opened))

    notices = report.notices
    if arguments.predictions:
        dataset, evaluation = _evaluation_to_save(report, document.test, schemes)
        export(arguments.predictions, Rows(judged_rows(model, dataset, evaluation)))
    if scores:
        export(arguments.scores, Rows(scores))
    if cases:
        export(arguments.casewise, Rows(cases))
    if arguments.output:
        notices += export(arguments.output, report, Project(document, view))
    print_notices(notices)
    sys.stdout.write(printed)


def _report(
    arguments: Namespace, scene: Scene, remarks: list[Notice], evaluations: dict[Scheme, Predictions]
) -> Report:
    # Without --test, a project may have a test file of its own.
    report = Report(scene, remarks) if arguments.test else evaluated_report(scene, remarks, None)
    evaluations = report.evaluations | evaluations
    report = replace(report, evaluations=evaluations, exact=arguments.exact, with_rows=arguments.with_rows)
    if arguments.statistics:
        report = report.with_statistics()
    if _writes_a_document(arguments) or arguments.sections:
        report = report.for_people()
    return report


def _writes_a_document(arguments: Namespace) -> bool:
    return bool(arguments.output) and format_of(arguments.output, Report, Project).is_document


def _form_of(arguments: Namespace) -> ReportForm | None:
    """None leaves a project its own."""
    if arguments.short or arguments.sections is not None:
        return chosen_form(arguments.short, arguments.sections)
    return None


def _check_outputs(arguments: Namespace) -> None:
    check_output(arguments, arguments.output, Report, Project)
    check_output(arguments, arguments.predictions, Rows)
    check_output(arguments, arguments.scores, Rows)
    check_output(arguments, arguments.casewise, Rows)
    names = (arguments.output, arguments.predictions, arguments.scores, arguments.casewise)
    outputs = [os.path.realpath(name) for name in names if name]
    if len(set(outputs)) < len(outputs):
        raise Refusal("bad-setting", N_("Two outputs have one name. Give each a file of its own."))
    is_for_people = arguments.short or arguments.sections is not None or arguments.probe is not None
    if is_for_people and arguments.json and not arguments.output:
        wording = N_("--probe, --short and --sections shape a document, so --json cannot show them.")
        raise Refusal("bad-setting", wording)
    if arguments.test_array and not arguments.test:
        raise Refusal("bad-setting", N_("Give the file that holds those arrays as the test file (--test)."))
    if (arguments.test_labels or arguments.test_classes) and not arguments.test:
        raise Refusal("bad-setting", N_("There is no test file (--test) for those classes to belong to."))


def _read_test(arguments: Namespace, opened: Opened, analysis: Analysis) -> tuple[Dataset, list[Notice]]:
    model = analysis.deciding()
    choices = reading_of(arguments, model.missing)
    choices = replace(choices, sheet=arguments.test_sheet or arguments.sheet, labels=arguments.test_labels)
    choices = replace(choices, array=arguments.test_array)  # never those of --array, which are the training rows
    choices = replace(choices, test_classes=arguments.test_classes)
    if opened.reading and opened.reading.header:  # its names find the test file's, whatever stands above
        choices = replace(choices, skip=None)
    with concerning(arguments.test):
        table = queries.second_table(arguments.test, model, choices, judged=True)
        test, notices = queries.as_test(table, model, analysis.document.dataset)
    return replace(test, source=source_name(arguments.test)), notices


def _evaluation_to_save(report: Report, test: Dataset | None, schemes: list[Scheme]) -> tuple[Dataset, Evaluation]:
    """The folds if there are any; else the hold-out, the test file, or the training rows."""
    analysis = report.scene.analysis
    if not schemes and test is not None and Scheme("test") in report.evaluations:
        return test, Evaluation(report.evaluations[Scheme("test")])
    scheme = schemes[-1] if schemes else Scheme("train")
    return analysis.document.dataset, analysis.evaluation(scheme)


def _summary(report: Report, opened: Opened) -> Content:
    content = settings_content(report.model)
    if opened.reading:
        content.append(Paragraph(opened.reading.described()))
    if opened.project.document.credit:
        content.append(Paragraph(_(opened.project.document.credit)))
    content += parameter_content(report.model)
    content += probe_section(report)
    for results in statistics_sections(report).values():
        content += as_content(results)
    for scheme, predictions in report.predictions_by_scheme.items():
        content += result_content(scheme_title(scheme), Metrics(predictions), brief=scheme.kind == "train")
        content += as_content(permutation_section(finished_test(report.scene.analysis, scheme)))
    return content


def _chosen_sections(report: Report) -> Content:
    content: Content = [Heading(report.model.title)]
    for title, results in report_sections(report, charts=False).items():
        if title:
            content.append(Heading(title))
        content += as_content(results)
    return content


def run_rank(arguments: Namespace) -> None:
    schemes = schemes_of(arguments)
    scheme = schemes[-1] if schemes else Scheme(seed=arguments.seed)
    with progress(_("Evaluating")):
        _opened, analysis, notices = open_and_fit(arguments)
        with concerning(arguments.file):
            ranking = rank_models(analysis.document, scheme)
    notices += analysis.notices
    print_notices(notices)
    if arguments.json:
        entries = {
            "scheme": scheme_title(scheme),
            "models": ranking.entries(),
            "recommended": ranking.best.name if ranking.best else None,
            "notices": [{"code": notice.code, "message": notice.message} for notice in (*notices, *ranking.remarks)],
        }
        sys.stdout.write(encode(entries).decode())
    else:
        sys.stdout.write(plain_text(as_content(page_of_ranks(ranking, scheme).results)))
