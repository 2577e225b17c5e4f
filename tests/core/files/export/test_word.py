"""Word documents, and mathematics on its way to a word processor."""

import re
import tomllib
from fractions import Fraction
from zipfile import ZipFile

import docx
import numpy as np
import pytest
from lxml import etree

from core.cli.main import run
from core.content.clipboard import lone_equation, rich_text
from core.content.elements import (
    Equation,
    Fold,
    Formula,
    Grid,
    Heading,
    MarkdownText,
    Matrix,
    Name,
    Paragraph,
    Ratio,
    Struck,
    Symbol,
)
from core.content.html import Html
from core.content.notes import formulas_in
from core.content.office_math import displayed_math, formula_math
from core.files.export.formats import Tab, export
from core.resources import RESOURCES

NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
}
HALF = Equation([Ratio(3, 6), "=", Fraction(1, 2)])
TEXT_WIDTH = 9400  # twips, between the margins of A4


def text_of_html(page):
    """Without its spaces."""
    return "".join("".join(etree.HTML(page).itertext()).split())


def word_file(tmp_path, *content):
    export(tmp_path / "tab.docx", Tab("Title", content))
    return docx.Document(tmp_path / "tab.docx")


def outline(element):
    """An equation's structures and texts, such as f(num(3) den(6))."""

    def of(node):
        name = etree.QName(node).localname
        if name == "r":
            return node.findtext("m:t", namespaces=NAMESPACES).strip("\u2009\u200b")
        parts = [of(child) for child in node if not child.tag.endswith("Pr")]
        return f"{name}({' '.join(filter(None, parts))})"

    (line,) = displayed_math(element, room=100)
    declarations = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
    return of(etree.fromstring(f"<math {declarations}>{line.math.xml}</math>")).removeprefix("math(")[:-1]


@pytest.mark.parametrize(
    ("element", "expected"),
    [
        (HALF, "f(num(3) den(6)) = f(num(1) den(2))"),
        (Equation([Symbol("μ", "ham", "T")]), "sSubSup(e(μ) sub(ham) sup(T))"),
        (Equation(["(", Symbol("x"), "−", 2, ")", "²"]), "sSup(e(d(e(x − 2))) sup(2))"),
        (Equation([Matrix(np.array([[1, 2], [3, 4]], dtype=object))]), "d(e(m(mr(e(1) e(2)) mr(e(3) e(4)))))"),
        (Equation([Struck([Symbol("a")]), "+", 1]), "borderBox(e(a)) + 1"),
        (Equation([Symbol("∑", "i", "n"), Symbol("x"), "=", 1]), "nary(sub(i) sup(n) e(x)) = 1"),
        (Equation([Name("P(C₁ | x)")]), "P d(e(sSub(e(C) sub(1)) | x))"),
        (Formula(r"\sqrt{2} \sum_k a b + c"), "rad(deg() e(2)) nary(sub(k) sup() e(a b)) + c"),
        (Formula(r"\ln |A|^2"), "ln sSup(e(d(e(A))) sup(2))"),
        (Formula(r"\begin{bmatrix} a \end{bmatrix}^T \hat\mu"), "sSup(e(d(e(m(mr(e(a)))))) sup(T)) acc(e(μ))"),
    ],
)
def test_an_equation_keeps_its_structure_in_word(element, expected):
    assert outline(element) == expected


def test_a_long_sum_is_broken_into_lines_that_fit_and_loses_no_term():
    terms = [term for k in range(100, 140) for term in ("+", k, Name("weight"))]
    lines = displayed_math(Equation([Symbol("z"), "=", *terms[1:]]), room=30)
    numbers = [re.findall(r">(\d+)<", line.math.xml) for line in lines]
    assert [int(number) for line in numbers for number in line] == list(range(100, 140))
    assert max(map(len, numbers)) <= 6  # each term has ten characters of half an em


def test_every_formula_of_the_lessons_is_an_equation_in_word():
    def texts(value):
        if isinstance(value, dict):
            value = list(value.values())
        if isinstance(value, list):
            return [text for each in value for text in texts(each)]
        return [value] if isinstance(value, str) and "$" in value else []

    lessons = [tomllib.loads(path.read_text("utf-8")) for path in (RESOURCES / "lessons").glob("*.toml")]
    formulas = {latex for text in texts(lessons) for latex in formulas_in(text)}
    assert formulas and [latex for latex in formulas if formula_math(latex) is None] == []


