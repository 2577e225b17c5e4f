"""Content as LaTeX. Only the amsmath package is needed, and ctex if there is Chinese."""

from __future__ import annotations

import re

from .elements import Bar, Cell, Content, Element, Equation, Formula, Grid, Heading, Matrix, Name, Ratio, Symbol, Term
from .numbers import Figure, elided, entries, exact, figure
from .wrapping import wrapped

DIGITS = 4
MATRIX_LIMIT = 6  # rows and columns of a matrix
MOST_ROWS = 40  # rows of a table, which must fit a page
MOST_COLUMNS = 8  # its columns
LINE_WIDTH = 68  # characters

_MATH = {
    "α": r"\alpha",
    "λ": r"\lambda",
    "μ": r"\mu",
    "σ": r"\sigma",
    "Σ": r"\Sigma",
    "π": r"\pi",
    "ŷ": r"\hat{y}",
    "−": "-",
    "·": r"\cdot",
    "×": r"\times",
    "½": r"\tfrac{1}{2}",
    "→": r"\rightarrow",
    "↓": r"\downarrow",
    "≤": r"\le",
    "∞": r"\infty",
    "⋯": r"\cdots",
    "⋮": r"\vdots",
    "⋱": r"\ddots",
    "₁": "{}_1",
    "₂": "{}_2",
    **{raised: f"{{}}^{{{plain}}}" for raised, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", strict=True)},
}
_OPERATORS = {"ln": r"\ln", "det": r"\det", "exp": r"\exp", "\t": r"\qquad", "–": r"\text{--}"}
_TEXT = str.maketrans(
    {character: rf"\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': r"\textquotedbl{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\u00a0": "~"}
    | dict.fromkeys(map(chr, range(32)), " ")
    | {character: f"${command}$" for character, command in _MATH.items()}
)


def text(words: str) -> str:
    return re.sub("-(?=-)", "-{}", words.translate(_TEXT))


def latex(content: Content) -> str:
    return "\n\n".join(map(_element, content)) + "\n"


def latex_document(title: str, sections: dict[str, Content]) -> str:
    body = "\n".join(f"\\section*{{{text(name)}}}\n\n{latex(content)}" for name, content in sections.items())
    head = [r"\documentclass{article}", r"\usepackage[margin=2.2cm]{geometry}", r"\usepackage{amsmath}"]
    if re.search("[^\0-\u017f\u2010-\u2026]", body + text(title)):  # beyond what pdflatex's fonts have
        head = ["% !TeX program = xelatex", *head, r"\usepackage{ctex}"]
    else:
        head.append(r"\usepackage[T1]{fontenc}\usepackage{lmodern}")
    head += [r"\setlength{\parindent}{0pt}\setlength{\parskip}{0.4em}", rf"\title{{{text(title)}}}\author{{}}\date{{}}"]
    return "\n".join([*head, r"\begin{document}", r"\maketitle", "", body, r"\end{document}", ""])


def mathematics(equation: Equation) -> str:
    """What goes between the marks of a displayed equation."""
    lines = [inline(Equation(terms)) for terms in wrapped(equation.terms, LINE_WIDTH, DIGITS, MATRIX_LIMIT)]
    return lines[0] if len(lines) == 1 else r"\begin{aligned} &" + r" \\ &\quad ".join(lines) + r" \end{aligned}"


def inline(equation: Equation) -> str:
    return " ".join(map(_term, equation.terms))


def _element(element: Element) -> str:
    if isinstance(element, Heading):
        heading = rf"\subsection*{{{text(element.text)}}}"
        return f"{heading}\n{text(element.remark)}" if element.remark else heading
    if isinstance(element, Formula):
        return rf"\[ {element.latex} \]"
    if isinstance(element, Equation):
        return rf"\[ {mathematics(element)} \]"
    return _grid(element) if isinstance(element, Grid) else text(element.text)


def _grid(grid: Grid) -> str:
    def row(cells: list[Cell]) -> str:
        shown = elided(range(len(cells)), MOST_COLUMNS)
        return " & ".join("⋯".translate(_TEXT) if at is None else _cell(cells[at]) for at in shown) + r" \\"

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
    return f"${inline(cell if isinstance(cell, Equation) else Equation([cell]))}$"


def _figure(number: Figure) -> str:
    digits = _OPERATORS.get(number.digits) or "".join(_MATH.get(c, "{,}" if c == "," else c) for c in number.digits)
    return rf"{digits} \times 10^{{{number.power}}}" if number.power else digits


def _word(word: str) -> str:
    """A letter or number as mathematics, and anything else as text."""
    if word in _MATH:
        return _MATH[word]
    return word.replace("−", "-") if re.fullmatch("[A-Za-z]|k?[-−]?[0-9]+", word) else rf"\text{{{text(word)}}}"


def _term(term: Term) -> str:
    if isinstance(term, Symbol):
        scripts = (f"{mark}{{{_word(script)}}}" for mark, script in (("_", term.below), ("^", term.above)) if script)
        return _word(term.letter) + "".join(scripts)
    if isinstance(term, Name):
        return rf"\,\text{{{text(term.text)}}}"
    if isinstance(term, Matrix):
        rows = r" \\ ".join(" & ".join(map(_figure, row)) for row in entries(term, DIGITS, MATRIX_LIMIT))
        return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
    if isinstance(term, Ratio):
        return rf"\frac{{{_figure(exact(term.numerator, DIGITS))}}}{{{_figure(exact(term.denominator, DIGITS))}}}"
    if isinstance(term, str):
        return _OPERATORS.get(term) or (term if len(term) == 1 and term.isascii() else _word(term))
    return _figure(figure(term, DIGITS))
