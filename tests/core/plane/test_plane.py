from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Bounds, Document
from core.analysis.edits.data import add_points, move_points, remove_points
from core.analysis.statistics import statistics_of
from core.data.columns import styled
from core.data.dataset import Column
from core.plane.arrows import w_arrow
from core.plane.charts import sigmoid_chart
from core.plane.colours import Paper, rgb, unpacked
from core.plane.maps import offered_maps
from core.plane.points import CELL, DensityGrid
from core.plane.probing import probe_at
from core.plane.projection import projected
from core.plane.rings import rings_of
from core.plane.viewport import Viewport
from tests.making import EVERY_MODEL, clouds, drawing, scene_of, table


def pixel_places(viewport):
    x, y = np.meshgrid(np.arange(viewport.width) + 0.5, np.arange(viewport.height) + 0.5)
    return viewport.to_plane(np.column_stack([x.ravel(), y.ravel()]))


def expected_colours(posterior, colours, paper=None):
    """The likeliest class's colour, deeper as its posterior rises from 1/K to 1."""
    paper, classes = paper or Paper(), posterior.shape[1]
    depth = (posterior.max(axis=1, keepdims=True) - 1 / classes) / (1 - 1 / classes)
    depth = paper.depth * (depth if classes == 2 else 0.3 + 0.85 * depth)  # among many, no region is blank
    return rgb(paper.background) * (1 - depth) + np.array([rgb(c) for c in colours])[posterior.argmax(axis=1)] * depth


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


def test_fishers_plane_is_scikit_learns_and_loses_nothing_of_three_classes():
    X, y = clouds(features=5)
    scene = scene_of(table(X, y), fisher=True)
    places, peer = scene.markers.places, LinearDiscriminantAnalysis().fit_transform(X, y)
    assert [abs(np.corrcoef(places[:, j], peer[:, j])[0, 1]) for j in range(2)] == pytest.approx([1, 1])
    model = scene.analysis.model
    np.testing.assert_allclose(model.classifier.outputs(scene.surface.at(places)), model.posterior(X), atol=1e-10)


def test_an_ellipse_is_a_contour_of_its_density():
    X, y = clouds(features=2)
    ellipse = scene_of(table(X, y, ModelSpec(shared=False))).ellipses[1]
    bell = multivariate_normal(X[y == 1].mean(0), np.cov(X[y == 1].T, ddof=0))
    np.testing.assert_allclose(bell.logpdf(ellipse.outline(2)) - bell.logpdf(bell.mean), -2)


@pytest.mark.parametrize("name", ["LDA", "Logistic regression", "Least squares", "Coded regression"])
def test_the_arrow_points_along_the_w_that_is_shown(name):
    from core.explanations.pages.parameters import fitted_number

    X, y = clouds(features=2, classes=2)
    scene = scene_of(replace(drawing(X[y == 0], X[y == 1]), spec=EVERY_MODEL[name]))
    (foot, tip), model = w_arrow(scene, scene.viewport(500, 400)), scene.analysis.model
    w = (fitted_number(model) if name == "Coded regression" else model.contrast()).w
    np.testing.assert_allclose((tip - foot) / np.hypot(*(tip - foot)), w / np.hypot(*w))


