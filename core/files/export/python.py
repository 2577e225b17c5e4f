"""A model as a Python module that needs only NumPy. Its family supplies the code for the scores."""

from __future__ import annotations

from collections.abc import Sequence
from functools import singledispatch
from pprint import pformat

import numpy as np

from ...explanations.families.table import family_of
from ...explanations.family import Code, no_template
from ...fitting.losses import DECLINED_NAME
from ...fitting.model import Model
from ...fitting.principal_gaps import UNSEEN
from ...fitting.steps.derived import Products, Transform
from ...fitting.steps.discretise import Discretise
from ...fitting.steps.principal import PrincipalComponents
from ...fitting.steps.step import Drop, FeatureStep, Indicators
from ...language import N_
from ...models.decision import TIE
from ...models.densities.density import Density
from ...notices import Notice, Refusal
from ..origin import UNKNOWN_ORIGIN, Origin
from ..saved.model import class_values


def python_module(model: Model, notices: Sequence[Notice], origin: Origin = UNKNOWN_ORIGIN) -> str:
    if model.spec.none_below:
        wording = N_("A Python module has no typicality, so it cannot say “none of these”. Save the model as .json.")
        raise Refusal("no-template", wording)
    model = model.for_saving()
    constants = _constants(model, notices, origin)
    functions = [_NUMBERS_AND_WORDS if "WORDS" in constants else _NUMBERS]
    steps = [step_code(step) for step in model.pipeline.steps]
    if model.pipeline.dropped:
        steps.append(step_code(model.pipeline.drop))
    scores = family_of(model).scores_code()
    for code in (*steps, scores):
        constants |= code.constants
        functions += code.functions

    body = ["x = _numbers(rows)"]
    gap_codes = _gap_codes(model)
    if gap_codes:
        constants["GAP_CODES"] = gap_codes
        functions.append(_WITHOUT_CODES)
        body.append("x = _without_codes(x)")
    for step in steps:
        if step.expression == _TO_COMPONENTS:
            body.append("centred = x[:, PCA_COLUMNS] - PCA_MEAN")
        body.append(f"x = {step.expression}")
    if model.principal:
        gaps = _principal_gaps_code(model)
        constants |= gaps.constants
        functions += gaps.functions
        body += ['with np.errstate(divide="ignore"):', f"    scores = {scores.expression}"]
        body += ["    for i in np.flatnonzero(np.isnan(x[:, 0])):", f"        scores[i] = {gaps.expression}"]
        body.append("return scores")
    else:
        body += ['with np.errstate(divide="ignore"):', f"    return {scores.expression}"]
    functions.append("\ndef _scores(rows):\n" + "".join(f"    {line}\n" for line in body))

    assignments = [_assignment(name, value) for name, value in constants.items()]
    predict = _PREDICT_BY_RISK if model.decision.by_risk else _PREDICT
    return "\n".join([_HEAD, *assignments, "", *functions, _OUTPUTS[model.classifier.output], predict])


def _constants(model: Model, notices: Sequence[Notice], origin: Origin) -> dict[str, object]:
    """Those that any kind of model has."""
    constants: dict[str, object] = {
        "MODEL": model.spec.common_name,
        "ORIGIN": origin.entries(),
        "FEATURES": list(model.inputs),
        "CLASSES": list(class_values(model) or model.classes),
    }
    decision = model.decision
    if decision.by_risk:
        constants |= {"LOSS": decision.losses[:, : len(model.classes)], "REJECT": decision.reject}
    else:
        constants["LOG_COSTS"] = decision.log_costs.tolist()
    if notices:
        constants["NOTICES"] = [notice.message for notice in notices]
    if model.missing:
        constants["MEANT_MISSING_IN_THE_FILE"] = list(model.missing)
    words = {column.name: list(column.levels) for column in model.input_columns if column.levels is not None}
    if words:
        constants["WORDS"] = words
    return constants


def _gap_codes(model: Model) -> dict[str, list[float]]:
    notations = {column.name: column.notation for column in model.input_columns}
    return {name: list(notation.gap_codes) for name, notation in notations.items() if notation and notation.gap_codes}


def _assignment(name: str, value: object) -> str:
    start = f"{name} = "
    end = ""
    if isinstance(value, np.ndarray):
        start += "np.array("
        end = ")"
        value = value.tolist()
    lines = pformat(value, width=110 - len(start), compact=True, sort_dicts=False).split("\n")
    return start + ("\n" + " " * len(start)).join(lines) + end


# The parts of every module

_HEAD = '''"""A classifier exported from genclf. It needs only NumPy.

A row has one value for each name in FEATURES, in that order. None or NaN is a missing value.
"""

import numpy as np
'''

_NUMBERS = """
def _numbers(rows):
    x = np.array(rows, float, ndmin=2)
    return x.reshape(len(x), len(FEATURES))  # rows of another length are an error
"""

_NUMBERS_AND_WORDS = '''
def _numbers(rows):
    """A word becomes its position in WORDS. Any other word is missing."""
    cells = np.array(rows, object, ndmin=2)
    cells = cells.reshape(len(cells), len(FEATURES))  # rows of another length are an error
    for name, words in WORDS.items():
        column = cells[:, FEATURES.index(name)]
        column[:] = _positions(column, words)
    return cells.astype(float)


def _positions(cells, words):
    """A word spelt otherwise, such as 1.0 for 1 or Yes for yes, is accepted where only one word fits."""
    exact, alike = {word: at for at, word in enumerate(words)}, {}
    for at, word in enumerate(words):
        alike[_key(word)] = None if _key(word) in alike else at
    return [None if text is None else exact.get(text, alike.get(_key(text))) for text in map(_text, cells)]


def _text(cell):
    if isinstance(cell, (float, np.floating)):
        return None if np.isnan(cell) else str(cell).removesuffix(".0")
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return None if cell is None else str(cell)


def _key(text):
    try:
        if "_" not in text and abs(float(text)) < 2**53:  # longer codes would be rounded into each other
            return float(text)
    except ValueError:
        pass
    return " ".join(text.split()).casefold()
'''

