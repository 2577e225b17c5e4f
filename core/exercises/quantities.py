"""The numbers that a lesson's step keeps in sight: what they were before it, and what they are now."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..analysis.analysis import Analysis, analyse
from ..analysis.document import Document, LessonStep, View
from ..analysis.evaluation.predictions import Predictions
from ..analysis.evaluation.truth import true_error, true_model
from ..arrays import Floats
from ..content.elements import Cell, Content, Equation, Grid
from ..content.numbers import log_likelihood, number, percent
from ..content.plain import cell_text
from ..explanations.arithmetic import as_term
from ..fitting.model import Model
from ..language import N_, _
from ..models.gaussian import Gaussian
from ..notices import Refusal
from ..plane.probing import probed
from .lessons import before_step

Readings = dict[str, Cell]  # by what they are called

USUAL = ("posterior", "errors", "true-error", "weights")  # for a step that names none
MOST_FEATURES = 3  # of a vector or a matrix that is shown
MOST_CLASSES = 4  # that get a row each
DIGITS = 3


class Stage(NamedTuple):
    """A point that a lesson has reached."""

    analysis: Analysis
    view: View

    @property
    def model(self) -> Model:
        return self.analysis.deciding()


class Quantity(NamedTuple):
    title: str  # not yet translated
    read: Callable[[Stage], Readings]  # nothing, if the model has no such quantity


def stage_before(document: Document, view: View, at: int) -> Stage | None:
    """What the step at this position begins with, if it changes anything."""
    before = before_step(document, view, at) if document.steps[at].sets_up else None
    if before is None:
        return None
    document, view = before
    return Stage(analyse(document), view)


def readings(stage: Stage | None, names: Iterable[str]) -> Readings:
    """Some refit the model, so ask off the GUI thread. An exercise's open questions hide them all."""
    found: Readings = {}
    if stage is None or not stage.analysis.decides or stage.analysis.document.unanswered:
        return found
    for name in names:
        if name in QUANTITIES:  # a later release may have written others
            found |= QUANTITIES[name].read(stage)
    return found


def before_and_now(step: LessonStep, before: Stage | None, now: Stage, now_title: str) -> Content:
    """A table of the step's quantities. It has one column of numbers until there is a difference to show."""
    old = readings(before, step.watch or USUAL)
    new = readings(now, step.watch or USUAL)
    changed = _changed(old, new)
    names = list(new | old) if step.watch else [name for name in changed if name in new]
    if not names:
        return []
    if not (old and changed):
        return [Grid([], [[name, new[name]] for name in names])]
    return [Grid(["", _("Before"), now_title], [[name, old.get(name), new.get(name)] for name in names])]


def about_to_change(step: LessonStep, before: Stage, after: Stage) -> Content:
    """The "before" numbers alone. One that the step leaves as it is might be the very answer, so it is left out."""
    old = readings(before, step.watch or USUAL)
    changed = _changed(old, readings(after, step.watch or USUAL))
    rows = [[name, old[name]] for name in changed if name in old]
    return [Grid(["", _("Before")], rows)] if rows else []


def _changed(old: Readings, new: Readings) -> list[str]:
    return [name for name in new | old if _text(old.get(name)) != _text(new.get(name))]


def _text(cell: Cell) -> str:
    return "" if cell is None else cell_text(cell)


# Errors


def _wrong(predictions: Predictions) -> str:
    share = percent(predictions.errors / predictions.rows if predictions.rows else math.nan)
    return f"{predictions.errors}/{predictions.rows} ({share})"


def _errors(stage: Stage) -> Readings:
    predictions = stage.analysis.predictions
    if predictions is None or not predictions.rows:
        return {}
    return {_("Training errors"): _wrong(predictions)}


def _class_errors(stage: Stage) -> Readings:
    predictions = stage.analysis.predictions
    if predictions is None or not predictions.rows:
        return {}
    found: Readings = {}
    wrong_classes = predictions.truth[predictions.wrong]
    for k, name in enumerate(predictions.classes[:MOST_CLASSES]):
        wrong = np.count_nonzero(wrong_classes == k)
        found[_("Errors in class {name}").format(name=name)] = f"{wrong}/{predictions.confusion[k].sum()}"
    return found


def _declined(stage: Stage) -> Readings:
    predictions = stage.analysis.predictions
    if predictions is None or not predictions.rows:
        return {}
    return {_("Declined"): f"{predictions.rejected}/{predictions.rows}"}


def _held_out_errors(stage: Stage) -> Readings:
    if not stage.analysis.document.uses_rows:
        return {}
    try:
        evaluation = stage.analysis.evaluation(stage.view.held_out_scheme)
    except Refusal:  # too few rows to hold any out
        return {}
    return {_("Held-out errors"): _wrong(evaluation.predictions)}


def _true_error(stage: Stage) -> Readings:
    truth = true_model(stage.analysis.document)
    if truth is None:
        return {}
    return {_("Error on future points"): percent(true_error(stage.model, truth))}


# The model


def _parameter_count(stage: Stage) -> Readings:
    count = stage.model.parameter_count
    return {} if count is None else {_("Parameters"): count}


