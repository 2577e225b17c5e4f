"""A document with the model that is fitted to it. The window, the commands and every export read it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..caching import cached_property
from ..data.columns import ClassLabel
from ..fitting.late import em_fitting, fitting
from ..fitting.model import Model
from ..fitting.spec import uses_em
from ..language import N_
from ..notices import Notice, Refusal, Remedy
from .document import Document, Scheme, View
from .evaluation.cross_validation import Evaluation, evaluate_scheme
from .evaluation.predictions import Predictions, predict_rows

# Refusals that only mean that the drawing is not far enough along.
STAGES = frozenset({"no-rows", "one-class"})
MOST_FOLLOWED_VALUES = 20_000  # above this, even a few steps of EM take longer than a frame
NO_MODEL = Notice("no-model", N_("There is no model yet: two classes need points."))


@dataclass(frozen=True, eq=False)
class Analysis:
    document: Document
    model: Model | None
    failure: Notice | None = None  # why there is no model; None while a fit is still pending
    provisional: bool = False  # whether the model is on the way to the fit: a frame of a drag, or a step of EM

    @property
    def decides(self) -> bool:
        """Whether there is a model with classes to tell apart."""
        return self.model is not None and len(self.model.classes) > 1

    @property
    def why_no_model(self) -> Notice:
        """Why there is no model with classes to tell apart."""
        if self.failure and self.failure.code not in STAGES:
            return self.failure
        return NO_MODEL

    def deciding(self) -> Model:
        """The model, if it has classes to tell apart. Otherwise a `Refusal` says why not."""
        if self.model is None or not self.decides:
            reason = self.why_no_model
            raise Refusal(reason.code, reason.wording, **reason.values)
        return self.model

    @cached_property
    def inputs(self) -> list[int]:
        """The positions of the columns in use."""
        if self.model and self.model.selection:
            return self.document.dataset.positions(self.model.inputs)
        return self.candidates

    @cached_property
    def candidates(self) -> list[int]:
        """The positions of the columns that were chosen. Stepwise selection may keep only some of them."""
        return self.document.chosen_features()

    @cached_property
    def members(self) -> list[int]:
        """The position in the dataset of each of the model's classes."""
        if self.model is None:
            return []
        names = self.document.dataset.class_names
        return [names.index(name) for name in self.model.classes]

    @property
    def class_labels(self) -> list[ClassLabel]:
        return [self.document.dataset.classes[k] for k in self.members]

    @property
    def unlabelled_count(self) -> int:
        return self.document.dataset.unlabelled_count

    @property
    def learns_from_unlabelled(self) -> bool:
        """Whether the settings ask for rows without a class to take part."""
        spec = self.document.spec
        return "unlabelled" in spec.options and bool(spec.unlabelled)

    @property
    def hints(self) -> tuple[Notice, ...]:
        """What the window suggests trying. Unlike a notice, a hint is no part of a report."""
        offered = "unlabelled" in self.document.spec.options and not self.learns_from_unlabelled
        if not (self.model and offered and self.unlabelled_count):
            return ()
        wording = N_("Points without a class take no part in the fit: {count}. EM can learn from them too.")
        hint = Notice("unlabelled-unused", wording, count=self.unlabelled_count)
        return (hint.offering(Notice("use-unlabelled", N_("Learn from them")), unlabelled=True),)

    @property
    def notices(self) -> tuple[Notice, ...]:
        left_out = self.document.dataset.left_out.notices
        for notice in left_out:
            notice.remedies = (Remedy(Notice("", N_("Take back all rows")), {}, "take-back-all"),)
        if self.model:
            return (*self.model.notices, *left_out)
        if self.failure and self.failure.code not in STAGES:
            return (self.failure, *left_out)
        return left_out

    @cached_property
    def predictions(self) -> Predictions | None:
        """The model's answer to every row. It reads them all, so on large data ask off the GUI thread."""
        if not (self.model and self.decides):
            return None
        return predict_rows(self.model, self.document.dataset)

    @property
    def has_predictions(self) -> bool:
        """Whether `predictions` can be had without waiting."""
        return "predictions" in vars(self) or not self.decides or self._predicts_in_a_frame

    @cached_property
    def _predicts_in_a_frame(self) -> bool:
        """Kernels answer as slowly as they fit. EM's models are slow only to fit."""
        dataset = self.document.dataset
        spec = self.document.spec
        work = len(dataset) * (len(self.inputs) + len(dataset.classes))
        return work <= 20_000 and (uses_em(spec) or fitting.fits_in_a_frame(dataset, spec))

    def evaluation(self, scheme: Scheme) -> Evaluation:
        """It refits the model, so ask off the GUI thread. The result is kept, and so is a refusal."""
        if scheme not in self.memo:
            try:
                self.memo[scheme] = evaluate_scheme(self.document, scheme)
            except Refusal as refusal:
                self.memo[scheme] = refusal
        result = self.memo[scheme]
        if isinstance(result, Refusal):
            raise result
        return result

    @cached_property
    def memo(self) -> dict[object, Any]:
        """Slow results about this model, by what was asked. They outlive the scenes, which every pan replaces."""
        return {}

    def pair(self, wanted: tuple[int, int]) -> tuple[int, int]:
        """The wanted pair of the model's classes if it has them; else the positive class and the first other."""
        if self.model is None:
            return (0, 1)
        classes = len(self.members)
        usable = wanted[0] != wanted[1] and min(wanted) >= 0 and max(wanted) < classes
        if usable and classes > 2 and wanted != (0, 1):
            return wanted
        return self.model.pair


def analyse(document: Document) -> Analysis:
    """Makes the document's model. If that is refused, the analysis holds the reason."""
    try:
        return Analysis(document, document.make_model(lone_class=True))
    except Refusal as refusal:
        return Analysis(document, None, refusal.notice)


def follow(last: Analysis, document: Document) -> Analysis | None:
    """A provisional fit to points that have just changed, by a few steps of EM from the last model.

    None if EM does not fit this model, if more than the points has changed, or if it would be slow.
    """
    old = last.document.dataset
    new = document.dataset
    spec = document.spec.effective
    if last.model is None or spec.stepwise or spec.sensitivity or not uses_em(spec):
        return None
    if len(new) * len(last.inputs) > MOST_FOLLOWED_VALUES:
        return None
    same_names = old.columns == new.columns and old.classes == new.classes
    if new is old or not same_names or last.document.spec != document.spec:
        return None
    try:
        return Analysis(document, em_fitting.fit_from(new, spec, last.model), provisional=True)
    except Refusal:
        return None  # the fresh fit says why


def shows_sheet(analysis: Analysis, view: View) -> bool:
    """Whether pictures take the place of the plane."""
    return view.sheet is not None and analysis.document.dataset.picture is not None
