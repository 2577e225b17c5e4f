"""The formats of tables: how each is recognised, its suffixes and its reader.

A new one is an entry of `FORMATS`, with its reader's module in late.py. The file dialogs follow from that.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .late import arff, arrays, delimited, parquet, statistics_files, workbook
from .raw_file import RawFile
from .reading import Reading

if TYPE_CHECKING:
    from .table import Table

Test = Callable[[RawFile], bool]


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    recognises: Test  # by content, since a .xls is often text and a .csv is sometimes a workbook
    read: Callable[[RawFile, Reading], Table]  # a lambda, so that the reader is not loaded before it is called


def starts(pattern: bytes) -> Test:
    """Whether the first bytes match this regular expression."""
    return lambda source: re.match(pattern, source.start, re.DOTALL) is not None


def holds(pattern: str) -> Test:
    """Whether it is a zip archive in which some member's whole name matches this regular expression."""
    return lambda source: any(re.fullmatch(pattern, name) for name in source.members)


def _is_workbook(source: RawFile) -> bool:
    in_older_container = source.start.startswith(b"\xd0\xcf\x11\xe0")
    return in_older_container or holds(r"(?i)xl[/\\]workbook\.(xml|bin)|content\.xml")(source)


def _is_arff(source: RawFile) -> bool:
    after_comments = starts(rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*)*+@relation\s")
    return source.suffix == ".arff" or after_comments(source)


def _is_mat(source: RawFile) -> bool:
    """Versions 5 to 7 end their header alike. Version 4 has no header, and starts with a small number."""
    is_version_4 = source.suffix == ".mat" and starts(rb"..\x00\x00|\x00\x00")(source)
    return is_version_4 or starts(rb"MATLAB 5\.0 MAT|.{124}(\x00\x01IM|\x01\x00MI)|# Created by Octave")(source)


def _is_npz(source: RawFile) -> bool:
    return bool(source.members) and all(name.endswith(".npy") for name in source.members)


# The first that recognises a file reads it.
FORMATS = (
    Format(
        (".xlsx", ".xlsm", ".xls", ".ods"),
        _is_workbook,
        lambda source, reading: workbook.read_workbook(source, reading),
    ),
    Format(
        (".sav", ".zsav"),
        starts(rb"\$FL[23]"),
        lambda source, reading: statistics_files.read_spss(source, reading),
    ),
    Format(
        (".por",),
        starts(rb".{40}ASCII SPSS PORT FILE|.{456,476}SPSSPORT"),
        lambda source, reading: statistics_files.read_spss_portable(source, reading),
    ),
    Format(
        (".dta",),
        starts(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01"),
        lambda source, reading: statistics_files.read_stata(source, reading),
    ),
    Format(
        (".sas7bdat",),
        starts(rb"\0{12}\xc2\xea\x81\x60"),
        lambda source, reading: statistics_files.read_sas(source, reading),
    ),
    Format(
        (".xpt",),
        starts(rb"HEADER RECORD\*{7}LIB"),
        lambda source, reading: statistics_files.read_sas_transport(source, reading),
    ),
    Format(
        (".parquet",),
        starts(rb"PAR1[\x00-\x08\x0e-\x1f]"),
        lambda source, reading: parquet.read_parquet(source, reading),
    ),
    Format((".arff",), _is_arff, lambda source, reading: arff.read_arff(source.read(), reading)),
    Format((".mat",), _is_mat, lambda source, reading: arrays.read_mat(source, reading)),
    Format((".npz",), _is_npz, lambda source, reading: arrays.read_npz(source, reading)),
    Format((".npy",), starts(rb"\x93NUMPY"), lambda source, reading: arrays.read_npy(source, reading)),
    Format(
        (".idx", "-ubyte"),
        starts(rb"\x00\x00[\x08\x09\x0b-\x0e][\x01-\x04]"),
        lambda source, reading: arrays.read_idx(source, reading),
    ),
)

# What no other format recognises
TEXT = Format(
    (".csv", ".tsv", ".txt", ".dat", ".data"),
    lambda source: True,
    lambda source, reading: delimited.read_delimited(source.open, reading),
)

ARCHIVES = (".zip", ".gz")  # opening.py takes the table out of these
SUFFIXES = (*(suffix for one in (TEXT, *FORMATS) for suffix in one.suffixes), *ARCHIVES)


def format_of(source: RawFile) -> Format:
    return next((one for one in FORMATS if one.recognises(source)), TEXT)
