"""Mixtures of Gaussians, fitted by EM."""

import json
import runpy
from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import make_moons
from sklearn.mixture import GaussianMixture

from core import Dataset, ModelSpec, fit
from core.analysis.analysis import analyse
from core.analysis.document import View
from core.content.elements import Grid
from core.explanations.pages.probe import probe_content
from core.explanations.pages.working import derivation
from core.files.export.parameters import parameter_rows
from core.files.export.python import python_module
from core.files.saved.model import load_model, model_json, model_report
from core.fitting.em import em_steps, fit_from
from core.fitting.fit import fits_in_a_frame
from core.fitting.prepare import prepare
from core.fitting.spec import uses_em
from core.notices import Refusal
from tests.making import clouds, drawing, table

FORMS = [(shape, shared) for shape in ("full", "diagonal", "spherical") for shared in (False, True)]


def clumps(sizes=((40, 30, 20), (50, 25)), features=2, seed=0, apart=7.0, skew=0.15):
    """For each class, clumps of these sizes."""
    random = np.random.default_rng(seed)
    X, y = [], []
    for k, own in enumerate(sizes):
        for m, size in enumerate(own):
            shape = np.eye(features) + random.normal(0, skew, (features, features))
            centre = apart * np.resize([m, k + m % 2], features)
            X.append(random.standard_normal((size, features)) @ shape + centre)
            y += ["ab"[k]] * size
    return np.vstack(X), np.array(y)


def mixture(X, y, **settings):
    return fit(Dataset.from_arrays(X, y), ModelSpec(model="mixture", **settings))


def sizes(model):
    return [len(density.normals) for density in model.bayes.densities]


def codes(model):
    return {notice.code for notice in model.notices}


@pytest.mark.parametrize("features", [1, 2, 4])
@pytest.mark.parametrize(("shape", "theirs"), [("full", "full"), ("diagonal", "diag"), ("spherical", "spherical")])
def test_the_likelihood_is_that_of_scikit_learns_best_start(shape, theirs, features):
    X, y = clumps(features=features, apart=5)
    model = mixture(X, y, components={"a": 3, "b": 2}, covariance=shape)
    for k, (name, size) in enumerate([("a", 3), ("b", 2)]):
        peer = GaussianMixture(size, covariance_type=theirs, n_init=3, tol=1e-10, reg_covar=0, random_state=0)
        peer.fit(X[y == name])
        assert model.log_likelihoods[k] == pytest.approx(peer.score_samples(X[y == name]).sum(), abs=1e-3)
        assert model.bayes.densities[k].weights == pytest.approx(np.sort(peer.weights_)[::-1], abs=1e-3)


def test_a_shared_covariance_pools_every_component_of_every_class():
    X, y = clumps(apart=30)
    parts = np.split(X, np.cumsum([40, 30, 20, 50]))
    pooled = sum(len(part) * np.cov(part.T, ddof=0) for part in parts) / len(X)
    model = mixture(X, y, components={"a": 3, "b": 2}, shared=True)
    for density in model.bayes.densities:
        for normal in density.normals:
            assert normal.covariance.matrix == pytest.approx(pooled)
    assert model.parameter_count == 5 * 2 + 3 + 3 + 1


@pytest.mark.parametrize(("shape", "shared"), FORMS)
def test_one_component_is_the_gaussian_model(shape, shared):
    X, y = clouds()
    gaussian = fit(Dataset.from_arrays(X, y), ModelSpec(covariance=shape, shared=shared))
    model = mixture(X, y, components=1, covariance=shape, shared=shared)
    assert model.posterior(X) == pytest.approx(gaussian.posterior(X))
    assert model.parameter_count == gaussian.parameter_count


@pytest.mark.parametrize(("shape", "shared"), FORMS)
def test_bic_finds_each_classs_clumps(shape, shared):
    assert sizes(mixture(*clumps(apart=12, skew=0), components="auto", covariance=shape, shared=shared)) == [3, 2]


def test_a_mixture_separates_the_moons():
    X, y = make_moons(200, noise=0.08, random_state=0)
    assert (mixture(X, y, components=3).predict(X) == y).all()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("shape", "shared"), FORMS[:4])
def test_neither_order_nor_units_change_a_mixture(shape, shared, seed):
    X, y = clouds(150, 2 + seed % 3, 2, seed)
    random = np.random.default_rng(seed)
    order, units = random.permutation(len(X)), 10.0 ** random.uniform(-6, 6, X.shape[1])
    settings = {"components": 2 + seed % 2, "covariance": shape, "shared": shared}
    moved = (X + 100) * units
    expected = mixture(X, y, **settings).posterior(X)
    assert mixture(moved[order], y[order], **settings).posterior(moved) == pytest.approx(expected, abs=1e-3)


