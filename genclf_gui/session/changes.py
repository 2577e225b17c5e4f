"""What has changed between two states of a session. The fitter and the views ask this before they redo any work."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Flag, auto

import numpy as np

from core.analysis.analysis import Analysis
from core.analysis.document import Bounds, Document, View
from core.plane.axes import Plane

FEW_ROWS = 10  # in a class; until it has this many, one more row often changes what is possible


class Change(Flag):
    """The parts of a `State` that can change. Join them with |, and test for any of them with &."""

    NOTHING = 0

    # Of the document
    DOCUMENT = auto()  # any edit
    DATASET = auto()  # any edit of the rows, columns or classes
    COLUMNS = auto()  # the columns, the shape of their picture, or the frame of a drawing
    CLASSES = auto()  # their names, colours and order, or which of them the model uses
    SETTINGS = auto()  # the model and its options, or a problem's distributions
    QUESTIONS = auto()  # what an exercise asks, whatever has been answered
    ATTACHMENTS = auto()  # the notes, the exercise, the true distributions or the test file

    # Of the view
    VIEW = auto()  # any field of it
    AXES = auto()  # the features or the canonical functions that are chosen for the axes, or their scale
    OVERLAYS = auto()
    SIDE_BY_SIDE = auto()
    PAIR = auto()
    PROBE = auto()
    SCHEME = auto()
    HELD_OUT = auto()
    FRACTIONS = auto()
    FIGURE = auto()
    CURVES = auto()  # the setting that errors are plotted against, or the models with a learning curve

    # Of the fit
    ANALYSIS = auto()  # the document or its model
    MODEL = auto()  # any new fit
    MODEL_FORM = auto()  # whether there is a model, or its settings, classes or features, but not its numbers
    FEW_ROWS = auto()  # the count of a class that has few rows, or whether any row lacks a class
    NOTICES = auto()
    PENDING = auto()  # a fit on a worker thread has begun or ended
    PREDICTIONS = auto()  # whether they are ready

    # Of the canvas
    PLANE = auto()  # where the rows lie on it
    BOUNDS = auto()  # the range that it shows
    EM_STEP = auto()

    FIT_INPUTS = DATASET | SETTINGS
    # All that a control may show. Adding or moving a point seldom changes any of it.
    SETUP = (
        COLUMNS | CLASSES | SETTINGS | ATTACHMENTS | VIEW | MODEL_FORM | FEW_ROWS | NOTICES | PENDING | PLANE | EM_STEP
    )


@dataclass(frozen=True, eq=False)
class State:
    """A session at one moment."""

    analysis: Analysis  # with the final fit, even while a step of EM is shown
    view: View
    plane: Plane
    bounds: Bounds
    em_step: int | None
    notice_codes: tuple[str, ...]
    pending: bool
    has_predictions: bool

    def changes_since(self, old: State) -> Change:
        change = analysis_changes(old.analysis, self.analysis) | view_changes(old.view, self.view)
        if self.plane is not old.plane and self.plane.key != old.plane.key:
            change |= Change.PLANE
        if _differ(self.bounds, old.bounds):
            change |= Change.BOUNDS
        if self.em_step != old.em_step:
            change |= Change.EM_STEP
        if self.notice_codes != old.notice_codes:
            change |= Change.NOTICES
        if self.pending != old.pending:
            change |= Change.PENDING
        if self.has_predictions != old.has_predictions:
            change |= Change.PREDICTIONS
        return change


def document_changes(old: Document, new: Document) -> Change:
    if new is old:
        return Change.NOTHING
    change = Change.DOCUMENT
    if new.dataset is not old.dataset:
        change |= Change.DATASET
    if _differ(new.dataset.columns, old.dataset.columns) or _differ(new.dataset.frame, old.dataset.frame):
        change |= Change.COLUMNS
    if new.dataset.picture != old.dataset.picture:
        change |= Change.COLUMNS
    if _differ(new.dataset.classes, old.dataset.classes) or new.spec.classes != old.spec.classes:
        change |= Change.CLASSES
    if _differ(new.assumptions, old.assumptions):
        change |= Change.SETTINGS
    if _differ(new.notes, old.notes) or _differ(new.truth, old.truth) or new.test is not old.test:
        change |= Change.ATTACHMENTS
    if _differ(new.exercise, old.exercise):
        change |= Change.ATTACHMENTS
        if new.exercise is None or old.exercise is None or new.exercise.asked != old.exercise.asked:
            change |= Change.QUESTIONS
    return change


def view_changes(old: View, new: View) -> Change:
    if not _differ(new, old):
        return Change.NOTHING
    change = Change.VIEW
    if (new.axes, new.fisher, new.principal, new.functions) != (old.axes, old.fisher, old.principal, old.functions):
        change |= Change.AXES
    if new.scale != old.scale:
        change |= Change.AXES
    if new.overlays != old.overlays:
        change |= Change.OVERLAYS
    if new.side_by_side != old.side_by_side:
        change |= Change.SIDE_BY_SIDE
    if new.pair != old.pair:
        change |= Change.PAIR
    if new.probe != old.probe:
        change |= Change.PROBE
    if new.scheme != old.scheme:
        change |= Change.SCHEME
    if new.held_out != old.held_out:
        change |= Change.HELD_OUT
    if new.exact != old.exact:
        change |= Change.FRACTIONS
    if _differ(new.figure, old.figure):
        change |= Change.FIGURE
    if new.curve_setting != old.curve_setting or new.learning_models != old.learning_models:
        change |= Change.CURVES
    return change


def analysis_changes(old: Analysis, new: Analysis) -> Change:
    """They include the changes of its document."""
    if new is old:
        return Change.NOTHING
    change = Change.ANALYSIS | document_changes(old.document, new.document)
    if new.model is not old.model:
        change |= Change.MODEL
    if not _have_same_form(new, old):
        change |= Change.MODEL_FORM
    if _small_counts(new) != _small_counts(old) or bool(new.unlabelled_count) != bool(old.unlabelled_count):
        change |= Change.FEW_ROWS
    if len(new.document.dataset.left_out.rows) != len(old.document.dataset.left_out.rows):
        change |= Change.NOTICES
    return change


def _have_same_form(first: Analysis, second: Analysis) -> bool:
    if first.model is None or second.model is None:
        return first.model is second.model
    return (
        not _differ(first.model.spec, second.model.spec)
        and first.model.classes == second.model.classes
        and first.model.pipeline.kept_names == second.model.pipeline.kept_names
    )


def _small_counts(analysis: Analysis) -> list[int]:
    """The number of rows in each class, counted no further than FEW_ROWS."""
    counts: list[int] = np.minimum(analysis.document.dataset.counts, FEW_ROWS).tolist()
    return counts


def _differ(first: object, second: object) -> bool:
    """An edit keeps the very objects that it does not touch, so most need no comparing."""
    return first is not second and first != second
