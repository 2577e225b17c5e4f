"""Reads the cells of any kind of table. formats.py lists the kinds."""

from dataclasses import replace

from ... import limits
from ..disk import PathLike
from .formats import TEXT, format_of
from .reading import Reading
from .source import Source
from .table import Table


def read_table(location: PathLike, reading: Reading) -> Table:
    source = Source.at(location)
    return format_of(source).read(source, reading)


def read_pasted(text: str, reading: Reading) -> Table:
    content = text.encode(errors="replace")
    limits.check_bytes(len(content))
    return TEXT.read(Source("", content), replace(reading, encoding="utf-8"))
