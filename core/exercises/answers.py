"""The right answer to a question, from the model. Nothing is stored, so an exercise cannot disagree with the panels."""

from __future__ import annotations

import numpy as np

from ..analysis.document import Question
from ..arrays import Floats
from ..fitting.losses import DECLINED_NAME
from ..fitting.model import Model
from ..fitting.problems.model import ProblemModel
from ..language import N_, _
from ..models.densities.normal import Normal
from ..notices import Refusal
from .boundaries import boundary, coefficients
from .error_rates import error_rate

MOST_ENTRIES = 6  # of a vector that is asked for


def right_answer(question: Question, model: Model) -> Floats:
    """A vector, a matrix or a single number.

    That of a decision is its position in `decisions`, and that of a boundary is its equation's coefficients.
    """
    if question.kind == "error":
        return np.array(error_rate(model))
    if question.kind == "boundary":
        return coefficients(boundary(model, *pair_of(question, model)))
    if question.kind == "decision":
        return np.array(float(decisions(model).index(_decision_at(question, model))))
    if question.kind == "covariance" and not question.of:
        first, *others = (normal.covariance for normal in normals(model))
        if not all(first.equals(other) for other in others):
            raise Refusal("no-answer", N_("The classes do not share one covariance."))
        return first.matrix
    k = position(question.of, model)
    if question.kind == "mean":
        return normals(model)[k].mean
    if question.kind == "covariance":
        return normals(model)[k].covariance.matrix
    if question.kind == "posterior":
        return np.array(posteriors(question, model)[k])
    if question.kind == "risk":
        if isinstance(model, ProblemModel) and model.rule:
            raise Refusal("no-answer", N_("This problem's rule does not weigh the risks at a point."))
        return np.array(posteriors(question, model) @ loss_table(model)[:, k])
    log_odds = model.contrast(k, position(question.against, model))
    if log_odds is None or not model.probabilistic:
        raise Refusal("no-answer", N_("This model has no w and b."))
    if question.kind == "b":
        return np.array(log_odds.b)
    _check_length(len(log_odds.w))
    return log_odds.w


def answer_shape(question: Question, model: Model) -> tuple[int, ...]:
    """That of the entries which are typed. An equation is one entry."""
    shape = right_answer(question, model).shape
    return () if question.kind == "boundary" else shape


def pair_of(question: Question, model: Model) -> tuple[int, int]:
    return position(question.of, model), position(question.against, model)


def position(name: str, model: Model) -> int:
    if name not in model.classes:
        raise Refusal("no-answer", N_("The model has no class “{name}”."), name=name)
    return model.classes.index(name)


def normals(model: Model) -> list[Normal]:
    """Each class's Gaussian over all the features."""
    densities = model.factors[0].densities if len(model.factors) == 1 else ()
    found = [density for density in densities if isinstance(density, Normal)]
    if not found:
        raise Refusal("no-answer", N_("A mean or a covariance can be asked for only where each class is a Gaussian."))
    _check_length(len(found[0].mean))
    return found


def _check_length(entries: int) -> None:
    if entries > MOST_ENTRIES:
        wording = N_("A vector or a matrix can be asked for with up to {count} features.")
        raise Refusal("no-answer", wording, count=MOST_ENTRIES)


def point(question: Question, model: Model) -> Floats:
    """(1, D): the question's point, as a row of the model's inputs."""
    values = dict(question.at)
    if not values or set(values) != set(model.inputs) or model.bags:
        raise Refusal("no-answer", N_("This question needs a point with a value for each feature."))
    for column in model.input_columns:
        if column.levels is not None and values[column.name] not in range(len(column.levels)):
            raise Refusal("no-answer", N_("This question needs a point with a value for each feature."))
    return np.array([[values[name] for name in model.inputs]])


def posteriors(question: Question, model: Model) -> Floats:
    """(K,)"""
    if not model.probabilistic:
        raise Refusal("no-answer", N_("This model gives no probabilities."))
    return model.classifier.outputs(_scores(question, model))[0]


def _scores(question: Question, model: Model) -> Floats:
    scores = model.scores(point(question, model))
    if not np.isfinite(scores.max()):
        raise Refusal("no-answer", N_("Every class rules this point out. Choose another."))
    return scores


def loss_table(model: Model) -> Floats:
    """(K, K): a row for each true class, and a column for each decision."""
    return model.decision.losses[:, : len(model.classes)]


def decisions(model: Model) -> list[str]:
    """The classes, and then declining if that is allowed."""
    if model.decision.reject is None:
        return list(model.classes)
    return [*model.classes, DECLINED_NAME]


def decision_title(decision: str) -> str:
    return _("Decline") if decision == DECLINED_NAME else decision


def _decision_at(question: Question, model: Model) -> str:
    chosen = int(model.decide(_scores(question, model))[0])
    return model.classes[chosen] if chosen in range(len(model.classes)) else DECLINED_NAME


def right_decisions(question: Question, model: Model) -> list[str]:
    """The model's decision, then any whose risk ties with it."""
    best = _decision_at(question, model)
    if not model.probabilistic:
        return [best]
    risks = dict(zip(decisions(model), posteriors(question, model) @ model.decision.losses, strict=True))
    ties = [name for name in risks if name != best and np.isclose(risks[name], risks[best], rtol=1e-12, atol=0)]
    return [best, *ties]
