"""Content as Markdown, with LaTeX between dollar signs."""

from __future__ import annotations

import re

from .elements import Cell, Content, Element, Equation, Formula, Grid, Heading
from .latex import DIGITS, inline, mathematics
from .numbers import elided
from .text import cell_text


def text(words: str) -> str:
    """With a backslash before whatever could start markup, a link or a list."""
    escaped = re.sub(r"[\\`*_{}\[\]<>#|$&~!^@]|(?<=\w):(?=/)", r"\\\g<0>", " ".join(words.split()))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", re.sub(r"^[-+=](?= |$)", r"\\\g<0>", escaped))


def markdown_document(title: str, sections: dict[str, Content]) -> str:
    parts = [f"# {text(title)}"]
    for name, content in sections.items():
        parts += [f"## {text(name)}", *map(_element, content)]
    return "\n\n".join(parts) + "\n"


def _element(element: Element) -> str:
    if isinstance(element, Heading):
        heading = f"### {text(element.text)}"
        return f"{heading}\n\n{text(element.remark)}" if element.remark else heading
    if isinstance(element, Formula | Equation):
        return f"$$\n{element.latex if isinstance(element, Formula) else mathematics(element)}\n$$"
    return _grid(element) if isinstance(element, Grid) else text(element.text)


def _grid(grid: Grid) -> str:
    width = max([len(grid.header), *map(len, grid.rows[:1])])
    rows = [list(map(_cell, cells or ["⋮"])) for cells in elided(grid.rows, 200)]
    head = list(map(_cell, grid.header)) or [""] * width
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, [":--", *["--:"] * (width - 1)], *rows))


def _cell(cell: Cell) -> str:
    return f"${inline(cell)}$" if isinstance(cell, Equation) else text(cell_text(cell, DIGITS))
