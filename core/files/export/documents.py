"""Titled sections as a document: in LaTeX, in Markdown, or as one self-contained web page.

Reports, tabs, exercise sheets and handouts say what their sections are, and are all set here.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape
from pathlib import Path

from ...analysis.analysis import Analysis
from ...content.charts import Chart
from ...content.elements import Content, Illustration
from ...content.formulas import user_formula_svg
from ...content.html import Html, face_style
from ...content.latex import latex_document, latex_notices
from ...content.markdown import markdown_document
from ...content.notes import notes_html
from ...content.pages import Results, as_content
from ...language import N_, language
from ...notices import Notice
from ..disk import PathLike, all_or_none, make_folder, write_bytes
from .pictures import StyledChart, figure_bytes

Sections = Mapping[str, Results]  # by title, in order

FOLDER = "genclf-figures"  # of the charts beside a document; a name that LaTeX can take, whatever the document's is
STYLE = """
body { font: 15px/1.5 system-ui, "Noto Sans CJK SC", sans-serif; color: #1f2430; background: #fff;
       max-width: 50em; margin: 2em auto; padding: 0 1em }
h2 { border-bottom: 1px solid #d5d9e0; margin-top: 1.6em }
img { max-width: 100% }
table { width: auto; max-width: 100%; font-variant-numeric: tabular-nums }
td[align] + td[align] { padding-left: .9em !important }
table[width] td + td { padding-left: 1.6em !important }
"""


# LaTeX and Markdown, whose charts are files beside the document


def write_latex(path: PathLike, title: str, sections: Sections) -> list[Notice]:
    charts = _ChartFiles(".pdf")
    source = latex_document(title, charts.replace_in(sections))
    notices = _write_with_charts(path, source, charts)
    return [*notices, *latex_notices(source)]


def write_markdown(path: PathLike, title: str, sections: Sections) -> list[Notice]:
    charts = _ChartFiles(".png")
    source = markdown_document(title, charts.replace_in(sections))
    return _write_with_charts(path, source, charts)


@dataclass(frozen=True, eq=False)
class _ChartFiles:
    """Collects the files of a document's charts."""

    suffix: str
    contents: dict[str, bytes] = field(default_factory=dict)  # by the path from the document's folder
    notices: dict[str, Notice] = field(default_factory=dict)  # by code, so that each is told once

    def replace_in(self, sections: Sections) -> dict[str, Content]:
        """The sections with a link to its file in place of each chart."""
        return {title: as_content(results, self._add) for title, results in sections.items()}

    def _add(self, chart: Chart) -> Illustration:
        content, notices = figure_bytes(StyledChart(chart), self.suffix)
        self.notices.update((notice.code, notice) for notice in notices)
        name = f"{FOLDER}/{sha256(content).hexdigest()[:10]}{self.suffix}"  # so that it replaces no other figure
        self.contents[name] = content
        return Illustration(name, chart.title)


def _write_with_charts(path: PathLike, source: str, charts: _ChartFiles) -> list[Notice]:
    with all_or_none():
        write_bytes(path, source.encode())
        if not charts.contents:
            return []
        folder = Path(path).parent
        make_folder(folder / FOLDER)
        for name, content in charts.contents.items():
            write_bytes(folder / name, content)
    where = Notice("figure-beside", N_("Its figures are in the folder {name}, beside it."), name=FOLDER)
    return [where, *charts.notices.values()]


# Web pages, whose pictures are inside them


def illustrated_page(
    title: str, sections: Mapping[str, Content], analysis: Analysis, png: bytes, after: int = 0, preface: str = ""
) -> str:
    """A web page with the figure `png`, if there is one, after so many sections. `preface` is HTML."""
    classes = {label.name: label for label in analysis.class_labels}
    html = Html(classes, most=8, longest=300)
    parts = [f"<h2>{escape(name)}</h2>\n{html(content)}" for name, content in sections.items()]
    if png:
        parts.insert(after, f'<img alt="{escape(title)}" src="{_data_url(png, "png")}">')
    return html_page(title, preface + "\n".join(parts))


def html_page(title: str, body: str) -> str:
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
    start = f'<!doctype html>\n<html lang="{language()}"><head>{head}<style>{STYLE}{face_style(body)}</style></head>'
    return f"{start}\n<body><h1>{escape(title)}</h1>\n{body}\n</body></html>\n"


def with_charts_embedded(results: Results) -> Content:
    def picture(chart: Chart) -> Illustration:
        png, _notices = figure_bytes(StyledChart(chart))
        return embedded_picture(png, chart.title)

    return as_content(results, picture)


def embedded_picture(png: bytes, title: str) -> Illustration:
    return Illustration(_data_url(png, "png"), title)


def notes_as_html(text: str, markdown: bool) -> str:
    """A lecturer's notes, with their formulas as pictures."""
    if markdown:
        return notes_html(text, _formula_image)
    return f'<p style="white-space:pre-line">{escape(text)}</p>'


def _formula_image(latex: str) -> str | None:
    svg = user_formula_svg(latex, 17, "#1f2430")
    if svg is None:
        return None
    return f'<img alt="{escape(latex)}" style="vertical-align:middle" src="{_data_url(svg, "svg+xml")}">'


def _data_url(content: bytes, image_type: str) -> str:
    return f"data:image/{image_type};base64,{b64encode(content).decode()}"
