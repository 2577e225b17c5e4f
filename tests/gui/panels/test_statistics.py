"""The Statistics tab."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from core.analysis.document import View
from core.files.project import Project
from genclf_gui.panels.statistics import PAGES
from genclf_gui.widgets.grid_view import GridView
from tests.gui.driving import Button, Held, click_cell
from tests.making import refractive, table


def test_the_functions_on_screen_classify_as_the_model_does(user):
    X, y = refractive(features=5, classes=4)
    user.session.load(Project(table(X, y), View()))
    user.wait()
    expected = user.model.posterior(X).argmax(axis=1).tolist()

    def classes_by(cells):
        functions = np.array([float(cell.replace("−", "-")) for cell in cells]).reshape(6, 4)
        return (X @ functions[:-1] + functions[-1]).argmax(axis=1).tolist()

    user.choose("panel:model")
    user.press("All the weights")
    unfolded = user.read("class-functions").partition("All the weights")[2]
    assert classes_by(word for word in unfolded.split() if "." in word) == expected
    user.choose("panel:statistics")
    user.press("Classification functions")
    grid = user.find("classification-functions").model()
    assert classes_by(grid.index(i, k + 1).data() for i in range(6) for k in range(4)) == expected


def test_a_finding_applies_its_remedy_and_an_outlier_can_be_selected(user):
    user.window.open_file("example:wine")
    user.choose("panel:statistics")
    user.find("statistics-pages").setCurrentIndex(1)
    click_cell(user, "outliers", 0, 1)
    assert [str(row + 1) for row in user.session.selection] == [user.find("outliers").model().index(0, 0).data()]
    user.press("Give each class its own covariance")
    assert user.model.name == "QDA"
    assert user.find("panels").count() == 7


def test_the_table_of_features_sorts_by_a_click_on_a_heading(user):
    user.window.open_file("example:wine")
    user.choose("panel:statistics")
    user.find("statistics-pages").setCurrentIndex(2)
    header = (grid := user.find("feature-tests")).horizontalHeader()
    QTest.mouseClick(
        header.viewport(), Button.LeftButton, Held.NoModifier, QPoint(header.sectionViewportPosition(1) + 20, 8)
    )
    assert [grid.model().index(i, 0).data() for i in range(2)] == ["flavanoids", "proline"]


def test_a_long_table_unfolds_and_a_click_on_a_case_selects_its_row(user):
    user.window.open_file("example:iris")
    user.choose("panel:statistics")
    user.wait()
    assert user.window.findChild(GridView, "manova") is None
    user.press("Multivariate tests")
    assert user.find("manova").model().index(1, 1).data() == "1.192"
    user.find("statistics-pages").setCurrentIndex(list(PAGES).index("cases"))
    click_cell(user, "casewise", 4, 1)
    assert list(user.session.selection) == [4]
