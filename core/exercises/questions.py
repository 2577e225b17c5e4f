"""The questions that a problem offers, and how each is worded."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from ..analysis.analysis import Analysis, analyse
from ..analysis.document import Document, Question, QuestionKind, View
from ..analysis.edits.privacy import only_columns
from ..analysis.edits.settings import set_spec, stop_tuning
from ..arrays import Floats
from ..data.conversion import cell_text, typed_cell
from ..data.numbers import typed_name
from ..fitting.losses import DECLINED_NAME
from ..fitting.model import Model
from ..fitting.spec import unknown_choice
from ..language import N_, _
from ..models.densities.normal import Normal
from ..notices import Refusal
from .edits import set_questions, start_again

KINDS: tuple[QuestionKind, ...] = get_args(QuestionKind)
AT_A_POINT = ("posterior", "risk", "decision")
Point = tuple[tuple[str, float], ...]


def of_kind(kind: QuestionKind, model: Model, at: Point = (), pair: tuple[int, int] = (0, 1)) -> list[Question]:
    """One for each class, where each has its own. A `Refusal` says why the model has no answer."""
    if kind in ("mean", "covariance") and not model.is_estimated:
        raise Refusal("no-answer", N_("The means and covariances are given, so they cannot be asked for."))
    if kind in ("w", "b"):
        questions = [Question(kind, model.classes[pair[0]], model.classes[pair[1]])]
    elif kind == "covariance" and model.settings_used.get("pooling", model.spec.shared) == 1:
        questions = [Question(kind)]
    elif kind == "decision":
        questions = [Question(kind, at=at)]
    else:
        questions = [Question(kind, name, at=at if kind in AT_A_POINT else ()) for name in model.classes]
    right_answer(questions[0], model)
    return questions


def offered(model: Model, at: Point = (), pair: tuple[int, int] = (0, 1)) -> list[Question]:
    """Every question that the model can answer, in the order of the working."""
    questions: list[Question] = []
    for kind in KINDS:
        try:
            questions += of_kind(kind, model, at, pair)
        except Refusal:
            continue
    return questions


def chosen(model: Model, kinds: Sequence[str], at: Point = (), pair: tuple[int, int] = (0, 1)) -> list[Question]:
    """The questions of these kinds. Of two posteriors only the first is asked, since it settles the other."""
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise unknown_choice("ask", unknown[0], KINDS)
    questions: list[Question] = []
    for kind in (kind for kind in KINDS if kind in kinds):
        found = of_kind(kind, model, at, pair)
        questions += found[:1] if kind == "posterior" and len(found) == 2 else found
    return questions


def for_students(analysis: Analysis) -> Document:
    """The document with only the model's columns and the class, and no test rows."""
    document = analysis.document
    model = analysis.deciding()
    if len(model.inputs) < len(document.dataset.columns):
        # The other columns may have had a part in selection and tuning, so what those chose is fixed.
        document = set_spec(
            stop_tuning(document, model), features=model.inputs, stepwise=False, by_hand=document.spec.by_hand
        )
    return only_columns(document, model.inputs)


def with_questions(analysis: Analysis, view: View, kinds: Sequence[str], at: str | Sequence[object]) -> Analysis:
    """An exercise to hand out, with these kinds of question or else with those that it has, and no answers."""
    document = for_students(analysis)
    if document is not analysis.document:
        analysis = analyse(document)
    model = analysis.deciding()
    point = typed_point(model, at)
    if kinds:
        document = set_questions(document, chosen(model, kinds, point, analysis.pair(view.pair)))
    elif point or document.exercise is None:
        raise Refusal("no-exercise", N_("Choose what to ask (--ask), from {kinds}."), kinds=KINDS)
    return replace(analysis, document=start_again(document))


def typed_point(model: Model, values: str | Sequence[object]) -> Point:
    """From a value for each feature, in their order. A text has commas between them."""
    if isinstance(values, str):
        values = re.split("[,，]", values) if values.strip() else []
    texts = [str(value).strip() for value in values]
    if not texts:
        return ()
    if len(texts) != len(model.inputs) or not all(texts):
        wording = N_("The point needs a value for each of {names}, with commas between them.")
        raise Refusal("bad-setting", wording, names=model.inputs)
    return tuple((c.name, typed_cell(c, text)) for c, text in zip(model.input_columns, texts, strict=True))


def point_texts(model: Model, values: Mapping[str, float]) -> list[str]:
    return [
        typed_name(values[column.name]) if column.numeric else cell_text(column, values[column.name])
        for column in model.input_columns
    ]


def suggested_point(analysis: Analysis, view: View) -> str:
    """The probe, or else the first row; or the origin and each category's first value."""
    model, dataset = analysis.deciding(), analysis.document.dataset
    first = dict(zip(dataset.names, dataset.row(0)[0].tolist(), strict=True)) if len(dataset) else {}
    known = {name: value for name, value in (first | (view.probe or {})).items() if not math.isnan(value)}
    return "" if model.bags else ", ".join(point_texts(model, dict.fromkeys(model.inputs, 0.0) | known))


def prompt(question: Question, model: Model) -> str:
    right_answer(question, model)
    if question.kind in ("w", "b"):
        log_odds = model.contrast(position(question.of, model), position(question.against, model))
        z = "z = w·x + b" if log_odds and log_odds.A is None else "z = xᵀAx + w·x + b"
        wording = _("Find {name} in {z}, the log odds of class {first} against class {second}.")
        return wording.format(
            name=question.kind, z=z.replace(" ", "\u00a0"), first=question.of, second=question.against
        )
    if question.kind == "covariance" and not question.of:
        return _("Find the covariance that the classes share.")
    wording = {
        "mean": _("Find the mean of class {name}."),
        "covariance": _("Find the covariance of class {name}."),
        "posterior": _("Find the posterior of class {name} at {point}."),
        "risk": _("Find the conditional risk of deciding on class {name} at {point}."),
        "decision": _("Which decision is taken at {point}?"),
    }[question.kind]
    return wording.format(name=question.of, point=_point_words(question, model) if question.at else "")


def _point_words(question: Question, model: Model) -> str:
    texts = point_texts(model, dict(question.at))
    if not all(column.numeric for column in model.input_columns):
        return _(", ").join(f"{name} = {text}" for name, text in zip(model.inputs, texts, strict=True))
    numbers = ", ".join(texts).replace("-", "−")
    return (f"x = {numbers}" if len(texts) == 1 else f"x = ({numbers})").replace(" ", "\u00a0")


# The right answer to a question, from the model. Nothing is stored, so an exercise cannot disagree with the panels.

MOST_ENTRIES = 6  # of a vector that is asked for


def right_answer(question: Question, model: Model) -> Floats:
    """A vector, a matrix or a single number. That of a decision is its position in `decisions`."""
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
        return np.array(posteriors(question, model) @ loss_table(model)[:, k])
    log_odds = model.contrast(k, position(question.against, model))
    if log_odds is None or not model.probabilistic:
        raise Refusal("no-answer", N_("This model has no w and b."))
    if question.kind == "b":
        return np.array(log_odds.b)
    _check_length(len(log_odds.w))
    return log_odds.w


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
    return [*model.classes, *([] if model.decision.reject is None else [DECLINED_NAME])]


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
    return [best, *(name for name in risks if name != best and np.isclose(risks[name], risks[best], 1e-12, 0))]
