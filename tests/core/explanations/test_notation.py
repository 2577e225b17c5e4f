"""Every page names a class and a feature in one way, and rounds in one way."""

import re
from dataclasses import replace

import numpy as np
import pytest

from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Document, Scheme, View
from core.content.elements import Equation, Grid, Matrix, Name, Percent, unfolded
from core.content.html import Html
from core.content.latex import latex
from core.content.markdown import markdown_document
from core.content.numbers import DIGITS, entries, feature_symbol, number, setting, shorter_forms
from core.content.pages import as_content
from core.content.plain import cell_text, cell_value, plain_text
from core.content.sums import round_terms
from core.explanations.fractions import shown_model
from core.explanations.pages.compare import comparison_content
from core.explanations.pages.evaluate import model_page
from core.explanations.pages.parameters import log_odds_content
from core.explanations.pages.probe import probe_content
from core.explanations.pages.readout import readout
from core.explanations.pages.rows import AnsweredRows
from core.explanations.pages.summary import parameter_content
from core.explanations.pages.working import derivation, derivation_content
from tests.making import EVERY_MODEL, clouds, drawing, scene_of, table

BARE_CLASS = re.compile(r"\b[PpR]\(-?\d+( \| x)?\)|\| -?\d+\)")  # such as P(1), P(1 | x) and p(x | 1)
LONG_NAMES = np.array(["setosa", "versicolor", "virginica"])


def pages(document, exact=False):
    """The Model, Probe and Working tabs, with every fold open."""
    analysis = analyse(document)
    view = View(exact=exact)
    model = shown_model(analysis, view)
    probe = probe_content(model, np.ones(len(model.inputs)))
    return list(unfolded([*parameter_content(model), *probe, *derivation_content(analysis, view)]))


def terms_in(content):
    cells = [cell for grid in content if isinstance(grid, Grid) for row in (grid.header, *grid.rows) for cell in row]
    return [term for equation in (*content, *cells) if isinstance(equation, Equation) for term in equation.terms]


def decimals_in(equation):
    """As the window shows them."""
    shown = []
    for term in round_terms(equation.terms, DIGITS):
        if isinstance(term, Matrix):
            shown += [str(entry) for row in entries(term, DIGITS, 12) for entry in row]
        else:
            shown.append(cell_text(Equation([term]), DIGITS))
    return re.findall(r"\d+\.\d+", " ".join(shown))


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_with_one_feature_no_number_stands_in_brackets(name):
    X, y = clouds(30, 1, 2)
    for exact in (False, True):
        terms = terms_in(pages(table(X.round(1), y, EVERY_MODEL[name]), exact))
        assert len(terms) > 30
        assert not [term for term in terms if isinstance(term, Matrix)]


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_no_page_has_a_bare_number_for_a_class_or_x1_in_an_equation(name):
    X, y = clouds(40, 2, 2)
    for labels in (y + 1, LONG_NAMES[y]):
        content = pages(table(X, labels, replace(EVERY_MODEL[name], costs={str(labels[0]): 2})))
        assert not BARE_CLASS.search(plain_text(content))
        assert not [term for term in terms_in(content) if isinstance(term, Name) and re.search(r"x\d", term.text)]


def test_counted_columns_and_products_follow_the_same_notation():
    X, y = clouds(40, 2, 2)
    counted = plain_text(pages(table(X > 0, y + 1, ModelSpec(model="naive-bayes", categorical=["x1", "x2"]))))
    assert re.search(r"P\(x₁ = \w+ \| C₂\)", counted) and not BARE_CLASS.search(counted)
    squared = plain_text(log_odds_content(analyse(table(X, y, ModelSpec(degree=2))).model)[-1:])
    assert "x₁²" in squared and "x₁ x₂" in squared


def test_a_feature_keeps_its_subscript_when_others_are_left_out():
    X, y = clouds(40, 2, 2)
    text = plain_text(pages(Document(Dataset.from_arrays(X, y, ["x2", "x5"]), ModelSpec(shared=False))))
    assert "x₅²" in text and "x₁" not in text


def test_the_working_says_which_class_each_symbol_stands_for():
    X, y = clouds(40, 2, 3)
    text = plain_text(derivation_content(analyse(table(X, LONG_NAMES[y])), View(pair=(1, 2)), "priors"))
    assert "C₁ = setosa, C₂ = versicolor, C₃ = virginica" in text and "In them, read" not in text


def test_a_class_called_2_is_never_c1():
    X, y = clouds(40, 2, 3)
    model = analyse(table(X, np.array(["2", "3", "4 or more"])[y])).model
    assert "P(C₂) = " + number((y == 0).mean()) in plain_text(parameter_content(model))


