import csv
import json
import runpy
from html.parser import HTMLParser

import numpy as np
import pytest

from core.files.export.formats import export
from core.files.export.pictures import Plot
from core.files.figures.options import Page
from core.files.sources import open_source
from core.files.spreadsheet import point_rows, write_csv
from core.fitting.problems.problem import GivenGaussian
from tests.making import AWKWARD, awkward_scene, drawing, exported_text, scene_of


def test_names_stay_text_in_python_json_and_csv(tmp_path):
    scene = awkward_scene()
    exported_text(tmp_path / "m.py", scene)
    assert set(runpy.run_path(str(tmp_path / "m.py"))["CLASSES"]) == set(AWKWARD)
    assert {entry["name"] for entry in json.loads(exported_text(tmp_path / "m.json", scene))["classes"]} == set(AWKWARD)
    text = exported_text(tmp_path / "m.csv", scene)
    assert text.startswith("\ufeff") and {"'=1+1", "-1", "鸢尾花"} <= {row[1] for row in csv.reader(text.splitlines())}
    write_csv(tmp_path / "points.csv", point_rows(dataset := scene.analysis.document.dataset))
    again = open_source(tmp_path / "points.csv").project.document.dataset
    assert again.class_names == dataset.class_names and np.array_equal(again.values, dataset.values)


def test_names_stay_text_in_the_report_which_needs_no_other_file(tmp_path):
    words, sources = [], []
    parser = HTMLParser()
    parser.handle_data = words.append
    parser.handle_starttag = lambda _tag, attributes: sources.extend(v for k, v in attributes if k in ("src", "href"))
    parser.feed(exported_text(tmp_path / "report.html", awkward_scene()))
    assert all(name in words for name in [*AWKWARD, "Settings", "Parameters", "Working", "Evaluation"])
    assert len(sources) > 10 and all(source.startswith("data:image/") for source in sources)


def test_names_stay_text_in_latex_and_markdown(tmp_path):
    latex, markdown = (exported_text(tmp_path / name, awkward_scene()) for name in ("m.tex", "m.md"))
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


@pytest.mark.parametrize("suffix", ["json", "csv", "tex", "md", "py", "html", "svg"])
def test_every_export_says_when_a_gaussian_was_set_by_hand(tmp_path, suffix):
    scene, path = (
        scene_of(drawing([(0, 0)], [(3, 3)], by_hand={"1": GivenGaussian((1, 1), ((1, 0), (0, 1)))})),
        tmp_path / f"f.{suffix}",
    )
    export(path, Plot(scene, Page(dpi=40))) if suffix == "svg" else exported_text(path, scene)
    assert "set by hand" in path.read_text("utf-8")
