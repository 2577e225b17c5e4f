"""Makes the manual's pictures from the real window: python -m docs.screenshots"""

import io
import os
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core import ModelSpec
from genclf_gui.main_window import MainWindow
from tests.gui.driving import Button, Held, User
from tests.handwriting import DIGITS, strokes_of

IMAGES = Path(__file__).parent / "images"


def shoot(user: User, name: str) -> None:
    user.wait()
    QTest.qWait(300)  # until the layouts have settled
    user.wait()
    user.window.grab().save(str(IMAGES / f"{name}.png"))


def tour(user: User) -> None:
    """The README's animation."""
    frames: list[Image.Image] = []
    times: list[int] = []

    def frame(milliseconds: int) -> None:
        user.wait()
        png = QBuffer()
        user.window.grab().save(png, "PNG")
        picture = Image.open(io.BytesIO(png.data().data())).convert("RGB")
        frames.append(picture.resize((960, 540), Image.Resampling.LANCZOS))
        times.append(milliseconds)

    random = np.random.default_rng(3)
    frame(700)
    for n in range(24):
        x, y = random.normal((3, -2), (1.2, 2.4)) if n % 2 else random.normal((-3, 2), (2.4, 1.5))
        user.click(x, y, right=n % 2 == 1)
        if n in (0, 1, 2, 3, 5, 11, 23):
            frame(300)
    start = user.dataset.values[0]
    user.drag(start, start + 0.3, release=False)
    for share in np.linspace(0.3, 1, 3):
        QTest.mouseMove(user.surface, user.pixel(*(start + share * (np.array([2, 7]) - start))))
        frame(150)
    QTest.mouseRelease(user.surface, Button.LeftButton, Held.NoModifier, user.pixel(2, 7))
    frame(700)
    user.press("shared")
    frame(1300)
    user.session.set_saved(True)
    write_digits(user, frame)
    # With one palette for all, a frame holds only what has changed.
    together = Image.fromarray(np.concatenate([np.asarray(picture) for picture in frames]))
    smaller = together.resize((480, together.height // 2), Image.Resampling.NEAREST)
    palette = smaller.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    frames = [picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in frames]
    frames[0].save(IMAGES / "tour.gif", save_all=True, append_images=frames[1:], duration=times, loop=0)
    user.session.set_saved(True)


def write_digits(user: User, frame: Callable[[int], None]) -> None:
    """From speckle to styles, and then the pad."""
    user.window.open_file("example:digits")
    user.choose("panel:probe")
    default = user.session.document.spec
    naive_bayes = ModelSpec(covariance="diagonal", shared=False)
    lda = default.changed(shared=True)
    mixture = default.changed(model="mixture", components=3)
    for spec in (naive_bayes, lda, default, mixture):
        user.session.apply("Change the model", partial(replace, spec=spec))
        user.wait()
        QTest.qWait(300)  # until the sidebar has settled
        frame(1700)

    pad = user.find("pad")

    def stroke(places: np.ndarray) -> None:
        pixels = [QPoint(round(x * pad.width()), round(y * pad.height())) for x, y in places]
        QTest.mousePress(pad, Button.LeftButton, Held.NoModifier, pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(pad, pixel)
            frame(170)
        QTest.mouseRelease(pad, Button.LeftButton, Held.NoModifier, pixels[-1])

    stroke(0.15 + 0.7 * strokes_of(DIGITS[3])[0])
    frame(1100)
    user.press("Rubber")
    stroke(np.array([[0.2, 0.85], [0.8, 0.85], [0.8, 0.7], [0.2, 0.7]]))
    frame(2500)


def main() -> None:
    user = User(MainWindow())
    tour(user)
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

    user.window.open_file("example:moons")
    user.pick("model", "Gaussian mixture")
    user.wait()
    for _step in range(4):
        user.choose("em:forward")
    shoot(user, "em")
    user.session.set_saved(True)

    user.choose("lesson:counting")
    for button in ("next", "next", "choice-0", "do"):
        user.press(f"lesson-{button}")
    shoot(user, "lesson")
    user.window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(QT_QPA_PLATFORM="offscreen", GENCLF_HOME=home, LANGUAGE="en")
        app = QApplication([])
        main()
