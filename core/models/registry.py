"""The models on offer. A new one is a subclass of `Classifier` and a place in this list."""

from collections.abc import Mapping
from functools import lru_cache

from .classifier import Classifier
from .decision import COSTS, LOSS, MINIMAX, NONE_BELOW, REJECT, SENSITIVITY, THRESHOLD
from .gaussian import Gaussian
from .kernel import Kernel
from .linear import CodedRegression, LeastSquares
from .logistic import Logistic
from .mixture import GaussianMixture
from .naive_bayes import NaiveBayes
from .options import DERIVED, Option, Settings
from .predictive import Predictive

MODELS: list[type[Classifier]] = [
    Gaussian,
    NaiveBayes,
    GaussianMixture,
    Kernel,
    Logistic,
    LeastSquares,
    CodedRegression,
]

# Each has the name of a model above, and fits it instead when one option has one value. It has options of its own.
SPECIAL_CASES: list[type[Classifier]] = [Predictive]


def classifier_for(spec: Settings) -> type[Classifier] | None:
    """The class that fits these settings; None if they name no model that is on offer."""
    for model in (*_special_cases(spec), *MODELS):
        if model.name == spec.model:
            return model
    return None


def special_settings(spec: Settings) -> set[str]:
    """The options whose values select a special case. No other model takes such a value."""
    return {model.chosen_by[0] for model in _special_cases(spec)}


def _special_cases(spec: Settings) -> list[type[Classifier]]:
    chosen = []
    for model in SPECIAL_CASES:
        option, value = model.chosen_by
        if getattr(spec, option) == value:
            chosen.append(model)
    return chosen


def declared_options() -> Mapping[str, Option]:
    """Every model's options, by name. Models that use one name mean one setting."""
    return _declared_by(tuple(MODELS))


@lru_cache(maxsize=1)
def _declared_by(models: tuple[type[Classifier], ...]) -> Mapping[str, Option]:
    found: dict[str, Option] = {}
    for model in models:
        for option in model.options:
            found.setdefault(option.name, option)
    deciding = (LOSS, REJECT, NONE_BELOW, SENSITIVITY, THRESHOLD, MINIMAX)
    return found | {option.name: option for option in (*deciding, *DERIVED)}


def options_of(model: type[Classifier]) -> list[Option]:
    """Its own options, then those that it borrows from other models, then those of the derived features."""
    own = {option.name for option in model.options}
    borrowed = set(model.settings)
    if "priors" in borrowed:
        borrowed.add("alpha")
    if COSTS.name in own | borrowed:  # whatever can weigh its posteriors by costs can do so by losses
        borrowed |= {LOSS.name, REJECT.name, SENSITIVITY.name}
    if model.generative:
        borrowed.add(NONE_BELOW.name)
    borrowed -= own
    others = [option for name, option in declared_options().items() if name in borrowed]
    return [*model.options, *others, *DERIVED]
