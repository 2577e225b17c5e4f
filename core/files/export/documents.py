"""A fit written up for people: as LaTeX, as Markdown, or as one self-contained web page."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape
from pathlib import Path

from ...analysis.analysis import Analysis
from ...content.charts import Chart
from ...content.elements import Content, Illustration, Paragraph
from ...content.html import Html, face_style
from ...content.pages import Results, as_content
from ...explanations.pages.compare import truth_content
from ...explanations.pages.evaluate import evaluation_results
from ...explanations.pages.summary import parameter_content, settings_content
from ...explanations.pages.working import derivation_content
from ...language import N_, _, language
from ...notices import Notice
from ..disk import PathLike, make_folder, write_bytes
from ..figures.page import Page, render
from .report import Report, statistics_sections

STYLE = """
body { font: 15px/1.5 system-ui, "Noto Sans CJK SC", sans-serif; color: #1f2430; background: #fff;
       max-width: 50em; margin: 2em auto; padding: 0 1em }
h2 { border-bottom: 1px solid #d5d9e0; margin-top: 1.6em }
img { max-width: 100% }
table { width: auto; max-width: 100%; font-variant-numeric: tabular-nums }
td[align] + td[align] { padding-left: .9em !important }
table[width] td + td { padding-left: 1.6em !important }
"""


def sections(report: Report, charts: bool) -> dict[str, Results]:
    """`charts` says whether the evaluations have theirs."""
    analysis = report.scene.analysis
    credit: Content = [Paragraph(analysis.document.credit)] if analysis.document.credit else []
    settings = settings_content(report.model.for_saving())[1:]
    with_rows = report.with_rows or not report.of_a_table
    results = (
        evaluation_results(scheme, predictions, analysis.document.dataset, charts and scheme.kind != "train")
        for scheme, predictions in report.predictions_by_scheme.items()
    )
    by_title: dict[str, Results] = {
        _("Settings"): [*map(Paragraph, report.origin.lines()), *credit, *settings],
        _("Notices"): [Paragraph(notice.message) for notice in report.notices],
        **statistics_sections(report),
        _("Evaluation"): [*(part for parts in results for part in parts), *truth_content(analysis)],
        _("Parameters"): parameter_content(report.model),
        _("Working"): derivation_content(analysis, report.scene.view, with_rows=with_rows),
    }
    if not report.statistics:  # with them it is a paper, whose results come before the working
        by_title[_("Evaluation")] = by_title.pop(_("Evaluation"))
    return {title: parts for title, parts in by_title.items() if parts}


def web_page(title: str, report: Report) -> tuple[str, list[Notice]]:
    from ..figures.plot import draw_plot

    figure, notices = render(lambda figure: draw_plot(figure, report.scene), Page(), ".png")
    by_title = Pictures(".png").into(sections(report, charts=True))
    return illustrated_page(title, by_title, report.scene.analysis, figure), notices


def illustrated_page(
    title: str, by_title: dict[str, Content], analysis: Analysis, png: bytes, after: int = 0, preface: str = ""
) -> str:
    """With the figure, if there is one, after so many sections. `preface` is HTML."""
    classes = {label.name: label for label in analysis.class_labels}
    html = Html(classes, digits=4, most=8, longest=300)
    parts = [f"<h2>{escape(name)}</h2>\n{html(content)}" for name, content in by_title.items()]
    if png:
        parts.insert(after, _image(png, "png", title))
    return html_page(title, preface + "\n".join(parts))


def html_page(title: str, body: str) -> str:
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
    top = f"<h1>{escape(title)}</h1>"
    start = f'<!doctype html>\n<html lang="{language()}"><head>{head}<style>{STYLE}{face_style(body)}</style></head>'
    return f"{start}\n<body>{top}\n{body}\n</body></html>\n"


def notes_as_html(text: str, markdown: bool) -> str:
    from ...content.formulas import user_formula_svg
    from ...content.notes import notes_html

    def formula(latex: str) -> str | None:
        if (svg := user_formula_svg(latex, 17, "#1f2430")) is None:
            return None
        source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
        return f'<img alt="{escape(latex)}" style="vertical-align:middle" src="{source}">'

    return notes_html(text, formula) if markdown else f'<p style="white-space:pre-line">{escape(text)}</p>'


def _image(content: bytes, kind: str, description: str) -> str:
    return f'<img alt="{escape(description)}" src="data:image/{kind};base64,{b64encode(content).decode()}">'


# The charts of a document as pictures: inside a web page, or as files beside any other document.

FOLDER = "genclf-figures"  # a name that LaTeX can take, whatever the document is called
CHART_PAGE = Page(5.5, 4.4)


def png_picture(png: bytes, title: str) -> Illustration:
    return Illustration(f"data:image/png;base64,{b64encode(png).decode()}", title)


@dataclass(frozen=True, eq=False)
class Pictures:
    suffix: str
    beside: PathLike | None = None  # the document; None to put each picture's bytes in its source
    files: dict[str, bytes] = field(default_factory=dict)
    notices: dict[str, Notice] = field(default_factory=dict)

    def into(self, sections: Mapping[str, Results]) -> dict[str, Content]:
        return {title: as_content(parts, self._picture) for title, parts in sections.items()}

    def _picture(self, chart: Chart) -> Illustration:
        from ..figures.chart import draw_chart

        content, notices = render(lambda figure: draw_chart(figure, chart), CHART_PAGE, self.suffix)
        self.notices.update((notice.code, notice) for notice in notices)
        if self.beside is None:
            return png_picture(content, chart.title)
        name = f"{FOLDER}/{sha256(content).hexdigest()[:10]}{self.suffix}"  # so that it replaces no other figure
        self.files[name] = content
        return Illustration(name, chart.title)

    def write(self) -> list[Notice]:
        if self.beside is None or not self.files:
            return []
        folder = Path(self.beside).parent
        make_folder(folder / FOLDER)
        for name, content in self.files.items():
            write_bytes(folder / name, content)
        told = Notice("figure-beside", N_("Its figures are in the folder {name}, beside it."), name=FOLDER)
        return [told, *self.notices.values()]
