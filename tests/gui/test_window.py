import os
import re
import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QCursor, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QScrollArea,
    QScrollBar,
    QWidget,
)

from core.resources import RESOURCES
from genclf_gui.dialogs.help import show_error
from genclf_gui.main_window import MainWindow
from tests.gui.driving import Button, User

TABS = ("model", "probe", "working", "compare", "evaluate", "data")


def each_screen(user):
    for source in ("lesson:counting", "example:wine"):
        user.window.open_file(source)
        for tab in TABS:
            user.choose(f"panel:{tab}")
            yield [widget for widget in user.window.findChildren(QWidget) if widget.isVisible()]


def test_every_action_has_a_menu_entry_and_says_why_it_is_disabled(user):
    in_menus = {action for menu in user.window.findChildren(QMenu) for action in menu.actions()}
    for action in user.window.context.findChildren(QAction):
        assert action in in_menus and (action.isEnabled() or action.toolTip().endswith("."))


def test_controls_have_names_and_disabled_ones_say_why(user):
    controls = QAbstractButton | QAbstractItemView | QAbstractSlider | QAbstractSpinBox | QComboBox | QLineEdit
    for widgets in each_screen(user):
        for widget in widgets:
            if (
                isinstance(widget, controls)
                and not isinstance(widget, QScrollBar | QHeaderView)
                and not widget.objectName().startswith("qt_")
            ):
                assert (
                    widget.accessibleName()
                    or (isinstance(widget, QAbstractButton) and widget.text())
                    or widget.inherits("QTableCornerButton")
                )
                assert widget.isEnabled() or widget.toolTip()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_everything_fits_1280_by_720_without_sideways_scrolling(user, language):
    user.choose(f"language:{language}")
    for widgets in each_screen(user):
        assert user.window.size().toTuple() == (1280, 720)
        assert not [
            area.accessibleName()
            for area in widgets
            if isinstance(area, QScrollArea) and area.horizontalScrollBar().maximum()
        ]


def test_in_chinese_no_english_is_left_on_any_screen(user):
    user.choose("language:zh")
    user.choose("lesson:bayes-rule")
    user.session.set_view(probe={"x1": 1.0, "x2": 1.0})
    texts = [action.text() for action in user.window.context.findChildren(QAction) + user.window.menuBar().actions()]
    for tab in TABS:
        user.choose(f"panel:{tab}")
    for widget in user.window.findChildren(QWidget):
        if isinstance(widget, QLabel | QAbstractButton):
            texts.append(widget.text())
        elif isinstance(widget, QComboBox):
            texts += map(widget.itemText, range(widget.count()))
    words = set(
        re.findall("[a-z]{4,}", re.sub(r"<.*?>|&\w+;|\\\w+", " ", " ".join([*texts, user.read("working")])).lower())
    )
    assert words <= {"genclf", "sigmoid", "fisher", "english", "latex", "enter", "brier"}


def test_theme_language_layout_and_recent_files_are_remembered(drawn, tmp_path):
    drawn.window.save_project(tmp_path / "work.genclf")
    drawn.choose("theme:dark")
    drawn.choose("language:zh")
    assert drawn.read("summary").startswith("10 个点") and drawn.colours([(0, 9)]).max() < 100
    drawn.window._workspace.splitter.setSizes([300, 500, 480])
    drawn.window.close()
    again = User(MainWindow())
    (recent,) = (menu for menu in again.window.findChildren(QMenu) if menu.title() == "最近打开")
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    assert again.read("summary").startswith("10 个点") and again.colours([(0, 9)]).max() < 100


def test_the_chosen_class_stays_in_sight_when_the_theme_changes(drawn):
    for _ in range(8):
        drawn.choose("add-class")
    drawn.choose("theme:dark")
    classes = drawn.find("classes")
    assert classes.currentItem() is classes.rows[9]
    assert classes.viewport().rect().contains(classes.visualItemRect(classes.currentItem()))


def test_presentation_mode_has_larger_type_and_keeps_the_work(drawn):
    before = drawn.find("linear-form").fontMetrics().height()
    drawn.choose("present")
    assert drawn.find("linear-form").fontMetrics().height() > 1.2 * before
    drawn.choose("undo")
    assert len(drawn.dataset) == 9


def test_an_unexpected_error_offers_its_details_once(drawn):
    for _ in range(2):
        show_error(drawn.window, ZeroDivisionError("by accident"))
    drawn.press("Copy the details", drawn.dialog)
    assert "ZeroDivisionError: by accident" in QGuiApplication.clipboard().text() and drawn.dialog is None


def python(code, *arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)], cwd=RESOURCES.parent, text=True, **options
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("display", "setup", "advice"),
    [
        ("", "", "no display"),
        (":99", "import ctypes; c = ctypes.CDLL; ctypes.CDLL = lambda name: c('absent-' + name)", "libxcb-cursor0"),
    ],
)
def test_without_a_display_or_its_library_the_launch_says_what_to_do(display, setup, advice):
    environment = {**os.environ, "QT_QPA_PLATFORM": "", "WAYLAND_DISPLAY": "", "DISPLAY": display}
    with python(
        f"import sys, main; {setup}\nsys.exit(main.main([]))", env=environment, stderr=subprocess.PIPE
    ) as process:
        assert advice in process.communicate()[1] and process.returncode == 2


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


def test_after_a_kill_in_the_middle_of_a_save_both_windows_come_back(tmp_path):
    with python(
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


def test_the_count_in_the_status_bar_can_be_selected(drawn):
    # Qt tells a label of the pointer only once that has entered the window, and another test may have left it outside.
    QCursor.setPos(drawn.window.mapToGlobal(drawn.window.rect().center()))
    summary = drawn.find("summary")
    right = summary.rect().center() + QPoint(summary.width() // 2 - 1, 0)
    QTest.mouseMove(drawn.window.windowHandle(), summary.mapTo(drawn.window, right))
    QTest.mousePress(summary, Button.LeftButton, pos=right)
    QTest.mouseMove(summary, QPoint(1, right.y()))
    QTest.mouseRelease(summary, Button.LeftButton, pos=QPoint(1, right.y()))
    QTest.mouseMove(drawn.window.windowHandle(), drawn.window.rect().center())
    assert summary.selectedText().startswith("10 points")
