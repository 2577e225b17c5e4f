"""Learning from rows without a class."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm
from sklearn.naive_bayes import CategoricalNB

from core import Dataset, ModelSpec, fit
from core.analysis.analysis import analyse
from core.analysis.document import Document, View
from core.explanations.pages.working import derivation
from core.fitting.em import em_steps, fit_from
from core.fitting.prepare import prepare
from tests.making import clouds

SPECS = [
    ModelSpec(unlabelled=True),
    ModelSpec(unlabelled=True, shared=False),
    ModelSpec(unlabelled=True, covariance="spherical", priors="equal"),
    ModelSpec(unlabelled=True, model="naive-bayes"),
    ModelSpec(unlabelled=True, model="mixture", shared=True),
]


def partly_labelled(X, y, kept=60):
    """Only the first rows keep their class."""
    dataset = Dataset.from_arrays(X, y)
    return dataset.with_rows(dataset.values, np.where(np.arange(len(y)) < kept, dataset.labels, -1))


def weights_of(model, X, y, kept=60):
    """1 for a row's own class, or else its posterior."""
    return np.vstack([np.eye(len(model.classes))[y[:kept]], model.posterior(X[kept:])])


def test_rows_of_a_class_that_is_left_out_are_not_taken_for_rows_without_a_class():
    dataset = Dataset.from_arrays([[0], [1], [5], [6], [9], [3]], ["a", "a", "b", "b", "c", None])
    training = prepare(dataset, ModelSpec(classes=["a", "b"]).effective)[1]
    assert training.dataset.values[training.labels() < 0].tolist() == [[3]]


def test_the_gaussians_are_the_weighted_estimates_under_their_own_posteriors():
    X, y = clouds(200)
    model = fit(partly_labelled(X, y), SPECS[1])
    weights = weights_of(model, X, y)
    assert model.bayes.priors == pytest.approx(weights.mean(axis=0), abs=1e-3)
    for normal, own in zip(model.bayes.densities, weights.T, strict=True):
        assert normal.mean == pytest.approx(np.average(X, axis=0, weights=own), abs=2e-3)
        assert normal.covariance.matrix == pytest.approx(np.cov(X.T, aweights=own, ddof=0), abs=5e-3)
    assert model.counts == tuple(np.bincount(y[:60]))


def test_em_maximises_the_joint_likelihood_of_labelled_rows_and_the_evidence_of_the_rest():
    X, y = clouds(200)
    last = em_steps(partly_labelled(X, y), SPECS[1])[-1]
    bayes = last.model.bayes
    densities = np.array([multivariate_normal(own.mean, own.covariance.matrix).pdf(X) for own in bayes.densities]).T
    joints = densities * bayes.priors
    assert last.log_likelihood == pytest.approx(np.log([*joints[range(60), y[:60]], *joints[60:].sum(axis=1)]).sum())
    assert last.model.log_likelihood == pytest.approx(np.log(densities[range(60), y[:60]]).sum())


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("spec", SPECS, ids=repr)
def test_em_climbs_from_the_labelled_fit_and_never_falls(spec, seed):
    X, y = clouds(160, 2, 2, seed)
    dataset = partly_labelled(X, y, 100)
    steps = em_steps(dataset, spec)
    assert (np.diff([step.log_likelihood for step in steps]) > -1e-9).all()
    assert steps[0].model.posterior(X) == pytest.approx(fit(dataset, spec.changed(unlabelled=False)).posterior(X))
    assert np.array_equal(steps[-1].model.posterior(X), fit(dataset, spec).posterior(X))
    assert fit_from(dataset, spec, steps[-1].model).posterior(X) == pytest.approx(
        steps[-1].model.posterior(X), abs=0.01
    )


def test_naive_bayes_counts_shares_of_rows():
    X, y = clouds(200)
    X = np.digitize(X, [-1, 1]).astype(float)
    model = fit(partly_labelled(X, y), SPECS[3].changed(categorical=("x1", "x2", "x3")))
    weights = weights_of(model, X, y)
    peer = CategoricalNB().fit(np.tile(X, (3, 1)), np.repeat(range(3), len(X)), weights.T.reshape(-1))
    assert model.posterior(X) == pytest.approx(peer.predict_proba(X), abs=1e-3)


def test_a_gap_costs_naive_bayes_one_factor_and_a_gaussian_the_row():
    X, y = clouds(200)
    X[100:130, 0] = np.nan
    dataset = partly_labelled(X, y)
    model = fit(dataset, SPECS[3])
    own, present = weights_of(model, X, y)[:, 0], ~np.isnan(X[:, 0])
    expected = [np.average(X[present, 0], weights=own[present]), np.average(X[:, 1], weights=own)]
    assert model.bayes.densities[0].factors[0].mean[:2] == pytest.approx(expected, abs=2e-3)
    gaussian = fit(dataset, SPECS[0])
    assert gaussian.posterior(X) == pytest.approx(fit(dataset.without(np.arange(100, 130)), SPECS[0]).posterior(X))
    assert "30 of 140" in gaussian.notices[-1].message


def test_rows_of_a_class_that_is_left_out_take_no_part():
    X, y = clouds(200)
    dataset = partly_labelled(X, y)
    without = dataset.without(np.flatnonzero(dataset.labels == 2))
    chosen = fit(dataset, SPECS[0].changed(classes=("0", "1")))
    assert chosen.posterior(X) == pytest.approx(fit(without, SPECS[0]).posterior(X))


@pytest.mark.parametrize("features", [3, 80])
def test_automatic_shrinkage_stays_at_its_first_value(features):
    X, y = clouds(60, features)
    dataset, spec = partly_labelled(X, y, 30), ModelSpec(shrinkage="auto")
    amount = fit(dataset, spec).settings_used["shrinkage"]
    model = fit(dataset, spec.changed(unlabelled=True))
    assert model.settings_used["shrinkage"] == amount
    weights = weights_of(model, X, y, 30).T
    pooled = sum(own.sum() * np.cov(X.T, aweights=own, ddof=0) for own in weights) / len(X)
    expected = (1 - amount) * pooled + amount * np.diag(np.diag(pooled))
    assert model.classifier.covariance(0).matrix == pytest.approx(expected, abs=5e-3)


def test_a_mixture_gains_the_components_that_its_labelled_rows_could_not_support():
    clump = norm.ppf(np.linspace(0.02, 0.98, 30))
    X = np.concatenate([[-1.0, 5, 40, 46], clump, clump + 6, clump + 40, clump + 46])[:, None]
    model = fit(partly_labelled(X, np.resize([0, 0, 1, 1], len(X)), 4), ModelSpec(model="mixture", unlabelled=True))
    means = sorted(normal.mean[0] for density in model.bayes.densities for normal in density.normals)
    assert means == pytest.approx([0, 6, 40, 46], abs=0.1)


def test_the_switch_without_such_rows_gets_a_notice():
    assert [notice.code for notice in fit(Dataset.from_arrays(*clouds()), SPECS[0]).notices] == ["no-unlabelled"]


@pytest.mark.parametrize("spec", SPECS, ids=repr)
def test_the_working_adds_up_the_shares_of_every_row_without_a_class(spec):
    dataset = partly_labelled(*clouds(100, 2, 2))
    steps = {step.title: step for step in derivation(analyse(Document(dataset, spec)), View())}
    assert sum(line.terms[4] for line in steps["M step"].lines if "+" in line.terms) == pytest.approx(40)
