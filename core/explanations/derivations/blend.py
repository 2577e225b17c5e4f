"""The steps from the classes' own covariances to the blend that is used: pooling, then shrinkage."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...content.elements import Symbol
from ...language import _
from ...models.covariance import shrunk
from ..notation import SIGMA
from .arithmetic import Values, square_term, times, total
from .normals import Normals
from .steps import DerivationStep, line


def shaped(scatter: Values, shape: str) -> Values:
    return np.full(len(scatter), scatter.sum() / len(scatter)) if shape == "spherical" else scatter


def shared_estimate(normals: Normals) -> Values:
    """Σ before any shrinkage or repair."""
    counts = normals.subject.model.counts
    scatter = total(*map(normals.scatter, range(len(normals.moments.scatters))))
    return shaped(scatter, normals.shape) / max(sum(counts) - len(counts) * normals.ddof, 1)


def blend_steps(normals: Normals) -> Iterator[DerivationStep]:
    subject, gaussian = normals.subject, normals.gaussian
    spec, pooling, shrinkage = subject.model.spec, normals.typed(gaussian.pooling), normals.typed(gaussian.shrinkage)
    shared = shared_estimate(normals)
    if pooling == 1:
        symbols, sigmas = {0: SIGMA}, {0: shared}
    else:
        symbols = {k: subject.notation.sigma(k) for k in subject.shown}
        sigmas = {
            k: shaped(normals.scatter(k), normals.shape) / max(normals.count(k) - normals.ddof, 1)
            for k in subject.shown
        }

    if 0 < pooling < 1:
        lines = [line(Symbol("p"), "=", pooling)]
        for k, own in sigmas.items():
            sigmas[k] = total((1 - pooling) * own, pooling * shared)
            terms = *times(1 - pooling, square_term(own)), "+", *times(pooling, square_term(shared))
            lines.append(line(symbols[k], "←", *terms, "=", square_term(sigmas[k])))
        words = _("Each class's Σ moves a share p of the way to the shared one. At 1 the boundary is straight.")
        yield DerivationStep(_("Pooling"), words, [r"\Sigma_k\leftarrow(1-p)\,\Sigma_k+p\,\Sigma"], lines, "shared")

    if shrinkage > 0:
        if spec.shrinkage == "auto":  # as a fraction it would be far too long
            shrinkage, sigmas = gaussian.shrinkage, {k: sigma.astype(float) for k, sigma in sigmas.items()}
        lines = [line(Symbol("s"), "=", shrinkage)]
        for k, sigma in sigmas.items():
            terms = *times(1 - shrinkage, square_term(sigma)), "+", *times(shrinkage, square_term(np.diagonal(sigma)))
            lines.append(line(symbols[k], "←", *terms, "=", square_term(shrunk(sigma, shrinkage))))
        words = _("The variances stay, and every correlation loses a share s. At 1 the features are independent.")
        if spec.shrinkage == "auto":
            words += " " + _("Ledoit and Wolf's s is the share of the correlations that chance would explain.")
        formula = r"\Sigma\leftarrow(1-s)\,\Sigma+s\,\mathrm{diag}(\Sigma)"
        yield DerivationStep(_("Shrinkage"), words, [formula], lines, "shared")

    if replaced := [k for k in sigmas if gaussian.covariance(k).repaired or spec.by_hand]:
        words, formulas = _("A Gaussian that is set by hand stands in place of its estimate."), []
        if any(gaussian.covariance(k).repaired for k in replaced):
            words = _("A blend of m rows that does not spread in every direction gets one imaginary point of spread r.")
            formulas = [r"\Sigma\leftarrow\frac{m\,\Sigma+\mathrm{diag}(r^2)}{m+1}", r"m=(1-p)\,n_k+p\,N"]
        lines = [line(symbols[k], "=", square_term(normals.sigma(k))) for k in replaced]
        yield DerivationStep(_("The covariance that is used"), words, formulas, lines, "shared")
