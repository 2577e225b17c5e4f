"""A fit written up for people: as LaTeX, as Markdown, or as one self-contained web page."""

from __future__ import annotations

from base64 import b64encode
from html import escape

from ..evaluation.metrics import Metrics
from ..language import _, language
from ..notices import Notice
from ..sheets.blocks import Paragraph, Sheet
from ..sheets.html import Html
from ..sheets.typesetting import formula_svg
from ..working.comparison import truth_sheet
from ..working.derivations.sheet import working_sheet
from ..working.results import result_sheet, scheme_title
from ..working.summary import parameter_sheet, settings_sheet
from .figures.page import Page, render
from .fit import Fit

STYLE = """
body { font: 15px/1.5 system-ui, "Noto Sans CJK SC", sans-serif; color: #1f2430; background: #fff;
       max-width: 50em; margin: 2em auto; padding: 0 1em }
h2 { border-bottom: 1px solid #d5d9e0; margin-top: 1.6em }
img { max-width: 100% }
table { width: auto; max-width: 100%; font-variant-numeric: tabular-nums }
td[align] + td[align] { padding-left: .9em !important }
table[width] td + td { padding-left: 1.6em !important }
"""


def sections(fit: Fit) -> dict[str, Sheet]:
    analysis = fit.scene.analysis
    credit: Sheet = [Paragraph(analysis.document.credit)] if analysis.document.credit else []
    results = (result_sheet(scheme_title(scheme), Metrics(tally)) for scheme, tally in fit.tallies.items())
    found: dict[str, Sheet] = {
        _("Settings"): [*settings_sheet(fit.model)[1:], *credit],
        _("Notices"): [Paragraph(notice.message) for notice in fit.notices],
        _("Parameters"): parameter_sheet(fit.model),
        _("Working"): working_sheet(analysis, fit.scene.view),
        _("Evaluation"): [*(block for sheet in results for block in sheet), *truth_sheet(analysis)],
    }
    return {title: sheet for title, sheet in found.items() if sheet}


def web_page(title: str, fit: Fit) -> tuple[str, list[Notice]]:
    from .figures.plot import draw_plot

    def formula(latex: str) -> str:
        return _image(formula_svg(latex, 17, "#1f2430"), "svg+xml", latex)

    html = Html({look.name: look for look in fit.scene.analysis.looks}, 4, 8, 300, 72, formula=formula)
    figure, notices = render(lambda figure: draw_plot(figure, fit.scene), Page(), ".png")
    body = "\n".join(f"<h2>{escape(name)}</h2>\n{html(sheet)}" for name, sheet in sections(fit).items())
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
    top = f"<h1>{escape(title)}</h1>\n{_image(figure, 'png', title)}"
    start = f'<!doctype html>\n<html lang="{language()}"><head>{head}<style>{STYLE}</style></head>'
    return f"{start}\n<body>{top}\n{body}\n</body></html>\n", notices


def _image(content: bytes, kind: str, description: str) -> str:
    return f'<img alt="{escape(description)}" src="data:image/{kind};base64,{b64encode(content).decode()}">'
