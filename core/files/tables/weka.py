"""Weka's ARFF files, dense or sparse."""

import re
from dataclasses import replace

import arff

from ... import limits
from ...data.classes import number_name
from ...language import N_
from ...notices import Refusal
from .delimited import choose_encoding, undecodable
from .layout import Layout, gather
from .table import Kind, Reading, Table


def read_arff(content: bytes, reading: Reading) -> Table:
    encoding, notices = choose_encoding(content, reading.encoding)
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise undecodable(encoding) from error
    # The library knows no dates, and wants a space after each keyword.
    text = re.sub(r"(?im)^([ \t]*@attribute\s+(?:'[^']*'|\"[^\"]*\"|\S+)\s+)date\b.*$", r"\1string", text)
    text = re.sub(r"(?im)^[ \t]*(@\w+)[ \t]+", r"\1 ", re.sub(r"\r\n?", "\n", text))
    try:
        parsed = arff.loads(text, return_type=arff.DENSE_GEN)
        names = [name for name, _ in parsed["attributes"]]
        limits.check_shape(0, len(names))
        limits.check_bytes(len(names) * text.count("\n"))  # a small sparse file can stand for a vast table
        numeric = ("NUMERIC", "REAL", "INTEGER")
        kinds: dict[str, Kind] = {name: "number" if kind in numeric else "text" for name, kind in parsed["attributes"]}
        effective = replace(reading, encoding=encoding, separator=None, types=kinds | reading.types)
        rows = ((line, [_text(cell) for cell in cells]) for line, cells in enumerate(parsed["data"], 1))
        table = gather(rows, Layout(names, 0, 0, len(names)), effective)
    except Refusal:
        raise
    except (arff.ArffException, ValueError, IndexError, TypeError) as error:
        wording = N_("It is not valid ARFF: {reason}")
        raise Refusal("bad-arff", wording, reason=_reason(error)) from error
    return replace(table, notices=(*notices, *table.notices))


def _text(cell: object) -> str:
    return "" if cell is None else number_name(cell) if isinstance(cell, float) else str(cell)


def _reason(error: Exception) -> str:
    # The library's own wording fails on a value with a per cent sign in it.
    return (getattr(error, "message", "") or str(error)).replace("%d", str(getattr(error, "line", "?")))
