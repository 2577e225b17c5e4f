"""Duda, Hart and Stork's notation, each class's discriminant function, and Fisher's direction."""

import json
import math
import re
from fractions import Fraction

import numpy as np
import pytest
from scipy.linalg import eigh
from scipy.stats import multivariate_normal

import genclf
from core.analysis.analysis import analyse
from core.analysis.document import Document, ProblemDocument, View
from core.cli.main import run
from core.content.elements import Formula, Grid, Matrix, Symbol, unfolded
from core.content.formulas import formula_drawings
from core.content.plain import plain_text
from core.explanations.discriminants import discriminants_at
from core.explanations.fractions import shown_model
from core.explanations.losses import loss_grid
from core.explanations.pages.parameters import log_odds_content, per_class_content
from core.explanations.pages.probe import probe_content
from core.explanations.pages.working import derivation, derivation_content
from core.files.sources import open_source
from core.fitting.spec import ModelSpec
from tests.equations import chains

FIRST = [[1, 1], [2, 0], [3, 2]]
SECOND = [[5, 4], [6, 6], [4, 5], [7, 4]]
THIRD = [[0, 6], [1, 8], [2, 6]]
CELLS = {
    "normal": {"prior": 0.9, "probabilities": {"look": {"odd": 0.2, "plain": 0.8}}},
    "abnormal": {"prior": 0.1, "probabilities": {"look": {"odd": 0.4, "plain": 0.6}}},
}


@pytest.fixture
def points(tmp_path):
    def analysed(*classes, names=("p", "q", "r"), **settings):
        lines = [f"{x},{y},{name}" for name, rows in zip(names, classes, strict=False) for x, y in rows]
        path = tmp_path / "points.csv"
        path.write_text("\n".join(["x1,x2,class", *lines]), encoding="utf-8")
        return analyse(Document(open_source(path).project.document.dataset, ModelSpec(**settings)))

    return analysed


def step_of(analysis, key, exact=False):
    return next(step for step in derivation(analysis, View(exact=exact)) if step.key == key)


def value_of(symbol, step):
    """The last number or matrix of the first statement that gives the symbol a value."""
    last = next(sides[-1][-1] for sides in chains([*step.lines, *step.folds]) if sides and sides[0] == [symbol])
    return last.values if isinstance(last, Matrix) else last


def scatter(rows):
    return np.cov(np.transpose(rows)) * (len(rows) - 1)


# The loss table


def test_the_cells_of_the_textbook_get_its_risks_and_its_decision():
    model = genclf.fit(genclf.make_problem(CELLS), ModelSpec(notation="dhs", loss=[[0, 6], [1, 0]]))
    assert model.risk([["odd"]])[0] == pytest.approx([12 / 11, 9 / 11])
    assert model.predict([["odd"]])[0] == "abnormal"
    text = plain_text(probe_content(model, np.zeros(1)))
    assert re.search(r"R\(α₁ \| x\).* 1\.09", text)
    assert re.search(r"R\(α₂ \| x\).* 0\.818", text)


def test_another_notation_turns_the_table_round_and_keeps_its_meaning():
    problem = genclf.make_problem(CELLS)
    ours = ModelSpec(loss=[[0, 1], [6, 0]], reject=0.9)
    first, second = (genclf.fit(problem, spec) for spec in (ours, ours.changed(notation="dhs")))
    assert np.array_equal(first.decision.losses, second.decision.losses)
    assert loss_grid(first).header == ["true class ↓  decision →", "normal", "abnormal", "Decline"]
    assert loss_grid(second).header == ["decision ↓  true class →", "normal (ω₁)", "abnormal (ω₂)"]
    assert loss_grid(second).rows == [["normal (α₁)", 0, 6], ["abnormal (α₂)", 1, 0], ["Decline (α₃)", 0.9, 0.9]]


