import json

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import gaussian_kde, multivariate_normal, norm
from sklearn.neighbors import KernelDensity as PeerDensity

from core import Dataset, ModelSpec, fit
from core.content.elements import Grid
from core.content.plain import plain_text
from core.explanations.pages.parameters import class_content
from core.explanations.pages.probe import probe_content
from core.explanations.pages.working import derivation
from core.files.saved.model import load_model
from core.notices import Refusal
from core.progress import Cancelled, watched
from tests.making import clouds, drawing, scene_of, table

KERNEL = ModelSpec(model="kernel")
COLUMNS = ModelSpec(model="naive-bayes", kernel=["*"])


def fitted(X, y, spec=KERNEL):
    return fit(Dataset.from_arrays(X, y), spec)


def widths(rows, bandwidth=1.0):
    return bandwidth * rows.std(axis=0, ddof=1) * len(rows) ** (-1 / (rows.shape[1] + 4))


def by_scipy(rows, h, queries):
    return logsumexp(norm.logpdf(queries[:, None], rows, h).sum(axis=2), axis=1) - np.log(len(rows))


def test_the_density_is_scikit_learns_on_features_scaled_by_their_bandwidths():
    X, y = clouds()
    model = fitted(X, y)
    for k, name in enumerate(np.unique(y)):
        h = widths(X[y == name])
        peer = PeerDensity(bandwidth=1, leaf_size=200).fit(X[y == name] / h).score_samples(X / h) - np.log(h).sum()
        assert model.bayes.log_densities(X)[:, k] == pytest.approx(peer)
        assert model.log_likelihoods[k] == pytest.approx(peer[y == name].sum())


@pytest.mark.parametrize("bandwidth", [1e-5, 0.05, 1, 20])
def test_spikes_and_blurs_are_right_on_the_rows_and_far_from_them(bandwidth):
    X, y = clouds(rows=900)
    model, queries = fitted(X, y, KERNEL.changed(bandwidth=bandwidth)), np.vstack([X, X[:9] * 1e4])
    expected = [by_scipy(X[y == name], widths(X[y == name], bandwidth), queries) for name in np.unique(y)]
    assert pytest.approx(np.array(expected), rel=1e-8, abs=1e-7) == model.bayes.log_densities(queries).T


def test_the_wider_class_wins_even_where_squares_overflow():
    model = fitted([[-1], [1], [-5], [5]], list("aabb"))
    assert model.predict([[1e200], [-1e300], [0]]).tolist() == ["b", "b", "a"]


def test_a_kernel_column_is_scipys_kde_of_the_values_present():
    X, y = clouds()
    X = X.round(1)
    X[::7, 1] = np.nan
    model = fitted(X, y, COLUMNS)
    for k, name in enumerate(np.unique(y)):
        expected = np.zeros(len(X))
        for column in X.T:
            present = ~np.isnan(column)
            expected[present] += gaussian_kde(column[present & (y == name)]).logpdf(column[present])
        assert model.bayes.log_densities(X)[:, k] == pytest.approx(expected)
        assert model.log_likelihoods[k] == pytest.approx(expected[y == name].sum())


def test_a_class_without_values_in_a_kernel_column_borrows_the_whole_column():
    model = fitted([[0, 1], [1, 2], [2, 4], [3, np.nan], [5, np.nan]], list("aaabb"), COLUMNS)
    assert model.posterior([[np.nan, 3]])[0] == pytest.approx([0.6, 0.4])
    assert "no-values" in [notice.code for notice in model.notices]


def test_a_gap_is_integrated_out_with_the_same_bandwidths():
    X, y = clouds()
    logs = fitted(X, y).bayes.log_densities(np.array([[0.3, np.nan, 1.0]]))[0]
    own = [X[y == name] for name in np.unique(y)]
    assert logs == pytest.approx([by_scipy(rows[:, ::2], widths(rows)[::2], np.array([[0.3, 1.0]]))[0] for rows in own])


@pytest.mark.parametrize("spec", [KERNEL, COLUMNS])
@pytest.mark.parametrize("seed", range(5))
def test_row_order_units_and_offsets_change_no_kernel_model(spec, seed):
    X, y = clouds(seed=seed)
    X[y == y[0], 0] = 0.5  # a flat class too
    random = np.random.default_rng(seed)
    order, units = random.permutation(len(X)), 10.0 ** random.uniform(-9, 9, 3) * random.choice([-1, 1], 3)
    expected = fitted(X, y, spec).posterior(X + 0.1)
    assert fitted(X[order] * units, y[order], spec).posterior((X + 0.1) * units) == pytest.approx(expected, abs=1e-9)
    assert fitted(X + 1e9, y, spec).posterior(X + 0.1 + 1e9) == pytest.approx(expected, abs=1e-4)


def test_one_point_and_duplicates_get_bumps_of_the_drawings_spread():
    model = scene_of(drawing([(1, 1)], [(4, 0)] * 3, model="kernel")).analysis.model
    expected = [norm.logpdf([1, 1], 0, 2).sum(), norm.logpdf([4, 0], 0, 2 * 3 ** (-1 / 6)).sum()]
    assert model.bayes.log_densities(np.zeros((1, 2)))[0] == pytest.approx(expected)
    assert [notice.code for notice in model.notices] == ["flat-class"]


