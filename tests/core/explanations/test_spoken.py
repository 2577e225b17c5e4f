"""The canvas and the charts in words."""

import numpy as np
import pytest

from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Document, View
from core.content.charts import Axis, Chart, Series, unit_axis
from core.explanations.pages.spoken import chart_description, picture_sentences
from core.models.registry import MODELS
from core.plane.build import build_scene
from core.plane.charts import histograms
from tests.making import clouds

# The means are 0 and 4, and the variance is 1, so w = −4 and b = 8.
ALONG_A_LINE = Dataset.from_arrays([[-1], [1], [3], [5]], list("aabb"))


def described(dataset, view=None, **settings):
    analysis = analyse(Document(dataset, ModelSpec(**settings)))
    return " ".join(picture_sentences(build_scene(analysis, view or View()), has_predictions=True))


def test_a_linear_model_is_described_with_its_w_and_b():
    assert "For class a against class b, z is linear, with w = (−4.000) and b = 8.000." in described(ALONG_A_LINE)


def test_a_model_with_two_covariances_is_described_as_quadratic():
    assert "z is quadratic" in described(Dataset.from_arrays(*clouds(60)), shared=False)


def test_the_probe_is_described_with_its_class_and_posterior():
    text = described(ALONG_A_LINE, View(probe={"x1": 2.25}))
    assert "The probe is put in class b, with posterior 0.731." in text  # σ(1)


@pytest.mark.parametrize("model", [model.name for model in MODELS])
def test_every_model_is_described(model):
    text = described(Dataset.from_arrays(*clouds(60)), View(probe={"x1": 0.0}), model=model)
    assert "60 points" in text and "The probe" in text


def test_a_short_series_is_read_in_full_and_a_long_one_in_summary():
    few = Series("few", None, np.array([[0, 0.25], [1, 0.5]]))
    many = Series("many", None, np.linspace([0, 0.5], [1, 0.75], 40), line=False)
    assert chart_description(Chart("", unit_axis("p"), unit_axis("q"), [few, many])) == (
        "The plot has p across and q up. few: (0, 0.250), (1, 0.500). "
        "many: 40 marks, from 0 to 1 across, and from 0.500 to 0.750 up."
    )


def test_a_curve_is_read_with_its_corner():
    upright = np.linspace([0, 0], [0, 1], 60)
    roc = Series("ROC", None, np.vstack([upright, [1, 1]]))
    assert chart_description(Chart("", unit_axis("p"), unit_axis("q"), [roc])).endswith("(0, 1), (1, 1).")


def test_marks_that_are_drawn_at_the_end_of_an_axis_are_not_read_as_lying_there():
    axis = Axis("z", -42, 42, [(-40, "≤−40"), (40, "≥40")])
    far = Series("far", None, np.array([[40.0, 1]]), line=False)
    assert chart_description(Chart("", axis, unit_axis("q"), [far])).endswith("far: (≥40, 1).")


def test_a_histogram_is_read_as_its_range_and_its_tallest_bin():
    places = np.array([0, 4.2, 4.4, 4.6, 10])
    chart = histograms("", "z", places, np.zeros(5, int), ALONG_A_LINE.classes)
    assert chart_description(chart).endswith("a: from 0 to 10, and highest at (4.50, 3).")


def test_an_axis_that_is_spaced_by_log_odds_is_read_and_exported_as_probabilities():
    axis = Axis("threshold", -5, 5, [], log_odds=True)
    chart = Chart("", axis, unit_axis("share"), [Series("missed", None, np.array([[np.log(3), 1]]))])
    assert "(0.750, 1)" in chart_description(chart)
    assert list(chart.rows())[1][1] == pytest.approx(0.75)
