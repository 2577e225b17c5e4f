"""The table of export formats."""

from pathlib import Path

import pytest

from core.cli.main import run
from core.content.elements import Paragraph
from core.files.export import formats
from core.files.export.formats import FORMATS, Format, export, suffixes_for
from core.files.export.report import Report
from core.files.export.rows import Rows
from core.files.export.tabs import Tab
from core.notices import Refusal

TAB = Tab("Results", [Paragraph("no errors")])


def test_no_two_formats_have_one_suffix():
    assert len({entry.suffix for entry in FORMATS}) == len(FORMATS)


@pytest.mark.parametrize("name", ["tab.odt", "tab.png", "tab.json", "tab"])
def test_a_suffix_without_a_writer_for_the_subject_is_refused(tmp_path, name):
    with pytest.raises(Refusal, match=r"\.csv, \.docx, \.html, \.tex, \.md"):
        export(tmp_path / name, TAB)
    assert not list(tmp_path.iterdir())


def test_of_several_subjects_the_first_that_the_format_holds_is_written(tmp_path):
    rows = Rows([["a", "b"]])
    export(tmp_path / "out.CSV", rows, TAB)
    export(tmp_path / "out.md", rows, TAB)
    assert (tmp_path / "out.CSV").read_text("utf-8-sig").split() == ["a,b"]
    assert "no errors" in (tmp_path / "out.md").read_text("utf-8")


def test_one_entry_gives_the_command_a_new_format(tmp_path, monkeypatch, capsys):
    def write_classes(path, report):
        Path(path).write_text(" ".join(report.model.classes))
        return []

    monkeypatch.setattr(formats, "FORMATS", (*FORMATS, Format(".txt", "Text", {Report: write_classes})))
    assert run(["fit", "example:iris", "-o", str(tmp_path / "m.txt")]) == 0
    assert (tmp_path / "m.txt").read_text() == "setosa versicolor virginica"
    assert ".txt" not in suffixes_for(Tab)
    run(["fit", "--help"])
    assert ".txt" in capsys.readouterr().out
