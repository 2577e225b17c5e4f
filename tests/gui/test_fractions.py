"""Fractions in the window's fields and tabs."""

from PySide6.QtWidgets import QLineEdit, QWidget

from core import Dataset
from core.analysis.document import Document

SIX = Dataset.from_arrays([[1, 0], [2, 0], [1, 1], [-1, 0], [0, 1], [-1, 1]], list("AAABBB"))


def test_the_switch_appears_with_a_small_problem_and_shows_fractions(user):
    assert not user.window.findChild(QWidget, "fractions").isVisible()
    user.session.apply("Open", lambda _document: Document(SIX))
    user.press("fractions")
    assert "3/2" in user.read("linear-form") and "2/9" in user.read("parameters")
    user.pick("model", "Logistic regression")
    assert "Only Gaussians" in user.read("why-decimals")
    user.choose("exact")
    assert not user.window.findChild(QWidget, "fractions").isVisible()


def test_priors_typed_as_fractions_come_back_as_they_were_typed(user):
    user.session.apply("Open", lambda _document: Document(Dataset.from_arrays(SIX.values, list("AABBCC"))))
    user.pick("priors", "Set by slider")
    fields = {field.accessibleName(): field for field in user.window.findChildren(QLineEdit)}
    for name, text in (("A", "1/2"), ("B", "１／３")):
        fields[f"Prior of {name}"].setObjectName(f"prior-{name}")  # its slider has the same accessible name
        user.type(f"prior-{name}", text)
    assert user.model.spec.priors == {"A": 1 / 2, "B": 1 / 3, "C": 1 / 6}
    assert [fields[f"Prior of {name}"].text() for name in "BC"] == ["1/3", "1/6"]
