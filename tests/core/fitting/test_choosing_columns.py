import numpy as np
import pandas as pd
import pytest

from core import Dataset, ModelSpec, Refusal, fit
from core.fitting.naming import matching
from tests.making import clouds, fit_report


def test_a_star_matches_as_in_file_names_unless_a_column_has_that_name():
    names = ["a*", "ab", "a[1]", "cab", "a?"]
    assert [matching(pattern, names) for pattern in ("a*", "*b", "a[*", "*a*b")] == [
        ["a*"],
        ["ab", "cab"],
        ["a[1]"],
        ["ab", "cab"],
    ]
    with pytest.raises(Refusal, match="no column “z\\*”"):
        matching("z*", names)
    assert matching("*a" * 40 + "*", ["a" * 39, "a" * 100]) == ["a" * 100]


def test_excluded_columns_are_no_features_in_a_fit_its_folds_or_a_project(genclf, tmp_path):
    kept = fit_report(genclf, "example:iris", "--features", "sepal*", "--folds", 5)
    excluded = fit_report(genclf, "example:iris", "--exclude", "petal*", "--folds", 5, "-o", tmp_path / "p.genclf")
    assert excluded["features"] == kept["features"] == ["sepal length (cm)", "sepal width (cm)"]
    assert excluded["evaluation"] == kept["evaluation"] and not excluded["notices"]
    assert fit_report(genclf, tmp_path / "p.genclf")["features"] == kept["features"]
    assert "no column “stem”" in genclf("fit", "example:iris", "--exclude", "stem")[2]
    assert "Every feature is excluded" in genclf("fit", "example:iris", "--exclude", "*")[2]
    binned = fit_report(genclf, "example:iris", "--model", "naive-bayes", "--bins", "*width*=3")
    assert list(binned["classes"][0]["counts"]) == ["sepal width (cm)", "petal width (cm)"]


def test_a_sparse_column_is_set_aside_unless_it_is_chosen_and_then_its_cost_is_told():
    X, y = clouds(100)
    X[10:, 1] = np.nan
    X[:3, 2] = np.nan
    dataset = Dataset.from_arrays(X, y % 2)
    model = fit(dataset)
    assert "x2" in model.notices[0].message
    assert sum(model.counts) == 97

    chosen = ModelSpec(features=dataset.names)
    notice = fit(dataset, chosen).notices[0]
    assert "93 of 100" in notice.message and "in x2 (90)." in notice.message and "97 rows could" in notice.message
    assert sum(fit(dataset, chosen.changed(**notice.remedies[0].settings)).counts) == 97


def test_too_many_indicators_are_blamed_on_their_text_column():
    frame = pd.DataFrame({"size": np.arange(24_000.0), "street": [f"s{n // 2}" for n in range(24_000)]})
    with pytest.raises(Refusal, match="street is text with 12,000 different values"):
        fit(Dataset.from_arrays(frame, np.arange(24_000) % 2), ModelSpec(features=["size", "street"]))
