"""The widest data that a mixture is fitted to."""

from ..language import N_
from ..notices import Refusal
from .covariance import Shape

FULL_FEATURES = 100
DIAGONAL_FEATURES = 500


def check_mixture_width(features: int, shape: Shape) -> None:
    if features > (FULL_FEATURES if shape == "full" else DIAGONAL_FEATURES):
        wording = N_(
            "A mixture takes at most {full} features, or {diagonal} with a diagonal covariance, and there are "
            "{count}. Choose fewer features, or the Gaussian model."
        )
        raise Refusal("too-many-features", wording, count=features, full=FULL_FEATURES, diagonal=DIAGONAL_FEATURES)
