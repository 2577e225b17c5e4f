"""The questions that can be asked about a model, and how each is worded."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import get_args

from ..analysis.analysis import Analysis, analyse
from ..analysis.document import Document, Question, QuestionKind, View
from ..analysis.edits.privacy import only_columns
from ..analysis.edits.settings import set_spec, stop_tuning
from ..data.conversion import cell_text, typed_cell
from ..data.numbers import typed_name
from ..explanations.notation import Notation
from ..fitting.model import Model
from ..fitting.setting_checks import unknown_choice
from ..language import N_, _
from ..notices import Refusal
from .answers import pair_of, position, right_answer
from .boundaries import variables
from .edits import set_questions, start_again

KINDS: tuple[QuestionKind, ...] = get_args(QuestionKind)
AT_A_POINT = ("posterior", "risk", "decision")
Point = tuple[tuple[str, float], ...]


def of_kind(kind: QuestionKind, model: Model, at: Point = (), pair: tuple[int, int] = (0, 1)) -> list[Question]:
    """One for each class, where each has its own. A `Refusal` says why the model has no answer."""
    if kind in ("mean", "covariance") and not model.is_estimated:
        raise Refusal("no-answer", N_("The means and covariances are given, so they cannot be asked for."))
    if kind in ("w", "b", "boundary"):
        questions = [Question(kind, model.classes[pair[0]], model.classes[pair[1]])]
    elif kind == "error" or (kind == "covariance" and Notation(model).shared):
        questions = [Question(kind)]
    elif kind == "decision":
        questions = [Question(kind, at=at)]
    elif kind in AT_A_POINT:
        questions = [Question(kind, name, at=at) for name in model.classes]
    else:
        questions = [Question(kind, name) for name in model.classes]
    right_answer(questions[0], model)  # it refuses if there is none
    return questions


def possible_questions(model: Model, at: Point = (), pair: tuple[int, int] = (0, 1)) -> list[Question]:
    """Every question that the model can answer, in the order of the working."""
    questions: list[Question] = []
    for kind in KINDS:
        try:
            questions += of_kind(kind, model, at, pair)
        except Refusal:
            continue
    return questions


def questions_of_kinds(
    model: Model, kinds: Sequence[str], at: Point = (), pair: tuple[int, int] = (0, 1)
) -> list[Question]:
    """The questions of these kinds. Of two posteriors only the first is asked, since it settles the other."""
    for name in kinds:
        if name not in KINDS:
            raise unknown_choice("ask", name, KINDS)
    questions: list[Question] = []
    for kind in KINDS:
        if kind not in kinds:
            continue
        by_class = of_kind(kind, model, at, pair)
        if kind == "posterior" and len(by_class) == 2:
            by_class = by_class[:1]
        questions += by_class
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
        document = set_questions(document, questions_of_kinds(model, kinds, point, analysis.pair(view.pair)))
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
    model = analysis.deciding()
    if model.bags:
        return ""
    dataset = analysis.document.dataset
    values = {}
    if len(dataset):
        values = dict(zip(dataset.names, dataset.row(0)[0].tolist(), strict=True))
    values |= view.probe or {}
    known = {name: value for name, value in values.items() if not math.isnan(value)}
    return ", ".join(point_texts(model, dict.fromkeys(model.inputs, 0.0) | known))


def prompt(question: Question, model: Model) -> str:
    right_answer(question, model)
    if question.kind in ("w", "b"):
        log_odds = model.contrast(*pair_of(question, model))
        b = model.symbols.bias
        z = f"z = w·x + {b}" if log_odds and log_odds.A is None else f"z = xᵀAx + w·x + {b}"
        name = b if question.kind == "b" else "w"
        wording = _("Find {name} in {z}, the log odds of class {first} against class {second}.")
        return wording.format(
            name=name,
            z=z.replace(" ", "\u00a0"),
            first=_named(question.of, model),
            second=_named(question.against, model),
        )
    if question.kind == "boundary":
        return _boundary_prompt(question, model)
    if question.kind == "error":
        return _("Find the Bayes error: how often the most probable class is the wrong one.")
    if question.kind == "covariance" and not question.of:
        return _("Find the covariance that the classes share.")
    wording = {
        "mean": _("Find the mean of class {name}."),
        "covariance": _("Find the covariance of class {name}."),
        "posterior": _("Find the posterior of class {name} at {point}."),
        "risk": _("Find the conditional risk of deciding on class {name} at {point}."),
        "decision": _("Which decision is taken at {point}?"),
    }[question.kind]
    name = _named(question.of, model) if question.of else ""
    return wording.format(name=name, point=_point_words(question, model) if question.at else "")


def _boundary_prompt(question: Question, model: Model) -> str:
    wording = _("Find the decision boundary between class {first} and class {second}, as an equation in {variables}.")
    if len(model.inputs) == 1:
        wording = _(
            "Find each value of {variables} at which the decision changes between class {first} and class {second}."
        )
    first = _named(question.of, model)
    second = _named(question.against, model)
    return wording.format(first=first, second=second, variables=_(", ").join(_variable_words(model.inputs)))


def _variable_words(features: Sequence[str]) -> list[str]:
    """A name that is awkward to type gets a short one."""
    names = variables(features)
    words = []
    for j, feature in enumerate(features):
        if feature.isidentifier() and names.get(feature.lower()) == j:
            words.append(feature)
        else:
            words.append(f"x{j + 1} ({feature})")
    return words


def _named(name: str, model: Model) -> str:
    return model.symbols.named(position(name, model))


def _point_words(question: Question, model: Model) -> str:
    texts = point_texts(model, dict(question.at))
    if not all(column.numeric for column in model.input_columns):
        return _(", ").join(f"{name} = {text}" for name, text in zip(model.inputs, texts, strict=True))
    numbers = ", ".join(texts).replace("-", "−")
    if len(texts) > 1:
        numbers = f"({numbers})"
    return f"x = {numbers}".replace(" ", "\u00a0")
