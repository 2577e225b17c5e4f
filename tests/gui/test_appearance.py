"""The contrast of both themes, and the size of text."""

import numpy as np
import pytest

from core.data.columns import COLOURS
from core.plane.colours import Paper, component_shade, contrast, hex_colour, rgb
from genclf_gui.main_window import MainWindow
from genclf_gui.preferences import Preferences
from genclf_gui.theme import DARK, DEEPEST_SHADE, LIGHT
from tests.gui.driving import Held, Key, User

TEXT = 4.5  # the least ratios of WCAG 2 at level AA
GRAPHICS = 3

in_both_themes = pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])


def too_faint(inks, backgrounds, least):
    ratios = {(ink, background): contrast(ink, background) for ink in inks for background in backgrounds}
    return {pair: ratio for pair, ratio in ratios.items() if ratio < least}


def text_height(user):
    return user.find("linear-form").fontInfo().pixelSize()


def test_contrast_is_the_ratio_that_wcag_defines():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#777777", "#ffffff") < TEXT < contrast("#767676", "#ffffff")  # the palest grey that passes
    assert contrast("#ffffff", "#0000ff") == pytest.approx(8.59, abs=0.005)


@in_both_themes
def test_every_colour_of_text_can_be_read_on_every_background(theme):
    inks = [theme.ink, theme.muted, theme.accent, theme.warning, theme.error]
    assert too_faint(inks, [theme.window, theme.field, theme.tint, theme.paper.background], TEXT) == {}


@in_both_themes
def test_text_can_be_read_in_a_shaded_cell_and_on_a_button_under_the_pointer(theme):
    shades = [DEEPEST_SHADE * rgb(one) + (1 - DEEPEST_SHADE) * rgb(theme.field) for one in (theme.accent, theme.error)]
    assert too_faint([theme.ink], [*map(hex_colour, shades), theme.rule], TEXT) == {}


@in_both_themes
def test_outlines_of_controls_and_the_bar_of_progress_stand_out(theme):
    assert too_faint([theme.edge], [theme.window, theme.field, theme.paper.background], GRAPHICS) == {}
    assert too_faint([theme.accent], [theme.rule], GRAPHICS) == {}


@in_both_themes
def test_every_class_and_every_component_stands_out_from_the_paper(theme):
    colours = [*COLOURS, "#ffffff", "#000000", "#ffff00", "#0000ff"]
    shades = [
        component_shade(one, j, count, theme.paper) for one in colours for count in (1, 2, 5) for j in range(count)
    ]
    assert too_faint(shades, [theme.paper.background], GRAPHICS) == {}


def test_an_exported_figure_keeps_the_colours_that_were_chosen():
    assert [Paper().bright(colour) for colour in COLOURS] == list(COLOURS)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_on_dark_paper_no_component_is_near_white(count):
    for colour in COLOURS[:6]:
        for j in range(count):
            assert np.ptp(rgb(component_shade(colour, j, count, DARK.paper))) > 50


def test_the_grey_colour_bar_shows_in_the_dark_theme(user):
    user.choose("theme:dark")
    user.window.open_file("example:wine")
    colours = user.find("canvas").frame.picture.bar.colours
    deepest = f"#{colours[-1] & 0xFFFFFF:06x}"
    assert contrast(deepest, DARK.paper.background) >= GRAPHICS


def test_the_size_of_text_changes_is_remembered_and_keeps_the_work(drawn):
    normal = text_height(drawn)
    drawn.key(Key.Key_Greater, Held.ControlModifier)
    larger = text_height(drawn)
    assert larger > normal and len(drawn.dataset) == 10
    assert drawn.window.menuBar().isVisible() and not drawn.window.context.theme.presenting
    assert text_height(User(MainWindow())) == larger
    drawn.choose("text:normal")
    assert text_height(drawn) == normal
    drawn.choose("text:smaller")
    assert text_height(drawn) < normal
    assert not drawn.window.context.actions["text:smaller"].isEnabled()


def test_a_remembered_size_that_makes_no_sense_is_ignored():
    preferences = Preferences()
    preferences.remember("text-size", "huge")
    assert preferences.text_size == 100
