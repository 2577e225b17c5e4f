"""Writes results in the format that a file's suffix names. The writers are imported late, for a quick start."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ..analysis import Analysis
from ..models.model import Model
from ..notices import Notice
from ..plane.overlays import gallery
from ..plane.scene import Scene
from ..sheets.blocks import Bar, Cell, Equation, Exp, Grid, Heading, Paragraph, Sheet
from ..sheets.charts import Chart
from ..sheets.latex import latex_document
from ..sheets.markdown import markdown_document
from ..sheets.text import cell_text
from ..working.summary import model_title
from .disk import PathLike, check_apart, format_of, write_bytes
from .figures.page import FIGURE_FORMATS, Page, render, save_figure
from .fit import Fit
from .model_file import parameter_rows, report
from .predictions import answer_header, predictions
from .spreadsheet import point_rows, write_csv

if TYPE_CHECKING:
    from .tables.queries import Query

PARAMETER_FORMATS = (".json", ".csv", ".tex", ".md", ".py", ".html")
SHEET_FORMATS = (".csv", ".tex", ".md")
CHART_FORMATS = (*FIGURE_FORMATS, ".csv")
GALLERY_PAGE = Page(11, 6.2)
_DOCUMENTS = {".tex": latex_document, ".md": markdown_document}


def export_parameters(path: PathLike, fit: Fit) -> list[Notice]:
    from .python_module import python_module
    from .report import sections, web_page

    suffix, notices = format_of(path, PARAMETER_FORMATS), list[Notice]()
    if suffix == ".csv":
        write_csv(path, parameter_rows(report(fit.model, fit.notices, {})))
    elif suffix == ".json":
        write_bytes(path, fit.json())
    elif suffix == ".py":
        write_bytes(path, python_module(fit.model, fit.notices).encode())
    elif suffix == ".html":
        page, notices = web_page(model_title(fit.model), fit)
        write_bytes(path, page.encode())
    else:
        write_bytes(path, _DOCUMENTS[suffix](model_title(fit.model), sections(fit)).encode())
    return notices


def export_figure(path: PathLike, scene: Scene, page: Page) -> list[Notice]:
    from .figures.plot import draw_plot

    return save_figure(path, lambda figure: draw_plot(figure, scene), page)


def figure_png(scene: Scene, page: Page) -> tuple[bytes, list[Notice]]:
    from .figures.plot import draw_plot

    return render(lambda figure: draw_plot(figure, scene), page, ".png")


def export_predictions(path: PathLike, model: Model, source: PathLike, query: Query) -> list[Notice]:
    check_apart(path, source)
    rows, notices = predictions(model, query)
    write_csv(path, rows)
    return notices


def export_answers(path: PathLike, analysis: Analysis) -> None:
    """The dataset's own rows, each with its prediction."""
    model, tally = analysis.deciding(), analysis.tally
    assert tally
    rows, names = point_rows(analysis.document.dataset), (*model.classes, "")
    head = answer_header(model, map(str, next(rows)))
    answers = zip(rows, tally.chosen, model.estimate.outputs(tally.scores), strict=True)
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


def export_sheet(path: PathLike, title: str, sheet: Sheet) -> list[Notice]:
    if (suffix := format_of(path, SHEET_FORMATS)) == ".csv":
        write_csv(path, _table_rows(sheet))
    else:
        write_bytes(path, _DOCUMENTS[suffix](Path(path).stem, {title: sheet}).encode())
    return []


def _table_rows(sheet: Sheet) -> Iterator[list[object]]:
    """A sheet's tables one below another, each under its heading, at full precision."""

    def value(cell: Cell) -> object:
        return (
            cell_text(cell, 15)
            if isinstance(cell, Equation | Exp | tuple)
            else ""
            if cell is None or isinstance(cell, Bar)
            else cell
        )

    for block in sheet:
        if isinstance(block, Heading):
            yield [block.text, block.aside]
        elif isinstance(block, Grid):
            yield from ([*map(value, row)] for row in (block.header, *block.rows) if row)
            yield []
        elif isinstance(block, Equation | Paragraph):
            yield [cell_text(block) if isinstance(block, Equation) else block.text]
