"""The file inside a .gz, and the one table inside a .zip."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from ... import limits
from ...language import N_
from ...notices import Refusal
from ...progress import advance
from .formats import SUFFIXES
from .raw_file import PIECE, RawFile, damaged

# What a system adds to an archive, and what describes a table without being one
_LITTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|(thumbs\.db|desktop\.ini)$)|/$", re.IGNORECASE)
_ABOUT = re.compile(
    r"(^|/)(.*(read[ _-]?me|codebook|说明)[^/]*|index|(licen[cs]e|copying|citation|description|changelog)(\.txt)?)$",
    re.IGNORECASE,
)
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, ValueError, NotImplementedError)


class Unpacked(NamedTuple):
    source: RawFile
    tables: tuple[str, ...] = ()  # all that an archive holds, if one had to be chosen
    chosen: str | None = None  # among those
    sheet: str | None = None  # what is left of the choice, for a workbook inside


def unpack_gzip(source: RawFile, sheet: str | None) -> Unpacked:
    """A .gz does not reliably say how large it is. So it is unpacked twice, first only to be measured."""
    try:
        with source.open() as file, gzip.open(file) as packed:
            while packed.read(PIECE):
                if packed.tell() > limits.FILE_BYTES:
                    wording = N_("It unpacks to more than 1 GB, which is the limit. Open a part of it.")
                    raise Refusal("too-large", wording)
                advance(0)
            packed.seek(0)
            content = _read_in_pieces(packed)
    except Refusal:
        raise
    except _DAMAGE as error:
        raise damaged("gzip", error) from error
    return Unpacked(RawFile(re.sub(r"(?i)\.gz$", "", source.name), content), sheet=sheet)


def unpack_zip(source: RawFile, sheet: str | None) -> Unpacked:
    """Among several tables `sheet` names one, as test.csv, or one and its own sheet, as book.xlsx/Sheet2."""
    tables = _tables(source.members)
    if len(tables) == 1:
        return Unpacked(_member(source, tables[0]), sheet=None if sheet == tables[0] else sheet)
    for name in tables:
        for spelling in (name, _without_shared_folder(name, tables)):
            if sheet and f"{sheet}/".startswith(f"{spelling}/"):
                return Unpacked(_member(source, name), tables, name, sheet[len(spelling) + 1 :] or None)
    if len({PurePosixPath(name).parent for name in tables}) > 1:
        raise _holds_folders()
    wording = N_("It holds several tables: {tables}. Choose one (--sheet, --test-sheet), or unpack it.")
    raise Refusal("several-tables", wording, tables=list(tables))


def _tables(members: tuple[str, ...]) -> tuple[str, ...]:
    """Those with a table's suffix. Failing that, the only file, whatever its name."""
    files = [name for name in dict.fromkeys(members) if not _LITTER.search(name)]
    files = [name for name in files if not _ABOUT.search(name)] or files
    tables = [name for name in files if PurePosixPath(name).suffix.lower() in ("", ".test", *SUFFIXES)]
    if tables or len(files) == 1:
        return tuple(tables or files)
    if len({PurePosixPath(name).parent for name in files}) > 1:
        raise _holds_folders()
    if files:
        wording = N_("It is a zip archive with no table that can be read. It holds {names}. Unpack it.")
        raise Refusal("not-a-table", wording, names=files)
    raise Refusal("no-rows", N_("It is an empty zip archive."))


def _without_shared_folder(name: str, tables: tuple[str, ...]) -> str:
    path = PurePosixPath(name)
    return path.name if all(PurePosixPath(other).parent == path.parent for other in tables) else name


def _holds_folders() -> Refusal:
    wording = N_("It is a zip archive of several folders. Unpack it, and open the folder or the table that you want.")
    return Refusal("archive-of-folders", wording)


def _member(source: RawFile, name: str) -> RawFile:
    """zipfile stops at the declared size, and then finds the checksum wrong if there was more."""
    try:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            member = archive.getinfo(name)
            limits.check_bytes(member.file_size)
            encrypted = member.flag_bits & 1
            # With the rarer methods, zipfile unpacks a piece whole, however large it becomes.
            if encrypted or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                wording = N_("This zip archive has a password or a rare compression. Unpack it, and open the table.")
                raise Refusal("other-format", wording)
            with archive.open(member) as packed:
                return RawFile(PurePosixPath(name).name, _read_in_pieces(packed))
    except Refusal:
        raise
    except (*_DAMAGE, OSError) as error:
        raise damaged("zip", error) from error


def _read_in_pieces(packed: IO[bytes] | gzip.GzipFile) -> bytes:
    content = io.BytesIO()
    while content.write(packed.read(PIECE)):
        advance(0)  # so that it can be cancelled
    return content.getvalue()
