"""What a table's columns are taken to be: numbers, the class, identifiers and sentences."""

import uuid
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from core import Refusal, fit
from core.data.columns import typed_columns
from core.data.numbers import is_gap_mark, is_number_cell
from core.data.words import holds_sentences
from core.files.queries import as_query, as_test
from core.files.tables.datasets import to_dataset
from core.files.tables.reading import Reading
from core.files.tables.table import Table

NAN = np.nan
SIZES = [f"{n * 7 % 31 + 0.5}" for n in range(30)]
SCATTERED = [n * 7919 % 1009 for n in range(30)]


def table(columns, separator=",", **declarations):
    cells = tuple(pa.chunked_array([[str(cell) for cell in column]], pa.string()) for column in columns.values())
    lines = np.arange(len(cells[0])) + 2
    return Table(tuple(columns), cells, lines, Reading(separator=separator, header=True), **declarations)


def read(columns, **declarations):
    dataset, notices = to_dataset(table(columns, **declarations))
    return dataset, {notice.code: notice.message for notice in notices}


def feature(cells, **declarations):
    """The column `a` of a table whose rows are all of one class but the last, so that they keep their order."""
    dataset, said = read({"a": cells, "class": ["p"] * (len(cells) - 1) + ["q"]}, **declarations)
    return dataset.columns[0], dataset.values[:, 0], said


@pytest.mark.parametrize("text", ["1", "-1,5", "1,234.5", "１２", "−3e2", "$5", "-€ 1.200,5", "12 %", "5kg", "3 pints"])
def test_a_number_is_one_in_any_spelling(text):
    assert is_number_cell(text)


@pytest.mark.parametrize("text", ["", ".", "4G", "mm", "$", "1st", "2020-01-02", "1 or more", "10-20", "inf"])
def test_a_word_with_digits_is_no_number(text):
    assert not is_number_cell(text)


def test_a_point_and_error_texts_are_gaps_however_many_there_are():
    assert [is_gap_mark(text) for text in (" . ", "#REF!", "..", "#1")] == [True, True, False, False]
    np.testing.assert_array_equal(feature([".", "1.5", "#DIV/0!", " .", "#VALUE!"])[1], [NAN, 1.5, NAN, NAN, NAN])


@pytest.mark.parametrize(
    ("cells", "values", "told"),
    [
        (["7.5 mm", "3mm", "."], [7.5, 3, NAN], "“mm”"),
        (["$1,200.50", "-$3", "$-4", "0"], [1200.5, -3, -4, 0], "“$”"),
        (["1.200,5 €", "3,25 €"], [1200.5, 3.25], "“€”"),
        (["1.1%", "12 %", "0", "-5％"], [0.011, 0.12, 0, -0.05], "12% is 0.12"),
        (["36 months", "60 months"], [36, 60], "“months”"),
        (["18岁", "20岁"], [18, 20], "“岁”"),
    ],
)
def test_one_unit_is_dropped_with_a_notice(cells, values, told):
    column, found, said = feature(cells)
    np.testing.assert_array_equal(found, values)
    assert column.stray is None
    assert told in " ".join(said.values())


def test_a_unit_is_found_in_a_long_column_that_is_nearly_empty():
    cells = [""] * 9000
    cells[150:152] = "5 kg", "6,5 kg"
    assert feature(cells)[1][150:152].tolist() == [5, 6.5]


def test_network_generations_stay_words():
    assert feature(["3G", "4G", "4G", "4G", "4G", "4G"])[0].levels == ("3G", "4G")


@pytest.mark.parametrize(
    "cells", [["1 kg"] * 5 + ["300 g"], ["1"] * 5 + ["5 kg"], ["1%"] * 5 + ["12"], ["1"] * 5 + ["12%"]]
)
def test_a_cell_in_another_unit_is_a_mistake_with_its_row(cells):
    assert feature(cells)[0].stray == (7, cells[-1])


def test_mixed_units_are_refused_with_the_row_of_the_first_other_unit():
    dataset, _ = read({"a": ["5 mm", "2 cm", "7 mm", "3 cm", "1 m", "9 mm"], "class": "pppqqq"})
    with pytest.raises(Refusal, match="Row 3 of a is “2 cm”, but other rows are not in that unit"):
        fit(dataset)


@pytest.mark.parametrize("mark", ["-", "--", "—", "no data", "No Data", "无数据"])
def test_a_dash_or_no_data_is_a_gap_among_numbers_and_a_value_among_words(mark):
    numbers = ["1.5", mark, mark, "2"]
    np.testing.assert_array_equal(feature(numbers)[1], [1.5, NAN, NAN, 2])
    np.testing.assert_array_equal(typed_columns(pd.DataFrame({"a": numbers}), None)[1][:, 0], [1.5, NAN, NAN, 2])
    assert set(feature(["+", mark, mark, "+"])[0].levels) == {"+", mark}
    assert read({"a": SIZES[:4], "class": ["0", "1", mark, "1"]})[0].class_names == ("0", "1")


