"""From strokes to a row of pixels."""

import numpy as np
import pytest

import genclf
from core import ModelSpec, fit
from core.pictures.sketch import Sketch, Stroke, picture_style
from tests.handwriting import DIGITS, bars, strokes_of


def drawn(style, lines):
    return Sketch(style, strokes=tuple(Stroke(np.array(line, float), rubs=False) for line in lines))


@pytest.mark.parametrize(("background", "ink"), [(0, 1), (255, 0), (-1, 1)])
def test_a_small_stroke_in_a_corner_comes_out_like_the_rows(background, ink):
    dataset = bars(background, ink)
    picture = drawn(picture_style(dataset), [[(1, 1), (1, 4)]]).picture
    amounts = (picture - background) / (ink - background)
    expected = np.zeros((12, 12))
    expected[2:10, 5:7] = 1
    assert np.array_equal(amounts > 0.5, expected)


def test_rubbing_moves_nothing_and_the_pen_mends_a_gap():
    sketch = drawn(picture_style(bars()), [[(2, 1), (2, 7)]])
    rubbed = sketch.with_stroke(np.array([2.0, 6.5]), rubs=True)
    gaps = np.isnan(rubbed.picture)
    assert gaps[8, 5] and np.array_equal(rubbed.picture[~gaps], sketch.picture[~gaps])
    over = Sketch(sketch.style, rubbed.picture).with_stroke(np.array([5.5, 8.5]), rubs=False)
    assert over.picture[8, 5] == pytest.approx(sketch.style.ink)


def test_rows_of_two_values_get_no_others_and_blank_rows_can_still_be_drawn_on():
    dataset = bars()
    for values in (dataset.values.round(), 0 * dataset.values):
        style = picture_style(dataset.with_rows(values, dataset.labels))
        picture = drawn(style, [[(1, 1), (5, 8)]]).picture
        assert picture.min() == 0 and picture.max() > 0.9
    style = picture_style(dataset.with_rows(dataset.values.round(), dataset.labels))
    assert set(drawn(style, [[(1, 1), (5, 8)]]).picture.flat) == {0, 1}


def test_drawn_digits_are_recognised_and_typical_and_a_scribble_is_like_no_class():
    digits = genclf.read_table("example:digits")
    digits = digits.with_rows(digits.values[::2], digits.labels[::2])
    model = fit(digits, ModelSpec(shared=False, pca=40))
    style = picture_style(digits)
    small = np.diag([8, 8])
    slanted = np.array([[18, 0], [-4, 20]])
    rows = []
    for hand in (small, slanted):
        for digit in DIGITS:
            rows.append(drawn(style, [line @ hand + 4 for line in strokes_of(digit)]).picture.ravel())
    assert (model.choices_of(np.array(rows)) == np.tile(range(10), 2)).sum() >= 18
    assert (model.typicality_of(np.array(rows)) > 0.001).sum() >= 18
    scribble = drawn(style, [np.random.default_rng(0).uniform(2, 26, (14, 2))])
    assert model.typicality_of(scribble.picture.reshape(1, -1)) < 0.001