def test_a_large_offset_changes_nothing():
    X, y = clumps()
    assert mixture(X + 1e9, y).posterior(X + 1e9) == pytest.approx(mixture(X, y).posterior(X), abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("shape", "shared"), FORMS)
def test_em_climbs_from_a_poor_start_to_the_fit_and_never_falls(shape, shared, seed):
    X, y = clumps(((60, 50), (50, 40)), 2 + seed % 2, seed, apart=4)
    dataset, spec = Dataset.from_arrays(X, y), ModelSpec(model="mixture", covariance=shape, shared=shared)
    steps = em_steps(dataset, spec)
    totals = [step.log_likelihood for step in steps]
    assert 2 < len(steps) <= 200
    assert all(now.log_likelihood > before.log_likelihood for before, now in pairwise(steps) if now.move == "em")
    assert totals[0] < totals[-1] - 10
    assert np.array_equal(steps[-1].model.posterior(X), fit(dataset, spec).posterior(X))


@pytest.mark.parametrize("components", [2, 3, "auto"])
def test_the_steps_that_are_played_start_from_one_gaussian_and_follow_the_equations_of_em(components):
    X, y = clumps(((60, 50, 40), (50, 40, 40)), apart=4)
    steps = em_steps(Dataset.from_arrays(X, y), ModelSpec(model="mixture", components=components))
    own = X[y == "a"]
    (start,) = steps[0].model.bayes.densities[0].normals
    assert start.mean == pytest.approx(own.mean(axis=0))
    assert [step.move for step in steps[1:4]] == ["cut", "em", "em"]
    for before, after in pairwise(step.model.bayes.densities[0] for step in steps[1:4]):
        joint = np.array(
            [w * multivariate_normal(n.mean, n.covariance.matrix).pdf(own) for w, n in before.components()]
        )
        shares = joint / joint.sum(axis=0)
        means = shares @ own / shares.sum(axis=1, keepdims=True)
        np.testing.assert_allclose([normal.mean for normal in after.normals], means)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("components", [3, {"a": 1, "b": 3}, "auto"], ids=str)
def test_the_steps_of_the_search_end_at_the_fit(components, shared):
    X, y = clumps(((60, 50), (50, 40, 40)), apart=4)
    dataset = Dataset.from_arrays(X, y)
    model = fit(dataset, ModelSpec(model="mixture", components=components, shared=shared))
    _move, last = model.classifier.search_steps(prepare(dataset, model.spec)[1])[-1]
    np.testing.assert_allclose(last.log_densities(X), model.classifier.log_densities(X), atol=1e-9)


def test_a_quick_fit_follows_a_moved_point():
    X, y = clumps()
    spec = ModelSpec(model="mixture", components={"a": 3, "b": 2})
    start = fit(Dataset.from_arrays(X, y), spec)
    X[0] += 2
    moved = Dataset.from_arrays(X, y)
    assert fit_from(moved, spec, start).log_likelihood == pytest.approx(fit(moved, spec).log_likelihood, abs=1e-3)
    assert sizes(fit_from(moved, spec.changed(components=1), start)) == [1, 1]
    assert uses_em(spec)
    assert not uses_em(ModelSpec())


def test_no_needle_through_three_points_wins():
    X, y = clumps(((30, 30), (30, 30)), apart=4)
    X[:3] = [[-4, 0], [-4.1, 0.1], [-4.2, 0.2 + 1e-5]]
    density = mixture(X, y).bayes.densities[0]
    assert min(np.linalg.eigvalsh(normal.covariance.matrix)[0] for normal in density.normals) > 0.05


def test_a_small_component_gets_an_imaginary_point_and_a_healthy_one_its_exact_estimate():
    many, few = np.random.default_rng(0).normal(0, 0.5, (8, 2)), np.array([[30.0, 30], [31, 30], [30, 32]])
    model = analyse(drawing([*many, *few], [(5, -5)], model="mixture")).model
    healthy, small = model.bayes.densities[0].normals
    assert healthy.covariance.matrix == pytest.approx(np.cov(many.T, ddof=0))
    assert small.covariance.matrix == pytest.approx((3 * np.cov(few.T, ddof=0) + 4 * np.eye(2)) / 4)
    assert {"small-component", "dropped-component", "flat-class"} <= codes(model)


