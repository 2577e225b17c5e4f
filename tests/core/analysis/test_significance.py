"""The tests of a discriminant analysis: their values, when they have no p, and what their captions say."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import genclf as face
from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.content.elements import Paragraph
from core.content.plain import cell_text
from core.explanations.pages.canonical import canonical_page, p_cell
from core.explanations.pages.statistics import assumptions_page, features_page
from core.language import set_language
from tests.making import clouds, refractive, table


@pytest.fixture
def chinese():
    set_language("zh")
    yield
    set_language("en")


def grid_and_caption(page, name):
    at = next(at for at, part in enumerate(page) if getattr(part, "name", "") == name)
    caption = page[at + 1].text if isinstance(page[at + 1], Paragraph) else ""
    return page[at], caption


def two_classes(shift=0.0, stretch=1.0):
    """One feature, whose second class is the first, moved and stretched."""
    first = stats.norm.ppf(np.linspace(0.02, 0.98, 30))
    second = first * stretch + shift
    return analyse(table(np.append(first, second)[:, None], np.repeat(["a", "b"], 30)))


def statistics_of_file(genclf, path, frame, *flags):
    frame.to_csv(path, index=False)
    code, out, _ = genclf("fit", path, "--statistics", "--json", *flags)
    assert code == 0
    report = json.loads(out)
    return report["statistics"], {notice["code"] for notice in report["notices"]}


def every_p(statistics):
    tests = [*statistics["canonical"], *statistics["features"], statistics["box_m"], *statistics["manova"].values()]
    return [*(test["p"] for test in tests), statistics["box_m"]["f_p"], statistics["distance_tests"]["p"][0][1]]


def test_bartletts_chi_squared_of_iris_is_the_one_that_spss_prints():
    functions = face.statistics(face.read_table("example:iris"))["canonical"]
    assert [function["chi2"] for function in functions] == pytest.approx([546.115, 36.530], abs=0.001)
    assert [function["df"] for function in functions] == [8, 3]


def test_bartletts_p_is_close_to_the_exact_p_of_two_classes():
    X, y = clouds(30, 2, 2, seed=3)
    function = face.statistics(Dataset.from_arrays(X, y))["canonical"][0]
    hotelling_f = function["eigenvalue"] * (30 - 2 - 1) / 2
    assert function["p"] == pytest.approx(stats.f.sf(hotelling_f, 2, 30 - 2 - 1), rel=1e-6)


def test_features_picked_from_noise_get_no_p(genclf, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 25))).add_prefix("x").assign(label=["a", "b"] * 30)
    statistics, notices = statistics_of_file(genclf, tmp_path / "t.csv", frame, "--stepwise")
    (function,) = statistics["canonical"]
    assert stats.chi2.sf(function["chi2"], function["df"]) < 0.05
    assert function["p"] is statistics["distance_tests"]["p"][0][1] is None
    assert {test["p"] for test in statistics["manova"].values()} == {None}
    assert {feature["p_corrected_for_selection"] for feature in statistics["features"]} == {False}
    assert "no-p-after-selection" in notices


def test_no_page_shows_or_acts_on_a_p_after_a_selection():
    analysis = analyse(table(*clouds(90, 6, 3), ModelSpec(stepwise=True)))
    wilks, caption = grid_and_caption(canonical_page(analysis), "wilks")
    assert [row[-1] for row in wilks.rows] == [None, None]
    assert "no p after stepwise selection" in caption
    assert "p" not in grid_and_caption(features_page(analysis), "feature-tests")[0].header


def test_noise_measured_nine_times_a_patient_gets_no_p(genclf, tmp_path):
    random = np.random.default_rng(0)
    patients = np.repeat(range(20), 9)
    X = random.normal(size=(20, 4))[patients] + random.normal(0, 0.1, (180, 4))
    frame = pd.DataFrame(X).add_prefix("x").assign(patient=patients, label=np.where(patients % 2, "ill", "well"))
    statistics, notices = statistics_of_file(genclf, tmp_path / "t.csv", frame)
    assert set(every_p(statistics)) == {None}
    assert "no-p-with-subjects" in notices

    as_independent, _ = statistics_of_file(genclf, tmp_path / "t.csv", frame.drop(columns="patient"))
    assert as_independent["canonical"][0]["p"] < 0.001


def test_rows_that_were_pasted_in_twice_get_no_p(genclf, tmp_path):
    X, y = clouds(40, 3, 2)
    frame = pd.DataFrame(X).add_prefix("x").assign(label=y)
    statistics, notices = statistics_of_file(genclf, tmp_path / "t.csv", pd.concat([frame, frame]))
    assert set(every_p(statistics)) == {None}
    assert "no-p-with-copies" in notices


def test_subjects_with_one_row_each_keep_their_p(genclf, tmp_path):
    X, y = clouds(40, 3, 2)
    frame = pd.DataFrame(X).add_prefix("x").assign(patient=range(40), label=y)
    statistics, _ = statistics_of_file(genclf, tmp_path / "t.csv", frame, "--group", "patient")
    assert None not in every_p(statistics)


@pytest.mark.parametrize(
    ("shift", "low", "high", "finding"),
    [(0.45, 0.05, 0.1, "do not show that the classes' means differ"), (0.6, 0.001, 0.05, "differ significantly")],
)
def test_the_caption_of_wilks_lambda_states_its_own_p(shift, low, high, finding):
    grid, caption = grid_and_caption(canonical_page(two_classes(shift=shift)), "wilks")
    assert low < grid.rows[0][-1].value < high
    assert caption.startswith(f"p = {cell_text(grid.rows[0][-1])} ")
    assert finding in caption


@pytest.mark.parametrize(
    ("stretch", "low", "high", "finding"),
    [(1.2, 0.05, 1, "do not show"), (1.6, 0.001, 0.05, "some evidence"), (3, 0, 0.001, "so the classes' covariances")],
)
def test_the_caption_of_box_m_follows_its_p(stretch, low, high, finding):
    analysis = two_classes(shift=1, stretch=stretch)
    assert low < face.statistics(analysis.document.dataset)["box_m"]["p"] < high
    assert finding in grid_and_caption(assumptions_page(analysis), "box-m")[1]


@pytest.mark.usefixtures("chinese")
def test_the_chinese_captions_state_the_same_findings():
    assert "尚不能认为" in grid_and_caption(canonical_page(two_classes(shift=0.45)), "wilks")[1]
    assert "有一定证据" in grid_and_caption(assumptions_page(two_classes(shift=1, stretch=1.6)), "box-m")[1]


def test_the_captions_name_the_feature_and_the_classes_that_the_numbers_single_out():
    y = np.repeat(["low", "middle", "high"], 50)
    noise = np.random.default_rng(0).normal(size=(50, 3))
    X = np.tile(noise - noise.mean(axis=0), (3, 1))
    X[:, 1] += np.repeat([0, 4, 8], 50)
    X[y == "middle", 2] *= 5
    analysis = analyse(table(X, y))
    canonical = canonical_page(analysis)
    assert "x2" in grid_and_caption(canonical, "standardised")[1]
    assert "x2" in grid_and_caption(canonical, "structure")[1]
    assert "from low to high" in grid_and_caption(canonical, "centroids")[1]
    assert "after function 1 may be chance" in grid_and_caption(canonical, "wilks")[1]
    features = features_page(analysis)
    assert grid_and_caption(features, "feature-tests")[1].count("x2") == 2
    assert re.search("most for x3: .* in middle", grid_and_caption(features, "deviations")[1])


@pytest.mark.parametrize("p", [0.04996, 0.05004, 0.0010004, 0.00099996])
def test_a_p_is_shown_on_its_own_side_of_a_level(p):
    shown = float(cell_text(p_cell(p), 3).replace("×10⁻⁴", "e-4"))
    for level in (0.05, 0.001):
        assert np.sign(shown - level) == np.sign(p - level)


def test_class_means_that_differ_in_the_fourth_digit_are_shown_apart():
    X, y = refractive(features=2, classes=2)
    grid, _ = grid_and_caption(features_page(analyse(table(X, y))), "means")
    shown = [float(cell_text(cell, 3)) for cell in grid.rows[0][1:]]
    assert shown == pytest.approx([X[y == 0, 0].mean(), X[y == 1, 0].mean()], abs=X[:, 0].std() / 10)
