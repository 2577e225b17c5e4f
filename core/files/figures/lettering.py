"""How wide a text is, and how to wrap or shorten it to a width. Widths and sizes are in points."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import LoadFlags

from .fonts import cjk_family

OTHER_LETTER = 1.15  # the width of a letter that the usual font lacks, as a share of its size
MOST_KEPT = 100  # letters at each end of a shortened text
# A line may break after a space or a Chinese character, but not before closing punctuation.
_WORD = re.compile(r"(?:[\u2e80-\u9fff]|（?[^\s\u2e80-\u9fff（，。；：、）]+|.)[，。；：、）]*\s*")


def width_of(text: str, size: float) -> float:
    """Of its longest line."""
    return size * max(sum(map(_letter_width, line)) for line in text.split("\n"))


def longest_word(text: str, size: float) -> float:
    return max((width_of(word.rstrip(), size) for word in _WORD.findall(text)), default=0.0)


@cache
def _letter_width(letter: str) -> float:
    font = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    if not font.get_char_index(ord(letter)):
        is_chinese = unicodedata.east_asian_width(letter) in ("W", "F")
        return 1.0 if is_chinese and cjk_family() else OTHER_LETTER
    font.set_size(100, 72)
    glyph = font.load_char(ord(letter), LoadFlags.NO_HINTING)
    return glyph.linearHoriAdvance / 65536 / 100  # FreeType counts in 65536ths of a pixel


def wrapped(text: str, width: float, size: float, most_lines: int | None = None) -> str:
    """Broken between words, or inside one that is longer than a line. The last line allowed is shortened."""
    lines = []
    for paragraph in text.splitlines():
        lines.append("")
        for word in _WORD.findall(paragraph):
            fits_a_line = width_of(word.rstrip(), size) <= width
            for piece in [word] if fits_a_line else word:
                if lines[-1] and width_of((lines[-1] + piece).rstrip(), size) > width:
                    lines.append("")
                lines[-1] += piece
    if most_lines and len(lines) > most_lines:
        rest = "".join(lines[most_lines - 1 :])
        lines[most_lines - 1 :] = [shortened(rest, width, size)]
    return "\n".join(line.rstrip() for line in lines)


def shortened(text: str, width: float, size: float) -> str:
    """It loses its middle, since long names often differ only at their ends. At worst, its initial is left."""
    shown = text
    kept = min(len(text) // 2, MOST_KEPT)
    while width_of(shown, size) > width and kept > 1:
        kept -= 1
        shown = f"{text[:kept]}…{text[-kept:]}"
    return shown if width_of(shown, size) <= width else text[:1]