def test_classes_in_scientific_notation_get_plain_names_but_codes_keep_theirs():
    assert read({"a": SIZES[:4], "class": ["-1.000e+00", "1.000e+01"] * 2})[0].class_names == ("-1", "10")
    assert read({"a": SIZES[:4], "class": ["1E5", "2E5"] * 2})[0].class_names == ("1E5", "2E5")


@pytest.mark.parametrize("cells", [["1.5", "(2.5)", "(3)"], ["1.5", "2.5-", "3-"], ["$1", "($2.50)", "($3)"]])
def test_an_accountants_negatives_are_text_and_the_user_is_told(cells):
    column, _, said = feature(cells)
    assert not column.numeric
    assert cells[1] in said["accounting-negatives"]
    assert "accounting-negatives" not in feature([*cells, "red", "green", "blue"])[2]


def test_a_query_drops_units_as_the_training_file_does():
    model = fit(read({"a": ["1%", "3%", "20%", "25%"], "class": "ppqq"})[0])
    query = as_query(table({"a": ["12%", "#NUM!"]}), model)
    np.testing.assert_array_equal(query.rows[:, 0], [0.12, NAN])
    assert not query.notices


def test_a_text_cell_does_not_rescale_true_numbers():
    true = {"a": np.array([7.441, NAN, 1.125])}
    assert feature(["7.441", "1,5", "1.125"], separator=None, true_numbers=true)[1].tolist() == [7.441, 1.5, 1.125]


def test_a_workbooks_text_is_read_as_its_other_text_is_written():
    columns = {"a": ["3,5", "1.25"], "b": ["2.750", "1.125"], "class": "pq"}
    true = {"a": np.array([NAN, 1.25]), "b": np.array([NAN, 1.125])}
    assert read(columns, separator=None, true_numbers=true)[0].values.tolist() == [[3.5, 2750], [1.25, 1.125]]


def test_declared_values_are_values_in_training_and_test_files():
    declared = {"a": None, "class": ("NA", "AA", "Aa", ".")}
    columns = {"a": SIZES[:8], "class": ["NA", "AA", "Aa", "."] * 2}
    training, _ = read(columns, declared=declared)
    assert sorted(training.class_names) == [".", "AA", "Aa", "NA"]
    test, _ = as_test(table(columns), fit(training), training)
    assert np.bincount(test.labels).tolist() == [2, 2, 2, 2]


def test_a_class_that_a_test_file_declares_apart_is_not_matched():
    training, _ = read({"a": SIZES[:4], "class": ["AA", "b"] * 2})
    second = table({"a": "12", "class": ["AA", "aa"]}, declared={"class": ("AA", "aa")})
    with pytest.raises(Refusal, match="has “aa”"):
        as_test(second, fit(training), training)


def test_a_test_files_classes_may_end_in_a_full_stop_but_other_spellings_are_shown():
    training, _ = read({"a": SIZES[:4], "class": ["<=50K", ">50K"] * 2})
    test, notices = as_test(table({"a": "12", "class": ["<=50K.", " >50K."]}), fit(training), training)
    assert test.labels.tolist() == [0, 1]
    assert "“<=50K.”" in notices[0].message
    with pytest.raises(Refusal, match="“high”, “low”"):
        as_test(table({"a": "12", "class": ["low", "high"]}), fit(training), training)


def test_the_declared_class_outranks_a_named_one_and_the_user_outranks_both():
    declared = table({"kind": "pqpq", "label": "rrss", "a": SIZES[:4]}, declared_class="kind")
    assert to_dataset(declared)[0].label == "kind"
    assert to_dataset(replace(declared, reading=Reading(label="label")))[0].label == "label"


def test_a_constant_last_column_is_passed_over_with_a_notice():
    dataset, said = read({"a": SIZES, "soil": "pq" * 15, "status": ["checked", "Checked"] * 15})
    assert dataset.label == "soil"
    assert "rather than the last column, “status”" in said["class-column"]
    assert "such as" not in said["class-column"]


def test_a_guessed_class_is_announced_with_the_likeliest_others():
    columns = {"Pclass": "123" * 10, "Survived": "01" * 15, "Sex": "mmf" * 10, "Fare": SIZES, "Embarked": "SCQ" * 10}
    dataset, said = read(columns)
    assert dataset.label == "Embarked"
    assert "such as Survived, Sex, Pclass." in said["class-column"]


def test_the_only_possible_class_needs_no_notice():
    assert read({"a": SIZES, "b": SCATTERED, "kind": "pq" * 15})[1] == {}


