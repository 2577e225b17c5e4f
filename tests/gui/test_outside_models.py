"""A model that is added from outside the package gets everything, with no file of the package edited."""

import csv
import io
import json
from dataclasses import dataclass

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import laplace

from core import ModelSpec, Refusal
from core.analysis.document import Bounds
from core.files.saved.model import load_model
from core.files.sources import open_source
from core.models.linear import Linear
from core.plane.colours import Paper, unpacked
from core.plane.viewport import Viewport
from genclf_gui.main_window import MainWindow
from tests.gui.driving import User
from tests.laplace import LaplaceBayes
from tests.making import clouds, scene_of, table
from tests.maps import expected_colours, pixel_places


@pytest.fixture(autouse=True)
def with_laplace(registered):
    registered.append(LaplaceBayes)


def scipys_posterior(X, y, queries, least_scale=0.1):
    logs = []
    for k in np.unique(y):
        fits = [laplace.fit(column) for column in X[y == k].T]
        terms = [
            laplace(loc, max(scale, least_scale)).logpdf(q) for (loc, scale), q in zip(fits, queries.T, strict=True)
        ]
        logs.append(np.log(np.mean(y == k)) + np.nansum(terms, axis=0))
    return softmax(np.array(logs).T, axis=1)


def test_a_new_model_needs_only_its_class_and_a_registration(registered, tmp_path):
    @dataclass(frozen=True, eq=False)
    class NearestMean(Linear):
        name, title, settings = "nearest-mean", "Nearest mean", frozenset({"costs"})

        @classmethod
        def fit(cls, training):
            gaps = training.moments.means - training.moments.centre
            return cls(training.moments.centre, gaps, -(gaps**2).sum(axis=1) / 2)

    registered.append(NearestMean)
    user = User(MainWindow())
    user.window.open_file("example:two-clouds")
    user.pick("model", "Nearest mean")
    assert "Boundary" in user.read("linear-form")
    for tab in ("working", "probe", "evaluate", "compare"):
        user.choose(f"panel:{tab}")
    assert user.find("gallery:Nearest mean").isChecked()
    assert all(user.window.export_parameters(tmp_path / f"m.{suffix}") for suffix in ("json", "csv", "tex", "py"))


def test_its_option_is_a_checked_setting():
    assert (ModelSpec().least_scale, ModelSpec(model="laplace", least_scale=2).least_scale) == (0.1, 2)
    with pytest.raises(Refusal, match="least_scale must be a finite number above 0, not 0"):
        ModelSpec(model="laplace", least_scale=0)
    with pytest.raises(TypeError, match="most_scale"):
        ModelSpec(model="laplace", most_scale=2)


def test_the_commands_fit_save_predict_and_plot_it(genclf, tmp_path):
    status, printed, _ = genclf(
        "fit", "example:iris", "--model", "laplace", "--least-scale", 0.3, "-o", tmp_path / "m.json"
    )
    assert status == 0 and "Least scale: 0.3" in printed and "median" in printed
    assert json.loads((tmp_path / "m.json").read_text())["version"] == 3
    iris = open_source("example:iris").project.document.dataset
    rows = list(csv.reader(io.StringIO(genclf("predict", tmp_path / "m.json", "example:iris")[1])))[1:]
    expected = scipys_posterior(iris.values, iris.labels, iris.values, 0.3)
    np.testing.assert_allclose(np.array([row[-4:-1] for row in rows], float), expected, atol=1e-12)
    with_gap = np.array([[6.0, np.nan, 4.9, np.nan]])
    expected = scipys_posterior(iris.values, iris.labels, with_gap, 0.3)
    np.testing.assert_allclose(load_model(tmp_path / "m.json").posterior(with_gap), expected, atol=1e-12)

    for flags in (["--gallery"], ["--map", "evidence"], ["--axes", "petal width (cm)"], ["--fisher"]):
        assert genclf("plot", "example:iris", "--model", "laplace", *flags, "-o", tmp_path / "p.svg")[0] == 0
    assert "Laplace has no map" in (tmp_path / "p.svg").read_text()
    assert "--least-scale has no effect on LDA" in genclf("fit", "example:iris", "--least-scale", 1)[2]
    assert genclf("fit", "example:iris", "--model", "laplace", "-o", tmp_path / "m.py")[0] == 2


@pytest.mark.parametrize("zoom", [0.1, 1, 30])
@pytest.mark.parametrize("classes", [2, 4])
def test_its_map_is_within_a_colour_step_of_its_posterior_with_the_other_features_integrated_out(classes, zoom):
    X, y = clouds(100, 3, classes)
    scene = scene_of(table(X, y, ModelSpec(model="laplace")), axes=("x3", "x1"))
    viewport = Viewport(Bounds(-8 / zoom, 9 / zoom, -8 / zoom, 8 / zoom), 403, 290)
    posterior = scipys_posterior(X[:, [2, 0]], y, pixel_places(viewport))
    found = unpacked(scene.picture(viewport, Paper()).pixels).reshape(-1, 4)[:, :3]
    clear = np.diff(np.sort(posterior)[:, -2:])[:, 0] > 0.002  # on the boundary itself, either hue is right
    assert abs(found - expected_colours(posterior, scene.colours))[clear].max() <= 1.5
    on_boundary = np.sort(scipys_posterior(X[:, [2, 0]], y, np.concatenate(scene.boundary(viewport) or [[[0, 0]]])))
    assert zoom > 1 or np.median(on_boundary[:, -1] - on_boundary[:, -2]) < 1e-3


def test_the_window_has_it_in_the_sidebar_the_probe_the_gallery_and_a_project(tmp_path):
    user = User(MainWindow())
    user.window.open_file("example:two-clouds")
    user.pick("model", "Laplace")
    user.type("least_scale", "-1")
    assert "least_scale must be" in user.read("notices")
    user.type("least_scale", "3")
    assert "scale" in user.read("parameters") and "3.00" in user.read("parameters")

    user.choose("tool:probe")
    user.click(1, 1)
    probe = np.array([list(user.session.view.probe.values())])
    expected = scipys_posterior(user.dataset.values, user.dataset.labels, probe, 3)[0, 0]
    assert f"{expected:.3f}" in user.read("probe-working")
    user.choose("panel:working")
    assert "Bayes' rule is a sigmoid" in user.read("working")
    user.choose("panel:compare")
    assert user.find("gallery:Laplace").isChecked() and "9 parameters" in user.find("gallery:Laplace").facts

    assert user.window.save_project(tmp_path / "p.genclf")
    other = User(MainWindow())
    assert other.window.open_file(tmp_path / "p.genclf")
    assert (other.model.name, other.find("least_scale").text()) == ("Laplace", "3")
