"""Units, decimal marks, codes for a gap and spellings: in a training table, and in the rows that follow it."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from core import ModelSpec, Refusal, fit
from core.files.queries import as_query, second_table
from core.files.saved.model import load_model
from core.files.sources import open_source
from core.files.tables.reading import Reading
from tests.making import fit_report, written

SIZES = [3.3, 10.6, 3.4, 11.7, 4.6, 10.5, 5.3, 9.4, 6.2, 10.2, 4.1, 12.5]


@pytest.fixture
def write(tmp_path):
    def written(name, columns):
        lines = [list(columns), *zip(*columns.values(), strict=True)]
        (tmp_path / name).write_text("".join(";".join(map(str, line)) + "\n" for line in lines), "utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def read(write):
    """Gives the dataset and its notices by code. Unless they are given, the classes alternate."""

    def opened(columns, **choices):
        count = len(next(iter(columns.values())))
        path = write("train.csv", columns | {"class": columns.get("class", ("ab" * count)[:count])})
        found = open_source(path, Reading(**choices))
        return found.project.document.dataset, {notice.code: notice.message for notice in found.notices}

    return opened


@pytest.fixture
def ask(read, write, tmp_path):
    """The numbers that a saved and reloaded model of one column takes new cells for."""

    def numbers(training, cells, **choices):
        fit(read({"v": training})[0]).save(tmp_path / "model.json")
        model = load_model(tmp_path / "model.json")
        path = write("new.csv", {"v": cells, "note": "x" * len(cells)})
        return as_query(second_table(path, model, Reading(**choices)), model).rows[:, 0]

    return numbers


def written_with(unit):
    return [f"{size}{unit}" for size in SIZES]


@pytest.mark.parametrize("cell", ["{} kg", "{} €", "USD {}", "{} Liter"])
def test_decimal_commas_beside_a_unit_are_not_taken_for_the_separator(genclf, tmp_path, cell):
    rows = [f"{cell.format(f'{n},5')};{'ab'[n % 2]}" for n in range(1, 25)]
    found = fit_report(genclf, written(tmp_path / "t.csv", "\n".join(["Gewicht;Sorte", *rows])))
    assert [(entry["name"], entry["mean"]) for entry in found["classes"]] == [("a", [13.5]), ("b", [12.5])]


@pytest.mark.parametrize(
    ("unit", "cells"),
    [
        (" cm", ["50 mm"]),
        (" cm", ["5 cm", "6 cm", "7 cm", "8 cm", "50 mm"]),
        (" cm", ["5%"]),
        ("", ["5 cm"]),
        ("", ["5%"]),
        ("%", ["5"]),
        (" €", ["$5"]),
    ],
)
def test_another_unit_is_refused(ask, unit, cells):
    with pytest.raises(Refusal) as caught:
        ask(written_with(unit), cells)
    assert caught.value.notice.code == "other-unit"


@pytest.mark.parametrize(
    ("unit", "cells", "expected"),
    [
        (" cm", ["5 cm", "6cm"], [5, 6]),
        (" cm", ["5", "6"], [5, 6]),
        (" cm", ["5", "6", "7 cm"], [5, 6, 7]),
        (" kg", ["5 KG"], [5]),
        (" months", ["1 month"], [1]),
        ("%", ["5%"], [0.05]),
    ],
)
def test_the_same_unit_or_none_is_read(ask, unit, cells, expected):
    assert_array_equal(ask(written_with(unit), cells), expected)


def test_an_ambiguous_number_is_read_as_the_training_table_wrote_numbers(ask):
    assert_array_equal(ask([str(size).replace(".", ",") for size in SIZES], ["5,125"]), [5.125])
    assert_array_equal(ask([f"{1000 * size:,.1f}" for size in SIZES], ["5,125"]), [5125])


def test_a_thousands_separator_is_not_assumed_where_training_had_no_thousands(ask):
    with pytest.raises(Refusal, match="Choose the decimal mark"):
        ask(SIZES, ["5,125"])
    assert_array_equal(ask(SIZES, ["5,125"], decimal=","), [5.125])


def test_a_dataset_in_another_unit_is_refused(read):
    model = fit(read({"v": written_with(" cm")})[0])
    with pytest.raises(Refusal, match="v is in mm here, but the model learnt it in cm"):
        model.predict(read({"v": written_with(" mm")})[0])


def test_a_model_of_percentages_takes_a_frames_fractions_only(read):
    model = fit(read({"v": written_with("%")})[0])
    assert model.predict(pd.DataFrame({"v": [0.04, 0.11]})).tolist() == ["a", "b"]
    with pytest.raises(Refusal, match="Give fractions"):
        model.predict(pd.DataFrame({"v": [4, 11]}))


@pytest.mark.parametrize("codes", [[-999], [-999, "-999.0"], [9999, 9999], [-9999.9]])
def test_a_code_of_nines_is_a_gap(read, codes):
    dataset, said = read({"v": [*SIZES, *codes]})
    assert_array_equal(dataset.values[:, 0], [*SIZES, *[np.nan] * len(codes)])
    assert "missing-code" in said


@pytest.mark.parametrize("values", [[600, 1400, 999, 999], [3, 12, 5, 999], [-1200, 40, -999, -999], [3, 12, 99, 99]])
def test_nines_that_could_be_measurements_are_values(read, values):
    assert_array_equal(read({"v": values})[0].values[:, 0], values)


def test_a_code_can_be_declared_a_value(read):
    assert read({"v": [*SIZES, -999]}, not_missing=("-999",))[0].values[-1, 0] == -999


def test_the_training_column_decides_what_is_a_code_in_new_rows(ask):
    assert_array_equal(ask(SIZES, [-999]), [np.nan])
    assert_array_equal(ask(SIZES, [-999], not_missing=("-999",)), [-999])
    assert_array_equal(ask([*SIZES, 999, 999], [999]), [np.nan])
    assert_array_equal(ask([100 * size for size in SIZES], [1, 2, 999, 999]), [1, 2, 999, 999])


def test_a_code_in_an_array_is_a_gap_and_the_array_is_left_as_it_was(read):
    model = fit(read({"v": SIZES})[0])
    X = np.array([[-999.0]])
    assert_array_equal(model.posterior(X), model.posterior([[np.nan]]))
    assert X[0, 0] == -999


def test_predict_keeps_a_code_that_is_declared_a_value(genclf, write, tmp_path):
    genclf("fit", write("train.csv", {"v": SIZES, "class": "ba" * 6}), "-o", tmp_path / "model.json")
    new = write("new.csv", {"v": [-999], "note": "x"})
    for flags, expected in (([], 0.5), (["--not-missing=-999"], 1)):
        _status, out, _notices = genclf("predict", tmp_path / "model.json", new, *flags)
        assert float(next(csv.DictReader(io.StringIO(out)))["P(b)"]) == pytest.approx(expected)


@pytest.mark.parametrize("slip", ["Cat", "cat ", "cat.", "ｃａｔ"])
def test_a_rare_spelling_of_a_class_is_merged(read, slip):
    dataset, said = read({"v": SIZES, "class": ["cat"] * 6 + [slip] + ["dog"] * 5})
    assert dataset.class_names == ("cat", "dog")
    assert f"“{slip}”" in said["class-spellings"]


def test_a_command_asks_about_common_spellings_of_a_class(genclf, write):
    path = write("train.csv", {"v": SIZES, "class": ["hid", "hId", "hod"] * 4})
    status, _out, message = genclf("fit", path)
    assert status == 2
    assert all(part in message for part in ("hId", "--keep-case", "--merge-case"))


def test_in_a_feature_only_rare_spellings_are_merged(read):
    columns = {"sky": ["sun"] * 7 + ["Sun"] + ["rain"] * 4, "gene": ["AA", "Aa", "aa"] * 4}
    dataset, said = read(columns)
    assert [set(column.levels) for column in dataset.columns] == [{"rain", "sun"}, {"AA", "Aa", "aa"}]
    assert "sky" in said["merged-values"]
    assert "gene" in said["similar-values"]


@pytest.mark.parametrize(("name", "inputs"), [("Name", ("v",)), ("姓名", ("v",)), ("remark", ("remark", "v"))])
def test_peoples_names_are_identifiers_however_many_words_they_have(read, name, inputs):
    dataset, _said = read({name: [f"Roe, Mr. Ann{n} Bay Cole" for n in range(12)], "v": SIZES})
    assert fit(dataset, ModelSpec(model="naive-bayes")).inputs == inputs
