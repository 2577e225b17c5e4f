"""Users' names in LaTeX and Markdown."""

import re
import shutil
import subprocess

import pytest

from core.content.elements import Equation, Formula, Grid, Heading, Name, Paragraph, Symbol
from core.content.latex import latex, latex_document
from core.content.markdown import markdown_document
from core.files.export.formats import export
from core.files.export.tabs import Tab


def everywhere(name):
    equation = Equation([Symbol("μ", name), "=", Name(name)])
    return [Heading(name), Paragraph(name), equation, Grid([name, name], [[name, equation]])]


def markdown(*content):
    return markdown_document("t", {"s": list(content)}).removeprefix("# t\n\n## s\n\n").strip()


@pytest.mark.parametrize(
    ("name", "spelt"),
    [
        ("β≥1", r"$\beta$$\ge$1"),
        ("ά", r"$\acute{\alpha}$"),
        ("x\u0304", r"$\bar{\text{x}}$"),
        ("CO₃", "CO${}_{3}$"),
        ("㎏", "kg"),
        ("Gro\u0308ße", "Größe"),
    ],
)
def test_greek_signs_and_accents_need_no_package(name, spelt):
    assert latex([Paragraph(name)]) == spelt + "\n"


@pytest.mark.parametrize(
    ("name", "engine", "needed"),
    [
        ("Ирис", "pdfLaTeX", r"\usepackage[T2A]{fontenc}"),
        ("鸢尾花", "XeLaTeX", r"\usepackage{ctex}"),
        ("Việt", "XeLaTeX", r"\usepackage{fontspec}"),
        ("鸢尾花 Ирис", "XeLaTeX", r"\setmainfont{CMU Serif}"),
    ],
)
def test_a_document_loads_what_its_script_needs_and_a_fragment_names_it(name, engine, needed):
    preamble, body = latex_document("t", {"s": everywhere(name)}).split(r"\begin{document}")
    assert preamble.startswith(f"% !TeX program = {engine.lower()}\n") and needed in preamble and name in body
    comments = "".join(re.findall("(?m)^%.*", latex(everywhere(name))))
    assert engine in comments and needed in comments


def test_a_character_that_latex_cannot_set_is_written_as_its_number_and_reported(tmp_path):
    (notice,) = export(tmp_path / "t.tex", Tab("s", [Paragraph("aกb")]))
    assert notice.code == "missing-glyph" and "ก" in notice.message
    assert r"a\texttt{[U+0E01]}b" in (tmp_path / "t.tex").read_text("utf-8")
    assert latex([Paragraph("aกb")]).startswith(f"% {notice.message}\n")
    assert export(tmp_path / "t.tex", Tab("s", [Paragraph("[U+0E01]")])) == []


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
def test_a_fragment_compiles_with_amsmath_alone(tmp_path):
    fragment = latex(everywhere('Ελλάδα ≥ 5 µg ±é ą "ð" a_b% $x$ <b> `|\\ ก'))
    source = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{fragment}\end{{document}}"
    (tmp_path / "t.tex").write_text(source, "utf-8")
    subprocess.run(["pdflatex", "-interaction=nonstopmode", "t.tex"], cwd=tmp_path, check=True, capture_output=True)
    assert b"Missing character" not in (tmp_path / "t.log").read_bytes()


def test_markdown_has_its_equations_in_math_fences():
    assert markdown(Formula(r"a \\ b")) == "```math\na \\\\ b\n```"


def test_markdown_keeps_special_signs_outside_the_text_of_an_equation():
    lines = markdown(Equation([Name("a_b%|<\\\n```中")])).splitlines()
    assert lines[1:-1] == [
        r"\,\text{a}{\_}\text{b}{\%}\text{|}{\lt}{\backslash}\text{ }" + r"{\grave{\ }}" * 3 + r"\text{中}"
    ]


def test_a_symbol_in_a_markdown_table_is_text_that_cannot_end_its_cell():
    table = markdown(Grid(["a", "b"], [[Equation([Symbol("μ", "a|_b")]), 1]]))
    assert table.splitlines()[-1] == r"| μ<sub>a\|\_b</sub> | 1 |"


@pytest.mark.parametrize(("words", "escaped"), [("---", r"\---"), ("1.", r"1\."), ("- a", r"\- a"), ("-1", "-1")])
def test_a_markdown_paragraph_does_not_become_a_rule_or_a_list(words, escaped):
    assert markdown(Paragraph(words)) == escaped
