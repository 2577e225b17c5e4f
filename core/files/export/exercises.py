"""An exercise's sheet or its answer key, as a document."""

from __future__ import annotations

from dataclasses import dataclass

from ...analysis.analysis import Analysis
from ...analysis.document import View
from ...content.elements import Content
from ...exercises.sheet import sheet_scene, sheet_sections, sheet_title, statement
from ...notices import Notice
from ...plane.scene import Scene
from ..figures.options import Page
from .documents import Manuscript, embedded_picture, notes_content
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


def manuscript(sheet: Sheet, _self_contained: bool) -> Manuscript:
    """The statement comes first, and the figure follows what is given."""
    texts = statement(sheet.analysis.document)
    preface = [element for text in texts for element in notes_content(text, sheet.in_markdown)]
    sections = sheet.sections()
    png, notices = sheet.png()
    if png:
        givens = next(iter(sections.values()))
        givens.append(embedded_picture(png, sheet.title))
    return Manuscript(sheet.title, {"": preface, **sections}, sheet.analysis.class_labels, notices)
