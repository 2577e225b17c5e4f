"""The ellipses that a user sees are at one and two standard deviations."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

from core import ModelSpec
from core.analysis.document import Bounds, View
from core.files.figures.plot import draw_plot
from core.files.project import Project
from tests.making import clouds, scene_of, table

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
