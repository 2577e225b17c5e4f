"""The `.genclf` project. Its format, which is slow to import, is in `project_archive.py`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..analysis.document import Document, View
from .disk import PathLike, reading

SUFFIX = ".genclf"
MANIFEST = "project.json"


@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    view: View


def save_project(path: PathLike, project: Project, expected_digest: str | None = None) -> str:
    """Returns the new file's digest. With `expected_digest`, it replaces only a file that still has that one."""
    from .project_archive import write_archive

    return write_archive(path, project, expected_digest)


def load_project(path: PathLike) -> Project:
    from .project_archive import read_archive

    return read_archive(path)


def is_project(path: PathLike) -> bool:
    if Path(path).suffix.lower() == SUFFIX:
        return True
    with reading(path):
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            return file.read(30 + len(MANIFEST))[30:] == MANIFEST.encode()  # the first name in the archive
