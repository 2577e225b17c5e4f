"""Weka's ARFF files: declarations, and then one dense or sparse row a line.

Each column is checked against what the file declares.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ...arrays import Integers
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import advance
from .encoding import choose_encoding, encoding_refusal
from .reading import MISSING, OWN_WEIGHTS, Reading
from .table import Table

GAP = "?"

_ROWS_SHARE = 0.8  # of the time; the rest goes on checking the columns
_NUMBER = r"^[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity|nan))$"


# Every quantifier is possessive and the closing quote is optional, so no character is scanned twice.
_QUOTED = r"""'(?:[^'\\]++|\\.?)*+'?|"(?:[^"\\]++|\\.?)*+"?"""
_TOKEN = re.compile(rf"""[^\0- ,{{}}%'"][^\0- ,{{}}%]*+|{_QUOTED}|[{{}}]|%.*+""")
_TOKEN_OR_COMMA = re.compile(_TOKEN.pattern + "|,")
_CLOSED = re.compile(r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+["]""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|.)")
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_NUMERIC_TYPE = re.compile(r"(?:numeric|integer|real)(?:[\[(].*)?")  # a range may follow without a space


def read_arff(content: bytes, reading: Reading) -> Table:
    encoding, notices = choose_encoding(content, reading.encoding)
    try:
        parser = Parser(_lines(content, encoding))
        names = _names(parser.attributes)
        lines, columns = _token_columns(parser)
    except (UnicodeError, LookupError) as error:
        raise encoding_refusal(encoding) from error
    declared: dict[str, tuple[str, ...] | None] = {}
    for j, (name, attribute) in enumerate(zip(names, parser.attributes, strict=True)):
        advance(_ROWS_SHARE + (1 - _ROWS_SHARE) * j / len(names))
        if attribute.kind == "numeric":
            declared[name] = None
            columns[j] = _numeric_column(columns[j], name, lines, reading.missing)
        else:
            values = tuple(dict.fromkeys(_unquote(token, attribute.line) for token in attribute.tokens))
            declared[name] = tuple(filter(None, values))
            allowed = values if attribute.kind == "nominal" else None
            columns[j] = _text_column(columns[j], name, allowed, lines, reading.missing)
    if parser.weighs_attributes:
        wording = N_("The weights of the attributes are ignored: every attribute counts once.")
        notices.append(Notice("weights-ignored", wording))
    if any(weight != 1 for weight in parser.weights):
        if OWN_WEIGHTS in names:
            wording = N_("Its rows have weights, so no attribute can be named {name}. Rename it.")
            raise Refusal("bad-arff", wording, name=OWN_WEIGHTS)
        names = (*names, OWN_WEIGHTS)
        columns.append(pa.chunked_array([pa.array(parser.weights).cast(pa.string())]))
        declared[OWN_WEIGHTS] = None
        if reading.weights is None:
            reading = replace(reading, weights=OWN_WEIGHTS)
    return Table(
        names,
        tuple(columns),
        lines,
        replace(reading, encoding=encoding, separator=None, header=True, skip=0),
        notices=tuple(notices),
        declared=declared,
        declared_class=parser.output if parser.output in names else None,
        not_features=frozenset(names) & {OWN_WEIGHTS},
    )


def _lines(content: bytes, encoding: str) -> Iterator[str]:
    with io.BytesIO(content) as file, io.TextIOWrapper(file, encoding) as text:
        for count, line in enumerate(text):
            if count % 64 == 0:
                advance(_ROWS_SHARE * file.tell() / len(content))
            if count == 0:
                line = line.removeprefix("\ufeff")
            yield line.rstrip("\n")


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
    width = len(parser.attributes)
    rows = parser.rows()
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
        column_order = np.arange(len(tokens)).reshape(height, width).T.ravel()
        by_column = pa.array(tokens, pa.string()).take(column_order)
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
    integers = pa.array(np.where(whole, values, 0).astype(np.int64))
    cells = pc.if_else(whole, pc.cast(integers, pa.string()), cells)
    return pc.if_else(np.isnan(values), "", cells)


def _text_column(
    tokens: pa.ChunkedArray, name: str, values: Sequence[str] | None, lines: Integers, missing: Sequence[str]
) -> pa.ChunkedArray:
    """`values` are those of a nominal attribute. A string may be anything."""
    distinct = tokens.unique()
    codes = pc.index_in(tokens, distinct)
    first_rows = np.unique(codes.to_numpy(), return_index=True)[1]
    allowed = set(values or ())
    named_gaps = set(missing) - set(MISSING)  # those that the user has added
    texts = []
    for token, line in zip(distinct.to_pylist(), lines[first_rows].tolist(), strict=True):
        text = _unquote(token, line)
        undeclared = values is not None and text not in allowed
        if token == GAP or text in named_gaps or (undeclared and text in missing):
            text = ""
        elif undeclared:
            wording = N_("Line {line} has “{text}” in {column}, whose declared values are {values}.")
            raise Refusal("bad-arff", wording, line=line, text=text, column=name, values=values)
        texts.append(text)
    return pa.chunked_array([pa.array(texts, pa.string()).take(chunk) for chunk in codes.chunks], pa.string())


# The grammar


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Literal["numeric", "nominal", "string"]  # a date is read as a string
    line: int
    tokens: tuple[str, ...] = ()  # a nominal attribute's values as they are written, with any quotes

    @property
    def omitted(self) -> str:
        """What a sparse row means by leaving it out: zero, or the first value. Weka loses an omitted string."""
        if self.kind == "numeric":
            return "0"
        return self.tokens[0] if self.tokens else GAP


def _unquote(token: str, line: int) -> str:
    """The text that a token stands for."""
    if token[0] not in "'\"":
        return token
    if not _CLOSED.fullmatch(token):
        raise Refusal("bad-arff", N_("Line {line} has a quotation mark that is not closed."), line=line)
    return _ESCAPE.sub(_unescape, token[1:-1])


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if len(code) == 5:  # u and four digits
        return chr(int(code[1:], 16))
    return _CONTROLS.get(code, code)


class Parser:
    """Reads the declarations at once, and the rows as they are asked for."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.attributes: list[Attribute] = []
        self.output: str | None = None  # the class, which KEEL's dialect names in @outputs
        self.weights: list[float] = []  # of the rows that have been read
        self.weighs_attributes = False  # whether an attribute has a weight other than 1
        self._line = 0  # the number of the line that is being read
        self._text = ""  # and its text
        self._statements = self._tokenize(lines)
        self._read_declarations()

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line, and a token for every attribute."""
        omitted = [attribute.omitted for attribute in self.attributes]
        for tokens in self._statements:
            values, weight = self._split_weight(tokens)
            self.weights.append(weight)
            if values[0] == "{":
                yield self._line, self._sparse_row(values, omitted)
            else:
                yield self._line, self._dense_row(values)

    def _tokenize(self, lines: Iterable[str]) -> Iterator[list[str]]:
        for number, text in enumerate(lines, 1):
            self._line = number
            self._text = text
            tokens = _TOKEN.findall(text)
            if tokens and tokens[-1][0] == "%":
                tokens.pop()
            if tokens:
                if tokens[-1][0] in "'\"":
                    _unquote(tokens[-1], self._line)  # a quote that is not closed takes the rest of its line
                yield tokens

    def _refusal(self, wording: str, **values: object) -> Refusal:
        return Refusal("bad-arff", wording, line=self._line, **values)

    def _read_declarations(self) -> None:
        for first, *rest in self._statements:
            keyword = first.lower()
            if keyword == "@attribute":
                self.attributes.append(self._attribute(rest))
            elif keyword == "@data" and self.attributes:
                if rest:
                    raise self._refusal(N_("Line {line} goes on after @data. Start the rows on the next line."))
                limits.check_shape(0, len(self.attributes))
                return
            elif keyword in ("@output", "@outputs") and len(rest) == 1:
                self.output = _unquote(rest[0], self._line)
            elif keyword not in ("@relation", "@input", "@inputs"):
                wording = N_(
                    "Line {line} starts with “{text}”. An ARFF file has @relation, an @attribute line for each "
                    "column, and then @data."
                )
                raise self._refusal(wording, text=first)
        raise Refusal("bad-arff", N_("It has no @data line, which an ARFF file needs above its rows."))

    def _attribute(self, tokens: list[str]) -> Attribute:
        if len(tokens) < 2 or tokens[0] in ("{", "}"):
            raise self._refusal(N_("Line {line} needs a name and a type after @attribute."))
        name = _unquote(tokens[0], self._line)
        kind = _unquote(tokens[1], self._line).lower()
        (_kind, *rest), weight = self._split_weight(tokens[1:])
        self.weighs_attributes |= weight != 1
        if kind == "{":
            return Attribute(name, "nominal", self._line, tuple(self._inside_braces(["{", *rest])))
        if _NUMERIC_TYPE.fullmatch(kind):
            return Attribute(name, "numeric", self._line)
        if kind in ("string", "date"):
            return Attribute(name, "string", self._line)
        if kind == "relational":
            wording = N_(
                "Line {line} declares {name} as relational, with a table in each cell, which cannot be read. "
                "Flatten it first, as Weka's MultiInstanceToPropositional filter does."
            )
            raise self._refusal(wording, name=name)
        wording = N_(
            "Line {line} gives {name} the type “{kind}”. The types are numeric, integer, real, string, date and a "
            "list of values in braces. Put quotes around a name that has a space."
        )
        raise self._refusal(wording, name=name, kind=tokens[1])

    def _split_weight(self, tokens: list[str]) -> tuple[list[str], float]:
        """The other tokens, and the weight, which is a last number in braces."""
        if len(tokens) < 4 or tokens[-1] != "}" or tokens[-3] != "{":
            return tokens, 1.0
        try:
            return tokens[:-3], float(tokens[-2])
        except ValueError:
            wording = N_("Line {line} has the weight “{text}”, which is not a number.")
            raise self._refusal(wording, text=tokens[-2]) from None

    def _inside_braces(self, tokens: list[str]) -> list[str]:
        inside = tokens[1:-1]
        if tokens[-1] != "}" or "{" in inside or "}" in inside:
            raise self._unpaired_brace()
        return inside

    def _unpaired_brace(self) -> Refusal:
        return self._refusal(N_("Line {line} has a brace that is missing or out of place."))

    def _dense_row(self, tokens: list[str]) -> list[str]:
        width = len(self.attributes)
        if ("{" in self._text or "}" in self._text) and ("{" in tokens or "}" in tokens):
            raise self._unpaired_brace()
        if len(tokens) == width:
            return tokens
        if len(tokens) < width:
            with_gaps = _with_empty_cells(self._text)
            if len(with_gaps) == width and "{" not in with_gaps:
                return with_gaps
        wording = N_(
            "Line {line} has {count} values, but {width} attributes are declared. Write ? for a missing value, and "
            "put quotes around one that has a space, a comma or a per cent sign."
        )
        raise self._refusal(wording, count=len(tokens), width=width)

    def _sparse_row(self, tokens: list[str], omitted: list[str]) -> list[str]:
        entries = self._inside_braces(tokens)
        row = omitted.copy()
        try:
            values = dict(zip(map(int, entries[::2]), entries[1::2], strict=True))
        except ValueError:
            values = {}
        if 2 * len(values) != len(entries) or not all(0 <= index < len(row) for index in values):
            wording = N_(
                "Line {line} is a sparse row, which needs pairs of an index from 0 to {last} and a value, with no "
                "index twice."
            )
            raise self._refusal(wording, last=len(row) - 1)
        for index, token in values.items():
            row[index] = token
        return row


def _with_empty_cells(text: str) -> list[str]:
    """A row's tokens, with a gap wherever there is nothing beside a comma, as spreadsheets write one."""
    row = []
    previous = ","
    for token in [*_TOKEN_OR_COMMA.findall(text), ","]:
        if token[0] == "%":
            continue
        if token != ",":
            row.append(token)
        elif previous == ",":
            row.append(GAP)
        previous = token
    return row
