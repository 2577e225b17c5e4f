"""An ARFF file as a table, with each column checked against what the file declares."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ...arrays import Integers
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import advance
from .arff import GAP, Attribute, Parser, unquoted
from .delimited import choose_encoding, undecodable
from .table import MISSING, Reading, Table

_ROWS_SHARE = 0.8  # of the time; the rest goes on checking the columns
_NUMBER = r"^[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity|nan))$"


def read_arff(content: bytes, reading: Reading) -> Table:
    encoding, notices = choose_encoding(content, reading.encoding)
    try:
        parser = Parser(_lines(content, encoding))
        names = _names(parser.attributes)
        lines, columns = _token_columns(parser)
    except (UnicodeError, LookupError) as error:
        raise undecodable(encoding) from error
    declared: dict[str, tuple[str, ...] | None] = {}
    for j, (name, attribute) in enumerate(zip(names, parser.attributes, strict=True)):
        advance(_ROWS_SHARE + (1 - _ROWS_SHARE) * j / len(names))
        if attribute.kind == "numeric":
            declared[name] = None
            columns[j] = _numeric_column(columns[j], name, lines, reading.missing)
        else:
            values = tuple(dict.fromkeys(unquoted(token, attribute.line) for token in attribute.tokens))
            declared[name] = tuple(filter(None, values))
            allowed = values if attribute.kind == "nominal" else None
            columns[j] = _text_column(columns[j], name, allowed, lines, reading.missing)
    if parser.weighted:
        wording = N_("The weights in this file are ignored: every row and every attribute counts once.")
        notices.append(Notice("weights-ignored", wording))
    return Table(
        names,
        tuple(columns),
        lines,
        replace(reading, encoding=encoding, separator=None, header=True, skip=0),
        notices=tuple(notices),
        declared=declared,
        declared_class=parser.output if parser.output in names else None,
    )


def _lines(content: bytes, encoding: str) -> Iterator[str]:
    with io.BytesIO(content) as file, io.TextIOWrapper(file, encoding) as text:
        for count, line in enumerate(text):
            if count % 64 == 0:
                advance(_ROWS_SHARE * file.tell() / len(content))
            yield line.rstrip("\n") if count else line.rstrip("\n").removeprefix("\ufeff")


def _names(attributes: Sequence[Attribute]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for position, attribute in enumerate(attributes, 1):
        name = " ".join(attribute.name.split()) or f"x{position}"
        if name in names:
            wording = N_("Line {line} declares a second attribute named {name}. Rename one of them.")
            raise Refusal("bad-arff", wording, line=attribute.line, name=name)
        names[name] = None
    return tuple(names)


def _token_columns(parser: Parser) -> tuple[Integers, list[pa.ChunkedArray]]:
    """Each row's line, and each attribute's tokens."""
    width, rows = len(parser.attributes), parser.rows()
    lines: list[int] = []
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    while True:
        tokens: list[str] = []
        for line, row in islice(rows, max(256, 2**18 // width)):
            lines.append(line)
            tokens += row
        if not tokens:
            return np.array(lines, int), [pa.chunked_array(chunk, pa.string()) for chunk in chunks]
        limits.check_shape(len(lines), width)
        limits.check_bytes(2 * len(lines) * width)  # a small sparse file can stand for a vast table
        height = len(tokens) // width
        by_column = pa.array(tokens, pa.string()).take(np.arange(len(tokens)).reshape(height, width).T.ravel())
        for j, chunk in enumerate(chunks):
            chunk.append(by_column.slice(j * height, height))


def _numeric_column(tokens: pa.ChunkedArray, name: str, lines: Integers, missing: Sequence[str]) -> pa.ChunkedArray:
    cells = pc.utf8_trim(tokens, "'\" ")
    cells = pc.if_else(pc.is_in(cells, pa.array(["", GAP, *missing])), pa.scalar(None, pa.string()), cells)
    try:
        values = pc.cast(cells, pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        at = pc.index(pc.match_substring_regex(cells, _NUMBER), False).as_py()
        wording = N_(
            "Line {line} has “{text}” in {column}, which is declared as numeric. Write a number, or ? for a gap."
        )
        raise Refusal("bad-arff", wording, line=int(lines[at]), text=cells[at].as_py(), column=name) from None
    whole = (np.abs(values) < 2**53) & (values == np.round(values))  # as a class, 1.0 is named 1
    cells = pc.if_else(whole, pc.cast(pa.array(np.where(whole, values, 0).astype(np.int64)), pa.string()), cells)
    return pc.if_else(np.isnan(values), "", cells)


def _text_column(
    tokens: pa.ChunkedArray, name: str, values: Sequence[str] | None, lines: Integers, missing: Sequence[str]
) -> pa.ChunkedArray:
    """`values` are those of a nominal attribute. A string may be anything."""
    distinct = tokens.unique()
    codes = pc.index_in(tokens, distinct)
    first_rows = np.unique(codes.to_numpy(), return_index=True)[1]
    allowed, named_gaps, texts = set(values or ()), set(missing) - set(MISSING), []
    for token, line in zip(distinct.to_pylist(), lines[first_rows].tolist(), strict=True):
        text = unquoted(token, line)
        undeclared = values is not None and text not in allowed
        if token == GAP or text in named_gaps or (undeclared and text in missing):
            text = ""
        elif undeclared:
            wording = N_("Line {line} has “{text}” in {column}, whose declared values are {values}.")
            raise Refusal("bad-arff", wording, line=line, text=text, column=name, values=values)
        texts.append(text)
    return pa.chunked_array([pa.array(texts, pa.string()).take(chunk) for chunk in codes.chunks], pa.string())
