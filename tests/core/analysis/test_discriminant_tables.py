"""The further tables of SPSS and SAS: multivariate tests, distances, determinants, correlations and cases."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import genclf as face
from core import Dataset, ModelSpec
from tests.making import clouds, scatters, table


@pytest.fixture(scope="module")
def iris():
    return face.statistics(face.read_table("example:iris"))


def test_the_multivariate_tests_of_iris_are_those_of_r(iris):
    published = {
        "wilks": (0.023439, 199.15, 8, 288),
        "pillai": (1.1919, 53.466, 8, 290),
        "hotelling": (32.477, 580.53, 8, 286),
        "roy": (32.192, 1167.0, 4, 145),
    }
    for name, test in iris["manova"].items():
        assert (test["value"], test["f"], test["df1"], test["df2"]) == pytest.approx(published[name], rel=5e-5)
        assert test["f_is_upper_bound"] == (name == "roy")
    assert [function["cumulative_share"] for function in iris["canonical"]] == pytest.approx([0.9912, 1], abs=5e-5)


def test_boxs_f_and_the_determinants_of_iris_are_those_of_spss(iris):
    test = iris["box_m"]
    assert (test["m"], test["f"], test["df"]) == pytest.approx((146.663, 7.045, 20), abs=5e-4)
    assert test["df2"] == pytest.approx(77566.75, abs=5e-3)
    matrices = [*iris["determinants"]["classes"], iris["determinants"]["pooled"]]
    assert [own["log_determinant"] for own in matrices] == pytest.approx([-13.067, -10.874, -8.927, -9.959], abs=5e-4)
    assert {own["rank"] for own in matrices} == {4}


def test_the_distances_between_the_irises_are_those_of_sas(iris):
    pairs = np.triu_indices(3, 1)
    tests = iris["distance_tests"]
    assert iris["distances"][pairs] == pytest.approx([89.86419, 179.38471, 17.20107], abs=5e-6)
    assert tests["f"][pairs] == pytest.approx([550.18889, 1098.27, 105.31265], rel=5e-6)
    assert (tests["df1"], tests["df2"]) == (4, 144)


@pytest.mark.parametrize("classes", [2, 4])
def test_with_one_feature_the_tests_are_anova_and_bartletts(classes):
    X, y = clouds(80, 1, classes)
    groups = [X[y == k, 0] for k in range(classes)]
    found = face.statistics(Dataset.from_arrays(X, y))
    for test in found["manova"].values():
        assert (test["f"], test["p"]) == pytest.approx(tuple(stats.f_oneway(*groups)))
        assert not test["f_is_upper_bound"]
    assert found["box_m"]["f_p"] == pytest.approx(stats.bartlett(*groups).pvalue, abs=0.002)


def test_the_distance_of_two_unequal_classes_has_the_f_of_the_multivariate_tests():
    X, y = clouds(41, 3, 2)
    y[:9] = 0
    found = face.statistics(Dataset.from_arrays(X, y))
    assert [test["f"] for test in found["manova"].values()] == pytest.approx([found["distance_tests"]["f"][0, 1]] * 4)


@pytest.mark.filterwarnings("ignore::genclf.NoticeWarning")
@pytest.mark.parametrize(("rows", "features"), [(60, 3), (18, 20), (18, 110)])
def test_the_correlations_are_those_of_the_residuals(rows, features):
    X, y = clouds(rows, features, 3)
    residuals = X - np.array([X[y == k].mean(axis=0) for k in range(3)])[y]
    found = face.statistics(Dataset.from_arrays(X, y))
    assert found["correlations"] == pytest.approx(np.corrcoef(residuals.T))
    assert "Correlations within the classes" in repr(found)


@pytest.mark.filterwarnings("ignore::genclf.NoticeWarning")
def test_a_flat_class_has_its_rank_and_no_determinant():
    X, y = clouds(60, 3, 3)
    X[y == 1, 2] = X[y == 1, 0]
    found = face.statistics(Dataset.from_arrays(X, y))
    classes = found["determinants"]["classes"]
    assert [own["rank"] for own in classes] == [3, 2, 3]
    assert np.isnan(classes[1]["log_determinant"])
    assert "rank under 3" in repr(found)


@pytest.mark.filterwarnings("ignore::genclf.NoticeWarning")
def test_each_row_is_counted_once_by_why_it_is_left_out():
    X, _ = clouds(60, 2, 3)
    labels = np.repeat([0, 1, 2], 20)
    dataset = table(X, labels).dataset
    X[[0, 1, 25, 45], 0] = np.nan
    labels[[1, 2, 3]] = -1
    dataset = dataset.with_rows(X, labels).leaving_out([10, 25, 50, 51])
    found = face.statistics(dataset, ModelSpec(classes=dataset.class_names[:2]))
    assert found["cases"] == {"used": 34, "left_out_by_user": 4, "no_class": 3, "class_left_out": 18, "gaps": 1}
    assert found.casewise["class"][10] == dataset.class_names[0]


def test_the_casewise_table_follows_the_model_and_the_pooled_covariance():
    X, y = clouds(45, 3, 3)
    data = Dataset.from_arrays(X, y)
    found = face.statistics(data)
    cases = found.casewise
    posterior = face.fit(data).posterior(X)
    chosen = posterior.argmax(axis=1)
    within, _ = scatters(X, y)
    gaps = X - np.array([X[y == k].mean(axis=0) for k in range(3)])[chosen]
    assert cases["predicted"] == [str(k) for k in chosen]
    assert cases["posterior"] == pytest.approx(posterior.max(axis=1))
    assert cases["distance2"] == pytest.approx((gaps @ np.linalg.inv(within / 42) * gaps).sum(axis=1))
    assert cases["typicality"] == pytest.approx(face.fit(data).typicality(X))
    assert cases["scores"] == pytest.approx(found.scores)


def test_a_file_has_the_cases_only_when_asked(genclf, tmp_path):
    X, y = clouds(30, 2, 2)
    source = tmp_path / "t.csv"
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(source, index=False)
    saved = tmp_path / "report.json"
    _, printed, _ = genclf("fit", source, "--statistics", "-o", saved, "--casewise", tmp_path / "cases.csv")
    assert "casewise" not in json.loads(saved.read_text("utf-8"))["statistics"]
    assert "least sure of row" not in printed
    assert "least sure of row" in genclf("fit", source, "--statistics", "--with-rows")[1]

    _, printed, _ = genclf("fit", source, "--statistics", "--with-rows", "--json", "-o", saved)
    assert "casewise" not in json.loads(printed)["statistics"]
    cases = json.loads(saved.read_text("utf-8"))["statistics"]["casewise"]
    assert pd.read_csv(tmp_path / "cases.csv")["distance2"].tolist() == pytest.approx(cases["distance2"])
