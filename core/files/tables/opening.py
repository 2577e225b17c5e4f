"""Reads the cells of any kind of table."""

import io
import re
from dataclasses import replace
from pathlib import Path

from ... import limits
from ..disk import PathLike, read_bytes
from .arff import read_arff
from .delimited import read_delimited
from .reading import Reading
from .table import Table
from .workbook import read_workbook

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip archive, or Excel's older container
_ARFF = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*)*+@relation\s", re.IGNORECASE)  # after any comments


def read_table(location: PathLike, reading: Reading) -> Table:
    """By content, since a .xls is often text and a .csv is sometimes a workbook."""
    path = Path(location)
    if not path.is_file():  # a pipe can be read only once
        content = read_bytes(path)
        return read_delimited(lambda: io.BytesIO(content), reading)
    limits.check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        start = file.read(2**16)
    if start.startswith(_WORKBOOKS):
        return read_workbook(path, reading)
    if path.suffix.lower() == ".arff" or _ARFF.match(start):
        return read_arff(path.read_bytes(), reading)
    return read_delimited(lambda: path.open("rb"), reading)


def read_pasted(text: str, reading: Reading) -> Table:
    content = text.encode(errors="replace")
    limits.check_bytes(len(content))
    return read_delimited(lambda: io.BytesIO(content), replace(reading, encoding="utf-8"))
