"""Exported figures and animations."""

from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from core.analysis.document import Document, FigureStyle, View
from core.files.export.formats import export
from core.files.export.pictures import Gallery, Plot
from core.files.figures.options import Page
from core.files.project import Project
from core.files.saved.project import load_project, save_project
from core.files.sources import open_source
from tests.making import AWKWARD, EVERY_MODEL, awkward_scene, clouds, drawing, picture, scene_of, table

PENGUINS = open_source("example:penguins").project.document.dataset


def texts_of(path):
    return [element.text for element in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_a_figure_has_the_size_asked_for_and_text_that_stays_text(tmp_path):
    for suffix in ("png", "svg", "pdf"):
        export(tmp_path / f"f.{suffix}", Plot(awkward_scene(), Page(5, 4, 60)))
    assert imread(tmp_path / "f.png").shape[:2] == (240, 300)
    texts = set(texts_of(tmp_path / "f.svg"))
    assert {*AWKWARD, "$y$ #1", "Boundary", "Largest posterior"} <= texts
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")


def test_a_figures_map_is_the_right_way_up(tmp_path):
    export(
        tmp_path / "f.png",
        Plot(scene_of(drawing([(-5, 5)], [(5, -5)]), hidden=frozenset({"ellipses"})), Page(6, 6, 50)),
    )
    red, _, blue, _ = imread(tmp_path / "f.png").T
    assert blue[70, 70] > red[70, 70] and blue[200, 200] < red[200, 200]


def test_the_gallery_names_every_model_once(tmp_path):
    export(tmp_path / "g.svg", Gallery(scene_of(Document(PENGUINS)), Page(11, 6, 40)))
    absent = [name for name in EVERY_MODEL if f">{name}<" not in (tmp_path / "g.svg").read_text()]
    assert absent == ["Naive Bayes"]  # on numbers alone it is Gaussian naive Bayes


def test_chosen_models_are_named_in_any_case_and_language_and_keep_their_order(genclf, tmp_path):
    flags = "plot", "example:moons", "--gallery", "--dpi", 30, "-o", tmp_path / "g.svg", "--models"
    assert genclf(*flags, "qda,逻辑回归,LDA,Qda")[0] == 0
    assert [text for text in texts_of(tmp_path / "g.svg") if text in EVERY_MODEL] == [
        "QDA",
        "Logistic regression",
        "LDA",
    ]
    status, _out, error = genclf(*flags, "LDA,SVM")
    assert status == 2 and "“SVM”" in error and "Spherical QDA" in error


def test_the_default_figure_has_no_title_and_a_caption_only_if_it_would_mislead(genclf, tmp_path):
    def words(*flags):
        assert genclf("plot", *flags, "-o", tmp_path / "f.svg")[0] == 0
        return " ".join(texts_of(tmp_path / "f.svg"))

    plain = words("example:iris")
    assert not any(word in plain for word in ("parameters", "LDA", "disagree"))
    assert "disagree" in words("example:iris", "--axes", "sepal*")
    styled = words("example:iris", "--title", "$T$", "--xlabel", "<X>", "--caption", "Cap", "--hide", "boundary")
    assert all(word in styled for word in ("$T$", "<X>", "Cap", "setosa")) and "Boundary" not in styled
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


@pytest.mark.parametrize(("sweep", "count"), [("degree=1:3", 3), ("threshold=0.1:0.9", 5)])
def test_a_sweep_is_a_gif_whose_frames_differ(genclf, tmp_path, monkeypatch, sweep, count):
    monkeypatch.setattr("core.plane.sweeps.FRAMES", 5)
    options = "--size", "3x3", "--dpi", 40, "-o", tmp_path / "a.gif"
    assert genclf("plot", "example:moons", "--animate", sweep, *options)[0] == 0
    assert picture(tmp_path / "a.gif").n_frames == count  # Pillow merges frames that are the same


@pytest.mark.parametrize("sweep", ["em", "l2=0:1", "shrinkage=0:2", "shrinkage"])
def test_what_cannot_be_swept_is_refused(genclf, tmp_path, sweep):
    assert genclf("plot", "example:moons", "--animate", sweep, "-o", tmp_path / "a.gif")[0] == 2
    assert not list(tmp_path.glob("*.gif"))
