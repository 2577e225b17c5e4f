"""Sheets as Markdown, with LaTeX between dollar signs."""

from __future__ import annotations

import re

from .blocks import Block, Cell, Equation, Formula, Grid, Heading, Sheet
from .latex import DIGITS, inline, mathematics
from .numbers import elided
from .text import cell_text


def text(words: str) -> str:
    """With a backslash before whatever could start markup, a link or a list."""
    escaped = re.sub(r"[\\`*_{}\[\]<>#|$&~!^@]|(?<=\w):(?=/)", r"\\\g<0>", " ".join(words.split()))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", re.sub(r"^[-+=](?= |$)", r"\\\g<0>", escaped))


def markdown_document(title: str, sections: dict[str, Sheet]) -> str:
    parts = [f"# {text(title)}"]
    for name, sheet in sections.items():
        parts += [f"## {text(name)}", *map(_block, sheet)]
    return "\n\n".join(parts) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"### {text(block.text)}" + f"\n\n{text(block.aside)}" * bool(block.aside)
    if isinstance(block, Formula | Equation):
        return f"$$\n{block.latex if isinstance(block, Formula) else mathematics(block)}\n$$"
    return _grid(block) if isinstance(block, Grid) else text(block.text)


def _grid(grid: Grid) -> str:
    width = max([len(grid.header), *map(len, grid.rows[:1])])
    rows = [list(map(_cell, cells or ["⋮"])) for cells in elided(grid.rows, 200)]
    head = list(map(_cell, grid.header)) or [""] * width
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, [":--", *["--:"] * (width - 1)], *rows))


def _cell(cell: Cell) -> str:
    return f"${inline(cell)}$" if isinstance(cell, Equation) else text(cell_text(cell, DIGITS))
