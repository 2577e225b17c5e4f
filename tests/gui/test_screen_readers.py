"""What a screen reader gets, asked for as it asks: through Qt's accessibility interface."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QWidget

from core.notices import plain_notice
from genclf_gui.widgets.chart_view import ChartView
from tests.gui.driving import Key

Role = QAccessible.Role
CONTROLS = {
    Role.Button,
    Role.ButtonMenu,
    Role.ButtonDropDown,
    Role.CheckBox,
    Role.RadioButton,
    Role.ComboBox,
    Role.EditableText,
    Role.SpinBox,
    Role.Slider,
    Role.ProgressBar,
    Role.List,
    Role.Tree,
    Role.Table,
}
TABS = ("model", "probe", "working", "compare", "evaluate", "data", "statistics")


def name_of(widget):
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def description_of(widget):
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Description)


def numbers_after(start, text, count):
    found = re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-").partition(start)[2])
    return [float(one) for one in found[:count]]


def rest(user):
    """Lets the pause after an edit pass."""
    user.wait()
    QTest.qWait(20)
    user.wait()


@pytest.fixture
def heard(monkeypatch):
    """The announcements, with a screen reader active. It must come before the window among a test's arguments."""
    messages = []
    monkeypatch.setattr("genclf_gui.canvas.narrator.REST", 0)
    monkeypatch.setattr(QAccessible, "isActive", lambda: True)
    monkeypatch.setattr(QAccessible, "updateAccessibility", lambda event: messages.append(event.message()))
    return messages


def test_w_and_b_are_read_from_the_model_tab(drawn, qtbot):
    panel = drawn.find("linear-form")
    z = drawn.model.contrast()

    def is_read():
        assert numbers_after("w =", name_of(panel), 3) == pytest.approx([*z.w, z.b], abs=0.005)

    qtbot.waitUntil(is_read)
    assert description_of(panel) == "The weights w and the bias b"


def test_the_canvas_describes_the_model(heard, drawn):
    rest(drawn)
    description = description_of(drawn.find("canvas"))
    tab = drawn.read("linear-form")
    assert "LDA" in description and "10 points" in description and "z is linear" in description
    assert numbers_after("w =", description, 3) == numbers_after("w =", tab, 3)


def test_a_burst_of_edits_is_announced_once_and_only_with_what_changed(heard, drawn):
    rest(drawn)
    heard.clear()
    for x in (-7, -6, -5):
        drawn.click(x, 6)
    rest(drawn)
    (message,) = heard
    assert message.startswith("13 points") and "w = (" in message and "LDA" not in message
    drawn.choose("zoom-in")
    rest(drawn)
    assert heard == [message]


def test_a_drag_is_announced_when_it_ends(heard, drawn):
    rest(drawn)
    heard.clear()
    drawn.drag((-5, 3), (-6, 5), (-7, 7), release=False)
    rest(drawn)
    assert heard == []
    QTest.mouseRelease(drawn.surface, Qt.MouseButton.LeftButton, pos=drawn.pixel(-7, 7))
    rest(drawn)
    assert len(heard) == 1 and "w = (" in heard[0]


def test_a_refusal_is_announced_every_time(heard, drawn):
    rest(drawn)
    heard.clear()
    for _ in range(2):
        drawn.session.show_refusal(plain_notice("Not a number."))
        rest(drawn)
    assert heard == ["Not a number."] * 2


def test_the_keyboards_cursor_is_read_out(heard, drawn):
    rest(drawn)
    drawn.key(Key.Key_Right)
    rest(drawn)
    assert heard[-1] == drawn.find("pointer").text() and "P(" in heard[-1]


def test_an_open_exercise_is_not_given_away(heard, drawn):
    drawn.choose("exercise:questions")
    drawn.find("Questions", drawn.dialog).item(0).setCheckState(Qt.CheckState.Checked)
    drawn.press("Start", drawn.dialog)
    rest(drawn)
    description = description_of(drawn.find("canvas"))
    assert "10 points" in description and "w =" not in description and "error" not in description


def test_without_a_screen_reader_nothing_is_put_into_words(monkeypatch, request):
    monkeypatch.setattr("genclf_gui.canvas.narrator.REST", 0)
    monkeypatch.setattr(QAccessible, "isActive", lambda: False)
    user = request.getfixturevalue("drawn")
    rest(user)
    assert "points" not in description_of(user.find("canvas"))
    assert not any(map(description_of, user.window.findChildren(ChartView)))


def test_a_screen_reader_that_starts_late_gets_the_canvas_and_the_charts(drawn, monkeypatch, qtbot):
    drawn.find("canvas").setFocus()
    (chart,) = (one for one in drawn.window.findChildren(ChartView) if one.isVisible())
    monkeypatch.setattr(QAccessible, "isActive", lambda: True)
    chart.setFocus()
    assert "a curve through" in description_of(chart)
    qtbot.waitUntil(lambda: "10 points" in description_of(drawn.find("canvas")))


def faults_on_screen(window):
    for widget in window.findChildren(QWidget):
        if not widget.isVisible() or widget.objectName().startswith("qt_") or widget.inherits("QTableCornerButton"):
            continue
        role = QAccessible.queryAccessibleInterface(widget).role()
        is_control = role in CONTROLS or isinstance(widget, ChartView)
        if is_control and not name_of(widget):
            yield "no name", widget
        if isinstance(widget, QLabel) and widget.accessibleName():
            yield "a name hides its text", widget
        if isinstance(widget, ChartView) and not re.search(r"\d", description_of(widget)):
            yield "no numbers", widget


@pytest.mark.parametrize("source", ["", "lesson:counting", "example:wine"])
def test_every_control_has_a_name_and_every_label_and_chart_gives_its_text(heard, user, source):
    if source:
        assert user.window.open_file(source)
    for tab in TABS:
        if user.window.context.actions[f"panel:{tab}"].isEnabled():
            user.choose(f"panel:{tab}")
            assert list(faults_on_screen(user.window)) == []


def test_a_cell_of_the_confusion_matrix_is_read_as_its_count(user):
    user.window.open_file("example:wine")
    user.choose("panel:evaluate")
    table = QAccessible.queryAccessibleInterface(user.find("confusion"))
    children = [table.child(at) for at in range(table.childCount())]
    cells = [child.text(QAccessible.Text.Name) for child in children if child.role() == Role.Cell]
    assert "0" in cells and sum(map(int, cells)) == len(user.dataset)
