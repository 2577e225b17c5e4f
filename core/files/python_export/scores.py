"""The code for a classifier's scores, and for each density that they are made of."""

from __future__ import annotations

from functools import singledispatch

import numpy as np

from ...fitting.factors import Factor
from ...fitting.model import Model
from ...models.bayes import Bayes
from ...models.classifier import Classifier
from ...models.densities.categorical import Categorical
from ...models.densities.density import Density
from ...models.densities.normal import Normal
from ...models.linear import Linear
from ...models.low_rank import LowRank
from .code import Code, no_template


@singledispatch
def scores_code(classifier: Classifier, model: Model) -> Code:
    raise no_template()


@singledispatch
def density_code(density: Density, factor: Factor[Density]) -> Code:
    """ln p(x | C) for every class, up to a term that they have in common. `{x}` stands for the factor's features."""
    raise no_template()


@scores_code.register
def _linear(linear: Linear, model: Model) -> Code:
    constants: dict[str, object] = {"CENTRE": linear.centre, "WEIGHTS": linear.weights, "BIASES": linear.biases}
    return Code("(x - CENTRE) @ WEIGHTS.T + BIASES", constants)


@scores_code.register
def _bayes(bayes: Bayes, model: Model) -> Code:
    terms, constants, functions = ["np.log(PRIORS)"], dict[str, object](PRIORS=bayes.priors), list[str]()
    for at, factor in enumerate(model.kept_factors, 1):
        code, x = density_code(factor.densities[0], factor), "x"
        if len(model.kept_factors) > 1:
            constants[f"FACTOR_{at}"], x = factor.positions, f"x[:, FACTOR_{at}]"
        terms.append(code.expression.format(x=x))
        constants |= code.constants
        functions += code.functions
    return Code(" + ".join(terms), constants, tuple(functions))


_NORMALS = '''
def _log_normals(x):
    """ln p(x | class), up to a term common to the classes. A missing feature is integrated out."""
    result = np.zeros((len(x), len(CLASSES)))
    present = ~np.isnan(x)
    for pattern in np.unique(present, axis=0):
        rows = (present == pattern).all(axis=1)
        centred, means = (x[rows] - MEANS[0])[:, pattern], (MEANS - MEANS[0])[:, pattern]
        for k, mean in enumerate(means):
            covariance = COVARIANCES[k % len(COVARIANCES)]
            if covariance.ndim == 1:  # a diagonal
                root = np.sqrt(covariance[pattern])
                white, centre = centred / root, mean / root
            else:
                lower = np.linalg.cholesky(covariance[pattern][:, pattern])
                root, white, centre = np.diag(lower), np.linalg.solve(lower, centred.T).T, np.linalg.solve(lower, mean)
            if len(COVARIANCES) == 1:  # shared: the quadratic term cancels
                result[rows, k] = white @ centre - centre @ centre / 2
            else:
                result[rows, k] = -((white - centre) ** 2).sum(axis=1) / 2 - np.log(root).sum()
    return result
'''


_LOW_RANK_NORMALS = '''
def _log_normals(x):
    """ln p(x | class), up to a term common to the classes. A missing feature is integrated out.

    A covariance is diag(DIAGONALS[k]) + EIGENVECTORS.T @ diag(WEIGHTS[k]) @ EIGENVECTORS, which Woodbury's identity
    inverts without writing it out.
    """
    result = np.zeros((len(x), len(CLASSES)))
    present = ~np.isnan(x)
    for pattern in np.unique(present, axis=0):
        rows = (present == pattern).all(axis=1)
        centred, means = (x[rows] - MEANS[0])[:, pattern], (MEANS - MEANS[0])[:, pattern]
        for k, mean in enumerate(means):
            if k < len(DIAGONALS):
                root = np.sqrt(DIAGONALS[k][pattern])
                factor = np.sqrt(WEIGHTS[k])[:, None] * EIGENVECTORS[:, pattern] / root
                inner = np.eye(len(factor)) + factor @ factor.T
            shared = len(DIAGONALS) == 1
            scaled = (mean[None] if shared else centred - mean) / root
            solved = scaled - np.linalg.solve(inner, factor @ scaled.T).T @ factor
            if shared:  # the quadratic term cancels
                result[rows, k] = (centred - mean / 2) / root @ solved[0]
            else:
                log_determinant = np.linalg.slogdet(inner)[1] + 2 * np.log(root).sum()
                result[rows, k] = -((scaled * solved).sum(axis=1) + log_determinant) / 2
    return result
'''


@density_code.register(Normal)
def _normal(density: Normal, factor: Factor[Normal]) -> Code:
    shared = all(normal.covariance.equals(density.covariance) for normal in factor.densities)
    sigmas = [normal.covariance for normal in factor.densities[: 1 if shared else None]]
    constants: dict[str, object] = {"MEANS": np.array([normal.mean for normal in factor.densities])}
    if low_rank := [sigma for sigma in sigmas if isinstance(sigma, LowRank)]:
        constants["DIAGONALS"] = np.array([sigma.values for sigma in low_rank])
        constants["WEIGHTS"] = np.array([sigma.weights for sigma in low_rank])
        constants["EIGENVECTORS"] = low_rank[0].residuals
        return Code("_log_normals({x})", constants, (_LOW_RANK_NORMALS,))
    constants["COVARIANCES"] = np.array([sigma.values for sigma in sigmas])
    return Code("_log_normals({x})", constants, (_NORMALS,))


_COUNTED = '''
def _log_counted(x):
    """The sum of ln P(outcome | class) over the columns. A missing value adds nothing."""
    result = np.zeros((len(x), len(CLASSES)))
    for outcomes, table in zip(x.T, PROBABILITIES):
        known = ~np.isnan(outcomes)
        if known.any():
            result[known] += np.log(table)[outcomes[known].astype(int)]
    return result
'''


@density_code.register(Categorical)
def _categorical(density: Categorical, factor: Factor[Categorical]) -> Code:
    by_outcome = np.column_stack([own.probabilities for own in factor.densities])
    tables = [by_outcome[density.outcomes_of(j)].tolist() for j in range(len(factor.columns))]
    return Code("_log_counted({x})", {"PROBABILITIES": tables}, (_COUNTED,))
