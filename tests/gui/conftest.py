import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from core.models.registry import MODELS
from genclf_gui.main_window import MainWindow
from tests.gui.driving import User
from tests.making import written

TABLE = "a,b,kind\n1,2,x\n2,1,x\n3,5,x\n6,7,y\n7,5,y\n9,9,y\n"


@pytest.fixture
def registered():
    """The list of models, which is put back once the windows have gone."""
    before = MODELS.copy()
    yield MODELS
    MODELS[:] = before


@pytest.fixture(autouse=True)
def no_widget_is_left(qapp, home, registered):
    yield
    for window in QApplication.topLevelWidgets():
        if isinstance(window, MainWindow):
            window.session.set_saved(True)
            window.close()
            window.deleteLater()
    MainWindow._presenting = False
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()] == []


@pytest.fixture
def user(qapp, rough_learning_curves, monkeypatch):
    """The window as it is just after launch, when a tab is made only as it is shown. That is a third quicker."""
    monkeypatch.setattr("genclf_gui.main_window.AFTER_START", 10**9)
    return User(MainWindow(quick_start=True))


@pytest.fixture
def every_tab(user):
    """The window as it is a moment later, with its hidden tabs made too."""
    user.window._finish_starting()
    user.wait()


@pytest.fixture
def drawn(user):
    """With five points in each class, which no line separates."""
    for x, y in ((-5, 3), (-2, 5), (-3, 0), (-6, -1), (2, -2)):
        user.click(x, y)
    for x, y in ((4, -3), (1, -5), (6, 1), (3, 0), (0, 0)):
        user.click(x, y, right=True)
    return user


@pytest.fixture
def opened_table(user, tmp_path):
    assert user.window.open_file(written(tmp_path / "t.csv", TABLE))
    user.wait()
    return user


@pytest.fixture
def project(drawn, tmp_path):
    path = tmp_path / "work.genclf"
    assert drawn.window.save_project(path)
    return path
