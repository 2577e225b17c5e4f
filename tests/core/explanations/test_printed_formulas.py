"""A formula, applied with the digits and signs that are printed, gives the model's answers."""

import re

import numpy as np
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import genclf as face
from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import View
from core.content.elements import Equation, Formula, Grid, Matrix, Symbol, unfolded
from core.content.html import Html
from core.content.latex import latex
from core.content.markdown import markdown_document
from core.content.numbers import entries, figure
from core.content.plain import cell_text, plain_text
from core.content.sums import round_terms
from core.explanations.pages.canonical import canonical_page
from core.explanations.pages.parameters import log_odds_content, per_class_content
from core.explanations.pages.working import derivation_content
from tests.equations import Side
from tests.making import clouds, drawing, refractive, table

WINDOW_DIGITS = 3  # the fewest that any output has

RENDERERS = {
    "window": lambda grid: " ".join(cell_text(cell, WINDOW_DIGITS) for row in grid.rows for cell in row),
    "terminal": lambda grid: plain_text([grid]),
    "html": lambda grid: re.sub("<[^>]*>", "", Html()([grid]).replace("</td>", " ")),
    "latex": lambda grid: latex([grid]),
    "markdown": lambda grid: markdown_document("", {"": [grid]}),
}


def printed_table(analysis, name, output):
    grid = next(part for part in canonical_page(analysis) if getattr(part, "name", "") == name)
    text = RENDERERS[output](grid).replace("−", "-")
    return np.array(re.findall(r"-?\d+\.\d+", text), float).reshape(len(grid.rows), -1)


def read(shown):
    return float(f"{shown.digits}e{shown.power}")


def as_printed(term):
    if isinstance(term, Matrix):
        rows = [[read(entry) for entry in row] for row in entries(term, WINDOW_DIGITS, 100)]
        return np.array(rows)
    return read(figure(term, WINDOW_DIGITS))


def printed_values(content):
    """The number that ends each statement, by the symbol that begins it."""
    values = {}
    for equation in (element for element in unfolded(content) if isinstance(element, Equation)):
        terms = round_terms(equation.terms, WINDOW_DIGITS)
        gaps = [at for at, term in enumerate(terms) if term == "\t"]
        for start, stop in zip([-1, *gaps], [*gaps, len(terms)], strict=True):
            statement = terms[start + 1 : stop]
            if len(statement) < 3 or not isinstance(statement[0], Symbol):
                continue
            ends_in_a_number = statement[-2] in ("=", "≈") and not isinstance(statement[-1], str | Symbol)
            if statement[1] in ("=", "≈") and ends_in_a_number:
                values.setdefault(statement[0].letter + statement[0].below, statement[-1])
    return values


def quadratic_at(X, A, w, b):
    return np.einsum("ni,ij,nj->n", X, np.atleast_2d(A), X) + X @ np.ravel(w) + b


@pytest.mark.parametrize("output", RENDERERS)
def test_the_classification_functions_as_printed_classify_as_lda_does(output):
    X, y = refractive(features=5, classes=4)
    functions = printed_table(analyse(table(X, y)), "classification-functions", output)
    chosen = (X @ functions[:-1] + functions[-1]).argmax(axis=1)
    assert chosen.tolist() == LinearDiscriminantAnalysis().fit(X, y).predict(X).tolist()


@pytest.mark.parametrize("output", RENDERERS)
def test_the_canonical_functions_as_printed_give_the_scores(output):
    X, y = refractive(features=5, classes=4)
    functions = printed_table(analyse(table(X, y)), "coefficients", output)
    scores = face.statistics(Dataset.from_arrays(X, y)).scores
    assert X @ functions[:-1] + functions[-1] == pytest.approx(scores, abs=0.002)


@pytest.mark.parametrize("place", ["parameters", "working"])
@pytest.mark.parametrize("features", [1, 2, 4])
@pytest.mark.parametrize("settings", [{}, {"shared": False}, {"model": "naive-bayes"}, {"model": "logistic"}])
def test_a_w_and_b_as_printed_give_the_log_odds(settings, features, place):
    X, y = refractive(features, classes=2)
    analysis = analyse(table(X, y, ModelSpec(**settings)))
    content = log_odds_content(analysis.model) if place == "parameters" else derivation_content(analysis, View())
    values = printed_values(content)
    A = as_printed(values["A"]) if values.get("A") else np.zeros((features, features))
    z = quadratic_at(X, A, as_printed(values["w"]), as_printed(values["b"]))
    posterior = analysis.model.posterior(X)
    assert 1 / (1 + np.exp(-z)) == pytest.approx(posterior[:, 0], abs=0.003)


