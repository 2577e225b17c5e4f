"""Content as LaTeX. Only the amsmath package is needed, unless there is Chinese, Cyrillic or Vietnamese."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from ..language import N_
from ..notices import Notice
from .elements import (
    FUNCTIONS,
    GAP,
    RELATIONS,
    SIGNS,
    Bar,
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
    Matrix,
    Name,
    Ratio,
    ResultGrid,
    Struck,
    Symbol,
    Term,
)
from .formulas import VARIABLE, with_bold_sigma
from .notes import notes_latex
from .numbers import DIGITS, Numeral, elided, entries, exact, figure, ratio_figure
from .sums import round_terms
from .tex_characters import CHINESE, CYRILLIC, MATH, XETEX_LATIN, coded_characters, text
from .wrapping import AT_GAP, Break, formula_breaks, lines, spans, term_breaks

MATRIX_LIMIT = 6  # rows and columns of a matrix
LINE_WIDTH = 84  # digits
INDENT = 2

_OPERATORS = {name: rf"\operatorname{{{name}}}" for name in FUNCTIONS}
_OPERATORS |= {"ln": r"\ln", "det": r"\det", "exp": r"\exp", GAP: r"\qquad"}

MOST_ROWS = 40  # rows of a table, which must fit a page
MOST_COLUMNS = 8  # its columns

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


@dataclass(frozen=True)
class TexMath:
    """Equations in TeX's notation, which LaTeX and MathJax share. The two differ in how they take words."""

    words: Callable[[str], str]  # from plain text to mathematics that shows it
    fitted: Callable[[str], str] = str  # from a line that may be too wide to one that shrinks to fit

    def displayed(self, element: Equation | Formula) -> str:
        """What goes between the marks of a displayed equation."""
        if isinstance(element, Formula):
            breaks = formula_breaks(element.latex)
            sources = [element.latex[span] for span in spans(breaks, len(element.latex))]
            return self._break_into_lines(
                breaks, list(map(with_bold_sigma, sources)), list(map(_formula_width, sources))
            )
        terms = round_terms(element.terms, DIGITS)
        breaks = term_breaks(terms)
        runs = [terms[span] for span in spans(breaks, len(terms))]
        return self._break_into_lines(
            breaks, [self.inline(run) + " " for run in runs], [sum(map(_width, run)) for run in runs]
        )

    def _break_into_lines(self, breaks: Sequence[Break], pieces: Sequence[str], widths: Sequence[float]) -> str:
        rows = lines(breaks, widths, LINE_WIDTH, INDENT)
        sources = []
        for row in rows:
            indent = "" if breaks[row[0]].rank == AT_GAP else r"\quad {} "
            sources.append(indent + "".join(pieces[k] for k in row).strip())
        source = r" \\ &".join(sources)
        if len(rows) > 1:
            source = r"\begin{aligned} &" + source + r" \end{aligned}"
        # Widths are only estimated, so whatever comes near the limit is left for TeX to measure.
        widest = max(sum(widths[k] for k in row) for row in rows)
        return self.fitted(source) if widest > 0.8 * LINE_WIDTH else source

    def inline(self, terms: Sequence[Term]) -> str:
        return " ".join(map(self._term, terms))

    def _term(self, term: Term) -> str:
        if isinstance(term, Symbol):
            return self._symbol(term)
        if isinstance(term, Struck):
            return rf"\cancel{{{self.inline(term.terms)}}}"
        if isinstance(term, Name):
            return rf"\,{self._name(term.text)}"
        if isinstance(term, Matrix):
            return self._matrix(term)
        if isinstance(term, Ratio):
            above = self._figure(exact(term.numerator, DIGITS))
            below = self._figure(exact(term.denominator, DIGITS))
            return rf"\frac{{{above}}}{{{below}}}"
        if isinstance(term, str):
            return self._operator(term)
        return self._figure(figure(term, DIGITS))

    def _symbol(self, symbol: Symbol) -> str:
        source = self._word(symbol.letter)
        if symbol.below:
            source += f"_{{{self._word(symbol.below)}}}"
        if symbol.above:
            source += f"^{{{self._word(symbol.above)}}}"
        return source

    def _name(self, name: str) -> str:
        """Its variables and brackets are mathematics, as they are in the formulas. The rest is words."""
        source = ""
        end = 0
        for found in re.finditer(rf"(?P<letter>{VARIABLE})(?P<below>[₀-₉₋]*)|[()]| \| ", name):
            if found.start() > end:
                source += self.words(name[end : found.start()])
            if found["letter"]:
                below = unicodedata.normalize("NFKC", found["below"])
                source += self._symbol(Symbol(found["letter"], below)) + " "
            else:
                source += found.group().strip()
            end = found.end()
        return source + self.words(name[end:]) if name[end:] else source

    def _matrix(self, matrix: Matrix) -> str:
        rows = [" & ".join(map(self._figure, row)) for row in entries(matrix, DIGITS, MATRIX_LIMIT)]
        has_fractions = any(r"\frac" in row for row in rows)
        row_break = r" \\[4pt] " if has_fractions else r" \\ "
        return rf"\begin{{bmatrix}} {row_break.join(rows)} \end{{bmatrix}}"

    def _operator(self, operator: str) -> str:
        if operator in _OPERATORS:
            return _OPERATORS[operator]
        if len(operator) == 1 and operator.isascii():
            return operator
        return self._word(operator)

    def _figure(self, number: Numeral) -> str:
        if number.digits == "–":
            return self.words("–")
        if "/" in number.digits:
            above, below = number.digits.removeprefix("-").split("/")
            return rf"{'-' if number.digits[0] == '-' else ''}\frac{{{above}}}{{{below}}}"
        digits = "".join(MATH.get(character, character) for character in number.digits).replace(",", "{,}")
        digits = digits.replace("%", r"\%")
        return rf"{digits} \times 10^{{{number.power}}}" if number.power else digits

    def _word(self, word: str) -> str:
        """A letter or number as mathematics, and anything else as text."""
        if word in MATH:
            return with_bold_sigma(MATH[word])
        return word.replace("−", "-") if re.fullmatch("[A-Za-z]|k?[-−]?[0-9]+", word) else self.words(word)


