"""Writes results in the format that a file's suffix names. The writers are imported late, for a quick start."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...analysis.document import FigureStyle
from ...arrays import Integers
from ...content.charts import Chart
from ...content.elements import Content, Equation, Grid, Heading, Paragraph
from ...content.latex import latex_document, latex_notices
from ...content.markdown import markdown_document
from ...content.pages import Results, as_content
from ...content.plain import cell_text, cell_value
from ...explanations.pages.readout import model_title
from ...fitting.model import Model
from ...notices import Notice
from ...plane.build import gallery
from ...plane.scene import Scene
from ...plane.sweeps import Sweep
from ..disk import PathLike, all_or_none, check_apart, format_of, write_bytes
from ..figures.page import FIGURE_FORMATS, Drawing, Page, render, save_figure
from ..saved.model import check_rows_allowed, model_report, parameter_rows
from ..saved.problem import PROBLEM_SUFFIX, can_be_a_problem, export_problem
from ..saved.statistics import statistics_rows
from ..spreadsheet import write_csv
from .documents import CHART_PAGE, Pictures
from .predictions import answered_rows, prediction_rows
from .report import Report

if TYPE_CHECKING:
    from ..tables.queries import Query

PARAMETER_FORMATS = (".json", ".csv", ".tex", ".md", ".py", ".html")
DOCUMENT_FORMATS = (".tex", ".md", ".html")
EVALUATED_FORMATS = (".json", *DOCUMENT_FORMATS)  # those that give error rates
CONTENT_FORMATS = (".csv", ".tex", ".md")
CHART_FORMATS = (*FIGURE_FORMATS, ".csv")
ANIMATION_FORMATS = (".gif",)
GALLERY_SIZE = 11.0, 6.2  # inches
CHART_STYLE = FigureStyle(CHART_PAGE.width, CHART_PAGE.height)


def parameter_formats(model: Model | None) -> tuple[str, ...]:
    return (*PARAMETER_FORMATS, PROBLEM_SUFFIX) if model and can_be_a_problem(model) else PARAMETER_FORMATS


def export_parameters(path: PathLike, report: Report) -> list[Notice]:
    """It returns the notices that `report.notices` does not have."""
    from .python import python_module

    suffix = format_of(path, (*PARAMETER_FORMATS, PROBLEM_SUFFIX))
    check_rows_allowed(path, report.model.spec, report.with_rows)
    notices: list[Notice] = []
    if suffix == ".csv":
        rows = parameter_rows(model_report(report.model, report.notices, {}, origin=report.origin))
        write_csv(path, chain(rows, statistics_rows(report.statistics) if report.statistics else ()))
    elif suffix == PROBLEM_SUFFIX:
        notices = export_problem(path, report.model, report.scene.analysis.document.dataset, report.origin)
    elif suffix == ".json":
        write_bytes(path, report.json(report.with_rows))
    elif suffix == ".py":
        write_bytes(path, python_module(report.model, report.notices, report.origin).encode())
    else:
        notices = _write_up(path, suffix, report)
    return notices


def _write_up(path: PathLike, suffix: str, report: Report) -> list[Notice]:
    """A report for people, which always has a held-out error."""
    from .documents import sections, web_page

    judged = report.with_held_out_error()
    known = {notice.message for notice in report.notices}
    added = [notice for notice in judged.notices if notice.message not in known]
    title = model_title(report.model)
    if suffix == ".html":
        page, notices = web_page(title, judged)
        write_bytes(path, page.encode())
    else:
        notices = _write_document(path, suffix, title, sections(judged, bool(report.statistics)))
    return [*added, *notices]


def export_figure(path: PathLike, scene: Scene, page: Page) -> list[Notice]:
    return save_figure(path, plot_drawing(scene), page)


def figure_png(scene: Scene, page: Page) -> tuple[bytes, list[Notice]]:
    return render(plot_drawing(scene), page, ".png")


def plot_drawing(scene: Scene) -> Drawing:
    from ..figures.plot import draw_plot

    return lambda figure: draw_plot(figure, scene)


def export_animation(path: PathLike, scene: Scene, page: Page, sweep: Sweep) -> list[Notice]:
    from ..figures.plot import animation

    format_of(path, ANIMATION_FORMATS)
    gif, notices = animation(scene, sweep, page)
    write_bytes(path, gif)
    return notices


def export_predictions(path: PathLike, model: Model, source: PathLike, query: Query) -> list[Notice]:
    check_apart(path, source)
    rows, notices = prediction_rows(model, query)
    write_csv(path, rows)
    return notices


def export_dataset_predictions(path: PathLike, scene: Scene, rows: Integers | None = None) -> None:
    """The dataset's own rows, or only these, each with the prediction that the scene shows."""
    analysis, scheme = scene.analysis, scene.view.held_out_scheme
    model, dataset = analysis.deciding(), analysis.document.dataset
    folds = analysis.evaluation(scheme).folds if scene.view.held_out else None
    wanted = None if rows is None else np.isin(np.arange(len(dataset)), rows)
    assert scene.predictions
    table = answered_rows(model, dataset, scene.predictions, folds, wanted)
    if rows is not None:  # so that each can be found again
        numbers = ["row" if "row" not in dataset.names else "#", *(np.unique(rows) + 1).tolist()]
        table = ([number, *cells] for number, cells in zip(numbers, table, strict=True))
    write_csv(path, table)


def export_gallery(path: PathLike, scene: Scene, page: Page) -> list[Notice]:
    return save_figure(path, gallery_drawing(scene), page)


def gallery_drawing(scene: Scene) -> Drawing:
    from ..figures.plot import draw_gallery

    scenes = list(gallery(scene, scene.bounds()).items())
    return lambda figure: draw_gallery(figure, scenes)


def export_chart(path: PathLike, chart: Chart, style: FigureStyle = CHART_STYLE) -> list[Notice]:
    if format_of(path, CHART_FORMATS) == ".csv":
        write_csv(path, chart.rows())
        return []
    return save_figure(path, chart_drawing(chart, style), Page.of(style))


def chart_drawing(chart: Chart, style: FigureStyle) -> Drawing:
    from ..figures.chart import draw_chart

    return lambda figure: draw_chart(figure, chart, style)


def export_content(path: PathLike, title: str, content: Results) -> list[Notice]:
    suffix = format_of(path, CONTENT_FORMATS)
    if suffix == ".csv":
        write_csv(path, _table_rows(as_content(content)))
        return []
    return _write_document(path, suffix, Path(path).stem, {title: content})


def _write_document(path: PathLike, suffix: str, title: str, sections: Mapping[str, Results]) -> list[Notice]:
    pictures = Pictures(".png" if suffix == ".md" else ".pdf", beside=path)
    source = (markdown_document if suffix == ".md" else latex_document)(title, pictures.into(sections))
    with all_or_none():
        write_bytes(path, source.encode())
        notices = pictures.write()
    return [*notices, *(latex_notices(source) if suffix == ".tex" else [])]


def _table_rows(content: Content) -> Iterator[list[object]]:
    """The content's tables one below another, each under its heading, at full precision."""

    for element in content:
        if isinstance(element, Heading):
            yield [element.text, element.remark]
        elif isinstance(element, Grid):
            yield from ([*map(cell_value, row)] for row in (element.header, *element.rows) if row)
            yield []
        elif isinstance(element, Equation):
            yield [cell_text(element)]
        elif isinstance(element, Paragraph):
            yield [element.text]
