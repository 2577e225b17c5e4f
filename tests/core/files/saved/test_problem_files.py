import csv
import io
import json
import runpy
import zipfile

import numpy as np
import pytest
from scipy import stats

from core import ModelSpec, fit
from core.api.evaluating import evaluate
from core.api.generating import sample
from core.api.problems import read_problem
from core.files.saved.model import load_model
from tests.making import BOXES, PARABOLA

LINE = "variance = 4\n[classes.b]\nprior = 0.5\nmean = 0\n[classes.a]\nprior = 0.5\nmean = 2\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="problem.toml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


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
