"""The model and the features that a table gets when none are named."""

import json

import numpy as np
import pandas as pd
import pytest

from core import Dataset, ModelSpec, Refusal
from core.analysis.analysis import analyse
from core.analysis.document import Document
from core.analysis.first_view import informative_axes
from core.files.sources import open_to_show
from core.fitting.fit import fit
from tests.making import clouds

WIDE = clouds(24, 15, 2)


def saved(path, frame, y):
    pd.DataFrame(frame).rename(columns=lambda name: f"x{name}").assign(kind=np.array(list("abc"))[y]).to_csv(
        path, index=False
    )
    return path


def mostly_words():
    X, y = clouds(60, 3, 2)
    return pd.DataFrame(
        {"size": X[:, 0], "p": np.where(X[:, 1] > 0, "up", "down"), "q": np.where(X[:, 2] > 0, "in", "out")}
    ), y


def gappy():
    X, y = clouds(90)
    X[y == 0, 2] = np.nan
    return Dataset.from_arrays(X, y)


def test_a_table_opens_on_the_features_that_tell_the_classes_apart():
    X, y = np.random.default_rng(0).normal(size=(200, 6)), np.arange(200) % 2
    X[:, 0], X[:, 4], X[:, 2] = 0, X[:, 4] + 3 * y, X[:, 2] + y
    X[:, 5] = X[:, 4]
    assert informative_axes(Dataset.from_arrays(X, y), ModelSpec()) == ("x5", "x3")


@pytest.mark.parametrize(
    ("rows", "name", "noticed"),
    [(WIDE, "Shrunk LDA", True), (mostly_words(), "Naive Bayes", True), (clouds(30, 15, 2), "LDA", False)],
)
def test_python_the_command_and_the_window_choose_the_same_model(genclf, tmp_path, rows, name, noticed):
    path = saved(tmp_path / "t.csv", *rows)
    model = fit(Dataset.from_arrays(*rows))
    opened = open_to_show(path)
    code, out, _ = genclf("fit", path, "--json")
    assert model.name == analyse(opened.project.document).model.name == name
    assert (code, json.loads(out)["log_likelihood"]) == (0, pytest.approx(model.log_likelihood))
    for codes in ([n.code for n in model.notices], [n.code for n in opened.notices], str(json.loads(out)["notices"])):
        assert ("default-model" in codes) == noticed


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({"model": "gaussian"}, ["--model", "gaussian"]),
        ({"shrinkage": 0}, ["--shrinkage", "0"]),
        ({"shared": True}, ["--shared"]),
        ({"estimator": "ml"}, ["--estimator", "ml"]),
    ],
)
def test_a_setting_that_is_given_even_at_its_default_keeps_plain_lda(genclf, tmp_path, settings, flags):
    assert fit(Dataset.from_arrays(*WIDE), ModelSpec(**settings)).name == "LDA"
    assert json.loads(genclf("fit", saved(tmp_path / "t.csv", *WIDE), "--json", *flags)[1])["shrinkage"] == 0


def test_a_document_is_fitted_as_its_settings_show():
    assert analyse(Document(Dataset.from_arrays(*WIDE), ModelSpec())).model.name == "LDA"


def test_a_column_whose_gaps_would_cost_a_class_is_set_aside_and_named():
    model = fit(gappy())
    assert (model.inputs, sum(model.counts)) == (("x1", "x2"), 90)
    assert any(notice.code == "gappy-column" and "x3" in notice.message for notice in model.notices)
    assert fit(gappy(), ModelSpec(model="naive-bayes")).inputs == ("x1", "x2", "x3")


def test_chosen_features_that_would_cost_a_whole_class_are_refused():
    with pytest.raises(Refusal, match="Every row of class 0 has a gap in x3"):
        fit(gappy(), ModelSpec(features=["x1", "x3"]))


def test_gaps_that_are_scattered_over_many_columns_leave_each_class_half_of_its_rows():
    X, y = clouds(200, 12, 2)
    X[np.random.default_rng(0).random(X.shape) < 0.15] = np.nan
    model = fit(Dataset.from_arrays(X, y))
    assert (2 * np.array(model.counts) >= np.bincount(y)).all()
