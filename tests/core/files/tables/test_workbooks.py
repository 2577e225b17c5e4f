"""What a workbook declares: true numbers, hidden sheets, merged cells, errors and passwords."""

import zipfile

import numpy as np
import openpyxl
import pytest

from core.files.tables.opening import read_table
from core.files.tables.reading import Reading
from core.notices import Refusal

ROWS = [["a", "b", "kind"], [1.5, 2, "x"], [2.5, 3, "x"], [3.5, 5, "y"], [4.5, 4, "y"]]


def workbook(rows=ROWS):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.fixture
def read(tmp_path):
    def saved_and_read(book, **choices):
        book.save(tmp_path / "book.xlsx")
        return read_table(tmp_path / "book.xlsx", Reading(**choices))

    return saved_and_read


def cells(table, name):
    return table.columns[table.names.index(name)].to_pylist()


def test_true_numbers_are_told_from_text_that_looks_the_same(read):
    body = [["7.441", 7.441, True], ["1.234", "1,5", False], ["1e-20", 1e-20, True], ["2", None, False]]
    table = read(workbook([[], [None, "text", None, "number", "kind"], *([None, a, " ", b, c] for a, b, c in body)]))
    assert (table.names, list(table.true_numbers)) == (("text", "number", "kind"), ["number"])
    np.testing.assert_array_equal(table.true_numbers["number"], [7.441, np.nan, 1e-20, np.nan])


def test_a_hidden_sheet_is_read_only_by_name(read):
    book = workbook([["old", "kind"], [1, "x"], [2, "y"]])
    shown = book.create_sheet("shown")
    book.active = shown
    book["Sheet"].sheet_state = "hidden"
    with pytest.raises(Refusal, match="hidden sheets: Sheet"):
        read(book)
    for row in ROWS:
        shown.append(row)
    table = read(book)
    assert (table.names, [notice.code for notice in table.notices]) == (("a", "b", "kind"), ["hidden-sheets"])
    assert read(book, sheet="Sheet").names == ("old", "kind")


def test_a_merged_cell_holds_for_its_rows_and_a_merged_title_stays_a_title(read):
    book = workbook([[None, "Survey"], [], *([None, *row] for row in ROWS), [None, 5.5, 6]])
    for area in ("B1:D2", "D4:D5", "D6:D7", "C5:C6", "A4:A5", "F4:F5"):
        book.active.merge_cells(area)
    table = read(book)
    assert cells(table, "kind") == ["x", "x", "y", "y", ""]
    assert table.true_numbers["b"].tolist() == [2, 3, 3, 4, 6]


@pytest.mark.parametrize(("second", "last"), [(["a", "b"], "C1:C2"), ([1, 2], "C1:C2"), (["a", "b", "kind"], "C1:C1")])
def test_a_merged_group_name_is_joined_to_the_names_below_it(read, second, last):
    book = workbook([["Size", None, "kind"], second, *ROWS[1:]])
    book.active.merge_cells("A1:B1")
    book.active.merge_cells(last)
    table = read(book)
    assert (table.names, len(table)) == ((f"Size {second[0]}", f"Size {second[1]}", "kind"), len(ROWS) - 1)


def test_a_merged_cell_holds_for_its_rows_in_opendocument(tmp_path):
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'

    tall, covered = 'table:number-rows-spanned="2"', "<table:covered-table-cell/>"
    rows = [cell("a") + cell("kind"), cell(1) + cell("x", tall), cell(2) + covered, cell(3) + cell("y")]
    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    body = f'<table:table-row table:number-rows-repeated="3">{margin}</table:table-row>'
    body += "".join(f"<table:table-row>{margin}{row}</table:table-row>" for row in rows)
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="s">{body}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    assert cells(read_table(tmp_path / "book.ods", Reading()), "kind") == ["x", "x", "y"]


@pytest.mark.parametrize("error", ["#DIV/0!", "#SPILL!", "#CALC!"])
def test_an_error_cell_is_a_gap(read, error):
    book = workbook()
    book.active["B3"], book.active["B3"].data_type = error, "e"
    assert cells(read(book), "b") == ["2", "", "5", "4"]


@pytest.mark.parametrize(("value", "style"), [(1e10, "[h]:mm:ss"), (-1e300, "[h]:mm:ss"), (-1e300, "yyyy-mm-dd")])
def test_a_huge_duration_or_date_is_refused_with_its_row(read, value, style):
    book = workbook()
    book.active["B3"], book.active["B3"].number_format = value, style
    with pytest.raises(Refusal, match="Row 3 has a date or duration"):
        read(book)


def test_a_workbook_with_a_password_is_refused_by_that_name(tmp_path):
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "META-INF/manifest.xml",
            "<manifest:manifest><manifest:file-entry><manifest:encryption-data></manifest:encryption-data>"
            "</manifest:file-entry></manifest:manifest>",
        )
        archive.writestr("content.xml", bytes(range(256)))
    with pytest.raises(Refusal, match="protected by a password"):
        read_table(tmp_path / "book.ods", Reading())
