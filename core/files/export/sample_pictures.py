"""Rows that a model of pixels has drawn, as one picture."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...analysis.document import FigureStyle
from ...data.dataset import Dataset
from ...fitting.model import Model
from ...language import N_
from ...notices import Notice, Refusal
from ...pictures.sheets import sheet_of_drawn_rows
from ..disk import PathLike, write_bytes
from ..figures.options import Page
from ..late import figure_rendering, figure_sheet

MOST_SAMPLES = 1000
TILE_INCHES = 0.5


@dataclass(frozen=True, eq=False)
class SamplePictures:
    model: Model
    samples: Dataset


def write_samples_png(path: PathLike, subject: SamplePictures) -> list[Notice]:
    """Class by class, and marked as made up."""
    samples = subject.samples
    if len(samples) > MOST_SAMPLES:
        wording = N_("A picture holds at most {most} samples, and there are {count}. Draw fewer, or write a .csv file.")
        raise Refusal("too-many-rows", wording, most=MOST_SAMPLES, count=len(samples))
    sheet = sheet_of_drawn_rows(subject.model, samples)
    down, across = sheet.tiles[0].values.shape
    width = np.clip(TILE_INCHES * sheet.column_count + 0.6, 3, 50)
    height = np.clip(TILE_INCHES * len(sheet.rows) * down / across + 0.6, 2, 50)
    style = FigureStyle(float(width), float(height), title="", legend=False)
    drawing = partial(figure_sheet.draw_sheet, sheet=sheet, style=style)
    png, notices = figure_rendering.render(drawing, Page.of(style), ".png")
    write_bytes(path, png)
    return notices
