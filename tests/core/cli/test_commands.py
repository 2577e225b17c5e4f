import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from core import __version__
from core.models.registry import MODELS
from core.resources import RESOURCES
from tests.making import as_csv, clouds, fit_report, written

IRIS = RESOURCES / "examples" / "iris.csv"


def test_the_commands_rank_predict_and_score_on_the_same_folds(genclf, tmp_path):
    X, y = clouds(90, 3, 3)
    data, judged, scored, saved = (
        as_csv(tmp_path / "t.csv", X, y),
        *(tmp_path / n for n in ("p.csv", "s.csv", "m.json")),
    )
    report = json.loads(
        genclf("fit", data, "--folds", 5, "--json", "--predictions", judged, "--scores", scored, "-o", saved)[1]
    )
    ranks = {one["name"]: one["errors"] for one in json.loads(genclf("rank", data, "--json")[1])["models"]}
    rows = list(csv.DictReader(judged.read_text("utf-8-sig").splitlines()))
    assert list(rows[0]) == ["x1", "x2", "x3", "class", "predicted", "P(a)", "P(b)", "P(c)", "fold"]
    assert sum(row["class"] != row["predicted"] for row in rows) == report["evaluation"]["cv"]["errors"] == ranks["LDA"]
    held = np.array([row["fold"] == "2" for row in rows])
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(X[~held], y[~held]).predict_proba(X[held])[:, 1]
    assert [float(row["P(b)"]) for row in rows if row["fold"] == "2"] == pytest.approx(peer)
    assert scored.read_text("utf-8-sig").splitlines()[0] == "x1,x2,x3,class,LD1,LD2"
    assert genclf("predict", saved, data, "--keep", "predicted,x*")[1].splitlines()[0] == "predicted,x1,x2,x3"
    assert genclf("predict", saved, data, "--keep", "id")[:2] == (2, "")
    assert genclf("fit", data, "--predictions", data)[0] == 2


def test_predict_numbers_the_rows_and_renames_columns(genclf, tmp_path):
    data = tmp_path / "t.csv"
    saved = tmp_path / "m.json"
    data.write_text("x,class\n1,a\n2,a\n8,b\n9,b\n")
    genclf("fit", data, "-o", saved)

    def kept(table, columns):
        data.write_text(table)
        return genclf("predict", saved, data, "--keep", columns)[1].splitlines()

    assert kept("x\n9\n1\n", "row=id,predicted=label") == ["id,label", "1,b", "2,a"]
    assert kept("row,x\n70,9\n", "row=id,predicted") == ["id,predicted", "70,b"]
    assert kept("x,x=y\n9,5\n", "x=y,x=y=z,x=w") == ["x=y,z,w", "5,5,9"]
    assert kept("x\n9\n", "predicted=label,*")[0] == "label,x,P(a),P(b),typicality"
    assert genclf("predict", saved, data, "--keep", "row=x,x")[:2] == (2, "")


def test_the_report_has_scikit_learns_numbers(genclf):
    code, out, _ = genclf("fit", IRIS, "--classes", "versicolor,virginica", "--json", "--folds", "loo", "--test", IRIS)
    report, (X, y) = json.loads(out), load_iris(return_X_y=True)
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(X[50:], y[50:])
    assert (code, report["format"], report["linear"]["positive"]) == (0, "genclf-model", "versicolor")
    np.testing.assert_allclose(report["linear"]["w"], -peer.coef_[0])
    np.testing.assert_allclose(report["classes"][1]["covariance"], peer.covariance_)
    assert report["linear"]["b"] == pytest.approx(-peer.intercept_[0])
    assert {name: found["errors"] for name, found in report["evaluation"].items()} == {"train": 3, "test": 3, "cv": 3}


