"""The files of SPSS, Stata and SAS, and Parquet."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from core import limits
from core.files.sources import open_source
from core.files.tables.opening import read_table
from core.files.tables.reading import Reading
from core.notices import Refusal

WRITERS = {
    "sav": pyreadstat.write_sav,
    "zsav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "por": pyreadstat.write_por,
    "dta": pyreadstat.write_dta,
    "sas7bdat": pyreadstat.write_sas7bdat,
    "xpt": pyreadstat.write_xport,
    "parquet": lambda frame, path: frame.to_parquet(path),
}
PLAIN = {"SIZE": [1.5, 2.25, np.nan, 4.0, 5.5, 7.0], "KIND": list("aaabbb")}


def written(folder, kind, columns, **options):
    """Under a name that does not tell the format."""
    path = folder / "table.bin"
    WRITERS[kind](pd.DataFrame(columns), path, **options)
    return path


def cells(path, **choices):
    table = read_table(path, Reading(**choices))
    return {name: table.texts(j).to_pylist() for j, name in enumerate(table.names)}


def dataset_of(path, **choices):
    return open_source(path, Reading(**choices)).project.document.dataset


@pytest.mark.parametrize("kind", WRITERS)
def test_each_format_is_known_by_its_content(tmp_path, kind):
    assert cells(written(tmp_path, kind, PLAIN)) == {"SIZE": ["1.5", "2.25", "", "4", "5.5", "7"], "KIND": [*"aaabbb"]}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_that_is_cut_short_is_refused(tmp_path, kind):
    path = written(tmp_path, kind, {name: column * 30 for name, column in PLAIN.items()})
    path.write_bytes(path.read_bytes()[:-160])
    with pytest.raises(Refusal, match="damaged or incomplete"):
        cells(path)


@pytest.mark.parametrize("kind", WRITERS)
def test_the_limit_on_rows_holds_whether_or_not_the_file_declares_them(tmp_path, monkeypatch, kind):
    path = written(tmp_path, kind, PLAIN)
    monkeypatch.setattr(limits, "ROWS", 5)
    with pytest.raises(Refusal, match="more than 5 rows"):
        cells(path)


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_value_labels_name_the_classes_and_a_partly_labelled_scale_stays_numeric(tmp_path, kind):
    columns = {"mood": [1, 2, 3, 4, 5, 5], "town": [1, 2, 1, 2, 1, 2], "rank": [1, 1, 1, 2, 2, 2]}
    labels = {"mood": {1: "low", 5: "high"}, "town": {1: "Bath", 2: "York"}, "rank": {1: "junior", 2: "NA"}}
    path = written(tmp_path, kind, columns, variable_value_labels=labels)
    dataset = dataset_of(path, label="rank")
    assert {label.name for label in dataset.classes} == {"junior", "NA"}
    assert [column.levels for column in dataset.columns] == [None, ("Bath", "York")]
    as_codes = dataset_of(path, label="rank", types={"town": "number"})
    assert as_codes.columns[1].numeric and not as_codes.columns[1].stray


def test_values_that_share_a_label_stay_apart(tmp_path):
    path = written(tmp_path, "sav", {"kind": [1, 2]}, variable_value_labels={"kind": {1: "other", 2: "other"}})
    assert cells(path) == {"kind": ["other (1)", "other (2)"]}


def test_declared_and_extended_missing_values_are_gaps(tmp_path):
    ranges = {"age": [{"lo": 97, "hi": 99}, -1]}
    path = written(tmp_path, "sav", {"age": [30, 98, -1]}, missing_ranges=ranges)
    assert cells(path) == {"age": ["30", "", ""]}
    path = written(tmp_path, "dta", {"age": [30, "a"]}, missing_user_values={"age": ["a"]})
    assert cells(path) == {"age": ["30", ""]}


@pytest.mark.parametrize("kind", ["sav", "dta", "xpt", "parquet"])
def test_dates_are_not_measurements(tmp_path, kind):
    columns = {"day": [datetime.date(2024, 2, 29), None], "at": [datetime.datetime(1959, 1, 2, 3, 4, 5)] * 2}
    read = cells(written(tmp_path, kind, columns))
    assert read["day"] == ["2024-02-29", ""]
    assert read["at"][0].replace("T", " ") == "1959-01-02 03:04:05"


@pytest.mark.parametrize("width", [3, 255, 600])
def test_the_weight_variable_of_spss_is_obeyed(tmp_path, width):
    path = written(tmp_path, "sav", {"note": ["x" * width] * 2, "size": [1, 2], "count": [3, 4], "last": [5, 6]})
    content = bytearray(path.read_bytes())
    units_in_a_row = int.from_bytes(content[68:72], "little")
    content[76:80] = (units_in_a_row - 1).to_bytes(4, "little")
    path.write_bytes(content)
    assert read_table(path, Reading()).reading.weights == "count"


def test_the_filter_column_of_spss_is_neither_the_class_nor_a_feature(tmp_path):
    dataset = dataset_of(written(tmp_path, "sav", PLAIN | {"filter_$": [0, 1, 0, 1, 0, 1]}))
    assert dataset.label == "KIND"
    assert [column.name for column in dataset.columns] == ["SIZE"]


def test_the_types_of_parquet_are_obeyed_and_nested_columns_are_named(tmp_path):
    columns = {
        "code": pa.array(["01", None]).dictionary_encode(),
        "sure": [True, None],
        "price": [Decimal("1.10"), None],
        "count": [None, 3],
        "nothing": pa.nulls(2),
        "tags": [[1], []],
    }
    pq.write_table(pa.table(columns), tmp_path / "table")
    expected = {"code": ["01", ""], "sure": ["TRUE", ""], "price": ["1.1", ""], "count": ["", "3"], "nothing": ["", ""]}
    assert cells(tmp_path / "table") == expected
    (notice,) = read_table(tmp_path / "table", Reading()).notices
    assert "tags" in notice.message


def test_the_index_of_pandas_is_no_feature(tmp_path):
    pd.DataFrame(PLAIN, index=[9, 4, 7, 1, 1, 30]).to_parquet(tmp_path / "table")
    dataset = dataset_of(tmp_path / "table")
    assert dataset.label == "KIND"
    assert [column.name for column in dataset.columns if not column.identifier] == ["SIZE"]


def test_a_text_that_parquet_stores_once_counts_as_often_as_it_repeats(tmp_path, monkeypatch):
    pq.write_table(pa.table({"note": ["x" * 1000] * 100}), tmp_path / "table")
    monkeypatch.setattr(limits, "FILE_BYTES", 50_000)
    with pytest.raises(Refusal, match="limit"):
        cells(tmp_path / "table")


def test_value_labels_that_belong_to_no_variable_are_refused(tmp_path):
    path = written(tmp_path, "sav", {"kind": [1, 2]}, variable_value_labels={"kind": {1: "a", 2: "b"}})
    of_first_variable = np.array([4, 1, 1], "<i4").tobytes()
    path.write_bytes(path.read_bytes().replace(of_first_variable, np.array([4, 1, 77], "<i4").tobytes(), 1))
    with pytest.raises(Refusal, match="damaged"):
        cells(path)
