"""The line of notices under the canvas, and the list that it unfolds into."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from core import Dataset
from core.notices import Joined, Notice
from tests.gui.driving import Key, load_dataset
from tests.making import clouds, written

LONG = Notice("long", "{words}", words=["a notice that is much too long for one line"] * 12)


def unfold(user):
    user.press("unfold-notices")
    return user.find("notice-list")


@pytest.mark.parametrize("presenting", [False, True])
def test_notices_unfold_whole_over_the_canvas_without_moving_it(drawn, presenting):
    if presenting:
        drawn.choose("present")
    before = drawn.find("canvas").geometry()
    drawn.session.show_message(Joined(LONG, Notice("short", "{word}", word="second")))
    assert drawn.find("notices").height() >= drawn.find("notices").fontMetrics().height()

    listed = unfold(drawn)
    labels = [label for label in listed.findChildren(QLabel) if label.wordWrap()]
    assert [label.text() for label in labels] == [LONG.message, "second"]
    assert all(label.height() >= label.heightForWidth(label.width()) for label in labels)
    assert listed.verticalScrollBar().maximum() == 0
    assert drawn.find("canvas").geometry() == before


def test_escape_folds_the_list_away(drawn):
    drawn.session.show_message(LONG)
    unfold(drawn)
    QTest.keyClick(drawn.find("canvas"), Key.Key_Escape)
    drawn.wait()
    assert drawn.window.findChild(QWidget, "notice-list") is None


def test_a_short_notice_has_nothing_to_unfold(drawn):
    drawn.session.show_message(Notice("short", "{word}", word="done"))
    assert drawn.read("notices") == "done"
    assert not drawn.find("unfold-notices").isVisible()


def test_each_remedy_is_a_button_in_the_list(user):
    X, y = clouds(20, 12, 2)
    y = [str(name) for name in y[:-1]] + [None]
    load_dataset(user, Dataset.from_arrays(X, np.array(y, object)), model="gaussian")
    listed = unfold(user)
    remedies = {button.text() for button in listed.findChildren(QPushButton)}
    assert remedies == {"Use shrinkage", "Use principal components", "Learn from them"}
    user.press("Use shrinkage", listed)
    assert user.model.spec.shrinkage == "auto"


def test_what_is_on_show_follows_a_change_of_language(user, tmp_path):
    user.window.open_file("example:iris")
    assert user.window.save_project(tmp_path / "1.genclf")
    assert "Saved" in user.read("notices")
    assert "Measured by" in user.read("notices")
    user.choose("language:zh")
    assert "1.genclf" in user.read("notices")
    assert "Saved" not in user.read("notices")
    assert "Measured by" not in user.read("notices")


def test_a_guessed_class_is_the_notice_that_shows_and_its_button_opens_the_preview(user, tmp_path):
    rows = "".join(f"{n + 1},{'xy'[n % 2]},{n * n % 7 + 0.5},7,{n % 5 + 0.5}\n" for n in range(12))
    user.window.start_with(str(written(tmp_path / "t.csv", "id,kind,a,constant,b\n" + rows)))
    user.wait()
    first, *others = user.find("notices").text().splitlines()
    assert first.startswith("“kind” is guessed")
    assert others
    user.press("Choose the class…")
    assert user.dialog.outcome.label == "kind"
