"""Renders a drawing as the bytes of a file, with fonts for its texts."""

from __future__ import annotations

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from threading import Lock
from typing import Any

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from ...analysis.document import FigureStyle
from ...content.plain import text_width
from ...language import CJK_FAMILIES, N_
from ...notices import Notice
from ...plane.colours import Paper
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
_drawing = Lock()  # matplotlib's settings are global


Drawing = Callable[["Figure"], None]


def render(drawing: Drawing, page: Page, suffix: str) -> tuple[bytes, list[Notice]]:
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


# Finds a font for each character of a figure, and reports those that no font has.

_CJK = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]")
# matplotlib's placeholder boxes, and its mathematical fonts, which keep symbols at other characters' codes.
_NOT_FOR_TEXT = re.compile(r"\.?Last ?Resort|cm[a-z]+10|STIXNonUnicode|STIXSize")


def choose_fonts(texts: Iterable[Text]) -> list[Notice]:
    """Gives each text the further fonts that its characters need."""
    missing: set[str] = set()
    for text in texts:
        if text.get_text().isascii() and text.get_text().isprintable():
            continue
        if _CJK.search(text.get_text()) and cjk_family():
            text.set_fontfamily([cjk_family(), "DejaVu Sans"])
        for character in dict.fromkeys(text.get_text().replace("\n", "")):
            families = list(text.get_fontfamily())
            if any(_has(family, character) for family in families):
                continue
            if family := _family_with(character):
                text.set_fontfamily([*families, family])
            else:
                missing.add(character)
    return _notices(missing)


def _notices(missing: set[str]) -> list[Notice]:
    notices = []
    if (chinese := set(filter(_CJK.match, missing))) and not cjk_family():
        wording = N_(
            "No Chinese font is installed, so Chinese text shows as boxes. Install one, such as Noto Sans CJK."
        )
        notices.append(Notice("no-cjk-font", wording))
        missing = missing - chinese
    if missing:
        wording = N_("No font that figures can use has {characters}, so each shows as a box. Install one, or rename.")
        notices.append(Notice("missing-glyph", wording, characters=[_described(each) for each in sorted(missing)]))
    return notices


def _described(character: str) -> str:
    code = f"U+{ord(character):04X}"
    return f"{character} ({code})" if character.isprintable() else code


def _has(family: str, character: str) -> bool:
    path = font_manager.findfont(font_manager.FontProperties(family=[family]))
    return font_manager.get_font(path).get_char_index(ord(character)) != 0


@cache
def _family_with(character: str) -> str | None:
    if not character.isprintable():
        return None
    return next((family for family in text_families() if _has(family, character)), None)


def text_families() -> list[str]:
    """The installed families that have a regular face, sans serif ones first."""
    regular = {font.name for font in font_manager.fontManager.ttflist if font.weight == 400 and font.style == "normal"}
    return sorted(
        (name for name in regular if not _NOT_FOR_TEXT.match(name)), key=lambda name: ("Sans" not in name, name)
    )


@cache
def cjk_family() -> str:
    """An installed font with Chinese characters, or nothing."""

    def find() -> str:
        installed = {font.name for font in font_manager.fontManager.ttflist}
        return next((family for family in CJK_FAMILIES if family in installed), "")

    if not find():  # matplotlib lists the fonts once, and does not see one that is installed later
        known = font_manager.fontManager.ttflist  # it may hold fonts that the caller has added
        files = {font.fname for font in known}
        known.extend(font for font in font_manager.FontManager().ttflist if font.fname not in files)
    return find()


# The markers, the colours and the legend that every figure shares.

PAPER = Paper()
QUIET = "#555b66"
SCREEN_DPI = 110  # lengths that the canvas gives in pixels
GREYS = ("#1c1c1c", "#8c8c8c", "#555555", "#b0b0b0", "#383838", "#707070")
CAPTION_LETTERS = 17  # in an inch, at the usual size


def type_scale() -> float:
    """What markers and lines are multiplied by, so that they keep in step with the font."""
    return float(matplotlib.rcParams["font.size"]) / 9


def greys(count: int) -> list[str]:
    """Neighbours are far apart."""
    return [GREYS[at % len(GREYS)] for at in range(count)]


def draw_texts(axes: Axes, style: FigureStyle, title: str, caption: str) -> None:
    """The style's own texts, or else these."""
    axes.set_title(title if style.title is None else style.title, loc="left", wrap=True)
    for axis, label in ((axes.xaxis, style.x_label), (axes.yaxis, style.y_label)):
        if label is not None:
            axis.set_label_text(label)
    if words := caption if style.caption is None else style.caption:
        letters = (axes.figure.bbox.width / axes.figure.dpi - 1.1 * type_scale()) * CAPTION_LETTERS / type_scale()
        draw_caption(axes, "\n".join(wrapped(words, max(12, int(letters)))))


def wrapped(words: str, letters: int) -> list[str]:
    """A Chinese character is as wide as two letters."""
    narrowing = len(words) / max(text_width(words), 1)
    return [line for own in words.splitlines() for line in textwrap.wrap(own, max(1, int(letters * narrowing)))]


def draw_caption(axes: Axes, caption: str) -> None:
    below_label = axes.transAxes, axes.xaxis.label
    style: dict[str, Any] = {"va": "top", "size": "small", "color": QUIET}
    axes.annotate(caption, (0, 0), (0, -4), xycoords=below_label, textcoords="offset points", **style)


def add_legend(figure: Figure, entries: Sequence[tuple[Any, str]]) -> None:
    """Below the axes, in as many columns as fit."""
    inches = sorted((0.45 + 0.06 * text_width(text)) * type_scale() for _key, text in entries)
    columns = max(1, int((np.cumsum(inches[::-1]) <= figure.get_size_inches()[0]).sum()))
    columns = math.ceil(len(entries) / math.ceil(len(entries) / columns))
    # Labels are set afterwards, since matplotlib drops one that starts with an underscore.
    legend = figure.legend(
        [key for key, _text in entries],
        ["-"] * len(entries),
        loc="outside lower center",
        ncols=columns,
        fontsize="small",
        handlelength=1.6,
        handletextpad=0.5,
        columnspacing=1.2,
    )
    for label, (_key, text) in zip(legend.get_texts(), entries, strict=True):
        label.set_text(text)
