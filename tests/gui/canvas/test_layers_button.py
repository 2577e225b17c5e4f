"""The button that chooses the map and the layers."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import Key


def test_the_layers_popup_stays_open_for_several_changes_and_leaves_the_canvas_in_sight(drawn):
    assert not drawn.find("map").isVisible()
    before = drawn.session.view.hidden
    drawn.press("layers")
    drawn.press("show-layer:means")
    drawn.press("show-layer:arrow")
    drawn.pick("map", "Decision regions")
    assert (drawn.session.view.hidden - before, drawn.session.view.map) == ({"means", "arrow"}, "regions")
    popup = QApplication.activePopupWidget()
    canvas = drawn.find("canvas")
    assert popup.x() > canvas.mapToGlobal(canvas.area.topRight()).x()
    QTest.keyClick(popup, Key.Key_Escape)
    assert not popup.isVisible()


def test_the_layers_button_covers_none_of_the_plane_and_stays_on_the_surface(drawn):
    button = drawn.find("layers")
    canvas = drawn.find("canvas")
    assert canvas.geometry().contains(button.geometry())
    assert not canvas.area.translated(canvas.pos()).intersects(button.geometry())
    drawn.choose("surface")
    assert button.parentWidget().childAt(button.geometry().center()) is button
