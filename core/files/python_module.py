"""A fitted model as a small Python module that needs only NumPy. Users' text enters it through `repr` alone."""

from __future__ import annotations

from collections.abc import Sequence
from pprint import pformat

from ..fitting.model import TIE, Model
from ..language import N_
from ..models.gaussian import Gaussian
from ..models.linear import Linear
from ..models.naive_bayes import NaiveBayes
from ..notices import Notice, Refusal

_HEAD = '''"""A classifier exported from genclf. It needs only NumPy.

A row has one value for each name in FEATURES, in that order. None or NaN is a missing value.
"""

import numpy as np
'''

_NUMBERS = '''
def _numbers(rows):
    """The columns that the model works on."""
    x = np.array(rows, float, ndmin=2)
    return x.reshape(len(x), len(FEATURES))  # rows of another length are an error
'''

_CODED = '''
def _numbers(rows):
    """The columns that the model works on. A word that training never met is missing."""
    cells = np.array(rows, object, ndmin=2)
    cells = cells.reshape(len(cells), len(FEATURES))  # rows of another length are an error
    columns = []
    for name, level in COLUMNS:
        values = cells[:, FEATURES.index(name)]
        if name in WORDS:
            words = [f"{v:.15g}" if isinstance(v, float) else str(v) for v in values]
            known = {w: at if level is None else w == level for at, w in enumerate(WORDS[name])}
            values = [None if v is None else known.get(w) for v, w in zip(values, words)]
        columns.append(np.array(values, float))
    return np.column_stack(columns)
'''

_BELLS = '''
def _log_gaussians(x):
    """ln p(x | class), up to a term common to the classes. A missing feature is integrated out."""
    result = np.zeros((len(x), len(CLASSES)))
    present = ~np.isnan(x)
    for pattern in np.unique(present, axis=0):
        rows = (present == pattern).all(axis=1)
        gaps, means = (x[rows] - MEANS[0])[:, pattern], (MEANS - MEANS[0])[:, pattern]
        for k, mean in enumerate(means):
            covariance = COVARIANCES[k % len(COVARIANCES)]
            if covariance.ndim == 1:  # a diagonal
                root = np.sqrt(covariance[pattern])
                white, centre = gaps / root, mean / root
            else:
                lower = np.linalg.cholesky(covariance[pattern][:, pattern])
                root, white, centre = np.diag(lower), np.linalg.solve(lower, gaps.T).T, np.linalg.solve(lower, mean)
            if len(COVARIANCES) == 1:  # shared: the quadratic term cancels
                result[rows, k] = white @ centre - centre @ centre / 2
            else:
                result[rows, k] = -((white - centre) ** 2).sum(axis=1) / 2 - np.log(root).sum()
    return result
'''

_GAUSSIAN = """
def _scores(rows):
    with np.errstate(divide="ignore"):
        return np.log(PRIORS) + _log_gaussians(_numbers(rows))
"""

_NAIVE_BAYES = '''
def _scores(rows):
    """ln P(class) plus a term for each column. A value that is missing, or was never seen, adds none."""
    x = _numbers(rows)
    with np.errstate(divide="ignore"):
        total = np.log(PRIORS) + {gaussians}
        for factor in COUNTED:
            values = x[:, factor["column"]]
            keys = np.searchsorted(factor["edges"], values) if factor["edges"] else values
            for outcome, probabilities in zip(factor["outcomes"], factor["probabilities"]):
                total[(keys == outcome) & ~np.isnan(values)] += np.log(probabilities)
    return total
'''

_LINEAR = """
def _scores(rows):
    return (_numbers(rows) - CENTRE) @ WEIGHTS.T + BIASES
"""

_OUTPUTS = {
    "posterior": '''
def posterior(rows):
    """P(class | row), a column for each name in CLASSES. NaN where a row gets no answer."""
    scores = _scores(rows)
    with np.errstate(invalid="ignore"):
        joint = np.exp(scores - scores.max(axis=1, keepdims=True))
    return joint / joint.sum(axis=1, keepdims=True)
''',
    "score": '''
def scores(rows):
    """A score for each name in CLASSES. They are not probabilities."""
    return _scores(rows)


posterior = scores  # the name under which every exported model answers
''',
    "number": '''
def scores(rows):
    """The predicted class number, before it is rounded. It is not a probability."""
    return _scores(rows)[:, 1:2] + 1.5


posterior = scores  # the name under which every exported model answers
''',
}

