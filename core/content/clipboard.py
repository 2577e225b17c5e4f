"""Content as rich text for the clipboard: HTML for any word processor or spreadsheet, and MathML for an equation."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from html import escape
from itertools import zip_longest
from xml.etree.ElementTree import tostring

from .elements import Bar, Cell, Content, Element, Equation, Fold, Formula, Grid, Heading, Paragraph
from .mathml import MathMl, formula_tree, with_linear_form
from .numbers import DIGITS
from .plain import cell_text, cell_value, is_text_column
from .sums import round_terms

MOST_CELLS = 20_000  # a larger table is for a spreadsheet, which takes the plain text
MATRIX_LIMIT = 8  # rows and columns of a matrix

_MATH = '<math xmlns="http://www.w3.org/1998/Math/MathML"'
_THICK = "1.5pt solid black"
_THIN = "0.5pt solid black"


def rich_text(content: Content, digits: int = DIGITS) -> str:
    """Empty unless it has a table or an equation: words and single numbers should look like the text that they join.

    A fold stands for its title alone.
    """
    grids = [element for element in content if isinstance(element, Grid)]
    if sum(len(row) for grid in grids for row in grid.rows) > MOST_CELLS:
        return ""
    if not grids and not any(isinstance(element, Equation | Formula) for element in content):
        return ""
    body = "".join(_element(element, digits) for element in content)
    head = '<head><meta charset="utf-8"></head>'
    return f'<html xmlns:x="urn:schemas-microsoft-com:office:excel">{head}<body>{body}</body></html>'


def lone_equation(content: Content, digits: int = DIGITS) -> str:
    """Its MathML, if the content is one equation and nothing else. Otherwise empty."""
    if len(content) != 1 or not isinstance(content[0], Equation | Formula):
        return ""
    return _mathml(content[0], digits).replace("<math", _MATH, 1)


def _mathml(element: Equation | Formula, digits: int) -> str:
    """Empty for a formula that cannot be typeset."""
    if isinstance(element, Equation):
        return MathMl(digits, MATRIX_LIMIT).inline(round_terms(element.terms, digits))
    tree = formula_tree(element.latex)
    return "" if tree is None else tostring(tree, encoding="unicode")


def _math_html(element: Equation | Formula, digits: int) -> str:
    mathml = _mathml(element, digits)
    if not mathml and isinstance(element, Formula):
        return escape(element.latex)
    return with_linear_form(mathml).replace("<math", _MATH, 1)


def _element(element: Element, digits: int) -> str:
    if isinstance(element, Equation | Formula):
        return f"<p>{_math_html(element, digits)}</p>"
    if isinstance(element, Grid):
        return _table(element, digits)
    if isinstance(element, Heading):
        return f"<p><b>{escape(element.text)}</b> {escape(element.remark)}</p>"
    if isinstance(element, Fold):
        return f"<p><b>{escape(element.title)}</b></p>"
    return f"<p>{escape(element.text)}</p>" if isinstance(element, Paragraph) else ""


def _table(grid: Grid, digits: int) -> str:
    """With three rules: at the top, under the header and at the bottom. Word takes them only from the cells."""
    columns = list(zip_longest(*grid.rows, fillvalue=""))
    sides = {j: "left" if is_text_column(column) else "right" for j, column in enumerate(columns)}
    bars = {j for j, column in enumerate(columns) if isinstance(column[0], Bar)}
    rows = [grid.header, *grid.rows] if grid.header else grid.rows
    lines = []
    for i, row in enumerate(rows):
        rules = f"border:none; border-top:{_THICK}; " if i == 0 else "border:none; "
        if i == len(rows) - 1:
            rules += f"border-bottom:{_THICK}; "
        elif i == 0 and grid.header:
            rules += f"border-bottom:{_THIN}; "
        cells = [_cell(cell, digits, sides.get(j, "left"), rules) for j, cell in enumerate(row) if j not in bars]
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f'<table cellspacing="0" cellpadding="4" style="border-collapse:collapse">{"".join(lines)}</table>'


def _cell(cell: Cell, digits: int, side: str, rules: str) -> str:
    """A spreadsheet prefers HTML to plain text, so a number has every digit in the attributes of Excel and Calc.

    Anything else is marked as text, which keeps a name such as =1+1 from being run, and 1-2 from becoming a date.
    """
    text = cell_text(cell, digits)
    value = _number_in(cell)
    pattern = "@" if value is None else _number_pattern(text)
    attributes = f'align="{side}" sdnum="1033;1033;{pattern}"'  # 1033 is English, the language of the pattern
    if value is not None:
        attributes += f' x:num="{value!r}" sdval="{value!r}"'
    shown = _math_html(cell, digits) if isinstance(cell, Equation) else escape(text)
    style = f"{rules}padding:2pt 6pt; mso-number-format:'{pattern}'"
    return f'<td {attributes} style="{style}"><p style="margin:0">{shown}</p></td>'


def _number_pattern(shown: str) -> str:
    """The number format in which a spreadsheet shows as many digits, such as 0.0% for 12.5%."""
    if "/" in shown:
        return "0/" + "#" * len(shown.partition("/")[2])
    decimals = re.search(r"\.([0-9]+)", shown)
    pattern = "0." + "0" * len(decimals[1]) if decimals else "0"
    if shown.endswith("%"):
        return pattern + "%"
    return pattern + "E+00" if "×" in shown or "e" in shown else pattern


def _number_in(cell: Cell) -> float | None:
    """The Data tab gives its numbers as texts. One with a leading zero, such as 007, is a name."""
    value = cell_value(cell)
    if isinstance(value, str) and re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+]?[0-9]+)?", value):
        value = float(value)
    if isinstance(value, int | float | Fraction) and math.isfinite(value):
        return float(value)
    return None
