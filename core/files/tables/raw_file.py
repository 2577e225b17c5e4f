"""The bytes that a reader reads: those of a file, of a pipe or of a member of an archive."""

from __future__ import annotations

import io
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from ... import limits
from ...language import N_
from ...notices import Notice, Refusal
from ..disk import PathLike

START = 2**16  # the bytes by which a format is recognised
PIECE = 2**20


@dataclass(frozen=True, eq=False)
class RawFile:
    name: str  # without its folder
    content: Path | bytes  # what can be read only once is held in memory

    @classmethod
    def at(cls, location: PathLike) -> RawFile:
        path = Path(location)
        if path.is_file():
            limits.check_bytes(path.stat().st_size)
            return cls(path.name, path)
        content = io.BytesIO()
        with path.open("rb") as pipe:
            for piece in iter(lambda: pipe.read(PIECE), b""):
                content.write(piece)
                limits.check_bytes(content.tell())
        return cls(path.name, content.getvalue())

    def open(self) -> BinaryIO:
        """From the first byte, as often as needed. The file can seek."""
        if isinstance(self.content, Path):
            return self.content.open("rb")
        return io.BytesIO(self.content)

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @cached_property
    def start(self) -> bytes:
        with self.open() as file:
            return file.read(START)

    @property
    def is_zip(self) -> bool:
        return self.start.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @property
    def is_gzip(self) -> bool:
        return self.start.startswith(b"\x1f\x8b")

    @cached_property
    def members(self) -> tuple[str, ...]:
        """The names in a zip archive, which workbooks and NumPy's .npz also are. Any other file has none."""
        if not self.is_zip:
            return ()
        try:
            with self.open() as file, zipfile.ZipFile(file) as archive:
                return tuple(archive.namelist())
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise damaged("zip", error) from error


def damaged(kind: str, reason: object) -> Refusal:
    wording = N_("This {kind} file is damaged or incomplete ({reason}). Download or save it again.")
    return Refusal("damaged", wording, kind=kind, reason=reason)


def cut_short(kind: str) -> Refusal:
    return damaged(kind, Notice("cut-short", N_("a part of the table is missing")))
