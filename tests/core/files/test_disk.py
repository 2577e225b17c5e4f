"""Files are replaced whole or not at all, and a bad name gets a message."""

import errno
import os
import sys
from pathlib import Path

import pytest

from core import Refusal
from core.files import disk
from core.files.disk import all_or_none, clear_drafts, make_folder, replacing, write_bytes
from core.progress import Cancelled, watched
from tests.making import written

TABLE = "a,kind\n1,x\n2,x\n4,y\n6,y\n"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege on Windows")


def test_a_write_that_is_cancelled_at_the_last_moment_leaves_the_old_file_alone(tmp_path):
    def cancel():
        raise Cancelled

    path = written(tmp_path / "a.csv", "old")
    with pytest.raises(Cancelled), watched(lambda _fraction: None, cancel):
        write_bytes(path, b"new")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_dead_writers_draft_is_cleared_and_a_live_writers_is_not(tmp_path):
    written(tmp_path / ".0123456789ab.genclf-draft", "half")
    with replacing(tmp_path / "a.csv") as file:
        file.write(b"new")
        clear_drafts(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.csv", "new")]


def test_the_input_is_not_replaced_under_another_of_its_names(genclf, tmp_path):
    source = written(tmp_path / "a.csv", TABLE)
    os.link(source, tmp_path / "b.csv")
    code, _output, message = genclf("fit", source, "-o", tmp_path / "b.csv")
    assert code == 2
    assert "also the input" in message


@posix_only
@pytest.mark.parametrize("name", ["loop.csv", "loop.genclf", "n" * 300 + ".csv", "n" * 300 + ".genclf"], ids=len)
def test_a_looping_link_or_an_overlong_name_gets_a_message(genclf, tmp_path, name):
    source, bad = written(tmp_path / "a.csv", TABLE), tmp_path / name
    if name.startswith("loop"):
        bad.symlink_to(name)
    model = tmp_path / "model.json"
    assert genclf("fit", source, "-o", model)[0] == 0
    for arguments, words in (
        (("fit", bad, "-o", tmp_path / "m.json"), "cannot be read"),
        (("fit", source, "--test", bad), "cannot be read"),
        (("predict", model, bad), "cannot be read"),
        (("predict", bad, source), "cannot be read"),
        (("fit", source, "-o", bad), "cannot be written"),
    ):
        code, _output, message = genclf(*arguments)
        assert code == 2
        assert words in message, arguments


def test_if_one_of_several_files_cannot_be_written_none_is(tmp_path):
    first = written(tmp_path / "a.csv", "old")
    with pytest.raises(Refusal, match="cannot be written"), all_or_none():
        write_bytes(first, b"new")
        make_folder(tmp_path / "figures")
        write_bytes(tmp_path / "figures" / "b.csv", b"new")
        write_bytes(tmp_path / "missing" / "c.csv", b"new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.csv", "old")]


def test_if_the_last_rename_is_refused_the_earlier_files_are_put_back(tmp_path, monkeypatch):
    rename = Path.replace

    def refuse_the_last(draft, target):
        if target.name == "c.csv":
            raise OSError(errno.EIO, "Input/output error")
        return rename(draft, target)

    written(tmp_path / "a.csv", "old")
    monkeypatch.setattr(Path, "replace", refuse_the_last)
    with pytest.raises(Refusal, match="cannot be written"), all_or_none():
        for name in ("a.csv", "b.csv", "c.csv"):
            write_bytes(tmp_path / name, b"new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.csv", "old")]


@posix_only
def test_a_save_outlives_another_writer_who_clears_its_draft_before_it_is_locked(tmp_path, monkeypatch):
    lock = disk._lock

    def clear_and_then_lock(file, wait):
        monkeypatch.setattr(disk, "_lock", lock)
        clear_drafts(tmp_path)
        assert list(tmp_path.iterdir()) == []
        lock(file, wait)

    monkeypatch.setattr(disk, "_lock", clear_and_then_lock)
    write_bytes(tmp_path / "a.csv", b"new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.csv", "new")]


def test_a_file_that_another_program_holds_is_to_be_closed(tmp_path, monkeypatch):
    (path := tmp_path / "answers.csv").write_bytes(b"old")
    opened = Path.open

    def locked(file, mode="r", *more, **named):
        if file.name == path.name and "+" in mode:
            raise PermissionError(13, "Permission denied")
        return opened(file, mode, *more, **named)

    if sys.platform != "win32":  # there, any open file is held
        monkeypatch.setattr(Path, "open", locked)
    with path.open("rb"), pytest.raises(Refusal, match="Close it"):
        write_bytes(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])
