"""Parquet files."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ... import limits
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import tracked
from .raw_file import RawFile, cut_short, damaged
from .reading import Reading
from .table import Table
from .variables import Variable, numbers, table_of, texts

_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")  # pandas's row names


def read_parquet(source: RawFile, reading: Reading) -> Table:
    try:
        with source.open() as file:
            return _read(file, replace(reading, encoding=None))
    except Refusal:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError) as error:
        raise damaged("Parquet", error) from error


def _read(file: BinaryIO, reading: Reading) -> Table:
    described = pq.ParquetFile(file, pre_buffer=False)
    metadata = described.metadata
    schema = described.schema_arrow
    plain = [field for field in schema if _is_plain(field.type)]
    left_out = [field.name for field in schema if not _is_plain(field.type)]
    if not plain:
        wording = N_("It has only columns of lists, records or raw bytes: {columns}. Save one value to a cell.")
        raise Refusal("nested-columns", wording, columns=left_out)
    _check_size(metadata, len(plain))

    # Each text is read once, however often it repeats, so that its full size is known before it is taken.
    # Arrow's threads are not used: they would outlive an error, and still hold the file.
    words = [field.name for field in plain if _is_text(field.type)]
    parquet = pq.ParquetFile(
        file, metadata=metadata, read_dictionary=words, pre_buffer=False, page_checksum_verification=True
    )
    cells = parquet.read(list(dict.fromkeys(field.name for field in plain)), use_threads=False)
    cells.validate(full=True)
    if len(cells) != metadata.num_rows:
        raise cut_short("Parquet")
    limits.check_bytes(sum(map(_full_size, cells.columns)))

    categorical = {field.name for field in plain if pa.types.is_dictionary(field.type)}
    columns = list(zip(cells.column_names, cells.columns, strict=True))
    index = _index_columns(schema)
    columns.sort(key=lambda named: named[0] not in index)  # pandas saves them last, and shows them first
    variables = [_variable(name, column, name in categorical) for name, column in tracked(columns)]
    table = table_of(variables, len(cells), reading)
    if not left_out:
        return table
    wording = N_("Left out for holding lists, records or raw bytes: {columns}.")
    return replace(table, notices=(*table.notices, Notice("nested-columns", wording, columns=left_out)))


def _check_size(metadata: pq.FileMetaData, columns: int) -> None:
    groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
    rows = max(metadata.num_rows, sum(abs(group.num_rows) for group in groups))
    limits.check_shape(rows, columns)
    limits.check_bytes(rows * columns * 8)
    limits.check_bytes(sum(group.total_byte_size for group in groups))


def _full_size(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type) or not _is_text(column.type.value_type):
        return column.nbytes
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(own).as_py() or 0 for own in lengths)


def _index_columns(schema: pa.Schema) -> list[object]:
    described = schema.pandas_metadata
    return described.get("index_columns", []) if isinstance(described, dict) else []


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _is_number(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def _is_plain(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_plain(kind.value_type)
    return _is_text(kind) or _is_number(kind) or pa.types.is_temporal(kind) or kind in (pa.bool_(), pa.null())


def _variable(name: str, column: pa.ChunkedArray, is_categorical: bool) -> Variable:
    if _UNNAMED_INDEX.fullmatch(name):
        return replace(_variable("row", column, is_categorical=False), is_feature=False)
    kind = column.type
    if pa.types.is_integer(kind) or kind in (pa.float32(), pa.float64()):
        return numbers(name, column.to_numpy())
    if pa.types.is_decimal(kind):  # through its digits, which gives the nearest float
        column = column.cast(pa.string())
    if _is_number(kind) or pa.types.is_null(kind):
        return numbers(name, column.cast(pa.float64()).to_numpy())
    if pa.types.is_duration(kind):
        per_second = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[kind.unit]
        return numbers(name, column.cast(pa.int64()).to_numpy() / per_second)
    if pa.types.is_boolean(kind):
        return texts(name, pc.if_else(column, "TRUE", "FALSE"), are_categories=True)
    if pa.types.is_timestamp(kind):  # in UTC, since Windows has no table of time zones
        column = column.cast(pa.timestamp(kind.unit))
        return texts(name, pc.replace_substring_regex(column.cast(pa.string()), r"( 00:00:00)?(\.0+)?$", ""))
    return texts(name, column.cast(pa.string()), is_categorical)
