"""The code for each step from columns to features."""

from __future__ import annotations

from functools import singledispatch

from ...explanations.family import Code, no_template
from ...fitting.steps.derived import Products, Transform
from ...fitting.steps.discretise import Discretise
from ...fitting.steps.step import Drop, FeatureStep, Indicators


@singledispatch
def step_code(step: FeatureStep) -> Code:
    raise no_template()


_INDICATORS = '''
def _indicators(x):
    """A text column becomes 0/1 columns for its words after the first. A word that training never met is missing."""
    columns = []
    for j, values in enumerate(x.T):
        if seen := WORDS_SEEN.get(j):
            columns += [np.where(np.isin(values, seen), values == word, np.nan) for word in seen[1:] or seen]
        else:
            columns.append(values)
    return np.column_stack(columns)
'''


@step_code.register
def _indicators(step: Indicators) -> Code:
    return Code("_indicators(x)", {"WORDS_SEEN": step.levels}, (_INDICATORS,))


_OUTCOMES = '''
def _outcomes(x):
    """A discrete column becomes the number of its value or bin. One that training never met is missing."""
    x = x.copy()
    for j, column in DISCRETE.items():
        keys = np.searchsorted(column["edges"], x[:, j]) if column["edges"] else x[:, j]
        numbers = {key: at for at, key in enumerate(column["seen"])}
        x[:, j] = np.where(np.isnan(x[:, j]), np.nan, [numbers.get(key, np.nan) for key in keys])
    return x
'''


@step_code.register
def _discretise(step: Discretise) -> Code:
    discrete = {j: {"edges": list(own.edges), "seen": list(own.keys)} for j, own in step.outcomes.items()}
    return Code("_outcomes(x)", {"DISCRETE": discrete}, (_OUTCOMES,))


@step_code.register
def _drop(step: Drop) -> Code:
    return Code("x[:, KEPT]  # the others add nothing", {"KEPT": step.kept})


_TRANSFORMED = '''
def _transformed(x):
    """A column is replaced by its log, log1p or sqrt. A value outside the function's domain is missing."""
    x = x.copy()
    for j, name in TRANSFORMS.items():
        with np.errstate(divide="ignore", invalid="ignore"):
            values = getattr(np, name)(x[:, j])
        x[:, j] = np.where(np.isfinite(values), values, np.nan)
    return x
'''


@step_code.register
def _transform(step: Transform) -> Code:
    return Code("_transformed(x)", {"TRANSFORMS": step.functions}, (_TRANSFORMED,))


@step_code.register
def _products(step: Products) -> Code:
    return Code("np.column_stack([x, *(x[:, term].prod(axis=1) for term in PRODUCTS)])", {"PRODUCTS": step.terms})