@pytest.mark.parametrize("model", [kind.name for kind in MODELS])
def test_a_saved_model_predicts_as_it_was_judged_and_matches_columns_by_name(genclf, tmp_path, model):
    report = json.loads(genclf("fit", IRIS, "--model", model, "--with-rows", "--json", "-o", tmp_path / "m.json")[1])
    mirrored = written(
        tmp_path / "q.csv", "\n".join(";".join(line.split(",")[::-1]) for line in IRIS.read_text().splitlines())
    )
    rows = list(csv.DictReader(io.StringIO(genclf("predict", tmp_path / "m.json", mirrored)[1])))
    assert sum(row["species"] != row["predicted"] for row in rows) == report["evaluation"]["train"]["errors"]
    assert ("P(setosa)" in rows[0]) == (model not in ("least-squares", "coded-regression"))


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["absent.csv"], "absent.csv"),
        ([IRIS, "--label", "colour"], "colour"),
        ([IRIS, "--priors", "setosa=1"], "versicolor"),
        ([IRIS, "--folds", "1"], "--folds"),
        ([IRIS, "--model", "least-squares", "--costs", "setosa=2"], "costs"),
        (["example:nothing"], "example:iris"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_writes_nothing(genclf, tmp_path, arguments, named):
    code, out, err = genclf("fit", *arguments, "-o", tmp_path / "m.json")
    assert (code, out, err.count("\n"), list(tmp_path.iterdir())) == (2, "", 1, [])
    assert named in err


def test_an_output_never_replaces_its_input(genclf, tmp_path):
    path = written(tmp_path / "t.csv", IRIS.read_text())
    assert genclf("fit", path, "-o", path)[0] == 2
    assert path.read_text() == IRIS.read_text()


def test_a_message_names_its_flag_on_the_command_line(genclf, tmp_path):
    assert "(--separator)" in genclf("fit", written(tmp_path / "t.csv", "a\n1\n2\n"))[2]


def test_the_summary_can_be_in_chinese_and_the_version_is_told(genclf):
    assert "协方差矩阵" in genclf("fit", "example:iris", "--language", "zh")[1]
    assert "Shared covariance" in genclf("fit", "example:iris")[1]
    assert genclf("--version")[:2] == (0, f"genclf {__version__}\n")


def test_the_commands_import_no_qt(tmp_path):
    code = (
        "import sys, main; main.main(['plot', 'example:iris', '-o', sys.argv[1]]); sys.exit('PySide6' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "p.svg"], cwd=RESOURCES.parent).returncode == 0
    assert (tmp_path / "p.svg").exists()


def test_what_meant_missing_in_training_does_so_in_prediction(genclf, tmp_path):
    train = written(tmp_path / "t.csv", "a,b,kind\n1,1,x\n2,3,x\n1.5,-999,x\n0,2,x\n7,NA,y\n6,7,y\n8,9,y\n7,6,y\n")
    assert genclf("fit", train, "--missing=-999", "-o", tmp_path / "m.json")[0] == 0
    coded, empty = (
        genclf("predict", tmp_path / "m.json", written(tmp_path / "q.csv", f"a,b\n7,{gap}\n"))[1]
        for gap in ("-999", "")
    )
    assert coded.split(",y,")[1] == empty.split(",y,")[1]


@pytest.mark.parametrize("model", [kind.name for kind in MODELS])
def test_an_empty_class_column_is_refused(genclf, tmp_path, model):
    path = written(tmp_path / "t.csv", "a,b,class\n1.5,2,\n2.5,3,\n3.5,5,\n")
    code, _, error = genclf("fit", path, "--model", model)
    assert code == 2 and "no rows with a class" in error


def test_a_feature_in_mixed_units_is_refused(genclf, tmp_path):
    path = written(tmp_path / "t.csv", "a,class\n2 kg,x\n300 g,y\n3 kg,x\n200 g,y\n")
    code, _, error = genclf("fit", path, "--model", "gaussian")
    assert code == 2 and "other rows are not in that unit" in error


@pytest.mark.parametrize(
    "arguments",
    [
        ["fit", IRIS, "--model", "kernel", "--predictions", "first.csv", "-o", "m.py"],
        ["fit", IRIS, "--predictions", "first.csv", "-o", "absent/m.json"],
        ["exercise", "new:points", "-o", "first.html", "--key", "absent/key.html"],
    ],
)
def test_a_command_that_fails_changes_none_of_its_outputs(genclf, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    old = [written(tmp_path / name, "old") for name in ("first.csv", "first.html")]
    assert genclf(*arguments)[0] == 2
    assert sorted(tmp_path.iterdir()) == old and {path.read_text() for path in old} == {"old"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a device that is always full")
def test_output_to_a_full_disk_gets_a_message_and_writes_no_file(tmp_path):
    command = [sys.executable, "-m", "genclf", "fit", "example:iris", "-o", tmp_path / "m.json"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, cwd=RESOURCES.parent)
    assert (done.returncode, "No space left" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert not (tmp_path / "m.json").exists()


def test_a_flag_may_name_a_numeric_class_by_its_value(genclf, tmp_path):
    path = written(tmp_path / "t.csv", "x,class\n1,0.0\n2,0.0\n5,1.0\n7,1.0\n")
    found = fit_report(genclf, path, "--priors", "0=1,1=3", "--costs", "1=2", "--classes", "0,1", "--folds", 2)
    assert [(entry["prior"], entry.get("cost")) for entry in found["classes"]] == [(0.25, None), (0.75, 2)]


def test_a_mistyped_value_is_named_by_fit_and_gets_no_class_from_predict(genclf, tmp_path):
    X, y = clouds(20, 2, 2)
    clean = as_csv(tmp_path / "clean.csv", X + 190, y)
    X[6, 0] += 1720
    mistyped = as_csv(tmp_path / "mistyped.csv", X + 190, y)
    assert "Row 7 is outlying" in genclf("fit", mistyped)[2]
    assert "outlying" not in genclf("fit", clean, "-o", tmp_path / "m.json")[2]

    _status, printed, notices = genclf("predict", tmp_path / "m.json", mistyped, "--none-below", 0.001)
    rows = list(csv.reader(printed.splitlines()))
    assert rows[0][-1] == "typicality" and "1 of 20" in notices
    assert [number for number, row in enumerate(rows) if "(none)" in row] == [7]
    assert genclf("fit", clean, "--model", "logistic", "--none-below", 0.001)[0] == 2
