"""A figure's size, type and file."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import TYPE_CHECKING, Any

from ...analysis.document import FigureStyle
from ...language import N_
from ...notices import Notice, Refusal
from ..disk import PathLike, format_of, write_bytes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_FORMATS = (".png", ".svg", ".pdf")
MOST_PIXELS = 60_000_000

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a user's $ is a dollar
    "axes.linewidth": 0.7,
    "axes.titlesize": "large",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "genclf",
}
_UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}  # so that the same figure is the same file
_drawing = Lock()  # matplotlib's settings are global


@dataclass(frozen=True)
class Page:
    width: float = 6.5  # inches
    height: float = 5.2
    dpi: int = 200
    font_size: float = 9.0  # points

    @classmethod
    def of(cls, style: FigureStyle) -> Page:
        return cls(style.width, style.height, style.dpi, style.font_size)

    def __post_init__(self) -> None:
        fits = 2 <= self.width <= 50 and 2 <= self.height <= 50 and 30 <= self.dpi <= 1200
        if not fits or self.width * self.height * self.dpi**2 > MOST_PIXELS:
            wording = N_("A figure needs sides of 2 to 50 inches, 30 to 1200 dpi, and at most 60 million pixels.")
            raise Refusal("bad-setting", wording)
        if not 4 <= self.font_size <= 48:
            raise Refusal("bad-setting", N_("A figure's font size is from 4 to 48 points."))


# What each preset sets; the rest of a style stays as it is.
PRESETS: dict[str, tuple[str, dict[str, Any]]] = {
    "page": (N_("A page's width"), {"width": 6.5, "height": 5.2, "dpi": 200, "font_size": 9.0, "grey": False}),
    "slide": (N_("A slide"), {"width": 10.0, "height": 5.6, "dpi": 200, "font_size": 16.0, "grey": False}),
    "column": (N_("A paper's column"), {"width": 3.4, "height": 3.2, "dpi": 600, "font_size": 7.5, "grey": False}),
    "greyscale": (N_("Greyscale"), {"grey": True}),
}


Drawing = Callable[["Figure"], None]


def save_figure(path: PathLike, drawing: Drawing, page: Page) -> list[Notice]:
    content, notices = render(drawing, page, format_of(path, FIGURE_FORMATS))
    write_bytes(path, content)
    return notices


def render(drawing: Drawing, page: Page, suffix: str) -> tuple[bytes, list[Notice]]:
    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    from .fonts import choose_fonts

    with (
        _drawing,
        matplotlib.style.context(["default", _STYLE, {"font.size": page.font_size}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from|constrained_layout not applied")
        figure = Figure((page.width, page.height), page.dpi, layout="compressed")
        drawing(figure)
        texts = figure.findobj(Text)
        notices = choose_fonts(texts)
        # TrueType keeps a PDF's text searchable, but many other fonts, such as Chinese ones, cannot be embedded so.
        matplotlib.rcParams["pdf.fonttype"] = 3 if any(len(text.get_fontfamily()) > 1 for text in texts) else 42
        content = io.BytesIO()
        figure.savefig(content, format=suffix[1:], metadata=_UNDATED.get(suffix))
    return content.getvalue(), notices
