"""Content as the paragraphs and tables of a Word document (WordprocessingML).

How they look is left to the styles in resources/word/styles.xml, so a user restyles the whole document in Word.
Word refuses properties that are out of the schema's order, so keep the order in which they are written here.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from ..language import _
from .elements import (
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
    Labelled,
    MarkdownText,
    Paragraph,
    ResultGrid,
)
from .mathml import xml_safe
from .notes import DISPLAYED, FORMULAS, LITERAL, as_typed, formula_of, notes_tree
from .numbers import DIGITS, LONGEST_RESULT, elided
from .office_math import Math, cell_math, displayed_math, formula_math
from .plain import cell_text, is_text_column, text_width

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

TEXT_WIDTH = 470  # points: A4, less its margins
TEXT_HEIGHT = 728
MATH_SIZE = 12  # points. LibreOffice sets every equation at this size, so room is left for it.
LINE_SIZE = 11  # points, as in the style "Normal". Over a whole line, LibreOffice sets its 12 about as tightly.
TABLE_SIZE = 9.5  # points, as in the style "Table Text"
PADDING = 12  # points: a cell's two margins of 5, and some to spare
INDENT = 18  # points, of each level of a list
LONGEST_TABLE = 300  # rows or columns, unless it is a table of results
MOST_ROWS_KEPT = 25  # a table of no more stays on one page

_CHINESE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"


def run(text: str, properties: str = "") -> str:
    """Word sets “ ” and … in the Western font, unless it is told that they belong to Chinese."""
    text = xml_safe(text)
    pieces = [text]
    if re.search(f"[{_CHINESE}]", text):
        pieces = re.split(f"([{_CHINESE}“”‘’…—]+)", text)
    runs = []
    for at, piece in enumerate(pieces):
        is_chinese = at % 2 and "rFonts" not in properties
        own = '<w:rFonts w:hint="eastAsia"/>' + properties if is_chinese else properties
        if own:
            own = f"<w:rPr>{own}</w:rPr>"
        if piece:
            runs.append(f'<w:r>{own}<w:t xml:space="preserve">{escape(piece)}</w:t></w:r>')
    return "".join(runs)


def paragraph(runs: str, style: str = "BodyText", properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def field(instruction: str, shown: str) -> str:
    """A number that Word keeps up to date."""
    return f'<w:fldSimple w:instr=" {instruction} ">{run(shown)}</w:fldSimple>'


def _twips(points: float) -> int:
    return round(20 * points)


def _math_paragraph(math: Math, side: str = "left") -> str:
    properties = f'<m:oMathParaPr><m:jc m:val="{side}"/></m:oMathParaPr>'
    return f"<m:oMathPara>{properties}<m:oMath>{math.xml}</m:oMath></m:oMathPara>"


_KEEP_WITH_NEXT = "<w:keepNext/>"


@dataclass
class WordBody:
    """Writes one document's content, and numbers its figures."""

    drawing: Callable[[Illustration], str]  # puts a picture in the file, and gives the run that shows it
    figure_count: int = 0

    def section(self, title: str, content: Content, new_page: bool) -> str:
        if not title:
            return self._content(content, level=1)
        heading = paragraph(run(title), "Heading1", "<w:pageBreakBefore/>" if new_page else "")
        return heading + self._content(content, level=2)

    def _content(self, content: Content, level: int) -> str:
        """`level` is that of its headings. A fold that follows a heading is one level below it."""
        parts = []
        fold_level = level
        for element, following in zip(content, [*content[1:], None], strict=False):
            if isinstance(element, Heading):
                parts.append(_heading(element.text, level, element.remark))
                fold_level = level + 1
            elif isinstance(element, Fold):
                parts += [_heading(element.title, fold_level), self._content(element.elements, fold_level + 1)]
            else:
                parts.append(self._element(element, following))
        return "".join(parts)

    def _element(self, element: Paragraph | Formula | Equation | Grid | Illustration, following: Element | None) -> str:
        if isinstance(element, Formula | Equation):
            return _equation(element)
        if isinstance(element, Grid):
            return _grid(element)
        if isinstance(element, Illustration):
            return self._figure(element)
        if isinstance(element, MarkdownText):
            return _blocks(notes_tree(element.text).children, depth=0)
        introduces = isinstance(following, Formula | Equation | Grid)
        return paragraph(run(element.text), properties=_KEEP_WITH_NEXT if introduces else "")

    def _figure(self, illustration: Illustration) -> str:
        if not illustration.title:
            return paragraph(self.drawing(illustration), "Figure", '<w:keepNext w:val="0"/>')
        self.figure_count += 1
        before, _number, after = _("Figure {number}. {title}").partition("{number}")
        number = field(rf"SEQ {before.strip()} \* ARABIC", str(self.figure_count))
        caption = run(before) + number + run(after.format(title=illustration.title))
        return paragraph(self.drawing(illustration), "Figure") + paragraph(caption, "Caption")


