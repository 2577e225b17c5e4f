"""An exercise's sheet or its answer key, as LaTeX or as one self-contained web page."""

from __future__ import annotations

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from ...analysis.analysis import Analysis
from ...analysis.document import View
from ...content.elements import Content
from ...content.latex import latex_document, latex_notices
from ...content.notes import notes_latex
from ...content.tex_characters import text as tex_text
from ...exercises.sheet import sheet_scene, sheet_sections, sheet_title, statement
from ...language import N_
from ...notices import Notice
from ...plane.scene import Scene
from ..disk import PathLike, write_bytes
from ..figures.options import Page
from .documents import illustrated_page, notes_as_html
from .pictures import Plot, figure_bytes

PAGE = Page(width=5, height=4.2, dpi=150)


@dataclass(frozen=True, eq=False)
class Sheet:
    analysis: Analysis
    view: View
    key: bool = False  # whether it has the answers and the working

    @property
    def title(self) -> str:
        return sheet_title(self.analysis.document, self.key)

    @property
    def in_markdown(self) -> bool:
        """Whether the lecturer's statement of the problem is."""
        notes = self.analysis.document.notes
        return bool(notes and notes.markdown)

    def sections(self) -> dict[str, Content]:
        return sheet_sections(self.analysis, self.view, self.key)

    def scene(self) -> Scene | None:
        """None if the exercise has no figure."""
        return sheet_scene(self.analysis, self.view, self.key)

    def png(self) -> tuple[bytes, list[Notice]]:
        """Empty if the exercise has no figure."""
        scene = self.scene()
        if scene is None:
            return b"", []
        return figure_bytes(Plot(scene, PAGE))


def write_html(path: PathLike, sheet: Sheet) -> list[Notice]:
    sections = sheet.sections()
    png, notices = sheet.png()
    preface = "".join(notes_as_html(text, sheet.in_markdown) for text in statement(sheet.analysis.document))
    page = illustrated_page(sheet.title, sections, sheet.analysis, png, after=1, preface=preface)
    write_bytes(path, page.encode())
    return notices


def write_latex(path: PathLike, sheet: Sheet) -> list[Notice]:
    """The figure is a file beside it, named after its content so that it replaces no other."""
    sections = sheet.sections()
    png, notices = sheet.png()
    picture = f"figure-{sha256(png).hexdigest()[:8]}.png" if png else ""
    source = latex_document(sheet.title, sections, picture, preface=_statement_latex(sheet))
    write_bytes(path, source.encode())
    if picture:
        write_bytes(Path(path).with_name(picture), png)
        notices.append(Notice("figure-beside", N_("Its figure is {name}, in the same folder."), name=picture))
    return [*notices, *latex_notices(source)]


def _statement_latex(sheet: Sheet) -> str:
    texts = statement(sheet.analysis.document)
    if sheet.in_markdown:
        paragraphs = [notes_latex(text) for text in texts]
    else:
        paragraphs = [tex_text(line) for text in texts for line in text.splitlines()]
    return "".join(f"{paragraph}\n\n" for paragraph in paragraphs)
