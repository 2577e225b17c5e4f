"""Every line of the unfolded working must equal the one before it, with symbols valued independently."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, stats

from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Document, View
from core.analysis.edits.problem import problem_document
from core.api.problems import make_problem
from core.content.elements import Equation, Formula, Struck, Symbol, unfolded
from core.content.formulas import formula_drawings
from core.explanations.pages.working import derivation, derivation_content
from tests.equations import Side, chains, compared
from tests.making import EVERY_MODEL, clouds, drawing, table

SIX = [(1, 1), (2, 3), (3, 2)], [(0, 2), (-1, 0), (1, 4)]


def content_of(steps):
    return [element for step in steps for element in (*step.lines, *step.folds)]


def count_agreeing(content, given):
    pairs = list(compared(content, dict(given)))
    for before, after, sides in pairs:
        assert np.allclose(before, after, rtol=1e-7, atol=1e-9), sides
    return len(pairs)


def gaussian_symbols(priors, means, sigmas, x):
    """From SciPy's densities; w, b and A are read off z by differences, not from their formulas."""
    normals = [stats.multivariate_normal(mean, sigma) for mean, sigma in zip(means, sigmas, strict=True)]

    def z(at):
        return normals[0].logpdf(at) - normals[1].logpdf(at) + np.log(priors[0] / priors[1])

    joints = np.array([prior * normal.pdf(x) for prior, normal in zip(priors, normals, strict=True)])
    given = {"x": x, "z": z(x), "b": z(0 * x), "w": [(z(e) - z(-e)) / 2 for e in np.eye(len(x))], "I": np.eye(len(x))}
    given |= {f"x_{j + 1}": value for j, value in enumerate(x)} | {"p(x)": joints.sum(), "Σ": sigmas[0]}
    for k, normal in enumerate(normals, 1):
        C = "C" + "₀₁₂₃"[k]
        given |= {f"μ_{k}": normal.mean, f"P({C})": priors[k - 1], f"p(x | {C})": normal.pdf(x)}
        given |= {f"P({C} | x)": joints[k - 1] / joints.sum(), f"Σ_{k}": normal.cov}
    return given


def small_table(features, classes, seed):
    X, y = clouds(9 * classes + features, features, classes, seed)
    return np.round(X * 2) / 2, y + 1


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("estimator", ["ml", "unbiased"])
@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(("features", "classes"), [(1, 2), (2, 2), (2, 3), (3, 2), (4, 2)])
def test_each_line_about_fitted_gaussians_follows_from_the_one_before(features, classes, shared, estimator, exact):
    X, y = small_table(features, classes, seed=features)
    document, ddof = table(X, y, ModelSpec(shared=shared, estimator=estimator)), int(estimator == "unbiased")
    groups, x = [X[y == k + 1] for k in range(classes)], np.linspace(0.5, -1, features)
    own = [np.atleast_2d(np.cov(rows.T, ddof=ddof)) for rows in groups]
    pooled = np.average(own, axis=0, weights=[len(rows) - ddof for rows in groups])
    priors, means = [len(rows) / len(X) for rows in groups], [rows.mean(axis=0) for rows in groups]
    given = gaussian_symbols(priors, means, [pooled] * classes if shared else own, x)
    given |= {f"Σ_{k + 1}": sigma for k, sigma in enumerate(own)}
    view = View(exact=exact, probe=dict(zip(document.dataset.names, x.tolist(), strict=True)))
    steps = [step for step in derivation(analyse(document), view) if step.key != "boundary"]
    assert count_agreeing(content_of(steps), given) > 80


PROBLEMS = {
    "parabola": ([0.5, 0.5], [[3, 6], [3, -2]], [[[0.5, 0], [0, 2]], [[2, 0], [0, 2]]]),
    "one Σ": ([0.25, 0.75], [[1, 0], [-1, 2]], [[[2, 1], [1, 3]]] * 2),
    "one threshold": ([0.9, 0.1], [[0], [2]], [[[4]], [[4]]]),
    "two thresholds": ([0.4, 0.6], [[0], [1]], [[[1]], [[4]]]),
}


