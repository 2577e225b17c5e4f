"""`write_report`: a model's report as a document, in full or as the answer with its main steps."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..analysis.analysis import analyse
from ..analysis.document import Document
from ..analysis.edits.problem import problem_document, problem_view
from ..analysis.first_view import first_view
from ..data.dataset import Dataset
from ..files.disk import PathLike, checked_suffix
from ..fitting.problems.problem import GivenProblem
from ..fitting.spec import ModelSpec
from ..fitting.suited import default_model
from ..late import exports, report_forms
from ..notices import warn
from ..plane.build import build_scene
from ..plane.probing import with_typed_probe
from .arguments import Names, as_names, check_type, checked_spec


def write_report(
    data: Dataset | GivenProblem,
    path: PathLike,
    spec: ModelSpec | None = None,
    *,
    short: bool = False,
    sections: Names | None = None,
    probe: str | Sequence[object] | Mapping[str, object] | None = None,
    exact: bool = False,
    with_rows: bool = False,
) -> None:
    """Fits a model, and writes its report as `.docx`, `.html`, `.tex` or `.md`.

    short: only the answer and its main steps, on about a page.
    sections: some of figure, settings, data, notices, working, algebra, fisher, parameters, probe, evaluation and
        statistics.
    probe: a sample to classify, with a value for each feature in their order, or by name.
    exact: fractions in place of decimals.
    with_rows: whether the report may list rows of `data`.
    """
    documents = [entry for entry in exports.formats_for(exports.Report) if entry.is_document]
    checked_suffix(path, tuple(entry.suffix for entry in documents))
    form = report_forms.chosen_form(short, None if sections is None else as_names(sections))
    spec = checked_spec(spec, data)
    if isinstance(data, GivenProblem):
        document = replace(problem_document(data), spec=spec)
        view = problem_view(data)
    else:
        check_type("data", data, Dataset)
        document = Document(data, default_model(data, spec)[0])
        view = first_view(data, document.spec)
    analysis = analyse(document)
    model = analysis.deciding()
    view = replace(view, report=form, exact=exact)
    if probe is not None:
        view = with_typed_probe(view, model, probe)
    report = exports.Report(build_scene(analysis, view), exact=exact, with_rows=with_rows)
    notices = [*report.privacy_notices, *exports.export(path, report)]
    warn(notice for notice in notices if notice.code not in ("figure-beside", "rows-not-listed"))
