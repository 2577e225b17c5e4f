"""Test and query files that are saved otherwise than the training file."""

import csv
import io
import json

import pytest

from tests.making import split_workbook, written

ROWS = "1,2.5,7,30\n2,8.5,1,10\n1,1.5,9,20\n2,9.5,2,50\n1,2,6,40\n2,7,4,35\n"


@pytest.fixture
def answers(genclf, tmp_path):
    """To a query, from a model of two of three features, whose file had its class first and no header."""
    training = written(tmp_path / "t.data", ROWS)
    genclf("fit", training, "--label", "1", "--features", "x2,x3", "-o", tmp_path / "m.json")

    def run(text):
        code, out, said = genclf("predict", tmp_path / "m.json", written(tmp_path / "q.data", text))
        return said if code else [row["predicted"] for row in csv.DictReader(io.StringIO(out))]

    return run


@pytest.mark.parametrize(
    "query", ["1,2,8,30\n1,9,1,30\n", ",2,8,30\n,9,1,30\n", "2,8,30\n9,1,30\n", "2,8\n9,1\n", "2,8,\n9,1,\n"]
)
def test_a_query_without_a_header_is_laid_against_the_training_file(answers, query):
    assert answers(query) == ["1", "2"]


@pytest.mark.parametrize("query", ["2,8,30,1,1\n9,1,30,1,1\n", "2,8,30,\n9,1,30,\n", "2,,30\n9,,30\n"])
def test_a_query_whose_columns_could_lie_two_ways_or_none_is_refused(answers, query):
    assert "Add a header that names x2, x3" in answers(query)


def confusion(genclf, *arguments):
    code, out, said = genclf("fit", *arguments, "--json")
    assert code == 0, said
    return json.loads(out)["evaluation"]["test"]["confusion"]


@pytest.mark.parametrize("header", ["", "class,a,b,c\n"])
def test_a_test_file_needs_neither_the_training_files_title_nor_its_header(genclf, tmp_path, header):
    training = written(tmp_path / "t.csv", "Survey\nof May\nclass,a,b,c\n" + ROWS)
    test = written(tmp_path / "u.csv", header + ROWS)
    assert confusion(genclf, training, "--skip", "2", "--test", test) == [[3, 0], [0, 3]]


def test_a_category_is_the_same_with_either_decimal_mark(genclf, tmp_path):
    training = written(tmp_path / "t.csv", "dose;class\n" + "0,5;a\n1,5;b\n" * 3)
    test = written(tmp_path / "u.csv", "dose,class\n0.5,a\n1.50,b\n")
    settings = "--model", "naive-bayes", "--categorical", "dose"
    assert confusion(genclf, training, *settings, "--test", test) == [[1, 0], [0, 1]]


def test_a_project_is_judged_on_the_test_rows_that_it_holds(genclf, tmp_path):
    book = split_workbook(tmp_path / "book.xlsx")
    genclf("fit", book, "--test", book, "--test-sheet", "test", "-o", tmp_path / "p.genclf")
    assert confusion(genclf, tmp_path / "p.genclf") == [[1, 0], [1, 1]]


def test_the_test_rows_can_be_another_sheet_and_the_training_sheet_is_pointed_out(genclf, tmp_path):
    book = split_workbook(tmp_path / "book.xlsx")
    assert "holds the training rows" in genclf("fit", book, "--sheet", "train", "--test", book)[2]
    _, out, said = genclf("fit", book, "--sheet", "train", "--test", book, "--test-sheet", "test", "--json")
    assert json.loads(out)["evaluation"]["test"]["confusion"] == [[1, 0], [1, 1]]
    assert "holds the training rows" not in said
