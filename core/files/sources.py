"""Opens whatever a FILE argument can be: a table, a problem, a project, `example:NAME` or `lesson:NAME`."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..analysis.document import Document, View
from ..fitting.selection import check_usable, chosen_features
from ..fitting.suited import default_model
from ..language import N_
from ..notices import Notice, Refusal
from .disk import PathLike, digest_of, reading
from .examples import example_titles, load_example
from .lessons import lesson_titles, load_lesson
from .project import Project, is_project, load_project
from .tables.table import Reading, Table


@dataclass(frozen=True, eq=False)
class Opened:
    project: Project
    notices: tuple[Notice, ...] = ()
    reading: Reading | None = None  # how a table was read
    choices: Reading = field(default_factory=Reading)  # the part of `reading` that the user chose
    digest: str = ""  # of a project's file, if it was opened for the window


def bundled() -> dict[str, str]:
    """The title of everything that comes with the program, by its FILE argument."""
    kinds = {"example": example_titles(), "lesson": lesson_titles()}
    return {f"{kind}:{name}": title for kind, titles in kinds.items() for name, title in titles.items()}


def is_bundled(source: PathLike) -> bool:
    return str(source).startswith(("example:", "lesson:"))


def source_name(source: PathLike) -> str:
    """What a dataset remembers of where it was read from. A folder could name its owner, so it is left out."""
    return os.fsencode(Path(source).name).decode(errors="replace")


def with_source(project: Project, source: PathLike) -> Project:
    dataset = replace(project.document.dataset, source=source_name(source))
    return replace(project, document=replace(project.document, dataset=dataset))


def open_source(source: PathLike, choices: Reading | None = None) -> Opened:
    from ..analysis.edits.problem import problem_document, problem_view
    from .problem_file import is_problem, load_problem

    with reading(source):
        if is_bundled(source):
            if str(source) not in bundled():
                raise Refusal(
                    "unknown-example",
                    N_("There is no such example or lesson. Choose from {names}."),
                    names=list(bundled()),
                )
            kind, name = str(source).split(":")
            return Opened(with_source(load_example(name), source) if kind == "example" else load_lesson(name))
        if is_project(source):
            return Opened(load_project(source))
        if is_problem(source):
            problem, assumed = load_problem(source)
            return Opened(Project(problem_document(problem), problem_view(problem)), tuple(assumed))
        from .tables.datasets import to_dataset

        # Popped from a list, so that `to_dataset` holds the only reference and can free the table's text early.
        held = [read_source(source, choices or Reading())]
        effective = held[0].reading
        dataset, notices = to_dataset(held.pop())
        return Opened(with_source(Project(Document(dataset), View()), source), tuple(notices), effective)


def read_source(path: PathLike, choices: Reading) -> Table:
    from .tables.label_file import with_labels
    from .tables.opening import read_table

    with reading(path):
        return with_labels(read_table(path, choices), choices)


def open_to_show(source: PathLike) -> Opened:
    """Opens for the window, with a model that suits the table. Only text in a numeric column is refused."""
    from ..analysis.outliers import informative_axes

    with reading(source):  # before it is loaded, so that a change in between counts as a later change
        digest = digest_of(source) if not is_bundled(source) and is_project(source) else ""
    opened = open_source(source)
    if opened.reading is None:
        return replace(opened, digest=digest)
    dataset = opened.project.document.dataset
    spec, chosen = default_model(dataset)
    with reading(source):
        for j in chosen_features(dataset, spec):
            check_usable(dataset.columns[j])
    project = Project(Document(dataset, spec), View(axes=informative_axes(dataset, spec)))
    return replace(opened, project=project, notices=(*opened.notices, *chosen))
