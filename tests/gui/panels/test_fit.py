"""The page of the fit, and the heat map of the Model tab."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QToolTip

from core.data.dataset import Dataset
from tests.gui.driving import load_dataset
from tests.making import clouds


def test_a_features_menu_shows_its_fit_which_stays_enlarged_when_another_is_picked(user):
    load_dataset(user, Dataset.from_arrays(*clouds(60)))
    features = user.find("features")
    features.setCurrentItem(features.rows[1])
    features.customContextMenuRequested.emit(features.rect().center())
    menu = features.findChild(QMenu)
    menu.actions()[-1].trigger()
    menu.close()
    assert user.find("fit-feature").currentText() == "x2"
    user.press("Enlarge", user.find("statistics"))
    user.pick("fit-feature", "x3")
    stage = user.find("stage-chart")
    assert stage.isVisible()
    assert stage.chart.title == "The fit of x3"


def test_the_pointer_gives_a_correlation_of_the_chosen_class(user):
    X, y = clouds(60, 5, 2)
    load_dataset(user, Dataset.from_arrays(X, y), shared=False)
    user.window.context.panel_wanted.emit("model")
    user.pick("correlations-of", user.model.classes[1])
    user.press("Enlarge", user.find("class-correlations"))
    stage = user.find("stage-chart")
    square = stage.painter.heat_map.square
    QTest.mouseMove(stage, (square.topRight() + QPointF(-3, 3)).toPoint())
    r = np.corrcoef(X[y == np.unique(y)[1]].T)[0, 4]
    assert f"x1 and x5: r = {r:.2f}".replace("-", "−") in QToolTip.text()
    QToolTip.hideText()
