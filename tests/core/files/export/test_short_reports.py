"""A report's short form, its choice of sections, and the probe's answer in it."""

import io
import re
from dataclasses import replace

import pytest
from PIL import Image

import genclf
from core import Dataset, ModelSpec, Refusal
from core.analysis.document import Document, ReportForm, View
from core.content.pages import as_content
from core.content.plain import plain_text
from core.files.export.report import Report
from core.files.export.report_sections import manuscript, report_sections
from core.files.project import Project
from core.files.saved.project import load_project, save_project
from core.resources import RESOURCES
from tests.making import BOXES, EVERY_MODEL, PARABOLA, clouds, drawing, li_hang, scene_of, table, written

SIX = drawing([(1, 1), (2, 3), (3, 2)], [(4, 4), (6, 5), (5, 7)])
SHORT = ReportForm(short=True)


def texts(document, with_rows=False, **view):
    """By section, without spaces."""
    report = Report(scene_of(document, **view), with_rows=with_rows).for_people()
    sections = report_sections(report, charts=False)
    return {title: re.sub(r"[ \u00a0]", "", plain_text(as_content(results))) for title, results in sections.items()}


def test_six_points_give_their_answer_in_fractions_on_few_lines():
    # By hand: Σ = [[2/3, 1/3], [1/3, 10/9]], w = Σ⁻¹ (μ₁ − μ₂) = (−60/17, −33/17), and b = 331/17.
    sections = texts(SIX, report=SHORT, probe={"x1": 3, "x2": 4})
    assert list(sections) == ["", "Working", "Predicted: 1"]
    text = "".join(sections.values())
    for fact in ("(1,1),(2,3),(3,2)", "10/9", "−60/17x₁−33/17x₂+331/17=0", "=19/17"):
        assert fact in text
    assert len(text.splitlines()) <= 25


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_every_model_has_a_short_form_with_its_own_decision_and_no_row(name):
    X, y = clouds(18, 2, 2)
    document = table(X.round(5), y, EVERY_MODEL[name])
    sections = texts(document, report=SHORT, probe={"x1": 0.25, "x2": -1})
    (predicted,) = document.make_model().predict([[0.25, -1]])
    assert "=" in sections[f"Predicted: {predicted}"]
    assert "=" in sections["Working"]
    assert not [value for value in X.flat if f"{abs(value):.5f}" in "".join(sections.values())]


def test_counted_fractions_stand_as_in_the_book():
    spec = ModelSpec("naive-bayes", categorical=["X1"], counting="ml")
    answer = texts(Document(li_hang(), spec), report=SHORT, probe={"X1": 2, "X2": 2})["Predicted: -1"]
    assert "6/15·2/6·3/6=1/15" in answer
    assert "9/15·3/9·1/9=1/45" in answer


@pytest.mark.parametrize("form", [SHORT, ReportForm(sections=frozenset({"probe"}))])
def test_a_probe_that_is_a_row_is_left_out_unless_it_was_typed_or_rows_are_included(form):
    X, y = clouds(18, 2, 2)
    view = {"report": form, "probe": {"x1": X[3, 0], "x2": X[3, 1]}}
    withheld = texts(table(X, y), **view)
    (predicted,) = table(X, y).make_model().predict(X[3:4])
    answer = withheld[f"Predicted: {predicted}" if form.short else "The probe's answer"]
    assert "leftout" in answer and not re.search(r"\d\.\d", answer)
    assert "Thesample" in "".join(texts(table(X, y), with_rows=True, **view).values())
    assert "Thesample" in "".join(texts(table(X, y), typed_probe=view["probe"], **view).values())


def test_the_figure_is_small_only_where_it_can_share_the_first_page():
    def inches_high(sections):
        report = Report(scene_of(SIX, report=ReportForm(True, frozenset(sections)), probe={"x1": 3, "x2": 4}))
        *_others, last = manuscript(report, self_contained=True).sections.values()
        image = Image.open(io.BytesIO(last[-1].png))
        return image.height / image.info["dpi"][1]

    assert inches_high({"figure", "probe"}) < 2.5 < inches_high({"figure", "working", "fisher", "parameters", "probe"})


