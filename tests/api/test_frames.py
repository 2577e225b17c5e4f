from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from core.data.conversion import query_rows
from core.data.dataset import Column
from genclf import Dataset, ModelSpec, NoticeWarning, Refusal, fit, read_table

COLUMNS = Column("weight"), Column("sound", ("meow", "woof"))


def test_a_frame_gives_the_dataset_that_its_csv_file_gives(pets, tmp_path):
    frame, y = pets
    frame.astype({"indoor": "Int64"}).assign(kind=y).to_csv(tmp_path / "pets.csv", index=False)
    with pytest.warns(NoticeWarning, match="Missing cells|is guessed"):
        read = read_table(tmp_path / "pets.csv", categorical="size")
    made = Dataset.from_arrays(frame, y)
    assert made.columns == tuple(replace(column, notation=None) for column in read.columns)
    assert made.class_names == read.class_names
    assert_array_equal(made.values, read.values)
    assert_array_equal(made.labels, read.labels)


def test_lists_of_rows_and_object_arrays_may_mix_words_and_numbers():
    rows = [[1.5, "b"], [None, "a"], [3, np.nan], [pd.NaT, pd.NA]]
    for X in (rows, np.array(rows, object)):
        data = Dataset.from_arrays(X, [0, 0, 1, 1])
        assert [column.levels for column in data.columns] == [None, ("a", "b")]
        assert_array_equal(data.values, [[1.5, 1], [np.nan, 0], [3, np.nan], [np.nan, np.nan]])


@pytest.mark.parametrize(
    "y",
    [
        ["a", np.nan, "b"],
        ["a", pd.NA, "b"],
        ["a", None, "b"],
        [1.0, np.nan, 2.0],
        pd.Series(["a", None, "b"], dtype="string"),
        pd.Series([1, None, 2], dtype="Int64"),
        pd.Series([False, None, True], dtype="boolean"),
        pd.Series(["a", None, "b"], dtype="category"),
    ],
)
def test_a_missing_y_is_no_class(y):
    data = Dataset.from_arrays([[0], [1], [2]], y)
    assert data.labels.tolist() == [0, -1, 1]
    assert data.originals == (y[0], y[2])


@pytest.mark.parametrize(
    "when",
    [
        pd.to_datetime(["2020-01-01", None]),
        pd.to_datetime(["2020-01-01", "2020-01-02"], utc=True),
        pd.to_timedelta([1, 2], unit="ns"),
        pd.period_range("2020-01", periods=2, freq="M"),
        [date(2020, 1, 1), None],
    ],
)
def test_dates_are_refused_by_their_column(when):
    with pytest.raises(Refusal, match="when holds dates"):
        Dataset.from_arrays(pd.DataFrame({"x": [1, 2], "when": when}), [0, 1])


def test_a_word_among_numbers_is_refused_with_its_row():
    with pytest.raises(Refusal, match="Row 3 of x1 is “oops”"):
        fit(Dataset.from_arrays([1, 2, "oops", 4, 5, 6], [0, 0, 0, 1, 1, 1]))


def test_a_query_frame_goes_by_name_and_an_unseen_word_is_a_gap():
    frame = pd.DataFrame({"sound": ["woof", "moo", " Meow"], "day": pd.Timestamp(0), "weight": [1, None, 3]})
    assert_array_equal(query_rows(frame, COLUMNS), [[1, 1], [np.nan, np.nan], [3, 0]])
    assert_array_equal(query_rows(frame.iloc[0], COLUMNS), [[1, 1]])


def test_a_missing_column_is_refused_even_if_another_stands_in_its_place():
    with pytest.raises(Refusal, match="needs a column sound"):
        query_rows(pd.DataFrame({"weight": [1.0], "id": [0]}), COLUMNS)


def test_a_frames_columns_match_in_any_letter_case():
    frame = pd.DataFrame({"SOUND": ["woof"], "Weight ": [4.0]})
    assert_array_equal(query_rows(frame, COLUMNS), [[4, 1]])


def test_a_frame_with_other_names_is_refused():
    with pytest.raises(Refusal, match="needs a column weight, sound, and this table has price, zip"):
        query_rows(pd.DataFrame({"price": [4.0], "zip": [1]}), COLUMNS)
    with pytest.raises(Refusal, match="no names but x1, x2"):
        query_rows(pd.DataFrame({"price": [4.0], "zip": [1]}), [Column("x1"), Column("x2")])


def test_two_columns_that_differ_only_in_case_are_not_guessed_between():
    with pytest.raises(Refusal, match="More than one column is called weight"):
        query_rows(pd.DataFrame({"Weight": [1], "WEIGHT": [2], "sound": ["woof"]}), COLUMNS)


def test_a_frame_without_names_has_the_columns_in_order():
    assert_array_equal(query_rows(pd.DataFrame([[4.0, "woof"]]), COLUMNS), [[4, 1]])


@pytest.mark.parametrize("names", [None, ["weight", "sound"]])
def test_a_frames_numbers_never_become_the_words_at_those_positions(names):
    notices = []
    rows = query_rows(pd.DataFrame([[4.0, 1], [5.0, 0]], columns=names), COLUMNS, notices=notices)
    assert_array_equal(rows, [[4, np.nan], [5, np.nan]])
    assert [notice.code for notice in notices] == ["unseen-value"]


def test_a_query_dataset_is_matched_by_level_name():
    other = Dataset.from_arrays([["woof", 2], ["bark", 3], [None, 4]], [0, 0, 1], ["sound", "weight"])
    assert_array_equal(query_rows(other, COLUMNS), [[2, 1], [3, np.nan], [4, np.nan]])


def test_a_category_that_is_a_number_is_not_taken_for_a_position():
    columns = [Column("gears", ("1", "2", "5"))]
    assert_array_equal(query_rows(pd.DataFrame({"gears": [1.0, 5.0, 0.0]}), columns), [[0], [2], [np.nan]])
    with pytest.raises(Refusal, match="position from 0"):
        query_rows(np.array([[5.0]]), columns)


def test_an_array_may_have_all_the_columns_of_the_training_table():
    assert_array_equal(query_rows([["x", "woof", 2]], COLUMNS, ["name", "sound", "weight"]), [[2, 1]])


def test_a_float_array_is_not_copied():
    X = np.ones((5, 2))
    assert query_rows(X, COLUMNS) is X


@pytest.mark.parametrize(
    ("X", "code"),
    [
        ([["heavy", "woof"]], "not-numbers"),
        ([[np.inf, "woof"]], "infinite-value"),
        ([[1, 2, 3]], "wrong-shape"),
        ([[1, 2], [3]], "wrong-shape"),
        (np.array([[1j, 0]]), "not-numbers"),
    ],
)
def test_a_bad_query_is_refused(X, code):
    with pytest.raises(Refusal) as caught:
        query_rows(X, COLUMNS)
    assert caught.value.notice.code == code


def test_a_model_answers_a_frame_as_it_answers_the_rows_that_it_was_fitted_to(pets):
    frame, y = pets
    data = Dataset.from_arrays(frame, y)
    model = fit(data, ModelSpec(model="naive-bayes"))
    assert_array_equal(model.posterior(frame.assign(**{"class": y}).iloc[:, ::-1]), model.posterior(data.values))
