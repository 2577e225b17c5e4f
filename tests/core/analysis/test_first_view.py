"""How a table is first shown."""

import numpy as np
import pytest

from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Document
from core.analysis.first_view import first_view
from core.plane.build import build_scene
from core.plane.fisher import FisherPlane
from tests.making import clouds


def first_scene(features, classes):
    dataset = Dataset.from_arrays(*clouds(200, features, classes))
    return build_scene(analyse(Document(dataset)), first_view(dataset, ModelSpec()))


@pytest.mark.parametrize(
    ("features", "classes", "fisher"), [(4, 3, False), (2, 10, False), (4, 10, True), (20, 2, True), (150, 3, False)]
)
def test_many_classes_or_features_open_on_fishers_plane(features, classes, fisher):
    assert isinstance(first_scene(features, classes).plane.projection, FisherPlane) == fisher


def test_ten_classes_open_without_ellipses_rings_or_a_lone_w():
    scene = first_scene(6, 10)
    assert not any(scene.shows(layer) for layer in ("ellipses", "errors", "arrow"))
    assert "ring" not in scene.caption


def test_two_classes_keep_their_ellipses_rings_and_w():
    scene = first_scene(4, 2)
    assert all(scene.shows(layer) for layer in ("ellipses", "errors", "arrow"))
    assert "ring" in scene.caption


def test_the_second_axis_parts_the_classes_that_the_first_leaves_together():
    y = np.arange(300) % 3
    X = np.random.default_rng(0).normal(size=(300, 3))
    X[y == 2, 0] += 30
    X[y == 2, 1] += 25
    X[y == 1, 2] += 4
    assert first_view(Dataset.from_arrays(X, y), ModelSpec()).axes == ("x1", "x3")
