import re

import pytest

from core.content.formulas import checked_formula
from core.content.notes import notes_html, notes_latex


def html(source):
    return notes_html(source, lambda latex: "[formula]")


def test_markdown_becomes_emphasis_lists_and_formulas():
    source = "Find **w** for $\\mu_1$:\n\n3. first\n4. second\n\n$$x^2$$"
    assert "<strong>w</strong> for [formula]" in html(source) and '<ol start="3"' in html(source)
    tex = notes_latex(source)
    assert r"Find \textbf{w} for $\textstyle \mu_1$:" in tex and r"\item[4.] second" in tex and r"\[ x^2 \]" in tex


def test_prices_are_not_formulas():
    assert "$5 or $10" in html("It costs $5 or $10.")


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script>",
        "<img src='http://example.invalid/a'>",
        "![a](http://example.invalid/a)",
        "[a](javascript:alert(1)) <http://example.invalid>",
        "```html onload=a\n<b>\n```",
    ],
)
def test_notes_can_hold_no_script_image_or_link(source):
    assert set(re.findall(r"<(\w+)", html(source))) <= {"p", "pre"}


@pytest.mark.parametrize(
    "formula",
    [
        r"\input{secret}",
        r"\def\a{\a}\a",
        r"^^5cinput{secret}",
        r"\href{http://example.invalid}{a}",
        r"\begin{filecontents}{a}\end{filecontents}",
        r"\end{document}",
        "a} {b",
        r"\left( a",
        "a % b",
        "a & b",
        "{" * 50 + "a" + "}" * 50,
    ],
)
def test_a_formula_that_is_not_plain_mathematics_stays_text(formula):
    assert checked_formula(formula) is None
    assert notes_latex(f"${formula}$").startswith(r"\$")


def test_greek_letters_and_matrices_are_mathematics():
    assert checked_formula(r"Σ=\begin{bmatrix}1&0\\0&1\end{bmatrix}") == r"\Sigma =\begin{bmatrix}1&0\\0&1\end{bmatrix}"


def test_a_bar_inside_a_formula_does_not_end_its_cell():
    source = "| $P(C|x)$ | $\\|w\\|$ |\n|--|--|\n| $5 | $6 |\n|$7|$8|\n| `$a|b$` | c |"
    cells = re.findall(r"<t[hd]>(.*?)</t[hd]>", notes_html(source, lambda latex: latex.removeprefix("\\textstyle ")))
    assert cells == ["P(C|x)", r"\|w\|", "$5", "$6", "$7", "$8", "<code>$a|b$</code>", "c"]
