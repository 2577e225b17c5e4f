"""The fonts of a figure's characters."""

import re
import shutil

import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure

from core.files.export.formats import suffixes_for
from core.files.export.pictures import Plot
from core.files.figures import fonts
from core.files.figures.options import Page
from core.files.figures.rendering import render


def notices_for(words, suffix=".png"):
    return render(lambda figure: figure.suptitle(words), Page(dpi=40), suffix)[1]


@pytest.mark.parametrize("suffix", suffixes_for(Plot))
def test_a_figure_reports_a_character_that_no_font_has(suffix):
    (notice,) = notices_for("α ≥ Ж\n\u0378", suffix)  # Unicode has not assigned U+0378
    assert notice.code == "missing-glyph" and re.findall(r"U\+\w+", notice.message) == ["U+0378"]


def test_a_figure_borrows_a_character_from_another_font():
    script_g = "ℊ"  # in STIX, which comes with matplotlib, and not in DejaVu Sans
    figure = Figure()
    title = figure.suptitle(script_g)
    assert fonts.choose_fonts([title]) == [] and len(title.get_fontfamily()) == 2
    figure.draw_without_rendering()  # a missing glyph would warn, which is an error here
    assert all(notices_for(script_g, suffix) == [] for suffix in suffixes_for(Plot))


def test_without_a_chinese_font_a_notice_says_so(monkeypatch):
    monkeypatch.setattr(fonts, "cjk_family", lambda: "")
    monkeypatch.setattr(fonts, "_family_with", lambda _character: None)
    assert [notice.code for notice in notices_for("鸢尾花")] == ["no-cjk-font"]


def test_looking_for_a_chinese_font_keeps_the_fonts_that_the_caller_added(monkeypatch, tmp_path):
    monkeypatch.setattr(fonts, "CJK_FAMILIES", ("No such family",))
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    own = shutil.copy(font_manager.findfont("DejaVu Sans"), tmp_path / "own.ttf")
    font_manager.fontManager.addfont(own)
    assert fonts.cjk_family.__wrapped__() == ""
    assert str(own) in [font.fname for font in font_manager.fontManager.ttflist]