@pytest.mark.parametrize("shared", [True, False])
def test_the_boundary_as_printed_is_the_log_odds(shared):
    X, y = refractive(features=2, classes=2)
    model = analyse(table(X, y, ModelSpec(shared=shared))).model
    equations = (element for element in log_odds_content(model) if isinstance(element, Equation))
    boundary = next(equation for equation in equations if equation.terms[0] == Symbol("Boundary:"))
    left = round_terms(boundary.terms, WINDOW_DIGITS)[1:-2]
    left = [as_printed(term) if isinstance(term, float) else term for term in left]
    for row, (first, second) in zip(X[:20], model.posterior(X[:20]), strict=True):
        known = {"x_1": row[0], "x_2": row[1]}
        assert Side(left, known).value().item() == pytest.approx(np.log(first / second), abs=0.01)


def test_qda_of_many_classes_and_features_prints_every_coefficient():
    X, y = refractive(features=5, classes=3)
    model = analyse(table(X, y, ModelSpec(shared=False))).model
    content = per_class_content(model)
    grid = [element for element in unfolded(content) if isinstance(element, Grid)][-1]
    linear = np.array([[as_printed(cell) for cell in row[1:]] for row in grid.rows])
    squares = printed_values(content)
    scores = [quadratic_at(X, as_printed(squares[f"A{k}"]), linear[:-1, k], linear[-1, k]) for k in range(3)]
    assert np.argmax(scores, axis=0).tolist() == model.posterior(X).argmax(axis=1).tolist()


def test_a_threshold_far_from_zero_is_printed_between_the_means():
    X = np.array([[2020.1], [2020.2], [2020.3], [2020.6], [2020.7], [2020.8]])
    values = printed_values(derivation_content(analyse(table(X, [0, 0, 0, 1, 1, 1])), View()))
    assert as_printed(values["x0"]) == pytest.approx(2020.45, abs=0.001)


def test_a_few_drawn_points_keep_short_numbers():
    model = analyse(drawing([(1, 1), (2, 3), (3, 2.5)], [(0, 2), (-1, 0), (1, 4.5)])).model
    values = printed_values(log_odds_content(model))
    shown = [figure(values["b"]), *(entry for (entry,) in entries(values["w"], WINDOW_DIGITS, 4))]
    assert max(len(entry.digits.partition(".")[2]) for entry in shown) <= 3


def test_coefficients_that_no_float_can_hold_are_said_to_be_so():
    X, y = clouds(60, 2, 3)
    assert "cannot be applied as printed" in plain_text(per_class_content(analyse(table(X + 1e9, y)).model))
    assert "cannot be applied" not in plain_text(per_class_content(analyse(table(X, y)).model))


def value_of_latex(source, known):
    """Reads the products, sums, fractions and logarithms that the formulas for A, w and b are made of."""
    source = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", source)
    pattern = r"P\(C_(\d)\)|(\\mu|\\Sigma)(?:_(\d))?(?:\^\{(T|-1)\})?|\\(ln|det)|(\d)|([-+/()])"
    assert not re.sub(pattern, "", source)
    terms = []
    for prior, letter, below, above, function, digit, sign in re.findall(pattern, source):
        if prior:
            terms.append(Symbol("P", prior))
        elif letter:
            terms.append(Symbol(letter.lstrip("\\"), below, above.replace("-", "−")))
        elif digit:
            terms.append(int(digit))
        else:
            terms.append(function or sign.replace("-", "−"))
    return Side(terms, known).value()


@pytest.mark.parametrize("shared", [True, False])
def test_the_formulas_in_symbols_give_the_log_odds_of_two_normal_densities(shared):
    X, y = clouds(50, 2, 2)
    groups = [X[y == 0], X[y == 1]]
    priors = [len(rows) / len(X) for rows in groups]
    sigmas = [np.cov(rows.T, ddof=0) for rows in groups]
    if shared:
        sigmas = [np.average(sigmas, axis=0, weights=priors)] * 2
    known = {"Sigma": sigmas[0]}
    joints = []
    for k, rows in enumerate(groups):
        known |= {f"mu_{k}": rows.mean(axis=0), f"Sigma_{k}": sigmas[k], f"P_{k}": priors[k]}
        joints.append(stats.multivariate_normal(rows.mean(axis=0), sigmas[k]).logpdf(X) + np.log(priors[k]))

    content = derivation_content(analyse(table(X, y, ModelSpec(shared=shared))), View())
    formulas = dict(element.latex.partition("=")[::2] for element in content if isinstance(element, Formula))
    A, w, b = (value_of_latex(formulas[name], known) for name in "Awb")
    assert quadratic_at(X, A, w, b.item()) == pytest.approx(joints[0] - joints[1])
