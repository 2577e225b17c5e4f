import csv
import io
import json
import runpy
import zipfile
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from core import ModelSpec, Refusal, fit
from core.api import NoticeWarning, evaluate, load_model, make_problem, read_problem, sample, write_problem

PARABOLA = """features = ["x1", "x2"]

[classes.first]
prior = "1/2"
mean = [3, 6]
covariance = [["1/2", 0], [0, 2]]

[classes.second]
prior = 0.5
mean = [3, -2]
covariance = [[2, 0], [0, 2]]
"""
BOXES = """[classes.one]
prior = "2/3"
probabilities = { colour = { blue = 0.8, green = "1/5" } }

[classes.two]
prior = "1/3"
probabilities = { colour = { green = 0.6, blue = 0.4 } }
"""
LINE = "variance = 4\n[classes.b]\nprior = 0.5\nmean = 0\n[classes.a]\nprior = 0.5\nmean = 2\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="problem.toml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_decimals_are_taken_as_written_in_any_unicode(saved, encoding):
    text = PARABOLA.replace("[3, 6]", "[0.1, 1.000_000_000_000_000_000_1]").replace("\n", "\r\n")
    assert read_problem(saved(text, encoding=encoding)).classes[0].mean == (Fraction(1, 10), 1 + Fraction(1, 10**19))


@pytest.mark.parametrize(
    ("text", "old", "new", "words"),
    [
        (PARABOLA, "[[2, 0], [0, 2]]", "[[2, 0], [0]]", ["second", "not square"]),
        (PARABOLA, "[[2, 0], [0, 2]]", "[[2, 1], [0, 2]]", ["second", "not symmetric"]),
        (PARABOLA, "[[2, 0], [0, 2]]", "[[2, 0], [0, 0]]", ["second", "variance in row 2"]),
        (PARABOLA, "[[2, 0], [0, 2]]", "[[0.1, 0.3], [0.3, 0.9]]", ["second", "not positive definite"]),
        (PARABOLA, "[[2, 0], [0, 2]]", "2", ["second", "1 × 1"]),
        (PARABOLA, "[3, -2]", "[3]", ["second", "mean"]),
        (PARABOLA, "[3, -2]", "[3, inf]", ["second", "number"]),
        (PARABOLA, "[3, -2]", "[3, true]", ["second", "number"]),
        (PARABOLA, "[3, -2]", "[3, 1e999999999]", ["second", "number"]),
        (PARABOLA, "[3, -2]", "[3， -2]", ["Line 10", "ASCII"]),
        (PARABOLA, "0.5", "-0.5", ["second", "negative"]),
        (PARABOLA, "0.5", '"1/0"', ["second", "1/0"]),
        (PARABOLA, "0.5", "1/2", ["Line 9", "fraction in quotes"]),
        (PARABOLA, "prior = 0.5", "", ["second", "prior"]),
        (PARABOLA, "mean = [3, 6]", "means = [3, 6]", ["first", "Did you mean “mean”"]),
        (PARABOLA, "second", "first", ["Line 8", "twice"]),
        (PARABOLA, '"x2"', '"x1"', ["x1", "twice"]),
        (LINE, "mean = 0", "mean = [0, 0, 0, 0, 0, 0, 0]", ["1 to 6"]),
        (BOXES, "0.6", "0.5", ["two", "colour", "0.9"]),
        (BOXES, "green = 0.6", "gren = 0.6", ["gren", "green"]),
        (BOXES, "colour = { green", "color = { green", ["two", "color"]),
    ],
)
def test_a_faulty_problem_is_refused_with_the_place_and_the_reason(saved, text, old, new, words):
    with pytest.raises(Refusal) as refused:
        read_problem(saved(text.replace(old, new)))
    assert [word for word in words if word not in str(refused.value)] == []


def test_correlations_that_are_possible_only_in_pairs_are_refused():
    impossible = np.full((3, 3), -0.5) + 1.5 * np.eye(3)  # x1 + x2 + x3 has the variance 0
    with pytest.raises(Refusal, match=r"class b .* not positive definite"):
        make_problem({"a": {"mean": [0] * 3, "variance": 1}, "b": {"mean": [0] * 3, "covariance": impossible}})


def test_whatever_is_assumed_gets_a_notice(saved):
    with pytest.warns(NoticeWarning, match="equal"):
        assert read_problem(saved(LINE.replace("prior = 0.5\n", ""))).priors == (Fraction(1, 2),) * 2
    with pytest.warns(NoticeWarning, match="taken to be 0"):
        read_problem(saved(BOXES.replace("green = 0.6, blue = 0.4", "green = 1")))
    assert [notice.code for notice in fit(read_problem(saved(LINE.replace("0.5", "3")))).notices] == ["priors-scaled"]


def test_a_written_problem_reads_back_whatever_its_names(saved, tmp_path):
    table = {'a "b".c': {"1.5": "1/3", "好\x7f\\": "2/3"}}
    numbers = {"prior": "1/2", "mean": ["1e-30", 10**30], "variance": [0.1, "1/3"]}
    for problem in (
        make_problem({name: {"prior": "1/2", "probabilities": table} for name in ("甲", "x]\n[y")}),
        make_problem({"2": numbers, "1": numbers}, ["class", "x y"]),
        read_problem(saved(LINE)),
    ):
        write_problem(problem, tmp_path / "out.toml")
        assert read_problem(tmp_path / "out.toml") == problem