@pytest.mark.parametrize("typed_row", [3, 4])
def test_a_project_remembers_whether_its_probe_was_typed(tmp_path, typed_row):
    X, y = clouds(18, 2, 2)
    probe, typed = ({"x1": float(X[row, 0]), "x2": float(X[row, 1])} for row in (3, typed_row))
    save_project(tmp_path / "p.genclf", Project(table(X, y), View(probe=probe, typed_probe=typed)))
    project = load_project(tmp_path / "p.genclf")
    scene = scene_of(project.document, probe=project.view.probe, typed_probe=project.view.typed_probe)
    assert Report(scene).hides_probe == (typed_row != 3)


@pytest.mark.parametrize(("problem", "probe", "error"), [(BOXES, "blue", "0.266667"), (PARABOLA, "1,2", "0.002")])
def test_a_problems_short_form_has_its_error_rate(genclf, tmp_path, problem, probe, error):
    status, printed, _messages = genclf("fit", written(tmp_path / "p.toml", problem), "--short", "--probe", probe)
    assert status == 0
    assert re.search(rf"P\(error\).*{error}", printed)
    assert "Predicted" in printed


def test_fishers_direction_can_be_handed_in_alone():
    # By hand: S_w = [[4, 2], [2, 20/3]] and m₁ − m₂ = (−3, −10/3), so w* = (−10/17, −11/34).
    alone = ReportForm(True, frozenset({"fisher"}))
    ((title, text),) = texts(SIX, report=alone).items()
    assert title == "Fisher's direction"
    for fact in ("20/3", "100/9", "−10/17", "−11/34"):
        assert fact in text
    one_feature = Report(scene_of(table(*clouds(18, 1, 2)), report=alone))
    assert [notice.code for notice in one_feature.omissions] == ["no-fisher"]


def test_neyman_and_pearsons_short_answer_has_the_fixed_error_and_the_values_of_phi(genclf, tmp_path):
    # A table of the Gaussian has Φ(−1.645) = 0.05, so class b is missed below 1.645, which is 1.355 under its mean.
    problem = written(tmp_path / "p.toml", "variance = 1\nclasses.a.mean = [0]\nclasses.b.mean = [3]\n")
    _status, printed, _messages = genclf("fit", problem, "--short", "--positive", "a", "--sensitivity", "0.95")
    assert "Fixed error of class a: 0.05" in printed and "sensitivity" not in printed
    assert re.search(r"e_b . Φ \( −1\.355\d* \) . 0\.0876", printed)


def test_a_notice_is_told_once():
    X, y = clouds(18, 30, 2)
    document = table(X, y, ModelSpec(shrinkage=0.5))
    text = "".join(texts(document, report=ReportForm(sections=frozenset({"notices", "statistics"}))).values())
    assert text.count("pooledcovarianceissingular") == 1


def test_a_table_of_many_pixels_is_only_begun():
    X, y = clouds(24, 110, 2)
    dataset = replace(Dataset.from_arrays(X, y), picture=(10, 11))
    document = Document(dataset, ModelSpec(shrinkage=0.5))
    features = texts(document, report=ReportForm(sections=frozenset({"statistics"})))["Features"]
    assert "first20of110rows" in features
    assert "x110" not in features


def test_python_writes_the_chosen_sections_and_refuses_others(tmp_path):
    data = Dataset.from_arrays(*clouds(18, 2, 2))
    path = tmp_path / "r.md"
    genclf.write_report(data, path, sections=["probe", "parameters"], probe={"x2": "1/2"})
    assert re.findall("(?m)^## (.*)", path.read_text("utf-8")) == ["Parameters", "The probe's answer"]
    for mistake in ({"sections": "answers"}, {"sections": []}, {"probe": [1]}, {"probe": {"x3": 1}}, {"probe": "1,a"}):
        with pytest.raises(Refusal):
            genclf.write_report(data, path, **mistake)


def test_a_project_keeps_the_form_of_its_report():
    project = load_project(RESOURCES.parent / "tests/saved/3/short-report.genclf")
    assert project.view.report == ReportForm(True, frozenset({"working", "probe"}))