def _heading(text: str, level: int, remark: str = "") -> str:
    runs = run(text)
    if remark:
        runs += run(f"\u2003{remark}", '<w:b w:val="0"/>')
    return paragraph(runs, f"Heading{min(level, 4)}")


def _equation(element: Equation | Formula) -> str:
    lines = displayed_math(element, (TEXT_WIDTH - INDENT) / LINE_SIZE)
    if not lines and isinstance(element, Formula):
        return paragraph(run(element.latex), "Code")
    parts = []
    for line in lines:
        style = "EquationContinued" if line.continues else "Equation"
        is_kept = line is not lines[-1] and len(lines) <= 4
        properties = _KEEP_WITH_NEXT if is_kept else ""
        if isinstance(element, Labelled) and line is lines[0]:
            properties += '<w:ind w:left="0"/>'
        parts.append(paragraph(_math_paragraph(line.math), style, properties))
    return "".join(parts)


# About how many points of the page each thing takes, with the space around it
_HEIGHTS = {"title": 40, "heading": 30, "line": 17, "stacked line": 30, "row": 15}


def page_share(sections: Mapping[str, Content]) -> float:
    """A rough guess at how much of a page a document's words, equations and tables fill."""
    points = _HEIGHTS["title"] + _HEIGHTS["heading"] * sum(map(bool, sections))
    points += sum(_height(element) for content in sections.values() for element in content)
    return points / TEXT_HEIGHT


def _height(element: Element) -> int:
    if isinstance(element, Formula | Equation):
        lines = displayed_math(element, (TEXT_WIDTH - INDENT) / LINE_SIZE)
        return sum(_HEIGHTS["stacked line" if re.search("<m:[fm]>", line.math.xml) else "line"] for line in lines)
    if isinstance(element, Grid):
        return _HEIGHTS["row"] * (len(element.rows) + 2)  # with the header, and the space below
    if isinstance(element, Paragraph):
        return _HEIGHTS["line"] * (1 + int(_text_points(element.text) / TEXT_WIDTH))
    return _HEIGHTS["heading"]


# Tables. The style "Three Rules" draws the rules: at the top, under the header and at the bottom.


class _Cell(NamedTuple):
    content: str | Math  # runs, or an equation
    width: float  # points, on one line
    least: float  # points, if it is broken between words


class _Column(NamedTuple):
    cells: Sequence[_Cell]  # with the header's first, if there is one
    side: str
    width: float  # that needs no line to be broken
    least: float


def _grid(grid: Grid) -> str:
    """A table that is too wide for the page is cut into several, each with the first column."""
    longest = LONGEST_RESULT if isinstance(grid, ResultGrid) else LONGEST_TABLE
    rows = [row or ["⋮"] for row in elided(grid.rows, longest)]
    count = max(map(len, [grid.header, *rows]))
    columns = []
    for j in elided(range(count), longest):
        body = ["⋯" if j is None else _at(row, j) for row in rows]
        if any(isinstance(cell, Bar) for cell in body):  # it only repeats the number beside it
            continue
        header = ["⋯" if j is None else _at(grid.header, j)] if grid.header else []
        side = "left" if j == 0 or is_text_column(body) else "right"
        columns.append(_column([*map(_cell, header + body)], side, bool(header)))
    return "".join(_table(block, bool(grid.header)) for block in _page_wide(columns))


def _at(row: Sequence[Cell], j: int) -> Cell:
    return row[j] if j < len(row) else ""


