import csv
import io
import os

import numpy as np
import openpyxl
import pandas
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core import Refusal, fit, limits
from core.files.sources import open_source
from core.files.tables import delimited, numbers
from core.files.tables.reading import Reading
from core.progress import Cancelled, watched
from tests.making import written

CLEAN = "a,b,kind\n1.5,2,x\n2.5,3,y\n3.5,5,x\n4.5,4,y\n"


def opened(path, **choices):
    found = open_source(path, Reading(**choices))
    return found.project.document.dataset, [notice.code for notice in found.notices]


def same(first, second):
    return (first.names, first.class_names, first.labels.tolist()) == (
        second.names,
        second.class_names,
        second.labels.tolist(),
    ) and np.array_equal(first.values, second.values, equal_nan=True)


WORDS = {
    "latin": (
        ["größe", "durée", "âge"],
        "espèce",
        ["café", "thé", "crème"],
        ["utf-8", "utf-8-sig", "utf-16", "cp1252"],
    ),
    "chinese": (
        ["长度", "宽度", "重量"],
        "品种",
        ["山鸢尾", "变色鸢尾", "维吉尼亚"],
        ["utf-8", "utf-8-sig", "utf-16", "gbk"],
    ),
    "plain": (["height", "width", "mass"], "kind", ["oak", "ash", "None"], ["ascii"]),
}


@st.composite
def spelt_tables(draw):
    """A table, and one of the ways in which people save it."""
    names, label, classes, encodings = WORDS[draw(st.sampled_from(list(WORDS)))]
    random, separator = np.random.default_rng(draw(st.integers(0, 1000))), draw(st.sampled_from(",;\t "))
    values, labels = random.normal(0, 3000, (rows := draw(st.integers(9, 30)), 3)).round(2), np.arange(rows) % 3
    values[random.integers(1, rows), 1] = np.nan
    comma, thousands, header, padded, quoted = (draw(st.booleans()) for _ in range(5))
    gap = draw(st.sampled_from(["?", "NA", "N/A", "NaN", *[""] * (separator != " ")]))
    assume(not (separator == "," and (comma or thousands) and not header))

    def number(value):
        text = gap if np.isnan(value) else f"{value:,.2f}" if thousands else f"{value:.2f}"
        return text.translate(str.maketrans(",.", ".,")) if comma else text

    cells = [[*names, label]] * header + [
        [*map(number, row), classes[k]] for row, k in zip(values, labels, strict=True)
    ]
    row_names = draw(st.sampled_from(["", "pandas", "R"])) if header and separator != " " else ""
    if row_names:
        cells = [[""] * (row_names == "pandas") + cells[0], *([str(at), *row] for at, row in enumerate(cells[1:], 1))]
    elif separator != " " and draw(st.booleans()):
        cells = [[*row[:2], "", *row[2:], ""] for row in cells] if header else [[*row, ""] for row in cells]
    if padded and not quoted and separator != " ":
        cells = [[f" {cell} " if separator not in cell else cell for cell in row] for row in cells]
    csv.writer(
        text := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL
    ).writerows(cells)
    lines = text.getvalue().splitlines()
    lines.insert(draw(st.integers(2, rows)), "")
    above = draw(
        st.sampled_from([[], ["Survey results", ""], ["# made by hand, in 2024", "# units: mm"], [f"sep={separator}"]])
    )
    content = (
        draw(st.sampled_from(["\n", "\r\n", "\r"])).join([*above, *lines, ""]).encode(draw(st.sampled_from(encodings)))
    )
    return content, names if header else ["x1", "x2", "x3"], values, [classes[k] for k in labels]


@settings(max_examples=60)
@given(spelt=spelt_tables())
def test_a_table_reads_the_same_however_it_is_spelt(tmp_path_factory, spelt):
    content, names, values, classes = spelt
    (path := tmp_path_factory.getbasetemp() / "数据 表.csv").write_bytes(content)
    dataset = opened(path)[0]
    model = fit(dataset)
    assert list(model.inputs) == names
    np.testing.assert_array_equal(dataset.values[:, dataset.positions(names)], values)
    assert [dataset.class_names[k] for k in dataset.labels] == classes


