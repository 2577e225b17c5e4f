"""The steps from the classes' own covariances to the blend that is used: pooling, then shrinkage."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...content.elements import Matrix, Symbol
from ...data.moments import Moments
from ...language import _
from ...models.covariance import divisor, shrunk
from ...models.gaussian import DDOF, Gaussian
from ..notation import SIGMA, covariance_matrix
from .steps import DerivationStep, Subject, line


def shaped(scatter: Floats, shape: str) -> Floats:
    return np.full(len(scatter), scatter.mean()) if shape == "spherical" else scatter


def shared_estimate(subject: Subject, moments: Moments) -> Floats:
    """Σ before any shrinkage or repair."""
    spec = subject.model.spec
    rows = divisor(moments.counts.sum(), len(moments.counts) * DDOF[spec.estimator])
    return shaped(moments.scatters.sum(axis=0), spec.covariance) / rows


def blend_steps(subject: Subject, gaussian: Gaussian, moments: Moments) -> Iterator[DerivationStep]:
    spec, pooling, shrinkage = subject.model.spec, gaussian.pooling, gaussian.shrinkage
    shared = shared_estimate(subject, moments)
    if pooling == 1:
        symbols, sigmas = {0: SIGMA}, {0: shared}
    else:
        symbols = {k: subject.notation.sigma(k) for k in subject.shown}
        rows = divisor(moments.counts, DDOF[spec.estimator])
        sigmas = {k: shaped(moments.scatters[k], spec.covariance) / rows[k] for k in subject.shown}

    if 0 < pooling < 1:
        lines = [line(Symbol("p"), "=", pooling)]
        for k, own in sigmas.items():
            sigmas[k] = (1 - pooling) * own + pooling * shared
            terms = 1 - pooling, _matrix(own), "+", pooling, _matrix(shared)
            lines.append(line(symbols[k], "←", *terms, "=", _matrix(sigmas[k])))
        words = _("Each class's Σ moves a share p of the way to the shared one. At 1 the boundary is straight.")
        yield DerivationStep(_("Pooling"), words, [r"\Sigma_k\leftarrow(1-p)\,\Sigma_k+p\,\Sigma"], lines)

    if shrinkage > 0:
        lines = [line(Symbol("s"), "=", shrinkage)]
        for k, sigma in sigmas.items():
            terms = 1 - shrinkage, _matrix(sigma), "+", shrinkage, _matrix(np.diagonal(sigma))
            lines.append(line(symbols[k], "←", *terms, "=", _matrix(shrunk(sigma, shrinkage))))
        words = _("The variances stay, and every correlation loses a share s. At 1 the features are independent.")
        if spec.shrinkage == "auto":
            words += " " + _("Ledoit and Wolf's s is the share of the correlations that chance would explain.")
        formula = r"\Sigma\leftarrow(1-s)\,\Sigma+s\,\mathrm{diag}(\Sigma)"
        yield DerivationStep(_("Shrinkage"), words, [formula], lines)

    if replaced := [k for k in sigmas if gaussian.covariance(k).repaired or spec.by_hand]:
        words, formulas = _("A Gaussian that is set by hand stands in place of its estimate."), []
        if any(gaussian.covariance(k).repaired for k in replaced):
            words = _("A blend of m rows that does not spread in every direction gets one imaginary point of spread r.")
            formulas = [r"\Sigma\leftarrow\frac{m\,\Sigma+\mathrm{diag}(r^2)}{m+1}", r"m=(1-p)\,n_k+p\,N"]
        lines = [line(symbols[k], "=", covariance_matrix(gaussian.covariance(k))) for k in replaced]
        yield DerivationStep(_("The covariance that is used"), words, formulas, lines)


def _matrix(values: Floats) -> Matrix:
    return Matrix(values, diagonal=values.ndim == 1)
