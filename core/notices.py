"""What the user should know, kept as data and worded only when it is shown."""

from __future__ import annotations

import inspect
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from .language import N_, _, join_sentences

LONGEST_LIST = 30
LONGEST_TEXT = 120

_FLAG = re.compile(r" ?[(（]--[^)）]*[)）]")
_naming_flags = ContextVar("naming_flags", default=False)


@contextmanager
def naming_flags(named: bool = True) -> Iterator[None]:
    """A wording may name a flag in brackets, which only the command line shows."""
    token = _naming_flags.set(named)
    try:
        yield
    finally:
        _naming_flags.reset(token)


class Remedy(NamedTuple):
    title: Notice
    settings: dict[str, object]
    action: str = ""  # the name of an action of the window, which is run instead
    rows: tuple[int, ...] = ()  # the positions of rows to leave out of the fit instead


class Notice:
    """A stable code for programs, and a sentence with named values for people."""

    def __init__(self, code: str, wording: str, /, **values: object) -> None:
        self.code = code
        self.wording = wording
        self.values = values
        self.remedies: tuple[Remedy, ...] = ()

    def offering(self, title: Notice, **settings: object) -> Notice:
        """Adds a change of settings that would put the matter right. The window shows it as a button."""
        self.remedies += (Remedy(title, settings),)
        return self

    @property
    def message(self) -> str:
        wording = _(self.wording)
        if not _naming_flags.get():
            wording = _FLAG.sub("", wording)
        return wording.format_map({name: _value_text(value) for name, value in self.values.items()})

    @property
    def parts(self) -> tuple[Notice, ...]:
        """What a list shows as separate entries."""
        return (self,)

    def __repr__(self) -> str:
        return f"Notice({self.code!r}, {self.message!r})"


class Joined(Notice):
    """Several notices, one after another."""

    def __init__(self, *notices: Notice) -> None:
        super().__init__("joined", "{notices}", notices=notices)
        self._notices = notices
        self.remedies = tuple(remedy for notice in notices for remedy in notice.remedies)

    @property
    def message(self) -> str:
        return join_sentences(*(notice.message for notice in self._notices))

    @property
    def parts(self) -> tuple[Notice, ...]:
        return self._notices


class Refusal(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""

    def __init__(self, code: str, wording: str, /, **values: object) -> None:
        super().__init__(code, wording)
        self.notice = Notice(code, wording, **values)

    def __str__(self) -> str:
        return self.notice.message


class NoticeWarning(UserWarning):
    """A notice for a Python caller, from a function whose result has no place for it."""

    def __init__(self, notice: Notice) -> None:
        super().__init__(notice)
        self.notice = notice

    def __str__(self) -> str:
        return self.notice.message


def about(source: str, notice: Notice) -> Notice:
    """The notice, headed by the name of the file that it concerns."""
    headed = Notice(notice.code, N_("{source}: {message}"), source=Verbatim(source), message=notice)
    headed.remedies = notice.remedies
    return headed


def plain_notice(message: str) -> Notice:
    """A notice that is already worded, and so cannot follow a change of language."""
    return Notice("said", "{message}", message=Verbatim(message))


def one_of_each_kind(notices: Iterable[Notice]) -> list[Notice]:
    """Those that say the same of several columns become one: the first in full, with a list of the other columns."""
    kinds: dict[object, list[Notice]] = {}
    for notice in notices:
        kind = notice.wording if "column" in notice.values else notice
        kinds.setdefault(kind, []).append(notice)
    return [_as_one(alike) for alike in kinds.values()]


def _as_one(alike: list[Notice]) -> Notice:
    first = alike[0]
    others = [notice.values["column"] for notice in alike if notice is not first]
    if not others:
        return first
    merged = Notice(first.code, N_("{first} Likewise for {columns}."), first=first, columns=others)
    merged.remedies = first.remedies
    return merged


@contextmanager
def concerning(source: object) -> Iterator[None]:
    """Puts a file's name at the head of any refusal that does not yet have one."""
    try:
        yield
    except Refusal as refusal:
        if "source" not in refusal.notice.values:
            refusal.notice = about(str(source), refusal.notice)
        raise


class Verbatim(str):
    """A text that is never shortened in a message: a path, or another program's error."""


def _value_text(value: object) -> str:
    if isinstance(value, Notice):
        return value.message
    if isinstance(value, list | tuple):
        listed = _(", ").join(_value_text(item) for item in value[:LONGEST_LIST])
        if len(value) <= LONGEST_LIST:
            return listed
        return _("{items} and {count} more").format(items=listed, count=len(value) - LONGEST_LIST)
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, int):
        return f"{value:,}" if value >= 10_000 else str(value)
    text = str(value)
    if len(text) > LONGEST_TEXT and not isinstance(value, Verbatim):
        return text[:LONGEST_TEXT] + "…"
    return text


# How notices reach a Python caller. Only the names that `import genclf` gives call this: never a command, the
# window or a fit inside another.

# This package is loaded as `core` or as part of `genclf`. scikit-learn and joblib call it on the user's behalf.
_LIBRARIES = {__name__.partition(".")[0], "genclf", "sklearn", "joblib"}


def warn(notices: Iterable[Notice]) -> None:
    """Gives each notice as a `NoticeWarning` that points at the caller's own line."""
    for notice in notices:
        warnings.warn(NoticeWarning(notice), stacklevel=_library_frames() + 1)


def _library_frames() -> int:
    """The number of calls between `warn` and the user's code, with `warn` itself."""
    frame = inspect.currentframe()
    count = 0
    while frame is not None and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        frame = frame.f_back
        count += 1
    return count - 1
