"""What a report says without being asked, and what a saved model remembers."""

import json
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from core import Dataset, ModelSpec, __version__, fit
from core.analysis.document import Document, Scheme
from core.files.export.formats import export
from core.files.export.report import Report, evaluated_report
from core.files.saved.model import load_model
from core.files.saved.problem import load_problem
from core.files.sources import open_source
from tests.making import as_csv, clouds, scene_of, table


def exported(path, document):
    export(path, Report(scene_of(document)))
    return path.read_text("utf-8")


def from_a_file(folder):
    X, y = clouds(40, 2, 2)
    pd.DataFrame({"u": X[:, 0], "v": X[:, 1], "class": y}).to_csv(folder / "trial.csv", index=False)
    return open_source(str(folder / "trial.csv")).project.document


@pytest.mark.parametrize("suffix", [".html", ".tex", ".md"])
def test_a_report_has_every_table_whole_and_its_charts(genclf, tmp_path, suffix):
    data, report = as_csv(tmp_path / "t.csv", *clouds(200, 45, 3)), tmp_path / f"r{suffix}"
    assert genclf("fit", data, "--statistics", "-o", report)[0] == 0
    text = report.read_text("utf-8")
    assert text.split("Structure matrix")[1].split("These are correlations")[0].count("x4") == 7  # x4, and x40 to x45
    beside = [path.name for path in tmp_path.glob("genclf-figures/*")]
    if suffix == ".html":
        assert text.count("data:image/png") == 10  # the plot, and nine charts
    else:
        assert len(beside) == 9
        assert all(name in text for name in beside)


@pytest.mark.parametrize("suffix", ["json", "csv", "py", "toml", "md", "tex", "html"])
def test_an_export_names_its_data_file_and_the_version_but_no_folder(tmp_path, suffix):
    text = exported(tmp_path / f"r.{suffix}", from_a_file(tmp_path))
    assert "trial.csv" in text
    assert __version__ in text
    assert tmp_path.name not in text


def test_a_report_says_whether_rows_were_edited(tmp_path):
    document = from_a_file(tmp_path)
    assert "No row was edited" in exported(tmp_path / "r.md", document)
    assert json.loads(exported(tmp_path / "r.json", document))["origin"]["rows_edited"] is False

    document = replace(document, dataset=replace(document.dataset, edited=True))
    assert "Rows were edited" in exported(tmp_path / "r.md", document)
    assert json.loads(exported(tmp_path / "r.json", document))["origin"]["rows_edited"] is True


def test_a_report_makes_no_claim_about_rows_of_unknown_origin(tmp_path):
    assert "edited" not in exported(tmp_path / "r.md", table(*clouds()))


def test_the_held_out_error_is_that_of_five_folds():
    X, y = clouds()
    scene = scene_of(table(X, y))
    folds = scene.analysis.evaluation(Scheme()).folds
    predicted = cross_val_predict(LinearDiscriminantAnalysis(solver="lsqr"), X, y, cv=PredefinedSplit(folds))
    report = json.loads(evaluated_report(scene, [], None, held_out=True).json())
    assert set(folds) == set(range(5))
    assert report["evaluation"]["cv"]["errors"] == (predicted != y).sum()


def test_a_test_file_is_the_held_out_error():
    document = table(*clouds())
    document = replace(document, test=Dataset.from_arrays(*clouds(seed=1)))
    assert list(evaluated_report(scene_of(document), [], None, held_out=True).predictions_by_key) == ["train", "test"]


def test_a_document_has_a_held_out_error_or_says_why_not(tmp_path):
    assert "cross-validation" in exported(tmp_path / "r.md", table(*clouds())).lower()
    assert "There is no held-out error" in exported(tmp_path / "r.md", table([[1.0], [2.0]], ["a", "b"]))


@pytest.mark.parametrize("classes", [[0, 1], [False, True], [0.5, 2.0], ["0", "1"], ["False", "True"], [2, 10]])
def test_classes_keep_their_type_in_a_saved_model_and_a_script(tmp_path, classes):
    X, y = clouds(40, 2, 2)
    labels = np.array(classes)[y]
    model = fit(Dataset.from_arrays(X, labels))
    model.save(tmp_path / "m.json")
    exported(tmp_path / "m.py", table(X, labels))
    for predict in (load_model(tmp_path / "m.json").predict, runpy.run_path(str(tmp_path / "m.py"))["predict"]):
        predicted = np.array(list(predict(X)))
        assert predicted.dtype == labels.dtype
        assert predicted.tolist() == model.predict(X).tolist()


def test_categories_learnt_by_em_are_written_as_a_problem(tmp_path):
    frame = pd.DataFrame({"colour": list("rrgrggbgrbgb"), "size": list("sslsllslslls")})
    dataset = Dataset.from_arrays(frame, ["a"] * 4 + ["b"] * 4 + [None] * 4)
    spec = ModelSpec(model="naive-bayes", unlabelled=True)
    exported(tmp_path / "m.toml", Document(dataset, spec))
    problem, _notices = load_problem(tmp_path / "m.toml")
    given = fit(problem)
    np.testing.assert_allclose(given.posterior(frame), fit(dataset, spec).posterior(frame), atol=1e-12)


@pytest.mark.parametrize(("model", "codes"), [("gaussian", []), ("logistic", ["no-answer"])])
def test_a_report_names_the_test_rows_that_its_own_model_cannot_answer(model, codes):
    X, y = clouds()
    gapped = X[:20].copy()
    gapped[0, 1] = np.nan
    document = replace(table(X, y, ModelSpec(model=model)), test=Dataset.from_arrays(gapped, y[:20]))
    assert [notice.code for notice in evaluated_report(scene_of(document), [], None).remarks] == codes
