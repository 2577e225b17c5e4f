"""Logistic regression and the ranking, on the handwritten digits. They are rows of the part `wide`."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from core import Dataset, Model, ModelSpec, fit
from core.arrays import Floats, Integers

from .measure import Result, medians, seconds

DIGITS = Path(__file__).parents[1] / "resources" / "examples" / "digits.npz"


def run() -> Iterator[Result]:
    with np.load(DIGITS) as arrays:
        X = arrays["pictures"].reshape(-1, 784).astype(float)
        y = arrays["digit"].astype(int)
    yield from logistic(X[::5], y[::5])
    yield ranking("40 components", "example:digits", "--pca", "40")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plain.npz"
        np.savez(path, X=X, y=y)
        yield ranking("a plain table", str(path))


def logistic(X: Floats, y: Integers) -> Iterator[Result]:
    """With λ = 1. A column that is a combination of others would lighten the penalty, so neither side gets one."""
    spec = ModelSpec(model="logistic", l2=1.0)

    def ours() -> Model:
        return fit(Dataset.from_arrays(X, y), spec)

    model = ours()
    combinations = [relation.feature for relation in model.pipeline.dropped if relation.weights]
    independent = X.copy()
    independent[:, combinations] = 0

    def theirs() -> Pipeline:
        return make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cg")).fit(independent, y)

    def loss(posterior: Floats, standardised_weights: Floats) -> float:
        return float(-np.log(posterior[np.arange(len(y)), y]).sum() + 0.5 * (standardised_weights**2).sum())

    own, other = medians(ours, theirs, repeats=5)
    yield Result("`fit`, 1,000 digits, penalised logistic regression; scikit-learn", own, other, "ms", 1, faster=True)

    centre = X.mean(axis=0)
    weights = model.scores(centre + np.diag(X.std(axis=0))) - model.scores(centre[None])
    peer = theirs()
    own = loss(model.posterior(X), weights)
    other = loss(peer.predict_proba(independent), peer[-1].coef_)
    yield Result("its penalised loss; scikit-learn's", own, other, "", 1, faster=False)


def ranking(title: str, table: str, *lda_flags: str) -> Result:
    """Whole processes. The ranking is long, so it runs once, between two runs of LDA."""
    lda = partial(genclf, "fit", table, "--folds", "5", "--shared", *lda_flags)
    before = seconds(lda)
    own = seconds(partial(genclf, "rank", table, "--folds", "5"))
    other = (before + seconds(lda)) / 2
    return Result(f"`genclf rank`, 5,000 digits, {title}; `fit --folds 5` of LDA", own, other, "s", 15, faster=False)


def genclf(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "genclf_gui", *arguments], check=True, capture_output=True)
