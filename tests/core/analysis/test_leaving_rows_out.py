"""A row that is left out must count for as little as one that is deleted, and yet be kept."""

import json

import numpy as np
import pytest

from core.analysis.analysis import analyse
from core.analysis.document import Document, Scheme, View
from core.analysis.edits.data import leave_out, move_class, remove_class, remove_points, set_label, take_back
from core.analysis.edits.rows import with_new_rows
from core.cli.main import run
from core.data.dataset import Dataset
from core.files.project import Project
from core.files.saved.model import model_json
from core.files.saved.project import load_project, save_project
from core.files.sources import open_source
from core.files.spreadsheet import point_rows, write_csv
from core.files.tables.reading import Reading
from core.fitting.spec import ModelSpec
from core.notices import Refusal

WILD = 3


def table():
    values = np.random.default_rng(0).normal(size=(26, 2)) + np.repeat([0, 2], 13)[:, None]
    values[WILD] = 1910
    colours = ["red", "green"] * 13
    colours[WILD] = "secret"
    rows = [[*row, colour] for row, colour in zip(values.tolist(), colours, strict=True)]
    return Dataset.from_arrays(rows, ["a"] * 12 + [None] * 2 + ["b"] * 12)


@pytest.mark.parametrize(
    "settings",
    [{}, {"unlabelled": True}, {"model": "naive-bayes"}, {"model": "kernel"}, {"model": "logistic", "l2": 1}],
)
def test_the_model_and_its_errors_are_those_without_the_row(settings):
    document = Document(table(), ModelSpec(**settings))
    left_out = analyse(leave_out(document, [WILD]))
    deleted = analyse(remove_points(document, np.array([WILD])))
    assert model_json(left_out.model, [], {}, True) == model_json(deleted.model, [], {}, True)
    for scheme in (Scheme("train"), Scheme(folds=2)):
        ours = left_out.evaluation(scheme).predictions
        theirs = deleted.evaluation(scheme).predictions
        assert ours.rows == theirs.rows == 23
        np.testing.assert_allclose(np.delete(ours.scores, WILD, axis=0), theirs.scores)
    assert left_out.predictions.chosen[WILD] >= 0


def test_a_row_stays_out_and_keeps_its_class_through_other_edits():
    document = leave_out(Document(table()), [WILD, 20])
    document = move_class(remove_points(document, np.array([0, 5])), 0, 1)
    assert document.dataset.left_out.rows.tolist() == [2, 18]
    assert document.dataset.left_out.labels.tolist() == [1, 0]
    relabelled = set_label(document, 2, 0)
    assert relabelled.dataset.counts.tolist() == [11, 9]
    assert take_back(relabelled, [2, 18]).dataset.counts.tolist() == [13, 9]
    assert remove_class(document, 0).dataset.left_out.rows.tolist() == [2]


@pytest.mark.parametrize("rows", [[26], [-1], [1.5], [True, False]])
def test_only_rows_that_exist_can_be_left_out(rows):
    with pytest.raises(Refusal, match="from 0 to 25"):
        table().leaving_out(rows)


def test_a_project_keeps_the_row_and_its_class(tmp_path):
    save_project(tmp_path / "p.genclf", Project(leave_out(Document(table()), [WILD]), View()))
    dataset = load_project(tmp_path / "p.genclf").document.dataset
    assert dataset.counts.tolist() == [11, 12]
    assert dataset.taking_back([WILD]).labels.tolist() == table().labels.tolist()


def test_an_exported_row_is_not_read_back_as_a_training_row(tmp_path):
    write_csv(tmp_path / "rows.csv", point_rows(table().leaving_out([WILD])))
    document = open_source(tmp_path / "rows.csv", Reading()).project.document
    assert analyse(document).model.counts == (11, 12)
    assert "class: a" in (tmp_path / "rows.csv").read_text("utf-8-sig")


def test_after_a_reload_only_unchanged_rows_stay_out():
    corrected = table().with_row(WILD, np.zeros(3), 0)
    after, notices = with_new_rows(leave_out(Document(table()), [WILD, 20]), corrected)
    assert after.dataset.left_out.numbers == [21]
    assert [notice.values["rows"] for notice in notices] == [["4"]]


def test_the_command_numbers_rows_from_one_and_its_report_names_them(capsys):
    run(["fit", "example:iris", "--leave-out", "1,150", "--json"])
    report = json.loads(capsys.readouterr().out)
    assert report["origin"]["rows_left_out"] == [1, 150]
    assert report["evaluation"]["train"]["rows"] == 148
    assert "left-out-rows" in [notice["code"] for notice in report["notices"]]
