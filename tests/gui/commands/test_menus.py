"""The menus, the context menus, and the paths through them that texts name."""

import re

import pytest
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from core.resources import RESOURCES
from genclf_gui.commands.menus import menu_paths
from genclf_gui.dialogs.search import without_mnemonic
from genclf_gui.widgets.chart_view import ChartView
from genclf_gui.widgets.grid_view import GridView
from tests.core.test_translation import catalogue
from tests.gui.driving import Button, Held, Key

ROOT = RESOURCES.parent
OF_WINDOWS_ITSELF = {"Settings ▸ Apps", "info ▸ Run anyway", "更多信息 ▸ 仍要运行"}


def entries(menu):
    return [action for action in menu.actions() if not action.isSeparator()]


def right_click(user, widget, at):
    QTest.mouseClick(widget, Button.RightButton, Held.NoModifier, at)
    QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at)))
    user.wait()
    return QApplication.activePopupWidget()


def click_entry(user, menu, text):
    (action,) = (action for action in menu.actions() if action.text() == text)
    QTest.mouseClick(menu, Button.LeftButton, Held.NoModifier, menu.actionGeometry(action).center())
    user.wait()


def test_the_menus_have_at_most_70_entries_and_15_in_any_one(user):
    bar = user.window.menuBar()
    top = [menu for menu in bar.findChildren(QMenu) if menu.menuAction() in bar.actions()]
    assert 0 < sum(len(entries(menu)) for menu in top) <= 70
    assert max(len(entries(menu)) for menu in bar.findChildren(QMenu)) <= 15


def test_every_shortcut_belongs_to_the_window_and_to_one_action(user):
    actions = user.window.context.actions.values()
    assert set(actions) <= set(user.window.actions())
    keys = [keys.toString() for action in actions for keys in action.shortcuts() if not keys.isEmpty()]
    assert len(keys) == len(set(keys))


def test_a_shortcut_works_without_a_menu_entry(drawn):
    assert drawn.window.context.actions["rename-class"] not in menu_paths(drawn.window.menuBar())
    drawn.key(Key.Key_F2)
    assert drawn.dialog.windowTitle() == "Rename class"


def named_paths():
    """Each path such as File ▸ Open, with where it stands. It runs on to the next punctuation."""
    texts = {path.name: path.read_text("utf-8") for path in (RESOURCES / "lessons").glob("*.toml")}
    for path in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
        texts[path.relative_to(ROOT).as_posix()] = path.read_text("utf-8")
    texts["messages"] = "|".join(text for pair in catalogue().items() for text in pair)
    for source, text in texts.items():
        for path in re.findall(r"\w+ ▸ [^*.,;:|\"“”，。；]+", " ".join(text.split())):
            yield source, path.strip()


def test_each_path_that_the_manual_a_lesson_or_a_message_names_is_in_the_menus(user):
    real = set()
    submenus = set()
    for language in ("en", "zh"):
        user.choose(f"language:{language}")
        for action, titles in menu_paths(user.window.menuBar()).items():
            path = " ▸ ".join(map(without_mnemonic, (*titles, action.text())))
            real.add(re.sub(r"…| ?[(（].*", "", path))
            submenus.add(" ▸ ".join(map(without_mnemonic, titles)))

    def exists(named, in_a_sentence):
        """In the manual a path ends with its bold type. In a message the sentence may go on."""
        if named in real or named in OF_WINDOWS_ITSELF:
            return True
        return in_a_sentence and any(named.startswith(f"{path} ") for path in real - submenus if "▸" in path)

    paths = list(named_paths())
    assert len(paths) > 30
    assert [(source, path) for source, path in paths if not exists(path, not source.endswith(".md"))] == []


def test_a_right_click_on_a_class_offers_what_concerns_that_class(drawn):
    classes = drawn.find("classes")
    menu = right_click(drawn, classes.viewport(), classes.visualItemRect(classes.rows[1]).center())
    assert {"Rename class…", "Recolour class…", "Move class up", "Remove class"} <= {a.text() for a in menu.actions()}
    click_entry(drawn, menu, "Make this class the positive one")
    assert drawn.session.document.spec.positive == "2"


def test_a_right_click_on_a_row_offers_to_delete_it(opened_table):
    user = opened_table
    user.choose("panel:data")
    table = user.find("rows")
    click_entry(
        user, right_click(user, table.viewport(), table.visualRect(table.model().index(2, 1)).center()), "Delete"
    )
    assert user.dataset.column(0).tolist() == [1, 2, 6, 7, 9]


@pytest.mark.parametrize("kind", [ChartView, GridView])
def test_a_right_click_on_a_chart_or_a_table_offers_to_enlarge_it(drawn, kind):
    drawn.choose("panel:evaluate")
    view = drawn.find("evaluation").findChild(kind)
    surface = view.viewport() if kind is GridView else view
    click_entry(drawn, right_click(drawn, surface, surface.rect().center()), "Enlarge")
    assert drawn.find("stage").isVisible()


def test_a_table_is_copied_whole_though_the_right_click_selects_a_cell(drawn):
    drawn.choose("panel:evaluate")
    view = drawn.find("evaluation").findChild(GridView)
    cell = view.visualRect(view.model().index(0, 0)).center()
    click_entry(drawn, right_click(drawn, view.viewport(), cell), "Copy the whole table")
    assert len(QGuiApplication.clipboard().text().splitlines()) == 1 + len(view.grid.rows)
