import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core import Dataset, ModelSpec
from core.analysis.document import Document, View
from core.data.columns import styled
from core.data.dataset import Column
from core.files.project import Project
from tests.gui.driving import Held, Key
from tests.making import clouds


def load(user, dataset, **settings):
    user.session.load(Project(Document(dataset, ModelSpec(**settings)), View()))
    user.wait()


def test_a_notice_has_a_button_that_applies_its_remedy(user):
    X, y = clouds(100)
    X[::3, 1] = np.nan
    load(user, Dataset.from_arrays(X, y))
    user.press("Exclude")
    assert (user.model.inputs, sum(user.model.counts)) == (("x1", "x3"), 100)
    user.tick("features", "x2")
    assert user.model.inputs == ("x1", "x2", "x3")


def test_many_cells_are_copied_in_the_background_with_every_digit(user):
    X, y = clouds(3000, 20)
    load(user, Dataset.from_arrays(X, y))
    user.choose("panel:data")
    user.choose("select-all")
    QApplication.clipboard().clear()
    QTest.keyClick(user.find("rows"), Key.Key_C, Held.ControlModifier)
    assert not QApplication.clipboard().text()
    user.wait()
    copied = np.array([line.split("\t") for line in QApplication.clipboard().text().splitlines()[1:]], float)
    assert np.array_equal(copied[:, 5:], X) and np.array_equal(copied[:, 0], y)
    np.testing.assert_allclose(copied[:, 2:5], user.model.posterior(X))


def test_only_the_first_samples_are_drawn_until_they_are_kept(user):
    load(user, Dataset.from_arrays(*clouds()))
    user.session.set_view(sample_count=5000)
    shown = user.session.scene.sample_markers.places
    user.choose("keep-samples")
    assert (len(shown), len(user.dataset)) == (2000, 5120) and np.array_equal(user.dataset.values[120:2120, :2], shown)


def test_thousands_of_categories_get_a_boundary_only_once_they_are_zoomed_apart(user):
    columns = tuple(Column(name, tuple(map(str, range(2000)))) for name in "ab")
    values = np.random.default_rng(0).integers(0, 2000, (20_000, 2)) * 1.0
    load(user, Dataset(columns, styled("pq")).with_rows(values, np.arange(20_000) % 2), model="naive-bayes")
    canvas = user.find("canvas")
    assert canvas.frame.picture is not None and not canvas.frame.boundary
    canvas.zoom(100)
    assert canvas.frame.boundary
