"""A crash loses nothing."""

import shutil
import stat
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QLabel, QWidget

from core.analysis.document import FigureStyle
from core.files.saved.project import load_project
from genclf_gui.main_window import MainWindow
from tests.gui.driving import User, rows_in_project, start_python
from tests.making import written

HANGS_WHILE_SAVING = """
import glob, os, sys, time
from PySide6.QtWidgets import QApplication
from genclf_gui.main_window import MainWindow
from tests.gui.driving import Button, User

app = QApplication([])
users = [User(MainWindow()), User(MainWindow())]
users[0].window.save_project(sys.argv[1])
for count, user in enumerate(users, 2):
    for x in range(count):
        user.click(x, 0)
while len(glob.glob(os.environ["GENCLF_HOME"] + "/unsaved/*.genclf")) < 2:
    app.processEvents()
    time.sleep(0.01)
os.fsync = lambda file: (print("saving", flush=True), time.sleep(60))
users[0].window.save_project(sys.argv[1])
"""
TABLE = "a,b,kind\n1,2,x\n2,1,x\n3,5,x\n6,7,y\n7,5,y\n9,9,y\n"


def crash(user, home, qtbot, lock=None):
    """Leaves the window's copy as a crash would, and closes the window."""
    qtbot.waitUntil(lambda: bool(list(home.glob("unsaved/*.digest"))))
    for path in list(home.glob("unsaved/*")):
        if path.suffix != ".lock":
            shutil.copy(path, path.with_stem("crashed"))
    if lock is not None:
        written(home / "unsaved" / "crashed.lock", lock)
    user.session.set_saved(True)
    user.window.close()


def test_a_figures_caption_reaches_the_crash_copy(drawn, home, qtbot):
    def captions():
        return [load_project(path).view.figure.caption for path in home.glob("unsaved/*.genclf")]

    qtbot.waitUntil(lambda: captions() == [None])
    drawn.session.set_view(figure=replace(FigureStyle(), caption="Ten points"))
    qtbot.waitUntil(lambda: captions() == ["Ten points"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_its_owner_can_read_the_crash_copy(user, home, qtbot):
    folder = home / "unsaved"
    folder.mkdir(parents=True)
    folder.chmod(0o755)
    user.click(1, 1)
    qtbot.waitUntil(lambda: any(folder.glob("*.digest")))
    files = [path for path in folder.iterdir() if path.suffix != ".lock"]
    assert [stat.S_IMODE(path.stat().st_mode) for path in files] == [0o600] * 3
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_after_a_kill_in_the_middle_of_a_save_both_windows_come_back(tmp_path):
    with start_python(
        HANGS_WHILE_SAVING, tmp_path / "work.genclf", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdout.readline() == "saving\n"
        assert User(MainWindow()).window.findChild(QWidget, "recovery") is None  # the process still holds their locks
        process.kill()
    user = User(MainWindow())
    assert user.window.open_file(tmp_path / "work.genclf") and len(user.dataset) == 0
    user.press("Recover it")
    user.press("Recover it")
    windows = [user.window, *MainWindow._others]
    assert sorted(len(window.session.document.dataset) for window in windows) == [2, 3]
    assert all(window.isWindowModified() for window in windows) and user.window.findChild(QWidget, "recovery") is None


def test_work_that_is_saved_or_discarded_leaves_no_recovery_file(drawn, home, qtbot):
    qtbot.waitUntil(lambda: bool(list(home.glob("unsaved/*.genclf"))))
    drawn.window.close()
    drawn.press("Discard", drawn.dialog)
    assert list(home.glob("unsaved/*")) == []


@pytest.mark.parametrize("lock", ["", "4242\ngenclf\nanother-host\n0123\n4567\n"])
def test_a_copy_is_offered_whatever_its_dead_lock_holds(drawn, home, qtbot, lock):
    crash(drawn, home, qtbot, lock)
    user = User(MainWindow())
    user.press("Recover it")
    assert len(user.dataset) == 10


def test_work_from_a_table_is_recovered_under_its_name_and_is_not_saved_over_it(user, home, qtbot, tmp_path):
    user.window.open_file(written(tmp_path / "survey.csv", TABLE))
    user.press("shared")
    crash(user, home, qtbot)
    drafts = [written(folder / ".0123456789ab.genclf-draft", "half") for folder in (tmp_path, home / "unsaved")]
    again = User(MainWindow())
    assert not any(draft.exists() for draft in drafts)
    assert "survey.csv" in again.window.findChild(QWidget, "recovery").findChild(QLabel).text()
    again.press("Recover it")
    assert again.window.windowTitle().startswith("survey.csv")
    again.choose("save")
    again.name_file(tmp_path / "survey")
    assert (tmp_path / "survey.csv").read_text() == TABLE


@pytest.mark.parametrize("since", ["nothing", "a newer save", "the digest is missing"])
def test_recovered_work_replaces_its_project_only_if_that_is_known_to_be_unchanged(drawn, project, home, qtbot, since):
    drawn.click(1, 1)
    crash(drawn, home, qtbot)
    user = User(MainWindow())
    if since == "a newer save":
        assert user.window.save_project(project)
    if since == "the digest is missing":
        (home / "unsaved" / "crashed.digest").unlink()
    user.press("Recover it")
    user.choose("save")
    assert (rows_in_project(project) == 11) == (user.dialog is None) == (since == "nothing")
