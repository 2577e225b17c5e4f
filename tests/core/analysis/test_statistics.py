"""The statistics of a discriminant analysis, against their definitions and published values."""

import numpy as np
import pytest
from scipy import linalg, stats

import genclf as face
from core import Dataset, ModelSpec
from tests.making import clouds, scatters, wilks


@pytest.mark.parametrize("offset", [0, 1e9])
def test_the_canonical_functions_solve_the_eigenproblem(offset):
    X, y = clouds(150, 5, 4)
    within, total = scatters(X, y)
    values, vectors = linalg.eigh(total - within, within)
    found = face.statistics(Dataset.from_arrays(X + offset, y))
    for at, function in enumerate(found["canonical"]):
        a = vectors[:, -1 - at] * np.sqrt(150 - 4)
        assert function["eigenvalue"] == pytest.approx(values[-1 - at], rel=1e-5)
        assert abs(function["coefficients"]) == pytest.approx(abs(a), rel=1e-4)
        residuals = X - np.array([X[y == k].mean(0) for k in range(4)])[y]
        structure = [np.corrcoef(residuals[:, j], residuals @ function["coefficients"])[0, 1] for j in range(5)]
        assert function["structure"] == pytest.approx(structure, abs=1e-5)
        assert max(structure, key=abs) > 0
        assert function["centroids"] == pytest.approx([found.scores[y == k, at].mean() for k in range(4)], abs=1e-5)
    assert found["canonical"][0]["wilks"] == pytest.approx(wilks(X, y, range(5)), rel=1e-5)


def test_each_features_f_is_that_of_anova_and_of_the_ratio_of_wilks():
    X, y = clouds(90, 4, 3)
    for j, feature in enumerate(face.statistics(Dataset.from_arrays(X, y))["features"]):
        assert (feature["f"], feature["p"]) == pytest.approx(tuple(stats.f_oneway(*(X[y == k, j] for k in range(3)))))
        ratio = wilks(X, y, [i for i in range(4) if i != j]) / wilks(X, y, range(4))
        assert feature["f_to_remove"] == pytest.approx((ratio - 1) * (90 - 3 - 3) / 2)


def test_box_m_of_iris_is_the_published_one():
    test = face.statistics(face.read_table("example:iris"))["box_m"]
    assert (test["chi2"], test["df"]) == (pytest.approx(140.94, abs=0.005), 20)


def test_a_planted_outlier_is_named_by_its_row():
    X, y = clouds(200, 3, 3)
    X[77] += 30
    X[5, 0] = np.nan
    found = face.statistics(Dataset.from_arrays(X, y), ModelSpec(classes=[y[77], (y[77] + 1) % 3]))
    assert found["outliers"]["furthest"][0]["row"] == 78


def test_what_does_not_exist_is_explained_and_the_rest_is_given():
    X, y = clouds(20, 150, 2)
    with pytest.warns(face.NoticeWarning, match="150 features and only 20 rows"):
        found = face.statistics(Dataset.from_arrays(X, y))
    assert found["canonical"] is found["box_m"] is None
    assert found["features"][7]["f"] == pytest.approx(stats.f_oneway(X[y == 0, 7], X[y == 1, 7]).statistic)

    X, y = clouds(60, 3, 3)
    X[y == 1, 2] = 4
    with pytest.warns(face.NoticeWarning, match="class 1 do not spread|constant"):
        found = face.statistics(Dataset.from_arrays(np.column_stack([np.ones(60), X]), y))
    assert found["box_m"] is None
    assert found["canonical"][0]["coefficients"][0] == 0
    assert found["canonical"][0]["wilks"] == pytest.approx(wilks(X, y, range(3)))
