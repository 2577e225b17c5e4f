"""Ledoit and Wolf's amount of shrinkage: how much of the sample correlations is likely to be chance."""

import numpy as np

from .training import Training


def ledoit_wolf(training: Training) -> float:
    """With z a row less its class's mean, in standard deviations, and R = Σ z zᵀ / N their correlations:

    shrinkage = (Σ ‖z zᵀ − R‖² / N²) / ‖R − I‖²,  at most 1
    """
    moments = training.moments
    N = moments.counts.sum()
    deviations = np.sqrt(moments.squares.sum(axis=0) / N)
    scales = np.divide(1, deviations, out=np.zeros_like(deviations), where=deviations > 0)
    D = np.count_nonzero(scales)

    if moments.residuals is None:
        products = moments.scatters.sum(axis=0) * scales * scales[:, None]
    else:  # Z Zᵀ has the same norm as Zᵀ Z, and is the smaller
        Z = moments.residuals * scales
        products = Z @ Z.T
    size = ((products / N) ** 2).sum()  # ‖R‖²

    fourth_powers = 0.0  # Σ ‖z‖⁴
    for rows, labels, weights in training.batches():
        lengths = (((rows - moments.means[labels]) * scales) ** 2).sum(axis=1)
        fourth_powers += np.nansum(lengths**2 * (1.0 if weights is None else weights))

    chance, correlation = (fourth_powers / N - size) / N, size - D
    if min(chance, correlation) <= 1e-12 * D:  # either is 0 but for rounding
        return 0.0
    return float(min(chance / correlation, 1.0))
