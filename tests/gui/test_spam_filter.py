import pandas as pd
from PySide6.QtTest import QTest

from core.content.numbers import number
from tests.core.models.test_words import messages, peer_posterior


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
    assert not user.window.context.actions["samples"].isEnabled()
