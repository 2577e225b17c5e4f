"""Figures and animations as files. They are drawn in `files/figures`, which imports matplotlib on first use."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...analysis.analysis import shows_sheet
from ...analysis.document import FigureStyle
from ...content.charts import Chart
from ...notices import Notice
from ...pictures.sheets import sheet_of
from ...plane.gallery import gallery, shows_side_by_side
from ...plane.scene import Scene
from ...plane.sweeps import Sweep
from .. import spreadsheet
from ..disk import PathLike, write_bytes
from ..figures.options import Page
from ..late import figure_animation, figure_chart, figure_gallery, figure_plot, figure_rendering

if TYPE_CHECKING:
    from ..figures.rendering import DrawFigure

GALLERY_STYLE = FigureStyle(width=11.0, height=6.2)
CHART_STYLE = FigureStyle(width=5.5, height=4.4)


@dataclass(frozen=True, eq=False)
class Plot:
    """A scene, as the canvas shows it."""

    scene: Scene
    page: Page
    with_rows: bool = True  # whether a sheet of pictures may show real rows, each of which it would give away whole

    def drawing(self) -> DrawFigure:
        if shows_side_by_side(self.scene):
            return Gallery(self.scene, self.page).drawing()
        return partial(figure_plot.draw_plot, scene=self.scene, with_rows=self.with_rows)


@dataclass(frozen=True, eq=False)
class Gallery:
    """The models that a scene's view has chosen, or else every model, side by side on its data."""

    scene: Scene
    page: Page

    def drawing(self) -> DrawFigure:
        return partial(figure_gallery.draw_gallery, scenes=gallery(self.scene))


@dataclass(frozen=True, eq=False)
class StyledChart:
    chart: Chart
    style: FigureStyle = CHART_STYLE

    @property
    def page(self) -> Page:
        return Page.of(self.style)

    def drawing(self) -> DrawFigure:
        return partial(figure_chart.draw_chart, chart=self.chart, style=self.style)


@dataclass(frozen=True, eq=False)
class Animation:
    """A scene while one setting is swept, or through the steps of EM."""

    scene: Scene
    page: Page
    sweep: Sweep


def drawable(scene: Scene) -> Scene:
    """Refuses a sheet of pictures that the model cannot give."""
    if shows_sheet(scene.analysis, scene.view):
        sheet_of(scene.analysis, scene.view).check()
    return scene


def figure_bytes(figure: Plot | Gallery | StyledChart, suffix: str = ".png") -> tuple[bytes, list[Notice]]:
    """The content of the figure's file, and notices of any characters that no font has."""
    return figure_rendering.render(figure.drawing(), figure.page, suffix)


def write_figure(path: PathLike, figure: Plot | Gallery | StyledChart) -> list[Notice]:
    content, notices = figure_bytes(figure, Path(path).suffix.lower())
    write_bytes(path, content)
    return notices


def write_gif(path: PathLike, subject: Animation) -> list[Notice]:
    gif, notices = figure_animation.animation(subject.scene, subject.sweep, subject.page)
    write_bytes(path, gif)
    return notices


def write_csv(path: PathLike, subject: StyledChart) -> list[Notice]:
    """The numbers that a chart shows."""
    spreadsheet.write_csv(path, subject.chart.rows())
    return []
