"""Titled sections as a document: in Word, in LaTeX, in Markdown, or as one self-contained web page.

Reports, tabs, exercise sheets and handouts each give a `Manuscript`, and all of them are set here.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from html import escape
from pathlib import Path

from ...analysis.document import FigureStyle
from ...content.charts import Chart
from ...content.elements import Content, Element, Fold, Illustration, MarkdownText, Paragraph
from ...content.html import Html, data_url, face_style
from ...content.latex import latex_document, latex_notices
from ...content.markdown import markdown_document
from ...content.pages import Results, as_content
from ...content.printing import printed
from ...data.columns import ClassLabel
from ...language import N_, language
from ...notices import Notice
from ..disk import PathLike, all_or_none, make_folder, write_bytes
from ..late import word_document
from .pictures import CHART_STYLE, StyledChart, figure_bytes

Sections = Mapping[str, Results]  # by title, in order; one whose title is empty has no heading

FOLDER = "genclf-figures"  # of the charts beside a document; a name that LaTeX can take, whatever the document's is
CAPTIONED = FigureStyle(width=5.5, height=3.9, title="")  # of a chart whose title is in its caption
STYLE = """
body { font: 15px/1.5 system-ui, "Noto Sans CJK SC", sans-serif; color: #1f2430; background: #fff;
       max-width: 50em; margin: 2em auto; padding: 0 1em }
h2 { border-bottom: 1px solid #d5d9e0; margin-top: 1.6em }
img { max-width: 100% }
table { width: auto; max-width: 100%; font-variant-numeric: tabular-nums }
td[align] + td[align] { padding-left: .9em !important }
table[width] td + td { padding-left: 1.6em !important }
"""


@dataclass(frozen=True, eq=False)
class Manuscript:
    """What a document says, whatever its format."""

    title: str
    sections: Sections
    classes: Sequence[ClassLabel] = ()  # for their colours and markers
    notices: Sequence[Notice] = ()  # for the user who exports it
    new_pages: Collection[str] = ()  # the titles of the sections that start a page


def embedded_picture(png: bytes, title: str) -> Illustration:
    return Illustration(data_url(png, "png"), title)


def notes_content(text: str, markdown: bool) -> Content:
    """A lecturer's notes."""
    if markdown:
        return [MarkdownText(text)]
    return [Paragraph(line) for line in text.splitlines() if line.strip()]


# Word and web pages, whose pictures are inside them


def write_word(path: PathLike, manuscript: Manuscript) -> list[Notice]:
    sections, notices = _with_charts_embedded(manuscript.sections, CAPTIONED)
    write_bytes(path, word_document.docx_bytes(manuscript.title, sections, manuscript.new_pages))
    return notices


def write_html(path: PathLike, manuscript: Manuscript) -> list[Notice]:
    sections, notices = _with_charts_embedded(manuscript.sections, CHART_STYLE)
    html = Html({label.name: label for label in manuscript.classes}, most=8, longest=300)
    parts = []
    for title, content in sections.items():
        if title:
            style = ' style="page-break-before:always"' if title in manuscript.new_pages else ""
            parts.append(f"<h2{style}>{escape(title)}</h2>")
        parts.append(html(content))
    write_bytes(path, html_page(manuscript.title, "\n".join(parts)).encode())
    return notices


def html_page(title: str, body: str) -> str:
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
    start = f'<!doctype html>\n<html lang="{language()}"><head>{head}<style>{STYLE}{face_style(body)}</style></head>'
    return f"{start}\n<body><h1>{escape(title)}</h1>\n{body}\n</body></html>\n"


def _with_charts_embedded(sections: Sections, style: FigureStyle) -> tuple[dict[str, Content], list[Notice]]:
    notices: dict[str, Notice] = {}  # by code, so that each is told once

    def picture(chart: Chart) -> Illustration:
        png, of_fonts = figure_bytes(StyledChart(chart, style))
        notices.update((notice.code, notice) for notice in of_fonts)
        return embedded_picture(png, chart.title)

    contents = {title: printed(as_content(results, picture)) for title, results in sections.items()}
    return contents, list(notices.values())


# LaTeX and Markdown, whose figures are files beside the document


def write_latex(path: PathLike, manuscript: Manuscript) -> list[Notice]:
    figures = _FigureFiles(".pdf")
    source = latex_document(manuscript.title, figures.replace_in(manuscript.sections), manuscript.new_pages)
    notices = _write_with_figures(path, source, figures)
    return [*notices, *latex_notices(source)]


def write_markdown(path: PathLike, manuscript: Manuscript) -> list[Notice]:
    figures = _FigureFiles(".png")
    source = markdown_document(manuscript.title, figures.replace_in(manuscript.sections))
    return _write_with_figures(path, source, figures)


@dataclass(frozen=True, eq=False)
class _FigureFiles:
    """Collects the files of a document's charts and pictures."""

    chart_suffix: str
    contents: dict[str, bytes] = field(default_factory=dict)  # by the path from the document's folder
    notices: dict[str, Notice] = field(default_factory=dict)  # by code, so that each is told once

    def replace_in(self, sections: Sections) -> dict[str, Content]:
        """The sections with a link to its file in place of each figure."""
        contents = {title: printed(as_content(results, self._add_chart)) for title, results in sections.items()}
        return {title: list(map(self._linked, content)) for title, content in contents.items()}

    def _linked(self, element: Element) -> Element:
        if isinstance(element, Fold):
            return replace(element, content=list(map(self._linked, element.elements)))
        if isinstance(element, Illustration) and element.png:
            return Illustration(self._add(element.png, ".png"), element.title)
        return element

    def _add_chart(self, chart: Chart) -> Illustration:
        content, notices = figure_bytes(StyledChart(chart), self.chart_suffix)
        self.notices.update((notice.code, notice) for notice in notices)
        return Illustration(self._add(content, self.chart_suffix), chart.title)

    def _add(self, content: bytes, suffix: str) -> str:
        name = f"{FOLDER}/{sha256(content).hexdigest()[:10]}{suffix}"  # so that it replaces no other figure
        self.contents[name] = content
        return name


def _write_with_figures(path: PathLike, source: str, figures: _FigureFiles) -> list[Notice]:
    with all_or_none():
        write_bytes(path, source.encode())
        if not figures.contents:
            return []
        folder = Path(path).parent
        make_folder(folder / FOLDER)
        for name, content in figures.contents.items():
            write_bytes(folder / name, content)
    where = Notice("figure-beside", N_("Its figures are in the folder {name}, beside it."), name=FOLDER)
    return [where, *figures.notices.values()]
