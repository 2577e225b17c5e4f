"""The lists of classes and features."""

import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea

from core import Dataset
from tests.gui.driving import Button, Held, Key, load_clouds, load_dataset
from tests.making import clouds


def test_a_search_and_one_box_untick_many_features(user):
    load_clouds(user, 60, 30, 2)
    user.type("feature-search", "x2")
    user.find("features").setFocus()
    QTest.keyClick(user.find("features"), Key.Key_A, Held.ControlModifier)
    user.tick("features", "x21")
    user.wait()
    assert user.model.inputs == tuple(name for name in user.dataset.names if not name.startswith("x2"))
    user.press("stepwise-box")
    assert 0 < len(user.model.inputs) < len(user.session.analysis.candidates) == 19


def test_classes_are_added_renamed_recoloured_reordered_and_removed(drawn):
    drawn.press("Add class")
    drawn.click(8, 8)
    drawn.choose("rename-class")
    drawn.type("Rename class", "1", drawn.dialog)
    drawn.press("OK", drawn.dialog)
    assert "already" in drawn.dialog.error_label.text()
    drawn.type("Rename class", "<b>猫", drawn.dialog)
    drawn.press("OK", drawn.dialog)
    drawn.choose("recolour-class")
    drawn.dialog.setCurrentColor(QColor("#112233"))
    drawn.dialog.accept()
    drawn.press("Move class up")
    assert [(label.name, label.colour) for label in drawn.dataset.classes][1] == ("<b>猫", "#112233")
    assert "<b>猫" in drawn.read("parameters")
    drawn.key(Key.Key_1)
    drawn.choose("remove-class")
    assert (drawn.dataset.class_names, len(drawn.dataset)) == (("<b>猫", "2"), 6)
    for _ in range(6):
        drawn.choose("undo")
    assert (drawn.dataset.class_names, len(drawn.dataset)) == (("1", "2"), 10)


def test_a_column_is_transformed_from_the_feature_list(user):
    for x, y, right in ((1, 2, False), (2, 5, False), (3, 3, False), (6, 1, True), (7, 4, True), (8, 2, True)):
        user.click(x, y, right)
    features = user.find("features")
    QTest.mouseClick(features.viewport(), Button.LeftButton, pos=features.visualItemRect(features.rows[1]).center())
    user.pick("transform", "log(x)")
    assert user.model.spec.transform == {"x2": "log"} and features.rows[1].text(1) == "log(x)"
    user.pick("transform", "As it is")
    assert user.model.spec.transform == {}


def scrolling_parts(user):
    sidebar = user.find("Settings")
    areas = [sidebar, *sidebar.findChildren(QAbstractScrollArea)]
    bars = [bar for area in areas if area.isVisible() for bar in (area.verticalScrollBar(), area.horizontalScrollBar())]
    return [bar for bar in bars if bar.maximum() > 0]


def row_is_in_sight(tree, item):
    return tree.viewport().visibleRegion().contains(tree.visualItemRect(item).center())


@pytest.mark.parametrize(
    ("features", "classes", "name"), [(30, 2, "features"), (784, 2, "features"), (2, 26, "classes")]
)
def test_a_long_list_unfolds_and_only_the_sidebar_scrolls(user, features, classes, name):
    load_dataset(user, Dataset.from_arrays(*clouds(200, features, classes)), model="naive-bayes")
    bar = user.find("Settings").verticalScrollBar()
    tree = user.find(name)
    assert set(scrolling_parts(user)) <= {bar}
    user.press(f"Show all {max(features, classes)}")
    assert scrolling_parts(user) == [bar]
    assert tree.viewport().rect().contains(tree.visualItemRect(tree.rows[-1]))
    tree.setFocus()
    QTest.keyClick(tree, Key.Key_End)
    user.wait()
    assert row_is_in_sight(tree, tree.rows[-1])


def test_the_arrow_keys_open_the_fold_and_other_work_closes_it(user):
    load_clouds(user, 60, 30, 2)
    tree = user.find("features")
    tree.setFocus()
    for _ in range(9):
        QTest.keyClick(tree, Key.Key_Down)
        user.wait()
    assert user.find("features-fold").isChecked()
    assert row_is_in_sight(tree, tree.currentItem())
    load_clouds(user, 60, 20, 2)
    assert user.find("features-fold").text() == "Show all 20"
