"""The Probe tab."""

import pandas as pd
from PySide6.QtTest import QTest

from core.content.numbers import number
from tests.gui.driving import Key
from tests.messages import messages, peer_posterior

TABLE = "a,b,kind\n1,2,x\n2,1,x\n3,5,x\n6,7,y\n7,5,y\n9,9,y\n"


def test_the_probe_of_a_row_goes_when_that_row_is_deleted(opened_table):
    opened_table.click(3, 5)
    assert opened_table.session.view.probe == {"a": 3, "b": 5}
    opened_table.key(Key.Key_E)
    opened_table.click(3, 5)
    assert len(opened_table.dataset) == 5
    assert opened_table.session.view.probe is None


def test_the_probe_is_pinned_dragged_and_typed(drawn):
    drawn.press("Probe")
    drawn.drag((5, 5), (-4, 2))
    assert "Predicted: 1" in drawn.read("probe-working") and len(drawn.dataset) == 10
    drawn.type("x1", "6")
    drawn.type("x2", "")
    assert "Predicted: 2" in drawn.read("probe-working") and "integrated out: x2" in drawn.read("probe-working")


def test_a_table_of_messages_opens_as_a_filter_that_explains_a_typed_one(user, tmp_path):
    train, y = messages(classes=3)
    train.assign(label=y).to_csv(tmp_path / "t.csv", index=False)
    assert user.window.open_file(tmp_path / "t.csv")
    assert "speak most for each class" in user.read("parameters")
    user.pick("Second class", "work")
    assert user.session.scene.plane.titles == ("ln p(x | ham)", "ln p(x | work)")

    user.choose("panel:probe")
    QTest.keyClicks(user.find("text"), train.text[2] + " hello")
    posterior = peer_posterior(train, y, pd.DataFrame({"text": [train.text[2]]}))[0]
    shown = user.read("probe-working")
    assert "Predicted: work" in shown and number(float(posterior[0])) in shown and "ignored: hello" in shown
    assert user.session.scene.probe.tolist() == user.session.scene.markers.places[2].tolist()
    user.choose("panel:working")
    assert "Counting words" in user.read("working")
    assert user.window.context.actions["samples"].isEnabled()  # it writes messages


def test_a_probe_far_from_every_class_is_said_to_be_like_none(drawn):
    drawn.press("Probe")
    drawn.click(-4, 2)
    drawn.type("x2", "900")
    assert "like none of the classes" in drawn.read("probe-working")
    drawn.press("Point")
    drawn.drag((-5, 3), (-5, 4))
    assert "like none of the classes" in drawn.read("probe-working")
    drawn.press("Shared covariance")
    assert "like none of the classes" in drawn.read("probe-working")
    drawn.choose("losses")
    drawn.press("says-none")
    assert "None of these" in drawn.read("probe-working")


def test_an_empty_field_shows_what_the_model_would_fill_in_and_stays_empty(opened_table):
    opened_table.choose("panel:probe")
    opened_table.type("a", "2")  # the mean of class x, which is then all but certain, so b is near its mean of 8/3
    field = opened_table.find("b")
    assert field.placeholderText() == "(blank; made up: 2.67)" and field.text() == ""
    assert opened_table.session.view.probe == {"a": 2}
