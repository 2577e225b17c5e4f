"""Content as GitHub's Markdown. Equations are in `math` fences, the one place where GitHub leaves TeX as it is."""

from __future__ import annotations

import re

from .elements import (
    Cell,
    Content,
    Element,
    Equation,
    Fold,
    Formula,
    Grid,
    Heading,
    Illustration,
    MarkdownText,
    ResultGrid,
    Symbol,
    Term,
)
from .latex import TexMath
from .numbers import DIGITS, LONGEST_RESULT, elided
from .plain import cell_text

# Renderers disagree on what these mean inside \text, and agree on these commands outside it.
_SIGNS = (
    {character: rf"\{character}" for character in "&%$#_{}"}
    | {"\\": r"\backslash", "~": r"\sim", "^": r"\hat{\ }", "`": r"\grave{\ }"}
    | {"<": r"\lt", ">": r"\gt", "≠": r"\ne", "∉": r"\notin"}
)


def text(words: str) -> str:
    """With a backslash before whatever could start markup, a link, a list or a rule."""
    words = " ".join(words.split())
    words = re.sub(r"[\\`*_{}\[\]<>#|$&~!^@]|(?<=\w):(?=/)", r"\\\g<0>", words)
    words = words.replace(r"\$", r"<span>\$</span>")  # GitHub looks for mathematics after it removes backslashes
    words = re.sub(r"^[-+=](?=[- ]|$)", r"\\\g<0>", words)  # a bullet or a rule
    return re.sub(r"^(\d+)([.)](?: |$))", r"\1\\\2", words)  # the number of a list


def _math_words(words: str) -> str:
    parts = re.split(f"([{re.escape(''.join(_SIGNS))}])", re.sub(r"\s", " ", words))
    return "".join(f"{{{_SIGNS[part]}}}" if part in _SIGNS else rf"\text{{{part}}}" for part in parts if part)


_MATH = TexMath(_math_words)


def markdown_document(title: str, sections: dict[str, Content]) -> str:
    parts = [f"# {text(title)}"]
    for name, content in sections.items():
        if name:
            parts.append(f"## {text(name)}")
        parts += map(_element, content)
    return "\n\n".join(parts) + "\n"


def _element(element: Element) -> str:
    if isinstance(element, Heading):
        heading = f"### {text(element.text)}"
        return f"{heading}\n\n{text(element.remark)}" if element.remark else heading
    if isinstance(element, Fold):
        return "\n\n".join([f"#### {text(element.title)}", *map(_element, element.elements)])
    if isinstance(element, Formula | Equation):
        return f"```math\n{_MATH.displayed(element)}\n```"
    if isinstance(element, Illustration):
        return f"![{text(element.title)}]({element.source})"
    if isinstance(element, MarkdownText):
        return _notes(element.text)
    return _grid(element) if isinstance(element, Grid) else text(element.text)


def _notes(source: str) -> str:
    """As they were written, except that HTML, images and links stay text, as they do in the window."""
    return re.sub(r"<(?=[A-Za-z/!?])|(?<=\])(?=[(:])", lambda found: "< " if found.group() else " ", source.strip())


def _grid(grid: Grid) -> str:
    width = max([len(grid.header), *map(len, grid.rows[:1])])
    longest = LONGEST_RESULT if isinstance(grid, ResultGrid) else 200
    head = list(map(_cell, grid.header)) or [""] * width
    alignments = [":--"] + ["--:"] * (width - 1)
    rows = [list(map(_cell, cells or ["⋮"])) for cells in elided(grid.rows, longest)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, alignments, *rows))


def _cell(cell: Cell) -> str:
    """A cell cannot hold a fence, and no inline mathematics suits every renderer, so its symbols are text."""
    return " ".join(map(_term, cell.terms)) if isinstance(cell, Equation) else text(cell_text(cell, DIGITS))


def _term(term: Term) -> str:
    if not isinstance(term, Symbol):
        return text(cell_text(Equation([term]), DIGITS))
    markup = text(term.letter)
    if term.below:
        markup += f"<sub>{text(term.below)}</sub>"
    if term.above:
        markup += f"<sup>{text(term.above)}</sup>"
    return markup
