"""Each class's rows against the model's density for one feature, and a covariance as correlations."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import integrate, stats

import genclf as api
from core.analysis.analysis import analyse
from core.analysis.marginals import cumulative, marginals_of
from core.data.dataset import Dataset
from core.explanations.pages.correlations import wide_covariances
from core.explanations.pages.fit import fit_page_of, model_chart
from core.explanations.pages.spoken import chart_description
from core.fitting.spec import ModelSpec
from core.notices import Refusal
from tests.making import clouds, table

NORMAL = stats.norm.ppf((np.arange(200) + 0.5) / 200)
LABELS = ["a"] * 200 + ["b"] * 200


def with_second_class(values, **settings):
    """x1 is normal in both classes; x2 is normal in a, and has these values in b."""
    x1 = np.random.default_rng(0).permutation(np.tile(NORMAL, 2))
    X = np.column_stack([x1, np.concatenate([NORMAL, values])])
    return analyse(table(X, LABELS, ModelSpec(**settings)))


def test_the_gap_is_kolmogorovs_distance():
    values = stats.expon.ppf(stats.norm.cdf(NORMAL))
    fit = marginals_of(with_second_class(values, shared=False)).features["x2"].classes[1]
    assert fit.gap == pytest.approx(stats.kstest(values, stats.norm(values.mean(), values.std()).cdf)[0], abs=0.005)


@pytest.mark.parametrize(
    ("values", "shared", "words"),
    [
        (np.exp(NORMAL), False, "long tail to the right"),
        (-np.exp(NORMAL), False, "long tail to the left"),
        (NORMAL + 2 * np.sign(NORMAL), False, "humps"),
        (0.3 * NORMAL, True, "lie closer"),
        (0.3 * NORMAL, True, "every class the same spread"),
        (np.maximum(NORMAL, 0), False, "holds 50%"),
    ],
)
def test_the_page_opens_on_the_worst_feature_and_says_how_it_departs(values, shared, words):
    page = fit_page_of(with_second_class(values, shared=shared), "")
    assert page.shown == "x2"
    assert "“b”" in page.parts[1].text
    assert words in page.parts[1].text


def test_the_worst_of_many_normal_features_is_no_departure():
    X = np.random.default_rng(1).normal(size=(400, 150))
    assert "No class departs" in fit_page_of(analyse(table(X, LABELS)), "").parts[1].text


def test_rounding_is_no_departure():
    page = fit_page_of(analyse(table(np.tile(NORMAL, 2).round()[:, None], LABELS)), "")
    assert "No class departs" in page.parts[1].text


@pytest.mark.parametrize(
    "settings",
    [{}, {"estimator": "predictive"}, {"model": "kernel"}, {"model": "mixture"}, {"model": "naive-bayes"}],
)
def test_a_histogram_has_area_one_and_the_curve_is_the_slope_of_the_cumulative_probability(settings):
    analysis = analyse(table(*clouds(40, 2, 2), ModelSpec(**settings)))
    chart = model_chart(analysis, "fit", ["x2"], None)
    for panel, fit in zip(chart.panels, marginals_of(analysis).features["x2"].classes, strict=True):
        bars, curve = (series.points for series in panel.series)
        assert integrate.trapezoid(bars[:, 1], bars[:, 0]) == pytest.approx(1)
        low, high = cumulative(fit.density, curve[[0, -1], 0])
        assert integrate.trapezoid(curve[:, 1], curve[:, 0]) == pytest.approx(high - low, abs=0.005)


def test_a_category_has_its_shares_beside_the_smoothed_probabilities():
    spec = ModelSpec(model="naive-bayes", categorical=("x1",))
    analysis = analyse(table(np.array([[0.0], [0], [0], [1], [1], [1]]), list("aaaabb"), spec))
    observed, fitted = model_chart(analysis, "fit", [], None).panels[0].series
    assert observed.points[1::4, 1] == pytest.approx([3 / 4, 1 / 4])
    assert fitted.points[1::4, 1] == pytest.approx([4 / 6, 2 / 6])


def test_a_transformed_column_is_shown_as_it_is_modelled():
    X = with_second_class(NORMAL).document.dataset.values
    fit = marginals_of(analyse(table(np.exp(X), LABELS, ModelSpec(transform={"x2": "log"})))).made_from("x2")
    assert fit.classes[1].values == pytest.approx(NORMAL)


def test_a_model_without_a_density_says_so():
    analysis = with_second_class(NORMAL, model="logistic")
    assert "has no density" in fit_page_of(analysis, "").parts[1].text
    with pytest.raises(Refusal, match="has no density"):
        model_chart(analysis, "fit", [], None)


def test_a_class_has_its_own_correlations_and_a_screen_reader_gets_the_highest():
    X, y = clouds(60, 5, 2)
    analysis = analyse(table(X, y, ModelSpec(shared=False)))
    chart = model_chart(analysis, "correlations", [], analysis.model.classes[1])
    expected = np.corrcoef(X[y == np.unique(y)[1]].T)
    assert chart.heat.correlations == pytest.approx(expected)
    assert f"{(expected - np.eye(5)).max():.2f}" in chart_description(chart)


@pytest.mark.parametrize(("features", "settings", "maps"), [(5, {}, 1), (4, {}, 0), (5, {"covariance": "diagonal"}, 0)])
def test_only_a_wide_covariance_with_correlations_has_a_map(features, settings, maps):
    assert len(wide_covariances(analyse(table(*clouds(60, features), ModelSpec(**settings))).model)) == maps


def test_python_draws_a_panel_for_each_class_and_a_heat_map():
    data = Dataset.from_arrays(*clouds(60))
    model = api.fit(data)
    assert len(api.plot(model, data, Figure().add_subplot(), chart="fit", axes="x2").child_axes) == 3
    heat = api.plot(model, data, Figure().add_subplot(), chart="correlations").images[0].get_array()
    assert heat.shape[:2] == (3, 3)


def test_the_command_draws_the_fit(genclf, tmp_path):
    code, _out, _err = genclf("plot", "example:wine", "--chart", "fit", "--axes", "ash", "-o", tmp_path / "fit.svg")
    assert code == 0
    assert "The fit of ash" in (tmp_path / "fit.svg").read_text("utf-8")