def given_document(priors, means, sigmas):
    classes = zip("12", priors, means, sigmas, strict=True)
    return problem_document(make_problem({n: {"prior": p, "mean": m, "covariance": s} for n, p, m, s in classes}))


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("name", PROBLEMS)
def test_each_line_about_a_given_problem_follows_from_the_one_before(name, exact):
    document = given_document(*PROBLEMS[name])
    x = np.array([1.5, 2.0])[: len(document.dataset.names)]
    view = View(exact=exact, probe=dict(zip(document.dataset.names, x.tolist(), strict=True)))
    steps = [step for step in derivation(analyse(document), view) if step.key != "boundary"]
    assert count_agreeing(content_of(steps), gaussian_symbols(*PROBLEMS[name], x)) > 50


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("name", PROBLEMS)
def test_the_boundarys_equations_hold_where_the_posteriors_are_equal(name, exact):
    def symbols(last):
        return gaussian_symbols(*PROBLEMS[name], np.array([1.5, last])[-len(PROBLEMS[name][1][0]) :])

    root = optimize.brentq(lambda last: symbols(last)["z"], 0, 9, xtol=1e-14)
    (step,) = (
        s for s in derivation(analyse(given_document(*PROBLEMS[name])), View(exact=exact)) if s.key == "boundary"
    )
    given = symbols(root)
    if len(given["x"]) == 1:
        given |= {"x_0": root, "x_R": root, "A": 0.5 / PROBLEMS[name][2][1][0][0] - 0.5 / PROBLEMS[name][2][0][0][0]}
    assert count_agreeing(content_of([step]), given) >= 3


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("settings", [{"alpha": 0}, {"alpha": 0.5}, {"bernoulli": ("x1", "x2")}])
def test_each_line_of_counting_follows_from_the_one_before(settings, exact):
    X, y = np.array([[0, 1], [1, 1], [1, 0], [0, 0], [1, 1], [0, 1], [0, 0]], float), [1, 1, 1, 2, 2, 2, 2]
    spec = ModelSpec(model="naive-bayes", **({"categorical": ("x1", "x2")} if "alpha" in settings else {}), **settings)
    alpha, given = settings.get("alpha", 1), {"x": [1, 0], "P(C₁)": 3 / 7, "P(C₂)": 4 / 7}
    for k, rows in (("C₁", X[:3]), ("C₂", X[3:])):
        given[f"p(x | {k})"] = np.prod(((rows == [1, 0]).sum(axis=0) + alpha) / (len(rows) + 2 * alpha))
    steps = derivation(analyse(Document(Dataset.from_arrays(X, y), spec)), View(exact=exact, probe={"x1": 1, "x2": 0}))
    assert count_agreeing(content_of(steps), given) > 30


def test_the_risks_are_the_losses_weighted_by_the_posteriors():
    analysis = analyse(drawing(*SIX, loss={"1": {"1": 0, "2": 1}, "2": {"1": 6, "2": 0}}))
    (step,) = (step for step in derivation(analysis, View(probe={"x1": 1, "x2": 2})) if step.key == "risk")
    first, second = analysis.model.posterior([[1, 2]])[0]
    assert count_agreeing(content_of([step]), {"R(C₁ | x)": 6 * second, "R(C₂ | x)": first}) >= 4


def test_a_wrong_line_is_caught():
    wrong = [Equation([Symbol("w"), "=", 2, "·", Fraction(1, 3)]), Equation(["=", Fraction(3, 2)])]
    with pytest.raises(AssertionError):
        count_agreeing(wrong, {"w": 2 / 3})


def test_what_is_struck_out_adds_up_to_nothing():
    given = gaussian_symbols(*PROBLEMS["one Σ"], np.array([0.3, -1.7])) | {"D": 2}
    content = unfolded(derivation_content(analyse(given_document(*PROBLEMS["one Σ"])), View()))
    struck = [line for line in content if any(isinstance(term, Struck) for term in getattr(line, "terms", ()))]
    assert len(struck) >= 6
    for line in struck:
        *_others, last = chains([Equation(["0", "=", *line.terms])])
        assert Side(last[-1], given).value() == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("title", EVERY_MODEL)
def test_every_formula_can_be_typeset_and_none_uses_sigma_for_a_sum(title):
    content = list(unfolded(derivation_content(analyse(table(*clouds(60, 2, 2), EVERY_MODEL[title])), View())))
    formulas = [element.latex for element in content if isinstance(element, Formula)]
    assert formulas
    assert [latex for latex in formulas if not formula_drawings(latex, 16, "#000")] == []
    assert [latex for latex in formulas if r"\sum" in latex and r"\Sigma" in latex] == []
