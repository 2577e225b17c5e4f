"""A notice of one kind is given once."""

import numpy as np

from core import Dataset, ModelSpec
from core.fitting.fit import fit
from tests.making import clouds


def test_many_bernoulli_columns_draw_one_notice_that_lists_them():
    dataset = Dataset.from_arrays(*clouds(30, 40, 2))
    (notice,) = fit(dataset, ModelSpec(model="naive-bayes", bernoulli=dataset.names)).notices
    assert notice.code == "threshold"
    assert notice.message.startswith("x1 is not 0 and 1")
    assert "x2, x3, x4" in notice.message
    assert notice.message.endswith("x31 and 9 more.")


def test_one_notice_says_which_class_lacks_which_column():
    X, y = clouds(30, 3, 2)
    X[y == 0, 1] = np.nan
    X[y == 1, 2] = np.nan
    spec = ModelSpec(model="naive-bayes", features=["x1", "x2", "x3"])
    notices = fit(Dataset.from_arrays(X, y), spec).notices
    (message,) = [notice.message for notice in notices if notice.code == "no-values"]
    assert message.endswith("class 0 in x2, class 1 in x3.")
