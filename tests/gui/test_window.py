"""The window as a whole: menus, sizes, languages, preferences and help."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QAction, QCursor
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

from core import Dataset
from genclf_gui.main_window import MainWindow
from tests.gui.driving import Button, User, load_dataset
from tests.making import clouds

TABS = ("model", "probe", "working", "compare", "evaluate", "data")


def each_screen(user):
    for source in ("lesson:counting", "example:wine"):
        user.window.open_file(source)
        for tab in TABS:
            user.choose(f"panel:{tab}")
            yield [widget for widget in user.window.findChildren(QWidget) if widget.isVisible()]


def test_a_dialog_can_be_confirmed_after_another_window_changes_the_theme(drawn):
    other = User(MainWindow())
    drawn.choose("exercise:questions")
    other.choose("theme:dark")
    drawn.find("Questions", drawn.dialog).item(0).setCheckState(Qt.CheckState.Checked)
    drawn.press("Start", drawn.dialog)
    assert drawn.session.document.exercise is not None
    assert drawn.window.context.theme == other.window.context.theme


def test_every_action_that_is_disabled_says_why(user):
    for action in user.window.context.findChildren(QAction):
        assert action.isEnabled() or action.toolTip().endswith(".")


def test_controls_have_names_and_disabled_ones_say_why(user, every_tab):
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
    assert words <= {"genclf", "sigmoid", "fisher", "english", "latex", "enter", "brier", "ctrl", "excel"}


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


def test_a_notice_has_a_button_that_applies_its_remedy(user):
    X, y = clouds(100)
    X[::3, 1] = np.nan
    load_dataset(user, Dataset.from_arrays(X, y))
    user.press("Exclude")
    assert (user.model.inputs, sum(user.model.counts)) == (("x1", "x3"), 100)
    user.tick("features", "x2")
    assert user.model.inputs == ("x1", "x2", "x3")


def test_help_opens_the_manual_and_follows_its_links(user):
    user.choose("manual")
    page = user.find("manual-page")
    assert "A first five minutes" in page.toPlainText()
    page.setSource(QUrl("docs/window.md#layers"))
    page.setSource(QUrl("glossary.md"))
    assert "后验概率" in page.toPlainText() and "|" not in page.toPlainText().split("Bernoulli")[0]