def test_the_report_has_the_boundary_of_duda_hart_and_stork(genclf, saved):
    report = json.loads(genclf("fit", saved(PARABOLA), "--json")[1])
    z = report["quadratic"]
    assert -np.array([z["b"], z["w"][0], z["A"][0][0]]) / z["w"][1] == pytest.approx([3.514, -1.125, 0.1875], abs=5e-4)
    assert (report["version"], report["evaluation"], report["notices"]) == (3, {}, [])


def test_a_saved_model_and_the_python_export_give_bayes_rule(genclf, saved, tmp_path):
    for name in ("model.json", "model.py"):
        assert genclf("fit", saved(BOXES), "-o", tmp_path / name)[0] == 0
    printed = genclf("predict", tmp_path / "model.json", saved("colour\nblue\ngreen\n", "query.csv"))[1]
    assert [float(row["P(one)"]) for row in csv.DictReader(io.StringIO(printed))] == pytest.approx([0.8, 0.4])
    assert runpy.run_path(tmp_path / "model.py")["posterior"]([["blue"], ["green"]])[:, 0] == pytest.approx([0.8, 0.4])
    assert load_model(tmp_path / "model.json").problem == read_problem(saved(BOXES))


def test_a_project_keeps_the_fractions_and_the_losses(genclf, saved, tmp_path):
    project = tmp_path / "boxes.genclf"
    genclf("fit", saved(BOXES), "--loss", "0,1;6,0", "-o", project)
    assert json.loads(zipfile.ZipFile(project).read("project.json"))["version"] == 3
    assert read_problem(project) == read_problem(saved(BOXES))
    assert json.loads(genclf("fit", project, "--json")[1])["bayes_risk"] == pytest.approx(2 / 3)  # always "two"


def test_flags_change_the_priors_and_choose_features(genclf, saved):
    line = json.loads(genclf("fit", saved(LINE), "--priors", "b=3,a=1", "--json")[1])
    assert (line["thresholds"], line["decisions"]) == ([pytest.approx(1 + 2 * np.log(3))], ["b", "a"])
    second_alone = json.loads(genclf("fit", saved(PARABOLA), "--exclude", "x1", "--json")[1])
    assert second_alone["bayes_error"] == pytest.approx(stats.norm.sf(4 / np.sqrt(2)))


@pytest.mark.parametrize(
    ("flags", "status"),
    [("--folds 5", 2), ("--holdout 0.3", 2), ("--model logistic", 2), ("--tune", 2), ("--shared", 0), ("--skip 0", 0)],
)
def test_a_flag_that_cannot_apply_is_named(genclf, saved, flags, status):
    code, _, messages = genclf("fit", saved(PARABOLA), *flags.split())
    assert (code, flags.split()[0] in messages) == (status, True)


def test_a_problem_is_judged_on_test_rows(genclf, saved):
    rows = saved("kind,x1\nb,0.9\na,1.1\na,-4\n", "rows.csv")
    report = json.loads(genclf("fit", saved(LINE), "--test", rows, "--label", "kind", "--json")[1])
    assert {name: found["errors"] for name, found in report["evaluation"].items()} == {"test": 1}
    problem = read_problem(saved(LINE))
    assert evaluate(problem, test=sample(problem, 20_000)).error_rate == pytest.approx(stats.norm.sf(0.5), abs=0.01)


@pytest.mark.parametrize("text", [LINE, BOXES])
@pytest.mark.parametrize("suffix", [".md", ".csv"])
def test_an_export_gives_the_bayes_error_and_speaks_of_no_rows(genclf, saved, tmp_path, text, suffix):
    genclf("fit", saved(text), "-o", tmp_path / f"out{suffix}")
    exported = (tmp_path / f"out{suffix}").read_text("utf-8").lower().replace("_", " ")
    assert "bayes error" in exported
    assert [words for words in ("n = 0", "training", "count,", "maximum likelihood") if words in exported] == []


@pytest.mark.parametrize("model", ["gaussian", "naive-bayes"])
def test_a_fit_exported_as_a_problem_gives_the_same_posteriors(genclf, saved, tmp_path, model):
    source = "example:iris" if model == "gaussian" else saved("x,class\nu,a\nv,a\nu,a\nv,b\nw,b\n", "rows.csv")
    for name in ("fit.toml", "fit.json"):
        assert genclf("fit", source, "--model", model, "-o", tmp_path / name)[0] == 0
    given, fitted = fit(read_problem(tmp_path / "fit.toml"), ModelSpec()), load_model(tmp_path / "fit.json")
    rows = sample(given, 50)
    np.testing.assert_allclose(given.posterior(rows), fitted.posterior(rows), atol=1e-9)


def test_a_number_with_a_huge_exponent_is_refused_by_its_class_and_key(tmp_path):
    path = tmp_path / "problem.toml"
    path.write_text(PARABOLA.replace("[3, 6]", "[3, 1e-99999999999999999999]"))
    with pytest.raises(Refusal, match="In class first, “mean” has “1e-99999999999999999999”"):
        read_problem(path)