def test_a_lone_outlier_and_a_rare_class_show_in_a_dense_cloud():
    random = np.random.default_rng(0)
    document = drawing([*random.normal(size=(50_000, 2)), (9, 9)], random.normal(size=(5, 2)))
    scene, viewport, density = scene_of(document), Viewport(Bounds(), 300, 300), DensityGrid()
    column, row = (viewport.to_pixels(np.array([9.0, 9.0])) // CELL).astype(int)
    assert density.image(document.dataset, scene.plane, viewport, scene.colours)[row, column] >> 24 > 170
    assert scene.markers.labels.tolist() == [1] * 5
    moved = move_points(document, np.array([50_000]), (0, 1), np.array([-17.0, 0]))
    kept, fresh = (one.image(moved.dataset, scene.plane, viewport, scene.colours) for one in (density, DensityGrid()))
    assert np.array_equal(kept, fresh) and kept[row, column] == 0


def test_a_density_that_follows_edits_covers_the_cells_of_a_fresh_one():
    random = np.random.default_rng(0)
    document = drawing(*random.normal(0, 3, (2, 15_000, 2)))
    scene, viewport, density = scene_of(document), Viewport(Bounds(), 300, 300), DensityGrid()
    for step in range(12):
        rows = random.integers(len(document.dataset), size=40)
        document = [
            add_points(document, random.uniform(-9, 9, (40, 2)), step % 2),
            move_points(document, rows, (0, 1), np.array([4.0, 5])),
            remove_points(document, rows),
        ][step % 3]
        fresh = DensityGrid()
        kept, new = (one.image(document.dataset, scene.plane, viewport, scene.colours) for one in (density, fresh))
        assert np.array_equal(density._counts, fresh._counts) and np.array_equal(kept > 0, new > 0)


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


@pytest.mark.parametrize("units", [(1, 1), (1e-6, 1e6)])
def test_an_ellipse_is_at_one_standard_deviation_in_any_units(units):
    X, y = clouds(100, 2, 2)
    for k, ellipse in enumerate(scene_of(table(X * units, y, EVERY_MODEL["QDA"])).ellipses):
        gaps = ellipse.outline(1) / units - X[y == k].mean(axis=0)
        distances = np.einsum("ni,ij,nj->n", gaps, np.linalg.inv(np.cov(X[y == k].T, ddof=0)), gaps)
        np.testing.assert_allclose(distances, 1)
        longer, shorter = np.linalg.norm(ellipse.axes, axis=1)
        assert longer >= shorter and abs(ellipse.axes[0] @ ellipse.axes[1]) <= 1e-12 * longer**2


@pytest.mark.parametrize("rows", [100, 1000])
def test_a_few_points_lie_on_the_sigmoid_and_a_crowd_stands_at_its_classes(rows):
    _curve, first, second = sigmoid_chart(analyse(table(*clouds(rows, 2, 2))), (0, 1)).series
    for series, height in ((first, 1), (second, 0)):
        z, y = series.points.T
        np.testing.assert_allclose(y, 1 / (1 + np.exp(-z)) if rows == 100 else height, atol=1e-12)


@pytest.mark.parametrize("settings", [{"transform": {"x1": "log", "x2": "log"}}, {"degree": 2}], ids=str)
def test_fishers_plane_shows_the_canonical_functions_of_the_statistics(settings):
    X, y = clouds(features=5)
    X[:, :2] = np.exp(X[:, :2])
    scene = scene_of(table(X, y, ModelSpec(**settings)), fisher=True)
    model = scene.analysis.model
    features = model.pipeline.encode(X)
    peer = LinearDiscriminantAnalysis().fit(features, y)
    assert scene.plane.titles[0] == f"Function 1 ({peer.explained_variance_ratio_[0]:.1%})"
    assert scene.plane.projection.shares == pytest.approx(statistics_of(scene.analysis).canonical.shares)
    places = scene.markers.places
    assert abs(np.corrcoef(places[:, 0], peer.transform(features)[:, 0])[0, 1]) == pytest.approx(1)
    np.testing.assert_allclose(model.classifier.outputs(scene.surface.at(places)), model.posterior(X), atol=1e-8)


def with_a_column_of_words(X, y, spec):
    columns = (*(Column(f"x{j + 1}") for j in range(X.shape[1])), Column("size", ("S", "M", "L")))
    sizes = (y + (np.arange(len(y)) % 4 == 0)) % 3
    return Document(Dataset(columns, styled("abc")).with_rows(np.column_stack([X, sizes]), y), spec)


def test_an_axis_that_is_not_a_function_of_the_statistics_says_so():
    X, y = clouds(features=4)
    names = ("x1", "x2", "x3", "x4", "size")
    lda, naive, shrunk = (
        scene_of(with_a_column_of_words(X, y, ModelSpec(features=names, **settings)), fisher=True)
        for settings in ({}, {"model": "naive-bayes"}, {"shrinkage": 0.5})
    )
    assert lda.plane.titles[0] == f"Function 1 ({statistics_of(lda.analysis).canonical.shares[0]:.1%})"
    assert "of the continuous features" in naive.plane.titles[0]
    assert "with shrinkage" in shrunk.plane.titles[0]
    assert set(probe_at(naive.plane, np.zeros(2))) == set(names[:4])
    assert set(probe_at(lda.plane, np.zeros(2))) == set(names)


def test_a_probe_on_fishers_plane_lies_where_it_was_put_after_a_transform():
    X, y = clouds(features=4)
    scene = scene_of(table(np.exp(X), y, ModelSpec(transform={"x2": "log"})), fisher=True)
    probed = replace(scene, view=replace(scene.view, probe=probe_at(scene.plane, np.array([1.0, -0.5]))))
    assert probed.probe == pytest.approx([1, -0.5])


def test_the_arrow_and_the_line_of_a_projection_are_along_w_on_unequal_scales():
    X, y = clouds(features=2, classes=2)
    X *= [1, 20]
    w = LinearDiscriminantAnalysis().fit(X, y).coef_[0]
    scene = scene_of(table(X, y))
    foot, tip = w_arrow(scene, scene.viewport(500, 400))
    found = projected(scene_of(table(X, y), picture="projection"))
    for across, up in (tip - foot, found.step):
        assert up / across == pytest.approx(w[1] / w[0])
    np.testing.assert_allclose(found.feet @ w, X @ w)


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
