"""On paper a report says nothing twice, nothing of the window, and gives its parameters whole."""

import numpy as np

from core import ModelSpec
from core.analysis.document import Document, ReportForm
from core.content.elements import Grid
from core.content.pages import as_content
from core.content.plain import plain_text
from core.content.printing import printed
from core.files.export.report import Report
from core.files.export.report_sections import report_sections
from tests.making import clouds, drawing, li_hang, scene_of, table


def on_paper(report):
    sections = report_sections(report.for_people(), charts=True)
    return {title: printed(as_content(results)) for title, results in sections.items()}


def test_each_counted_probability_and_each_proof_is_in_the_working_once():
    spec = ModelSpec("naive-bayes", categorical=["X1"], counting="ml")
    sections = on_paper(Report(scene_of(Document(li_hang(), spec))))
    working = plain_text(sections["Working"])
    assert working.count("Why counting is best") == 1
    assert working.count("= S |") == 2  # one for each class
    everything = plain_text([element for content in sections.values() for element in content]).lower()
    assert not [words for words in ("pin the", "drag", "degree of products") if words in everything]


def test_nine_features_have_their_whole_covariance_as_a_table_and_no_abridged_matrix():
    X, y = clouds(60, 9, 2)
    sections = on_paper(Report(scene_of(table(X, y))))
    sigma = next(part for part in sections["Parameters"] if isinstance(part, Grid) and len(part.rows) > 1)
    residuals = np.vstack([X[y == k] - X[y == k].mean(axis=0) for k in (0, 1)])
    np.testing.assert_allclose([row[1:] for row in sigma.rows], residuals.T @ residuals / len(X))
    assert "⋱" not in plain_text(sections["Working"])
    assert "Working" not in on_paper(Report(scene_of(table(X, y))).with_statistics())


def test_a_short_reports_figure_closes_in_on_a_drawing_but_keeps_its_probe():
    six = drawing([(1, 1), (2, 3), (3, 2)], [(4, 4), (6, 5), (5, 7)])
    near, far = (
        Report(scene_of(six, report=ReportForm(short=True), probe={"x1": x, "x2": 4})).figure.scene.bounds()
        for x in (3, -8)
    )
    assert -2 < near.left < 1
    assert far.left < -8
