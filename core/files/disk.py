"""Reading and writing whole files, so that a failure gives a message and damages nothing."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import BinaryIO

from .. import limits
from ..language import N_
from ..notices import Refusal, Verbatim, concerning
from ..progress import last_chance_to_cancel

if sys.platform != "win32":
    import fcntl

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
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]


def real_path(path: PathLike) -> Path:
    """The absolute path with links followed. Unlike `Path.resolve`, it does not raise for a looping link."""
    return Path(os.path.realpath(path))


class _Draft:
    """The new content of a file, in a hidden file beside it. It is locked, so that no other writer clears it."""

    def __init__(self, path: PathLike, expected_digest: str | None = None, private: bool = False) -> None:
        self.path = path
        self.target = real_path(path)  # write through a link, not over it
        self._expected_digest = expected_digest
        self._create(mode=0o600 if private else 0o666)
        if not private:
            with suppress(OSError):  # there may be no file yet, and some file systems have no permissions
                shutil.copymode(self.target, self._temporary)

    def _create(self, mode: int) -> None:
        while True:
            self._temporary = self.target.parent / f".{os.urandom(6).hex()}{DRAFT}"
            self.file = open(self._temporary, "x+b", opener=partial(os.open, mode=mode))  # noqa: SIM115
            with suppress(OSError):  # some file systems have no locks
                _lock(self.file, wait=True)
            if self._temporary.exists():  # or another writer cleared it just before it was locked
                return
            self.file.close()

    def flush(self) -> None:
        self.file.flush()
        os.fsync(self.file.fileno())

    def check_target(self) -> None:
        with _writing(self.path), suppress(FileNotFoundError):
            _check_writable(self.target)
            if self._expected_digest is not None and digest_of(self.target) != self._expected_digest:
                wording = N_("It has changed since this window read or wrote it, so it was not replaced.")
                raise Refusal("changed-on-disk", wording)

    def replace_target(self) -> None:
        if sys.platform != "win32":
            self._temporary.replace(self.target)
            return
        self.file.close()  # Windows renames no open file
        try:
            self._temporary.replace(self.target)
        except PermissionError as error:  # a program that only reads a file also keeps it from being replaced
            raise _in_use() from error

    def discard(self) -> None:
        with suppress(OSError):  # closing writes what is left, which a full disk refuses
            self.file.close()
        with suppress(OSError):
            self._temporary.unlink()


@dataclass
class _Outputs:
    """What has been written under `all_or_none`, and is not yet in place."""

    private: bool
    drafts: list[_Draft] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)  # that were made for them


_outputs: ContextVar[_Outputs | None] = ContextVar("outputs", default=None)


@contextmanager
def all_or_none(private: bool = False) -> Iterator[_Outputs]:
    """Every file that is written inside takes its place at the end. After any exception, none does.

    Inside another `all_or_none`, the files wait for the end of that one. Only its owner can read a `private` file.
    """
    outer = _outputs.get()
    if outer:
        yield outer
        return
    outputs = _Outputs(private)
    token = _outputs.set(outputs)
    try:
        yield outputs
        _put_in_place(outputs.drafts)
    finally:
        _outputs.reset(token)
        for draft in outputs.drafts:
            draft.discard()
        for folder in outputs.folders:
            with suppress(OSError):  # it stays if its files were put in place
                folder.rmdir()


def _put_in_place(drafts: list[_Draft]) -> None:
    if not drafts:
        return
    for draft in drafts:
        draft.check_target()
    with ExitStack() as backups, ExitStack() as undoing:
        # A rename can still be refused, so each file but the last needs a way back.
        ways_back = [_way_back(draft, backups) for draft in drafts[:-1]]
        last_chance_to_cancel()
        for draft, way_back in zip_longest(drafts, ways_back):
            with _writing(draft.path):
                draft.replace_target()
            if way_back:
                undoing.callback(way_back)
        undoing.pop_all()


def _way_back(draft: _Draft, backups: ExitStack) -> Callable[[], None]:
    """A function that makes the draft's target again what it is now."""
    with _writing(draft.path):
        existed = draft.target.exists()
        if existed:
            backup = _Draft(draft.path)
            backups.callback(backup.discard)
            with draft.target.open("rb") as old:
                shutil.copyfileobj(old, backup.file)
            backup.flush()

    def go_back() -> None:
        with _writing(draft.path):
            if existed:
                backup.replace_target()
            else:
                draft.target.unlink(missing_ok=True)

    return go_back


@contextmanager
def replacing(path: PathLike, expected_digest: str | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk, and the work is not cancelled.

    With `expected_digest`, it is refused if `path` exists with any other content.
    """
    clear_drafts(real_path(path).parent)
    with all_or_none() as outputs, _writing(path):
        draft = _Draft(path, expected_digest, outputs.private)
        try:
            yield draft.file
            draft.flush()
        except BaseException:
            draft.discard()
            raise
        outputs.drafts.append(draft)


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    """Whatever goes wrong inside is a refusal that names the file."""
    with concerning(path):
        try:
            yield
        except OSError as error:
            wording = N_("It cannot be written: {reason}. Nothing was changed. Choose another place.")
            raise Refusal("unwritable", wording, reason=error.strerror or error) from error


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


def _lock(file: BinaryIO, wait: bool) -> None:
    """The lock ends when the file is closed, or its process ends. Raises OSError if it cannot be had."""
    if sys.platform != "win32":  # where a file that a writer has open cannot be deleted anyway
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)


def clear_drafts(folder: Path) -> None:
    """Deletes the drafts of writers that were killed."""
    with suppress(OSError):
        for draft in folder.glob(f".*{DRAFT}"):
            with suppress(OSError), ExitStack() as held:
                if sys.platform != "win32":
                    _lock(held.enter_context(draft.open("r+b")), wait=False)
                draft.unlink()


def write_bytes(path: PathLike, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def make_folder(path: Path) -> None:
    outputs = _outputs.get()
    if outputs and not os.path.lexists(path):
        outputs.folders.append(path)
    try:
        path.mkdir(exist_ok=True)
    except OSError as error:
        wording = N_("The folder {name} cannot be made ({reason}). Choose another place.")
        raise Refusal("cannot-write", wording, name=Verbatim(path), reason=error.strerror) from error


def checked_suffix(path: PathLike, known: tuple[str, ...]) -> str:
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
    if real_path(source) in real_path(output).parents:
        wording = N_("This is inside the folder that is read, where it would be taken for data. Choose another place.")
        with concerning(output):
            raise Refusal("same-file", wording)
