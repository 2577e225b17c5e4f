"""Mathematics as MathML: for web pages and the clipboard, and as the step before Word's equations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape, unescape
from itertools import pairwise
from xml.etree.ElementTree import Element as Node
from xml.etree.ElementTree import SubElement, fromstring, tostring

from ..libraries import latex_converter
from .elements import (
    CLOSING,
    FUNCTIONS,
    GAP,
    LARGE_OPERATORS,
    OPENING,
    RELATIONS,
    Matrix,
    Name,
    Ratio,
    Struck,
    Symbol,
    Term,
    is_sign_of_number,
)
from .formulas import LONGEST_FORMULA, variable, with_bold_sigma, with_variables
from .numbers import Numeral, entries, figure, ratio_figure

_STRIKE = "background:linear-gradient(to top left, #0000 calc(50% - 1px), #c0392b, #0000 calc(50% + 1px))"
_PARTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "munder": 2, "mover": 2, "msubsup": 3, "munderover": 3}
_GAP_WIDTH = "1.5em"  # between two statements


def xml_safe(text: str) -> str:
    """XML cannot hold control characters or halves of a pair, and Word refuses a file that has one."""
    text = re.sub(r"[\t-\r]", " ", text)
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


@dataclass(frozen=True)
class MathMl:
    digits: int
    most: int  # rows and columns of a matrix

    def inline(self, terms: Sequence[Term], continued: bool = False) -> str:
        """`continued` says that a sign at its start joins it to an earlier piece."""
        return xml_safe(f"<math>{self._row(terms, continued)}</math>")

    def _row(self, terms: Sequence[Term], continued: bool = False) -> str:
        """Each pair of brackets is a row of its own, so that it grows only with what it holds."""
        parts = []
        depth = 0
        for at, term in enumerate(terms):
            if not isinstance(term, str):
                parts.append(self._term(term))
            elif term in OPENING:
                parts.append(f"<mrow><mo>{term}</mo>")
                depth += 1
            elif term in CLOSING and depth:
                parts.append(f"<mo>{term}</mo></mrow>")
                depth -= 1
            elif term in ("+", "−"):
                form = "prefix" if is_sign_of_number(terms, at) and (at > 0 or not continued) else "infix"
                parts.append(f'<mo form="{form}">{term}</mo>')
            else:
                parts.append(self._operator(term))
        return f"<mrow>{''.join(parts)}{'</mrow>' * depth}</mrow>"

    def _operator(self, term: str) -> str:
        if term == GAP:
            return f'<mspace width="{_GAP_WIDTH}"></mspace>'
        if term == "½":
            return '<mfrac displaystyle="false"><mn>1</mn><mn>2</mn></mfrac>'
        if term in FUNCTIONS:
            return f'<mo lspace="0.17em" rspace="0.17em">{term}</mo>'
        if len(term) > 1 or term.isalnum():
            return _words(with_variables(term))
        return f'<mo stretchy="false">{escape(term)}</mo>'

    def _term(self, term: Term) -> str:
        assert not isinstance(term, str)
        if isinstance(term, Symbol):
            return _symbol(term)
        if isinstance(term, Name):
            return f'<mspace width="0.17em"></mspace>{_words(with_variables(term.text))}'
        if isinstance(term, Struck):
            return f'<mrow class="struck" style="{_STRIKE}">{self._row(term.terms)}</mrow>'
        if isinstance(term, Matrix):
            return self._matrix(term)
        if isinstance(term, Ratio):
            return _number(ratio_figure(term, self.digits))
        return _number(figure(term, self.digits))

    def _matrix(self, matrix: Matrix) -> str:
        cell = '<mtd style="text-align:right; text-align:-webkit-right; padding:.15em .35em">{}</mtd>'
        rows = []
        for row in entries(matrix, self.digits, self.most):
            cells = "".join(cell.format(_number(entry)) for entry in row)
            rows.append(f"<mtr>{cells}</mtr>")
        return f"<mrow><mo>[</mo><mtable>{''.join(rows)}</mtable><mo>]</mo></mrow>"


def _words(words: str) -> str:
    return f"<mtext>{escape(words)}</mtext>"


def _symbol(symbol: Symbol) -> str:
    is_large = symbol.letter in LARGE_OPERATORS
    scripts = [_words(variable(script)) for script in (symbol.below, symbol.above) if script]
    if is_large:
        base = f"<mo>{symbol.letter}</mo>"
    elif len(symbol.letter) <= 1:
        base = f"<mi>{escape(variable(symbol.letter))}</mi>"
    elif scripts:
        base = _words(symbol.letter)
    else:
        base = _words(symbol.letter + "\u00a0")
    if not scripts:
        return base

    tag = "m"  # such as msub, msubsup or munderover
    if symbol.below:
        tag += "under" if is_large else "sub"
    if symbol.above:
        tag += "over" if is_large else "sup"
    return f"<{tag}>{base}{''.join(scripts)}</{tag}>"


def _number(number: Numeral) -> str:
    if "/" not in number.digits:
        digits = f"<mn>{number.digits.replace('-', '−')}</mn>"
        power = f"<mo>×</mo><msup><mn>10</mn><mn>{str(number.power).replace('-', '−')}</mn></msup>"
        return f"<mrow>{digits}{power}</mrow>" if number.power else digits
    above, below = number.digits.removeprefix("-").split("/")
    fraction = f"<mfrac><mn>{above}</mn><mn>{below}</mn></mfrac>"
    return f"<mrow><mo>−</mo>{fraction}</mrow>" if number.digits[0] == "-" else fraction


def formula_tree(latex: str) -> Node | None:
    """A formula's MathML. None if it cannot be typeset, as when a fraction lacks its denominator."""
    if len(latex) > LONGEST_FORMULA:
        return None
    latex = re.sub(r"\\(begin|end)\s*\{aligned\}", r"\\\1{align*}", with_bold_sigma(latex))
    latex = re.sub(r"\\arg(?![A-Za-z])", r"\\operatorname{arg}", latex)
    latex = re.sub(r"\\mathrm\s*(?=\{[A-Za-z]{2,}\})", r"\\operatorname", latex)  # a word, not a product of letters
    try:
        tree = latex_converter.convert_to_element(latex)
    except Exception:  # the parser's errors have no common class
        return None
    tree.attrib.clear()
    for node in list(tree.iter()):
        node.text = unescape(node.text or "")  # the parser leaves character references in the text
        is_unknown_command = node.tag == "mi" and re.match(r"\\[A-Za-z]", node.text)
        if is_unknown_command or len(node) < _PARTS.get(node.tag, 0):
            return None
        _group_base(node)
    return tree


