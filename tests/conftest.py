"""No test needs a display, or touches the user's own settings."""

import gc
import os
import sys
import tempfile

import pytest
from hypothesis import settings

from core.language import set_language

_scratch = tempfile.TemporaryDirectory()
os.environ.update(
    QT_QPA_PLATFORM="offscreen",
    MPLCONFIGDIR=_scratch.name,
    XDG_CONFIG_HOME=_scratch.name,
    LANGUAGE="en",
    LC_ALL="C.UTF-8",
)
if sys.platform == "win32":  # where Qt's offscreen platform knows of no fonts
    os.environ.setdefault("QT_QPA_FONTDIR", os.environ["WINDIR"] + r"\Fonts")
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Nearly all that the imports make lasts, so it is never searched for garbage."""
    gc.disable()
    result = yield
    gc.freeze()
    gc.set_threshold(50_000)  # figures and typesetting make millions of small objects
    gc.enable()
    return result


def pytest_unconfigure():
    _scratch.cleanup()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GENCLF_HOME", str(tmp_path / "home"))
    yield tmp_path / "home"
    set_language("en")


@pytest.fixture
def rough_learning_curves(monkeypatch):
    """More repeats would only smooth them."""
    monkeypatch.setattr("core.analysis.evaluation.learning_curves.REPEATS", 2)


@pytest.fixture
def genclf(capsys):
    """Runs a command, and gives its exit code, its output and its messages."""
    from genclf_gui.__main__ import main

    def run(*arguments):
        capsys.readouterr()
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run
