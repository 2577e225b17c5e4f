"""Mixtures, points without a class, and stepping through EM, in the real window."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtTest import QTest

from core import Dataset, ModelSpec, fit
from core.analysis.document import Document, View
from core.analysis.edits.data import add_points
from core.data.blocks import UNLABELLED
from core.files.project import Project
from core.files.saved.project import load_project
from core.plane import layers
from tests.gui.driving import Button, Held, Key

CENTRES = np.array([(-6, 5), (6, -5), (-6, -5), (6, 5)])
SIZES = (30, 10, 20, 20)
PLACES = np.array([(0.0, 0.0), (-3, 1), (2, 4), (5, -1)])


@pytest.fixture
def mixed(user):
    """Each class is two clusters, far apart. The first class's have three quarters and a quarter of its points."""
    values = np.repeat(CENTRES, SIZES, axis=0) + np.random.default_rng(0).normal(0, 0.9, (80, 2))
    dataset = Dataset.drawing().with_rows(values, np.repeat([0, 1], 40))
    user.session.load(Project(Document(dataset, ModelSpec("mixture")), View()))
    user.wait()
    return user


def class_names(user):
    return [item.text(0) for item in user.find("classes").rows]


def drawn_model(user):
    return user.find("canvas").frame.scene.analysis.model


def is_the_fresh_fit(user):
    fresh = fit(user.dataset, user.session.document.spec)
    return np.array_equal(user.model.scores(PLACES), fresh.scores(PLACES))


def test_the_first_screen_has_neither_no_class_nor_controls_for_em(drawn):
    assert class_names(drawn) == ["1", "2"]
    assert not drawn.find("em").isVisible()
    assert not drawn.window.context.actions["em:play"].isEnabled()


def test_after_key_0_the_point_tool_and_the_brush_add_points_without_a_class(drawn):
    drawn.key(Key.Key_0)
    drawn.click(7, 7)
    drawn.key(Key.Key_B)
    drawn.drag((-7, -7), (-4, -7))
    assert drawn.dataset.labels[10:].tolist() == [UNLABELLED] * 9
    drawn.key(Key.Key_2)
    drawn.click(0, 8)
    assert drawn.dataset.labels[-1] == 1
    assert class_names(drawn) == ["1", "2", "No class"]


def test_with_no_class_selected_clearing_removes_only_those_points_and_no_class_can_be_removed(drawn):
    drawn.key(Key.Key_0)
    drawn.click(7, 7)
    drawn.key(Key.Key_1)
    classes = drawn.find("classes")
    QTest.mouseClick(classes.viewport(), Button.LeftButton, pos=classes.visualItemRect(classes.rows[2]).center())
    assert not drawn.window.context.actions["remove-class"].isEnabled()
    drawn.choose("clear-class")
    assert drawn.dataset.labels.tolist() == [0] * 5 + [1] * 5


def test_a_project_saved_with_no_class_selected_also_names_a_real_class(drawn, tmp_path):
    drawn.key(Key.Key_2)
    drawn.key(Key.Key_0)
    drawn.click(7, 7)
    path = tmp_path / "work.genclf"
    assert drawn.window.save_project(path)
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read("project.json"))
    assert manifest["view"]["selected"] == 1
    assert load_project(path).view.no_class


def test_learning_from_points_without_a_class_pulls_the_nearest_gaussian_towards_them(drawn):
    before = drawn.session.scene.ellipses[0].mean
    drawn.key(Key.Key_0)
    for place in ((-8, 7), (-7, 8), (-8, 6), (-6, 7)):
        drawn.click(*place)
    assert drawn.session.scene.ellipses[0].mean == pytest.approx(before)
    assert "take no part in the fit: 4" in drawn.read("notices")
    drawn.press("Learn from them")
    x, y = drawn.session.scene.ellipses[0].mean - before
    assert x < -1 and y > 1
    assert "take no part" not in drawn.read("notices")
    assert drawn.find("em").isVisible()


def test_each_component_is_an_ellipse_with_its_share_of_the_class_in_the_window_and_in_a_figure(mixed, tmp_path):
    first = sorted(mixed.session.picture.ellipses_of(0), key=lambda ellipse: -ellipse.weight)
    assert [ellipse.weight_text for ellipse in first] == ["0.750", "0.250"]
    assert np.array([ellipse.mean for ellipse in first]) == pytest.approx(CENTRES[:2], abs=0.7)
    path = tmp_path / "plot.svg"
    assert mixed.window.export_figure(path)
    assert path.read_text(encoding="utf-8").count("0.50") >= 2


def test_pointing_at_a_class_s_mean_rings_all_its_components_and_no_others(mixed):
    means = [ellipse.mean for ellipse in mixed.session.picture.ellipses]
    mixed.session.set_highlight("mean:1")
    mixed.wait()
    image = mixed.surface.grab().toImage()
    ringed = [image.pixelColor(mixed.pixel(*mean) + QPoint(13, 0)) == QColor("#ffc400") for mean in means]
    assert ringed == [False, False, True, True]


def test_the_fit_follows_a_drag_and_is_the_fresh_one_at_rest(mixed):
    x, y = mixed.dataset.values[35]
    before = mixed.model.scores(PLACES)
    mixed.drag((x, y), (x - 1, y), (x - 2, y + 1), release=False)
    assert mixed.session.analysis.provisional and not mixed.session.pending
    assert not np.allclose(mixed.model.scores(PLACES), before)
    QTest.mouseRelease(mixed.surface, Button.LeftButton, Held.NoModifier, mixed.pixel(x - 2, y + 1))
    mixed.wait()
    assert is_the_fresh_fit(mixed) and not mixed.session.analysis.provisional
    mixed.choose("undo")
    assert np.array_equal(mixed.model.scores(PLACES), before)


