"""How a model reaches its answer for one sample."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import singledispatch

import numpy as np

from ...arrays import Floats
from ...content.elements import Bar, Cell, Content, Equation, Exp, Grid, Heading, Paragraph, Symbol
from ...content.numbers import number
from ...fitting.model import Model
from ...fitting.noise import Noise
from ...language import _
from ...models.bayes import Bayes
from ...models.classifier import Classifier
from ...models.decision import DECLINED, NO_ANSWER
from ...models.linear import CodedRegression
from ..digits import Digits
from ..families import probe_details
from ..fractions import fractions_of
from ..losses import Posteriors, risk_content, weighs_errors
from ..notation import B, W, X, signed
from ..odds import exact_joints, log_odds_at
from .parameters import fitted_number


def probe_row(model: Model, probe: Mapping[str, float] | None) -> Floats | None:
    """The probe as the model's inputs. What it does not name is missing."""
    return None if probe is None else np.array([probe.get(name, np.nan) for name in model.inputs], float)


def probe_content(model: Model, row: Floats, pair: tuple[int, int] = (0, 1)) -> Content:
    scores = model.scores(row[None])
    chosen = model.decide(scores)
    answered = chosen[0] != NO_ANSWER
    if not answered and not model.bayes:
        why = _("This model needs every feature. A generative model can do without some.")
        return [Heading(_("No answer")), Paragraph(why)]

    content: Content = [_answer_heading(model, int(chosen[0]))]
    content += _answer_table(model.bayes or model.classifier, model, row, scores[0])
    if answered and weighs_errors(model):
        content += risk_content(model, posteriors_at(model, row), int(chosen[0]))
    if model.bayes:
        content += probe_details(model.bayes.densities[0], model, model.pipeline.encode(row[None])[0], pair)
    if model.probabilistic and len(model.classes) > 1 and answered:
        content += log_odds_at(model, row, scores[0], pair)
    return [*content, *(Paragraph(notice.message) for notice in model.answer_notices(row[None], chosen))]


def posteriors_at(model: Model, row: Floats) -> Posteriors:
    """As fractions, where they are rational and the model is shown in fractions."""
    if (counted := exact_joints(model, row)) and (total := counted[1].sum()):
        return list(counted[1] / total)
    return list(model.classifier.outputs(model.scores(row[None]))[0].tolist())


def _answer_heading(model: Model, chosen: int) -> Heading:
    if chosen in (DECLINED, NO_ANSWER):
        return Heading(_("Declined") if chosen == DECLINED else _("No answer"))
    return Heading(_("Predicted: {name}").format(name=model.classes[chosen]), model.classes[chosen])


def _log_posteriors(scores: Floats) -> list[float]:
    with np.errstate(invalid="ignore"):
        behind = scores - scores.max()
        return list((behind - np.logaddexp.reduce(behind)).tolist())


@singledispatch
def _answer_table(classifier: Classifier, model: Model, row: Floats, scores: Floats) -> Content:
    shown = list(map(Noise.of(model).score, scores.tolist()))
    if not model.probabilistic:
        named = list(zip(model.classes, shown, strict=True))
        return [Grid([_("Class"), _("Score (not a probability)")], named)]
    logs = zip(model.classes, shown, _log_posteriors(scores), strict=True)
    rows: list[list[Cell]] = [[name, score, Exp(log), Bar(math.exp(log), name)] for name, score, log in logs]
    return [Grid([_("Class"), _("Score"), _("→ posterior"), ""], rows)]


@_answer_table.register
def _bayes_table(bayes: Bayes, model: Model, row: Floats, scores: Floats) -> Content:
    densities = bayes.log_densities(model.pipeline.encode(row[None]))[0]
    joints = densities + bayes.log_priors
    rows: list[list[Cell]] = [
        [name, float(bayes.priors[k]), Exp(densities[k]), Exp(joints[k]), Exp(log), Bar(math.exp(log), name)]
        for k, (name, log) in enumerate(zip(model.classes, _log_posteriors(scores), strict=True))
    ]
    evidence = number(Exp(np.logaddexp.reduce(joints)))
    if exact := fractions_of(model):
        for cells, prior in zip(rows, exact.priors, strict=True):
            cells[1] = prior
    if (counted := exact_joints(model, row)) and (total := counted[1].sum()):
        evidence = number(total)
        for cells, likelihood, joint in zip(rows, *counted, strict=True):
            cells[2:5] = likelihood, joint, joint / total
    content: Content = [
        Grid(["", _("prior"), _("× likelihood"), _("= joint"), _("→ posterior"), ""], rows),
        Paragraph(_("Each joint is divided by their sum, p(x) = {sum}.").format(sum=evidence)),
    ]
    if gaps := [name for name, value in zip(model.inputs, row, strict=True) if math.isnan(value)]:
        wording = _("Left blank, and so integrated out: {features}.")
        content.append(Paragraph(wording.format(features=_(", ").join(gaps[:20]))))
    return content


@_answer_table.register
def _class_number(classifier: CodedRegression, model: Model, row: Floats, scores: Floats) -> Content:
    function, x = fitted_number(model), model.pipeline.drop.invert(model.pipeline.encode(row[None]))[0]
    noise = Noise.of(model)
    digits = Digits.of(model)
    terms = signed([(digits.constant(noise.score(float(function.w @ x))), []), (digits.constant(function.b), [])])
    total = noise.score(float(classifier.outputs(scores[None])[0, 0]))
    return [Equation([Symbol("ŷ"), "=", W, "·", X, "+", B, "=", *terms, "=", total])]
