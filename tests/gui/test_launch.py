"""From the command to the first window."""

import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from genclf_gui import system
from genclf_gui.dialogs.help import show_error
from genclf_gui.main_window import MainWindow
from tests.gui.driving import User, start_python


def test_an_unexpected_error_offers_its_details_once(drawn):
    for _ in range(2):
        show_error(drawn.window, ZeroDivisionError("by accident"))
    drawn.press("Copy the details", drawn.dialog)
    assert "ZeroDivisionError: by accident" in QGuiApplication.clipboard().text() and drawn.dialog is None


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("display", "setup", "advice"),
    [
        ("", "", "no display"),
        (":99", "import ctypes; c = ctypes.CDLL; ctypes.CDLL = lambda name: c('absent-' + name)", "libxcb-cursor0"),
    ],
)
def test_without_a_display_or_its_library_the_launch_says_what_to_do(display, setup, advice):
    environment = {**os.environ, "QT_QPA_PLATFORM": "", "WAYLAND_DISPLAY": "", "DISPLAY": display}
    with start_python(
        f"import sys, main; {setup}\nsys.exit(main.main([]))", env=environment, stderr=subprocess.PIPE
    ) as process:
        assert advice in process.communicate()[1] and process.returncode == 2


@pytest.mark.parametrize(("platform", "advice"), [("linux", "apt"), ("darwin", "macOS 14"), ("win32", "Windows 10")])
def test_the_advice_when_qt_cannot_load_suits_the_system(platform, advice, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        message = system.cannot_load("no such library")
    assert advice in message and ("apt " in message) == (platform == "linux")


def test_a_quick_start_makes_a_tab_when_it_is_asked_for(qapp):
    user = User(MainWindow(quick_start=True))
    user.click(1, 1)
    user.choose("panel:data")
    assert user.find("rows").model().rowCount() == 1


def test_a_quick_start_makes_the_model_tab_unasked(qapp, qtbot):
    window = MainWindow(quick_start=True)
    window.show()
    qtbot.waitUntil(lambda: window.findChild(QLabel, "parameters") is not None)
