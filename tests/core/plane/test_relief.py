"""The densities as a surface."""

import numpy as np
import pytest

from core import ModelSpec
from core.analysis.document import Bounds
from core.plane.colours import Paper
from core.plane.relief import CELLS, relief_of
from tests.making import clouds, drawing, scene_of, table


def test_a_surface_seen_from_the_side_is_as_high_as_its_scale_says():
    scene = scene_of(drawing([(-4, 0), (-2, 1), (-3, -2)], [(4, 0), (2, 1), (3, -2)]), picture="surface", angle=(0, 0))
    relief = relief_of(scene, scene.bounds(), Paper())
    ticks = {label.text: label.y for label in relief.ticks}
    left, right = relief.facets[relief.facets[..., 0] < -0.3], relief.facets[relief.facets[..., 0] > 0.3]
    assert len(relief.facets) == CELLS**2
    assert (left[:, 1], right[:, 1]) == (pytest.approx(ticks["1.0"]), pytest.approx(0, abs=1e-6))


def test_a_surface_of_densities_far_from_every_point_is_flat():
    document = drawing([(-4, 0), (-2, 1), (-3, -2)], [(4, 0), (2, 1), (3, -2)])
    scene = scene_of(document, picture="surface", map="evidence", angle=(0, 0))
    relief = relief_of(scene, Bounds(1000, 1020, 1000, 1020), Paper())
    assert len(relief.facets) == CELLS**2
    assert relief.facets[..., 1] == pytest.approx(0)


@pytest.mark.parametrize(("right", "cells"), [(5.01, CELLS**2 // 2), (-1, 0)])
def test_a_surface_has_no_facets_where_a_transform_is_not_defined(right, cells):
    X, y = clouds(features=2)
    scene = scene_of(table(np.exp(X), y, ModelSpec(transform={"x1": "log"})), picture="surface")
    assert abs(len(relief_of(scene, Bounds(-5, right, 0, 5), Paper()).facets) - cells) <= CELLS
