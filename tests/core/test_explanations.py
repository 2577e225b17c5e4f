"""The working is read as a student would: each line is evaluated from the symbols that other lines define."""

import math
from dataclasses import replace

import numpy as np
import pytest

from core import ModelSpec
from core.analysis import analyse
from core.content.elements import Exp, Matrix, Name, Ratio, Symbol
from core.content.numbers import number
from core.content.text import plain_text
from core.content.typesetting import formula_svg
from core.document import View
from core.explanations.derivations.derivation import derivation
from core.explanations.probe import probe_content
from tests.making import EVERY_MODEL, clouds, drawing, table

FUNCTIONS = {"ln": np.log, "exp": np.exp, "det": np.linalg.det}


def key(term):
    return term.text if isinstance(term, Name) else (term.letter, term.below)


class Reader:
    def __init__(self, terms, known):
        self.terms, self.known = list(terms), known

    def next_is(self, *signs):
        return bool(self.terms) and isinstance(self.terms[0], str) and self.terms[0] in signs

    def sum(self):
        total = 0 if self.next_is("−") else self.product()
        while self.next_is("+", "−"):
            total = total + (1 if self.terms.pop(0) == "+" else -1) * self.product()
        return total

    def product(self):
        value = self.atom()
        while self.terms and not self.next_is("+", "−", ")"):
            sign = self.terms.pop(0) if self.next_is("/", "·") else "·"
            other = self.atom()
            value = (
                value / other if sign == "/" else value @ other if np.ndim(value) and np.ndim(other) else value * other
            )
        return value

    def atom(self):
        match term := self.terms.pop(0):
            case "(":
                value = self.sum()
                self.terms.pop(0)
                return value
            case "½":
                return 0.5
            case str():
                return FUNCTIONS[term](self.atom())
            case Symbol(above="−1"):
                return np.linalg.inv(self.known[key(term)])
            case Symbol() | Name():
                return self.known[key(term)]
            case Matrix():
                return np.diag(term.values) if term.diagonal else term.values
            case Ratio():
                return term.numerator / term.denominator
        return math.exp(term.log) if isinstance(term, Exp) else term


def split(terms, sign):
    parts = [[]]
    for term in terms:
        parts.append([]) if isinstance(term, str) and term == sign else parts[-1].append(term)
    return parts


def recompute(steps, width, tolerance=1e-8):
    """Checks every equals sign. Gives the symbols' values, and how many signs were checked."""
    known, checked = {("I", ""): np.eye(width)}, 0
    parts = [part for step in steps for line in step.lines for part in split(line.terms, "\t")]
    lines = [split(split(part, "←")[-1], "=") for part in parts]
    for part, sides in zip(parts, lines, strict=True):
        values = []
        for at, side in enumerate(sides):
            defines = at == 0 and len(side) == 1 and isinstance(side[0], Symbol | Name) and key(side[0]) not in known
            if not (defines or (at == 0 and side[0] == "det")):  # det Σ is stated ahead of Σ, and checked below
                values.append(Reader(side, known).sum())
        if len(split(part, "←")) > 1:
            known[key(part[0])] = values[-1]
        elif len(sides[0]) == 1 and isinstance(sides[0][0], Symbol | Name):
            known.setdefault(key(sides[0][0]), values[-1])
        for value in values[:-1]:
            np.testing.assert_allclose(value, values[-1], rtol=tolerance, atol=1e-9, err_msg=str(sides))
            checked += 1
    for sides in lines:
        if sides[0][0] == "det":
            assert Reader(sides[0], known).sum() == pytest.approx(Reader(sides[1], known).sum())
    return known, checked


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("settings", [{}, {"estimator": "unbiased", "priors": "smoothed", "l2": 1.5}])
@pytest.mark.parametrize("name", EVERY_MODEL)
def test_each_step_follows_from_the_ones_before(name, settings, classes):
    X, y = clouds(60, 3, classes)
    analysis, x = analyse(table(X, y, replace(EVERY_MODEL[name], **settings))), {"x1": 0.5, "x2": -1.0, "x3": 2.0}
    tolerance = 1e-6 if name == "Gaussian mixture" else 1e-8  # EM stops just short of its fixed point
    known, checked = recompute(derivation(analysis, View(probe=x)), 3, tolerance)
    outputs = analysis.model.posterior(list(x.values()))[0]
    assert checked >= 3
    if analysis.model.probabilistic:
        assert known["σ(z)"] == pytest.approx(outputs[0] / (outputs[0] + outputs[1]))
    else:
        assert known["s", "" if name == "Coded regression" else "0"] == pytest.approx(outputs[0])
    if name == "Logistic regression":
        assert known["Σ p"] == pytest.approx(known["n", "0"])
        np.testing.assert_allclose(known["Σ t (x − m)"] - known["Σ p (x − m)"], known["λ s² w"], atol=1e-8)
    elif name in ("LDA", "QDA"):
        gap = known["x", ""] - known["μ", "0"]
        tag = "" if name == "LDA" else "0"
        assert known["p(x | 0)"] == pytest.approx(
            known["c", tag] * np.exp(-gap @ np.linalg.solve(known["Σ", tag], gap) / 2)
        )


def test_the_steps_of_counted_columns_follow_too():
    X, y = clouds(60, 3, 2)
    spec = ModelSpec(model="naive-bayes", shared=True, bernoulli=["x1", "x3"], thresholds={"x1": 0.0, "x3": 1.0})
    assert recompute(derivation(analyse(table(X, y, spec)), View()), 1)[1] > 20


@pytest.mark.parametrize("name", EVERY_MODEL)
@pytest.mark.parametrize(
    "points", [([(1, 1)], [(2, 3)]), ([(1, 1), (1, 1)], [(1, 1)]), ([(0, 0), (1, 1), (2, 2)], [(3, 3), (4, 4)])]
)
def test_the_working_of_a_bare_drawing_holds_and_can_be_typeset(name, points):
    steps = derivation(analyse(replace(drawing(*points), spec=EVERY_MODEL[name])), View())
    assert recompute(steps, 2)[1] >= 2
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
