"""A model's own fit, with a refusal in words where it passes one of its limits."""

from ..language import N_
from ..models.classifier import Classifier, MixtureTooWide, TooManyBumps, UnusableBandwidth
from ..notices import Refusal
from .training_set import TrainingSet


def estimated(training: TrainingSet) -> Classifier:
    try:
        return training.spec.classifier.fit(training)
    except TooManyBumps as error:
        wording = N_(
            "Kernels compare every row with every other, so the limit is {limit} rows (features: {count}), and "
            "there are {rows}. Use a sample of the rows, or a mixture."
        )
        raise Refusal("too-many-rows", wording, limit=error.limit, count=error.features, rows=error.rows) from None
    except UnusableBandwidth as error:
        wording = N_("With a bandwidth of {value} the bumps are too narrow or too wide to compute. Try one nearer 1.")
        raise Refusal("bad-setting", wording, value=error.bandwidth) from None
    except MixtureTooWide as error:
        wording = N_(
            "A mixture takes at most {full} features, or {diagonal} with a diagonal covariance, and there are "
            "{count}. Choose fewer features, or the Gaussian model."
        )
        raise Refusal(
            "too-many-features", wording, count=error.features, full=error.full_limit, diagonal=error.diagonal_limit
        ) from None