_WITHOUT_CODES = '''
def _without_codes(x):
    """The numbers in GAP_CODES stood for missing values in the training table."""
    for name, codes in GAP_CODES.items():
        column = x[:, FEATURES.index(name)]
        column[np.isin(column, codes)] = np.nan
    return x
'''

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
    weighted = _scores(rows) + LOG_COSTS
    best = weighted.max(axis=1, keepdims=True)
    chosen = (weighted >= best - {TIE} * (1 + abs(best))).argmax(axis=1)
    return np.array([*CLASSES, None], object)[np.where(np.isfinite(best[:, 0]), chosen, -1)]
'''

_PREDICT_BY_RISK = f'''
def risk(rows):
    """The expected loss of deciding each name in CLASSES. LOSS has a row for each true class."""
    return posterior(rows) @ LOSS


def predict(rows):
    """Each row's class of least risk: the earlier one in a tie, and None where there is no answer.

    If that risk is above REJECT, the row is declined, which is written "{DECLINED_NAME}".
    """
    losses = LOSS if REJECT is None else np.column_stack([LOSS, np.full(len(LOSS), REJECT)])
    best = _scores(rows).max(axis=1, keepdims=True)
    risks = posterior(rows) @ (losses - losses.min(axis=1, keepdims=True))  # in the same order, and never negative
    with np.errstate(invalid="ignore"):
        chosen = (risks <= risks.min(axis=1, keepdims=True) * (1 + {TIE} * (1 + abs(best)))).argmax(axis=1)
    return np.array([*CLASSES, "{DECLINED_NAME}", None], object)[np.where(np.isfinite(best[:, 0]), chosen, -1)]
'''


# The code for each step from columns to features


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
def _indicators_code(step: Indicators) -> Code:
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
def _discretise_code(step: Discretise) -> Code:
    discrete = {j: {"edges": list(own.edges), "seen": list(own.keys)} for j, own in step.outcomes.items()}
    return Code("_outcomes(x)", {"DISCRETE": discrete}, (_OUTCOMES,))


@step_code.register
def _drop_code(step: Drop) -> Code:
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
def _transform_code(step: Transform) -> Code:
    return Code("_transformed(x)", {"TRANSFORMS": step.functions}, (_TRANSFORMED,))


@step_code.register
def _products_code(step: Products) -> Code:
    return Code("np.column_stack([x, *(x[:, term].prod(axis=1) for term in PRODUCTS)])", {"PRODUCTS": step.terms})


_TO_COMPONENTS = "np.hstack([centred @ PCA_DIRECTIONS, np.delete(x, PCA_COLUMNS, axis=1)])"


@step_code.register
def _principal_code(step: PrincipalComponents) -> Code:
    constants = {"PCA_COLUMNS": list(step.sources), "PCA_MEAN": step.mean, "PCA_DIRECTIONS": step.directions}
    return Code(_TO_COMPONENTS, constants)


_WITH_GAPS = f'''
def _with_gaps(centred, x):
    """ln p(row | class) for a row that lacks some of PCA_COLUMNS, up to a term that the classes have in common.

    A class is its density on the components, plus noise of variance PCA_NOISE in each direction that was left out.
    """
    present = ~np.isnan(centred)
    V = PCA_DIRECTIONS[present]
    sizes, Q = np.linalg.eigh(V.T @ V)
    Q, sizes = Q[:, sizes > {UNSEEN}], np.minimum(sizes[sizes > {UNSEEN}], 1)
    others = np.flatnonzero(~np.isnan(x))
    y = np.append(centred[present] @ V @ Q / np.sqrt(sizes), x[others])
    A = np.hstack([np.eye(len(x))[:, : len(Q)] @ Q * np.sqrt(sizes), np.eye(len(x))[:, others]])
    noise = np.diag(np.append(PCA_NOISE * (1 - sizes), np.zeros(len(others))))
    logs = []
    for gaussians in PCA_GAUSSIANS:
        terms = []
        for weight, mean, covariance in gaussians:
            sigma = A.T @ np.array(covariance) @ A + noise
            d = y - np.array(mean) @ A
            terms.append(np.log(weight) - (d @ np.linalg.solve(sigma, d) + np.linalg.slogdet(sigma)[1]) / 2)
        logs.append(np.logaddexp.reduce(terms))
    return np.array(logs)
'''


def _principal_gaps_code(model: Model) -> Code:
    """The scores of row i, which has no components. Only densities that are made of Gaussians give an answer."""
    factor = next((factor for factor in model.kept_factors if factor.positions[0] == 0), None)
    gaussians = [_gaussians_of(density) for density in factor.densities] if factor else []
    if not (factor and all(gaussians) and model.principal and model.bayes):
        return Code("np.nan  # a row with a gap gets no answer")
    constants = {"PCA_NOISE": model.principal.left_out_variance, "PCA_GAUSSIANS": gaussians}
    if len(model.kept_factors) > 1:  # the scores so far are those of the prior and the other factors
        return Code(f"scores[i] + _with_gaps(centred[i], x[i, : {len(factor.positions)}])", constants, (_WITH_GAPS,))
    constants["PRIORS"] = model.bayes.priors
    return Code("np.log(PRIORS) + _with_gaps(centred[i], x[i])", constants, (_WITH_GAPS,))


def _gaussians_of(density: Density) -> list[tuple[float, object, object]]:
    return [(weight, part.mean.tolist(), part.covariance.matrix.tolist()) for weight, part in density.components()]