@pytest.mark.parametrize(("shape", "shared"), FORMS)
@pytest.mark.parametrize("components", [3, "auto"])
@pytest.mark.parametrize(
    "points",
    [[(0, 0)], [(1, 1)] * 20, [(0, 0), (1, 1)] * 10, [(t / 7, t / 3) for t in range(20)], [(t, 0) for t in range(9)]],
    ids=["one point", "duplicates", "two places", "a line", "a level line"],
)
def test_every_stage_of_a_drawing_has_a_model(points, components, shape, shared):
    others = np.array(points) + np.array([-9.0, 9.0])
    document = drawing(points, others, model="mixture", components=components, covariance=shape, shared=shared)
    model = analyse(document).model
    assert list(model.predict([points[0], others[0]])) == ["1", "2"]
    assert np.isfinite([step.log_likelihood for step in em_steps(document.dataset, document.spec)]).all()


def test_a_missing_feature_is_integrated_out():
    model = mixture(*clumps())
    joints = [
        prior * sum(w * multivariate_normal(n.mean[1], n.covariance.matrix[1, 1]).pdf(4) for w, n in own.components())
        for prior, own in zip(model.bayes.priors, model.bayes.densities, strict=True)
    ]
    assert model.posterior([[np.nan, 4]])[0] == pytest.approx(np.array(joints) / sum(joints))
    assert model.posterior([[1e200, -1e200]]).sum() == pytest.approx(1)


def test_samples_and_the_report_have_the_mean_and_covariance_of_the_rows():
    X, y = clumps()
    model, own = mixture(X, y), X[y == "a"]
    drawn = model.bayes.densities[0].sample(50_000, np.random.default_rng(0))
    assert np.cov(drawn.T) == pytest.approx(np.cov(own.T, ddof=0), abs=0.5)
    entry = model_report(model, [], {})["classes"][0]
    assert entry["mean"] == pytest.approx(own.mean(axis=0))
    assert entry["covariance"] == pytest.approx(np.cov(own.T, ddof=0))


def test_many_rows_give_the_estimates_of_separate_clumps():
    X, y = clumps(((9000, 3000), (50, 30)), 3, apart=30)
    heavy = mixture(X, y).bayes.densities[0].normals[0]
    assert heavy.covariance.matrix == pytest.approx(np.cov(X[:9000].T, ddof=0))


def test_too_many_features_are_refused():
    with pytest.raises(Refusal, match="at most 100 features"):
        mixture(*clumps(((300,), (300,)), 101))


@pytest.mark.parametrize(("shape", "shared"), FORMS[:3])
def test_a_saved_or_exported_mixture_gives_the_same_answers(shape, shared, tmp_path):
    X, y = clumps(apart=3)
    X = np.column_stack([X, np.full(len(X), 5.0)])
    model = mixture(X, y, covariance=shape, shared=shared)
    X[0, 0] = np.nan
    (tmp_path / "model.json").write_bytes(model_json(model, [], {}))
    (tmp_path / "model.py").write_text(python_module(model, []), encoding="utf-8")
    assert np.array_equal(load_model(tmp_path / "model.json").posterior(X), model.posterior(X))
    assert runpy.run_path(str(tmp_path / "model.py"))["posterior"](X) == pytest.approx(model.posterior(X))
    heavier, lighter = json.loads(model_json(model, [], {}))["classes"][0]["components"]
    assert heavier["weight"] > lighter["weight"]
    assert heavier["mean"][2] == 5
    assert ["weight_1", "a", "", "", heavier["weight"]] in parameter_rows(model_report(model, [], {}))


def test_the_probe_shares_each_likelihood_among_the_components():
    content = probe_content(mixture(*clumps()), np.array([3.0, 3.0]))
    shares = [row[3] for row in [element for element in content if isinstance(element, Grid)][1].rows]
    assert [sum(shares[:2]), sum(shares[2:])] == pytest.approx([1, 1])


def test_the_working_counts_each_components_rows():
    document = table(*clumps(((40, 30), (50, 25)), apart=30), ModelSpec(model="mixture"))
    steps = {step.title: step for step in derivation(analyse(document), View())}
    assert steps["M step"].lines[0].terms[2:7] == pytest.approx((40, "/", 70, "=", 4 / 7))


def test_a_mixture_for_each_of_many_classes_is_too_slow_for_a_click():
    X, spec = np.random.default_rng(0).normal(size=(400, 2)), ModelSpec("mixture", components=3)
    quick = [fits_in_a_frame(Dataset.from_arrays(X, np.arange(400) % classes), spec, 3) for classes in (2, 20)]
    assert quick == [True, False]
