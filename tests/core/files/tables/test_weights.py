"""A row with a weight is that many rows."""

import numpy as np
import pytest

from core import ModelSpec
from core.files.queries import as_query, as_test, second_table
from core.files.saved.project import load_project, save_project
from core.files.sources import open_source
from core.files.tables.reading import Reading
from core.fitting.fit import fit
from core.fitting.subjects import subject_column
from core.notices import Refusal
from tests.making import written

COUNTS = "deck,class,Freq\nupper,no,2\nlower,no,3\nupper,yes,4\nlower,yes,1\nhold,maybe,0\n"
ARFF = "@relation r\n@attribute a numeric\n@attribute kind {x,y}\n@data\n1,x,{3}\n2,y\n{0 4, 1 y}, {2}\n"


def opened(tmp_path, text, **choices):
    return open_source(written(tmp_path / "t.csv", text), Reading(**choices))


def dataset_of(tmp_path, text, **choices):
    return opened(tmp_path, text, **choices).project.document.dataset


def test_a_weighted_table_is_the_table_with_its_rows_written_out(tmp_path):
    weighted = dataset_of(tmp_path, COUNTS, weights="Freq")
    plain = dataset_of(
        tmp_path, "deck,class\n" + "upper,no\n" * 2 + "lower,no\n" * 3 + "upper,yes\n" * 4 + "lower,yes\n"
    )
    assert (weighted.columns, weighted.classes) == (plain.columns, plain.classes)
    np.testing.assert_array_equal(weighted.values, plain.values)
    np.testing.assert_array_equal(weighted.labels, plain.labels)


@pytest.mark.parametrize("weight", ["1.5", "-1", "", "many", "inf"])
def test_a_weight_that_is_no_count_is_refused_with_its_row(tmp_path, weight):
    with pytest.raises(Refusal, match="Row 4 of Freq"):
        opened(tmp_path, COUNTS.replace("4", weight), weights="Freq")


@pytest.mark.parametrize("weight", ["9999999", "1e300"])
def test_weights_that_pass_the_limit_of_rows_are_refused(tmp_path, weight):
    with pytest.raises(Refusal, match="add up to more than 10,000,000"):
        opened(tmp_path, COUNTS.replace("4", weight), weights="Freq")


def test_the_rows_own_ids_do_not_hide_the_subject(tmp_path):
    rows = "".join(f"{n},{100 + n // 2},{n / 3},2,{'ab'[n // 2 % 2]}\n" for n in range(24))
    dataset = dataset_of(tmp_path, "id,patient,x,w,class\n" + rows, weights="w")
    assert dataset.names[subject_column(dataset, ModelSpec())] == "patient"


def test_an_arff_file_has_its_own_weights(tmp_path):
    dataset = dataset_of(tmp_path, ARFF)
    assert (dataset.label, dataset.values.tolist()) == ("kind", [[1], [1], [1], [2], [4], [4]])
    with pytest.raises(Refusal, match=r"Row 5 .* “0\.5”"):
        opened(tmp_path, ARFF.replace("{3}", "{0.5}"))


def test_a_reopened_project_weights_a_test_file_but_answers_a_query_once_a_row(tmp_path):
    save_project(tmp_path / "p.genclf", opened(tmp_path, COUNTS, weights="Freq").project)
    training = load_project(tmp_path / "p.genclf").document.dataset
    model = fit(training, ModelSpec("naive-bayes"))
    table = second_table(written(tmp_path / "s.csv", "deck,class,freq\nupper,no,5\nlower,yes,2\n"), model, Reading())
    assert as_test(table, model, training)[0].counts.tolist() == [5, 2]
    assert len(as_query(table, model).rows) == 2


@pytest.mark.parametrize(
    ("text", "noticed"),
    [
        (COUNTS.replace("hold,maybe,0\n", ""), True),
        ("height,weight,class\n170,60,f\n160,55,f\n180,80,m\n175,72,m\n", False),
    ],
)
def test_the_counts_of_a_frequency_table_are_noticed_but_body_weights_are_not(tmp_path, text, noticed):
    assert ("possible-weights" in [notice.code for notice in opened(tmp_path, text).notices]) == noticed
