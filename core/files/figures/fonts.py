"""Finds a font for each character of a figure, and reports those that no font has."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from matplotlib import font_manager
from matplotlib.text import Text

from ...language import CJK_FAMILIES, N_
from ...notices import Notice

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
    chinese = {character for character in missing if _CJK.match(character)}
    if chinese and not cjk_family():
        wording = N_(
            "No Chinese font is installed, so Chinese text shows as boxes. Install one, such as Noto Sans CJK."
        )
        notices.append(Notice("no-cjk-font", wording))
        missing = missing - chinese
    if missing:
        wording = N_("No font that figures can use has {characters}, so each shows as a box. Install one, or rename.")
        notices.append(Notice("missing-glyph", wording, characters=[_with_code(each) for each in sorted(missing)]))
    return notices


def _with_code(character: str) -> str:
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
    names = [name for name in regular if not _NOT_FOR_TEXT.match(name)]
    return sorted(names, key=lambda name: ("Sans" not in name, name))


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
