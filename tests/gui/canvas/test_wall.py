"""Sheets of pictures in place of the plane."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest

from core import Dataset, ModelSpec, fit
from core.analysis.document import Document
from core.analysis.first_view import first_view
from core.files.project import Project
from core.pictures.sheet import Heading, Sheet, Tile, TileRow
from genclf_gui.painting.sheets import SheetLayout
from genclf_gui.theme import LIGHT
from tests.gui.driving import Button, Held, Key


def small_pictures():
    """Of 3 × 4 pixels, in two classes."""
    labels = np.arange(60) % 2
    values = np.random.default_rng(0).uniform(0, 200, (60, 12)) + 55 * labels[:, None]
    return replace(Dataset.from_arrays(values, labels), picture=(3, 4))


@pytest.fixture
def wall(user):
    dataset = small_pictures()
    spec = ModelSpec(shared=False, pca=5)
    user.session.load(Project(Document(dataset, spec), first_view(dataset, spec)))
    return user.find("wall")


def test_pictures_open_on_samples_beside_real_rows_that_go_to_the_probe(user, wall):
    assert wall.isVisible()
    assert not user.find("canvas").isVisible()
    assert not user.window.context.actions["tool:probe"].isEnabled()

    at, real = next((at, place.tile) for at, place in enumerate(wall.places) if place.tile.row is not None)
    row = user.dataset.row(real.row)[0]
    box = wall.box_of(at)
    image = wall.grab().toImage()
    middles = [QPoint((2 * x + 1) * box.width() // 8, (2 * y + 1) * box.height() // 6) for y, x in np.ndindex(3, 4)]
    greys = [image.pixelColor(box.topLeft() + middle).red() for middle in middles]
    values = user.dataset.values
    assert greys == pytest.approx(255 * (row - values.min()) / np.ptp(values), abs=1.5)

    QTest.mouseClick(wall, Button.LeftButton, Held.NoModifier, box.center())
    assert list(user.session.view.probe.values()) == row.tolist()
    QTest.keyClick(wall, Key.Key_Left)
    QTest.keyClick(wall, Key.Key_Return)
    probed = list(user.session.view.probe.values())
    assert any(tile.made_up and tile.values.ravel().tolist() == probed for tile in wall.sheet.tiles)
    assert user.find("pad-made-up").isVisible()
    user.press("A real row")
    assert not user.find("pad-made-up").isVisible()

    first = wall.sheet.tiles[0].values
    user.press("New samples")
    assert not np.allclose(wall.sheet.tiles[0].values, first)
    user.choose("sheet:means")
    assert wall.sheet.kind == "means"
    user.choose("sheet:plane")
    assert user.find("canvas").isVisible()
    assert not wall.isVisible()
    assert user.session.scene.plane.titles[0].startswith("PC1")


def test_the_samples_follow_a_slider_at_once_and_the_rest_at_the_pause(user, wall):
    name = user.find("model-name")
    before = name.text()
    slider = user.find("pca-slider")
    slider.setSliderDown(True)
    slider.setValue(slider.minimum() + 1)
    samples = np.array([tile.values.ravel() for tile in wall.sheet.tiles if tile.made_up])
    assert np.linalg.matrix_rank(samples - samples.mean(axis=0), tol=1e-6) == 2
    assert name.text() == before

    slider.setSliderDown(False)
    assert user.read("model-name") == user.model.title != before
    fresh = fit(small_pictures(), ModelSpec(shared=False, pca=2))
    assert user.model.posterior(user.dataset.values) == pytest.approx(fresh.posterior(user.dataset.values))
    user.choose("undo")
    assert user.model.principal.count == 5


def test_the_components_are_shown_from_the_start_of_em(user, wall):
    user.choose("sheet:components")
    user.press("Use a mixture")
    assert len(wall.sheet.tiles) == 4
    user.choose("em:start")
    assert [tile.caption for tile in wall.sheet.tiles] == ["100%", "100%"]


def test_a_sheet_is_exported_and_an_impossible_one_is_refused(user, wall, tmp_path):
    user.choose("sheet:means")
    user.export(tmp_path / "means.png", "export-figure", ".png")
    with Image.open(tmp_path / "means.png") as image:
        greys = np.unique(image.convert("L").resize((60, 48), Image.Resampling.NEAREST))
    dataset = user.dataset
    means = user.model.pipeline.decode(np.array([density.mean for density in user.model.bayes.densities]))
    expected = 255 * (means.ravel() - dataset.values.min()) / np.ptp(dataset.values)
    assert abs(expected[:, None] - greys).min(axis=1).max() < 1.5

    user.choose("sheet:weights")
    user.choose("export-figure")
    assert "z is not linear" in user.read("export-reason")
    assert not user.dialog.confirm.isEnabled()
    user.dialog.reject()


@pytest.mark.parametrize(("classes", "shape"), [(2, (8, 8)), (10, (28, 28)), (62, (20, 12))])
def test_tiles_keep_their_shape_and_stay_apart_within_the_width(qapp, classes, shape):
    tiles = (Tile(np.zeros(shape), made_up=True),) * 10 + (Tile(np.zeros(shape), row=0),) * 3
    rows = tuple(TileRow(tiles, str(k)) for k in range(classes))
    sheet = Sheet("samples", rows, headings=(Heading("a", 10), Heading("b", 3, apart=True)))
    layout = SheetLayout(sheet, QSize(600, 500), QFontMetrics(LIGHT.font()), LIGHT, 1.0)
    boxes = [place.box for place in layout.places]
    assert sum(place.tile.row is not None for place in layout.places) == 3 * classes
    assert all(QRect(0, 0, 600, max(500, layout.height)).contains(box) for box in boxes)
    assert not any(box.intersects(other) for at, box in enumerate(boxes) for other in boxes[at + 1 : at + 30])
    assert boxes[0].height() / boxes[0].width() == pytest.approx(shape[0] / shape[1], rel=0.05)
    assert (layout.height > 500) == (classes == 62)
