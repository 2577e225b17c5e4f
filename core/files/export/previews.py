"""What an export would write, shown before a file is chosen."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from ...content.elements import Content, Element, Fold, Heading
from ...content.pages import as_content
from ...exercises.sheet import statement
from ...language import _
from ...notices import Notice, Refusal
from ..late import figure_animation, figure_rendering
from ..lessons import in_language
from .documents import Sections
from .exercises import PAGE as SHEET_PAGE
from .exercises import Sheet
from .formats import Subject, export, format_of, privacy_notices
from .handouts import Handout
from .pictures import Animation, Gallery, Plot, StyledChart
from .report import Report
from .report_sections import report_sections
from .rows import Rows

MOST_ROWS = 100  # below the header
MOST_COLUMNS = 50
MOST_CHARACTERS = 40_000
MOST_ELEMENTS = 60  # of a document: headings, paragraphs, equations and tables
LEAST_DPI = 30

Pixels = tuple[float, float]  # a width and a height


@dataclass(frozen=True, eq=False, kw_only=True)
class Preview:
    caption: str = ""  # what the file has that the preview does not
    notices: Sequence[Notice] = ()


@dataclass(frozen=True, eq=False)
class PicturePreview(Preview):
    png: bytes


@dataclass(frozen=True, eq=False)
class TextPreview(Preview):
    text: str


@dataclass(frozen=True, eq=False)
class CellsPreview(Preview):
    cells: list[list[str]]
    columns: Sequence[str] = ()  # all that `Rows` can have, before any is left out or renamed


@dataclass(frozen=True, eq=False)
class PagePreview(Preview):
    """The parts of a document, which only Word or a browser could show as it is written."""

    title: str
    notes: str
    in_markdown: bool  # whether the notes are
    png: bytes
    content: Content
    figure_is_last: bool = False


def preview(name: str, subject: Subject, room: Pixels) -> Preview:
    """Of the file of this name. A picture is drawn to fit the room. What `export` would refuse is refused."""
    suffix = Path(name).suffix
    if isinstance(subject, Rows):
        return _of_rows(name, subject)
    if isinstance(subject, Animation):
        return _of_animation(subject, room)
    if isinstance(subject, Handout):
        return _of_handout(subject)
    if suffix == ".csv":
        return _of_csv(name, subject)
    if isinstance(subject, Plot | Gallery | StyledChart):
        return _of_figure(subject, room)
    if isinstance(subject, Report) and format_of(name, type(subject)).self_contained:
        return _of_report_page(subject, room)
    if isinstance(subject, Sheet) and format_of(name, type(subject)).self_contained:
        return _of_sheet_page(subject, room)
    return _of_text(name, subject)


# Pictures


def _of_figure(figure: Plot | Gallery | StyledChart, room: Pixels) -> PicturePreview:
    page = figure.page
    dpi = int(min(room[0] / page.width, room[1] / page.height))
    png, notices = figure_rendering.render(figure.drawing(), replace(page, dpi=max(dpi, LEAST_DPI)), ".png")
    return PicturePreview(png, notices=notices)


def _of_animation(animation: Animation, room: Pixels) -> PicturePreview:
    frame = figure_animation.last_frame(animation.scene, animation.sweep)
    return replace(_of_figure(Plot(frame, animation.page), room), caption=_("This is the last frame."))


# Texts and tables, which are really written, and read back


def _written(name: str, subject: Subject) -> tuple[str, list[Notice]]:
    """The file's text. It is written in a folder that only the user can read, and deleted at once."""
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        try:
            notices = export(path, subject)
        except Refusal as refusal:
            values = refusal.notice.values
            if values.get("source") == str(path) and isinstance(values["message"], Notice):
                refusal.notice = values["message"]  # without the name of a file that the user never chose
            raise
        return path.read_text("utf-8-sig"), [*privacy_notices(subject), *notices]


def _of_text(name: str, subject: Subject) -> TextPreview:
    text, notices = _written(name, subject)
    caption = _start_only() if len(text) > MOST_CHARACTERS else ""
    return TextPreview(text[:MOST_CHARACTERS], caption=caption, notices=notices)


def _of_csv(name: str, subject: Subject) -> CellsPreview:
    text, notices = _written(name, subject)
    rows = list(islice(csv.reader(io.StringIO(text)), MOST_ROWS + 2))
    cells = [row[:MOST_COLUMNS] for row in rows[: MOST_ROWS + 1]]
    caption = _start_only() if cells != rows else ""
    return CellsPreview(cells, caption=caption, notices=notices)


def _of_rows(name: str, rows: Rows) -> CellsPreview:
    first_rows = list(islice(rows.cells, MOST_ROWS + 2))  # the header, and one more row than is shown
    columns = [str(heading) for heading in first_rows[0]]
    return replace(_of_csv(name, replace(rows, cells=first_rows)), columns=columns)


def _start_only() -> str:
    return _("This is only the start of the file.")


# Word documents and web pages


def _of_report_page(report: Report, room: Pixels) -> PagePreview:
    report = report.for_people()
    figure = _of_figure(report.figure, room) if "figure" in report.sections else PicturePreview(b"")
    content = _first_elements(report_sections(report, charts=False))
    is_whole = report.form.short and not report.statistics and len(content) < MOST_ELEMENTS
    return PagePreview(
        title=report.model.title,
        notes="",
        in_markdown=False,
        png=figure.png,
        content=content,
        figure_is_last=report.form.short,
        caption="" if is_whole else _("This is only the start of the page, without its charts."),
        notices=[*report.omissions, *report.privacy_notices, *figure.notices],
    )


def _of_sheet_page(sheet: Sheet, room: Pixels) -> PagePreview:
    scene = sheet.scene()
    figure = _of_figure(Plot(scene, SHEET_PAGE), room) if scene else PicturePreview(b"")
    content = _first_elements(sheet.sections())
    return PagePreview(
        title=sheet.title,
        notes="\n\n".join(statement(sheet.analysis.document)),
        in_markdown=sheet.in_markdown,
        png=figure.png,
        content=content,
        caption=_start_only() if len(content) == MOST_ELEMENTS else "",
        notices=figure.notices,
    )


def _of_handout(handout: Handout) -> PagePreview:
    notes = handout.notes
    return PagePreview(
        title=in_language(notes.title),
        notes="\n\n".join(in_language(step.text) for step in notes.steps),
        in_markdown=notes.markdown,
        png=b"",
        content=[],
        caption=_("It also has each step's figure, numbers and question, and the answers at the end."),
    )


def _first_elements(sections: Sections) -> Content:
    content: Content = []
    for title, results in sections.items():
        if title:
            content.append(Heading(title))
        content += as_content(results)
    return list(islice(_unfolded(content), MOST_ELEMENTS))


def _unfolded(elements: Iterable[Element]) -> Iterator[Element]:
    for element in elements:
        if isinstance(element, Fold):
            yield Heading(element.title)
            yield from _unfolded(element.elements)
        else:
            yield element
