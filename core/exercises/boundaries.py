"""The boundary between two classes as an equation, and whether a typed equation is the same one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from ..arrays import Floats
from ..fitting.model import Model
from ..language import N_
from ..models.quadratic import Quadratic
from ..notices import Refusal
from .typed_answers import Polynomial, Typed

MOST_FEATURES = 6
MOST_CURVED = 2  # features of a quadratic boundary, which then has six terms
NOISE = 1e-11  # of floating-point arithmetic, relative to the largest coefficient


def boundary(model: Model, first: int, second: int) -> Quadratic:
    """z − t, which is 0 on the boundary. Without losses or costs, t is 0."""
    z = model.contrast(first, second) if model.probabilistic else None
    on_own_columns = model.features == model.inputs and not model.pipeline.steps and not model.bags
    if z is None or not on_own_columns or len(z.w) > (MOST_FEATURES if z.A is None else MOST_CURVED):
        raise Refusal("no-answer", N_("This model's boundary is not a short equation in its features."))
    threshold = model.decision.threshold(first, second)
    function = z.plus(-threshold)
    if not math.isfinite(threshold) or model.decision.may_decline or not _changes_sign(function):
        raise Refusal("no-answer", N_("These two classes have no one boundary between them."))
    return function


def _changes_sign(function: Quadratic) -> bool:
    """It does unless its matrix as a form in (x, 1) is semidefinite."""
    if function.A is None:
        return bool(function.w.any())
    half_w = function.w[:, None] / 2
    form = np.block([[function.matrix, half_w], [half_w.T, np.full((1, 1), function.b)]])
    eigenvalues = np.linalg.eigvalsh(form)
    return bool(eigenvalues[0] < 0 < eigenvalues[-1])


def _terms(width: int) -> list[tuple[int, ...]]:
    return [term for degree in (2, 1, 0) for term in combinations_with_replacement(range(width), degree)]


def coefficients(function: Quadratic) -> Floats:
    """Those of each xᵢxⱼ, then of each xᵢ, then the constant."""
    A = function.matrix
    products = (2 * A - np.diag(A.diagonal()))[np.triu_indices(len(A))]
    values = np.array([*products, *function.w, function.b])
    return np.where(abs(values) > NOISE * abs(values).max(), values, 0.0)


def variables(features: Sequence[str]) -> dict[str, int]:
    """The position of each name that an equation may use: a feature's own, x1 and x2, or x and y."""
    names = {f"x{j + 1}": j for j in range(len(features))}
    if len(features) <= 2:
        names |= {letter: j for j, letter in enumerate("xy"[: len(features)])}
    lowered = [name.lower() for name in features]
    for j, name in enumerate(lowered):
        if name[:1].isalpha() and lowered.count(name) == 1:
            names[name] = j
    return names


def is_multiple(typed: Polynomial, wanted: Floats, width: int, latitude: float = 0.0) -> bool:
    """Whether some c ≠ 0 makes c × wanted the typed coefficients, as far as their decimals go.

    Each may also be out by `latitude` of its size. Each coefficient allows an interval of c, and they must all meet.
    """
    entries = [typed.get(term, Typed(0.0)) for term in _terms(width)]
    values = np.array([entry.value for entry in entries])
    errors = np.array([entry.error for entry in entries]) + latitude * abs(values) + NOISE * abs(values).max()
    present = wanted != 0
    if not present.any() or (abs(values) > errors)[~present].any():
        return False
    ends = np.sort([(values - errors)[present] / wanted[present], (values + errors)[present] / wanted[present]], axis=0)
    low = ends[0].max()
    high = ends[1].min()
    return bool(low <= high and not low <= 0 <= high)
