"""The models on offer. A new one is a subclass of `Classifier` and a place in this list."""

from collections.abc import Mapping
from functools import lru_cache

from .classifier import Classifier
from .decision import COSTS, LOSS, REJECT, SENSITIVITY
from .gaussian import Gaussian
from .kernel import Kernel
from .linear import CodedRegression, LeastSquares
from .logistic import Logistic
from .mixture import GaussianMixture
from .naive_bayes import NaiveBayes
from .options import DERIVED, Option

MODELS: list[type[Classifier]] = [
    Gaussian,
    NaiveBayes,
    GaussianMixture,
    Kernel,
    Logistic,
    LeastSquares,
    CodedRegression,
]


def declared_options() -> Mapping[str, Option]:
    """Every model's options, by name. Models that use one name mean one setting."""
    return _declared_by(tuple(MODELS))


@lru_cache(maxsize=1)
def _declared_by(models: tuple[type[Classifier], ...]) -> Mapping[str, Option]:
    found: dict[str, Option] = {}
    for model in models:
        for option in model.options:
            found.setdefault(option.name, option)
    return found | {option.name: option for option in (LOSS, REJECT, SENSITIVITY, *DERIVED)}


def options_of(model: type[Classifier]) -> list[Option]:
    names = model.settings | {"alpha"} if "priors" in model.settings else model.settings
    own = {option.name for option in model.options}
    if COSTS.name in names | own:  # whatever can weigh its posteriors by costs can do so by losses
        names |= {LOSS.name, REJECT.name, SENSITIVITY.name}
    names -= own
    return [*model.options, *(option for name, option in declared_options().items() if name in names), *DERIVED]
