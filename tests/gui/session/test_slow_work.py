"""Data large enough to be fitted off the window's thread."""

from dataclasses import replace
from threading import Event, current_thread, main_thread

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication, QPainter, QTextCursor
from PySide6.QtWidgets import QProgressBar

from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import View
from core.analysis.edits.settings import set_spec
from core.content.numbers import number
from core.data.columns import styled
from core.data.dataset import Column
from core.files.project import Project
from core.fitting.problems import overlap
from core.notices import Refusal
from core.plane import relief
from core.plane.rings import rings_of
from core.plane.surfaces.sampled import SampledSurface
from core.progress import Cancelled
from genclf_gui.session import fitter
from genclf_gui.session.workers import Worker
from genclf_gui.widgets.notes_label import NotesLabel
from tests.gui.driving import load_dataset
from tests.making import clouds, drawing, table, written


@pytest.fixture
def slow(drawn, monkeypatch):
    """Every fit runs on a worker thread, as it does on large data."""
    monkeypatch.setattr(fitter, "scene_is_quick", lambda *_given, **_named: False)
    return drawn


@pytest.fixture
def large(user):
    X, y = clouds(20_000, 2, 2)
    user.session.load(Project(drawing(X[y == 0], X[y == 1]), View()))
    user.wait()
    return user


def cancel(user):
    user.session.fitter._fitting.cancel()
    user.wait()


@pytest.fixture
def maps_drawn_on(monkeypatch):
    """The threads on which a sampled surface has been asked for scores."""
    threads = set()

    def spied(work):
        def spy(*given, **named):
            threads.add(current_thread())
            return work(*given, **named)

        return spy

    for owner, name in ((SampledSurface, "raster"), (SampledSurface, "mesh"), (relief, "_sample")):
        monkeypatch.setattr(owner, name, spied(getattr(owner, name)))
    return threads


def test_thousands_of_categories_get_a_boundary_only_once_they_are_zoomed_apart(user):
    columns = tuple(Column(name, tuple(map(str, range(2000)))) for name in "ab")
    values = np.random.default_rng(0).integers(0, 2000, (20_000, 2)) * 1.0
    load_dataset(user, Dataset(columns, styled("pq")).with_rows(values, np.arange(20_000) % 2), model="naive-bayes")
    canvas = user.find("canvas")
    assert canvas.frame.picture is not None and not canvas.frame.boundary
    canvas.zoom(100)
    assert canvas.frame.boundary


def test_after_a_cancel_compare_shows_nothing_of_the_previous_file(drawn):
    drawn.choose("panel:compare")
    thumbnail = drawn.find("gallery:LDA")
    assert "wrong" in thumbnail.facts
    drawn.window.open_file("example:iris")
    drawn.window._workspace.panels.current._worker.cancel()
    drawn.wait()
    assert thumbnail.facts == ""


def test_a_setting_that_a_slow_fit_refuses_leaves_the_history_as_it_was(slow, project, monkeypatch):
    analyse = fitter.analyse

    def refusing_qda(document):
        if document.spec.shared is not False:
            return analyse(document)
        return replace(analyse(document), model=None, failure=Refusal("singular", "No fit.").notice)

    monkeypatch.setattr(fitter, "analyse", refusing_qda)
    slow.click(1, 1)
    slow.choose("undo")
    slow.session.apply("QDA", lambda document: set_spec(document, shared=False))
    saved = project.read_bytes()
    slow.window.context.actions["save"].trigger()
    assert "No fit." in slow.read("notices")
    assert project.read_bytes() == saved
    assert not slow.window.isWindowModified()
    slow.choose("redo")
    assert (len(slow.dataset), slow.model.name) == (11, "LDA")
    assert not slow.session.history.canRedo()


def test_slow_settings_are_each_one_step_of_undo(slow):
    slow.session.apply("QDA", lambda document: set_spec(document, shared=False))
    slow.session.apply("Priors", lambda document: set_spec(document, priors={"1": 0.25, "2": 0.75}))
    slow.wait()
    slow.choose("undo")
    assert (slow.model.name, slow.model.bayes.priors.tolist()) == ("QDA", [0.5, 0.5])
    slow.choose("undo")
    assert slow.model.name == "LDA"


@pytest.mark.parametrize("tab", ["model", "working", "compare"])
def test_a_tab_that_is_copied_during_a_fit_is_of_the_current_model(slow, tab):
    def copied():
        slow.choose("copy-latex")
        return QGuiApplication.clipboard().text()

    slow.choose(f"panel:{tab}")
    before = copied()
    slow.click(8, 8)
    assert slow.session.pending
    assert before != copied() == copied()


