"""Fisher's plane and its axes."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import genclf as face
from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import View
from core.analysis.statistics import statistics_of
from core.plane.build import build_scene
from core.plane.misleading import plane_warnings
from core.plane.probing import probe_at
from core.plane.projection import projected
from tests.making import clouds, scene_of, table
from tests.maps import with_a_column_of_words


def test_the_canvas_shows_the_scores_of_the_tables():
    X, y = clouds(120, 5, 4)
    scene = scene_of(table(X, y), fisher=True, functions=(2, 0))
    assert scene.markers.places == pytest.approx(face.statistics(Dataset.from_arrays(X, y)).scores[:, [2, 0]])
    chart = scene_of(table(X, y), fisher=True, functions=(1,)).chart
    assert [one.points[:, 1].sum() / 2 for one in chart.series] == np.bincount(y).tolist()


def test_a_plane_that_misleads_says_so():
    random, y = np.random.default_rng(0), np.arange(60) % 2
    noise = analyse(table(random.normal(size=(60, 45)), y))
    (warning,) = plane_warnings(build_scene(noise, View(fisher=True)))
    assert (warning.code, warning.values["errors"] > 20, warning.values["seen"] < 3) == ("plane-flatters", True, True)
    X = random.normal(size=(60, 3)) + np.outer(y, [0, 0, 9])
    assert [one.code for one in plane_warnings(scene_of(table(X, y)))] == ["plane-disagrees"]
    assert plane_warnings(scene_of(table(X, y), axes=("x1", "x3"))) == []


def test_fishers_plane_is_scikit_learns_and_loses_nothing_of_three_classes():
    X, y = clouds(features=5)
    scene = scene_of(table(X, y), fisher=True)
    places, peer = scene.markers.places, LinearDiscriminantAnalysis().fit_transform(X, y)
    assert [abs(np.corrcoef(places[:, j], peer[:, j])[0, 1]) for j in range(2)] == pytest.approx([1, 1])
    model = scene.analysis.model
    np.testing.assert_allclose(model.classifier.outputs(scene.surface.at(places)), model.posterior(X), atol=1e-10)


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


@pytest.mark.parametrize("features", [2, 4])
def test_fishers_ratio_is_greatest_along_w_where_it_is_the_eigenvalue(features):
    document = table(*clouds(100, features, 2))
    best = projected(scene_of(document, picture="projection")).ratio
    assert best == pytest.approx(face.statistics(document.dataset)["canonical"][0]["eigenvalue"])
    assert all(projected(scene_of(document, picture="projection", direction=d)).ratio < best for d in range(0, 180, 7))
