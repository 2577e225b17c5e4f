"""The map of the posterior, and the boundary on it."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial import KDTree

from core import ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Bounds
from core.data.columns import COLOURS
from core.plane.colours import Paper, rgb, unpacked
from core.plane.maps import offered_maps
from core.plane.rings import rings_of
from core.plane.viewport import Viewport
from tests.making import EVERY_MODEL, clouds, scene_of, table
from tests.maps import expected_colours, pixel_places, with_a_column_of_words

THIN = [(x, 0.3 * x + 1e-4 * (-1) ** x) for x in range(-4, 5)]


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("zoom", [1e-6, 0.2, 1, 3000])
@pytest.mark.parametrize("classes", [2, 4, 20])
@pytest.mark.parametrize("name", ["LDA", "QDA", "Logistic regression"])
def test_the_heatmap_is_within_a_colour_step_of_the_posterior(name, classes, zoom, offset):
    X, y = clouds(max(100, 10 * classes), 2, classes)
    X[: len(THIN)], y[y == 0], y[: len(THIN)] = THIN, 1, 0
    scene = scene_of(table(X + offset, y, EVERY_MODEL[name]))
    half = 8 / zoom
    viewport = Viewport(Bounds(offset - half, offset + 1.1 * half, offset - half, offset + half), 203, 150)
    posterior = scene.analysis.model.posterior(pixel_places(viewport))
    found = unpacked(scene.picture(viewport, Paper()).pixels).reshape(-1, 4)[:, :3]
    wrong = abs(found - expected_colours(posterior, scene.colours)).max(axis=1) > 1.5
    # At 1e9 a pixel's own place is rounded, which shows across the edge of a class 1e-4 wide.
    assert wrong.sum() <= (0.02 * len(wrong) if offset and name == "QDA" else 0)


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_the_boundary_is_where_the_decision_changes(name):
    X, y = clouds(150, 2)
    scene = scene_of(table(X, y, replace(EVERY_MODEL[name], costs={1: 3})))
    viewport, model = scene.viewport(200, 200), scene.analysis.model
    lines = [viewport.to_pixels(line) for line in scene.boundary(viewport)]
    traced = np.concatenate([a + (b - a) * np.linspace(0, 1, 12)[:, None] for line in lines for a, b in pairwise(line)])
    chosen = model.choose(pixel_places(viewport)).reshape(200, 200)
    changes = np.argwhere((chosen[1:, 1:] != chosen[:-1, 1:]) | (chosen[1:, 1:] != chosen[1:, :-1]))[:, ::-1] + 1.0
    distances = np.hypot(*(traced[:, None] - changes).T)
    assert distances.min(axis=0).max() < 2.5 and distances.min(axis=1).max() < 2


def test_a_generative_model_integrates_the_other_features_out_and_the_rest_slice_at_the_mean():
    X, y = clouds(features=4)
    places = X[:20, [3, 1]]
    shown = scene_of(table(X, y, ModelSpec(shared=False)), axes=("x4", "x2"))
    alone = analyse(table(X[:, [3, 1]], y, ModelSpec(shared=False))).model
    np.testing.assert_allclose(alone.classifier.outputs(shown.surface.at(places)), alone.posterior(places), atol=1e-12)
    sliced, rows = scene_of(table(X, y, ModelSpec(model="logistic")), axes=("x4", "x2")), np.tile(X.mean(0), (20, 1))
    rows[:, [3, 1]] = places
    model = sliced.analysis.model
    np.testing.assert_allclose(model.classifier.outputs(sliced.surface.at(places)), model.posterior(rows), atol=1e-12)
    assert "uses only these" in shown.caption and "others at their means" in sliced.caption
    np.testing.assert_array_equal(rings_of(sliced).places, X[model.predict(X) != y][:, [3, 1]])


@pytest.mark.parametrize("spec", [ModelSpec("mixture", components=2), ModelSpec("kernel")], ids=["mixture", "kernel"])
def test_the_rough_map_of_a_quick_frame_is_close_to_the_exact_one(spec):
    scene = scene_of(table(*clouds(300, 2), spec))
    viewport = scene.viewport(600, 500)
    rough = scene.surface.rough(viewport)
    assert rough is not scene.surface
    half = viewport.scaled(0.5)
    found, exact = (unpacked(scene.picture(half, Paper(), one).pixels).astype(int) for one in (rough, None))
    assert (abs(found - exact).max(axis=2) > 8).mean() < 0.01


@pytest.mark.parametrize("classes", [2, 3, 8])
def test_the_rough_boundary_of_a_quick_frame_follows_the_exact_one(classes):
    scene = scene_of(table(*clouds(40 * classes, 2, classes), EVERY_MODEL["QDA"]))
    viewport = scene.viewport(400, 300)
    pieces = scene.rough_boundary(viewport, scene.surface).swapaxes(0, 1)
    rough, exact = (
        viewport.to_pixels(np.concatenate([np.linspace(a, b, 9) for line in lines for a, b in pairwise(line)]))
        for lines in (pieces, scene.boundary(viewport))
    )
    for gaps in (KDTree(exact).query(rough)[0], KDTree(rough).query(exact)[0]):
        assert np.quantile(gaps, 0.9) < 1 and gaps.max() < 12


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", ["LDA", "Logistic regression", "Coded regression"])
def test_nothing_is_drawn_where_a_transform_is_not_defined(name, classes):
    X, y = clouds(features=2, classes=classes)
    X[:, 0] = np.exp(X[:, 0] / 3)
    scene = scene_of(table(X, y, replace(EVERY_MODEL[name], transform={"x1": "log"})))
    viewport = Viewport(Bounds(-5, 5, -30, 30), 200, 200)
    assert np.concatenate(scene.boundary(viewport))[:, 0].min() > 0
    assert scene.rough_boundary(viewport, scene.surface)[..., 0].min() > 0
    for kind in offered_maps(scene.analysis.model):
        shown = replace(scene, view=replace(scene.view, map=kind))
        blank = (unpacked(shown.picture(viewport, Paper()).pixels)[..., :3] == rgb(Paper().void)).all(axis=2)
        assert blank[:, :99].all()
        assert blank[:, 101:].mean() < 0.1


@pytest.mark.parametrize("model", ["naive-bayes", "gaussian", "logistic"])
@pytest.mark.parametrize("axes", [("x4", "x2"), ("x3", "size"), ("x1",)])
def test_a_map_works_out_only_the_products_of_its_axes(model, axes):
    X, y = clouds(400, features=5)
    spec = ModelSpec(model, degree=3, features=("x1", "x2", "x3", "x4", "x5", "size"))
    scene = scene_of(with_a_column_of_words(X, y, spec), axes=axes)
    fitted, shown = scene.analysis.model, list(scene.plane.positions)
    rows = np.full((20, 6), np.nan)
    rows[:, shown] = scene.analysis.document.dataset.values[:20, shown]
    expected = fitted.classifier.outputs(fitted.classifier.partial_scores(fitted.pipeline.encode(rows)))
    places = scene.plane.locate(rows, scatter=False)
    np.testing.assert_allclose(fitted.classifier.outputs(scene.surface.at(places)), expected, atol=1e-9)
    assert scene.surface.features_at(places).shape[1] <= 9 < len(fitted.features)


def test_many_classes_differ_in_colour_and_one_that_barely_wins_shows():
    colours = np.array([rgb(colour) for colour in COLOURS])
    assert len(colours) >= 20
    assert np.sort(np.linalg.norm(colours[:, None] - colours, axis=2), axis=1)[:, 1].min() > 40
    X = np.tile(clouds(30, 2, 2)[0], (3, 1)) + np.repeat([[0, 0], [0.01, 0], [0, 0.01]], 30, axis=0)
    scene = scene_of(table(X, np.repeat(range(3), 30)))
    assert unpacked(scene.picture(scene.viewport(60, 60), Paper()).pixels)[..., :3].min(axis=2).max() < 235
