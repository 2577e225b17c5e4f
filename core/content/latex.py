"""Content as LaTeX. Only the amsmath package is needed, unless there is Chinese, Cyrillic or Vietnamese."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..language import N_
from ..notices import Notice
from .elements import Bar, Cell, Content, Element, Equation, Fold, Formula, Grid, Heading, Picture, ResultGrid
from .numbers import elided
from .tex_characters import CHINESE, CYRILLIC, XETEX_LATIN, coded_characters, text
from .tex_math import TexMath

MOST_ROWS = 40  # rows of a table, which must fit a page
MOST_COLUMNS = 8  # its columns

_MATH = TexMath(lambda words: rf"\text{{{text(words)}}}", lambda line: rf"\fitted{{{line}}}")
# Each is defined where it is used, unless a package has done so.
_COMMANDS = {
    r"\cancel": r"\providecommand{\cancel}[1]{{\sbox0{$\displaystyle#1$}\unitlength=1sp"
    r"\raisebox{-\dp0}{\edef\h{\number\dimexpr\ht0+\dp0}\edef\w{\number\wd0}"
    r"\begin{picture}(0,0)\qbezier(0,0)(0,0)(\w,\h)\end{picture}}\usebox0}}",
    r"\fitted": r"\providecommand{\fitted}[1]{{\sbox2{$\displaystyle#1$}\ifdim\wd2>\linewidth"
    r"\ifdefined\resizebox\resizebox{\linewidth}{!}{\usebox2}\else\usebox2\fi\else\usebox2\fi}}",
}
# STIX Two, as in the window, where TeX has it.
_FONT = r"\usepackage[T1]{fontenc}\IfFileExists{stix2.sty}{\usepackage{stix2}}{}"
# Computer Modern with Cyrillic. TeX's own copy is found by its file name, and the system's by its family.
_CYRILLIC_FONT = r"\IfFontExistsTF{cmunrm.otf}{\setmainfont{cmunrm.otf}[BoldFont=cmunbx.otf]}{\setmainfont{CMU Serif}}"
# ctex's own font on Linux lacks many traditional characters.
_CHINESE_FALLBACK = (
    r"\IfFontExistsTF{Noto Serif CJK SC}"
    r"{\xeCJKsetup{AutoFallBack}\setCJKfallbackfamilyfont{\CJKrmdefault}{Noto Serif CJK SC}}{}"
)


def latex(content: Content) -> str:
    """A fragment to paste into a document. Comments at its top say what it needs besides amsmath."""
    body = _body(content)
    comments = [notice.message for notice in latex_notices(body)]
    if packages := _font_packages(body):
        comments += [f"Needs {'XeLaTeX' if _needs_xetex(body) else 'pdfLaTeX'}, and in the preamble:", *packages]
    return "".join(f"% {comment}\n" for comment in comments) + _definitions(body) + body


def latex_document(title: str, sections: dict[str, Content], picture: str = "", preface: str = "") -> str:
    """`picture` names an image file beside the document, which follows the first section. `preface` is LaTeX."""
    parts = [f"\\section*{{{text(name)}}}\n\n{_body(content)}" for name, content in sections.items()]
    if picture:
        parts.insert(1, rf"\begin{{center}}\includegraphics[width=0.55\linewidth]{{{picture}}}\end{{center}}")
    body = preface + "\n".join(parts)
    words = text(title) + body
    head = [
        f"% !TeX program = {'xelatex' if _needs_xetex(words) else 'pdflatex'}",
        r"\documentclass{article}",
        r"\usepackage[margin=2.2cm]{geometry}",
        r"\usepackage{amsmath}",
        r"\usepackage{graphicx}",
        *(_font_packages(words) or [_FONT]),
        r"\setlength{\parindent}{0pt}\setlength{\parskip}{0.4em}",
        rf"\title{{{text(title)}}}\author{{}}\date{{}}",
    ]
    return "\n".join([*head, r"\begin{document}", r"\maketitle", "", _definitions(body) + body, r"\end{document}", ""])


def latex_notices(source: str) -> list[Notice]:
    """Says which characters of the LaTeX written here stand as their codes."""
    if not (characters := coded_characters(source)):
        return []
    wording = N_("LaTeX's usual fonts lack {characters}, so each is written as its Unicode number.")
    shown = [character if character.isprintable() else f"U+{ord(character):04X}" for character in characters]
    return [Notice("missing-glyph", wording, characters=shown)]


def _definitions(source: str) -> str:
    return "".join(f"{definition}\n" for command, definition in _COMMANDS.items() if command in source)


def _needs_xetex(source: str) -> bool:
    return re.search(f"{CHINESE}|{XETEX_LATIN}", source) is not None


def _font_packages(source: str) -> list[str]:
    has_cyrillic = re.search(CYRILLIC, source) is not None
    if not _needs_xetex(source):
        return [r"\usepackage[T2A]{fontenc}"] if has_cyrillic else []
    lines = [r"\usepackage{ctex}", _CHINESE_FALLBACK] if re.search(CHINESE, source) else [r"\usepackage{fontspec}"]
    if has_cyrillic:
        lines.append(_CYRILLIC_FONT)
    return [*lines, r"\tracinglostchars=3 % a character that the font lacks is an error"]


def _body(content: Content) -> str:
    return "\n\n".join(map(_element, content)) + "\n"


def _element(element: Element) -> str:
    if isinstance(element, Heading):
        heading = rf"\subsection*{{{text(element.text)}}}"
        return f"{heading}\n{text(element.remark)}" if element.remark else heading
    if isinstance(element, Fold):
        return rf"\textit{{{text(element.title)}}}" + "\n\n" + _body(element.elements)
    if isinstance(element, Formula | Equation):
        return rf"\[ {_MATH.displayed(element)} \]"
    if isinstance(element, Picture):
        return rf"\begin{{center}}\includegraphics[width=0.7\linewidth]{{{element.source}}}\end{{center}}"
    if isinstance(element, ResultGrid):
        return "\n\n".join(map(_grid, _page_sized(element)))
    return _grid(element) if isinstance(element, Grid) else text(element.text)


def _page_sized(grid: Grid) -> Iterator[Grid]:
    """A large table in pieces, each with the first column."""
    for left in range(1, max(len(grid.header), 2), MOST_COLUMNS - 1):
        header, *rows = ([cells[0], *cells[left : left + MOST_COLUMNS - 1]] for cells in (grid.header, *grid.rows))
        for top in range(0, len(rows), MOST_ROWS):
            yield Grid(header, rows[top : top + MOST_ROWS])


def _grid(grid: Grid) -> str:
    def row(cells: list[Cell]) -> str:
        shown = elided(range(len(cells)), MOST_COLUMNS)
        return " & ".join(_cell("⋯" if at is None else cells[at]) for at in shown) + r" \\"

    rows = [row(list(cells or ["⋮"])) for cells in elided(grid.rows, MOST_ROWS)]
    width = min(MOST_COLUMNS, max([len(grid.header), *map(len, grid.rows[:1])]))
    head = [row(list(grid.header)) + r" \hline"] if grid.header else []
    return "\n".join([rf"\begin{{tabular}}{{l{'r' * (width - 1)}}}", *head, *rows, r"\end{tabular}"])


def _cell(cell: Cell) -> str:
    if cell is None:
        return "--"
    if isinstance(cell, Bar):
        return ""
    if isinstance(cell, str):
        return text(cell)
    if isinstance(cell, tuple):
        cell = Equation([cell[0], "→", cell[1]])
    return f"${_MATH.inline(cell.terms if isinstance(cell, Equation) else [cell])}$"
