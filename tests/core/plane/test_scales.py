"""A transformed feature on its own scale."""

import numpy as np
import pytest

from core import ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import View
from core.analysis.edits.data import move_points
from core.plane.build import build_scene
from core.plane.probing import probe_at
from core.plane.scales import Scale
from core.plane.surfaces.choice import surface_of
from tests.making import clouds, table

LOGS, LABELS = clouds(40, 2, 2)
VALUES = np.exp(LOGS / 4)


def scene_of(scale="units", axes=(), **settings):
    names = table(VALUES, LABELS).dataset.names
    document = table(VALUES, LABELS, ModelSpec(transform={names[0]: "log", names[1]: "sqrt"}, **settings))
    return build_scene(analyse(document), View(scale=scale, axes=tuple(names[j] for j in axes)))


@pytest.mark.parametrize(
    ("function", "low", "high", "texts"),
    [
        ("log", 0.7, 300, ["1", "10", "100"]),
        ("log", 1.5, 30, ["2", "5", "10", "20"]),
        ("log", 61, 69, ["62", "64", "66", "68"]),
        ("log1p", -0.3, 150, ["0", "1", "10", "100"]),
        ("sqrt", 0, 120, ["0", "2", "10", "20", "50", "100"]),
    ],
)
def test_ticks_are_round_values_at_their_transformed_places(function, low, high, texts):
    forward = {"log": np.log, "log1p": np.log1p, "sqrt": np.sqrt}[function]
    places, shown = zip(*Scale(function, True).ticks(forward(low), forward(high)), strict=True)
    assert list(shown) == texts
    np.testing.assert_allclose(places, forward(np.array(texts, float)))


@pytest.mark.parametrize("settings", [{}, {"degree": 2}, {"pca": 1}, {"model": "naive-bayes"}, {"model": "logistic"}])
@pytest.mark.parametrize("axes", [(0, 1), (1, 0), (0,)])
def test_a_row_has_the_same_posteriors_on_every_scale(axes, settings):
    def log_odds(scene):
        return np.diff(scene.surface.at(scene.plane.locate(VALUES, scatter=False)))

    np.testing.assert_allclose(
        log_odds(scene_of("units", axes, **settings)), log_odds(scene_of("linear", axes, **settings))
    )


def test_the_gaussians_are_those_of_the_transformed_values_and_the_probe_is_in_the_original_units():
    scene = scene_of()
    places = np.column_stack([np.log(VALUES[:, 0]), np.sqrt(VALUES[:, 1])])
    np.testing.assert_allclose(scene.ellipses[0].mean, places[LABELS == 0].mean(axis=0))
    np.testing.assert_allclose(list(probe_at(scene.plane, places[3]).values()), VALUES[3])
    assert scene_of("transformed").plane.titles[0] == f"log({scene.plane.titles[0]})"


def test_a_click_on_a_stretched_axis_gives_a_short_number():
    scene = scene_of()
    viewport = scene.viewport(500, 400)
    place = scene.place_at(viewport, np.array([251.0, 133.0]))
    assert all(len(repr(value)) <= 6 for value in probe_at(scene.plane, place).values())
    np.testing.assert_allclose(viewport.to_pixels(place), [251, 133], atol=0.5)


def test_a_model_without_the_transform_is_stretched_with_the_axes():
    plane = scene_of().plane
    model = analyse(table(VALUES, LABELS)).model
    log_odds = np.diff(surface_of(model, plane).at(plane.locate(VALUES)))
    np.testing.assert_allclose(log_odds, np.diff(np.log(model.posterior(VALUES))))


def test_a_step_along_a_log_axis_multiplies_each_value_alike():
    scene = scene_of()
    document = scene.analysis.document
    rows = np.array([7, 2])
    moved = move_points(document, rows, (0, 1), scene.plane.shifts(document.dataset, rows, np.array([np.log(2), 0])))
    np.testing.assert_allclose(moved.dataset.values[rows], VALUES[rows] * [2, 1])
