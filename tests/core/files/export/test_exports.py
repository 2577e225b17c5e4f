import csv
import json
import re
import runpy
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from core import Dataset, ModelSpec
from core.analysis.document import Document
from core.files.export.formats import export
from core.files.export.pictures import Gallery, Plot
from core.files.export.report import Report
from core.files.figures.options import Page
from core.files.sources import open_source
from core.files.spreadsheet import point_rows, write_csv
from core.fitting.problems.problem import GivenGaussian
from tests.making import AWKWARD, EVERY_MODEL, clouds, drawing, scene_of

PENGUINS = open_source("example:penguins").project.document.dataset
EXTRA = {
    "mixed": ModelSpec(
        model="naive-bayes", bins={"body_mass_g": 5}, bernoulli=["sex", "bill_depth_mm"], categorical=["year"], alpha=0
    ),
    "words only": ModelSpec(model="naive-bayes", features=["island", "sex"]),
    "coded words": ModelSpec(features=["island", "bill_length_mm", "sex"], shared=False, costs={"Chinstrap": 9}),
    "ruled out": ModelSpec(priors={"Adelie": 1, "Chinstrap": 0, "Gentoo": 1}),
}


def awkward():
    X, y = clouds(140, 2, len(AWKWARD))
    return scene_of(Document(Dataset.from_arrays(X, np.array(AWKWARD)[y], ["<i>&\\input{x}", "$y$ #1"])))


def exported(path, scene):
    export(path, Report(scene))
    return path.read_text("utf-8")


AS_MODULES = {name: spec for name, spec in (EVERY_MODEL | EXTRA).items() if spec.model != "kernel"}


@pytest.mark.parametrize("spec", AS_MODULES.values(), ids=list(AS_MODULES))
def test_the_python_module_answers_as_the_core_does(tmp_path, spec):
    scene = scene_of(Document(PENGUINS, spec))
    model, text = scene.analysis.model, exported(tmp_path / "model.py", scene)
    module, values = runpy.run_path(str(tmp_path / "model.py")), PENGUINS.values[:, PENGUINS.positions(model.inputs)]
    values[::7, 0] = np.nan
    rows = [
        [
            None if np.isnan(v) else c.levels[int(v)] if c.levels else v
            for c, v in zip(model.input_columns, row, strict=True)
        ]
        for row in values
    ]
    np.testing.assert_allclose(module["posterior"](rows), model.posterior(values), atol=1e-9)
    assert module["predict"](rows).tolist() == model.predict(values).tolist()
    assert re.findall(r"(?m)^(?:import|from) .*", text) == ["import numpy as np"]


def test_names_stay_text_in_python_json_and_csv(tmp_path):
    scene = awkward()
    exported(tmp_path / "m.py", scene)
    assert set(runpy.run_path(str(tmp_path / "m.py"))["CLASSES"]) == set(AWKWARD)
    assert {entry["name"] for entry in json.loads(exported(tmp_path / "m.json", scene))["classes"]} == set(AWKWARD)
    text = exported(tmp_path / "m.csv", scene)
    assert text.startswith("\ufeff") and {"'=1+1", "-1", "鸢尾花"} <= {row[1] for row in csv.reader(text.splitlines())}
    write_csv(tmp_path / "points.csv", point_rows(dataset := scene.analysis.document.dataset))
    again = open_source(tmp_path / "points.csv").project.document.dataset
    assert again.class_names == dataset.class_names and np.array_equal(again.values, dataset.values)


def test_names_stay_text_in_the_report_which_needs_no_other_file(tmp_path):
    words, sources = [], []
    parser = HTMLParser()
    parser.handle_data = words.append
    parser.handle_starttag = lambda _tag, attributes: sources.extend(v for k, v in attributes if k in ("src", "href"))
    parser.feed(exported(tmp_path / "report.html", awkward()))
    assert all(name in words for name in [*AWKWARD, "Settings", "Parameters", "Working", "Evaluation"])
    assert len(sources) > 10 and all(source.startswith("data:image/") for source in sources)


def test_names_stay_text_in_latex_and_markdown(tmp_path):
    latex, markdown = (exported(tmp_path / name, awkward()) for name in ("m.tex", "m.md"))
    for escaped in (
        r"\textless{}b\textgreater{}",
        r"a\_b\%",
        r"\$x\$",
        r"\textbackslash{}input\{x\}",
        r"\usepackage{ctex}",
    ):
        assert escaped in latex
    assert all(escaped in markdown for escaped in (r"\<b\>", r"a\_b%", r"<span>\$</span>x<span>\$</span>"))
    for text in (latex, markdown):
        assert r"\begin{bmatrix}" in text and r"^{-1}(\mu_1" in text
        assert not any(raw in text for raw in ("<b>", "<i>", "$x$", r"\input{"))


def test_a_figure_has_the_size_asked_for_and_text_that_stays_text(tmp_path):
    for suffix in ("png", "svg", "pdf"):
        export(tmp_path / f"f.{suffix}", Plot(awkward(), Page(5, 4, 60)))
    assert imread(tmp_path / "f.png").shape[:2] == (240, 300)
    texts = {element.text for element in ElementTree.parse(tmp_path / "f.svg").iter("{http://www.w3.org/2000/svg}text")}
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


@pytest.mark.parametrize("suffix", ["json", "csv", "tex", "md", "py", "html", "svg"])
def test_every_export_says_when_a_gaussian_was_set_by_hand(tmp_path, suffix):
    scene, path = (
        scene_of(drawing([(0, 0)], [(3, 3)], by_hand={"1": GivenGaussian((1, 1), ((1, 0), (0, 1)))})),
        tmp_path / f"f.{suffix}",
    )
    export(path, Plot(scene, Page(dpi=40))) if suffix == "svg" else exported(path, scene)
    assert "set by hand" in path.read_text("utf-8")


def test_an_exported_module_reads_the_training_tables_code_for_a_gap_as_a_gap(genclf, tmp_path):
    rows = ["x,y,class", "-999,1,a", "1,2,a", "2,1,a", "1.5,3,a", "-999,5,b", "4,6,b", "6,5,b", "5,7,b"]
    (tmp_path / "t.csv").write_text("\n".join(rows))
    assert genclf("fit", tmp_path / "t.csv", "-o", tmp_path / "m.py")[0] == 0
    posterior = runpy.run_path(tmp_path / "m.py")["posterior"]
    np.testing.assert_array_equal(posterior([[-999, 4.5]]), posterior([[None, 4.5]]))