def test_a_large_file_reads_as_pandas_reads_it_and_can_be_cancelled(tmp_path):
    frame = pandas.DataFrame(np.random.default_rng(0).normal(size=(40_000, 3)), columns=list("abc")).assign(
        kind=["x", "y"] * 20_000
    )
    frame.iloc[777, 1] = np.nan
    frame.to_csv(path := tmp_path / "large.csv", index=False)
    np.testing.assert_array_equal(opened(path)[0].values, frame.iloc[:, :3])

    def cancel(_fraction):
        raise Cancelled

    with pytest.raises(Cancelled), watched(cancel):
        opened(path)


def test_a_file_read_in_many_pieces_keeps_its_order_and_names_the_row_of_a_typo(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "LARGE", 0)
    monkeypatch.setattr(delimited, "PIECE", 500)
    monkeypatch.setattr(numbers, "STRIP", 64)
    values = np.arange(2000).reshape(1000, 2) / 4
    lines = ["a,b,kind", *(f"{a},{b},{'xy'[row % 2]}" for row, (a, b) in enumerate(values))]
    dataset = opened(written(tmp_path / "clean.csv", "\n".join(lines)))[0]
    np.testing.assert_array_equal(dataset.values, values)
    assert dataset.labels.tolist() == [0, 1] * 500

    lines[900] = "1.5,2.5o,x"
    dataset = opened(written(tmp_path / "typo.csv", "\n".join(lines)))[0]
    assert [column.stray for column in dataset.columns] == [None, (901, "2.5o")]


def test_workbooks_and_arff_read_as_the_csv_does(tmp_path):
    clean, book = opened(written(tmp_path / "clean.csv", CLEAN))[0], openpyxl.Workbook()
    book.active.append(["About this workbook"])
    sheet = book.create_sheet("数据")
    for row in (["Measurements"], [], ["a", "b", "kind"], [1.5, 2, "x"], [2.5, "3", "y"], [3.5, 5, "x"], [4.5, 4, "y"]):
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    head = "% note\n@relation r\n@attribute a numeric\n@attribute b real\n@attribute kind {x,y}\n@data\n"
    dense = written(tmp_path / "dense.arff", head + CLEAN.split("\n", 1)[1])
    sparse = written(tmp_path / "sparse.arff", head + "{0 1.5,1 2}\n{0 2.5,1 3,2 y}\n{0 3.5,1 5}\n{0 4.5,1 4,2 y}\n")
    assert all(same(opened(path)[0], clean) for path in (tmp_path / "book.xlsx", dense, sparse))
    with pytest.raises(Refusal, match="数据"):
        opened(tmp_path / "book.xlsx", sheet="absent")


def test_spellings_of_a_class_are_merged_or_kept_apart_as_the_user_says(tmp_path):
    path = written(tmp_path / "t.csv", "a,kind\n1,Cat\n2,cat\n3,cat \n4,dog\n5,\n")
    dataset, codes = opened(path, keep_case=False)
    assert (dataset.class_names, dataset.labels.tolist()) == (("cat", "dog"), [0, 0, 0, 1, -1])
    assert codes == ["class-spellings", "unlabelled-rows"]
    assert len(opened(path, keep_case=True)[0].classes) == 4


def test_a_stray_word_is_refused_with_its_row_until_it_is_declared_missing(tmp_path):
    path = written(tmp_path / "t.csv", CLEAN + "5.5,6,x\n6.5,oops,y\n")
    with pytest.raises(Refusal, match="Row 7 of b is “oops”"):
        fit(opened(path)[0])
    assert fit(opened(path, missing=("oops",))[0]).counts == (3, 2)


def test_a_measurement_is_refused_as_the_class_with_the_likely_one(tmp_path):
    path = written(tmp_path / "t.csv", "group,a,b\n" + "".join(f"{n % 2},{n * 0.3},{n * 1.7}\n" for n in range(30)))
    with pytest.raises(Refusal, match="it may be group"):
        opened(path, label="b")
    assert opened(path, label="1")[0].label == "group"


