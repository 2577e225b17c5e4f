"""A project's source in its file: the way from the project to the table, and nothing of the folders above them."""

from __future__ import annotations

import os
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct

from ...analysis.document import DataSource
from ..disk import real_path
from ..location import own_name
from ..tables.reading import Reading

_Text = Annotated[str, Meta(pattern=r"^[^\x00]*$")]


class _File(Struct):
    """Its methods take the project's folder, or None for a private copy, which holds whole paths."""

    name: _Text
    folder: _Text | None  # from the project's; None if it could not be told without giving too much away

    @classmethod
    def of(cls, path: str, project_folder: Path | None) -> Self:
        folder = None
        if Path(path).is_absolute():
            folder = _way(project_folder, real_path(Path(path).parent))
        return cls(own_name(path), folder)

    def restored(self, project_folder: Path | None) -> str:
        """A bare name, if its folder is not known."""
        if self.folder is None:
            return own_name(self.name)
        path = Path(self.folder, self.name)
        if project_folder is None:
            return str(path)
        if PureWindowsPath(path).anchor:  # we write none such, and it could be that of another computer
            return own_name(self.name)
        return os.path.normpath(project_folder / path)


def _way(start: Path | None, folder: Path) -> str | None:
    """Down from `start`, or from the folder just above it; but never through the user's home."""
    if not str(folder).isprintable():
        return None
    if start is None:
        return str(folder)
    home = real_path(Path.home())
    if folder.is_relative_to(start):
        way = folder.relative_to(start)
    elif folder.is_relative_to(start.parent) and not home.is_relative_to(start.parent):
        way = ".." / folder.relative_to(start.parent)
    else:
        return None
    return None if home.name in way.parts else way.as_posix()


class SavedSource(Struct):
    files: Annotated[list[_File], Meta(min_length=1)]
    labels: _File | None  # the file of classes
    reading: dict[str, Any]  # the user's other choices
    class_names: dict[str, str]

    @classmethod
    def of(cls, source: DataSource, project_folder: Path | None) -> Self:
        choices = dict(source.choices)
        labels = choices.pop("labels", None)
        return cls(
            files=[_File.of(path, project_folder) for path in source.paths],
            labels=_File.of(labels, project_folder) if labels else None,
            reading=choices,
            class_names=dict(source.class_names),
        )

    def restored(self, project_folder: Path | None) -> DataSource:
        labels = self.labels.restored(project_folder) if self.labels else None
        reading = msgspec.convert(self.reading | {"labels": labels}, Reading)
        paths = tuple(file.restored(project_folder) for file in self.files)
        return DataSource(paths, reading.chosen(), self.class_names)