def _cell(cell: Cell) -> _Cell:
    if isinstance(cell, Equation):
        math = cell_math(cell.terms)
        return _Cell(math, math.width * MATH_SIZE, math.width * MATH_SIZE)
    text = cell_text(cell, DIGITS)
    return _text_cell(run(text), text)


def _text_cell(runs: str, text: str) -> _Cell:
    words = re.findall(rf"[{_CHINESE}]{{1,4}}|[^\s{_CHINESE}]+", text)
    return _Cell(runs, _text_points(text), max(map(_text_points, words), default=0))


def _text_points(text: str) -> float:
    """A digit is half an em. Capitals and a few signs are wider, and stops and spaces narrower."""
    wide = len(re.findall("[A-ZΑ-ΩА-Яmw%×→↓<>⋯]", text))
    narrow = len(re.findall("[., il]", text))
    return TABLE_SIZE * (0.5 * text_width(text) + 0.3 * wide - 0.2 * narrow)


def _column(cells: Sequence[_Cell], side: str, has_header: bool) -> _Column:
    """Where room is short, its header is broken between words, and so is a long text."""
    body = cells[1:] if has_header else cells
    unbroken = max((cell.width for cell in body), default=0)
    least = max(min(unbroken, TEXT_WIDTH / 4), *(cell.least for cell in cells))
    width = max(cell.width for cell in cells)
    return _Column(cells, side, width + PADDING, min(least + PADDING, TEXT_WIDTH / 2))