def test_the_status_bar_the_axes_and_the_data_tab_use_the_notation_but_a_spreadsheet_does_not():
    scene = scene_of(drawing([(1, 1), (2, 3), (3, 2)], [(0, 2), (-1e-7, 0), (-1, 4)]))
    rows = AnsweredRows(scene.analysis, scene.analysis.predictions)
    assert scene.plane.titles == ("x₁", "x₂")
    assert re.fullmatch(r"x = \(−1, 2\) +P\(C₁ \| x\) = \S+ +P\(C₂ \| x\) = \S+", readout(scene, np.array([-1.0, 2.0])))
    assert (rows.titles[2:], rows.headings[2:]) == (
        ["P(C₁ | x)", "P(C₂ | x)", "x1", "x2", "typicality", "note"],
        ["P(1)", "P(2)", "x1", "x2", "typicality", "note"],
    )
    assert (rows.text(4, 4), rows.text(4, 4, exact=True)) == ("−1×10⁻⁷", "-1e-07")
    grid = comparison_content({"LDA": scene.analysis.model}, "1", "2")[1]
    assert list(map(cell_value, grid.header)) == ["", "w_1", "w_2", "b"]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("settings", [{}, {"model": "logistic", "l2": 1}])
def test_w_and_b_have_the_same_digits_in_every_tab_and_the_same_places_as_each_other(settings, seed):
    X, y = clouds(20, 2, 2, seed)
    analysis = analyse(table(X, y, ModelSpec(**settings)))
    model = analysis.model
    _form, line, boundary = (element for element in log_odds_content(model) if isinstance(element, Equation))
    coefficients = decimals_in(line)
    assert len({len(shown.partition(".")[2]) for shown in coefficients}) == 1
    assert decimals_in(boundary) == coefficients
    (row,) = comparison_content({"": model}, *model.classes)[1].rows
    assert decimals_in(Equation(row[1:])) == coefficients
    working = [shown for step in derivation(analysis, View()) for line in step.lines for shown in decimals_in(line)]
    assert set(coefficients[:2]) <= set(working)
    probed = decimals_in(probe_content(model, np.array([1.0, 2.0]), with_typicality=False)[-2])
    assert set(coefficients[:2]) <= set(probed)


def test_documents_have_the_digits_that_the_window_has():
    equation = Equation([Name("P(C₁ | x)"), "=", 2 / 3])
    for text in (Html()([equation]), latex([equation]), markdown_document("", {"": [equation]})):
        assert re.findall(r"0\.6\d+", text) == ["0.667"]
    assert "P(C_{1}|x)" in latex([equation]).replace(" ", "")


def test_an_error_rate_reads_the_same_in_its_sentence_and_in_its_table():
    X, y = clouds(60, 2, 2)
    analysis = analyse(table(X, y))
    rate = (analysis.model.posterior(X).argmax(axis=1) != y).mean()
    content = as_content(model_page(analysis, Scheme("train")).results)
    totals = next(grid for grid in content if getattr(grid, "name", "") == "totals")
    assert f"({rate:.1%})" in plain_text(content) and cell_text(totals.rows[0][1], DIGITS) == f"{rate:.1%}"
    assert cell_value(totals.rows[0][1]) == pytest.approx(rate)
    assert rf"{100 * rate:.1f}\%" in latex([totals])


@pytest.mark.parametrize(("share", "shown"), [(0, "0.0%"), (0.0004, "0.04%"), (0.9996, "99.96%"), (1, "100.0%")])
def test_a_few_rows_in_many_are_not_rounded_away(share, shown):
    assert number(Percent(share)) == shown


@pytest.mark.parametrize(("value", "shown"), [(0.5, "0.5"), (1 / 3, "1/3"), (1e-5, "1×10⁻⁵"), (-2.0, "−2")])
def test_a_setting_has_no_trailing_zeros(value, shown):
    assert setting(value) == shown


@pytest.mark.parametrize("name", ["max1", "x1a", "x1.5", "X1", "x1 score", "2x4"])
def test_a_name_that_only_resembles_x1_stays(name):
    assert feature_symbol(name) == name


def test_a_number_that_is_shortened_keeps_its_size():
    assert list(shorter_forms("−1.68×10⁻¹²³")) == ["−1.7×10⁻¹²³", "−2×10⁻¹²³", "…"]
    assert list(shorter_forms("12.345")) == ["12.34…", "12.3…", "12…", "…"]
    assert list(shorter_forms("1234567")) == ["…"]