def _width(term: Term) -> float:
    """Roughly, in digits."""
    if isinstance(term, Matrix):
        columns = zip(*entries(term, DIGITS, MATRIX_LIMIT), strict=True)
        return 1 + sum(max(map(_figure_width, column)) + 2 for column in columns)
    if isinstance(term, Struck):
        return sum(map(_width, term.terms))
    if isinstance(term, Symbol):
        return 1.3 * len(term.letter) + 0.8 * max(len(term.below), len(term.above))
    if isinstance(term, Name):
        return len(term.text)
    if isinstance(term, str):
        if term == GAP:
            return 4
        space = 1.5 if term in (*RELATIONS, *SIGNS) else 0
        return len(term) + space
    if isinstance(term, Ratio):
        return _figure_width(ratio_figure(term, DIGITS))
    return _figure_width(figure(term, DIGITS))


def _figure_width(number: Numeral) -> float:
    return max(map(len, str(number).split("/")))


def _formula_width(latex: str) -> float:
    return len(re.sub(r"[{}^_\s]", "", re.sub(r"\\[A-Za-z]+", "x", latex)))


_MATH = TexMath(lambda words: rf"\text{{{text(words)}}}", lambda line: rf"\fitted{{{line}}}")


def latex(content: Content) -> str:
    """A fragment to paste into a document. Comments at its top say what it needs besides amsmath."""
    body = _body(content)
    comments = [notice.message for notice in latex_notices(body)]
    packages = _font_packages(body)
    if packages:
        comments += [f"Needs {'XeLaTeX' if _needs_xetex(body) else 'pdfLaTeX'}, and in the preamble:", *packages]
    return "".join(f"% {comment}\n" for comment in comments) + _definitions(body) + body


def latex_document(title: str, sections: dict[str, Content], new_pages: Collection[str] = ()) -> str:
    """A section whose name is empty has no heading. Those named in `new_pages` start a page."""
    parts = []
    for name, content in sections.items():
        if name in new_pages:
            parts.append(r"\clearpage")
        if name:
            parts.append(rf"\section*{{{text(name)}}}" + "\n")
        parts.append(_body(content))
    body = "\n".join(parts)
    words = text(title) + body
    head = [
        f"% !TeX program = {'xelatex' if _needs_xetex(words) else 'pdflatex'}",
        r"\documentclass[fleqn]{article}",
        r"\usepackage[margin=2.2cm]{geometry}",
        r"\usepackage{amsmath}",
        r"\usepackage{graphicx}",
        *(_font_packages(words) or [_FONT]),
        r"\setlength{\mathindent}{0pt}",  # so that a line as wide as the text still fits
        r"\setlength{\parindent}{0pt}\setlength{\parskip}{0.4em}",
        rf"\title{{{text(title)}}}\author{{}}\date{{}}",
    ]
    return "\n".join([*head, r"\begin{document}", r"\maketitle", "", _definitions(body) + body, r"\end{document}", ""])


def latex_notices(source: str) -> list[Notice]:
    """Says which characters of the LaTeX written here stand as their codes."""
    characters = coded_characters(source)
    if not characters:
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
    has_chinese = re.search(CHINESE, source) is not None
    preamble = [r"\usepackage{ctex}", _CHINESE_FALLBACK] if has_chinese else [r"\usepackage{fontspec}"]
    if has_cyrillic:
        preamble.append(_CYRILLIC_FONT)
    return [*preamble, r"\tracinglostchars=3 % a character that the font lacks is an error"]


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
    if isinstance(element, Illustration):
        return rf"\begin{{center}}\includegraphics[width=0.7\linewidth]{{{element.source}}}\end{{center}}"
    if isinstance(element, MarkdownText):
        return notes_latex(element.text)
    if isinstance(element, ResultGrid):
        return "\n\n".join(map(_grid, _page_sized(element)))
    return _grid(element) if isinstance(element, Grid) else text(element.text)


def _page_sized(grid: Grid) -> Iterator[Grid]:
    """A large table in pieces, each with the first column."""
    step = MOST_COLUMNS - 1
    for left in range(1, max(len(grid.header), 2), step):
        columns = slice(left, left + step)
        header = [grid.header[0], *grid.header[columns]]
        rows = [[cells[0], *cells[columns]] for cells in grid.rows]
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
