"""A dataset's blocks, moments and limits."""

import numpy as np
import pytest

from core import Dataset, Refusal, fit
from core.analysis.document import Document
from core.analysis.edits.data import move_points
from core.analysis.edits.settings import set_spec
from core.data.moments import class_moments
from tests.making import clouds, fitted


def test_an_edit_shares_all_but_one_block():
    before = Document(Dataset.from_arrays(*clouds(20_000, 2)))
    after = move_points(before, np.array([5000]), (0, 1), np.ones(2))
    assert len(set(after.dataset.blocks) - set(before.dataset.blocks)) == 1


def test_wide_data_in_many_blocks_has_numpys_moments():
    X, y = clouds(30_000, 20)
    gaussian = fit(Dataset.from_arrays(X, y), set_spec(Document(), shared=False).spec).bayes
    np.testing.assert_allclose(gaussian.covariance(1).matrix, np.cov(X[y == 1].T, ddof=0), atol=1e-11)


def test_a_dataset_keeps_its_own_copy_and_leaves_the_callers_array_writable():
    X, y = clouds()
    dataset, before = Dataset.from_arrays(X, y), X.copy()
    X += 1
    assert np.array_equal(dataset.values, before)


def test_input_past_a_limit_is_refused():
    with pytest.raises(Refusal, match="256"):
        Dataset.from_arrays(np.zeros((300, 1)), range(300))
    with pytest.raises(Refusal, match="2000"):
        fitted(np.eye(4, 2001), [0, 0, 1, 1], shrinkage=0)
    with pytest.raises(Refusal, match="1 GB"):
        fitted(np.eye(40, 2000), range(40), shared=False)


@pytest.mark.parametrize("classes", [3, 7])  # summed on two threads, and on one
def test_a_table_of_many_blocks_has_the_textbook_moments(classes):
    X, y = clouds(120_000, 20, classes)
    dataset = Dataset.from_arrays(X + 1e6, y)
    assert len(dataset.blocks) > 8 and np.array_equal(dataset.values, X + 1e6)
    scatters = np.array([np.cov(X[y == k].T, ddof=0) * (y == k).sum() for k in range(classes)])
    wanted = {"full": scatters, "pooled": scatters.sum(0)[None], "diagonal": np.diagonal(scatters, axis1=1, axis2=2)}
    for detail, scatter in wanted.items():
        found = class_moments(dataset, detail)
        assert found.scatters == pytest.approx(scatter, abs=1e-11 * scatter.max())
        assert found.means - 1e6 == pytest.approx(np.array([X[y == k].mean(0) for k in range(classes)]), abs=1e-9)
    X[-1, 3] = np.inf
    with pytest.raises(Refusal):
        Dataset.from_arrays(X, y)


@pytest.mark.parametrize(("rows", "width"), [(9, 5), (700, 6), (30_000, 20), (3000, 70)])
def test_rare_classes_gaps_and_rows_without_a_class_leave_the_moments_exact(rows, width):
    random = np.random.default_rng(rows)
    X, y = np.asfortranarray(random.normal(1e3, 1, (rows, width))), random.integers(2, size=rows).astype(float)
    X[:, 1] = 0.1
    y[:5], X[3, 0], X[4, 2] = [0, 1, 2, 3, 0], np.nan, np.nan  # class 2 has one row, and class 3 no complete one
    y[-1] = np.nan
    dataset, complete = Dataset.from_arrays(X, y), ~np.isnan(X).any(axis=1)
    groups = [X[complete & (y == k)] for k in range(3)]
    scatters = np.array([*(np.cov(group.T, ddof=0) * len(group) for group in groups), np.zeros((width, width))])
    wanted = {"full": scatters, "pooled": scatters.sum(0)[None], "diagonal": np.diagonal(scatters, axis1=1, axis2=2)}
    for detail, scatter in wanted.items():
        found = class_moments(dataset, detail)
        assert found.counts.tolist() == [*map(len, groups), 0]
        assert found.means[:3] == pytest.approx(np.array([group.mean(0) for group in groups]), rel=1e-12)
        assert found.scatters == pytest.approx(scatter, abs=1e-12 * scatter.max())
        assert not found.squares[:, 1].any() and (found.means[:3, 1] == 0.1).all()
        assert detail == "diagonal" or np.array_equal(found.scatters, found.scatters.transpose(0, 2, 1))
