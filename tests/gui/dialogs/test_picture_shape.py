import numpy as np
import pytest
from PySide6.QtWidgets import QPushButton

PIXELS = np.random.default_rng(0).integers(0, 17, (80, 30))


@pytest.fixture
def path(tmp_path):
    names = [f"pixel_{row}_{column}" for row in range(5) for column in range(6)]
    lines = [",".join([*map(str, row), "ab"[n % 2]]) for n, row in enumerate(PIXELS)]
    (tmp_path / "t.csv").write_text("\n".join([",".join([*names, "class"]), *lines]))
    return tmp_path / "t.csv"


def offer(user):
    user.wait()
    buttons = user.window.findChildren(QPushButton)
    return [button for button in buttons if button.isVisible() and button.text() == "Show as pictures…"]


def test_the_offer_sets_a_shape_which_can_be_transposed_cleared_and_undone(user, path):
    user.window.open_file(path)
    assert offer(user)
    user.press("Show as pictures…")
    user.press("OK", user.dialog)
    assert user.dataset.picture == (5, 6) and not offer(user) and not user.find("features").isVisible()
    user.press("pixels-fold")
    assert user.find("features").isVisible()

    user.press("Shape…")
    user.press("Transpose", user.dialog)
    user.press("OK", user.dialog)
    assert np.array_equal(user.dataset.values[0].reshape(6, 5), PIXELS[0].reshape(5, 6).T)
    user.press("Shape…")
    user.pick("picture-size", "Not pictures", user.dialog)
    user.press("OK", user.dialog)
    assert user.dataset.picture is None
    user.choose("undo")
    assert user.dataset.picture == (6, 5)


def test_the_preview_offers_the_shape(user, path):
    user.choose("open")
    user.name_file(path)
    user.pick("picture", "6 × 5", user.dialog)
    user.press("Open", user.dialog)
    assert user.dataset.picture == (5, 6)
