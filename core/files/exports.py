"""Writes results in the format that a file's suffix names. The writers are imported late, for a quick start."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ..analysis import Analysis
from ..content.charts import Chart
from ..content.elements import Bar, Cell, Content, Equation, Exp, Grid, Heading, Paragraph
from ..content.latex import latex_document, latex_notices
from ..content.markdown import markdown_document
from ..content.text import cell_text
from ..explanations.summary import model_title
from ..fitting.model import Model
from ..notices import Notice
from ..plane.overlays import gallery
from ..plane.scene import Scene
from .disk import PathLike, check_apart, format_of, write_bytes
from .figures.page import FIGURE_FORMATS, Page, render, save_figure
from .model_file import model_report, parameter_rows
from .predictions import prediction_header, prediction_rows
from .problem_export import can_be_a_problem, export_problem
from .problem_file import PROBLEM_SUFFIX
from .report import Report
from .spreadsheet import point_rows, write_csv

if TYPE_CHECKING:
    from .tables.queries import Query

PARAMETER_FORMATS = (".json", ".csv", ".tex", ".md", ".py", ".html")
CONTENT_FORMATS = (".csv", ".tex", ".md")
CHART_FORMATS = (*FIGURE_FORMATS, ".csv")
GALLERY_PAGE = Page(11, 6.2)


def parameter_formats(model: Model | None) -> tuple[str, ...]:
    return (*PARAMETER_FORMATS, PROBLEM_SUFFIX) if model and can_be_a_problem(model) else PARAMETER_FORMATS


def export_parameters(path: PathLike, report: Report) -> list[Notice]:
    from .documents import sections, web_page
    from .python_export.module import python_module

    suffix = format_of(path, (*PARAMETER_FORMATS, PROBLEM_SUFFIX))
    notices: list[Notice] = []
    if suffix == ".csv":
        write_csv(path, parameter_rows(model_report(report.model, report.notices, {})))
    elif suffix == PROBLEM_SUFFIX:
        notices = export_problem(path, report.model, report.scene.analysis.document.dataset)
    elif suffix == ".json":
        write_bytes(path, report.json())
    elif suffix == ".py":
        write_bytes(path, python_module(report.model, report.notices).encode())
    elif suffix == ".html":
        page, notices = web_page(model_title(report.model), report)
        write_bytes(path, page.encode())
    else:
        notices = _write_document(path, suffix, model_title(report.model), sections(report))
    return notices


def export_figure(path: PathLike, scene: Scene, page: Page) -> list[Notice]:
    from .figures.plot import draw_plot

    return save_figure(path, lambda figure: draw_plot(figure, scene), page)


def figure_png(scene: Scene, page: Page) -> tuple[bytes, list[Notice]]:
    from .figures.plot import draw_plot

    return render(lambda figure: draw_plot(figure, scene), page, ".png")


def export_predictions(path: PathLike, model: Model, source: PathLike, query: Query) -> list[Notice]:
    check_apart(path, source)
    rows, notices = prediction_rows(model, query)
    write_csv(path, rows)
    return notices


def export_dataset_predictions(path: PathLike, analysis: Analysis) -> None:
    """The dataset's own rows, each with its prediction."""
    model = analysis.deciding()
    predictions = analysis.predictions
    assert predictions
    rows = point_rows(analysis.document.dataset)
    names = model.answer_names
    head = prediction_header(model, map(str, next(rows)))
    batches = (predictions.scores_of(slice(at, at + 4096)) for at in range(0, len(predictions.chosen), 4096))
    outputs = chain.from_iterable(map(model.numbers, map(model.classifier.outputs, batches)))
    answers = zip(rows, predictions.chosen, outputs, strict=True)
    write_csv(path, chain([head], ([*cells, names[k], *numbers.tolist()] for cells, k, numbers in answers)))


def export_gallery(path: PathLike, scene: Scene, page: Page) -> list[Notice]:
    from .figures.plot import draw_gallery

    bounds = scene.view.bounds or scene.plane.extent(scene.analysis.document.dataset, with_frame=True)
    scenes = list(gallery(scene, bounds).items())
    return save_figure(path, lambda figure: draw_gallery(figure, scenes), page)


def export_chart(path: PathLike, chart: Chart) -> list[Notice]:
    if format_of(path, CHART_FORMATS) == ".csv":
        write_csv(path, chart.rows())
        return []
    from .figures.chart import draw_chart

    return save_figure(path, lambda figure: draw_chart(figure, chart), Page(5, 4.2))


def export_content(path: PathLike, title: str, content: Content) -> list[Notice]:
    suffix = format_of(path, CONTENT_FORMATS)
    if suffix == ".csv":
        write_csv(path, _table_rows(content))
        return []
    return _write_document(path, suffix, Path(path).stem, {title: content})


def _write_document(path: PathLike, suffix: str, title: str, sections: dict[str, Content]) -> list[Notice]:
    if suffix == ".md":
        write_bytes(path, markdown_document(title, sections).encode())
        return []
    source = latex_document(title, sections)
    write_bytes(path, source.encode())
    return latex_notices(source)


def _table_rows(content: Content) -> Iterator[list[object]]:
    """The content's tables one below another, each under its heading, at full precision."""

    def value(cell: Cell) -> object:
        if isinstance(cell, Equation | Exp | tuple):
            return cell_text(cell, 15)
        if cell is None or isinstance(cell, Bar):
            return ""
        return cell

    for element in content:
        if isinstance(element, Heading):
            yield [element.text, element.remark]
        elif isinstance(element, Grid):
            yield from ([*map(value, row)] for row in (element.header, *element.rows) if row)
            yield []
        elif isinstance(element, Equation):
            yield [cell_text(element)]
        elif isinstance(element, Paragraph):
            yield [element.text]