def test_notes_keep_their_emphasis_and_formulas_and_a_broken_formula_stays_as_typed(tmp_path):
    notes = word_file(tmp_path, MarkdownText(r"**Mind** $\frac{a}{b}$ and $\frac{1}$")).paragraphs[1]
    assert [piece.text for piece in notes.runs if piece.bold] == ["Mind"]
    assert len(notes._element.xpath("m:oMath/m:f")) == 1 and notes.text.endswith(r"$\frac{1}$")


def test_a_question_and_its_choices_stay_on_one_page(tmp_path):
    paragraphs = word_file(tmp_path, MarkdownText("Look.\n\nWhich way?\n\nA. Up  \nB. Down")).paragraphs
    text, question, choices = (one.paragraph_format for one in paragraphs[1:4])
    assert question.keep_with_next and choices.keep_together and not text.keep_with_next


def test_a_wide_table_is_cut_to_the_page_with_its_header_and_first_column_repeated(tmp_path):
    names = [f"feature{j}" for j in range(30)]
    tables = word_file(tmp_path, Grid(["class", *names], [["ham", *[1 / 3] * 30]])).tables
    assert [cell.text for table in tables for cell in table.rows[0].cells[1:]] == names
    for table in tables:
        assert sum(column.width.twips for column in table.columns) <= TEXT_WIDTH + len(table.columns)
        assert table.rows[0]._element.xpath("w:trPr/w:tblHeader") and table.style.name == "Three Rules"
        name, number = table.rows[1].cells[:2]
        assert (name.text, number.text, number.paragraphs[0].alignment.name) == ("ham", "0.333", "RIGHT")


def test_markup_and_control_characters_in_a_name_stay_text(tmp_path):
    name = "<w:p>&\x01好"
    equation = Equation([Symbol("μ", name), "=", Name(name)])
    document = word_file(tmp_path, Heading(name), Fold(name, [Paragraph(name), equation]), Grid([name], [[equation]]))
    shown = "<w:p>&\ufffd好"
    styles = [(each.style.name, each.text) for each in document.paragraphs[1:4]]
    assert styles == [("Heading 1", shown), ("Heading 2", shown), ("Body Text", shown)]
    assert document.element.xpath("//m:t/text()").count(shown) == 4


def test_a_report_is_on_a4_with_its_figure_and_page_numbers_and_names_no_author(tmp_path, capsys):
    path = tmp_path / "report.docx"
    assert run(["fit", "example:two-clouds", "--sections", "figure,working", "-o", str(path)]) == 0
    document = docx.Document(path)
    (section,) = document.sections
    assert (round(section.page_width.mm), round(section.page_height.mm)) == (210, 297)
    assert "PAGE" in section.footer._element.xml
    assert 80 < document.inline_shapes[0].width.mm < 166
    styles = {each.style.name for each in document.paragraphs}
    assert {"Title", "Heading 1", "Caption", "Equation"} <= styles and "Code" not in styles  # that of raw LaTeX
    with ZipFile(path) as file:
        assert [name for name in file.namelist() if name.startswith("docProps")] == ["docProps/core.xml"]
        assert not re.search(b"creator|ModifiedBy|python-docx", file.read("docProps/core.xml"))


@pytest.mark.parametrize("render", [Html(), rich_text])
@pytest.mark.parametrize(
    ("element", "read"),
    [
        (HALF, "3/6=1/2"),
        (Equation([2.5e-9]), "2.50×10^−9"),
        (Equation([Matrix(np.array([[1, 2], [3, 4]], dtype=object))]), "[1,2;3,4]"),
    ],
)
def test_html_reads_rightly_where_mathml_is_unknown(render, element, read):
    assert text_of_html(render([element])) == read


def test_a_copied_formula_brackets_its_numerator_where_mathml_is_unknown():
    copied = [Formula(r"\frac{a + b}{2}")]
    assert text_of_html(rich_text(copied)) == "(a+b)/2"
    assert etree.fromstring(lone_equation(copied)).find(".//{http://www.w3.org/1998/Math/MathML}mfrac") is not None


def test_a_copied_table_has_three_rules_and_gives_a_spreadsheet_every_digit_and_no_formula():
    rows = etree.HTML(rich_text([Grid(["a", "b"], [["=1+1", 1 / 3], ["c", 1], ["d", 2]])])).findall(".//tr")
    rules = [re.findall("border-(top|bottom)", row[0].get("style")) for row in rows]
    assert rules == [["top", "bottom"], [], [], ["bottom"]]
    name, third = rows[1]
    assert ("".join(third.itertext()), float(third.get("x:num"))) == ("0.333", 1 / 3)
    assert "mso-number-format:'@'" in name.get("style")
