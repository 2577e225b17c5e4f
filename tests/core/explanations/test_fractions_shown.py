"""Explanations in fractions, and decimals without rounding noise."""

import json
import re
from fractions import Fraction as Q

import numpy as np
import pytest

from core import Dataset, ModelSpec, fit
from core.analysis.analysis import analyse
from core.analysis.document import Document, View
from core.analysis.edits.settings import prior_shares, set_prior, set_threshold, threshold
from core.api.problems import exact_parameters
from core.cli.main import run
from core.content.plain import plain_text
from core.explanations.fractions import in_fractions, shown_model, why_decimals
from core.explanations.pages.probe import probe_content
from core.explanations.pages.summary import parameter_content
from core.fitting.problems.exact import exact_model

ROWS, LABELS = np.array([[1, 0], [2, 0], [1, 1], [-1, 0], [0, 1], [-1, 1]]), list("AAABBB")
SIX = Dataset.from_arrays(ROWS, LABELS)
MIRRORED = np.array([[0.1, 0.1], [0.3, 0.2], [0.2, -0.3], [0.7, 0.6], [0.7, -0.6], [0.1, -0.4], [0.4, 0.4]])
NOISE = re.compile("×10⁻[¹²³][⁰¹²³⁴⁵⁶⁷⁸⁹]")


def text_of(content):
    return re.sub(r"[ \n]+", " ", plain_text(content)).replace("( ", "(").replace(" )", ")")


def test_b_keeps_its_logarithm():
    model = in_fractions(fit(SIX, ModelSpec(priors={"A": 2 / 3, "B": 1 / 3}, costs={"B": 4})), SIX)
    assert "9 x₁ − 3/2 x₂ − 9/4 + ln 2 = ln 4" in text_of(parameter_content(model))


def test_the_probe_has_exact_distances_and_log_odds():
    text = text_of(probe_content(in_fractions(fit(SIX), SIX), np.array([1 / 3, 1])))
    # (x − μ) is (−1, 2/3) and (1, 1/3), and Σ⁻¹ is 9/2 I.
    assert "= 13/2" in text and "= 5 " in text and "= −3/4" in text


def test_naive_bayes_has_an_exact_posterior():
    dataset = Dataset.from_arrays([["r"], ["r"], ["g"], ["g"], ["b"]], list("aaabb"))
    model = in_fractions(fit(dataset, ModelSpec(model="naive-bayes")), dataset)
    red = float(dataset.columns[0].levels.index("r"))
    assert "15/19" in text_of(probe_content(model, np.array([red])))  # 3/5 · 1/2 against 2/5 · 1/5


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("x", [[1, 0.5, 2], [0, np.nan, -1], [np.nan, 1 / 3, np.nan], [1, np.nan, np.nan]])
def test_exact_log_odds_of_mixed_columns_equal_the_decimals(shared, x):
    dataset = Dataset.from_arrays(np.column_stack([[0, 1, 1, 0, 0, 1], ROWS]), LABELS, ["on", "u", "v"])
    model = fit(dataset, ModelSpec(model="naive-bayes", bernoulli=["on"], alpha=1 / 3, shared=shared))
    exact, scores = exact_model(model, dataset), model.scores(np.array([x]))[0]
    assert float(exact.log_odds_at(np.array(x), 0, 1)) == pytest.approx(scores[0] - scores[1])
    assert list(map(float, exact.weights(0, 1))) == pytest.approx(model.contrast().w)
    assert float(exact.log_odds(0, 1).b) == pytest.approx(model.contrast().b)


@pytest.mark.parametrize(
    ("rows", "reason"), [(np.tile(ROWS, (20, 1)), "up to 60 rows"), (ROWS + np.pi / 7, "Snap the points")]
)
def test_a_problem_that_stays_in_decimals_says_why(rows, reason):
    analysis = analyse(Document(Dataset.from_arrays(rows, LABELS * (len(rows) // 6))))
    assert shown_model(analysis, View(exact=True)) is analysis.model
    assert reason in why_decimals(analysis, View(exact=True)).message


@pytest.mark.parametrize(
    "settings",
    [{}, {"shared": False}, {"model": "naive-bayes"}, {"model": "logistic", "l2": 1}, {"model": "least-squares"}],
    ids=str,
)
def test_rounding_noise_does_not_show(settings):
    for dataset in (SIX, Dataset.from_arrays(np.vstack([MIRRORED, MIRRORED[::-1] * [-1, 1]]), [1] * 7 + [2] * 7)):
        model = fit(dataset, ModelSpec(**settings))
        assert not NOISE.search(plain_text([*parameter_content(model), *probe_content(model, np.zeros(2))]))


def test_tiny_values_in_tiny_units_still_show():
    assert "2.22222×10⁻²¹" in plain_text(parameter_content(fit(Dataset.from_arrays(ROWS * 1e-10, LABELS))))
    assert "9.00000×10⁻²⁰" in plain_text(parameter_content(fit(Dataset.from_arrays(ROWS * 1e20, LABELS))))


def test_priors_typed_in_turn_all_stay():
    document = Document(Dataset.from_arrays(ROWS, list("aabbcc")))
    document = set_prior(set_prior(document, "a", 1 / 2), "b", 1 / 3, kept=["a"])
    assert prior_shares(document) == {"a": 1 / 2, "b": 1 / 3, "c": 1 / 6}


def test_a_threshold_of_a_third_comes_back():
    assert threshold(set_threshold(Document(SIX), "A", "B", 1 / 3).spec, "A", "B") == 1 / 3


def test_the_report_has_fractions_or_says_why_not(tmp_path, capsys):
    path = tmp_path / "six.csv"
    path.write_text("x1,x2,class\n" + "".join(f"{u / 10},{v},{c}\n" for (u, v), c in zip(ROWS, LABELS, strict=True)))
    assert run(["fit", str(path), "--exact", "--json", "--priors", "A=1/3,B=2/3"]) == 0
    exact = json.loads(capsys.readouterr().out)["exact"]
    assert (exact["w"], exact["b"], exact["classes"][0]["prior"]) == (["90", "-3/2"], "-9/4 + ln(1/2)", "1/3")
    assert run(["fit", str(path), "--exact", "--json", "--model", "least-squares"]) == 0
    assert "not-exact" in [notice["code"] for notice in json.loads(capsys.readouterr().out)["notices"]]


def test_python_callers_get_fractions_for_the_rows_that_were_fitted():
    assert exact_parameters(fit(SIX), SIX)["w"] == [9, Q(-3, 2)]
    with pytest.raises(ValueError, match="not the rows"):
        exact_parameters(fit(SIX), Dataset.from_arrays(ROWS + 1, LABELS))
