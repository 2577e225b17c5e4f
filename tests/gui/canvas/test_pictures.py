"""What the canvas paints: the map, ellipses, projections and the surface."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from core import ModelSpec
from core.analysis.document import Bounds, View
from core.files.figures.plot import draw_plot
from core.files.project import Project
from core.plane.projection import knob_of, projected
from tests.gui.driving import Button, Held, load_clouds
from tests.making import clouds, scene_of, table
from tests.maps import expected_colours

X, y = clouds(200, 2, 2)
DOCUMENT = table(X, y, ModelSpec(shared=False))
ONLY_ELLIPSES = frozenset({"map", "boundary", "means", "arrow", "points", "errors", "test"})


def distances_from(k, places):
    """Mahalanobis distances from class k."""
    gaps = places - X[y == k].mean(axis=0)
    return np.sqrt(np.einsum("ni,ij,nj->n", gaps, np.linalg.inv(np.cov(X[y == k].T, ddof=0)), gaps))


def assert_they_trace_the_four_ellipses(places):
    misses = np.array([abs(distances_from(k, places) / deviations - 1) for k in (0, 1) for deviations in (1, 2)])
    assert misses.min(axis=0).max() < 0.05
    assert (misses < 0.02).sum(axis=1).min() > 90


def canvas_pixels(user):
    image = user.surface.grab().toImage()
    return np.array(image.constBits()).reshape(image.height(), -1, 4).astype(int)


def test_the_canvas_shows_any_two_functions_or_the_histograms_of_one(user):
    load_clouds(user, 120, 5, 4)
    user.choose("fisher")
    plane = user.session.scene.plane
    user.pick("Up", plane.projection.title(2))
    assert user.session.scene.plane.projection.functions == (0, 2)
    user.pick("Up", "(histograms)")
    assert (user.find("canvas").isVisible(), len(user.find("canvas-chart").chart.series)) == (False, 4)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("zoomed", [False, True])
def test_the_heatmaps_pixels_are_the_posterior_at_their_places(drawn, classes, zoomed):
    if classes == 3:
        drawn.press("Add class")
        for x, y in ((4, 6), (7, 4), (3, 3), (6, 8)):
            drawn.click(x, y)
    drawn.press("shared")
    for layer in ("boundary", "means", "ellipses", "points", "errors"):
        drawn.choose(f"layer:{layer}")
    if zoomed:
        drawn.wheel(2, 1, 5)
        drawn.drag((0, 0), (1, 1), button=Button.MiddleButton)
    box = drawn.find("canvas").getViewBox()
    random = np.random.default_rng(0)
    (left, right), (bottom, top) = box.viewRange()
    assert (right - left < 10) == zoomed
    places = [left, bottom] + random.uniform(0.02, 0.98, (300, 2)) * [right - left, top - bottom]
    peer = QuadraticDiscriminantAnalysis(solver="eigen").fit(drawn.dataset.values, drawn.dataset.labels)
    posterior = peer.predict_proba(places)
    gaps = abs(drawn.colours(places) - expected_colours(posterior, drawn.session.scene.colours)).max(axis=1)
    assert np.quantile(gaps, 0.95) < 3 and (posterior.max(axis=1) < 0.9).sum() > 20


@pytest.mark.parametrize("dragging", [False, True], ids=["at rest", "in a drag"])
def test_the_painted_ellipses_are_at_one_and_two_standard_deviations(user, dragging):
    user.session.load(Project(DOCUMENT, View(bounds=Bounds(-6, 6, -6, 6), hidden=ONLY_ELLIPSES | {"ellipses"})))
    user.wait()
    canvas = user.find("canvas")
    without = canvas_pixels(user)
    user.session.dragging = dragging
    user.session.set_view(hidden=ONLY_ELLIPSES)
    painted = abs(canvas_pixels(user) - without).max(axis=2) > 60
    assert (canvas.frame.detail is not None) == dragging
    user.session.dragging = False
    points = [canvas.box.mapSceneToView(canvas.mapToScene(int(x), int(y))) for y, x in np.argwhere(painted)]
    assert_they_trace_the_four_ellipses(np.array([point.toTuple() for point in points]))


def test_the_exported_ellipses_are_at_one_and_two_standard_deviations():
    scene = scene_of(DOCUMENT)
    figure = Figure()
    draw_plot(figure, replace(scene, view=replace(scene.view, hidden=ONLY_ELLIPSES)))
    assert_they_trace_the_four_ellipses(np.concatenate([line.get_xydata() for line in figure.axes[0].lines]))


def test_along_one_feature_a_click_adds_a_point(drawn):
    drawn.tick("features", "x2")
    drawn.wait()
    drawn.click(7, 1.8)
    assert drawn.dataset.values[-1, 0] == pytest.approx(7, abs=0.05) and drawn.model.counts == (6, 5)


def test_the_ring_turns_the_line_of_a_projection(drawn):
    drawn.choose("projection")
    viewport, best = drawn.find("canvas").frame.viewport, projected(drawn.session.scene)
    drawn.drag(
        viewport.to_plane(knob_of(drawn.session.scene, viewport)), best.centre + 3, best.centre + np.array([0, 6])
    )
    assert drawn.session.view.direction == pytest.approx(90, abs=1) and len(drawn.dataset) == 10
    assert projected(drawn.session.scene).ratio < best.ratio
    drawn.press("Turn the line to w")
    assert drawn.session.view.direction is None


def test_a_drag_turns_the_surface(drawn):
    drawn.choose("surface")
    surface = drawn.find("surface")
    before = surface.grab().toImage()
    QTest.mousePress(surface, Button.LeftButton, Held.NoModifier, QPoint(100, 100))
    QTest.mouseMove(surface, QPoint(160, 130))
    QTest.mouseRelease(surface, Button.LeftButton, Held.NoModifier, QPoint(160, 130))
    assert drawn.session.view.angle == (-60, 38) and surface.grab().toImage() != before
