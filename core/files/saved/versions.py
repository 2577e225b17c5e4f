"""The head that every saved format starts with, and how its arrays are written."""

from typing import Any, TypeVar

import msgspec
import numpy as np

from ...language import N_
from ...notices import Refusal

T = TypeVar("T")


class _Head(msgspec.Struct):
    format: str
    version: int


def check_head(content: bytes, expected: str, newest: int, foreign: Refusal) -> None:
    try:
        head = msgspec.json.decode(content, type=_Head)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        if expected.encode() in content[:200]:
            raise damaged(error) from error
        raise foreign from error
    if head.format != expected or head.version < 1:
        raise foreign
    if head.version > newest:
        wording = N_(
            "It was saved by a newer genclf, in format {version}; this one reads up to {newest}. Update genclf."
        )
        raise Refusal("newer-file", wording, version=head.version, newest=newest)


def damaged(reason: object) -> Refusal:
    return Refusal("damaged-file", N_("The file is damaged ({reason}). Use an earlier copy of it."), reason=reason)


def encode(value: object) -> bytes:
    """Strict, indented JSON, in which a number that is not finite is null."""
    compact = msgspec.json.encode(value, enc_hook=lambda array: array.tolist())
    indent = 1 if len(compact) < 10**7 else -1  # nobody reads a larger file, so it stays compact
    return msgspec.json.format(compact, indent=indent) + b"\n"


def convert(value: object, kind: type[T]) -> T:
    return msgspec.convert(value, kind, dec_hook=_array)


def _array(_kind: Any, value: object) -> object:
    array = np.array(value, float)
    if not np.isfinite(array).all():
        raise ValueError("a number is not finite")
    return array