@pytest.mark.parametrize("spec", [KERNEL, COLUMNS])
def test_too_many_rows_are_refused_with_the_limit(spec):
    with pytest.raises(Refusal, match="20,000"):
        fitted(np.arange(20_001.0)[:, None], np.arange(20_001) % 2, spec)


def test_a_bandwidth_too_small_to_square_is_refused():
    with pytest.raises(Refusal, match="bandwidth"):
        fitted(*clouds(), KERNEL.changed(bandwidth=1e-200))


def test_a_long_sum_can_be_cancelled_part_way():
    X, y = clouds(rows=900)
    density = fitted(X, y).bayes.densities[0]

    def cancel(done):
        if done > 0.3:
            raise Cancelled

    with watched(cancel), pytest.raises(Cancelled):
        density.log_pdf(X + 1)


def test_samples_have_the_rows_variance_and_the_bumps():
    X, y = clouds()
    rows = X[y == np.unique(y)[0]]
    drawn = fitted(X, y).bayes.densities[0].sample(40_000, np.random.default_rng(0))
    assert drawn.var(axis=0) == pytest.approx(rows.var(axis=0) + widths(rows) ** 2, rel=0.04)


@pytest.mark.parametrize("spec", [KERNEL, COLUMNS])
def test_a_saved_model_answers_alike_and_reports_its_bandwidths(spec, tmp_path):
    X, y = clouds()
    model, rows = fitted(X, y, spec), X[y == np.unique(y)[0]]
    model.save(tmp_path / "model.json", with_rows=True)
    assert load_model(tmp_path / "model.json").posterior(X) == pytest.approx(model.posterior(X))
    entry = json.loads((tmp_path / "model.json").read_text())["classes"][0]
    assert entry["bandwidths"] == pytest.approx(
        widths(rows) if spec is KERNEL else [widths(c[:, None])[0] for c in rows.T]
    )
    assert "centres" not in entry


def test_the_probe_and_the_working_show_the_bumps():
    scene = scene_of(drawing([(-1, 0), (1, 0)], [(5, 5)], model="kernel"))
    assert plain_text(probe_content(scene.analysis.model, np.zeros(2))).count(" 0.500000 ") == 2
    assert "A bump on every row" in [step.title for step in derivation(scene.analysis, scene.view)]


def test_fishers_plane_has_the_projected_bumps():
    X, y = clouds(features=4)
    scene, rows = scene_of(table(X, y, KERNEL), fisher=True), X[y == np.unique(y)[0]]
    P = scene.plane.projection.directions
    heights = multivariate_normal([0.2, 0.4], P.T * widths(rows) ** 2 @ P).pdf(scene.plane.locate(rows))
    assert scene.surface.at(np.array([[0.2, 0.4]]), density=True)[0, 0] == pytest.approx(np.log(heights.mean()))


@pytest.mark.parametrize("zoom", [0.01, 1, 30])
@pytest.mark.parametrize("fisher", [False, True])
@pytest.mark.parametrize(
    "spec",
    [
        *(KERNEL.changed(bandwidth=bandwidth) for bandwidth in (1e-7, 0.05, 0.3, 1, 20)),
        COLUMNS.changed(bandwidth=0.2),
        COLUMNS.changed(kernel=["x1"]),
        ModelSpec(model="mixture", components=3),
    ],
    ids=repr,
)
def test_the_map_is_within_a_colour_step_of_the_posterior(spec, fisher, zoom):
    X, y = clouds(classes=2)
    scene = scene_of(table(X + 1e6, y, spec), fisher=fisher)
    if scene.surface is None:
        assert "has no map on this plane" in scene.caption
        assert spec.model == "naive-bayes"
        return
    viewport = scene.viewport(200, 150).zoomed(np.array([100, 75]), zoom)
    shown = scene.surface.raster(viewport, lambda s: s[:1] - s[1:], lambda z: 0.5 + np.tanh(z[0] / 2) / 2, np.log(508))
    places = viewport.to_plane(np.stack(np.meshgrid(np.arange(200), np.arange(150)), -1).reshape(-1, 2) + 0.5)
    steps = abs(shown[:150, :200].ravel() - softmax(scene.surface.at(places), axis=1)[:, 0]) * 254
    assert steps.max() < 1


def test_the_boundary_between_two_single_points_is_their_bisector():
    scene = scene_of(drawing([(-3, -3)], [(3, 3)], model="kernel"))
    (line,) = scene.boundary(scene.viewport(400, 300))
    assert line.sum(axis=1) == pytest.approx(0, abs=1e-3)


def test_the_widths_of_many_classes_are_listed_downwards():
    model = fit(Dataset.from_arrays(*clouds(features=2, classes=6)), ModelSpec("kernel"))
    (grid,) = (element for element in class_content(model, model.features, 12) if isinstance(element, Grid))
    assert list(grid.header) == ["Class", *model.features]
    np.testing.assert_array_equal([row[1:] for row in grid.rows], [own.bandwidths for own in model.bayes.densities])
