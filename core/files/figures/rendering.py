"""Renders a drawing as the bytes of a file, with fonts for its texts."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from ...language import N_
from ...notices import Notice
from .fonts import choose_fonts
from .options import Page

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a user's $ is a dollar
    "text.hinting": "no_hinting",  # so that a text is as wide in a preview as in a file of any format
    "axes.linewidth": 0.7,
    "svg.fonttype": "none",
    "svg.hashsalt": "genclf",
}
_UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}  # so that the same figure is the same file
_SETTINGS_LOCK = Lock()  # matplotlib's settings are global


DrawFigure = Callable[[Figure], None]


@contextmanager
def figure_settings(font_size: float) -> Iterator[None]:
    """What a figure is drawn under. `choose_fonts` reports missing characters, so matplotlib need not."""
    with (
        _SETTINGS_LOCK,
        matplotlib.style.context(["default", _STYLE, {"font.size": font_size}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from|constrained_layout not applied")
        yield


def laid_out(drawing: DrawFigure, page: Page) -> Figure:
    """Call it under `figure_settings`."""
    figure = Figure((page.width, page.height), page.dpi)
    FigureCanvasAgg(figure)  # which measures the texts
    drawing(figure)
    return figure


def render(drawing: DrawFigure, page: Page, suffix: str) -> tuple[bytes, list[Notice]]:
    with figure_settings(page.font_size):
        figure = laid_out(drawing, page)
        texts = figure.findobj(Text)
        notices = choose_fonts(texts)
        # TrueType keeps a PDF's text searchable, but many other fonts, such as Chinese ones, cannot be embedded so.
        needs_other_fonts = any(len(text.get_fontfamily()) > 1 for text in texts)
        matplotlib.rcParams["pdf.fonttype"] = 3 if needs_other_fonts else 42
        content = io.BytesIO()
        figure.savefig(content, format=suffix[1:], metadata=_UNDATED.get(suffix))
    if figure.get_figheight() > page.height:
        wording = N_("The figure is {height} inches high instead of {asked}, so that everything in it has room.")
        notices.append(
            Notice("taller-figure", wording, height=f"{figure.get_figheight():.3g}", asked=f"{page.height:.3g}")
        )
    return content.getvalue(), notices


def draw_in(figure: Figure, drawing: DrawFigure, font_size: float) -> list[Notice]:
    """For a figure that the caller shows or saves."""
    with figure_settings(font_size):
        drawing(figure)
        return choose_fonts(figure.findobj(Text))