def test_identifiers_are_left_out_and_a_text_column_is_preferred_to_a_year(tmp_path):
    rows = "".join(f"{n + 1},name {n},{'xy'[n % 2]},{n * n % 7},{2007 + n % 3}\n" for n in range(12))
    dataset, codes = opened(written(tmp_path / "t.csv", "no,who,kind,a,year\n" + rows))
    assert (dataset.label, fit(dataset).inputs, codes) == ("kind", ("a", "year"), ["class-column"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows|not a text"),
        ("a,b,kind\n", "no rows"),
        ("a\n1\n2\n", "one column"),
        (CLEAN + "1,2,x,9\n", "Row 6 has 4 cells"),
        (CLEAN + '1,"2,x\n3,4,y\n', "quotation mark"),
        ("a\tkind\n1,234\tx\n2,345\ty\n", "decimal mark or a thousands"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(Refusal, match=f"t.csv: .*({cause})"):
        opened(written(tmp_path / "t.csv", text))


def test_a_file_past_a_limit_is_refused_before_it_is_read(tmp_path):
    os.truncate(path := written(tmp_path / "huge.csv", CLEAN), limits.FILE_BYTES + 1)
    with pytest.raises(Refusal, match="1 GB"):
        opened(path)
    with pytest.raises(Refusal, match="10,000"):
        opened(written(tmp_path / "wide.csv", (",".join(["1"] * 10_001) + "\n") * 2))


def test_a_stray_cell_in_a_sheets_far_corner_is_refused_but_a_format_there_is_not(tmp_path):
    book = openpyxl.Workbook()
    for line in CLEAN.splitlines():
        book.active.append(line.split(","))
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "book.xlsx")
    assert len(opened(tmp_path / "book.xlsx")[0]) == 4
    book.active["XFD1048576"] = 1
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(Refusal, match="XFD1048576"):
        opened(tmp_path / "book.xlsx")


def test_invisible_characters_and_full_width_digits_change_nothing(tmp_path):
    clean = CLEAN.replace("x", "x 1")
    typed = clean.replace("x 1", "x\u00a01\u200b", 1).replace("2.5", "２．５")
    assert same(opened(written(tmp_path / "typed.csv", typed))[0], opened(written(tmp_path / "clean.csv", clean))[0])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + "5,6,x\n\n12,20,Total\n",
        CLEAN + "#9,9,y\n5,6,x\n",
        "Date,2024-01-01,Ann\n" + CLEAN + "5,6,x\n",
    ],
)
def test_totals_comments_and_titles_as_wide_as_the_table_are_not_data(tmp_path, text):
    clean = opened(written(tmp_path / "clean.csv", CLEAN + "5,6,x\n"))[0]
    assert same(opened(written(tmp_path / "t.csv", text))[0], clean)


def test_a_mark_is_never_silently_taken_for_a_thousands_separator(tmp_path):
    assert opened(written(tmp_path / "t.csv", "a;b;kind\n1.234;2,5;x\n2.345;3,5;y\n"))[1] == ["decimal-mark"]
    with pytest.raises(Refusal, match="decimal mark"):
        opened(written(tmp_path / "t.csv", 'a,b,kind\n6.459,"1,2",x\n7.125,"2,3",y\n'))
    rare = "a;b;kind\n" + "3;2,5;x\n4;3,5;y\n" * 3100 + "1,500;1,5;x\n" + "3;2,5;x\n" * 30
    assert opened(written(tmp_path / "t.csv", rare))[0].values[6200, 0] == 1.5


def test_a_class_of_two_words_between_spaces_is_refused_and_shifts_no_name(tmp_path):
    with pytest.raises(Refusal, match="3 names, but the rows have 4"):
        opened(written(tmp_path / "t.txt", "len wid class\n0.11 5.38 Iris a\n0.52 4.1 Iris b\n0.7 4.4 Iris a\n"))


@pytest.mark.parametrize("types", [{}, {"a": "text"}])
@pytest.mark.parametrize("gap", ["-999", "-999.0", "-999,00", "-9.99e2"])
def test_a_number_that_means_missing_does_so_however_it_is_written(tmp_path, gap, types):
    path = written(tmp_path / "t.csv", f"a;kind\n1;x\n{gap};y\n3;x\n4;y\n")
    assert np.isnan(opened(path, missing=("-999",), types=types)[0].values[:, 0]).tolist() == [0, 1, 0, 0]
