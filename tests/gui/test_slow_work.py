"""Data large enough to be fitted off the window's thread."""

from threading import Event

import pytest
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QProgressBar

from core.document import View
from core.files.project import Project
from core.plane.rings import rings_of
from genclf_gui import fitter
from genclf_gui.workers import Worker
from tests.making import clouds, drawing


@pytest.fixture
def large(user):
    X, y = clouds(20_000, 2, 2)
    user.session.load(Project(drawing(X[y == 0], X[y == 1]), View()))
    user.wait()
    return user


def cancel(user):
    user.session.fitter._fitting.cancel()
    user.wait()


def test_cancelling_a_new_model_brings_back_the_one_before(large):
    large.window.findChild(type(large.find("model")), "model").setCurrentText("Logistic regression")
    assert large.session.pending
    cancel(large)
    assert (large.model.name, large.find("model").currentText()) == ("LDA", "Gaussian")


def test_cancelling_an_overlay_drops_the_overlay_alone(large):
    large.press("shared")
    large.session.set_view(overlays=("Logistic regression",))
    cancel(large)
    assert (large.model.name, large.session.view.overlays, large.session.pending) == ("QDA", (), False)


def test_cancelling_the_fit_of_new_points_keeps_them_and_the_fit_can_be_restarted(large):
    large.pick("model", "Logistic regression")
    large.click(5, 5)
    cancel(large)
    assert (len(large.dataset), large.model) == (20_001, None) and "Fit again" in large.read("linear-form")
    large.choose("fit-again")
    assert sum(large.model.counts) == 20_001


def test_of_edits_that_overtake_their_fits_only_the_last_counts(large):
    large.pick("model", "Logistic regression")
    for x in range(5):
        large.click(x, 5)
        large.session.fitter._fitting._advance()  # its thread starts
    large.session.undo()
    large.wait()
    assert sum(large.model.counts) == len(large.dataset) == 20_004


def test_a_slow_fit_that_ends_after_an_undo_does_not_overwrite_it(large):
    before = large.session.document
    large.find("model").setCurrentText("Logistic regression")
    large.session.fitter._fitting._advance()  # its thread starts
    assert large.session.pending
    large.session.undo()
    assert not large.session.pending  # so no newer job has replaced the slow one
    large.wait()
    assert large.session.document is before
    assert large.model.name == "LDA"


def test_an_error_in_a_slow_fit_leaves_nothing_pending(large, monkeypatch):
    large.pick("model", "Logistic regression")
    monkeypatch.setattr(fitter, "analyse", lambda _document: 1 / 0)
    large.click(5, 5)
    with pytest.raises(ZeroDivisionError):
        large.session.workers.finish()
    assert large.read("summary") == "20,001 points"


def test_a_dense_cloud_rings_only_its_worst_errors_and_says_so(large, monkeypatch):
    written = []
    write = QPainter.drawText
    monkeypatch.setattr(QPainter, "drawText", lambda *given: (written.append(given[-1]), write(*given)))
    large.surface.grab()
    assert large.session.analysis.predictions.errors > len(rings_of(large.session.scene).places) == 300
    assert "The 300 worst errors" in written


def test_the_progress_bar_goes_when_its_job_is_replaced(user, qtbot):
    worker, release = Worker(user.session.workers, user.window), Event()
    bar = user.window.statusBar().findChild(QProgressBar)
    worker.start("Fitting", lambda: release.wait(10), print, print)
    qtbot.waitUntil(bar.isVisible)
    worker.start("", list, len, print)
    release.set()
    assert not bar.isVisible()
