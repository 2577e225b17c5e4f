"""A Gaussian that a person chose, rather than one that was estimated."""

from dataclasses import dataclass

from ..language import N_
from ..notices import Refusal


@dataclass(frozen=True)
class GivenGaussian:
    mean: tuple[float, float]
    covariance: tuple[tuple[float, float], tuple[float, float]]

    def __post_init__(self) -> None:
        (a, b), (c, d) = self.covariance
        finite = all(abs(value) < 1e150 for value in (*self.mean, a, b, c, d))
        if not (finite and a > 0 and d > 0 and b == c and b * c < a * d * (1 - 1e-10)):
            wording = N_("A covariance needs positive variances and a correlation strictly between −1 and 1.")
            raise Refusal("bad-setting", wording)
