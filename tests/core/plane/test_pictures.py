import numpy as np
import pytest
from scipy import stats

import genclf as face
from core import ModelSpec
from core.analysis.document import Bounds, FigureStyle, View
from core.data.columns import COLOURS
from core.files.project import Project
from core.files.saved.project import load_project, save_project
from core.plane.colours import Paper, rgb, unpacked
from core.plane.one_feature import curves_in
from core.plane.projection import projected
from core.plane.relief import CELLS, relief_of
from tests.making import clouds, drawing, picture, scene_of, table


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


@pytest.mark.parametrize("features", [2, 4])
def test_fishers_ratio_is_greatest_along_w_where_it_is_the_eigenvalue(features):
    document = table(*clouds(100, features, 2))
    best = projected(scene_of(document, picture="projection")).ratio
    assert best == pytest.approx(face.statistics(document.dataset)["canonical"][0]["eigenvalue"])
    assert all(projected(scene_of(document, picture="projection", direction=d)).ratio < best for d in range(0, 180, 7))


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


def test_many_classes_differ_in_colour_and_one_that_barely_wins_shows():
    colours = np.array([rgb(colour) for colour in COLOURS])
    assert len(colours) >= 20
    assert np.sort(np.linalg.norm(colours[:, None] - colours, axis=2), axis=1)[:, 1].min() > 40
    X = np.tile(clouds(30, 2, 2)[0], (3, 1)) + np.repeat([[0, 0], [0.01, 0], [0, 0.01]], 30, axis=0)
    scene = scene_of(table(X, np.repeat(range(3), 30)))
    assert unpacked(scene.picture(scene.viewport(60, 60), Paper()).pixels)[..., :3].min(axis=2).max() < 235


def test_the_default_figure_has_no_title_and_a_caption_only_if_it_would_mislead(genclf, tmp_path):
    def words(*flags):
        assert genclf("plot", *flags, "-o", tmp_path / "f.svg")[0] == 0
        return (tmp_path / "f.svg").read_text("utf-8")

    assert not any(word in words("example:iris") for word in ("parameters", "LDA", "disagree"))
    assert "disagree" in words("example:iris", "--axes", "sepal*")
    styled = words("example:iris", "--title", "$T$", "--xlabel", "<X>", "--caption", "Cap", "--hide", "boundary")
    assert all(word in styled for word in ("$T$", "&lt;X&gt;", "Cap", "setosa")) and "Boundary" not in styled
    assert "setosa" not in words("example:iris", "--no-legend")


@pytest.mark.parametrize(
    "flags", [[], ["--surface"], ["--project", "30"], ["--map", "evidence"], ["--chart", "canonical"]]
)
def test_a_grey_column_is_grey_and_a_column_wide(genclf, tmp_path, flags):
    options = "--preset", "greyscale", "--preset", "column", "--dpi", 60, "-o", tmp_path / "f.png"
    assert genclf("plot", "example:three-clouds", *flags, *options)[0] == 0
    pixels = np.asarray(picture(tmp_path / "f.png").convert("RGB"), int)
    assert pixels.shape[1] == 204 and np.ptp(pixels, axis=2).max() <= 20 and pixels.min() < 60


def test_a_project_remembers_its_figure_for_the_command(genclf, tmp_path):
    view = View(figure=FigureStyle(3, 2, 50, title="Kept", hidden=frozenset({"map"})), picture="surface", angle=(5, 6))
    save_project(tmp_path / "p.genclf", Project(table(*clouds()), view))
    assert load_project(tmp_path / "p.genclf").view == view
    assert genclf("plot", tmp_path / "p.genclf", "-o", tmp_path / "f.png")[0] == 0
    assert picture(tmp_path / "f.png").size == (150, 100)


@pytest.mark.parametrize(("sweep", "count"), [("degree=1:3", 3), ("threshold=0.1:0.9", 25)])
def test_a_sweep_is_a_gif_whose_frames_differ(genclf, tmp_path, sweep, count):
    options = "--size", "3x3", "--dpi", 40, "-o", tmp_path / "a.gif"
    assert genclf("plot", "example:moons", "--animate", sweep, *options)[0] == 0
    assert picture(tmp_path / "a.gif").n_frames == count  # Pillow merges frames that are the same


@pytest.mark.parametrize("sweep", ["em", "l2=0:1", "shrinkage=0:2", "shrinkage"])
def test_what_cannot_be_swept_is_refused(genclf, tmp_path, sweep):
    assert genclf("plot", "example:moons", "--animate", sweep, "-o", tmp_path / "a.gif")[0] == 2
    assert not list(tmp_path.glob("*.gif"))


@pytest.mark.parametrize(("right", "cells"), [(5.01, CELLS**2 // 2), (-1, 0)])
def test_a_surface_has_no_facets_where_a_transform_is_not_defined(right, cells):
    X, y = clouds(features=2)
    scene = scene_of(table(np.exp(X), y, ModelSpec(transform={"x1": "log"})), picture="surface")
    assert abs(len(relief_of(scene, Bounds(-5, right, 0, 5), Paper()).facets) - cells) <= CELLS
