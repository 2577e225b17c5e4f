"""Writes an exercise's sheet or its answer key, as LaTeX or as one self-contained web page."""

from __future__ import annotations

from hashlib import sha256
from pathlib import Path

from ..analysis.analysis import Analysis
from ..analysis.document import Document, View
from ..content.latex import latex_document, latex_notices
from ..language import N_
from ..notices import Notice
from .disk import PathLike, format_of, write_bytes
from .figures.page import Page, render

SHEET_FORMATS = (".tex", ".html")
FIGURE = Page(5, 4.2, dpi=150)


def export_sheet(path: PathLike, analysis: Analysis, view: View, key: bool = False) -> list[Notice]:
    """LaTeX's figure is a file beside it, named after its content so that it replaces no other."""
    from ..exercises.sheet import sheet_scene, sheet_sections, sheet_title
    from .documents import illustrated_page
    from .figures.plot import draw_plot

    suffix = format_of(path, SHEET_FORMATS)
    title, sections = sheet_title(analysis.document, key), sheet_sections(analysis, view, key)
    scene = sheet_scene(analysis, view, key)
    png, notices = render(lambda figure: draw_plot(figure, scene), FIGURE, ".png") if scene else (b"", [])
    if suffix == ".html":
        page = illustrated_page(title, sections, analysis, png, after=1, preface=_statement_html(analysis.document))
        write_bytes(path, page.encode())
        return notices
    picture = f"figure-{sha256(png).hexdigest()[:8]}.png" if png else ""
    source = latex_document(title, sections, picture, preface=_statement_latex(analysis.document))
    write_bytes(path, source.encode())
    if picture:
        write_bytes(Path(path).with_name(picture), png)
        notices.append(Notice("figure-beside", N_("Its figure is {name}, in the same folder."), name=picture))
    return [*notices, *latex_notices(source)]


def _statement_html(document: Document) -> str:
    from ..exercises.sheet import statement
    from .documents import notes_as_html

    return "".join(
        notes_as_html(text, bool(document.notes and document.notes.markdown)) for text in statement(document)
    )


def _statement_latex(document: Document) -> str:
    from ..content.notes import notes_latex
    from ..content.tex_characters import text as tex_text
    from ..exercises.sheet import statement

    if document.notes and document.notes.markdown:
        return "".join(f"{notes_latex(text)}\n\n" for text in statement(document))
    return "".join(f"{tex_text(line)}\n\n" for text in statement(document) for line in text.splitlines())