def _page_wide(columns: Sequence[_Column]) -> Iterator[list[_Column]]:
    if not columns:
        return
    first, *others = columns
    blocks = _filled(first, others, len(others))
    # The same number of tables, with the columns shared evenly between them.
    even = _filled(first, others, -(-len(others) // len(blocks)))
    yield from even if len(even) == len(blocks) else blocks


def _filled(first: _Column, others: Sequence[_Column], most: int) -> list[list[_Column]]:
    blocks = [[first]]
    for column in others:
        used = sum(each.least for each in blocks[-1])
        if len(blocks[-1]) > most or (used + column.least > TEXT_WIDTH and len(blocks[-1]) > 1):
            blocks.append([first])
        blocks[-1].append(column)
    return blocks


def _widths(columns: Sequence[_Column]) -> list[int]:
    """In twips. Each column has its least, and they share the rest of the page by what more they want."""
    spare = TEXT_WIDTH - sum(column.least for column in columns)
    wanted = [column.width + PADDING - column.least for column in columns]
    share = min(1, spare / sum(wanted))
    return [_twips(column.least + share * more) for column, more in zip(columns, wanted, strict=True)]


def _table(columns: Sequence[_Column], has_header: bool) -> str:
    widths = _widths(columns)
    look = "0620" if has_header else "0600"  # as bits: the first row is special, and there are no bands
    properties = (
        f'<w:tblPr><w:tblStyle w:val="ThreeRules"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:jc w:val="center"/>'
        f'<w:tblLayout w:type="fixed"/><w:tblLook w:val="{look}"/></w:tblPr>'
    )
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    count = len(columns[0].cells)
    rows = []
    for i in range(count):
        is_header = has_header and i == 0
        is_kept = i < count - 1 and (count <= MOST_ROWS_KEPT or i < 3)
        cells = "".join(_table_cell(column, i, width, is_kept) for column, width in zip(columns, widths, strict=True))
        rows.append(f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' if is_header else ''}</w:trPr>{cells}</w:tr>")
    # Word would join two tables that have no paragraph between them.
    return f"<w:tbl>{properties}<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>{paragraph('', 'AfterTable')}"


def _table_cell(column: _Column, i: int, width: int, is_kept: bool) -> str:
    content = column.cells[i].content
    runs = _math_paragraph(content, column.side) if isinstance(content, Math) else content
    properties = f'{_KEEP_WITH_NEXT if is_kept else ""}<w:jc w:val="{column.side}"/>'
    cell_properties = f'<w:tcPr><w:tcW w:w="{width}" w:type="dxa"/><w:vAlign w:val="center"/></w:tcPr>'
    return f"<w:tc>{cell_properties}{paragraph(runs, 'TableText', properties)}</w:tc>"


# A lecturer's notes, in Markdown


@dataclass(frozen=True)
class _Font:
    code: bool = False
    bold: bool = False
    italic: bool = False

    @property
    def properties(self) -> str:
        code = '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/>'
        return code * self.code + "<w:b/>" * self.bold + "<w:i/>" * self.italic


def _blocks(nodes: Sequence[SyntaxTreeNode], depth: int, marker: str = "") -> str:
    """`depth` counts the lists and quotations around them. `marker` is the bullet or number before the first."""
    parts = []
    for node in nodes:
        parts.append(_block(node, depth, marker))
        marker = ""
    return "".join(parts)


def _block(node: SyntaxTreeNode, depth: int, marker: str) -> str:
    if node.type in ("bullet_list", "ordered_list"):
        items = []
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            items.append(_blocks(item.children, depth + 1, f"{number}." if node.type == "ordered_list" else "•"))
        return "".join(items)
    if node.type == "blockquote":
        return _blocks(node.children, depth + 1)
    if node.type == "table":
        return _notes_table(node)
    if node.type in DISPLAYED:
        return _displayed(node)
    if node.type in LITERAL:
        return "".join(paragraph(run(line), "Code") for line in node.content.splitlines())
    if node.type == "heading":
        return paragraph(_inline(node, _Font()), "Heading3")
    return _notes_paragraph(node, depth, marker)


def _notes_paragraph(node: SyntaxTreeNode, depth: int, marker: str) -> str:
    """A formula between $$ signs interrupts it, and has lines of its own."""
    indent = f'<w:ind w:left="{_twips(INDENT * depth)}" w:hanging="{_twips(INDENT) if marker else 0}"/>'
    parts = []
    runs = f"{run(marker)}<w:r><w:tab/></w:r>" if marker else ""
    for child in node.children[0].children if node.children else ():
        if child.type in DISPLAYED:
            if runs:
                parts.append(paragraph(runs, properties=_KEEP_WITH_NEXT + indent))
            parts.append(_displayed(child))
            runs = ""
        elif runs or child.type != "softbreak":
            runs += _inline(child, _Font())
    if runs:
        parts.append(paragraph(runs, properties=_keeping(node) + (indent if depth else "")))
    return "".join(parts)


def _keeping(node: SyntaxTreeNode) -> str:
    """A question stays with what follows it, and lines that were broken on purpose, as choices are, stay together."""
    inlines = node.children[0].children if node.children else []
    is_question = bool(inlines) and inlines[-1].type == "text" and inlines[-1].content.endswith(("?", "？"))
    is_broken = any(inline.type == "hardbreak" for inline in inlines)
    return _KEEP_WITH_NEXT * is_question + "<w:keepLines/>" * is_broken


def _displayed(node: SyntaxTreeNode) -> str:
    latex = formula_of(node)
    return _equation(Formula(latex)) if latex else paragraph(run(as_typed(node)))


def _inline(node: SyntaxTreeNode, font: _Font) -> str:
    if node.type in FORMULAS:
        latex = formula_of(node)
        math = formula_math(latex) if latex else None
        return f"<m:oMath>{math.xml}</m:oMath>" if math else run(as_typed(node))
    if node.type in ("softbreak", "hardbreak"):
        return "<w:r><w:br/></w:r>"
    if node.type == "text":
        return run(node.content, font.properties)
    if node.type == "code_inline":
        return run(node.content, replace(font, code=True).properties)
    font = replace(font, bold=font.bold or node.type == "strong", italic=font.italic or node.type == "em")
    return "".join(_inline(child, font) for child in node.children)


def _notes_table(table: SyntaxTreeNode) -> str:
    rows = [row.children for part in table.children for row in part.children]
    columns = []
    for nodes in zip(*rows, strict=False):
        texts = [node.children[0].content if node.children else "" for node in nodes]
        cells = [_text_cell(_inline(node, _Font()), text) for node, text in zip(nodes, texts, strict=True)]
        columns.append(_column(cells, "left" if is_text_column(texts[1:]) else "right", has_header=True))
    return "".join(_table(block, has_header=True) for block in _page_wide(columns))
