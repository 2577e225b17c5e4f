"""A project keeps nothing of a deleted row, and an exercise only the model's columns and the class."""

from dataclasses import replace

import numpy as np
import pytest

from core.analysis.analysis import analyse
from core.analysis.document import Notes, View
from core.analysis.edits.data import remove_points
from core.analysis.edits.settings import set_spec
from core.exercises.lessons import step_to
from core.files.project import Project
from core.files.saved.project import load_project, save_project
from core.files.sources import open_source
from tests.making import written

TABLE = """name,mail,ward,x,kind
Ann,ann@example.org,north,1.5,a
Bob,bob@example.org,south,2.5,a
Cyd,cyd@example.org,north,3.25,a
Dee,dee@example.org,south,4.5,a
Eve,eve@example.org,north,6.5,b
Fay,fay@example.org,south,7.5,b
Gus,gus@example.org,south,9.5,b
"""


@pytest.fixture
def table(tmp_path):
    return written(tmp_path / "t.csv", TABLE)


def texts(dataset, name):
    j = dataset.names.index(name)
    return [dataset.columns[j].levels[int(cell)] for cell in dataset.column(j)]


def test_nothing_is_saved_of_a_deleted_row(table, tmp_path):
    document = remove_points(open_source(table).project.document, np.array([2]))
    path = tmp_path / "work.genclf"
    save_project(path, Project(document, View()))
    for trace in (b"Cyd", b"cyd@", b"3.25", np.float64(3.25).tobytes()):
        assert trace not in path.read_bytes()
    again = load_project(path).document
    assert texts(again.dataset, "name") == ["Ann", "Bob", "Dee", "Eve", "Fay", "Gus"]
    assert analyse(again).predictions.errors == analyse(document).predictions.errors


def test_an_exercise_from_a_table_has_only_the_models_columns(genclf, table, tmp_path):
    path = tmp_path / "homework.genclf"
    assert genclf("exercise", table, "--features", "x", "--ask", "mean", "-o", path)[0] == 0
    assert load_project(path).document.dataset.names == ("x",)
    for trace in (b"Ann", b"mail", b"north"):
        assert trace not in path.read_bytes()


def test_an_exercise_from_a_project_has_no_test_rows_or_other_columns_in_its_steps(genclf, table, tmp_path):
    document = set_spec(open_source(table).project.document, model="gaussian", features=["x"], group="ward")
    dataset = document.dataset
    test = dataset.with_rows(np.array([[0, 0, 0, 123.125]]), np.array([0]))
    document = replace(document, test=test)
    document = replace(document, notes=Notes("Notes", (step_to(document, View(), "model", "Look"),)))
    save_project(tmp_path / "work.genclf", Project(document, View(probe={"ward": 1.0, "x": 2.0})))
    path = tmp_path / "homework.genclf"
    assert genclf("exercise", tmp_path / "work.genclf", "--ask", "mean", "-o", path)[0] == 0
    for trace in (b"Ann", b"mail", b"ward", np.float64(123.125).tobytes()):
        assert trace not in path.read_bytes()
    assert load_project(path).document.notes.steps[0].data.names == ("x",)
