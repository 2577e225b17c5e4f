"""The working is read as a student would: each line is evaluated from the symbols that other lines define."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from core import ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import View
from core.content.elements import Exp
from core.content.formulas import formula_svg
from core.content.numbers import number
from core.content.plain import plain_text
from core.explanations.pages.probe import probe_content
from core.explanations.pages.working import derivation
from tests.equations import Side, compared
from tests.making import EVERY_MODEL, clouds, drawing, table


def recompute(steps, given=None, tolerance=1e-8):
    """Checks every equals sign. Gives the symbols' values, and how many signs were checked."""
    known = dict(given or {})
    pairs = list(compared([line for step in steps for line in step.lines], known))
    for before, after, sides in pairs:
        assert np.allclose(before, after, rtol=tolerance, atol=1e-9), sides
    return known, len(pairs)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("settings", [{}, {"estimator": "unbiased", "priors": "smoothed", "l2": 1.5}])
@pytest.mark.parametrize("name", EVERY_MODEL)
def test_each_step_follows_from_the_ones_before(name, settings, classes):
    X, y = clouds(60, 3, classes)
    analysis, x = analyse(table(X, y, replace(EVERY_MODEL[name], **settings))), {"x1": 0.5, "x2": -1.0, "x3": 2.0}
    tolerance = 1e-6 if name == "Gaussian mixture" else 1e-8  # EM stops just short of its fixed point
    steps = derivation(analysis, View(probe=x))
    known, checked = recompute(steps, {"I": np.eye(3)}, tolerance)
    outputs = analysis.model.posterior(list(x.values()))[0]
    assert checked >= 3
    if analysis.model.probabilistic:
        assert known["σ(z)"] == pytest.approx(outputs[0] / (outputs[0] + outputs[1]))
    else:
        assert known["s" if name == "Coded regression" else "s_0"] == pytest.approx(outputs[0])
    if name == "Logistic regression":
        count, expected_count, seen, expected, penalty = (Side(line.terms[-1:], {}).value() for line in steps[2].lines)
        assert expected_count == pytest.approx(count)
        np.testing.assert_allclose(seen - expected, penalty, atol=1e-8)
    elif name in ("LDA", "QDA"):
        tag = "" if name == "LDA" else "_0"
        normal = stats.multivariate_normal(known["μ_0"].ravel(), known[f"Σ{tag}"])
        assert known["p(x | C₀)"] == pytest.approx(normal.pdf(list(x.values())))


def test_the_steps_of_counted_columns_follow_too():
    X, y = clouds(60, 3, 2)
    spec = ModelSpec(model="naive-bayes", shared=True, bernoulli=["x1", "x3"], thresholds={"x1": 0.0, "x3": 1.0})
    assert recompute(derivation(analyse(table(X, y, spec)), View()))[1] > 20


@pytest.mark.parametrize("name", EVERY_MODEL)
@pytest.mark.parametrize(
    "points", [([(1, 1)], [(2, 3)]), ([(1, 1), (1, 1)], [(1, 1)]), ([(0, 0), (1, 1), (2, 2)], [(3, 3), (4, 4)])]
)
def test_the_working_of_a_bare_drawing_holds_and_can_be_typeset(name, points):
    steps = derivation(analyse(replace(drawing(*points), spec=EVERY_MODEL[name])), View())
    assert recompute(steps, {"I": np.eye(2)})[1] >= 2
    assert all(b"<path" in formula_svg(formula, 15, "#000") for step in steps for formula in step.formulas)


def test_the_probe_shows_naive_bayes_as_the_fractions_that_were_counted():
    X = [[1, 0], [1, 1], [2, 1], [2, 0], [2, 0], [1, 0], [2, 1]]
    model = analyse(table(X, list("aaaaabb"), ModelSpec(model="naive-bayes", categorical=["x1", "x2"], alpha=0))).model
    text = plain_text(probe_content(model, np.array([2.0, 1.0])))
    assert "a: 5/7 · 3/5 · 2/5 = 6/35" in text and "b: 2/7 · 1/2 · 1/2 = 1/14" in text
    assert "a: 5/7 · 3/5 = 3/7" in plain_text(probe_content(model, np.array([2.0, np.nan])))


def test_tiny_values_show_as_powers_of_ten():
    assert number(Exp(-1000 * math.log(10) + math.log(2.5))) == "2.50×10⁻¹⁰⁰⁰"
    model = analyse(drawing([(0, 0)], [(1, 0)])).model
    assert "×10⁻³²⁶" in plain_text(probe_content(model, np.array([1000.0, 0.0])))  # z = −0.75 · 999.5
