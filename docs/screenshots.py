"""Makes the manual's pictures from the real window: python -m docs.screenshots"""

import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from genclf_gui.main_window import MainWindow
from tests.gui.driving import User


def shoot(user: User, name: str) -> None:
    user.wait()
    user.window.grab().save(str(Path(__file__).parent / "images" / f"{name}.png"))


def main() -> None:
    user = User(MainWindow())
    user.window.open_file("lesson:bayes-rule")
    values, labels = user.dataset.values, user.dataset.labels
    user.choose("new")
    for (x, y), label in zip(values, labels, strict=True):
        user.click(x, y, right=label == 1)
    shoot(user, "window")

    user.choose("language:zh")
    user.choose("panel:working")
    shoot(user, "chinese")
    user.choose("language:en")

    user.window.open_file("example:three-clouds")
    user.choose("theme:dark")
    user.press("shared")
    user.choose("panel:compare")
    user.press("Overlay LDA")
    shoot(user, "compare")
    user.choose("theme:light")

    user.window.open_file("example:penguins")
    user.choose("panel:evaluate")
    user.find("findings").setCurrentIndex(1)
    shoot(user, "evaluate")

    user.window.open_file("example:wine")
    user.choose("panel:statistics")
    user.choose("fisher")
    shoot(user, "statistics")

    user.choose("lesson:counting")
    for button in ("next", "next", "next", "do"):
        user.press(f"lesson-{button}")
    shoot(user, "lesson")
    user.window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(QT_QPA_PLATFORM="offscreen", GENCLF_HOME=home, LANGUAGE="en")
        app = QApplication([])
        main()
