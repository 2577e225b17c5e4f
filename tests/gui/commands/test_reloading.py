import numpy as np

from core.analysis.edits.data import remove_points, rename_class
from core.analysis.edits.settings import set_spec

ROWS = "a,b,class\n1,2,x\n2,1,x\n2,3,x\n4,6,y\n6,5,y\n5,7,y\n"


def test_a_reload_asks_about_edited_rows_and_is_one_step_of_undo(user, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text(ROWS)
    session = user.window.session
    assert user.window.open_file(table)
    session.apply("", lambda document: rename_class(remove_points(document, np.array([0])), 0, "ex"))
    before = session.document
    table.write_text(ROWS + "90,90,y\n")
    user.choose("panel:data")
    user.press("Reload")
    user.press("Cancel", user.dialog)
    assert session.document is before
    user.press("Reload")
    user.press("Replace the rows", user.dialog)
    assert user.dataset.class_names == ("ex", "y")
    assert user.dataset.counts.tolist() == [3, 4]
    assert session.fitter.home.right > 90
    user.choose("undo")
    assert session.document is before
    (tmp_path / "next.csv").write_text(ROWS.replace("b,", "c,"))
    user.press("Another table…")
    user.name_file(tmp_path / "next.csv")
    user.press("Replace the rows", user.dialog)
    assert user.window.windowTitle().startswith("next.csv")
    assert session.message.parts[0].code == "columns-gone"


def test_a_table_that_has_moved_is_located_and_its_question_is_asked(user, tmp_path):
    (tmp_path / "t.csv").write_text(ROWS)
    assert user.window.open_file(tmp_path / "t.csv")
    user.window.session.apply("", lambda document: set_spec(document, features=["b"]))
    assert user.window.save_project(tmp_path / "t.genclf")
    (tmp_path / "t.csv").unlink()
    (tmp_path / "moved.csv").write_text(ROWS.replace("class", "kind") + "3,3,x\n")
    assert user.window.open_file(tmp_path / "t.genclf")
    user.choose("reload")
    user.press("Locate…", user.dialog)
    user.name_file(tmp_path / "moved.csv")
    assert len(user.dataset) == 6
    user.press("Open", user.dialog)
    assert len(user.dataset) == 7
    assert user.model.inputs == ("b",)
    user.choose("reload")
    assert user.dialog is None
    assert user.dataset.source == "moved.csv"
