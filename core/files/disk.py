"""Reading and writing whole files, so that a failure gives a message and damages nothing."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .. import limits
from ..language import N_
from ..notices import Refusal, concerning

PathLike = str | os.PathLike[str]


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Whatever goes wrong inside is a refusal that names the file."""
    with concerning(path):
        try:
            yield
        except OSError as error:
            wording = N_("It cannot be read: {reason}. Check the name and the permissions.")
            raise Refusal("unreadable", wording, reason=error.strerror or error) from error


def read_bytes(path: PathLike) -> bytes:
    limits.check_bytes(Path(path).stat().st_size)
    return Path(path).read_bytes()


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk."""
    target = Path(path).resolve()  # write through a link, not over it
    temporary = target.with_name(f".{secrets.token_hex(6)}.genclf-draft")
    with concerning(path):
        try:
            with temporary.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                target.open("ab").close()  # raises for a read-only file, which a rename would silently replace
                shutil.copymode(target, temporary)
            temporary.replace(target)
        except OSError as error:
            wording = N_("It cannot be written: {reason}. Nothing was changed. Choose another place.")
            raise Refusal("unwritable", wording, reason=error.strerror or error) from error
        finally:
            with suppress(OSError):
                temporary.unlink()


def write_bytes(path: PathLike, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def format_of(path: PathLike, known: tuple[str, ...]) -> str:
    """The path's suffix, which must be one of these."""
    suffix = Path(path).suffix.lower()
    if suffix not in known:
        with concerning(path):
            raise Refusal("unknown-format", N_("The name must end in one of {suffixes}."), suffixes=known)
    return suffix


def check_apart(output: PathLike, source: PathLike) -> None:
    if Path(output).resolve() == Path(source).resolve():
        with concerning(output):
            raise Refusal("same-file", N_("This is also the input, which would be lost. Choose another name."))