def _likelihood(stage: Stage) -> Readings:
    """Of the selected class."""
    totals = stage.model.log_likelihoods
    if totals is None:
        return {}
    k = _selected(stage)
    return {_("ln L of class {name}").format(name=stage.model.classes[k]): number(log_likelihood(totals[k]))}


def _priors(stage: Stage) -> Readings:
    model = stage.model
    if model.bayes is None:
        return {}
    return {model.symbols.prior(k): number(model.bayes.priors[k], DIGITS) for k in _shown_classes(model)}


def _mean(stage: Stage) -> Readings:
    gaussian = _small_gaussian(stage.model)
    if gaussian is None:
        return {}
    k = _selected(stage)
    return {_("μ of class {name}").format(name=stage.model.classes[k]): _vector(gaussian.means[k])}


def _covariance(stage: Stage) -> Readings:
    gaussian = _small_gaussian(stage.model)
    if gaussian is None:
        return {}
    k = _selected(stage)
    title = _("Σ of class {name}").format(name=stage.model.classes[k])
    return {title: _matrix(gaussian.densities[k].covariance.matrix)}


def _weights(stage: Stage) -> Readings:
    """Those of each overlaid model stand beside them, so that an overlay has its numbers too."""
    document = stage.analysis.document
    found = _weights_of(stage.model, stage.analysis.pair(stage.view.pair))
    rivals = document.rival_specs(stage.view.overlays) if stage.view.overlays else {}
    for name in stage.view.overlays:
        if name not in rivals:
            continue
        rival = analyse(replace(document, spec=rivals[name]))
        if rival.decides:
            for letter, value in _weights_of(rival.deciding(), rival.pair(stage.view.pair)).items():
                found[_("{name}: {text}").format(name=_(name), text=letter)] = value
    return found


def _weights_of(model: Model, pair: tuple[int, int]) -> Readings:
    z = model.contrast(*pair)
    if z is None or z.A is not None or len(z.w) > MOST_FEATURES:
        return {}
    return {"w": _vector(z.w), model.symbols.bias: number(z.b, DIGITS)}


def _quadratic(stage: Stage) -> Readings:
    z = stage.model.contrast(*stage.analysis.pair(stage.view.pair))
    if z is None or len(z.w) > MOST_FEATURES:
        return {}
    if z.A is None:
        return {"A": 0}
    return {"A": _matrix(np.diag(z.A) if z.A.ndim == 1 else z.A)}


def _small_gaussian(model: Model) -> Gaussian | None:
    if isinstance(model.classifier, Gaussian) and len(model.features) <= MOST_FEATURES:
        return model.classifier
    return None


def _selected(stage: Stage) -> int:
    """The selected class's position among the model's; or the first, if it has no rows."""
    members = stage.analysis.members
    return members.index(stage.view.selected) if stage.view.selected in members else 0


def _shown_classes(model: Model) -> list[int]:
    """Of two classes, the one tells the other's probability."""
    if len(model.classes) == 2:
        return [model.pair[0]]
    return list(range(len(model.classes)))[:MOST_CLASSES]


def _vector(values: Floats) -> str:
    entries = ", ".join(number(value, DIGITS) for value in values.tolist())
    return entries if len(values) == 1 else f"({entries})"


def _matrix(values: Floats) -> Equation:
    return Equation([as_term(values)])


# The probe


def _posterior(stage: Stage) -> Readings:
    model, row = probed(stage.model, stage.view)
    if row is None or not model.probabilistic:
        return {}
    posteriors = model.outputs_of(row[None])[0]
    found: Readings = {}
    for k in _shown_classes(model):
        found[model.symbols.posterior(k)] = _("No answer") if np.isnan(posteriors[k]) else number(posteriors[k])
    return found


def _log_odds(stage: Stage) -> Readings:
    model, row = probed(stage.model, stage.view)
    if row is None or not model.probabilistic:
        return {}
    first, second = stage.analysis.pair(stage.view.pair)
    scores = model.scores(row[None])[0].tolist()
    return {"z": number(scores[first] - scores[second], DIGITS)}


def _typicality(stage: Stage) -> Readings:
    model, row = probed(stage.model, stage.view)
    if row is None or not model.has_typicality:
        return {}
    return {_("Typicality"): number(model.typicality_of(row[None])[0], DIGITS)}


QUANTITIES = {
    "errors": Quantity(N_("Training errors"), _errors),
    "class-errors": Quantity(N_("Errors in each class"), _class_errors),
    "declined": Quantity(N_("Declined"), _declined),
    "held-out": Quantity(N_("Held-out errors"), _held_out_errors),
    "true-error": Quantity(N_("Error on future points"), _true_error),
    "parameters": Quantity(N_("Parameters"), _parameter_count),
    "likelihood": Quantity(N_("The selected class's log-likelihood"), _likelihood),
    "priors": Quantity(N_("Priors"), _priors),
    "mean": Quantity(N_("The selected class's μ"), _mean),
    "covariance": Quantity(N_("The selected class's Σ"), _covariance),
    "weights": Quantity(N_("w and b"), _weights),
    "quadratic": Quantity(N_("A, of the quadratic term"), _quadratic),
    "posterior": Quantity(N_("The probe's posterior"), _posterior),
    "log-odds": Quantity(N_("The probe's log odds"), _log_odds),
    "typicality": Quantity(N_("The probe's typicality"), _typicality),
}
