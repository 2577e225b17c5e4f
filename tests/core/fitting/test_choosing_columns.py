import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import Dataset, ModelSpec, Refusal, fit
from core.analysis.analysis import analyse
from core.analysis.document import Document, Scheme
from core.analysis.edits.data import remove_class, rename_class
from core.analysis.evaluation import predictions
from core.analysis.evaluation.cross_validation import evaluate_scheme
from core.files.sources import open_source
from core.fitting.naming import matching
from tests.making import clouds, written


def report(genclf, *arguments):
    status, printed, messages = genclf("fit", *arguments, "--json")
    assert status == 0, messages
    return json.loads(printed)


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
    kept = report(genclf, "example:iris", "--features", "sepal*", "--folds", 5)
    excluded = report(genclf, "example:iris", "--exclude", "petal*", "--folds", 5, "-o", tmp_path / "p.genclf")
    assert excluded["features"] == kept["features"] == ["sepal length (cm)", "sepal width (cm)"]
    assert excluded["evaluation"] == kept["evaluation"] and not excluded["notices"]
    assert report(genclf, tmp_path / "p.genclf")["features"] == kept["features"]
    assert "no column “stem”" in genclf("fit", "example:iris", "--exclude", "stem")[2]
    assert "Every feature is excluded" in genclf("fit", "example:iris", "--exclude", "*")[2]
    binned = report(genclf, "example:iris", "--model", "naive-bayes", "--bins", "*width*=3")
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


def test_a_flag_may_name_a_numeric_class_by_its_value(genclf, tmp_path):
    path = written(tmp_path / "t.csv", "x,class\n1,0.0\n2,0.0\n5,1.0\n7,1.0\n")
    found = report(genclf, path, "--priors", "0=1,1=3", "--costs", "1=2", "--classes", "0,1", "--folds", 2)
    assert [(entry["prior"], entry.get("cost")) for entry in found["classes"]] == [(0.25, None), (0.75, 2)]


def test_a_value_on_an_edge_is_in_the_bin_below(genclf):
    found = report(genclf, "example:iris", "--model", "naive-bayes", "--bins", "petal width (cm)=6")
    tenths = np.rint(10 * open_source("example:iris").project.document.dataset.column(3))
    expected = np.bincount(np.searchsorted([5, 9, 13, 17, 21], tenths))
    counts = np.sum([list(entry["counts"]["petal width (cm)"].values()) for entry in found["classes"]], axis=0)
    assert counts.tolist() == expected.tolist() and counts[-1] == 17


def test_too_many_indicators_are_blamed_on_their_text_column():
    frame = pd.DataFrame({"size": np.arange(24_000.0), "street": [f"s{n // 2}" for n in range(24_000)]})
    with pytest.raises(Refusal, match="street is text with 12,000 different values"):
        fit(Dataset.from_arrays(frame, np.arange(24_000) % 2), ModelSpec(features=["size", "street"]))


def test_a_separable_fit_prints_the_penalty_that_it_used(genclf):
    assert "Penalty λ: 0.0001" in genclf("fit", "example:iris", "--model", "logistic")[1]


def test_test_rows_follow_their_class_when_it_takes_a_removed_ones_name():
    dataset, test = (Dataset.from_arrays(*clouds(seed=0)), Dataset.from_arrays(*clouds(200, seed=0)))
    removed = remove_class(Document(dataset, test=test), 0)
    before, after = (evaluate_scheme(d, Scheme("test")).predictions for d in (removed, rename_class(removed, 0, "0")))
    assert after.classes == ("0", "2") and after.confusion.tolist() == before.confusion.tolist()
    assert after.rows == (test.labels > 0).sum()


def test_scores_that_are_too_many_to_keep_are_worked_out_again(monkeypatch):
    X, y = clouds(5000)
    document = Document(Dataset.from_arrays(X, y), ModelSpec(features=["x3", "x1"]))
    kept = analyse(document).predictions
    monkeypatch.setattr(predictions, "MOST_KEPT_SCORES", 0)
    again, rows = analyse(replace(document)).predictions, np.array([4999, 3, 2048])
    assert again.scores_of.func is predictions._scores_again
    np.testing.assert_allclose(again.scores_of(rows), kept.scores[rows])
    np.testing.assert_allclose(again.scores, kept.scores)


@pytest.mark.parametrize("cell", ["{} kg", "{} €", "USD {}", "{} Liter"])
def test_decimal_commas_beside_a_unit_are_not_taken_for_the_separator(genclf, tmp_path, cell):
    rows = [f"{cell.format(f'{n},5')};{'ab'[n % 2]}" for n in range(1, 25)]
    found = report(genclf, written(tmp_path / "t.csv", "\n".join(["Gewicht;Sorte", *rows])))
    assert [(entry["name"], entry["mean"]) for entry in found["classes"]] == [("a", [13.5]), ("b", [12.5])]


def test_columns_that_orange_marks_are_no_features(genclf, tmp_path):
    rows = [f"{n * n % 7}.5\t{n % 2}.1\t{'ab'[n % 2]}" for n in range(20)]
    path = written(tmp_path / "t.tab", "\n".join(["x\tleak\tkind", "c\tc\td", "\tignore\tclass", *rows]))
    assert report(genclf, path)["features"] == ["x"]


def test_a_summary_row_and_a_class_named_na_get_a_notice(genclf, tmp_path):
    rows = [f"{('EU', 'AS', 'NA')[n % 3]},{n * n % 7}.5" for n in range(20)]
    messages = genclf("fit", written(tmp_path / "t.csv", "\n".join(["class,x", *rows, "Average,3.5"])))[2]
    assert "alone has class Average" in messages and "NA is read as no class" in messages
