"""Reading and writing whole files, so that a failure gives a message and damages nothing."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .. import limits
from ..language import N_
from ..notices import Refusal, Verbatim, concerning
from ..progress import last_chance_to_cancel

PathLike = str | os.PathLike[str]
DRAFT = ".genclf-draft"  # ends the name of a file that is still being written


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


def digest_of(path: PathLike) -> str:
    """A hash of the file's content, by which a later change is noticed."""
    with Path(path).open("rb") as file:
        return content_digest(file)


def content_digest(file: BinaryIO) -> str:
    import hashlib

    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


def real_path(path: PathLike) -> Path:
    """The absolute path with links followed. Unlike `Path.resolve`, it does not raise for a looping link."""
    return Path(os.path.realpath(path))


@contextmanager
def replacing(path: PathLike, expected_digest: str | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk, and the work is not cancelled.

    With `expected_digest`, it is refused if `path` exists with any other content.
    """
    target = real_path(path)  # write through a link, not over it
    temporary = target.parent / f".{os.urandom(6).hex()}{DRAFT}"
    clear_drafts(target.parent)
    with concerning(path), ExitStack() as locks:
        try:
            with temporary.open("x+b") as file:
                with suppress(OSError):  # some file systems have no locks
                    locks.enter_context(_locked(temporary))
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                _check_writable(target)
                shutil.copymode(target, temporary)
                if expected_digest is not None and digest_of(target) != expected_digest:
                    raise Refusal(
                        "changed-on-disk",
                        N_("It has changed since this window read or wrote it, so it was not replaced."),
                    )
            last_chance_to_cancel()
            try:
                temporary.replace(target)
            except PermissionError as error:
                if sys.platform == "win32":  # a program that only reads a file also keeps it from being replaced
                    raise _in_use() from error
                raise
        except OSError as error:
            wording = N_("It cannot be written: {reason}. Nothing was changed. Choose another place.")
            raise Refusal("unwritable", wording, reason=error.strerror or error) from error
        finally:
            with suppress(OSError):
                temporary.unlink()


def _check_writable(target: Path) -> None:
    """Raises for a read-only file, which a rename would silently replace."""
    try:
        target.open("r+b").close()
    except PermissionError as error:
        if target.is_file() and os.access(target, os.W_OK):  # which is how Windows says that it is in use
            raise _in_use() from error
        raise


def _in_use() -> Refusal:
    wording = N_("Another program, such as Excel, has it open. Close it there and try again. Nothing was changed.")
    return Refusal("in-use", wording)


@contextmanager
def _locked(draft: Path) -> Iterator[None]:
    """Holds a lock that ends with this process. Raises OSError if another writer holds it."""
    if sys.platform == "win32":  # where a file that a writer has open cannot be deleted anyway
        yield
    else:
        import fcntl

        with draft.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield


def clear_drafts(folder: Path) -> None:
    """Deletes the drafts of writers that were killed."""
    with suppress(OSError):
        for draft in folder.glob(f".*{DRAFT}"):
            with suppress(OSError), _locked(draft):
                draft.unlink()


def write_bytes(path: PathLike, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(exist_ok=True)
    except OSError as error:
        wording = N_("The folder {name} cannot be made ({reason}). Choose another place.")
        raise Refusal("cannot-write", wording, name=Verbatim(path), reason=error.strerror) from error


def format_of(path: PathLike, known: tuple[str, ...]) -> str:
    """The path's suffix, which must be one of these."""
    suffix = Path(path).suffix.lower()
    if suffix not in known:
        with concerning(path):
            raise Refusal("unknown-format", N_("The name must end in one of {suffixes}."), suffixes=known)
    return suffix


def same_file(first: PathLike, second: PathLike) -> bool:
    """Whether both exist and are one file, whatever the links or the letter case of their names."""
    try:
        return Path(first).samefile(second)
    except OSError:
        return False


def check_apart(output: PathLike, source: PathLike) -> None:
    if same_file(output, source):
        with concerning(output):
            raise Refusal("same-file", N_("This is also the input, which would be lost. Choose another name."))
