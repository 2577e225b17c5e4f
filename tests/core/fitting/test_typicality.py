import numpy as np
import pytest
from scipy import stats

import genclf
from core.analysis.left_out import left_out_typicality
from core.data.dataset import Dataset
from core.fitting.fit import fit
from core.fitting.spec import ModelSpec
from core.models.covariance import Covariance
from core.models.densities.normal import EstimatedNormal
from core.models.tails import chi2_tail, f_tail

LABELS = ["a"] * 6 + ["b"] * 8


def rows(seed=0):
    values = np.random.default_rng(seed).normal(size=(14, 3))
    values[6:] += 3
    return values


def fitted(values, labels=LABELS, **settings):
    return fit(Dataset.from_arrays(values, labels), ModelSpec(**settings))


@pytest.mark.parametrize("shared", [True, False])
def test_typicality_is_uniform_for_new_rows_of_a_gaussian_even_after_a_fit_to_few(shared):
    random = np.random.default_rng(1)
    chances = []
    for seed in range(120):
        new = random.normal(size=(2, 3))
        new[1, 0] = np.nan
        chances.append(fitted(rows(seed), shared=shared).class_typicality_of(new)[:, 0])
    for of_one_kind in np.transpose(chances):
        assert stats.kstest(of_one_kind, "uniform").pvalue > 0.01


@pytest.mark.parametrize("estimator", ["ml", "unbiased", "predictive"])
@pytest.mark.parametrize("shared", [True, False])
def test_the_closed_form_equals_a_fit_without_the_row(shared, estimator):
    values = rows()
    dataset = Dataset.from_arrays(values, LABELS)
    found = left_out_typicality(fit(dataset, ModelSpec(shared=shared, estimator=estimator)), dataset)
    for i, k in [(2, 0), (9, 1)]:
        without = fitted(np.delete(values, i, axis=0), LABELS[:i] + LABELS[i + 1 :], shared=shared)
        assert found.typicality[i] == pytest.approx(without.class_typicality(values[[i]])[0, k])
        assert found.squares[i] == pytest.approx(without.yardsticks[k].squared_distances(values[[i]])[0])


@pytest.mark.parametrize("settings", [{}, {"shrinkage": 0.3}, {"model": "naive-bayes"}])
def test_a_mistyped_training_row_is_the_least_typical(settings):
    values = rows()
    values[8, 1] *= 100
    dataset = Dataset.from_arrays(values, LABELS)
    assert left_out_typicality(fit(dataset, ModelSpec(**settings)), dataset).outlying[0] == 8


def test_the_rarest_category_is_as_typical_as_it_is_frequent():
    values = np.array([[0.0]] * 9 + [[1.0]] * 5)
    model = fitted(values, ["a"] * 10 + ["b"] * 4, model="naive-bayes", categorical=["x1"], alpha=0)
    assert model.class_typicality([[0], [1]])[:, 0] == pytest.approx([1, 0.1], abs=0.01)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"shared": False},
        {"shrinkage": "auto"},
        {"pooling": 0.5},
        {"estimator": "predictive"},
        {"model": "naive-bayes"},
        {"model": "mixture"},
        {"model": "kernel"},
    ],
)
def test_a_saved_model_gives_the_same_typicality(settings, tmp_path):
    model = fitted(rows(), **settings)
    model.save(tmp_path / "model.json", with_rows=True)
    new = [[0.5, 0, 1], [np.nan, 2, 3], [1e200, 0, 0]]
    assert genclf.load_model(tmp_path / "model.json").typicality(new) == pytest.approx(model.typicality(new))
    assert model.typicality(new)[2] == 0


def test_rows_like_no_class_are_declined_in_every_kind_of_evaluation():
    values = rows()
    values[8, 1] *= 100
    spec = ModelSpec(none_below=1e-6, loss=[[0, 1], [5, 0]])
    data = Dataset.from_arrays(values, LABELS)
    left_out = genclf.evaluate(data, spec, "loo")
    assert left_out.rejected == 1 and left_out.confusion[1, 2] == 1
    tested = genclf.evaluate(Dataset.from_arrays(rows(), LABELS), spec, test=data)
    assert (tested.rejected, tested.errors, tested.mean_loss) == (1, 0, pytest.approx(5 / 14))


@pytest.mark.parametrize("df", [1, 2, 5, 784])
def test_the_tails_are_scipys(df):
    statistics = np.array([0, *np.geomspace(1e-6, 1e3, 200), np.inf])
    assert chi2_tail(df, statistics * df) == pytest.approx(stats.chi2.sf(statistics * df, df), rel=1e-9, abs=1e-200)
    for other in (1, 4, 97, 100_000):
        assert f_tail(df, other, statistics) == pytest.approx(stats.f.sf(statistics, df, other), rel=1e-8, abs=1e-100)


@pytest.mark.parametrize(("D", "n"), [(1, 2), (1, 500), (2, 3), (5, 40), (30, 100_000)])
def test_hotellings_tail_is_never_under_half_of_chi_squareds(D, n):
    """The notice of outlying rows passes over every row that this bound clears."""
    squares = np.geomspace(1e-3, 1e3, 50)
    normal = EstimatedNormal(np.zeros(D), Covariance(np.eye(D)), n, n - 1)
    assert (normal.tail_beyond(squares, D) >= stats.chi2.sf(squares, D) / 2).all()
