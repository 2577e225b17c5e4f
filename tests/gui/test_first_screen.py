"""The empty window: its start page, how few controls it has, and what appears with the first point."""

import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QTabBar,
    QWidget,
)

from core.files.lessons import lesson_titles
from genclf_gui.main_window import MainWindow
from genclf_gui.preferences import Preferences
from tests.gui.conftest import TABLE
from tests.gui.driving import Key, User
from tests.making import written

CONTROLS = QAbstractButton | QAbstractItemView | QAbstractSlider | QComboBox | QLineEdit | QTabBar


def in_sight(user, *names):
    return {name for name in names if user.find(name).isVisible()}


def place(user, name):
    widget = user.find(name)
    return widget.rect().translated(widget.mapTo(user.window, widget.rect().topLeft()))


def test_the_first_screen_has_at_most_24_controls_even_with_many_recent_files(qapp, tmp_path):
    for at in range(8):
        Preferences().add_recent(tmp_path / f"{at}.csv")
    user = User(MainWindow())
    widgets = user.window.findChildren(QWidget)
    controls = {widget for widget in widgets if widget.isVisible() and isinstance(widget, CONTROLS)}
    assert {user.find(name) for name in ("classes", "model", "shared", "layers", "start-recent-0")} <= controls
    assert len(controls) <= 24


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_first_point_brings_the_tabs_and_the_settings_and_does_not_move_the_canvas(user, language):
    user.choose(f"language:{language}")
    names = ("start", "panels", "covariance", "priors", "features")
    before = place(user, "canvas"), user.pixel(3, 4)
    assert in_sight(user, *names) == {"start"}
    user.click(3, 4)
    assert len(user.dataset) == 1
    assert in_sight(user, *names) == {"panels", "covariance", "priors", "features"}
    assert (place(user, "canvas"), user.pixel(3, 4)) == before


def test_more_has_every_setting_before_the_first_point_and_stays_under_the_pointer(user):
    before = place(user, "more")
    user.press("more")
    names = {"covariance", "estimator", "priors", "threshold", "pooling", "features"}
    assert in_sight(user, *names) == names
    assert place(user, "more").contains(before.center())


def test_a_tab_can_be_had_with_no_points_and_a_new_drawing_brings_the_start_page_back(user):
    user.choose("panel:data")
    assert in_sight(user, "start", "rows") == {"rows"}
    user.choose("new")
    assert in_sight(user, "start", "rows") == {"start"}


def test_trying_the_tools_leaves_the_start_page(user):
    user.key(Key.Key_R)
    assert user.find("start").isVisible()


def test_the_start_page_opens_an_example(user):
    user.press("See an example")
    assert user.model.name == "LDA"
    assert in_sight(user, "start", "linear-form") == {"linear-form"}


def test_the_start_page_opens_a_table(user, tmp_path):
    user.press("Open a table…")
    user.name_file(written(tmp_path / "t.csv", TABLE))
    user.press("Open", user.dialog)
    assert user.dataset.class_names == ("x", "y")


def test_the_start_page_opens_a_problem(user):
    user.press("Type a problem")
    assert in_sight(user, "start", "problem", "linear-form") == {"problem", "linear-form"}


def test_the_start_page_opens_the_first_lesson(user):
    user.press("Take the first lesson")
    assert user.session.document.notes.title == lesson_titles()["bayes-rule"]
    assert in_sight(user, "start", "lesson-text") == {"lesson-text"}


def test_the_start_page_opens_a_recent_file(drawn, tmp_path):
    assert drawn.window.save_project(tmp_path / "R&D.genclf")
    drawn.choose("new")
    drawn.press("R&&D.genclf")
    assert len(drawn.dataset) == 10


def test_a_recent_file_that_has_gone_is_named_and_the_start_page_stays(qapp, tmp_path):
    Preferences().add_recent(tmp_path / "gone.genclf")
    user = User(MainWindow())
    user.press("gone.genclf")
    assert "gone.genclf" in user.dialog.text()
    assert user.find("start").isVisible()