@pytest.mark.parametrize(
    "last",
    [
        {"proline": SCATTERED},
        {"remarks": ["worn", "", "", "", "wet"] * 6},
        *({"seen": [form.format(n % 2 + 1) for n in range(30)]} for form in ("2023-06-0{}", "{}/6/23", "2023060{}")),
        *({"seen": [form.format(n % 2 + 1) for n in range(30)]} for form in ("June {}, 2023", "2023年6月{}日")),
        {"isTrain": "110" * 10},
        {"part": ["Train", "Train", "Test"] * 10},
        {"label": [f"scan{n}.tif" for n in range(30)]},
        {"patient": [f"P{n // 3}" for n in range(30)]},
    ],
)
def test_a_last_column_that_cannot_be_a_class_is_passed_over_and_named(last):
    dataset, said = read({"cultivar": "123" * 10, "a": SIZES, **last})
    assert dataset.label == "cultivar"
    assert f"“{next(iter(last))}”" in said["class-column"]


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"kind": "pqr" * 10, "test": "01" * 15}, "test"),
        ({"kind": "pqr" * 10, "site": "st" * 15, "grade": "123" * 10}, "kind"),
        ({"sex": "01" * 15, "grade": "123" * 10}, "grade"),
        ({"grade": "123" * 10, "sex": "01" * 15, "a": SIZES}, "sex"),
        ({"a": SIZES, "kind": ["p", "", "", "q", ""] * 6}, "kind"),
        ({"Labels": ["p", "q", *[""] * 28], "site": "st" * 15}, "Labels"),
        ({"a": SIZES[:3], "kind": "pqr"}, "kind"),
    ],
)
def test_the_class_is_chosen_among_the_columns_that_can_be_one(columns, label):
    assert read(columns)[0].label == label


@pytest.mark.parametrize("choices", [{"not_class": ("site",)}, {"not_class": ("s*",)}, {"group": "site"}])
def test_a_column_with_another_role_is_not_guessed_to_be_the_class(choices):
    cells = table({"kind": "01" * 15, "a": SIZES, "site": "stu" * 10})
    assert to_dataset(replace(cells, reading=Reading(**choices)))[0].label == "kind"


@pytest.mark.parametrize("rows", [12, 30])
def test_the_user_is_asked_if_no_column_can_be_the_class(rows):
    with pytest.raises(Refusal, match="No column looks like a class") as refusal:
        read({"treated": SIZES[:rows], "control": SCATTERED[:rows]})
    assert refusal.value.notice.code == "class-column"


def test_too_many_repeated_words_are_refused_with_the_limit():
    with pytest.raises(Refusal, match="300 classes, and the limit is 256"):
        read({"a": SIZES * 30, "town": [f"t{n % 300}" for n in range(900)]})


@pytest.mark.parametrize("order", [("kind", "message"), ("message", "kind")])
@pytest.mark.parametrize("message", ["call me back at {} today", "请在今天回电话{}"])
def test_a_message_is_neither_the_class_nor_an_identifier(order, message):
    columns = {"kind": "01" * 15, "message": [message.format(n) for n in range(30)]}
    dataset, _ = read({name: columns[name] for name in order})
    assert (dataset.label, dataset.columns[0].identifier) == ("kind", False)


def test_sentences_are_long_and_mostly_distinct():
    assert holds_sentences(["one two three four", "今天天气好"], 3)
    assert not holds_sentences(["one two three four", "今天天气好"], 4)
    assert not holds_sentences(["one two three four", "今天天气"], 2)


@pytest.mark.parametrize(
    ("name", "cells", "identifier"),
    [
        *((name, SCATTERED, True) for name in ("CustomerId", "row.names", "#", "学号", "Account Number", "客户ID")),
        *((name, SCATTERED, False) for name in ("lipid", "number of visits", "body mass index", "信号")),
        ("CustomerId", [1, 2, 3] * 10, False),
        ("CustomerId", SIZES, False),
        *((name, [*range(1, 13), *range(1, 19)], True) for name in ("Sample Number", "index", "row.names")),
        ("dose", [*range(1, 13), *range(1, 19)], False),
        ("n", [n for n in range(1, 34) if n not in (4, 5, 20)], True),
        ("n", range(0, 60, 2), False),
        ("booking", [f"BK-{n % 28}" for n in range(30)], True),
        ("booking", [f"BK-{n % 27}" for n in range(30)], False),
        ("token", [uuid.UUID(int=n + 2**127) for n in range(30)], True),
        ("when", [f"2020-01-{n + 1:02} 12:30:00" for n in range(30)], True),
    ],
)
def test_identifiers_are_told_by_their_name_and_values(name, cells, identifier):
    assert read({name: cells, "a": SIZES, "class": "pq" * 15})[0].columns[0].identifier == identifier


def test_other_long_whole_numbers_stay_with_a_notice():
    dataset, said = read({"income": [100_000 + n for n in SCATTERED], "class": "pq" * 15})
    assert not dataset.columns[0].identifier
    assert "income" in said["possible-identifier"]
    assert read({"class": "pq" * 15, "income": [100_000 + n for n in SCATTERED]})[1] == {}


def test_a_frame_has_the_same_identifiers_but_may_start_with_a_range():
    frame = pd.DataFrame({"x": range(30), "CustomerId": SCATTERED, "booking": [f"BK-{n % 28}" for n in range(30)]})
    assert [column.identifier for column in typed_columns(frame, None)[0]] == [False, True, True]
