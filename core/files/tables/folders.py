"""Files that are one row each: pictures or messages, in a folder for each class."""

from __future__ import annotations

import codecs
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from ... import limits
from ...data.columns import default_names, natural_key
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import tracked
from .. import disk
from ..location import own_name
from .encoding import choose_encoding, encoding_refusal
from .formats import SUFFIXES
from .late import pictures
from .matrix import number_columns
from .reading import Reading
from .table import Table

FILE = "file"  # the column that says which file a row is from
TEXT = "text"
SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm", ".pbm")


def entries_of(folder: Path) -> list[Path]:
    """Its files and folders in natural order, without those that are hidden or that the system put there."""
    with disk.reading(folder):
        entries = [entry for entry in folder.iterdir() if not _is_hidden(entry.name)]
        if not entries:
            raise Refusal("no-rows", N_("The folder is empty."))
    for entry in entries:
        if not entry.is_file() and not entry.is_dir():
            with disk.reading(entry):
                raise Refusal("unreadable", N_("It is neither a file nor a folder. It may be a broken link."))
    return sorted(entries, key=lambda entry: (natural_key(entry.name), entry.name))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.casefold() in SYSTEM_FILES  # ~$ is Excel's mark of an open file


def files_of_class(folder: Path) -> list[Path]:
    files = entries_of(folder)
    inner = [own_name(file) for file in files if file.is_dir()]
    if inner:
        wording = N_("It holds more folders: {names}. Choose the folder whose own subfolders are the classes.")
        with disk.reading(folder):
            raise Refusal("nested-folders", wording, names=inner)
    return files


def is_picture(file: Path) -> bool:
    return file.suffix.lower() in PICTURE_SUFFIXES


def is_message(file: Path) -> bool:
    """Collections of messages use .txt, .eml, a number or no suffix at all."""
    suffix = file.suffix.lower()
    return suffix == ".txt" or suffix not in (*SUFFIXES, *PICTURE_SUFFIXES, ".pdf", ".doc", ".docx", ".rtf")


def text_column(texts: Sequence[str]) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(texts, pa.string())])


def read_as_rows(files: Sequence[Path], names: Sequence[str], reading: Reading) -> Table:
    """A row for each file, which ends in its name."""
    if 2 * sum(map(is_picture, files)) >= len(files):
        table = _picture_table(files, reading)
    else:
        table = _message_table(files, reading)
    return replace(
        table,
        names=(*table.names, FILE),
        columns=(*table.columns, text_column(names)),
        reading=replace(table.reading, header=True),
        declared=table.declared | {FILE: ()},
        not_features=frozenset([FILE]),
    )


def _picture_table(files: Sequence[Path], reading: Reading) -> Table:
    levels = pictures.read_pictures(files)
    count, height, width = levels.shape
    wording = N_("Each file is one picture of {size} pixels, read as grey levels from 0 to 255.")
    return Table(
        tuple(default_names(height * width)),
        number_columns(levels.reshape(count, -1)),
        np.arange(count) + 1,
        reading,
        notices=(Notice("picture-files", wording, size=pictures.size_text((width, height))),),
        picture=(height, width),
    )


def _message_table(files: Sequence[Path], reading: Reading) -> Table:
    limits.check_shape(len(files), 1)
    limits.check_bytes(sum(file.stat().st_size for file in files))
    contents = [_content_of_message(file) for file in tracked(files)]
    # One short file tells too little about its encoding, so those that are not Unicode are judged together.
    others = [content for content in contents if not _unicode_encoding(content)]
    common, notices = choose_encoding(b"\n".join(others), reading.encoding)
    messages = []
    for file, content in zip(files, contents, strict=True):
        encoding = _unicode_encoding(content) or common
        with disk.reading(file):
            try:
                messages.append(content.decode(encoding).strip())
            except (UnicodeError, LookupError) as error:
                raise encoding_refusal(encoding) from error
    if not any(re.search(r"[^\W\d_eE]", message) for message in messages):  # e may be an exponent
        wording = N_("Each file is read as one message, and none has any words. Put each class's rows in one table.")
        raise Refusal("not-messages", wording)
    return Table(
        (TEXT,),
        (text_column(messages),),
        np.arange(len(files)) + 1,
        replace(reading, encoding=common),
        notices=(Notice("message-files", N_("Each file is one message.")), *notices),
        declared={TEXT: ()},
    )


def _content_of_message(file: Path) -> bytes:
    with disk.reading(file):
        content = file.read_bytes()
        is_binary = b"\0" in content and _unicode_encoding(content) != "utf-16"
        if is_binary or not is_message(file):
            wording = N_(
                "It is not a text message. A class's folder holds either messages or pictures, and a table holds a "
                "whole class. Move it away."
            )
            raise Refusal("not-messages", wording)
    return content


def _unicode_encoding(content: bytes) -> str | None:
    """Text in another encoding is hardly ever valid UTF-8, and UTF-16 starts with a mark."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    try:
        content.decode()
    except UnicodeError:
        return None
    return "utf-8-sig"
