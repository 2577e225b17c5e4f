import inspect
import io
import json
import re
import sys

import numpy as np
import pytest
from matplotlib import pyplot, rcParams
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

from core.api.model import model_html, model_text, save_model
from genclf import Dataset, ModelSpec, NoticeWarning, Refusal, evaluate, fit, load_model, plot, read_table, show

MODELS = "gaussian", "naive-bayes", "logistic", "least-squares", "coded-regression"


@pytest.fixture
def iris():
    return read_table("example:iris")


def test_every_reading_flag_is_a_keyword(genclf):
    section = genclf("fit", "--help")[1].split("reading a table:")[1].split("\n\n")[0]
    flags = {flag.replace("-", "_") for flag in re.findall(r"(?m)^  --([a-z-]+)", section)}
    assert "keep_case" in flags and flags <= set(inspect.signature(read_table).parameters)


def test_the_reading_keywords_mean_what_the_flags_mean(tmp_path):
    (path := tmp_path / "t.txt").write_bytes("junk\né|1,5|NA\nÉ|-999|EU\né|2|NA\n".encode("cp1252"))
    choices = {"encoding": "cp1252", "separator": "bar", "decimal": "comma", "header": False, "skip": 1}
    with pytest.warns(NoticeWarning) as said:
        data = read_table(path, label=1, missing=-999, not_missing=["NA"], keep_case=True, **choices)
    assert set(data.class_names) == {"é", "É"} and data.columns[1].levels == ("EU", "NA")
    assert_array_equal(data.values, [[1.5, 1], [np.nan, 0], [2, 1]])
    assert [(one.message.notice.code, one.filename) for one in said] == [("missing-cells", __file__)]


@pytest.mark.parametrize(
    ("keywords", "flags", "key"),
    [
        ({}, ["--folds", 5], "cv"),
        ({"folds": 7, "seed": 3}, ["--folds", 7, "--seed", 3], "cv"),
        ({"holdout": 0.3, "seed": 1}, ["--holdout", 0.3, "--seed", 1], "holdout"),
    ],
)
def test_evaluate_gives_the_commands_figures(genclf, iris, keywords, flags, key):
    report = json.loads(genclf("fit", "example:iris", "--per-class", "--json", *flags)[1])["evaluation"][key]
    result = evaluate(iris, ModelSpec(shared=False), **keywords)
    for name, value in report.items():
        assert_allclose(result[name], value)
    assert f"{result.errors} of {result.rows}" in repr(result)
    assert dict(result)["error_rate"] == report["errors"] / report["rows"]


def test_test_rows_are_matched_by_the_names_of_words_and_classes():
    data = Dataset.from_arrays(["b", "b", "c", "c"], ["B", "B", "C", "C"])
    test = Dataset.from_arrays(["a", "c", "c", "b"], ["A", "C", "C", "C"])
    with pytest.warns(NoticeWarning):
        result = evaluate(data, ModelSpec(model="naive-bayes"), test=test)
    assert result.confusion.tolist() == [[0, 0], [1, 2]]
    assert {"unknown-class", "unseen-value"} <= {notice.code for notice in result.notices}


@pytest.mark.parametrize(
    "call",
    [
        lambda data: read_table("example:iris", label="petal"),
        lambda data: read_table("example:iris", missing="5.1"),
        lambda data: read_table("example:iris", header=0),
        lambda data: read_table(data),
        lambda data: evaluate(data, folds=5, holdout=0.3),
        lambda data: evaluate(data, folds=2.5),
        lambda data: evaluate(data, folds=1),
        lambda data: evaluate(data.values),
        lambda data: plot(data, fit(data)),
        lambda data: plot(fit(data), data, axes="height"),
        lambda data: plot(fit(data), data, map="class", of="rose"),
        lambda data: plot(fit(data, ModelSpec(model="least-squares")), data, map="likelihood"),
        lambda data: plot(fit(data.select([0, 1])), data, fisher=True),
        lambda data: plot(fit(data), data.select([0, 1])),
        lambda data: show(data.values),
        lambda data: save_model(fit(data), "model.csv"),
    ],
)
def test_a_bad_call_is_refused_and_leaves_no_figure(iris, call):
    with pytest.raises(Refusal):
        call(iris)
    assert not pyplot.get_fignums()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_show_says_that_there_is_no_display(iris, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(Refusal, match="no display"):
        show(iris)


@pytest.mark.parametrize("name", MODELS)
def test_a_loaded_model_is_saved_printed_and_drawn_like_the_fitted_one(iris, tmp_path, name):
    def pixels(model):
        figure, image = Figure((4, 3), 50), io.BytesIO()
        plot(model, iris, figure.add_subplot(), fisher=True)
        figure.savefig(image, format="raw")
        return image.getvalue()

    model = loaded = fit(iris, ModelSpec(model=name))
    for _again in range(2):
        save_model(loaded, tmp_path / "model.json", with_rows=True)
        loaded = load_model(tmp_path / "model.json")
    assert_allclose(loaded.posterior(iris.values), model.posterior(iris.values), atol=1e-12)
    assert model_text(model).startswith(model_text(loaded))  # only the notices of the fit are left behind
    assert pixels(loaded) == pixels(model)


def test_a_users_names_are_neither_markup_nor_mathematics():
    names = ["<script>", r"$\bad{$"]
    data = Dataset.from_arrays([[0, 1], [1, 0], [2, 2], [5, 6], [6, 5], [7, 7]], np.repeat(names, 3), names)
    for html in (model_html(fit(data)), evaluate(data, folds="loo")._repr_html_()):
        assert "&lt;script&gt;" in html and "<script>" not in html
    plot(fit(data), data, Figure().add_subplot()).figure.savefig(io.BytesIO())


def test_plot_draws_the_given_model_and_not_a_fit_to_the_rows_shown():
    X, y = np.random.default_rng(0).normal(size=(40, 2)), np.arange(40) % 2
    model = fit(Dataset.from_arrays(X + np.outer(y, [1, 0.5]), y))
    ax = plot(model, Dataset.from_arrays(X, y), Figure().add_subplot())
    lines = [line for one in ax.collections if isinstance(one, LineCollection) for line in one.get_segments()]
    assert_allclose(model.posterior(np.concatenate(lines)), 0.5, atol=1e-6)


def test_plot_changes_only_its_own_axis(iris):
    figure = Figure()
    left, right = figure.subplots(1, 2)

    def state():
        return figure.get_children(), right.get_children(), right.get_position().bounds, dict(rcParams.copy())

    before = state()
    assert plot(fit(iris), iris, left, axes=iris.names[2:]) is left
    assert state() == before
    assert (left.get_xlabel(), left.get_ylabel()) == iris.names[2:]


def test_without_an_axis_plot_makes_a_figure_that_pyplot_shows(iris):
    figure = plot(fit(iris), iris).figure
    assert pyplot.get_fignums() == [figure.number]
    pyplot.close(figure)
