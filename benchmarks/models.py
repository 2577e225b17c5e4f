"""`fit` and `posterior` on a million rows, against scikit-learn's fastest solver."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.mixture import GaussianMixture
from sklearn.naive_bayes import GaussianNB

from core import Dataset, Model, ModelSpec, fit

from .measure import Result, clouds, medians

CASES: dict[str, tuple[ModelSpec, list[Any], float, float]] = {
    "LDA": (ModelSpec(), [LinearDiscriminantAnalysis(solver=s) for s in ("svd", "lsqr", "eigen")], 3, 1),
    "QDA": (ModelSpec(shared=False), [QuadraticDiscriminantAnalysis(solver=s) for s in ("svd", "eigen")], 2, 1.5),
    "Gaussian naive Bayes": (ModelSpec(model="naive-bayes"), [GaussianNB()], 3, 1.5),
}


def run() -> Iterator[Result]:
    X, y = clouds(1_000_000, 20, 3)

    def ours(spec: ModelSpec) -> Model:
        return fit(Dataset.from_arrays(X, y), spec)

    for name, (spec, peers, fitting, answering) in CASES.items():
        own, *others = medians(partial(ours, spec), *(partial(peer.fit, X, y) for peer in peers), repeats=11)
        yield Result(f"`fit`, {name}; scikit-learn", own, min(others), "ms", fitting, faster=True)
        own, *others = medians(
            partial(ours(spec).posterior, X), *(partial(peer.predict_proba, X) for peer in peers), repeats=7
        )
        yield Result(f"`posterior`, {name}; scikit-learn", own, min(others), "ms", answering, faster=True)
    yield from mixture()


def mixture() -> Iterator[Result]:
    """Three overlapping clumps in each of two classes."""
    random = np.random.default_rng(0)
    y, clumps = random.integers(2, size=100_000), random.integers(3, size=100_000)
    X = random.standard_normal((100_000, 10)) + random.normal(0, 1, (2, 3, 10))[y, clumps]

    def ours() -> Model:
        return fit(Dataset.from_arrays(X, y), ModelSpec(model="mixture", components=3))

    def theirs() -> list[Any]:
        return [GaussianMixture(3, random_state=0).fit(X[y == k]) for k in range(2)]

    own, other = medians(ours, theirs, repeats=5)
    yield Result("`fit`, mixture of 100,000 × 10; scikit-learn", own, other, "ms", 1, faster=True)
    reached = sum(peer.score_samples(X[y == k]).sum() for k, peer in enumerate(theirs()))
    yield Result("its negative log-likelihood; scikit-learn's", -(ours().log_likelihood or 0), -reached, "", 1, False)
