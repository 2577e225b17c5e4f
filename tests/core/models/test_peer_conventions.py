"""What docs/models.md says of other libraries."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from core import Dataset, ModelSpec, fit
from tests.making import clouds


@pytest.mark.parametrize(("solver", "agrees"), [("svd", True), ("lsqr", False), ("eigen", False)])
def test_with_given_priors_only_scikit_learns_svd_solver_agrees(solver, agrees):
    X, y = clouds()
    ours = fit(Dataset.from_arrays(X, y), ModelSpec(priors={"0": 0.6, "1": 0.3, "2": 0.1})).posterior(X)
    theirs = LinearDiscriminantAnalysis(solver=solver, priors=[0.6, 0.3, 0.1]).fit(X, y).predict_proba(X)
    difference = np.abs(ours - theirs).max()
    assert difference < 1e-12 if agrees else difference > 0.1
