"""The one table of export formats. The commands, the Python names and the window's file dialogs all read it.

What is exported is a *subject*, such as a `Report` or a `Plot`. A format has a writer for each kind of subject that it
can hold, so a new format is one more entry.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ...language import N_
from ...notices import Notice
from ..disk import PathLike, checked_suffix
from ..project import SUFFIX as PROJECT_SUFFIX
from ..project import Project
from ..saved.problem import PROBLEM_SUFFIX
from ..saved.project import save_project
from . import documents, exercises, handouts, pictures, report, report_sections, rows, tabs
from .documents import Manuscript
from .exercises import Sheet
from .handouts import Handout
from .pictures import Animation, Gallery, Plot, StyledChart
from .report import Report
from .rows import Rows
from .sample_pictures import SamplePictures, write_samples_png
from .tabs import Tab

__all__ = ["Animation", "Gallery", "Handout", "Plot", "Report", "Rows", "Sheet", "StyledChart", "Tab"]
__all__ += ["FORMATS", "Format", "Subject", "export", "format_of", "formats_for", "privacy_notices", "suffixes_for"]

Subject = Report | Plot | Gallery | StyledChart | Animation | Tab | Rows | SamplePictures | Sheet | Handout | Project
Writer = Callable[[PathLike, Any], list[Notice]]  # writes a subject, and returns what the user should be told


@dataclass(frozen=True, eq=False)
class Format:
    suffix: str
    title: str
    writers: Mapping[type, Writer]  # by the kind of subject
    is_document: bool = False  # whether a report in it is written up for people to read
    has_error_rates: bool = False  # whether a report in it gives the model's errors
    self_contained: bool = False  # whether a document in it has its pictures inside it


# What each kind of subject says in a document. The second argument is the format's `self_contained`.
MANUSCRIPTS: dict[type, Callable[[Any, bool], Manuscript]] = {
    Report: report_sections.manuscript,
    Tab: tabs.manuscript,
    Sheet: exercises.manuscript,
    Handout: handouts.manuscript,
}


def _document_format(suffix: str, title: str, write_manuscript: Writer, self_contained: bool) -> Format:
    def write(path: PathLike, subject: Subject) -> list[Notice]:
        manuscript = MANUSCRIPTS[type(subject)](subject, self_contained)
        notices = [*manuscript.notices, *write_manuscript(path, manuscript)]
        return list({notice.message: notice for notice in notices}.values())

    writers = dict.fromkeys(MANUSCRIPTS, write)
    return Format(suffix, title, writers, is_document=True, has_error_rates=True, self_contained=self_contained)


def _write_project(path: PathLike, project: Project) -> list[Notice]:
    save_project(path, project)
    return []


_FIGURE_WRITERS: dict[type, Writer] = dict.fromkeys((Plot, Gallery, StyledChart), pictures.write_figure)

FORMATS = (
    Format(".png", N_("PNG picture"), {**_FIGURE_WRITERS, SamplePictures: write_samples_png}),
    Format(".svg", N_("SVG drawing"), _FIGURE_WRITERS),
    Format(".pdf", N_("PDF document"), _FIGURE_WRITERS),
    Format(".gif", N_("GIF animation"), {Animation: pictures.write_gif}),
    Format(".json", N_("JSON model, for genclf predict"), {Report: report.write_json}, has_error_rates=True),
    Format(
        ".csv",
        N_("CSV table"),
        {Report: report.write_csv, StyledChart: pictures.write_csv, Tab: tabs.write_csv, Rows: rows.write_csv},
    ),
    _document_format(".docx", N_("Word document"), documents.write_word, self_contained=True),
    _document_format(".html", N_("Web page"), documents.write_html, self_contained=True),
    _document_format(".tex", N_("LaTeX document"), documents.write_latex, self_contained=False),
    _document_format(".md", N_("Markdown document"), documents.write_markdown, self_contained=False),
    Format(".py", N_("Python module"), {Report: report.write_python}),
    Format(PROBLEM_SUFFIX, N_("TOML problem, with the distributions alone"), {Report: report.write_problem}),
    Format(PROJECT_SUFFIX, N_("genclf project"), {Project: _write_project}),
)


def export(path: PathLike, *subjects: Subject) -> list[Notice]:
    """Writes the first of the subjects that the path's format can hold. Any other suffix is refused."""
    writers = format_of(path, *map(type, subjects)).writers
    subject = next(subject for subject in subjects if type(subject) in writers)
    return writers[type(subject)](path, subject)


def privacy_notices(subject: Subject) -> list[Notice]:
    """Names the training rows that could be read back from its file, though nobody asked for them."""
    return subject.privacy_notices if isinstance(subject, Report) else []


def formats_for(*kinds: type) -> list[Format]:
    """The formats that can hold any of these kinds of subject."""
    return [entry for entry in FORMATS if any(kind in entry.writers for kind in kinds)]


def suffixes_for(*kinds: type) -> tuple[str, ...]:
    return tuple(entry.suffix for entry in formats_for(*kinds))


def format_of(path: PathLike, *kinds: type) -> Format:
    """The format that the path's suffix names. It is refused unless it can hold one of these kinds of subject."""
    by_suffix = {entry.suffix: entry for entry in formats_for(*kinds)}
    return by_suffix[checked_suffix(path, tuple(by_suffix))]
