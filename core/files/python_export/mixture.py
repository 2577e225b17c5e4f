"""The code for a mixture's density."""

from __future__ import annotations

import numpy as np

from ...fitting.factors import Factor
from ...models.densities.mixture import Mixture
from .code import Code
from .scores import density_code

_MIXTURES = '''
def _log_mixtures(x):
    """ln p(x | class), up to a term common to the classes. A missing feature is integrated out."""
    result = np.full((len(x), len(CLASSES)), -np.inf)
    present = ~np.isnan(x)
    for pattern in np.unique(present, axis=0):
        rows = (present == pattern).all(axis=1)
        centred, means = (x[rows] - MEANS[0])[:, pattern], (MEANS - MEANS[0])[:, pattern]
        for m, (k, weight, mean) in enumerate(zip(COMPONENT_CLASSES, WEIGHTS, means)):
            covariance = COVARIANCES[m % len(COVARIANCES)]
            if covariance.ndim == 1:  # a diagonal
                covariance = np.diag(covariance)
            lower = np.linalg.cholesky(covariance[pattern][:, pattern])
            white, centre = np.linalg.solve(lower, centred.T).T, np.linalg.solve(lower, mean)
            if len(COVARIANCES) == 1:  # shared: the quadratic term cancels
                term = white @ centre - centre @ centre / 2
            else:
                term = -((white - centre) ** 2).sum(axis=1) / 2 - np.log(np.diag(lower)).sum()
            result[rows, k] = np.logaddexp(result[rows, k], np.log(weight) + term)
    return result
'''


@density_code.register(Mixture)
def _python_code(density: Mixture, factor: Factor[Mixture]) -> Code:
    normals = [normal for mixture in factor.densities for normal in mixture.normals]
    shared = all(normal.covariance.equals(normals[0].covariance) for normal in normals)
    constants: dict[str, object] = {
        "COMPONENT_CLASSES": [k for k, mixture in enumerate(factor.densities) for _ in mixture.normals],
        "WEIGHTS": np.concatenate([mixture.weights for mixture in factor.densities]),
        "MEANS": np.array([normal.mean for normal in normals]),
        "COVARIANCES": np.array([normal.covariance.values for normal in normals[: 1 if shared else None]]),
    }
    return Code("_log_mixtures({x})", constants, (_MIXTURES,))
