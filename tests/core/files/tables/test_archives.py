"""Tables inside a .gz or .zip, and the formats that are refused by name."""

import gzip
import io
import pickle
import tarfile
import zipfile

import openpyxl
import pytest

from core import limits
from core.files.tables.opening import read_table
from core.files.tables.reading import Reading
from core.notices import Refusal

TABLE = b"size,kind\n1.5,a\n2.5,b\n"
OTHER = b"weight,kind\n1.5,a\n2.5,b\n"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="file", **choices):
        (tmp_path / name).write_bytes(content)
        return read_table(tmp_path / name, Reading(**choices))

    return read


def test_one_table_is_found_among_what_only_describes_it(read):
    others = ["__MACOSX/data/._t.csv", "data/.DS_Store", "data/README.txt", "data/t.names", "data/Index", "data/"]
    assert read(zipped({"data/T.CSV": TABLE} | dict.fromkeys(others, b""))).names == ("size", "kind")
    assert read(gzip.compress(TABLE)).names == ("size", "kind")
    assert read(zipped({"t.csv.gz": gzip.compress(TABLE)})).names == ("size", "kind")


def test_one_of_several_tables_must_be_chosen(read):
    content = zipped({"data/train.csv": TABLE, "data/test.csv": OTHER})
    with pytest.raises(Refusal, match=r"data/train\.csv.*data/test\.csv"):
        read(content)
    table = read(content, sheet="test.csv")
    assert table.names == ("weight", "kind")
    assert read(content, sheet=table.sheets[0]).names == ("size", "kind")


def test_a_workbook_inside_keeps_its_sheets(read):
    book = openpyxl.Workbook()
    book.create_sheet("second").append(["height", "kind"])
    book["second"].append([1, "a"])
    saved = io.BytesIO()
    book.save(saved)
    assert read(gzip.compress(saved.getvalue()), sheet="second").names == ("height", "kind")
    both = zipped({"book.xlsx": saved.getvalue(), "t.csv": TABLE})
    assert read(both, sheet="book.xlsx/second").names == ("height", "kind")


@pytest.mark.parametrize("suffix", ["txt", "png"])
def test_an_archive_of_folders_must_be_unpacked(read, suffix):
    with pytest.raises(Refusal, match=r"folders\. Unpack it"):
        read(zipped({f"ham/1.{suffix}": b"x", f"spam/1.{suffix}": b"y"}))


def test_the_limit_is_on_what_an_archive_unpacks_to_whatever_it_declares(read, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    large = TABLE * 1000
    with pytest.raises(Refusal, match="limit"):
        read(zipped({"t.csv": large}))
    with pytest.raises(Refusal, match="limit"):
        read(gzip.compress(large) + gzip.compress(TABLE))  # its last four bytes give only the second size
    understated = zipped({"t.csv": large}).replace(len(large).to_bytes(4, "little"), len(TABLE).to_bytes(4, "little"))
    with pytest.raises(Refusal, match="damaged"):
        read(understated)


@pytest.mark.parametrize("content", [gzip.compress(TABLE), zipped({"t.csv": TABLE})], ids=["gz", "zip"])
def test_an_archive_that_is_cut_short_is_refused(read, content):
    with pytest.raises(Refusal, match="damaged or incomplete"):
        read(content[:-6])


FOREIGN = {
    "R data": gzip.compress(b"X\n\0\0\0\x03\0\x04\x03\x01"),
    "pickle": pickle.dumps([1]),
    "MATLAB 7.3": b"MATLAB 7.3 MAT-file",
    "SQLite": b"SQLite format 3\0",
    "JSON": b'[\n {"size": 1, "kind": "a"}]',
    "Word": zipped({"word/document.xml": b""}),
    "PDF": b"%PDF-1.7\n",
    "tar": gzip.compress(tarfile.TarInfo("t.csv").tobuf()),
    "picture": zipped({"one.png": b"\x89PNG\r\n"}),
    "web page": b"\n<!DOCTYPE html>\n<html>",
}


@pytest.mark.parametrize("name", FOREIGN)
def test_another_format_is_refused_by_its_name(read, name):
    with pytest.raises(Refusal, match=name):
        read(FOREIGN[name])


@pytest.mark.parametrize("first", ["PAR1", "FEA1", "BM", "[mm]", "{a}", "PK", "<5"])
def test_a_heading_that_resembles_another_format_is_a_heading(read, first):
    assert read(TABLE.replace(b"size", first.encode())).names == (first, "kind")
