"""`fit` and `posterior` on a million rows, against scikit-learn's fastest solver."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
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
