"""Fits to pictures of 784 pixels in ten classes, against scikit-learn's fastest solver."""

from __future__ import annotations

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.pipeline import make_pipeline

from core import Dataset, Model, ModelSpec, fit
from core.arrays import Floats, Integers

from . import digits
from .measure import Result, medians

SIDE = 28
REACH = 16  # from the centre; the corners beyond it are always blank
STROKES = 30

# Each with scikit-learn's fastest solver, and the least speed-up. docs/performance.md lists the others.
GAUSSIANS: dict[str, tuple[ModelSpec, Any, float]] = {
    "shrunk QDA": (
        ModelSpec(shared=False, shrinkage=0.1),
        QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.1),
        2,
    ),
    "LDA": (ModelSpec(shared=True), LinearDiscriminantAnalysis(solver="lsqr"), 1.5),
    "40 components and QDA": (
        ModelSpec(shared=False, pca=40),
        make_pipeline(PCA(40, svd_solver="covariance_eigh"), QuadraticDiscriminantAnalysis(solver="eigen")),
        1,
    ),
}


def run() -> Iterator[Result]:
    yield from gaussians()
    yield from digits.run()


def pictures(rows: int) -> tuple[Floats, Integers]:
    """Grey levels from 0 to 255, mostly 0. Each of ten classes weighs the same blurred strokes in its own way."""
    random = np.random.default_rng(0)
    places = np.indices((SIDE, SIDE)).reshape(2, -1).T
    centres = random.uniform(5, SIDE - 5, (STROKES, 1, 2))
    strokes = np.exp(-((places - centres) ** 2).sum(axis=2) / 12)
    is_inside = np.hypot(*(places - (SIDE - 1) / 2).T) < REACH

    labels = random.integers(10, size=rows)
    weights = random.normal(0, 0.5, (10, STROKES))[labels] + random.standard_normal((rows, STROKES))
    ink = 120 * weights @ strokes - 30
    ink += 25 * random.standard_normal(ink.shape, np.float32)
    return np.rint(ink.clip(0, 255)) * is_inside, labels


def gaussians() -> Iterator[Result]:
    X, y = pictures(60_000)

    def ours(spec: ModelSpec) -> Model:
        return fit(Dataset.from_arrays(X, y, copy=False), spec)  # the peer does not copy the rows either

    for name, (spec, peer, target) in GAUSSIANS.items():
        theirs = partial(peer.fit, X, y)
        own, other = medians(partial(ours, spec), theirs, repeats=3)
        yield Result(f"`fit`, 60,000 × 784, {name}; scikit-learn", own, other, "ms", target, faster=True)
        own = peak_memory(partial(ours, spec))
        yield Result("its peak memory; scikit-learn's", own, peak_memory(theirs), "MiB", 1, False)


def peak_memory(work: Callable[[], object]) -> float:
    """In MiB: the most that it allocates at one time, through NumPy or Python."""
    tracemalloc.start()
    work()
    _now, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20
