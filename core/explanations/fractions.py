"""Whether a model is shown in fractions, and how a number with logarithms is written."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from fractions import Fraction
from weakref import WeakKeyDictionary

from ..analysis.analysis import Analysis
from ..analysis.document import View
from ..content.elements import Term
from ..data.dataset import Dataset
from ..fitting.model import Model
from ..fitting.problems.exact import ExactModel, Fractions, WithLogs, exact_model, has_exact_form, longest
from ..fitting.problems.model import ProblemModel
from ..language import N_
from ..models.densities.normal import Normal
from ..notices import Notice, Refusal

SMALL_ROWS = 60  # for Gaussians; beyond these the fractions are too long to read
SMALL_FEATURES = 4
LARGEST_DENOMINATOR = 10**4  # of a value in a row or in the probe
READABLE_DIGITS = 24  # in an entry of Σ⁻¹

_shown: WeakKeyDictionary[Model, Model | Notice] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ModelInFractions(Model):
    """A model with its exact parameters, which every explanation then shows in place of decimals."""

    exact: ExactModel


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class _ProblemInFractions(ModelInFractions, ProblemModel):
    """The same for the model of a problem."""


def in_fractions(model: Model, dataset: Dataset) -> ModelInFractions:
    """However long they are. A `Refusal` says why there are none."""
    own = {field.name: getattr(model, field.name) for field in fields(model)}
    own["exact"] = exact_model(model, dataset)
    return _ProblemInFractions(**own) if isinstance(model, ProblemModel) else ModelInFractions(**own)


def in_decimals(model: Model) -> Model:
    """A model that was fitted to rows, without its fractions."""
    return Model(**{field.name: getattr(model, field.name) for field in fields(Model)})


def fractions_of(model: Model) -> ExactModel | None:
    """None for a model that is shown in decimals."""
    return model.exact if isinstance(model, ModelInFractions) else None


def shown_model(analysis: Analysis, view: View) -> Model | None:
    """The model to explain: in fractions, if the view asks for them and the problem is small."""
    found = _fractions_or_reason(analysis) if view.exact else None
    return found if isinstance(found, Model) else analysis.model


def why_decimals(analysis: Analysis, view: View) -> Notice | None:
    """Why a view that asks for fractions does not get them."""
    found = _fractions_or_reason(analysis) if view.exact else None
    return found if isinstance(found, Notice) else None


def offers_fractions(model: Model) -> bool:
    """Whether the model is of the kind and the size for them. It reads no rows."""
    return has_exact_form(model) and _is_small(model)


def is_short(values: Fractions) -> bool:
    return all(value.denominator <= LARGEST_DENOMINATOR and abs(value) < 10**12 for value in values.flat)


def _is_small(model: Model) -> bool:
    width = sum(len(factor.positions) for factor in model.kept_factors if isinstance(factor.densities[0], Normal))
    return not model.is_estimated or not width or (width <= SMALL_FEATURES and sum(model.counts) <= SMALL_ROWS)


def _fractions_or_reason(analysis: Analysis) -> Model | Notice | None:
    model = analysis.model
    if model is None:
        return None
    if model not in _shown:
        try:
            _shown[model] = _in_readable_fractions(model, analysis.document.dataset)
        except Refusal as refusal:
            _shown[model] = refusal.notice
    return _shown[model]


def _in_readable_fractions(model: Model, dataset: Dataset) -> Model:
    if has_exact_form(model) and not _is_small(model):
        wording = N_("Fractions are shown for up to {rows} rows and {features} numeric features.")
        raise Refusal("not-exact", wording, rows=SMALL_ROWS, features=SMALL_FEATURES)
    shown = in_fractions(model, dataset)
    gaussians = shown.exact.gaussians
    if gaussians is None:
        return shown
    if not is_short(gaussians.rows):
        wording = N_("The values have too many digits for readable fractions. Snap the points to a grid.")
        raise Refusal("not-exact", wording)
    digits = longest(gaussians.inverses)
    if digits > READABLE_DIGITS:
        wording = N_("The fractions have up to {digits} digits, which is too long to read.")
        raise Refusal("not-exact", wording, digits=digits)
    return shown


def ln(argument: Fraction) -> list[Term]:
    return ["ln", argument] if argument.denominator == 1 else ["ln", "(", argument, ")"]


def log_terms(number: WithLogs) -> list[Term]:
    """As in −9/4 + ln 2 − 1/2 ln(1/4)"""
    terms: list[Term] = [number.rational] if number.rational or not number.logs else []
    for factor, argument in number.logs:
        if factor < 0:
            terms.append("−")
        elif terms:
            terms.append("+")
        if abs(factor) != 1:
            terms.append(abs(factor))
        terms += ln(argument)
    return terms


def with_decimal(number: WithLogs | float) -> list[Term]:
    """Followed by its value, if it has a logarithm."""
    if not isinstance(number, WithLogs):
        return [number]
    if not number.logs:
        return log_terms(number)
    return [*log_terms(number), "≈", float(number)]


def as_logarithm(value: float) -> list[Term]:
    """A threshold on z, which is the logarithm of a ratio of losses, as that logarithm if the ratio is simple."""
    if abs(value) < 13:
        ratio = Fraction(math.exp(value)).limit_denominator(LARGEST_DENOMINATOR)
        if math.isclose(ratio, math.exp(value), rel_tol=1e-14):
            return log_terms(WithLogs.of(Fraction(0), (Fraction(1), ratio)))
    return [value]
