"""Opens whatever a FILE argument can be: a table, a project, `example:NAME` or `lesson:NAME`."""

from __future__ import annotations

from dataclasses import dataclass

from ..document import Document, View
from ..language import N_
from ..notices import Notice, Refusal
from .disk import PathLike, reading
from .examples import example_titles, load_example
from .project import Project, is_project, load_project
from .tables.table import Reading


@dataclass(frozen=True, eq=False)
class Opened:
    project: Project
    notices: tuple[Notice, ...] = ()
    reading: Reading | None = None  # how a table was read


def bundled() -> dict[str, str]:
    """The title of everything that comes with the program, by its FILE argument."""
    return {f"example:{name}": title for name, title in example_titles().items()}


def is_bundled(source: PathLike) -> bool:
    return str(source).startswith(("example:", "lesson:"))


def open_source(source: PathLike, choices: Reading | None = None) -> Opened:
    with reading(source):
        if is_bundled(source):
            if str(source) not in bundled():
                raise Refusal(
                    "unknown-example",
                    N_("There is no such example or lesson. Choose from {names}."),
                    names=list(bundled()),
                )
            return Opened(load_example(str(source).partition(":")[2]))
        if is_project(source):
            return Opened(load_project(source))
        from .tables.datasets import to_dataset
        from .tables.opening import read_table

        table = read_table(source, choices or Reading())
        dataset, notices = to_dataset(table)
        return Opened(Project(Document(dataset), View()), tuple(notices), table.reading)
