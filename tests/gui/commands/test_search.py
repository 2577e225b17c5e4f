"""The command search, and F1."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from core.files.manual import MANUAL, topics
from core.models.registry import MODELS
from genclf_gui.commands import help_page
from genclf_gui.dialogs.search import Entry, matching
from tests.gui.driving import Button, Held, Key


def search(user, words):
    """The title, the place and the keys of each result."""
    if user.dialog is None:
        user.key(Key.Key_K, Held.ControlModifier)
    user.type("command-search", words)
    found = user.find("search-results")
    items = map(found.topLevelItem, range(found.topLevelItemCount()))
    return [(item.text(0).removesuffix("  ✓"), item.text(1), item.text(2)) for item in items]


def run(user, words):
    search(user, words)
    QTest.keyClick(user.find("command-search"), Key.Key_Return)
    user.wait()


def has_focus(user, name):
    control = user.find(name)
    focus = user.window.focusWidget()
    return (focus is control or control.isAncestorOf(focus)) and not focus.visibleRegion().isEmpty()


def first_line_in_sight(page):
    return page.cursorForPosition(QPoint(30, 10)).block().text()


def titles_matching(query, *titles):
    return [entry.title for entry in matching([Entry(title, (), print) for title in titles], query)]


def test_a_short_word_matches_only_the_start_of_a_word():
    assert titles_matching("em", "Theme", "Play EM", "Problem") == ["Play EM"]
    assert titles_matching("loss", "Close", "Glossary", "Losses") == ["Losses"]


def test_case_order_width_and_plurals_do_not_matter():
    assert titles_matching("ＣＬＡＳＳ colours", "Recolour class…", "Remove class") == ["Recolour class…"]


def test_an_exact_title_comes_first():
    assert titles_matching("save", "Save as…", "Save") == ["Save", "Save as…"]


def test_typed_keys_find_and_run_an_action_and_reach_nothing_else(drawn):
    drawn.key(Key.Key_K, Held.ControlModifier)
    drawn.wait()
    drawn.type_keys("remove 1\x1b")
    assert (drawn.dialog, len(drawn.dataset)) == (None, 10)
    assert drawn.window.context.actions["tool:point"].isChecked()
    drawn.key(Key.Key_K, Held.ControlModifier)
    drawn.wait()
    drawn.type_keys("add class\n")
    assert (drawn.dialog, len(drawn.dataset.classes)) == (None, 3)


@pytest.mark.parametrize(("shown", "typed"), [("en", "zh"), ("zh", "en")])
def test_every_action_is_found_by_its_name_in_either_language(drawn, shown, typed):
    def titles(language):
        drawn.choose(f"language:{language}")
        return {name: action.text() for name, action in drawn.window.context.actions.items()}

    others = titles(typed)
    own = titles(shown)
    del own["command-search"]
    others["undo"] = others["undo"].split()[0]  # the step keeps the name that it was given
    drawn.choose("command-search")
    entries = drawn.dialog._entries
    for name, title in own.items():
        for words in (title, others[name]):
            assert title in [entry.title for entry in matching(entries, words)], (name, words)


def test_a_result_shows_its_menu_and_its_keys(user):
    assert search(user, "zoom out")[0] == ("Zoom out", "View ▸ Zoom", "Ctrl+-")
    assert search(user, "F5")[0][0] == "Presentation mode"


def test_a_setting_comes_before_the_lesson_about_it(user):
    titles = [title for title, _place, _keys in search(user, "covariance")]
    assert titles.index("Shared covariance") < titles.index("3. Sharing the covariance")


def test_the_arrows_or_a_double_click_choose_among_the_results(user):
    assert [title for title, _place, _keys in search(user, "examples two")] == ["Two clouds", "Two moons"]
    QTest.keyClick(user.find("command-search"), Key.Key_Down)
    found = user.find("search-results")
    assert found.currentItem().text(0) == "Two moons"
    first = found.visualItemRect(found.topLevelItem(0)).center()
    QTest.mouseClick(found.viewport(), Button.LeftButton, Held.NoModifier, first)
    QTest.mouseDClick(found.viewport(), Button.LeftButton, Held.NoModifier, first)
    assert user.dialog is None and len(user.dataset) > 0


def test_what_cannot_be_used_says_why_and_does_nothing(user):
    run(user, "fit again")
    assert user.read("search-reason") == "Not available now. The model follows every change by itself."
    run(user, "penalty")
    assert user.read("search-reason").endswith("First choose a model that has it: Logistic regression.")
    run(user, "zzzz")
    assert user.read("search-reason").startswith("Nothing matches.")


def test_a_setting_is_unfolded_and_focused_even_in_a_hidden_sidebar(drawn):
    drawn.choose("sidebar")
    run(drawn, "shrinkage")
    assert has_focus(drawn, "shrinkage")
    drawn.type_keys("0.25\n")
    assert drawn.session.document.spec.shrinkage == 0.25


@pytest.mark.parametrize(
    ("words", "control"),
    [
        ("unbiased", "estimator"),
        ("priors", "priors"),
        ("costs", "costs"),
        ("transform", "transform"),
        ("degree", "degree"),
        ("folds", "scheme"),
        ("positive class", "positive"),
    ],
)
def test_a_setting_is_found_wherever_it_stands(opened_table, words, control):
    run(opened_table, words)
    assert has_focus(opened_table, control)


@pytest.mark.parametrize("name", ["priors", "transform"])
def test_a_setting_is_found_before_there_is_a_point(user, name):
    run(user, name)
    assert has_focus(user, name)


def test_a_model_and_a_page_of_a_tab_are_found(drawn, every_tab):
    run(drawn, "qda")
    assert drawn.model.name == "QDA"
    run(drawn, "learning curve")
    assert drawn.find("findings").isVisible() and drawn.find("findings").currentIndex() == 2


def test_the_search_works_while_presenting(drawn):
    drawn.choose("present")
    run(drawn, "shared covariance")
    assert has_focus(drawn, "shared")


def test_a_heading_of_the_manual_opens_at_that_heading(user):
    run(user, "flat classes")
    assert first_line_in_sight(user.find("manual-page")) == "Flat classes"


def test_the_manual_is_matched_in_chinese_while_it_is_shown_in_english(user):
    chinese = (MANUAL / "docs" / "zh" / "homework.md").read_text("utf-8").partition("\n")[0].removeprefix("# ")
    assert ("Homework", "Manual", "") in search(user, chinese)
    assert ("Naive Bayes", "Manual ▸ The models", "") in search(user, "朴素贝叶斯")


def test_every_page_that_f1_can_open_is_in_the_manual():
    addresses = {*help_page.OF_DIALOGS.values(), *help_page.OF_TABS.values(), *help_page.OF_MODELS.values()}
    assert addresses <= {topic.address for topic in topics()}
    assert set(help_page.OF_MODELS) == {model.name for model in MODELS}


@pytest.mark.parametrize(
    ("action", "address"),
    [
        ("home", "window.md"),
        ("panel:evaluate", "evaluation.md"),
        ("new-problem", "homework.md#given-distributions"),
        ("lesson:sharing", "lessons.md"),
        ("example:wine", "models.md#gaussians"),
    ],
)
def test_f1_opens_the_page_about_what_is_on_screen(user, action, address):
    user.choose(action)
    user.key(Key.Key_F1)
    assert user.find("manual-page").source().toString().endswith(f"/docs/{address}")


@pytest.mark.parametrize(("action", "address"), [("exercise:new", "exercises.md#practising"), ("export", "exports.md")])
def test_f1_in_a_dialog_opens_its_page_above_it(drawn, action, address):
    drawn.choose(action)
    dialog = drawn.dialog
    dialog.activateWindow()
    drawn.wait()
    QTest.keyClick(QApplication.focusWidget(), Key.Key_F1)
    assert dialog.findChild(QDialog, "manual-window").isVisible()
    assert drawn.find("manual-page").source().toString().endswith(f"/docs/{address}")
