"""Where a table comes from: one file, a file for each class, or a folder."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .disk import PathLike, real_path


@dataclass(frozen=True)
class Location:
    paths: tuple[str, ...]  # at least one

    @classmethod
    def of(cls, source: Source | Iterable[PathLike]) -> Location:
        if isinstance(source, Location):
            return source
        if isinstance(source, str | os.PathLike):
            return cls((os.fspath(source),))
        return cls(tuple(os.fspath(path) for path in source))

    def __str__(self) -> str:
        return ", ".join(self.paths)

    @property
    def file(self) -> str | None:
        """Its one path, unless it is a folder or has several. Only that can be a project, a problem or an example."""
        if len(self.paths) > 1 or os.path.isdir(self.paths[0]):  # noqa: PTH112
            return None
        return self.paths[0]

    @property
    def name(self) -> str:
        """Without the folders above it, which could name their owner."""
        return ", ".join(map(own_name, self.paths))

    @property
    def folder(self) -> Path:
        """The folder that it lies in."""
        return Path(self.paths[0]).parent

    def resolved(self) -> Location:
        """With absolute paths. A link keeps its own name, which may be that of a class."""
        if self.file is not None:
            return Location.of(real_path(self.file))
        return Location.of(os.path.abspath(path) for path in self.paths)  # noqa: PTH100


Source = PathLike | Location


def own_name(path: PathLike) -> str:
    """The last part of a path, even of “.”, as text that can be saved."""
    name = Path(os.path.abspath(path)).name  # noqa: PTH100
    return os.fsencode(name).decode(errors="replace")