def test_steps_of_em_lead_to_the_final_fit_and_change_no_work(mixed):
    final = mixed.model.scores(PLACES)
    mixed.press("Step EM forward")
    assert mixed.read("em-step").startswith("EM step 0 of")
    assert mixed.find("em-chart").isVisible()
    assert not np.allclose(drawn_model(mixed).scores(PLACES), final)
    mixed.key(Key.Key_F7)
    assert mixed.read("em-step").startswith("EM step 1 of")
    QTest.keyClick(mixed.find("Step of EM"), Key.Key_End)
    assert drawn_model(mixed).scores(PLACES) == pytest.approx(final)
    assert not mixed.session.modified


def test_playing_stops_at_the_last_step_where_each_cluster_has_its_own_shade(mixed, monkeypatch):
    monkeypatch.setattr("genclf_gui.session.em_player.SLOWEST", 0)
    monkeypatch.setattr("genclf_gui.session.em_player.FASTEST", 0)
    mixed.press("Play EM")
    while mixed.session.em.playing:
        QTest.qWait(1)
    scene = mixed.session.picture
    assert scene.em.step == scene.em.last
    groups = scene.coloured_markers(mixed.window.context.theme.paper)
    assert [len(markers.labels) for _colour, markers in groups] == list(SIZES)


def test_an_edit_stops_play_and_returns_to_the_final_fit(mixed):
    mixed.press("Play EM")
    mixed.click(0, 0)
    mixed.wait()
    assert not mixed.session.em.playing and mixed.session.picture.em is None
    assert is_the_fresh_fit(mixed)
    assert not mixed.find("em-chart").isVisible()


def test_during_em_a_figure_names_the_step_and_the_parameters_are_the_final_ones(mixed, tmp_path):
    final = tmp_path / "final.json"
    assert mixed.window.export_parameters(final)
    mixed.choose("em:start")
    during = tmp_path / "during.json"
    assert mixed.window.export_parameters(during)
    assert during.read_bytes() == final.read_bytes()
    figure = tmp_path / "plot.svg"
    assert mixed.window.export_figure(figure)
    assert "EM step 0 of" in figure.read_text(encoding="utf-8")
    mixed.key(Key.Key_Escape)
    mixed.wait()
    assert is_the_fresh_fit(mixed)


def test_during_em_a_copy_the_samples_and_the_count_are_of_the_final_fit(mixed, tmp_path):
    def taken(name):
        mixed.choose("copy-latex")
        mixed.export(tmp_path / name, "export-samples")
        return QGuiApplication.clipboard().text(), (tmp_path / name).read_text(), mixed.read("summary")

    mixed.session.set_view(sample_count=20)
    final = taken("final.csv")
    mixed.choose("em:start")
    assert taken("during.csv") == final
    assert mixed.session.picture.em.step == 0


def test_during_em_an_exercise_is_made_of_the_final_fit(mixed):
    mixed.choose("em:start")
    mixed.choose("exercise:questions")
    fresh = fit(mixed.dataset, mixed.session.document.spec)
    assert np.array_equal(mixed.dialog._model.scores(PLACES), fresh.scores(PLACES))


def test_a_sampled_map_is_sharp_again_once_a_drag_ends(drawn):
    drawn.session.apply("Kernels", lambda document: replace(document, spec=ModelSpec("kernel")))
    canvas = drawn.find("canvas")
    drawn.drag((-5, 3), (-6, 4), (-7, 5), release=False)
    assert canvas.frame.picture.pixels.shape[1] < 0.6 * canvas.area.width()
    QTest.mouseRelease(drawn.surface, Button.LeftButton, Held.NoModifier, drawn.pixel(-7, 5))
    assert canvas.frame.picture.pixels.shape[1] == canvas.area.width()


def test_a_component_keeps_its_shade_when_it_overtakes_another_in_weight(mixed):
    extra = CENTRES[1] + np.random.default_rng(1).normal(0, 0.9, (40, 2))
    mixed.session.apply("Add", lambda document: add_points(document, extra, UNLABELLED))
    mixed.press("Learn from them")
    mixed.choose("em:start")
    colours, weights = set(), []
    for key in (Key.Key_Home, Key.Key_End):
        QTest.keyClick(mixed.find("Step of EM"), key)
        right = max(mixed.session.picture.ellipses_of(0), key=lambda ellipse: ellipse.mean[0])
        (crosses,) = layers.means(mixed.find("canvas").frame)
        (at,) = np.flatnonzero((crosses.places == right.mean).all(axis=1))
        colours.add(crosses.styles[at].fill)
        weights.append(right.weight)
    assert weights == pytest.approx([10 / 40, 50 / 80], abs=0.01)
    assert len(colours) == 1


@pytest.mark.parametrize("spec", [ModelSpec("mixture"), ModelSpec("naive-bayes", unlabelled=True)], ids=repr)
def test_em_can_be_stepped_under_every_tab_from_the_first_point_on(user, spec):
    user.session.load(Project(Document(spec=spec), View()))
    for key, place in ((Key.Key_1, (1, 1)), (Key.Key_0, (1, 1)), (Key.Key_2, (3, 3))):
        user.key(key)
        user.click(*place)
        for tab in ("working", "probe", "data", "model"):
            user.wait()
            user.choose("em:start")
            user.choose(f"panel:{tab}")
            assert not user.window.grab().isNull() and user.session.picture.em.step == 0
    user.drag((3, 3), (4, 4), (5, 5))
    user.wait()
    assert is_the_fresh_fit(user)
