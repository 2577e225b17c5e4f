import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from core.analysis.edits.data import move_class, recolour_class, rename_class
from core.analysis.edits.settings import set_spec
from core.analysis.evaluation.cross_validation import predict_test
from core.files.location import Location
from core.files.reloading import is_in_place, open_with_rows
from core.files.saved.project import load_project, save_project
from core.files.sources import open_source
from core.files.tables.reading import MISSING, Reading
from core.notices import Refusal

MAY = "kind,x,y,z\na,1,2,5\na,2,1,3\na,1.5,3,4\nb,7,8,1\nb,9,7,2\nb,8,9.5,4\nc,1,9,7\nc,2,8,9\nc,3,9.5,6\n"


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def edited(project, edit, *arguments, **settings):
    return replace(project, document=edit(project.document, *arguments, **settings))


def on_rows(project, path):
    opened = open_with_rows(project, Location.of(path), Reading())
    return opened.project.document, {notice.code: notice.message for notice in opened.notices}


@pytest.fixture
def may(tmp_path):
    return open_source(written(tmp_path / "may.csv", MAY), Reading(label="1", missing=(*MISSING, "lost"))).project


def test_a_saved_project_reads_a_new_file_with_its_choices_names_and_settings(may, tmp_path):
    for edit, *arguments in ((rename_class, 0, "ant"), (rename_class, 0, "Ant"), (recolour_class, 1, "#123456")):
        may = edited(may, edit, *arguments)
    may = edited(edited(may, move_class, 2, 0), set_spec, priors={"Ant": 1, "b": 2, "c": 3}, features=["x", "y"])
    save_project(tmp_path / "p.genclf", may)
    june = written(tmp_path / "june.csv", "z,y,kind,x\n1,2,a,lost\n1,3,b,4\n2,5,c,6\n3,1,a,7\n")
    after, _notices = on_rows(load_project(tmp_path / "p.genclf"), june)
    assert after.dataset.classes == may.document.dataset.classes
    assert [after.dataset.class_names[k] for k in after.dataset.labels] == ["Ant", "b", "c", "Ant"]
    assert after.dataset.column(2)[1:].tolist() == [4, 6, 7]
    assert after.spec == may.document.spec
    again, _notices = on_rows(replace(may, document=after), june)
    assert again.dataset.class_names == ("c", "Ant", "b")


def test_what_is_gone_is_named_and_gives_its_settings_to_nothing_new(may, tmp_path):
    may = edited(may, set_spec, priors={"a": 1, "b": 3, "c": 9}, transform={"z": "log"}, positive="c")
    after, notices = on_rows(may, written(tmp_path / "june.csv", MAY.replace("z", "w").replace("c,", "d,")))
    assert after.spec.priors == {"a": 1, "b": 3, "d": 2}
    assert not after.spec.transform
    assert after.spec.positive is None
    assert after.make_model().inputs == ("x", "y")
    for code, name in {"columns-gone": "z", "classes-gone": "c", "new-classes": "d", "new-columns": "w"}.items():
        assert notices[code].endswith(f": {name}.")


def test_test_rows_keep_their_categories_when_the_table_gains_one(tmp_path):
    rows = "colour,kind\n" + "green,a\nred,b\n" * 4
    project = edited(open_source(written(tmp_path / "t.csv", rows)).project, set_spec, model="naive-bayes")
    project = replace(project, document=replace(project.document, test=project.document.dataset))
    after, _notices = on_rows(project, written(tmp_path / "t.csv", rows + "blue,b\n" * 3))
    assert not len(predict_test(after.make_model(), after.dataset, after.test).wrong)


def test_test_rows_in_another_unit_than_the_new_table_are_not_judged(tmp_path):
    rows = "mass,kind\n1.5 kg,a\n2.5 kg,a\n7.5 kg,b\n8.5 kg,b\n"
    project = open_source(written(tmp_path / "t.csv", rows)).project
    project = replace(project, document=replace(project.document, test=project.document.dataset))
    after, notices = on_rows(project, written(tmp_path / "t.csv", rows.replace("kg", "lb")))
    assert after.test is None
    assert "test-forgotten" in notices


def test_a_renamed_class_is_never_merged_with_another(may, tmp_path):
    with pytest.raises(Refusal, match="renamed"):
        on_rows(edited(may, rename_class, 0, "d"), written(tmp_path / "june.csv", MAY.replace("c,", "d,")))


def test_another_table_never_takes_the_first_ones_file_of_classes(tmp_path):
    table = written(tmp_path / "x.csv", "u,v\n1.5,2.5\n2.5,1.5\n7.5,8.5\n8.5,7.5\n")
    labels = written(tmp_path / "y.csv", "kind\na\na\nb\nb\n")
    save_project(tmp_path / "p.genclf", open_source(table, Reading(labels=str(labels))).project)
    project = load_project(tmp_path / "p.genclf")
    assert str(tmp_path).encode() not in (tmp_path / "p.genclf").read_bytes()
    assert on_rows(project, table)[0].dataset.class_names == ("a", "b")
    with pytest.raises(Refusal):
        on_rows(project, written(tmp_path / "other.csv", table.read_text()))


@pytest.mark.parametrize(
    ("project_folder", "way"),
    [
        ("home/ann/course/data", "."),
        ("home/ann/course", "data"),
        ("home/ann/course/work", "../data"),
        ("home/ann/course/work/old", None),
        ("home/ann/Desktop", None),
        ("home", None),
        ("shared", None),
    ],
)
def test_a_project_holds_only_a_short_way_to_its_table(tmp_path, monkeypatch, project_folder, way):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home/ann")
    project = open_source(written(tmp_path / "home/ann/course/data/t.csv", MAY)).project
    path = written(tmp_path / project_folder / "p.genclf", "")
    save_project(path, project)
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("project.json"))["read_from"]["files"] == [{"name": "t.csv", "folder": way}]
    assert is_in_place(load_project(path).document) == (way is not None)


def test_the_commands_use_a_projects_saved_rows_unless_they_are_given_others(genclf, tmp_path):
    table = written(tmp_path / "t.csv", MAY)
    project = tmp_path / "p.genclf"
    genclf("fit", table, "--features", "x,y", "--priors", "equal", "-o", project)
    written(table, MAY + "a,0,0,1\n")
    saved = json.loads(genclf("fit", project, "--json")[1])
    anew = json.loads(genclf("fit", project, "--data", table, "--json")[1])
    assert [one["count"] for one in saved["classes"]] == [3, 3, 3]
    assert [one["count"] for one in anew["classes"]] == [4, 3, 3]
    assert anew["classes"][0]["mean"] == pytest.approx([4.5 / 4, 6 / 4])
    assert anew["classes"][0]["prior"] == pytest.approx(1 / 3)
    assert genclf("fit", project, "--data", table, "--predictions", table)[0] == 2
