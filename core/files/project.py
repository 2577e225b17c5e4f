"""What a project holds, and how its file is recognised. saved/project.py reads and writes that file."""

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


def is_project(path: PathLike) -> bool:
    if Path(path).suffix.lower() == SUFFIX:
        return True
    with reading(path):
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            return file.read(30 + len(MANIFEST))[30:] == MANIFEST.encode()  # the first name in the archive