_PREDICT = f'''
def predict(rows):
    """Each row's class: the earlier one in a tie, and None where there is no answer."""
    weighted = _scores(rows) + np.log(COSTS)
    best = weighted.max(axis=1, keepdims=True)
    chosen = (weighted >= best - {TIE} * (1 + abs(best))).argmax(axis=1)
    return np.array([*CLASSES, None], object)[np.where(np.isfinite(best[:, 0]), chosen, -1)]
'''


def python_module(model: Model, notices: Sequence[Notice]) -> str:
    coding, estimate = model.coding, model.estimate
    plain: dict[str, object] = {
        "MODEL": estimate.common_name(model.spec),
        "FEATURES": list(model.inputs),
        "CLASSES": list(model.classes),
    }
    plain |= {"COSTS": [model.spec.costs.get(name, 1.0) for name in model.classes]}
    plain |= {"NOTICES": [notice.message for notice in notices]} if notices else {}
    plain |= {"MEANT_MISSING_IN_THE_FILE": list(model.missing)} if model.missing else {}
    simple = not coding.aside and all(column.numeric for column in coding.inputs)
    if not simple:
        levels = {j: column.levels for j, column in enumerate(coding.inputs) if column.levels is not None}
        plain["WORDS"] = {
            model.inputs[j]: [words[at] for at in coding.indicators.get(j, range(len(words)))]
            for j, words in levels.items()
        }
        sources = (coding.sources[at] for at in coding.kept)
        plain["COLUMNS"] = [(model.inputs[j], None if level is None else levels[j][level]) for j, level in sources]

    arrays: dict[str, object]
    if isinstance(estimate, Gaussian):
        arrays, code = {"PRIORS": estimate.priors.tolist(), **_bells(estimate)}, [_BELLS, _GAUSSIAN]
    elif isinstance(estimate, NaiveBayes):
        plain["COUNTED"] = [
            {
                "column": f.column,
                "edges": f.edges.tolist(),
                "outcomes": f.outcomes.tolist(),
                "probabilities": f.probabilities.T.tolist(),
            }
            for f in estimate.factors
        ]
        arrays, code = {"PRIORS": estimate.priors.tolist()}, [_NAIVE_BAYES.format(gaussians="np.zeros((len(x), 1))")]
        if estimate.gaussian:
            plain["GAUSSIAN_COLUMNS"] = estimate.continuous
            arrays |= _bells(estimate.gaussian)
            code = [_BELLS, _NAIVE_BAYES.format(gaussians="_log_gaussians(x[:, GAUSSIAN_COLUMNS])")]
    elif isinstance(estimate, Linear):
        arrays = {
            "CENTRE": estimate.centre.tolist(),
            "WEIGHTS": estimate.weights.tolist(),
            "BIASES": estimate.biases.tolist(),
        }
        code = [_LINEAR]
    else:
        raise Refusal("unknown-format", N_("{model} cannot be written as a Python module. Use JSON."), model=model.name)

    constants = [
        *(_assigned(f"{name} = ", value, "") for name, value in plain.items()),
        *(_assigned(f"{name} = np.array(", value, ")") for name, value in arrays.items()),
    ]
    return "\n".join(
        [_HEAD, *constants, "", _NUMBERS if simple else _CODED, *code, _OUTPUTS[estimate.output], _PREDICT]
    )


def _bells(gaussian: Gaussian) -> dict[str, object]:
    return {
        "MEANS": gaussian.means.tolist(),
        "COVARIANCES": [covariance.values.tolist() for covariance in gaussian.covariances],
    }


def _assigned(start: str, value: object, end: str) -> str:
    lines = pformat(value, width=110 - len(start), compact=True, sort_dicts=False).split("\n")
    return start + ("\n" + " " * len(start)).join(lines) + end
