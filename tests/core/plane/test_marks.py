"""Points, ellipses, arrows and curves on the plane."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from core import ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Bounds
from core.analysis.edits.data import add_points, move_points, remove_points
from core.analysis.edits.problem import problem_document
from core.api.problems import make_problem
from core.plane.arrows import w_arrow
from core.plane.charts import sigmoid_chart
from core.plane.colours import Paper
from core.plane.frame import Frame
from core.plane.layers import marks_of
from core.plane.marks import Ellipses, Markers, Style
from core.plane.one_feature import curves_in
from core.plane.points import CELL, DensityGrid
from core.plane.projection import projected
from core.plane.viewport import Viewport
from tests.making import EVERY_MODEL, clouds, drawing, scene_of, table


def marks_in(scene, kind, **style):
    frame = Frame(scene, scene.viewport(400, 300), Style(Paper(), "#555555", **style))
    return [mark for mark in marks_of(frame) if isinstance(mark, kind)]


def test_the_ellipses_are_the_contours_at_one_and_two_standard_deviations():
    X, y = clouds(features=2)
    (ellipses,) = marks_in(scene_of(table(X, y, ModelSpec(shared=False))), Ellipses)
    for k, outlines in enumerate(ellipses.outlines().reshape(3, 2, -1, 2)):
        bell = multivariate_normal(X[y == k].mean(0), np.cov(X[y == k].T, ddof=0))
        for deviations, outline in zip((1, 2), outlines, strict=True):
            np.testing.assert_allclose(bell.logpdf(outline) - bell.logpdf(bell.mean), -(deviations**2) / 2)


@pytest.mark.parametrize("on_screen", [False, True])
def test_each_row_is_marked_at_its_place_with_the_marker_of_its_class(on_screen):
    X, y = clouds(features=2)
    document = table(X, y)
    (markers,) = marks_in(scene_of(document, hidden=frozenset({"means", "errors"})), Markers, on_screen=on_screen)
    for k, label in enumerate(document.dataset.classes):
        np.testing.assert_array_equal(markers.places[markers.which == k], X[y == k])
        assert (markers.styles[k].shape, markers.styles[k].fill) == (label.marker, label.colour.lower())


@pytest.mark.parametrize("name", ["LDA", "Logistic regression", "Least squares", "Coded regression"])
def test_the_arrow_points_along_the_w_that_is_shown(name):
    from core.explanations.pages.parameters import fitted_number

    X, y = clouds(features=2, classes=2)
    scene = scene_of(replace(drawing(X[y == 0], X[y == 1]), spec=EVERY_MODEL[name]))
    (foot, tip), model = w_arrow(scene, scene.viewport(500, 400)), scene.analysis.model
    w = (fitted_number(model) if name == "Coded regression" else model.contrast()).w
    np.testing.assert_allclose((tip - foot) / np.hypot(*(tip - foot)), w / np.hypot(*w))


def test_the_arrow_moves_along_the_boundary_to_keep_off_the_probe():
    document = drawing([(1, 1), (2, 3), (3, 2)], [(4, 4), (6, 5), (5, 7)])
    viewport = scene_of(document).viewport(500, 400)
    usual = np.array(w_arrow(scene_of(document), viewport))
    x, y = usual.mean(axis=0)
    scene = scene_of(document, probe={"x1": x, "x2": y})
    foot, tip = w_arrow(scene, viewport)
    np.testing.assert_allclose(tip - foot, usual[1] - usual[0])
    assert foot @ [-60, -33] + 331 == pytest.approx(0, abs=1e-6)  # the boundary, worked by hand
    shaft = viewport.to_pixels(np.linspace(foot, tip))
    assert np.hypot(*(shaft - viewport.to_pixels(scene.probe)).T).min() > 15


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


@pytest.mark.parametrize("units", [(1, 1), (1e-6, 1e6)])
def test_an_ellipse_is_at_one_standard_deviation_in_any_units(units):
    X, y = clouds(100, 2, 2)
    for k, ellipse in enumerate(scene_of(table(X * units, y, EVERY_MODEL["QDA"])).ellipses):
        (outline,) = Ellipses(ellipse.mean[None], ellipse.axes[None], []).outlines()
        gaps = outline / units - X[y == k].mean(axis=0)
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


def test_a_problems_posterior_is_level_across_each_category():
    tables = {"c0": {"probabilities": {"a": 0.75, "b": 0.25}}, "c1": {"probabilities": {"a": 0.25, "b": 0.75}}}
    scene = scene_of(problem_document(make_problem(tables)))
    (curve, _other), (_upper, lower) = curves_in(scene, scene.viewport(300, 300))
    (zero, _text), _half, (one, _text) = lower.ticks
    heights = np.interp([-0.49, 0, 0.49, 0.51, 1, 1.49], curve.xs, curve.output)
    np.testing.assert_allclose((heights - zero) / (one - zero), [0.75] * 3 + [0.25] * 3)


def test_along_one_feature_the_densities_and_the_posteriors_read_true_on_their_scales():
    X, y = clouds(80, 1, 2)
    scene = scene_of(table(X, y, ModelSpec(shared=False)))
    viewport = scene.viewport(300, 300)
    curves, (upper, lower) = curves_in(scene, viewport).curves, curves_in(scene, viewport).bands
    joints = [np.mean(y == k) * stats.norm(X[y == k].mean(), X[y == k].std()).pdf(curves[0].xs) for k in range(2)]

    def read(band, heights):
        (low, zero), (high, text) = band.ticks[:2]
        assert float(zero) == 0
        return (heights - low) / (high - low) * float(text)

    for curve, joint in zip(curves, joints, strict=True):
        assert read(upper, curve.joint) == pytest.approx(joint)
        assert read(lower, curve.output) == pytest.approx(joint / sum(joints))
    assert upper.floor > lower.top and upper.top < viewport.bounds.top
