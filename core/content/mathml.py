"""Mathematics as MathML: for web pages and the clipboard, and as the step before Word's equations."""

from __future__ import annotations

import re
from html import unescape
from xml.etree.ElementTree import Element as Node

from ..libraries import latex_converter
from .formulas import LONGEST_FORMULA, with_bold_sigma

_LEAST_CHILDREN = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "munder": 2, "mover": 2, "msubsup": 3, "munderover": 3}


def formula_tree(latex: str) -> Node | None:
    """A formula's MathML. None if it cannot be typeset, as when a fraction lacks its denominator."""
    if len(latex) > LONGEST_FORMULA:
        return None
    latex = re.sub(r"\\(begin|end)\s*\{aligned\}", r"\\\1{align*}", with_bold_sigma(latex))
    latex = re.sub(r"\\arg(?![A-Za-z])", r"\\operatorname{arg}", latex)
    try:
        tree = latex_converter.convert_to_element(latex)
    except Exception:  # the parser's errors have no common class
        return None
    tree.attrib.clear()
    for node in tree.iter():
        node.text = unescape(node.text or "")  # the parser leaves character references in the text
        is_unknown_command = node.tag == "mi" and re.match(r"\\[A-Za-z]", node.text)
        if is_unknown_command or len(node) < _LEAST_CHILDREN.get(node.tag, 0):
            return None
    return tree