def _group_base(node: Node) -> None:
    """The parser leaves a transposed matrix and its brackets as three parts, where MathML wants one base."""
    extra = len(node) - _PARTS.get(node.tag, len(node))
    if extra > 0:
        base = Node("mrow")
        base.extend(node[: extra + 1])
        node[: extra + 1] = [base]


# For word processors that do not know MathML

# What is written between the parts of a structure, when it is on one line
_SEPARATORS = {
    "mfrac": ("/",),
    "msub": ("_",),
    "munder": ("_",),
    "msup": ("^",),
    "msubsup": ("_", "^"),
    "munderover": ("_", "^"),
}


def with_linear_form(mathml: str) -> str:
    """A word processor that opens HTML drops the tags of MathML, which turns 3/6 into 36.

    So each "/", "^" and the like is added as an annotation. Whatever knows MathML hides those, and the rest show them.
    """
    if re.fullmatch("<math><mrow><mn>[^<]*</mn></mrow></math>", mathml):  # as most cells of a table are
        return mathml
    tree = fromstring(mathml)
    for node in list(tree.iter()):
        _annotate(node)
    return tostring(tree, encoding="unicode", short_empty_elements=False)


def _annotate(node: Node) -> None:
    if node.tag in _SEPARATORS:
        parts = [_bracketed(part) if _is_compound(part) else part for part in node]
        if node.tag != "mfrac":
            parts[0] = node[0]
        node[:] = map(_followed, parts, [*_SEPARATORS[node.tag], " "])
    elif node.tag == "msqrt":
        node[:] = [_followed(Node("mrow"), "√("), *node, _followed(Node("mrow"), ")")]
    elif node.tag == "mtable":
        cells = [(cell, "; " if cell is row[-1] else ", ") for row in node for cell in row]
        for cell, separator in cells[:-1]:
            cell.append(_followed(Node("mrow"), separator))
    elif node.tag == "mspace":
        node.tail = " "
    elif node.tag == "mrow":
        if len(node) and node[0].text in RELATIONS:
            node.text = node[0].tail = " "
        node[:] = [_followed(part, "\u2003\u2003") if part.get("width") == _GAP_WIDTH else part for part in node]
        for before, sign in pairwise(node):
            if sign.tag == "mo" and sign.text not in (*OPENING, *CLOSING):
                before.tail = sign.tail = " "  # MathML ignores space between its elements


def _is_compound(node: Node) -> bool:
    return sum(1 for inner in node.iter() if inner.text) > 1


def _bracketed(node: Node) -> Node:
    row = Node("mrow")
    row.extend([_followed(Node("mrow"), "("), _followed(node, ")")])
    return row


def _followed(node: Node, text: str) -> Node:
    """The node, with a text after it that is hidden wherever MathML is understood."""
    annotated = Node("semantics")
    annotated.append(node)
    SubElement(annotated, "annotation").text = text
    return annotated