def test_on_large_data_the_frame_comes_first_and_an_export_waits(user, tmp_path):
    import json

    from core.analysis.document import View
    from core.files.project import Project
    from tests.making import clouds, drawing

    X, y = clouds(30_000, 2, 2)
    user.session.load(Project(drawing(X[y == 0], X[y == 1], model="logistic"), View()))
    user.wait()
    user.click(9, 9)
    assert (
        "30,001 points, errors pending"
        in user.window.findChild(type(user.window.statusBar().pointer), "summary").text()
    )
    assert user.window.export_parameters(tmp_path / "m.json")
    report = json.loads((tmp_path / "m.json").read_text())
    assert sum(entry["count"] for entry in report["classes"]) == 30_001
    assert number(report["evaluation"]["train"]["errors"]) in user.read("summary")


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
    texts = []
    write = QPainter.drawText
    monkeypatch.setattr(QPainter, "drawText", lambda *given: (texts.append(given[-1]), write(*given)))
    large.surface.grab()
    assert large.session.analysis.predictions.errors > len(rings_of(large.session.scene).places) == 300
    assert "The 300 worst errors" in texts


def test_the_progress_bar_goes_when_its_job_is_replaced(user, qtbot):
    worker, release = Worker(user.session.workers, user.window), Event()
    bar = user.window.statusBar().findChild(QProgressBar)
    worker.start("Fitting", lambda: release.wait(10), print, print)
    qtbot.waitUntil(bar.isVisible)
    worker.start("", list, len, print)
    release.set()
    assert not bar.isVisible()


def test_a_slow_map_is_drawn_off_the_window_s_thread_and_the_probe_does_not_draw_it_again(user, maps_drawn_on):
    user.session.load(Project(table(*clouds(300, 2, 24), ModelSpec("kernel")), View()))
    user.wait()
    canvas = user.find("canvas")
    canvas.zoom(1.2)
    user.surface.grab()
    assert canvas.frame.picture is None
    assert "Drawing the map" in [worker.job.title for worker in user.session.workers.busy]
    user.wait()
    picture = canvas.frame.picture
    assert picture is not None and canvas.frame.boundary
    user.session.set_view(probe={"x1": 0.0, "x2": 0.0})
    assert canvas.frame.picture is picture
    user.choose("surface")
    user.window.grab()
    assert relief.is_sampled(user.session.scene, canvas.frame.viewport.bounds)
    assert maps_drawn_on and main_thread() not in maps_drawn_on


@pytest.mark.parametrize("ending", ["cancel", "close"])
def test_a_long_bayes_error_has_progress_and_ends_with_cancel_or_with_the_window(
    user, qtbot, monkeypatch, tmp_path, ending
):
    monkeypatch.setattr(overlap, "ACCURACY", 0.0)  # it is never reached
    monkeypatch.setattr(overlap, "MOST_BATCHES", 4096)
    classes = (f"[classes.c{k}]\nmean = [{k}, 0.37]\ncovariance = [[{k + 1}, 0], [0, 1]]\n" for k in range(3))
    user.window.open_file(written(tmp_path / "problem.toml", "".join(classes)))
    qtbot.waitUntil(lambda: user.session.workers.slowest() is not None)
    worker = user.session.workers.slowest()
    job = worker.job
    qtbot.waitUntil(lambda: job.fraction > 0)
    assert job.title == "Bayes error"
    if ending == "cancel":
        worker.cancel()
    else:
        user.window.close()
    worker._thread.join()
    assert isinstance(job.error, Cancelled)


def test_long_notes_are_set_once_when_the_typing_pauses(user, monkeypatch):
    rows = "".join(f"| {row} | a | b | c | d |\n" for row in range(500))
    user.choose("notes")
    editor = user.find("Text of the step")
    shown = []
    monkeypatch.setattr(NotesLabel, "setHtml", lambda _label, html: shown.append(html))
    editor.setPlainText(f"| 1 | 2 | 3 | 4 | $5 |\n|-|-|-|-|-|\n{rows}\n")
    editor.moveCursor(QTextCursor.MoveOperation.End)
    for letter in "end":
        editor.insertPlainText(letter)
    user.session.finish_typing()
    assert not shown
    user.wait()
    (html,) = shown
    assert html.count("<td>") == 2500 and "end" in html


def test_a_large_problem_is_read_and_solved_off_the_window_s_thread(user, monkeypatch, tmp_path):
    threads = []
    monkeypatch.setattr(fitter, "analyse", lambda document: threads.append(current_thread()) or analyse(document))
    monkeypatch.setattr("core.plane.build.QUICK_GIVEN_NUMBERS", 100)
    covariance = np.eye(6).tolist()
    classes = (f"[classes.c{k}]\nmean = {[9 * k] * 6}\ncovariance = {covariance}\n" for k in range(10))
    comments = "# A long file\n" * 2000
    user.window.start_with(str(written(tmp_path / "problem.toml", comments + "".join(classes))))
    assert user.session.document.uses_rows
    user.window._files._opening.finish()
    assert user.session.pending
    user.window.grab()
    user.wait()
    assert len(user.model.classes) == 10 and "Bayes error" in user.read("true-error")
    assert threads and main_thread() not in threads