def test_only_the_flag_turns_the_loss_flag_round(tmp_path, capsys):
    def risk(*arguments):
        assert run(["fit", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)["bayes_risk"]

    problem = tmp_path / "cells.toml"
    project = tmp_path / "cells.genclf"
    genclf.write_problem(genclf.make_problem(CELLS), problem)
    least = 0.9 * 0.2 * 1 + 0.1 * 0.6 * 6  # an odd cell is called abnormal, and a plain one normal
    assert risk(problem, "--notation", "dhs", "--loss", "0,6;1,0", "-o", project) == pytest.approx(least)
    assert risk(problem, "--loss", "0,1;6,0") == pytest.approx(least)
    assert risk(project, "--loss", "0,1;6,0") == pytest.approx(least)
    assert risk(project, "--notation", "genclf") == pytest.approx(least)


def test_the_threshold_is_on_the_log_odds_of_the_positive_class(points):
    analysis = points(FIRST, SECOND, loss=[[0, 1], [6, 0]], positive="q")
    boundary = log_odds_content(analysis.model, analysis.model.pair)[-1]
    assert boundary.terms[-1] == pytest.approx(-math.log(6))
    assert value_of(Symbol("z"), step_of(analysis, "risk")) == pytest.approx(-math.log(6))


# The symbols


@pytest.mark.parametrize(
    "settings",
    [{"loss": "0,6;1,0"}, {"shared": False}, {"model": "naive-bayes"}, {"model": "logistic"}, {"model": "kernel"}],
    ids=str,
)
def test_no_page_keeps_our_letters(points, settings):
    analysis = points(FIRST, SECOND, notation="dhs", **settings)
    model = analysis.model
    pages = [*derivation_content(analysis, View()), *log_odds_content(model), *probe_content(model, np.ones(2))]
    text = plain_text(pages).replace("S_b", "").replace(r"\mathrm{b}", "")
    assert "ω₁" in text
    assert not re.findall(r".*(?:(?<![A-Za-z])C|(?<![A-Za-z\\])b)(?![A-Za-z]).*", text)


def test_a_class_keeps_a_name_that_looks_like_a_symbol(points):
    model = points(FIRST, SECOND, THIRD, names=("C_1", "b", "ω3"), notation="dhs").model
    grid = next(element for element in per_class_content(model) if isinstance(element, Grid))
    assert {row[0] for row in grid.rows} == {"b (ω₁)", "C_1 (ω₂)", "ω3"}


def test_the_first_class_is_omega_1_even_if_the_second_is_positive(points):
    step = step_of(points(FIRST, SECOND, notation="dhs", positive="q"), "discriminant", exact=True)
    assert "g(x)=g₂(x)−g₁(x)=z=413/132x₁" in plain_text(step.lines).replace(" ", "")


def test_the_new_formulas_can_be_typeset(points):
    step = step_of(points(FIRST, SECOND, THIRD, notation="dhs"), "fisher")
    formulas = [element.latex for element in unfolded(list(step.folds)) if isinstance(element, Formula)]
    assert all(formula_drawings(latex, 12, "black") for latex in formulas)


# The discriminant functions


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("model", ["gaussian", "naive-bayes"])
def test_g_is_the_logarithm_of_prior_times_density_without_its_2_pi(points, model, exact):
    classes = FIRST, SECOND, THIRD
    shown = shown_model(points(*classes, model=model, shared=False), View(exact=exact))
    x = np.array([3.0, -1.0])
    for rows, line in zip(classes, discriminants_at(shown, x, (0, 1))[1:], strict=True):
        sigma = scatter(rows) / len(rows)
        density = multivariate_normal(np.mean(rows, axis=0), sigma if model == "gaussian" else np.diag(sigma))
        assert line.terms[-1] == pytest.approx(density.logpdf(x) + math.log(2 * math.pi * len(rows) / 10))


def test_with_one_sigma_g_is_linear(points):
    # Σ⁻¹ = 7/33 [[19/4, −1/2], [−1/2, 7]], and μ₁ = (2, 1)
    step = step_of(points(FIRST, SECOND, notation="dhs"), "discriminant", exact=True)
    assert plain_text(step.lines[:1]).replace(" ", "").strip() == "g₁(x)=21/11x₁+14/11x₂−28/11+ln(3/7)"


# Fisher's direction


@pytest.mark.parametrize("exact", [False, True])
def test_fishers_direction_for_two_classes(points, exact):
    analysis = points(FIRST, SECOND)
    step = step_of(analysis, "fisher", exact)
    within = scatter(FIRST) + scatter(SECOND)
    gap = np.mean(FIRST, axis=0) - np.mean(SECOND, axis=0)
    w = np.linalg.solve(within, gap)
    first, second = FIRST @ w, SECOND @ w
    criterion = (first.mean() - second.mean()) ** 2 / (3 * first.var() + 4 * second.var())

    assert value_of(Symbol("S", "w"), step).astype(float) == pytest.approx(within)
    assert value_of(Symbol("S", "b"), step).astype(float) == pytest.approx(np.outer(gap, gap))
    assert value_of(Symbol("w", above="*"), step).astype(float) == pytest.approx(w)
    assert step.lines[-1].terms[2] == pytest.approx((first.mean() + second.mean()) / 2)
    assert step.lines[-1].terms[-1] == pytest.approx(criterion)
    assert isinstance(step.lines[-1].terms[-1], Fraction) == exact
    assert "LDA's w is 7 times" in plain_text(list(step.folds))
    assert analysis.model.contrast().w == pytest.approx(7 * w)


def test_a_shrunk_model_is_not_said_to_have_fishers_direction(points):
    assert "need not be" in plain_text(list(step_of(points(FIRST, SECOND, shrinkage=0.5), "fisher").folds))


def test_three_classes_have_the_eigenvectors(points):
    classes = FIRST, SECOND, THIRD
    within = sum(map(scatter, classes))
    between = scatter(np.vstack(classes)) - within
    values, vectors = eigh(between, within)
    step = step_of(points(*classes), "fisher", exact=True)
    assert value_of(Symbol("S", "b"), step).astype(float) == pytest.approx(between)
    assert step.lines[-1].terms[2] == pytest.approx(values[-1])
    assert abs(step.lines[-1].terms[-1].values @ vectors[:, -1]) == pytest.approx(np.linalg.norm(vectors[:, -1]))


def test_given_covariances_stand_for_the_scatters():
    classes = {
        "p": {"mean": [2, 0], "covariance": [[1, "1/2"], ["1/2", 1]]},
        "q": {"mean": [2, 2], "covariance": [[1, "-1/2"], ["-1/2", 1]]},
    }
    problem = genclf.make_problem(classes)
    step = step_of(analyse(ProblemDocument(problem.dataset(), problem=problem)), "fisher", exact=True)
    assert value_of(Symbol("w", above="*"), step).tolist() == [0, -1]
    assert step.lines[-1].terms[2] == -1


def test_a_singular_scatter_has_no_direction(points):
    step = step_of(points([[0, 0], [1, 1]], [[3, 0], [5, 2]]), "fisher", exact=True)
    assert "no inverse" in step.words


@pytest.mark.parametrize(
    ("names", "notation", "weights"),
    [
        (("p", "q"), "dhs", r"w=\Sigma^{-1}(\mu_2-\mu_1)"),
        (("0", "1"), "genclf", r"w=\Sigma^{-1}(\mu_1-\mu_0)"),
        (("1", "12"), "genclf", r"w=\Sigma^{-1}(\mu_{12}-\mu_{1})"),
        (("p", "q"), "genclf", r"w=\Sigma^{-1}(\mu_1-\mu_2)"),
    ],
)
def test_general_formulas_carry_the_numbers_of_the_pair(points, names, notation, weights):
    analysis = points(FIRST, SECOND, names=names, notation=notation, positive=names[1], shared=True)
    content = list(unfolded(derivation_content(analysis, View())))
    formulas = [element.latex for element in content if isinstance(element, Formula)]
    assert weights in formulas
    assert r"S_k=d_1d_1^{T}+\cdots+d_nd_n^{T}" in formulas
    assert "#" not in "".join(formulas)
    goes_by_names = names[0] == "p" and notation == "genclf"
    assert ("read q for C₁" in plain_text(content)) == ("In them, read" in plain_text(content)) == goes_by_names
