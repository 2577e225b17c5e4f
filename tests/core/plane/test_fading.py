"""The map fades where no class is typical."""

from dataclasses import replace

import numpy as np
import pytest

from core.analysis.analysis import analyse
from core.analysis.document import Bounds, Document, View
from core.data.dataset import Dataset
from core.files.saved.view import SavedView
from core.fitting.spec import ModelSpec
from core.plane.build import build_scene
from core.plane.colours import Paper
from core.plane.surfaces.surface import grid
from core.plane.viewport import Viewport

WHITE = 0xFFFFFFFF
VIEWPORT = Viewport(Bounds(-8, 11, -8, 11), 40, 40)


def scene_of(width=2, view=None, **settings):
    labels = np.repeat([0, 1], 25)
    rows = np.random.default_rng(1).normal(size=(50, width)) + 3 * labels[:, None]
    document = Document(Dataset.from_arrays(rows, labels), ModelSpec(**settings))
    return build_scene(analyse(document), view or View(fade=True))


def pixels_of(scene):
    return scene.picture(VIEWPORT, Paper()).pixels.ravel()


@pytest.mark.parametrize(
    ("width", "settings"),
    [
        (2, {}),
        (2, {"shared": False}),
        (2, {"estimator": "predictive"}),
        (1, {}),
        (4, {}),
        (2, {"model": "naive-bayes"}),
        (2, {"model": "kernel"}),
    ],
)
def test_the_map_is_blank_where_the_probe_would_find_no_class_typical(width, settings):
    scene = scene_of(width, View(fade=True, map="regions"), **settings)
    xs, ys = VIEWPORT.offsets()
    rows = np.full((1600, width), np.nan)
    rows[:, :2] = (grid(xs, ys) + VIEWPORT.centre)[:, :width]
    typicality = scene.analysis.model.typicality_of(rows)
    faded = pixels_of(scene)
    plain = pixels_of(replace(scene, view=View(map="regions")))
    assert set(faded[typicality < 0.0004]) == {WHITE}
    assert (faded == plain)[typicality > 0.06].all()
    between = (typicality > 0.004) & (typicality < 0.015)
    assert between.any()
    assert ((faded != plain) & (faded != WHITE))[between].all()


def test_fishers_plane_fades_too():
    pixels = pixels_of(scene_of(4, View(fade=True, fisher=True)))
    assert pixels[0] == WHITE
    assert (pixels != WHITE).any()


def test_a_model_without_a_density_does_not_fade():
    scene = scene_of(model="logistic", l2=1)
    assert "no typicality" in scene.why_no_fading
    assert pixels_of(scene)[0] != WHITE


def test_the_switch_is_saved_with_the_view():
    assert SavedView.of(View(fade=True)).restored().fade
