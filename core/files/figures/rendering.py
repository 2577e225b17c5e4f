"""Renders a drawing as the bytes of a file, with fonts for its texts."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable
from threading import Lock
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.text import Text

from ...notices import Notice
from .fonts import choose_fonts
from .options import Page

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a user's $ is a dollar
    "axes.linewidth": 0.7,
    "axes.titlesize": "large",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "genclf",
}
_UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}  # so that the same figure is the same file
_SETTINGS_LOCK = Lock()  # matplotlib's settings are global


DrawFigure = Callable[[Figure], None]


def render(drawing: DrawFigure, page: Page, suffix: str) -> tuple[bytes, list[Notice]]:
    with (
        _SETTINGS_LOCK,
        matplotlib.style.context(["default", _STYLE, {"font.size": page.font_size}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from|constrained_layout not applied")
        figure = Figure((page.width, page.height), page.dpi, layout="compressed")
        drawing(figure)
        texts = figure.findobj(Text)
        notices = choose_fonts(texts)
        # TrueType keeps a PDF's text searchable, but many other fonts, such as Chinese ones, cannot be embedded so.
        needs_other_fonts = any(len(text.get_fontfamily()) > 1 for text in texts)
        matplotlib.rcParams["pdf.fonttype"] = 3 if needs_other_fonts else 42
        content = io.BytesIO()
        figure.savefig(content, format=suffix[1:], metadata=_UNDATED.get(suffix))
    return content.getvalue(), notices
