"""Stepwise selection of features."""

import json

import numpy as np
import pytest

import genclf as face
from core import Dataset, ModelSpec, fit
from tests.making import as_csv, clouds, wilks


@pytest.mark.parametrize(("rows", "features", "seed"), [(80, 8, 0), (80, 8, 5), (24, 130, 1)])
def test_stepwise_selection_takes_the_steps_that_determinants_give(rows, features, seed):
    X, y = clouds(rows, features, 3, seed)
    inside, expected = [], []

    def partial(j, others):
        before = wilks(X, y, others) if others else 1
        return (before / wilks(X, y, [*others, j]) - 1) * (rows - 3 - len(others)) / 2

    while True:
        leaving = {j: partial(j, [i for i in inside if i != j]) for j in inside}
        entering = {j: partial(j, inside) for j in range(features) if j not in inside}
        if leaving and min(leaving.values()) < 2.71:
            inside.remove(j := min(leaving, key=leaving.get))
        elif entering and len(inside) < (rows - 3) // 2 and max(entering.values()) >= 3.84:
            inside.append(j := max(entering, key=entering.get))
        else:
            break
        expected.append((j, pytest.approx((leaving | entering)[j]), pytest.approx(wilks(X, y, inside))))
    model = fit(Dataset.from_arrays(X, y), ModelSpec(stepwise=True))
    assert [(move.feature, move.f, move.wilks) for move in model.selection.moves] == expected
    assert model.features == tuple(f"x{j + 1}" for j in sorted(inside))


def test_if_no_feature_enters_the_priors_decide(genclf, tmp_path):
    X, y = np.tile([[0.0, 1, 5], [1, 0, 7], [2, 2, 6]], (5, 1)), np.repeat([0, 1], [6, 9])
    data, saved = as_csv(tmp_path / "t.csv", X, y), tmp_path / "m.json"
    code, out, _ = genclf("fit", data, "--stepwise", "--model", "logistic", "--json", "-o", saved, "--statistics")
    assert (code, json.loads(out)["features"]) == (0, [])
    assert face.load_model(saved).posterior([[9.0]]) == pytest.approx(np.array([[0.4, 0.6]]))
    for suffix in ("html", "tex", "csv", "py"):
        assert genclf("fit", data, "--stepwise", "-o", tmp_path / f"m.{suffix}")[0] == 0
